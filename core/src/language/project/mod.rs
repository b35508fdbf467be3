//! The one rule for making a program of several files: all that may belong is kept, in its own
//! folders, and the compiler decides. No build script of the author's is run.

mod layout;
mod start;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use start::{Candidate, Claim, starts};

use super::includes::included_names;
use super::java::public_class;
use super::source::{MAX_PROGRAM_BYTES, read_source, require_small};
use super::{Author, Language, Languages, Source};
use crate::error::{Context, Result, refuse};
use crate::file::{files_below, read_limited, without_mark};

pub type Texts = BTreeMap<PathBuf, Vec<u8>>;

/// Tools make these folders, and the sources in them are not the author's.
const MADE_BY_TOOLS: &str = "node_modules venv site-packages CMakeFiles cmake-build-debug \
                             cmake-build-release obj/Debug obj/Release target/debug target/release \
                             target/classes target/test-classes x64/Debug x64/Release";
/// The endings of what compilers make.
const BUILT: &str = "o obj class pyc exe dll pdb ilk so dylib a lib gch pch ppu rlib";

pub struct Project<'a> {
    /// The folder, or else the file that starts it, as the user knows it.
    pub shown: &'a Path,
    pub files: Texts,
    pub start: PathBuf,
    pub language: &'a Arc<Language>,
    /// Nobody said that each file is needed, so some may be drafts or unit tests.
    pub is_loose: bool,
}

/// Whether a path ends in a folder that a tool made.
pub fn is_made_by_tools(path: &Path) -> bool {
    MADE_BY_TOOLS.split(' ').any(|folder| path.ends_with(folder))
}

/// Whether a compiler made the file.
pub fn is_built(file: &Path) -> bool {
    file.extension().is_some_and(|own| BUILT.split(' ').any(|ending| own == ending))
}

impl Project<'_> {
    pub fn source(mut self) -> Result<Source> {
        require_small(self.shown, &self.files)?;
        let (mut bytes, mut data_bytes) = (0, 0);
        for (name, text) in &mut self.files {
            if *name == self.start || self.language.is_unit(name) || self.language.is_header(name) {
                bytes += text.len() as u64;
                *text = without_mark(text).to_vec();
            } else {
                data_bytes += text.len() as u64;
            }
        }
        self.root_at_module();
        self.rename_as_the_language_needs();
        let others = self.other_units();
        let mut source = Source {
            spare: if self.is_loose { others.clone() } else { Vec::new() },
            units: [self.start.clone()].into_iter().chain(others).collect(),
            files: self.files,
            bytes,
            data_bytes,
            ..Source::from_text(self.shown, self.language, b"")
        };
        source.lay_out();
        Ok(source)
    }

    /// `go` looks for a module only in the folder where it runs.
    fn root_at_module(&mut self) {
        let is_module = |folder: &&Path| self.files.contains_key(&folder.join("go.mod"));
        let root = self.start.ancestors().find(is_module).filter(|_| self.language.family == "go");
        let Some(root) = root.map(Path::to_owned) else { return };
        let inside = |name: &Path| name.strip_prefix(&root).ok().map(Path::to_owned);
        let files = std::mem::take(&mut self.files).into_iter();
        self.files = files.filter_map(|(name, text)| Some((inside(&name)?, text))).collect();
        self.start = inside(&self.start).expect("it lies in the module");
    }

    /// A download may have changed a file's name. Java needs that of its public class, and a
    /// `random.py` must not hide Python's own.
    fn rename_as_the_language_needs(&mut self) {
        let wanted = |name: &PathBuf| {
            let text = &self.files[name];
            let start = Candidate::new(name, text, self.language);
            let names_it = |(own, text): (&PathBuf, &Vec<u8>)| {
                self.language.is_unit(own) && Candidate::new(own, text, self.language).names(&start)
            };
            if self.language.commands.named_by_class && self.language.is_unit(name) {
                public_class(text).filter(|class| class.len() < 200).map(|class| class + ".java")
            } else if *name == self.start
                && !self.shown.is_dir()
                && !self.files.iter().any(names_it)
            {
                Some(Source::from_text(name, self.language, b"").units[0].display().to_string())
            } else {
                None
            }
        };
        let renamed = |name: &PathBuf| Some((name.clone(), name.with_file_name(wanted(name)?)));
        for (old, new) in Vec::from_iter(self.files.keys().filter_map(renamed)) {
            if !self.files.contains_key(&new) {
                let text = self.files.remove(&old).expect("it was listed");
                self.files.insert(new.clone(), text);
                self.start = if self.start == old { new } else { self.start.clone() };
            }
        }
    }

    /// All sources in the language, but for those that cannot be compiled with the start.
    fn other_units(&self) -> Vec<PathBuf> {
        let (language, start) = (self.language, &self.start);
        let includers = self.files.iter().filter(|(name, _)| {
            !language.commands.headers.is_empty()
                && (language.is_unit(name) || language.is_header(name))
        });
        let is_rival = |name: &Path, text| Candidate::new(name, text, language).is_a_program();
        let includers = includers.filter(|(name, text)| *name == start || !is_rival(name, text));
        let included: Vec<String> = includers.flat_map(|(_, text)| included_names(text)).collect();
        let is_unit = |(name, text): &(&PathBuf, &Vec<u8>)| {
            let own = name.file_name().unwrap_or_default();
            let is_apart = match &*language.family {
                // Other folders are packages, which `go` finds itself.
                "go" => {
                    name.parent() != start.parent() || own.as_encoded_bytes().ends_with(b"_test.go")
                }
                _ => own == "AssemblyInfo.cs" || own == "module-info.java",
            };
            *name != start
                && (language.is_unit(name) || name.extension() == start.extension())
                && !is_apart
                && !Candidate::new(name, text, language).is_a_program()
                && !included.iter().any(|by| Path::new(by).file_name() == Some(own))
        };
        self.files.iter().filter(is_unit).map(|(name, _)| name.clone()).collect()
    }
}

impl Source {
    /// `language` overrides the ending of the main file. Where no file can start, the first is taken,
    /// and a grader starts it or the compiler says what is wrong.
    pub(super) fn read_folder(
        folder: &Path,
        languages: &Languages,
        language: Option<&Arc<Language>>,
        author: Author,
    ) -> Result<Self> {
        let (files, shown) = (files_in(folder, languages)?, folder.display());
        let mut candidates: Vec<Candidate> = (files.iter())
            .filter_map(|(name, text)| Some(Candidate::new(name, text, languages.of_file(name)?)))
            .collect();
        // A generator in another language may lie beside the program.
        for file in &mut candidates {
            if language.is_some_and(|own| own.name == file.language.name) {
                file.claim = Claim::Likely;
            }
        }
        let found = starts(&candidates);
        let start = match (&found.places[..], found.can_start) {
            ([], _) => refuse!("{shown} holds no source in a known language"),
            ([only], _) | ([only, ..], false) => candidates[*only].name.to_owned(),
            ([one, other, ..], true) => refuse!(
                "{shown} has more than one main file, such as {} and {}; move all but one out of the folder",
                candidates[*one].name.display(),
                candidates[*other].name.display()
            ),
        };
        let language = language.map_or_else(|| languages.of_source(&start, &files[&start]), Ok)?;
        let is_loose = author == Author::Contestant;
        Project { shown: folder, files, start, language, is_loose }.source()
    }

    /// Refuses a folder in which no file can start.
    pub fn require_main(&self) -> Result<()> {
        let start = Candidate::new(&self.units[0], self.text(), &self.language);
        if !starts(&[start]).can_start {
            refuse!(
                "{} has no main file; give one source a main function, or name the script that starts it like main.py",
                self.path.display()
            );
        }
        Ok(())
    }

    /// What to try next if it does not compile: without the spare units that the compiler's `words`
    /// name, or else without all of them.
    pub fn with_fewer_units(&self, words: &str) -> Option<Self> {
        let is_spare = |unit: &&PathBuf| self.units.contains(unit);
        let spare = self.spare.iter().filter(is_spare).filter(|_| !self.is_interpreted());
        let (named, rest): (Vec<_>, Vec<_>) =
            spare.cloned().partition(|unit| words.contains(&*unit.to_string_lossy()));
        let (dropped, spare) = if named.is_empty() { (rest, named) } else { (named, rest) };
        let mut fewer = Self { spare, ..self.clone() };
        fewer.units.retain(|unit| !dropped.contains(unit));
        fewer.files.retain(|name, _| !dropped.contains(name));
        (!dropped.is_empty()).then_some(fewer)
    }
}

pub(super) fn files_in(folder: &Path, languages: &Languages) -> Result<Texts> {
    let mut files = Texts::new();
    for path in files_below(folder)? {
        let name = path.strip_prefix(folder).reading(&path)?;
        if is_built(name) || name.ancestors().any(is_made_by_tools) {
            continue;
        }
        let text = match languages.of_file(name).is_some() || languages.is_header(name) {
            true => read_source(&path)?,
            false => read_limited(&path, MAX_PROGRAM_BYTES, "program's data file")?,
        };
        files.insert(name.to_owned(), text);
        require_small(folder, &files)?;
    }
    Ok(files)
}
