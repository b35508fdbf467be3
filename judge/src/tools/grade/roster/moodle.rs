//! Moodle's grading worksheet. Its headings are in the teacher's language, so a column is known by
//! its place and by what it holds.

use super::{Column, Entry, Platform, Roster, Sheet};
use crate::tools::grade::sheet::number;

pub fn is_worksheet(sheet: &Sheet) -> bool {
    !sheet.rows.is_empty()
        && sheet.headings.len() > 2
        && sheet.rows.iter().all(|row| id(&row[0]).is_some())
}

pub fn read(sheet: Sheet) -> Roster {
    // The grade is empty or a number, and the maximum after it is the same in every row.
    let as_grade = |place: usize| {
        let most = &sheet.rows[0][place + 1];
        let fits = |row: &Vec<String>| {
            number(&row[place + 1]) == number(most)
                && (row[place].trim().is_empty() || number(&row[place]).is_some())
        };
        Column::new(place, None, most).filter(|_| sheet.rows.iter().all(fits))
    };
    let grade = (2..sheet.headings.len() - 1).rev().find_map(as_grade);
    let status = sheet.column("Status").filter(|_| sheet.column("Identifier").is_some());
    let before_grade = status.or(grade.as_ref().map(|grade| grade.place - 1)).unwrap_or(2);
    let entry = |(place, row): (usize, &Vec<String>)| {
        let id = id(&row[0]).expect("it is a worksheet").to_owned();
        // Under blind marking the status follows the identifier, and nobody has a name.
        let name = if before_grade > 1 { &row[1] } else { &row[0] };
        let others = row.get(2..before_grade).unwrap_or_default().iter();
        let aliases = others.flat_map(|own| [own, own.split('@').next().unwrap_or(own)]);
        let is_late = status
            .is_some_and(|at| row[at].split(" - ").any(|part| part.trim().ends_with(" late")));
        let (name, aliases) = (name.trim().to_owned(), aliases.map(String::from).collect());
        Entry { row: place, id, name, aliases, is_late, person: String::new() }
    };
    let no_grade = "it has no column of grades with their maximum beside it; an assignment that \
                    uses a scale or a rubric cannot take a score";
    let no_status = "Moodle says in words who was late, and this worksheet is not in English; \
                     download it with Moodle set to English";
    Roster {
        platform: Platform::Moodle,
        entries: sheet.rows.iter().enumerate().map(entry).collect(),
        columns: grade.map(|grade| vec![grade]).ok_or(no_grade.into()),
        hides_lateness: status.is_none().then_some(no_status),
        sheet,
    }
}

/// The number of `Participant 123`.
fn id(cell: &str) -> Option<&str> {
    let word = cell.trim().trim_end_matches(|last: char| last.is_ascii_digit());
    let id = &cell.trim()[word.len()..];
    (!id.is_empty() && word.contains(char::is_alphabetic) && !word.contains(char::is_numeric))
        .then_some(id)
}
