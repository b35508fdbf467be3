//! Gathers the files of one program. The compiler sees these, and nothing else of their folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::class_name::public_class;
use super::{Language, Languages};
use crate::cache::Key;
use crate::error::{Context, Result, refuse};
use crate::file::{files_below, read_limited, read_text, without_mark};
use crate::units::{MIB, show_size};

pub const MAX_SOURCE_BYTES: u64 = MIB;
const MAX_PROGRAM_BYTES: u64 = 16 * MIB;
const MAX_FILES: usize = 1000;

/// Whose program it is, which decides what it may include.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// Headers and sources anywhere.
    Setter,
    /// Only headers in the source's folder or below it.
    Contestant,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// As the user named it.
    pub path: PathBuf,
    pub language: Arc<Language>,
    /// By the relative paths that the compiler sees.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files to compile, the one that starts the program first.
    pub units: Vec<PathBuf>,
    /// What the author wrote: no header and no driver.
    pub bytes: u64,
}

impl Source {
    /// A file, or a folder that holds one program. `language` overrides a file's ending.
    pub fn read(
        path: &Path,
        languages: &Languages,
        language: Option<&Arc<Language>>,
        author: Author,
    ) -> Result<Self> {
        if path.is_dir() {
            return Self::read_folder(path, languages);
        }
        let text = read_limited(path, MAX_SOURCE_BYTES, "source")?;
        let language =
            language.map_or_else(|| languages.of_source(path, without_mark(&text)), Ok)?;
        let mut source = Self::from_text(path, language, &text);
        source.gather_headers(author)?;
        Ok(source)
    }

    /// The file gets a fixed name, so that a `random.py` does not hide Python's own, and no name
    /// can be read as a flag.
    pub fn from_text(path: &Path, language: &Arc<Language>, text: &[u8]) -> Self {
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        let ending = ending.filter(|ending| language.extensions.contains(ending));
        let stem = match language.commands.named_by_class {
            true => public_class(&String::from_utf8_lossy(text))
                .filter(|name| name.len() < 200)
                .unwrap_or("Main".into()),
            false => "main".into(),
        };
        let name =
            PathBuf::from(format!("{stem}.{}", ending.as_ref().unwrap_or(&language.extensions[0])));
        let files = BTreeMap::from([(name.clone(), without_mark(text).to_vec())]);
        Self {
            path: path.to_owned(),
            language: language.clone(),
            files,
            units: vec![name],
            bytes: text.len() as u64,
        }
    }

    /// The text of the file that starts the program.
    pub fn text(&self) -> &[u8] {
        &self.files[&self.units[0]]
    }

    /// The same program with that file's text replaced.
    pub fn with_text(&self, text: Vec<u8>) -> Self {
        let mut source = self.clone();
        source.files.insert(self.units[0].clone(), text);
        source
    }

    /// Sets an answer that is a bare function into the template at `driver`.
    pub fn wrapped_in(&self, driver: &Path) -> Result<Self> {
        let template = read_text(driver, MAX_SOURCE_BYTES, "driver")?;
        if !template.contains("{{answer}}") && !template.contains("{{answer_string}}") {
            refuse!(
                "the driver {} needs `{{{{answer}}}}` or `{{{{answer_string}}}}`",
                driver.display()
            );
        }
        let answer = String::from_utf8_lossy(self.text());
        // Ruby would interpolate at a plain `#`.
        let literal = serde_json::Value::from(&*answer).to_string().replace('#', "\\u0023");
        let parts: Vec<String> = template
            .split("{{answer}}")
            .map(|part| part.replace("{{answer_string}}", &literal))
            .collect();
        let wrapped = Self::from_text(&self.path, &self.language, parts.join(&answer).as_bytes());
        Ok(Self { bytes: self.bytes, ..wrapped })
    }

    pub fn key(&self) -> Key {
        let files: Vec<_> =
            self.files.iter().map(|(name, text)| (name.as_os_str(), Key::of_bytes(text))).collect();
        Key::of(&(files, self.units.iter().map(|unit| unit.as_os_str()).collect::<Vec<_>>()))
    }

    fn read_folder(folder: &Path, languages: &Languages) -> Result<Self> {
        let mut files = BTreeMap::new();
        for path in files_below(folder)? {
            let text = read_limited(&path, MAX_SOURCE_BYTES, "source")?;
            files.insert(
                path.strip_prefix(folder).reading(&path)?.to_owned(),
                without_mark(&text).to_vec(),
            );
            require_small(folder, &files)?;
        }
        let mut units: Vec<PathBuf> =
            files.keys().filter(|name| languages.of_file(name).is_some()).cloned().collect();
        let is_main = |name: &PathBuf| {
            let stem = name.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let defines_main = [" main(", " Main("]
                .iter()
                .any(|words| memchr::memmem::find(&files[name], words.as_bytes()).is_some());
            (stem.trim_matches('_') == "main", defines_main)
        };
        units.sort_by_key(|name| std::cmp::Reverse(is_main(name)));
        let Some(first) = units.first() else {
            refuse!("{} holds no source in a known language", folder.display());
        };
        let language = languages.of_source(first, &files[first])?.clone();
        let by_ending = |name: &PathBuf| languages.of_file(name).map(|language| &language.name);
        let wanted = by_ending(first);
        units.retain(|name| by_ending(name) == wanted);
        let bytes = files.values().map(|text| text.len() as u64).sum();
        Ok(Self { path: folder.to_owned(), language, files, units, bytes })
    }
}

pub fn require_small(path: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    if files.len() > MAX_FILES
        || files.values().map(|text| text.len() as u64).sum::<u64>() > MAX_PROGRAM_BYTES
    {
        let most = show_size(MAX_PROGRAM_BYTES);
        refuse!(
            "{} is too large: a program may have {MAX_FILES} files and {most} in all",
            path.display()
        );
    }
    Ok(())
}
