//! Reads a CSV file as a platform writes it, or as a spreadsheet saves it again.

use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result, refuse};
use crate::file::read_text;
use crate::units::MIB;

const MAX_BYTES: u64 = 64 * MIB;

pub struct Sheet {
    pub path: PathBuf,
    pub separator: u8,
    pub headings: Vec<String>,
    /// With no blank ones, and each at least as long as the headings.
    pub rows: Vec<Vec<String>>,
    /// Of each row, in the file.
    lines: Vec<u64>,
}

impl Sheet {
    pub fn read(path: &Path, kind: &str) -> Result<Self> {
        if path.extension().is_some_and(|own| ["xlsx", "xls", "ods"].iter().any(|it| own == *it)) {
            refuse!("{} is a spreadsheet's own file; save it as CSV", path.display());
        }
        let text = read_text(path, MAX_BYTES, kind)?;
        // Excel takes a first line `sep=;` for the separator.
        let comment = text.starts_with("sep=").then(|| text.find(['\r', '\n'])).flatten();
        let text = &text[comment.unwrap_or(0)..];
        let reader = |separator| {
            let mut builder = csv::ReaderBuilder::new();
            builder
                .delimiter(separator)
                .has_headers(false)
                .flexible(true)
                .from_reader(text.as_bytes())
        };
        let width = |own: &u8| reader(*own).records().flatten().next().map(|row| row.len());
        let separator = [b'\t', b';', b','].into_iter().max_by_key(width).expect("there are three");
        let (mut rows, mut lines) = (Vec::<Vec<String>>::new(), Vec::new());
        for row in reader(separator).records() {
            let row = row.reading(path)?;
            if row.iter().any(|cell| !cell.trim().is_empty()) {
                let lacking = rows.first().map_or(0, Vec::len).saturating_sub(row.len());
                rows.push(row.iter().chain(vec![""; lacking]).map(String::from).collect());
                lines.push(row.position().map_or(0, csv::Position::line));
            }
        }
        if rows.is_empty() {
            refuse!("the {kind} {} is empty", path.display());
        }
        let headings = rows.remove(0);
        Ok(Self { path: path.to_owned(), separator, headings, rows, lines: lines.split_off(1) })
    }

    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|own| own.trim().eq_ignore_ascii_case(heading))
    }

    pub fn refusal(&self, row: usize, why: String) -> Error {
        Error::Usage(format!("{}:{}: {why}", self.path.display(), self.lines[row]))
    }
}

/// With a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok().filter(|own: &f64| own.is_finite())
}
