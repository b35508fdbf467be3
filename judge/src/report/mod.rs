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

use std::io::{self, Write};

use crate::model::Report;

/// The files that a `Report` can be written as. Each gets a flag of its name.
pub const FILES: &[ReportFile] = &[junit::FILE, html::FILE, spreadsheet::FILE];

pub struct ReportFile {
    pub flag: &'static str,
    pub help: &'static str,
    /// Whether it shows excerpts of more than the first few failures.
    pub shows_every_failure: bool,
    pub write: fn(&mut dyn Write, &Report) -> io::Result<()>,
}
