//! The marks and the feedback, in the forms that Moodle and Canvas import.

use std::collections::HashMap;
use std::io::{self, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::feedback;
use crate::file::BYTE_ORDER_MARK;
use crate::model::Reveal;
use crate::printable::printable;
use crate::tools::grade::{Entry, Gradebook, Platform, Roster, Row};

/// The roster, with the marks that the judge could give.
pub fn write_marks(out: &mut dyn Write, book: &Gradebook, roster: &Roster) -> io::Result<()> {
    let mut rows = roster.sheet.rows.clone();
    for (entry, row) in enrolled(book, roster) {
        for column in roster.columns.iter().flatten() {
            let Some(score) = row.to_upload(column.problem) else { continue };
            let mark = format!("{:.2}", score * column.most / 100.0);
            let sign = if column.has_decimal_comma { "," } else { "." };
            rows[entry.row][column.place] = mark.replace('.', sign);
        }
    }
    // Canvas tells the decimal sign by the separator. Moodle expects commas unless it is told.
    let is_kept = roster.platform == Platform::Canvas && roster.sheet.separator == b';';
    out.write_all(BYTE_ORDER_MARK)?;
    let mut sheet = csv::WriterBuilder::new()
        .delimiter(if is_kept { b';' } else { b',' })
        .flexible(true)
        .from_writer(out);
    sheet.write_record(&roster.sheet.headings)?;
    rows.iter().try_for_each(|row| sheet.write_record(row))?;
    sheet.flush()
}

/// For Moodle's "Upload multiple feedback files in a zip".
pub fn write_feedback(
    out: &mut dyn Write,
    book: &Gradebook,
    roster: &Roster,
    reveal: Reveal,
) -> io::Result<()> {
    let mut zip = ZipWriter::new(tempfile::tempfile()?);
    for (entry, row) in enrolled(book, roster).filter(|(_, row)| row.has_work()) {
        // Moodle cuts the name at each `_`, and goes by the number.
        let name = printable(&entry.name).replace(['_', '/', '\\'], " ");
        let name = format!("{name}_{}_assignsubmission_file_feedback.html", entry.id);
        zip.start_file(name, SimpleFileOptions::default())?;
        feedback::write(&mut zip, &book.feedback(&row, reveal)?)?;
    }
    let mut file = zip.finish()?;
    io::Seek::rewind(&mut file)?;
    io::copy(&mut file, out).map(drop)
}

/// What the teacher should know before the upload.
pub fn summary(book: &Gradebook, roster: &Roster) -> Vec<String> {
    let columns = || roster.columns.iter().flatten();
    let (mut marked, mut lines) = (0, Vec::new());
    for (_, row) in enrolled(book, roster) {
        let given = columns().filter(|column| row.to_upload(column.problem).is_some()).count();
        marked += usize::from(given > 0);
        if given < columns().count() && row.has_work() {
            lines.push(format!("{} has work that got no mark; see the notes", row.person.name));
        }
    }
    lines.push(format!("{marked} of {} on the roster have a mark", roster.entries.len()));
    lines
}

fn enrolled<'a>(
    book: &'a Gradebook,
    roster: &'a Roster,
) -> impl Iterator<Item = (&'a Entry, Row<'a>)> {
    let entries: HashMap<&str, &Entry> =
        roster.entries.iter().map(|own| (&*own.person, own)).collect();
    book.rows().filter_map(move |row| Some((*entries.get(&*row.person.name)?, row)))
}
