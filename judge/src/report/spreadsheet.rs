//! The report as CSV: a row for each solution, in the order of the JSON.

use std::collections::HashMap;
use std::io::{self, Write};

use crate::file::BYTE_ORDER_MARK;
use crate::model::{Purpose, Report};
use crate::printable::{printable, shortened};

const COLUMNS: [&str; 13] = [
    "problem",
    "solution",
    "verdict",
    "score",
    "cpu_ms",
    "memory_kib",
    "cases_accepted",
    "cases",
    "rank",
    "language",
    "source_bytes",
    "passed",
    "reason",
];
const LONGEST_REASON: usize = 300;

pub const FILE: super::ReportFile = super::ReportFile {
    flag: "csv",
    help: "Also write a spreadsheet, with a row for each solution or person",
    shows_every_failure: false,
    write,
    starts_one,
};

fn starts_one(text: &str) -> bool {
    let heading = text.lines().next().unwrap_or_default();
    let is_gradebook = heading.starts_with("person,") && heading.ends_with(",total,notes");
    is_gradebook || heading.split(',').eq(COLUMNS)
}

pub(super) fn sheet(out: &mut dyn Write) -> io::Result<csv::Writer<&mut dyn Write>> {
    // Without the mark, Excel reads accents in a legacy encoding.
    out.write_all(BYTE_ORDER_MARK)?;
    Ok(csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out))
}

fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut sheet = sheet(out)?;
    sheet.write_record(COLUMNS)?;
    for problem in &report.problems {
        let standings = report.standings(problem);
        let ranks: HashMap<_, _> =
            standings.iter().map(|(rank, one)| (&one.solution, rank)).collect();
        for result in report.results_of(problem) {
            let has_run = !result.cases.is_empty();
            sheet.serialize((
                as_text(&problem.id),
                as_text(&result.solution),
                result.verdict,
                result.score.to_string(),
                has_run.then(|| result.worst_cpu_ms()),
                has_run.then(|| result.worst_memory_kib()),
                result.accepted_cases(),
                problem.case_count,
                (report.command == Purpose::Run).then(|| ranks[&result.solution]),
                result.language.as_deref().map(as_text),
                result.source_bytes,
                result.passed(),
                as_text(&shortened(&result.reason(), LONGEST_REASON)),
            ))?;
        }
    }
    sheet.flush()
}

/// Puts an apostrophe before whatever could start a formula. That includes what follows a
/// semicolon, where a spreadsheet in much of Europe starts a new cell, and then what follows a comma.
pub(super) fn as_text(cell: &str) -> String {
    let mut text = String::new();
    for part in printable(cell).split_inclusive([';', ',']) {
        let start = part.trim_start_matches(|first: char| first.is_whitespace() || first == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            text.push('\'');
        }
        text += part;
    }
    text
}
