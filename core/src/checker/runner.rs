//! How a checker has the setter's program run, without knowing of sandboxes or languages.

use std::fs::File;

use crate::error::Result;

pub trait Runner {
    fn run(&self, invocation: &Invocation) -> Result<Finished<'_>>;
}

/// Each file is read from where it stands, and an absent one is empty.
#[derive(Default)]
pub struct Invocation<'a> {
    pub args: Vec<&'a str>,
    /// To put in its working folder.
    pub files: Vec<(&'a str, Option<&'a File>)>,
    /// An empty folder to make there.
    pub folder: Option<&'a str>,
    pub stdin: Option<&'a File>,
}

pub type TakeFile<'a> = Box<dyn Fn(&str) -> Result<Option<File>> + 'a>;

pub struct Finished<'a> {
    /// Its exit code, or how it broke down.
    pub end: Result<i32, String>,
    /// Absent if it went to the submission.
    pub stdout: Option<File>,
    /// Printable.
    pub stderr: String,
    /// Opens a file that it left in its working folder.
    pub take: TakeFile<'a>,
}
