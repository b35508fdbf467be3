//! Gathers the files of one program. The compiler sees these, and nothing else of their folder.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::java::{public_class, without_legacy_comments};
use super::{Language, Languages, Outputs};
use crate::cache::Key;
use crate::error::{Result, refuse};
use crate::file::{PathText, read_limited, without_mark};
use crate::units::{MIB, show_size};

pub const MAX_SOURCE_BYTES: u64 = MIB;
pub const MAX_PROGRAM_BYTES: u64 = 16 * MIB;
pub const MAX_FILES: usize = 1000;

/// Whose program it is, which decides what it may include.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// The files to compile, the author's main one first.
    pub units: Vec<PathBuf>,
    /// The units that may be drafts or tests, and are dropped if it compiles only without them.
    pub spare: Vec<PathBuf>,
    /// The unit of a grader, which starts the program in place of the first.
    pub entry: Option<PathBuf>,
    /// The folder of the judge's own code, if that starts it and loads before any of the author's.
    pub prelude: Option<PathBuf>,
    /// The files that the program finds in its working folder: from the name there to that in `files`.
    pub data: BTreeMap<PathBuf, PathBuf>,
    /// What its folder is called when it runs, if that is not left to chance.
    pub folder_name: Option<String>,
    /// It is a bare function, which the problem's driver is yet to be joined with.
    pub is_function: bool,
    /// In place of a program, in an output-only task.
    pub outputs: Option<Arc<Outputs>>,
    pub author: Author,
    /// What the author wrote: no header and no driver.
    pub bytes: u64,
    /// Besides those, in the files of a project that are not code.
    pub data_bytes: u64,
}

impl Source {
    /// A file, or a folder that holds one program. `language` overrides a file's ending.
    pub fn read(
        path: &Path,
        languages: &Languages,
        language: Option<&Arc<Language>>,
        author: Author,
    ) -> Result<Self> {
        if let Some(declared) = languages.1.get(path).filter(|_| language.is_none()) {
            return Ok(Self { author, ..declared.read(path, author)? });
        }
        if path.is_dir() {
            return Ok(Self { author, ..Self::read_folder(path, languages, language, author)? });
        }
        let text = read_source(path)?;
        let language =
            language.map_or_else(|| languages.of_source(path, without_mark(&text)), Ok)?;
        let mut source = Self { author, ..Self::from_text(path, language, &text) };
        source.gather_headers()?;
        Ok(source)
    }

    /// The file gets a fixed name, so that a `random.py` does not hide Python's own, and no name
    /// can be read as a flag.
    pub fn from_text(path: &Path, language: &Arc<Language>, text: &[u8]) -> Self {
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        let ending = ending.filter(|ending| language.extensions.contains(ending));
        let stem = match language.commands.named_by_class {
            true => public_class(text).filter(|name| name.len() < 200).unwrap_or("Main".into()),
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
            spare: Vec::new(),
            entry: None,
            prelude: None,
            data: BTreeMap::new(),
            folder_name: None,
            is_function: false,
            outputs: None,
            author: Author::Contestant,
            bytes: text.len() as u64,
            data_bytes: 0,
        }
    }

    /// The text of the author's main file.
    pub fn text(&self) -> &[u8] {
        &self.files[&self.units[0]]
    }

    /// The same program with that file's text replaced.
    pub fn with_text(&self, text: Vec<u8>) -> Self {
        let mut source = self.clone();
        source.files.insert(self.units[0].clone(), text);
        source
    }

    /// Its files as the compiler is to get them.
    pub fn files_to_compile(&self) -> impl Iterator<Item = (&PathBuf, Cow<'_, [u8]>)> {
        self.files.iter().map(|(name, text)| {
            let is_java = self.language.commands.named_by_class && self.language.is_unit(name);
            (name, if is_java { without_legacy_comments(text) } else { text.into() })
        })
    }

    pub fn key(&self) -> Key {
        let files: Vec<_> =
            self.files.iter().map(|(name, text)| (name.as_os_str(), Key::of_bytes(text))).collect();
        let named = self.units.iter().chain(&self.entry).chain(self.data.keys());
        let named = Vec::from_iter(named.map(|name| name.as_os_str()));
        Key::of(&(files, named, self.spare.len(), &self.folder_name))
    }
}

pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, MAX_SOURCE_BYTES, "source")
}

/// As are `main.c`, `Main.java` and `__main__.py`.
pub fn is_named_main(file: &Path) -> bool {
    file.stem().trim_matches('_').eq_ignore_ascii_case("main")
}

/// For files that were given by name, and not read from a folder.
pub fn require_storable(files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    require_small(Path::new("the program"), files)?;
    let mut folders = files.keys().flat_map(|path| path.ancestors().skip(1));
    let both = folders.find(|folder| files.contains_key(*folder));
    both.map_or(Ok(()), |both| refuse!("{both:?} cannot be both a file and a folder"))
}

pub(super) fn require_small(path: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<()> {
    let bytes: u64 = files.values().map(|text| text.len() as u64).sum();
    if files.len() > MAX_FILES || bytes > MAX_PROGRAM_BYTES {
        let (shown, most) = (path.display(), show_size(MAX_PROGRAM_BYTES));
        refuse!("{shown} is too large: a program may have {MAX_FILES} files and {most} in all");
    }
    Ok(())
}
