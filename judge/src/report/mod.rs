//! Views of finished results. Nothing here works out a verdict or a score, or runs anything.

mod class;
pub mod doctor;
pub mod exec;
pub mod export;
pub mod github;
pub mod grade;
mod groups;
mod html;
mod junit;
pub mod mutate;
mod names;
pub mod regen;
mod spreadsheet;
pub mod stress;
pub mod terminal;

use std::fs::File;
use std::io::{self, Write};

use crate::file::{start_of, without_mark};
use crate::model::Report;

/// The files that a `Report` can be written as. Each gets a flag of its name.
pub const FILES: &[ReportFile] = &[junit::FILE, html::FILE, spreadsheet::FILE];

pub struct ReportFile {
    pub flag: &'static str,
    pub help: &'static str,
    /// Whether it shows excerpts of more than the first few failures.
    pub shows_every_failure: bool,
    pub write: fn(&mut dyn Write, &Report) -> io::Result<()>,
    /// Whether a file that starts so was written for this flag, by any release and any command.
    starts_one: fn(&str) -> bool,
}

/// Whether the judge wrote this file as a report, so that a new one may replace it.
pub fn is_report(file: &File) -> bool {
    let start = start_as_text(file);
    FILES.iter().any(|kind| (kind.starts_one)(&start))
}

/// Enough to get past a page's styles.
fn start_as_text(file: &File) -> String {
    String::from_utf8_lossy(without_mark(&start_of(file, 64 * 1024))).into_owned()
}
