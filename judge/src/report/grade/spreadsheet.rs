//! The gradebook as CSV: a row for each person.

use std::io::{self, Write};

use super::figure;
use crate::printable::shortened;
use crate::report::spreadsheet::{as_text, sheet};
use crate::tools::grade::Gradebook;

/// Excel holds 32,767 characters in a cell.
const LONGEST_NOTES: usize = 30_000;

pub fn write(out: &mut dyn Write, book: &Gradebook) -> io::Result<()> {
    let mut sheet = sheet(out)?;
    let mut write_row = |person: &str, figures: Vec<String>, notes: Vec<String>| {
        let notes = shortened(&as_text(&notes.join(" | ")), LONGEST_NOTES);
        sheet.write_record([as_text(person)].into_iter().chain(figures).chain([notes]))
    };
    let ids = book.report.problems.iter().map(|problem| as_text(&problem.id));
    write_row("person", ids.chain(["total".into()]).collect(), vec!["notes".into()])?;
    for row in book.rows() {
        let figures = row.scores.iter().copied().chain([row.total]).map(figure).collect();
        write_row(&row.person.name, figures, book.notes(&row))?;
    }
    let unowned = &book.grading.class.notes;
    if !unowned.is_empty() {
        let figures = vec![String::new(); book.report.problems.len() + 1];
        write_row("", figures, unowned.iter().map(ToString::to_string).collect())?;
    }
    sheet.flush()
}
