//! A case with its files open, so that an edit or a rename cannot change them halfway.

use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::error::{Context, Error, Result, refuse};
use crate::model::Case;

pub struct OpenCase<'a> {
    pub case: &'a Case,
    pub input: File,
    pub answer: Option<File>,
}

impl OpenCase<'_> {
    /// The arguments that this case adds to those of the checker or interactor.
    pub fn checker_args(&self) -> &[String] {
        &self.case.options.checking.args
    }
}

impl Case {
    pub fn open(&self) -> Result<OpenCase<'_>> {
        let open = |path| open(path).map_err(|error| error.blaming(Error::Problem));
        let answer = self.has_answer.then(|| open(&self.answer)).transpose()?;
        Ok(OpenCase { case: self, input: open(&self.input)?, answer })
    }
}

fn open(path: &Path) -> Result<File> {
    // A FIFO would block here, and then pass for an empty file.
    let file =
        File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path).reading(path)?;
    if !file.metadata().reading(path)?.is_file() {
        refuse!("{} is not a regular file", path.display());
    }
    Ok(file)
}
