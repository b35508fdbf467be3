//! A case with its files open, so that an edit or a rename cannot change them halfway.

use std::fs::{File, Metadata};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::error::{Blame, Context, Error, Result, refuse};
use crate::file::{is_utf16, read_at_most, without_mark};
use crate::model::{Case, CaseKind};
use crate::sandbox::memory_file;
use crate::units::{GIB, show_size};

pub struct OpenCase<'a> {
    pub case: &'a Case,
    pub input: File,
    pub answer: Option<File>,
    /// Of those two, where opening them has already asked for it.
    pub metadata: [Option<Metadata>; 2],
}

impl<'a> OpenCase<'a> {
    pub fn new(case: &'a Case, input: File, answer: Option<File>) -> Self {
        Self { case, input, answer, metadata: [None, None] }
    }

    pub(super) fn expected(&self) -> Result<&File> {
        let lack = || Error::Problem(format!("{} is missing", self.case.answer.display()));
        self.answer.as_ref().ok_or_else(lack)
    }

    /// For a checker that cannot work on streams: the expected output, and this one.
    pub(super) fn both_whole(&self, output: &File) -> Result<[Vec<u8>; 2]> {
        let read = |file| match read_at_most(file, GIB)? {
            Some(text) => Ok(without_mark(&text).to_vec()),
            None => {
                refuse!(Problem: "case {}: this checker reads at most {}", self.case.name, show_size(GIB))
            }
        };
        let expected = read(self.expected()?)?;
        if is_utf16(&expected) {
            refuse!(Problem: "{} is saved as UTF-16; save it as UTF-8", self.case.answer.display());
        }
        Ok([expected, read(output)?])
    }

    /// The arguments that this case adds to those of the checker or interactor.
    pub fn checker_args(&self) -> &[String] {
        &self.case.options.checking.args
    }
}

impl Case {
    pub fn open(&self) -> Result<OpenCase<'_>> {
        let open = |path| open(path).blaming(Error::Problem);
        if self.options.kind == CaseKind::Test {
            return Ok(OpenCase::new(self, memory_file()?, None));
        }
        let (answer, of_answer) = self.has_answer.then(|| open(&self.answer)).transpose()?.unzip();
        let (input, of_input) = open(&self.input)?;
        Ok(OpenCase { case: self, input, answer, metadata: [Some(of_input), of_answer] })
    }
}

fn open(path: &Path) -> Result<(File, Metadata)> {
    // A FIFO would block here, and then pass for an empty file.
    let file =
        File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path).reading(path)?;
    match file.metadata().reading(path)? {
        about if about.is_file() => Ok((file, about)),
        _ => refuse!("{} is not a regular file", path.display()),
    }
}
