//! Canvas's gradebook export: a row for each person, and a column `Title (123)` for each assignment.

use super::{Assignment, Column, Entry, Platform, Roster, Sheet};

pub fn is_export(sheet: &Sheet) -> bool {
    sheet.column("ID").is_some_and(|place| (1..=2).contains(&place))
        && sheet.rows.iter().any(|row| is_person(sheet, row))
        && (sheet.column("Section").is_some() || assignments(sheet).next().is_some())
}

pub fn read(sheet: Sheet, assignment: &Assignment) -> Roster {
    let id = sheet.column("ID").expect("it is an export");
    let logins = ["SIS User ID", "SIS Login ID"].map(|heading| sheet.column(heading));
    let entry = |(place, row): (usize, &Vec<String>)| {
        let aliases = logins.iter().flatten().map(|at| &*row[*at]);
        let aliases = aliases.flat_map(|own| [own, own.split('@').next().unwrap_or(own)]);
        Entry {
            row: place,
            id: row[id].trim().to_owned(),
            // The last name and the first may each have a column.
            name: row[..id].join(", ").trim().to_owned(),
            aliases: aliases.map(String::from).collect(),
            is_late: false,
            person: String::new(),
        }
    };
    let people = sheet.rows.iter().enumerate().filter(|(_, row)| is_person(&sheet, row));
    Roster {
        platform: Platform::Canvas,
        entries: people.map(entry).collect(),
        columns: columns(&sheet, assignment),
        hides_lateness: None,
        sheet,
    }
}

/// Other rows have the points possible, or say how marks are posted.
fn is_person(sheet: &Sheet, row: &[String]) -> bool {
    sheet.column("ID").is_some_and(|id| row[id].trim().parse::<u64>().is_ok())
}

/// Each one's column and title.
fn assignments(sheet: &Sheet) -> impl Iterator<Item = (usize, &str)> {
    sheet.headings.iter().enumerate().filter_map(|(place, heading)| {
        let (title, id) = heading.trim().strip_suffix(')')?.rsplit_once(" (")?;
        id.parse::<u64>().is_ok().then_some((place, title))
    })
}

/// An assignment for each problem, with its ID or title; or else the only one, for the total.
fn columns(sheet: &Sheet, assignment: &Assignment) -> Result<Vec<Column>, String> {
    let all: Vec<(usize, &str)> = assignments(sheet).collect();
    let own_column = |problem: usize| {
        let mut own =
            all.iter().filter(|(_, title)| assignment.problem_named(title) == Some(problem));
        own.next().filter(|_| own.next().is_none()).map(|column| (*column, Some(problem)))
    };
    let each: Option<Vec<_>> = (0..assignment.graded().count()).map(own_column).collect();
    let chosen = match (each, &all[..]) {
        (Some(each), _) => each,
        (None, [only]) => vec![(*only, None)],
        (None, []) => return Err("it has no assignment, such as `Week 3 (123)`".into()),
        (None, [(_, one), (_, other), ..]) => {
            return Err(format!(
                "it has {} assignments, such as {one} and {other}, and not one for each problem; \
                 delete the columns of all but the one that takes the marks",
                all.len()
            ));
        }
    };
    let column = |((place, title), problem): ((usize, &str), Option<usize>)| {
        let mut about = sheet.rows.iter().filter(|row| !is_person(sheet, row));
        let column = about.find_map(|row| Column::new(place, problem, &row[place]));
        column.ok_or_else(|| format!("it has no points possible for {title}"))
    };
    chosen.into_iter().map(column).collect()
}
