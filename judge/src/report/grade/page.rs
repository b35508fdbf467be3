//! The gradebook as one web page: people by problems, and the cases that fail most. It is written one
//! person at a time.

use std::io::{self, Write};

use askama::Template;

use super::{figure, headline};
use crate::model::Verdict;
use crate::printable::{printable, printable_lines};
use crate::problem::Problem;
use crate::report::html::DetailWriter;
use crate::report::words::LEGEND;
use crate::tools::grade::{Gradebook, Mark, Row};

#[derive(Template)]
#[template(path = "gradebook.html", whitespace = "minimize")]
struct Page<'a> {
    book: &'a Gradebook<'a>,
    headline: String,
    legend: Vec<(Verdict, &'static str)>,
    warnings: Vec<String>,
    columns: Vec<Column>,
}

struct Column {
    id: String,
    title: String,
    terms: String,
    weight: f64,
    handed_in: usize,
    /// The worst first: each case's place, its name, and how many fail it.
    failed: Vec<(usize, String, usize)>,
}

struct Line {
    name: String,
    has_passed: bool,
    cells: Vec<Option<Cell>>,
    total: String,
    notes: Vec<String>,
}

struct Cell {
    /// Its place in the page's JSON.
    number: usize,
    verdict: Verdict,
    score: String,
}

pub fn write(out: &mut dyn Write, book: &Gradebook) -> io::Result<()> {
    let grading = book.grading;
    let column = |(place, problem): (usize, &Problem)| {
        let named =
            |(case, count): (usize, usize)| (case, printable(&problem.cases[case].name), count);
        Column {
            id: printable(&problem.id),
            title: printable(&problem.title),
            terms: book.report.problems[place].terms(),
            weight: problem.weight,
            handed_in: book.handed_in(place),
            failed: book.most_failed(place).into_iter().map(named).collect(),
        }
    };
    let marks = || {
        book.rows().flat_map(|row| row.marks.iter().flatten().map(move |mark| (row.person, mark)))
    };
    let occurs = |(verdict, _): &(Verdict, _)| marks().any(|(_, mark)| mark.verdict == *verdict);
    let unowned =
        grading.class.notes.iter().map(|note| format!("Nobody's, and not graded: {note}"));
    let warnings = book.report.warnings.iter().cloned().chain(unowned);
    let page = Page {
        book,
        headline: headline(grading),
        legend: LEGEND.into_iter().filter(occurs).collect(),
        warnings: warnings.map(printable_lines).collect(),
        columns: book.problems.iter().map(AsRef::as_ref).enumerate().map(column).collect(),
    };
    page.write_into(out)?;
    let mut details = DetailWriter::start(out, grading.program_count())?;
    for (person, mark) in marks() {
        let result = book.result(mark)?;
        details.add(&format!("{}: {}", person.name, result.problem), &result, |_| None)?;
    }
    details.finish()
}

impl Page<'_> {
    fn lines(&self) -> impl Iterator<Item = Line> {
        let mut count = 0;
        self.book.rows().map(move |row: Row| {
            let cell = |mark: &Option<Mark>| {
                let mark = mark.as_ref()?;
                count += 1;
                Some(Cell { number: count - 1, verdict: mark.verdict, score: figure(mark.score) })
            };
            let is_accepted =
                |mark: &Option<Mark>| mark.as_ref().is_some_and(|mark| mark.verdict == Verdict::AC);
            Line {
                name: printable(&row.person.name),
                has_passed: row.marks.iter().all(is_accepted),
                cells: row.marks.iter().map(cell).collect(),
                total: figure(row.total),
                notes: self.book.notes(&row).iter().map(printable).collect(),
            }
        })
    }
}
