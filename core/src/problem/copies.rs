//! Temporary copies of a problem's files, such as an unpacked zip or tests that are made on first
//! use. They last as long as the problem.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Context, Error, Result};
use crate::sandbox::Scratch;

#[derive(Clone, Default)]
pub struct Copies {
    scratch: Option<Arc<Scratch>>,
    /// Each folder, with the path that it is a copy of.
    roots: Vec<(String, String)>,
}

impl Copies {
    /// An empty folder to stand in for `original`, and named after it.
    pub fn fresh_root(&mut self, original: &Path) -> Result<PathBuf> {
        let scratch = self.scratch.take().map_or_else(Scratch::new, Ok)?;
        let folder = self.scratch.insert(scratch).fresh_path("copy");
        let root = folder.join(original.file_name().unwrap_or("package".as_ref()));
        std::fs::create_dir_all(&root).trying_to(format_args!("make {}", root.display()))?;
        let original = if original == Path::new("") { Path::new(".") } else { original };
        self.roots.push((root.display().to_string(), original.display().to_string()));
        Ok(root)
    }

    pub fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// An error in reading or making a package's files is the setter's, and names the originals.
    pub fn blamed(&self, error: Error) -> Error {
        match error {
            Error::Usage(why) | Error::Problem(why) => Error::Problem(self.shown(&why)),
            Error::Submission(why) => Error::Submission(self.shown(&why)),
            other => other,
        }
    }

    /// The text with the paths that the user knows in place of those of the copies.
    pub fn shown(&self, text: &str) -> String {
        // A copy may be of a file in an earlier one.
        let roots = self.roots.iter().rev();
        roots.fold(text.to_owned(), |text, (copy, original)| text.replace(copy, original))
    }
}

/// Only what `shown` can make the same at each load, as `check --watch` compares problems by this text.
impl std::fmt::Debug for Copies {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.roots.fmt(formatter)
    }
}
