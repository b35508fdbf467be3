//! Digests the files that a case puts in the working folder, for the keys of what is stored.

use std::ffi::OsString;
use std::fs::File;

use super::Engine;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::execute::case_files;
use crate::model::Case;

impl Engine {
    pub(super) fn digests_of_files(&self, case: &Case) -> Result<Vec<(OsString, Key)>> {
        let digest = |(name, path): (std::path::PathBuf, std::path::PathBuf)| {
            let file = File::open(&path).reading(&path).map_err(|it| it.blaming(Error::Problem))?;
            Ok((name.into_os_string(), self.digest(&file, &path)?))
        };
        case_files(case)?.into_iter().map(digest).collect()
    }
}
