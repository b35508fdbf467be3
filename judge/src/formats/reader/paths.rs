//! Finds and reads a package's files, by paths that stay in it.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use super::PackageReader;
use crate::error::{Context, Result, refuse};
use crate::file::{PathText, read_text};
use crate::units::MIB;

/// Parsed, XML takes 20 times its size in memory, and JSON up to 85 times.
const MAX_TEXT_BYTES: u64 = 4 * MIB;
const MAX_JSON_BYTES: u64 = MIB;

impl PackageReader {
    /// A path that the package names. The file need not exist.
    pub fn path(&self, named: impl AsRef<Path>) -> Result<PathBuf> {
        let (named, path) = (named.as_ref(), self.root.join(named.as_ref()));
        let is_inside = match path.canonicalize() {
            Ok(real) => real.starts_with(&self.real_root),
            Err(_) => named
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
        };
        if !is_inside || named.is_absolute() {
            refuse!("{} leads out of the package; put the file itself in it", path.display());
        }
        Ok(path)
    }

    /// Like `path`, but it may lead to another place in the git repository that holds the package.
    pub fn path_in_repository(&self, named: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(named.as_ref());
        let top = self.real_root.ancestors().find(|top| !self.is_zip && top.join(".git").exists());
        // Of a file that does not exist, its folder tells.
        let real = path.ancestors().take(2).find_map(|own| own.canonicalize().ok());
        match top.zip(real) {
            Some((top, real)) if real.starts_with(top) && !real.starts_with(top.join(".git")) => {
                Ok(path)
            }
            _ => self.path(named),
        }
    }

    /// A file that the package names, and that must be there. `role` says what the file is for.
    pub fn file(&self, named: impl AsRef<Path>, role: impl Display) -> Result<PathBuf> {
        let path = self.path(named)?;
        if !path.is_file() {
            refuse!("{role} is missing: there is no file {}", path.display());
        }
        Ok(path)
    }

    pub fn text(&self, named: impl AsRef<Path>) -> Result<String> {
        match self.path(named)? {
            path if path.ending() == "json" => {
                read_text(&path, MAX_JSON_BYTES, "package's JSON file")
            }
            path => read_text(&path, MAX_TEXT_BYTES, "package's file"),
        }
    }

    /// The files directly in one of the package's folders, in natural order, but for hidden ones.
    pub fn files_in(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let (path, mut files) = (self.path(folder)?, Vec::new());
        if !path.is_dir() {
            return Ok(files);
        }
        for entry in path.read_dir().reading(&path)? {
            let name = entry.reading(&path)?.file_name();
            if !name.as_encoded_bytes().starts_with(b".") && path.join(&name).is_file() {
                files.push(path.join(name));
            }
        }
        alphanumeric_sort::sort_path_slice(&mut files);
        Ok(files)
    }

    /// A path of `files_in`, once it is known to be no link out of the package.
    pub fn own(&self, path: &Path) -> Result<PathBuf> {
        self.path(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// The source in one of `folders` that has one of these names, with any ending. A binary or a
    /// script beside it counts only if there is no source.
    pub fn program_named(&self, folders: &[&str], names: &[&str]) -> Result<Option<PathBuf>> {
        let mut found = Vec::new();
        for folder in folders {
            found.extend(self.files_in(folder)?);
        }
        let languages = &self.problem.languages;
        found.retain(|path| {
            names.iter().any(|name| path.file_stem() == Some(name.as_ref()))
                && !languages.is_header(path)
        });
        let source = found.iter().find(|path| languages.of_file(path).is_some());
        source.or(found.first()).map(|path| self.own(path)).transpose()
    }
}
