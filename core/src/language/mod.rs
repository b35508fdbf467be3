//! The language table: the built-in rows, with a manifest's changes laid over them.

mod declared;
mod failure;
mod given;
mod grader;
mod harness;
mod includes;
mod java;
mod libraries;
mod options;
mod outputs;
mod project;
mod row;
mod source;
mod toolchain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

pub use declared::Declared;
pub use failure::{Difference, Symptoms};
pub use given::plain_path;
pub use grader::Grader;
pub use harness::Harness;
pub use options::add_flags;
pub use outputs::Outputs;
pub use project::{Candidate, Claim, Project, is_built, is_made_by_tools, starts};
pub use row::{COMPILE_MEMORY_LIMIT, COMPILE_TIME_LIMIT, Row, WarmUp};
pub use source::{
    Author, MAX_FILES, MAX_PROGRAM_BYTES, MAX_SOURCE_BYTES, Source, is_named_main, read_source,
    require_storable,
};
pub use toolchain::Toolchain;

use crate::error::{Result, refuse, suggest};
use crate::file::holds;

#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub commands: Commands,
    pub time_factor: f64,
    pub extra_time: Duration,
    pub extra_memory: u64,
    pub empty_program: Option<String>,
    pub install: Option<String>,
    /// The built-in language whose hints it gets: itself, or the one whose ending it took.
    family: String,
    /// What `--debug` turned on, in words.
    checks: Option<String>,
    /// What `--flags` added.
    flags: Vec<String>,
    row: Row,
    /// What manifests have laid over the built-in row.
    changes: Row,
}

/// All of a row that bears on what a program does, and so belongs in cache keys. `Row` explains it.
#[derive(Clone, Debug, Serialize)]
pub struct Commands {
    pub compile: Option<Vec<String>>,
    pub compile_script: Option<String>,
    pub only_checks: bool,
    pub compile_time_limit: Duration,
    pub compile_memory_limit: u64,
    pub run: Vec<String>,
    pub static_flags: Vec<String>,
    pub ending_flags: BTreeMap<String, Vec<String>>,
    pub include: Vec<String>,
    pub packages: Option<Vec<String>>,
    pub locate: Option<Vec<String>>,
    pub version: Option<Vec<String>>,
    pub environment: BTreeMap<String, String>,
    pub readable: Vec<String>,
    pub beside_tool: Vec<String>,
    pub processes: bool,
    pub warm_start: bool,
    pub headers: Vec<String>,
    pub precompiled_headers: Vec<Vec<String>>,
    pub linker: Option<String>,
    pub warm_up: Option<WarmUp>,
    pub support_files: BTreeMap<String, String>,
    pub named_by_class: bool,
    pub runtime_memory: u64,
    pub stack_per_second: Option<u64>,
    pub heap_exhausted: Vec<String>,
    pub stack_exhausted: Vec<String>,
}

static BUILT_IN: LazyLock<IndexMap<String, Row>> = LazyLock::new(|| {
    toml::from_str(include_str!("languages.toml")).expect("the table is well formed")
});

/// Where the first language's toolchain is missing, it has the row of the second.
const FALLBACKS: [(&str, &str); 1] = [("csharp", "mono")];

#[derive(Clone, Debug, Default)]
pub struct Languages(Vec<Arc<Language>>, Arc<BTreeMap<PathBuf, Declared>>);

impl Languages {
    pub fn built_in() -> Self {
        let whole =
            |name: &String| Language::new(name, Row::default()).expect("its rows are whole");
        Self(BUILT_IN.keys().map(whole).map(Arc::new).collect(), Arc::default())
    }

    /// Changes or adds a row. The error says what the row lacks.
    pub fn change(&mut self, name: &str, change: &Row) -> Result<(), String> {
        let place = self.0.iter().position(|language| language.name == name);
        let old = place.map(|place| self.0[place].changes.clone()).unwrap_or_default();
        let explained = |lack| match place {
            None => {
                format!("{lack}; or if a built-in one is meant, {}", suggest(name, self.names()))
            }
            Some(_) => lack,
        };
        let mut language = Language::new(name, change.clone().over(old)).map_err(explained)?;
        let shares_ending = |old: &&Arc<Language>| {
            old.extensions.iter().any(|ending| language.extensions.contains(ending))
        };
        let kin = place.map(|place| &self.0[place]).or(self.0.iter().find(shares_ending));
        if let Some(kin) = kin.filter(|_| !BUILT_IN.contains_key(name)) {
            language.family = kin.family.clone();
        }
        match place {
            Some(place) if change.extensions.is_none() => self.0[place] = Arc::new(language),
            // The last row to claim an ending has it.
            _ => {
                self.0.retain(|language| language.name != name);
                self.0.push(Arc::new(language));
            }
        }
        Ok(())
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|language| language.name.as_str())
    }

    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        match self.0.iter().find(|language| language.name == name) {
            Some(language) => Ok(language),
            None => refuse!("there is no language `{name}`; {}", suggest(name, self.names())),
        }
    }

    /// By the file's ending, in any case unless a row tells them apart, as with `.c` and `.C`.
    pub fn of_file(&self, path: &Path) -> Option<&Arc<Language>> {
        let ending = path.extension()?.to_str()?;
        let claiming = |ending| self.0.iter().rfind(|row| row.extensions.contains(&ending));
        claiming(ending.to_owned()).or_else(|| claiming(ending.to_lowercase()))
    }

    /// By a `#!` line that a row claims, or else by the file's ending.
    pub fn of_source(&self, path: &Path, text: &[u8]) -> Result<&Arc<Language>> {
        let first_line =
            text.split(|&byte| byte == b'\n').next().filter(|line| line.starts_with(b"#!"));
        let is_named = |language: &&Arc<Language>| {
            let word = language.row.shebang.as_ref().zip(first_line);
            word.is_some_and(|(word, line)| holds(line, word))
        };
        if let Some(language) = self.0.iter().find(is_named).or_else(|| self.of_file(path)) {
            return Ok(language);
        }
        let endings = self.0.iter().map(|language| format!(".{}", language.extensions[0]));
        refuse!(
            "{} is in no known language; give it one of the endings {}, or add a language to problems.toml",
            path.display(),
            endings.collect::<Vec<_>>().join(" ")
        )
    }

    /// Whether sources include such a file, which is then no program itself.
    pub fn is_header(&self, path: &Path) -> bool {
        self.0.iter().any(|language| language.is_header(path))
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Language {
    fn new(name: &str, changes: Row) -> Result<Self, String> {
        let fallback = FALLBACKS.iter().find(|(own, _)| *own == name).map(|(_, other)| *other);
        // A manifest's own commands say which of the two it was written for.
        let is_wanted = |row: &Row| match changes.tool() {
            Some(tool) => row.tool() == Some(tool),
            None => row.tool().is_some_and(|tool| toolchain::is_installed(tool, row.beside_tool())),
        };
        let family = fallback.filter(|_| !is_wanted(&BUILT_IN[name])).unwrap_or(name);
        let row = changes.clone().over(BUILT_IN.get(family).cloned().unwrap_or_default());
        Ok(Self { family: family.to_owned(), changes, ..row.complete(name)? })
    }

    pub fn is_shell(&self) -> bool {
        self.family == "bash"
    }

    /// Otherwise the main file names the others, as in Python or Rust.
    pub fn compiles_all_units(&self) -> bool {
        self.commands.compile.iter().flatten().any(|word| word == "{sources}")
    }

    pub fn is_header(&self, path: &Path) -> bool {
        has_ending(path, &self.commands.headers)
    }

    fn is_unit(&self, path: &Path) -> bool {
        has_ending(path, &self.extensions)
    }
}

fn has_ending(path: &Path, endings: &[String]) -> bool {
    endings.iter().any(|ending| path.extension() == Some(ending.as_ref()))
}
