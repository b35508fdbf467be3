//! Views of finished results. Nothing here works out a verdict or a score, or runs anything.

mod class;
pub mod doctor;
pub mod exec;
pub mod failures;
mod file;
pub mod github;
pub mod grade;
mod groups;
mod html;
mod junit;
pub mod mutate;
pub mod regen;
mod spreadsheet;
pub mod stress;
pub mod style;
pub mod terminal;
mod words;

pub use file::ReportFile;

/// The files that a `Report` can be written as. Each gets a flag of its name.
pub const FILES: &[ReportFile] = &[junit::FILE, html::FILE, spreadsheet::FILE];

/// Whether the judge wrote this file as a report, so that a new one may replace it.
pub fn is_report(file: &std::fs::File) -> bool {
    let start = file::start_as_text(file);
    FILES.iter().any(|kind| (kind.starts_one)(&start))
}
