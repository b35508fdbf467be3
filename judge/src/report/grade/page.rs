//! The gradebook as one web page: people by problems, and the cases that fail most. It is written one
//! person at a time.

use std::io::{self, Write};

use askama::Template;

use super::feedback::file_stem;
use super::{figure, headline};
use crate::model::Verdict;
use crate::printable::{printable, printable_lines};
use crate::problem::Problem;
use crate::report::html::DetailWriter;
use crate::report::words::{again, circumstances, legend_of, terms};
use crate::tools::grade::{Gradebook, Mark, Row, Tally};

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
    tally: String,
    /// How many programs were run.
    ran: usize,
    /// The worst first: each case's place, its name, and how many fail it.
    failed: Vec<(usize, String, usize)>,
}

struct Line {
    name: String,
    has_passed: bool,
    cells: Vec<Cell>,
    total: String,
    notes: Vec<String>,
}

struct Cell {
    /// Its result's place in the page's JSON, and the verdict.
    judged: Option<(usize, Verdict)>,
    score: String,
}

pub fn write(out: &mut dyn Write, book: &Gradebook) -> io::Result<()> {
    let grading = book.grading;
    let column = |(place, problem): (usize, &Problem)| {
        let named =
            |(case, count): (usize, usize)| (case, printable(&problem.cases[case].name), count);
        let ends = book.tally(place);
        Column {
            id: printable(&problem.id),
            title: printable(&problem.title),
            terms: terms(&book.report.problems[place]),
            weight: problem.weight,
            tally: tally(&ends),
            ran: ends.ran,
            failed: book.most_failed(place).into_iter().map(named).collect(),
        }
    };
    let marks = || book.rows().flat_map(|row| row.marks.iter().flatten());
    let unowned =
        grading.class.notes.iter().map(|note| format!("Nobody's, and not graded: {note}"));
    let warnings =
        grading.class.warnings.iter().chain(&book.report.warnings).cloned().chain(unowned);
    let page = Page {
        book,
        headline: headline(grading),
        legend: legend_of(|verdict| marks().any(|mark| mark.verdict == verdict)),
        warnings: warnings.map(printable_lines).collect(),
        columns: book.problems.iter().map(AsRef::as_ref).enumerate().map(column).collect(),
    };
    page.write_into(out)?;
    let mut details = DetailWriter::start(out, grading.program_count())?;
    for row in book.rows() {
        for (place, (mark, program)) in row.marks.iter().zip(&row.person.programs).enumerate() {
            let Some((mark, program)) = mark.as_ref().zip(program.as_ref()) else { continue };
            let mut result = book.result(mark)?;
            let name = format!("{}: {}", row.person.name, result.problem);
            let files = grading.paths(program).collect::<Vec<_>>().join(", ");
            result.score = row.scores[place].unwrap_or(result.score);
            // One in a zip or of several files can be judged again only as `--sources` writes it.
            let mut summary = book.report.problems[place].clone();
            result.solution = grading.lone_file(program).unwrap_or_else(|| {
                let names = [grading.short_names().nth(place).unwrap_or(""), &row.person.name];
                summary.programs = vec![format!("SOURCES/{}", names.map(file_stem).join("/"))];
                summary.programs[0].clone()
            });
            details
                .add(&name, Some(&files), &result, |case| Some(again(&summary, &result, case)))?;
        }
    }
    details.finish()
}

/// What became of the programs that ran no case.
fn tally(tally: &Tally) -> String {
    let parts = [
        (tally.ran, "ran"),
        (tally.not_compiled, "did not compile"),
        (tally.not_judged, "could not be judged"),
    ];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    parts.map(|(count, words)| format!("{count} {words}")).collect::<Vec<_>>().join(", ")
}

impl Page<'_> {
    fn lines(&self) -> impl Iterator<Item = Line> {
        let mut count = 0;
        self.book.rows().map(move |row: Row| {
            let cell = |(mark, score): (&Option<Mark>, &Option<f64>)| {
                count += usize::from(mark.is_some());
                Cell {
                    judged: mark.as_ref().map(|mark| (count - 1, mark.verdict)),
                    score: figure(*score),
                }
            };
            let is_accepted =
                |mark: &Option<Mark>| mark.as_ref().is_some_and(|mark| mark.verdict == Verdict::AC);
            Line {
                name: printable(&row.person.name),
                has_passed: row.marks.iter().all(is_accepted),
                cells: row.marks.iter().zip(&row.scores).map(cell).collect(),
                total: figure(row.total),
                notes: self.book.notes(&row).iter().map(printable).collect(),
            }
        })
    }
}
