//! The report as one web page. The grid is plain HTML, and `details` adds what a cell opens.

mod details;

use std::io::{self, Write};

use askama::Template;

use super::words::{again, circumstances, headline, legend_of, margins, shared_folder, terms};
use crate::model::{
    CaseResult, GroupResult, ProblemSummary, Purpose, Ranking, Report, SolutionResult, Verdict,
};
use crate::printable::{printable, printable_lines, shortened};
use crate::units::{KIB, rounded, show_ms, show_size};
pub(super) use details::DetailWriter;

#[derive(Template)]
#[template(path = "report.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report,
    legend: Vec<(Verdict, &'static str)>,
    warnings: Vec<String>,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    title: String,
    terms: String,
    is_ranked: bool,
    is_golf: bool,
    /// The folder that all its solutions are in, which their names then leave out.
    folder: String,
    margins: Option<String>,
    groups: Vec<String>,
    /// Each case's name, and how many solutions fail it.
    cases: Vec<(String, usize)>,
    counts_failures: bool,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    /// Its place in the JSON.
    number: usize,
    rank: usize,
    name: String,
    result: &'a SolutionResult,
    /// Whether its verdict is a failure that was declared.
    is_declared: bool,
    score: f64,
    groups: Vec<GroupCell>,
    reason: String,
    /// Time, then memory.
    bars: [Bar; 2],
    /// Each case's verdict, and whether it is a failure that was declared.
    cells: Vec<(Verdict, bool)>,
}

struct Bar {
    label: String,
    /// Of the limit.
    percent: f64,
}

/// The points that a group earned.
struct GroupCell {
    style: String,
    points: f64,
    /// 0 where the group has none.
    most: f64,
    /// Why, in words.
    reason: String,
    is_blocked: bool,
}

pub const FILE: super::ReportFile = super::ReportFile {
    flag: "html",
    help: "Also write a web page that needs no network",
    shows_every_failure: true,
    write,
    starts_one: |text| {
        let has = |kind| text.contains(&format!("<p class=\"faint\">judge {kind} ("));
        text.starts_with("<!doctype html>") && (has("report") || has("gradebook"))
    },
};

fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (mut sections, mut count) = (Vec::new(), 0);
    for problem in &report.problems {
        let row = |(rank, result)| {
            count += 1;
            Row::new(count - 1, rank, problem, result)
        };
        let rows = report.standings(problem).into_iter().map(row).collect();
        sections.push(Section::new(report, problem, rows));
    }
    let occurs = |verdict: Verdict| {
        report.results.iter().any(|result| result.verdict == verdict || result.has(verdict))
    };
    let page = Page {
        report,
        legend: legend_of(occurs),
        warnings: report.warnings.iter().map(printable_lines).collect(),
        sections,
    };
    page.write_into(out)?;
    let mut details = DetailWriter::start(out, count)?;
    for (problem, section) in report.problems.iter().zip(&page.sections) {
        for Row { result, .. } in &section.rows {
            details
                .add(&result.solution, None, result, |case| Some(again(problem, result, case)))?;
        }
    }
    details.finish()
}

impl GroupCell {
    fn new(group: &GroupResult) -> Self {
        let (style, reason) = match (&group.blocked_by, group.verdict) {
            (Some(other), _) => ("blocked".into(), format!("needs {}", printable(other))),
            (None, Some(verdict)) => (verdict.to_string(), verdict.to_string()),
            (None, None) => ("blocked".into(), "not judged".into()),
        };
        let [points, most] = [group.points, group.max_points].map(|own| rounded(own, 2));
        Self { style, points, most, reason, is_blocked: group.blocked_by.is_some() }
    }
}

impl<'a> Section<'a> {
    fn new(report: &Report, problem: &ProblemSummary, mut rows: Vec<Row<'a>>) -> Self {
        // The rows of a whole report all start at the first case. Those of a shard share no columns.
        let longest = rows.iter().map(|row| &row.result.cases).max_by_key(|cases| cases.len());
        let is_shard = report.shard.is_some_and(|shard| shard.count > 1);
        let column = |(place, case): (usize, &CaseResult)| {
            let cells = rows.iter().filter_map(|row| row.cells.get(place));
            let failures = cells.filter(|(verdict, _)| *verdict != Verdict::AC).count();
            (if is_shard { String::new() } else { printable(&case.name) }, failures)
        };
        let cases: Vec<_> = longest.into_iter().flatten().enumerate().map(column).collect();
        let names: Vec<&str> = rows.iter().map(|row| &*row.name).collect();
        let folder = shared_folder(&names).to_owned();
        rows.iter_mut().for_each(|row| _ = row.name.drain(..folder.len()));
        let is_ranked = report.command == Purpose::Run && rows.len() > 1;
        let id = if problem.title == problem.id { "".into() } else { format!("{}: ", problem.id) };
        Self {
            title: printable(&problem.title),
            terms: printable(id + &terms(problem)),
            is_ranked,
            is_golf: is_ranked && problem.ranking == Ranking::Bytes,
            folder,
            margins: margins(report, problem),
            groups: problem.groups.iter().map(|group| printable(&group.name)).collect(),
            counts_failures: !is_shard && rows.len() > 1 && !cases.is_empty(),
            cases,
            rows,
        }
    }
}

impl<'a> Row<'a> {
    fn new(
        number: usize,
        rank: usize,
        problem: &ProblemSummary,
        result: &'a SolutionResult,
    ) -> Self {
        let bar = |label, used: f64, limit: f64| Bar {
            label,
            percent: rounded(100.0 * used / limit.max(1.0), 1),
        };
        let (time, memory) = (result.worst_cpu_ms(), result.worst_memory_kib());
        // A score, or a verdict of other cases, only permits a failure, and does not declare it.
        let declarations: Vec<_> =
            result.expected.iter().flat_map(|own| own.declarations(&problem.groups)).collect();
        let is_declared = |case: &CaseResult| {
            case.verdict != Verdict::AC
                && !case.is_unwanted
                && declarations.iter().any(|(_, scope)| scope.holds(&case.name))
        };
        let cell = |case: &CaseResult| (case.verdict, is_declared(case));
        Self {
            number,
            rank,
            name: printable(&result.solution),
            result,
            is_declared: result.verdict != Verdict::AC
                && result.passed()
                && result.first_failure().is_none_or(is_declared),
            score: rounded(result.score, 2),
            groups: result.groups.iter().map(GroupCell::new).collect(),
            reason: shortened(&result.reason(), 200),
            bars: [
                bar(show_ms(time), time, result.time_limit_ms),
                bar(show_size(memory * KIB), memory as f64, result.memory_limit_kib as f64),
            ],
            cells: result.cases.iter().map(cell).collect(),
        }
    }
}
