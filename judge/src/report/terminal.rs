//! The report for a person at a terminal: a line for each solution, and details of failures only.

use std::collections::HashMap;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::failures::write_details;
use super::style::{BAD, FAINT, GOOD, STRONG, padding, write_warnings};
use super::words::{circumstances, headline, margins, terms, worst_usage};
use crate::error::Exit;
use crate::model::{ProblemSummary, Purpose, Ranking, Report, SolutionResult, Verdict};
use crate::printable::printable;
use crate::units::{counted, rounded};

const WIDEST_NAME: usize = 60;

/// Writes a report while its results come in. A table that ranks waits for all of its problem's.
#[derive(Default)]
pub struct LiveReport {
    /// Of the longest name, by problem.
    widths: HashMap<String, usize>,
    /// The place of the problem being written, and how many of its results are.
    problem: usize,
    written: Option<usize>,
}

impl LiveReport {
    /// For these pairs of a problem and a solution.
    pub fn of<'a>(rows: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut widths: HashMap<String, usize> = HashMap::new();
        for (problem, solution) in rows {
            let width = widths.entry(problem.to_owned()).or_default();
            *width = printable(solution).width().clamp(*width, WIDEST_NAME);
        }
        Self { widths, ..Self::default() }
    }

    /// Writes what is new. More results may follow, unless the report `is_finished`.
    pub fn catch_up(
        &mut self,
        out: &mut dyn Write,
        report: &Report,
        is_finished: bool,
    ) -> io::Result<()> {
        while let Some(problem) = report.problems.get(self.problem) {
            let is_whole =
                is_finished || report.results.last().is_some_and(|last| last.problem != problem.id);
            if self.written.is_none() {
                let (id, terms) = (printable(&problem.id), terms(problem));
                writeln!(out, "{STRONG}{id}{STRONG:#}  {FAINT}{terms}{FAINT:#}")?;
            }
            let results = report.results_of(problem);
            let width = self.widths.get(&problem.id).map_or(0, |width| *width);
            let written = self.written.replace(results.len()).unwrap_or(0);
            let is_golf = report.command == Purpose::Run && problem.ranking == Ranking::Bytes;
            let lines: Vec<&SolutionResult> = match (report.class, is_golf) {
                (false, false) => results.skip(written).collect(),
                (false, true) if is_whole => {
                    report.standings(problem).into_iter().map(|(_, result)| result).collect()
                }
                _ => Vec::new(),
            };
            for result in lines {
                write_line(out, problem, result, width)?;
                write_details(out, problem, result)?;
            }
            if !is_whole {
                return Ok(());
            }
            if report.class {
                super::class::write(out, problem, &report.standings(problem))?;
            }
            if report.command == Purpose::Check {
                super::groups::write(out, problem, report.results_of(problem).as_slice(), width)?;
            }
            if let Some(margins) = margins(report, problem) {
                writeln!(out, "  {FAINT}margins: {margins}{FAINT:#}")?;
            }
            writeln!(out)?;
            (self.problem, self.written) = (self.problem + 1, None);
        }
        write_warnings(out, &report.warnings)?;
        write_summary(out, report)
    }
}

fn write_line(
    out: &mut dyn Write,
    problem: &ProblemSummary,
    result: &SolutionResult,
    width: usize,
) -> io::Result<()> {
    let style = if result.passed() { GOOD } else { BAD };
    write!(out, "  {style}{:3}{style:#}  ", result.verdict)?;
    let name = printable(&result.solution);
    let mut line = format!("{name}{}", padding(&name, width));
    if let Some([tally, time, memory]) = worst_usage(result) {
        line += &format!("  {tally:>7}  {time:>7}  {memory:>9}");
    }
    let cached = result.cases.iter().filter(|case| case.cached).count();
    let is_scored =
        !problem.groups.is_empty() || result.cases.iter().any(|case| case.verdict == Verdict::PA);
    let notes = [
        is_scored.then(|| format!("score {}", rounded(result.score, 2))),
        (result.points.filter(|points| rounded(*points, 2) != rounded(result.score, 2)))
            .map(|points| format!("{} points", rounded(points, 6))),
        (problem.ranking == Ranking::Bytes && result.expected.is_none())
            .then(|| counted(result.source_bytes as usize, "byte")),
        (result.passed() && result.verdict != Verdict::AC).then(|| "as declared".into()),
        (cached > 0).then(|| {
            if cached == result.cases.len() { "cached".into() } else { format!("{cached} cached") }
        }),
    ];
    line += &format!("  {}", notes.into_iter().flatten().collect::<Vec<_>>().join(", "));
    writeln!(out, "{}", line.trim_end())
}

fn write_summary(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let style = if report.exit() == Exit::Passed { GOOD } else { BAD };
    let (headline, circumstances) = (headline(report), circumstances(report));
    writeln!(out, "{style}{headline}{style:#}  {FAINT}({circumstances}){FAINT:#}")
}
