//! A kind of report file, and how to tell one that the judge wrote.

use std::fs::File;
use std::io::{self, Write};

use crate::file::{start_of, without_mark};
use crate::model::Report;

pub struct ReportFile {
    pub flag: &'static str,
    pub help: &'static str,
    /// Whether it shows excerpts of more than the first few failures.
    pub shows_every_failure: bool,
    pub write: fn(&mut dyn Write, &Report) -> io::Result<()>,
    /// Whether a file that starts so was written for this flag, by any release and any command.
    pub starts_one: fn(&str) -> bool,
}

/// Enough to get past a page's styles.
pub fn start_as_text(file: &File) -> String {
    String::from_utf8_lossy(without_mark(&start_of(file, 64 * 1024))).into_owned()
}
