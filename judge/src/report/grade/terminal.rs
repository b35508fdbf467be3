//! A class at a terminal: first which file is whose, and then the marks.

use std::collections::HashSet;
use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{figure, headline};
use crate::model::Verdict;
use crate::printable::printable;
use crate::report::style::{BAD, FAINT, GOOD, NOTED, STRONG, padding, write_warnings};
use crate::report::words::circumstances;
use crate::tools::grade::{Gradebook, Grading, Mark};
use crate::units::{counted, unless_none};

const MOST_FAILED_CASES: usize = 3;

pub fn write_matches(out: &mut dyn Write, grading: &Grading) -> io::Result<()> {
    let ids: Vec<String> = grading.problems().map(|problem| printable(&problem.id)).collect();
    let width = ids.iter().map(|id| id.width()).max().unwrap_or(0);
    for person in &grading.class.people {
        writeln!(out, "{STRONG}{}{STRONG:#}", printable(&person.name))?;
        let noted = person.notes.iter().flat_map(|note| &note.files);
        let noted: HashSet<&str> = noted.map(String::as_str).collect();
        for (id, program) in ids.iter().zip(&person.programs) {
            write!(out, "  {id}{}  ", padding(id, width))?;
            let Some(program) = program else {
                writeln!(out, "{FAINT}nothing{FAINT:#}")?;
                continue;
            };
            let paths = grading.paths(program).filter(|path| !noted.contains(path));
            let paths = printable(paths.collect::<Vec<_>>().join(" + "));
            writeln!(out, "{paths}{}", if program.is_late { "  (late)" } else { "" })?;
        }
        for note in &person.notes {
            writeln!(out, "  {NOTED}not graded:{NOTED:#} {}", printable(note.to_string()))?;
        }
    }
    for note in &grading.class.notes {
        writeln!(out, "{NOTED}nobody's:{NOTED:#} {}", printable(note.to_string()))?;
    }
    write_warnings(out, &grading.class.warnings)?;
    writeln!(out, "\nmatched {}", headline(grading))
}

pub fn write_marks(out: &mut dyn Write, book: &Gradebook) -> io::Result<()> {
    let ids = book.report.problems.iter().map(|problem| printable(&problem.id));
    let headings = ["person".into()].into_iter().chain(ids).chain(["total".into(), "notes".into()]);
    let headings: Vec<(Style, String)> = headings.map(|heading| (FAINT, heading)).collect();
    let lines = || {
        book.rows().map(|row| {
            let notes = unless_none(book.notes(&row).len(), |count| counted(count, "note"));
            let name = (Style::new(), printable(&row.person.name));
            let cells = [name].into_iter().chain(row.marks.iter().zip(&row.scores).map(cell));
            cells.chain([(STRONG, figure(row.total)), (NOTED, notes)]).collect::<Vec<_>>()
        })
    };
    let mut widths = vec![0; headings.len()];
    for line in lines().chain([headings.clone()]) {
        widths.iter_mut().zip(line).for_each(|(most, (_, text))| *most = text.width().max(*most));
    }
    writeln!(out)?;
    for line in [headings].into_iter().chain(lines()) {
        for (place, ((style, text), &width)) in line.iter().zip(&widths).enumerate() {
            match place {
                0 => write!(out, "{style}{text}{style:#}{}", padding(text, width))?,
                _ if place + 1 < line.len() => {
                    write!(out, "  {}{style}{text}{style:#}", padding(text, width))?
                }
                _ if text.is_empty() => {}
                _ => write!(out, "  {style}{text}{style:#}")?,
            }
        }
        writeln!(out)?;
    }
    writeln!(out)?;
    write_failures(out, book)?;
    write_warnings(out, &book.report.warnings)?;
    let (headline, circumstances) = (headline(book.grading), circumstances(&book.report));
    writeln!(out, "{STRONG}{headline}{STRONG:#}  {FAINT}({circumstances}){FAINT:#}")
}

fn cell((mark, &score): (&Option<Mark>, &Option<f64>)) -> (Style, String) {
    match mark {
        None if score.is_some() => (NOTED, figure(score)),
        None => (FAINT, "-".into()),
        Some(mark) if mark.verdict == Verdict::AC => (GOOD, figure(score)),
        Some(mark) => (BAD, format!("{} {}", mark.verdict, figure(score)).trim().into()),
    }
}

/// The cases that fail most, and what could not be judged.
fn write_failures(out: &mut dyn Write, book: &Gradebook) -> io::Result<()> {
    for (place, problem) in book.problems.iter().enumerate() {
        let total = book.tally(place).ran;
        let worst = book.most_failed(place).into_iter().take(MOST_FAILED_CASES);
        let worst =
            worst.map(|(case, count)| format!("{} ({count} of {total})", problem.cases[case].name));
        let worst = worst.collect::<Vec<_>>().join(", ");
        if !worst.is_empty() {
            let line = printable(format!("{}: most failed: {worst}", problem.id));
            writeln!(out, "{FAINT}{line}{FAINT:#}")?;
        }
    }
    for row in book.rows() {
        for trouble in book.troubles(&row) {
            let trouble = printable(format!("{}: {trouble}", row.person.name));
            writeln!(out, "{BAD}JE{BAD:#} {trouble}")?;
        }
    }
    Ok(())
}
