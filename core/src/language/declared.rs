//! Programs whose language or entry point a package states, where their files do not tell.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::files_in;
use super::{Author, Language, Languages, Project, Source};
use crate::error::{Result, refuse};
use crate::file::PathText;

#[derive(Clone, Debug)]
pub struct Declared {
    /// It need not be in the table.
    pub language: Arc<Language>,
    /// In a folder: the file that starts the program, or the class that is named after it.
    pub entry_point: Option<String>,
    /// It copies its own files to its working folder.
    pub brings_its_files: bool,
}

impl Languages {
    /// From now on `Source::read` takes the file or folder at `path` in this way.
    pub fn declare(&mut self, path: &Path, declared: Declared) {
        Arc::make_mut(&mut self.1).insert(path.to_owned(), declared);
    }
}

impl Declared {
    pub(super) fn read(&self, path: &Path, author: Author) -> Result<Source> {
        let only = Languages(vec![self.language.clone()], Arc::default());
        let Some(entry) = self.entry_point.as_ref().filter(|_| path.is_dir()) else {
            return Source::read(path, &only, Some(&self.language), author);
        };
        let files = files_in(path, &only)?;
        let class = entry.rsplit('.').next().unwrap_or(entry);
        let is_class = |name: &&PathBuf| {
            let stem = name.stem();
            let names = [stem.to_string(), format!("{stem}Kt")];
            only.of_file(name).is_some() && names.iter().any(|own| own.eq_ignore_ascii_case(class))
        };
        let by_name = files.keys().find(|name| *name == Path::new(entry));
        let Some(first) = by_name.or_else(|| files.keys().find(is_class)) else {
            refuse!("{} has no file for its entry point `{entry}`", path.display());
        };
        let (start, language) = (first.clone(), &self.language);
        let mut source =
            Project { shown: path, files, start, language, is_loose: false }.source()?;
        source.data.retain(|_, _| !self.brings_its_files);
        Ok(source)
    }
}
