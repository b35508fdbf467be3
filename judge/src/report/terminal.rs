//! The report for a person at a terminal: a line for each solution, and details of failures only.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::{
    CaseResult, Diff, Evidence, ProblemSummary, Purpose, Ranking, Report, Side, SolutionResult,
    Verdict,
};
use crate::printable::{printable, printable_lines};
use crate::units::{KIB, counted, rounded, show_ms, show_size};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTED: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub(super) const INDENT: &str = "       ";
/// Of a solution's failures, how many are shown in full, and how many more in a line each.
const IN_FULL: usize = 2;
const IN_BRIEF: usize = 8;
/// How many of a solution's failures are shown at all.
pub const SHOWN_FAILURES: usize = IN_FULL + IN_BRIEF;
const WIDEST_NAME: usize = 60;
const COMPILER_LINES: usize = 40;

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
                let (id, terms) = (printable(&problem.id), problem.terms());
                writeln!(out, "{STRONG}{id}{STRONG:#}  {FAINT}{terms}{FAINT:#}")?;
            }
            let (results, width) = (
                report.results_of(problem),
                self.widths.get(&problem.id).map_or(0, |width| *width),
            );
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

pub(super) fn write_warnings(out: &mut dyn Write, warnings: &[String]) -> io::Result<()> {
    let mut warnings = warnings.iter().map(printable_lines);
    warnings.try_for_each(|warning| writeln!(out, "{NOTED}warning:{NOTED:#} {warning}"))
}

/// A name, with spaces after it up to `width` columns.
pub(super) fn padded(name: &str, width: usize) -> String {
    format!("{name}{}", " ".repeat(width.saturating_sub(name.width())))
}

fn write_line(
    out: &mut dyn Write,
    problem: &ProblemSummary,
    result: &SolutionResult,
    width: usize,
) -> io::Result<()> {
    let style = if result.passed() { GOOD } else { BAD };
    write!(out, "  {style}{:3}{style:#}  ", result.verdict)?;
    let mut line = padded(&printable(&result.solution), width);
    if !result.cases.is_empty() {
        let tally = format!("{}/{}", result.accepted_cases(), result.cases.len());
        let (time, memory) =
            (show_ms(result.worst_cpu_ms()), show_size(result.worst_memory_kib() * KIB));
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

pub(super) fn write_details(
    out: &mut dyn Write,
    problem: &ProblemSummary,
    result: &SolutionResult,
) -> io::Result<()> {
    let said = |case: &CaseResult| case.stderr.as_ref().is_some_and(|words| !words.is_empty());
    if result.passed() {
        let mut cases = result.cases.iter().filter(|case| said(case));
        return cases.try_for_each(|case| write_briefly(out, case));
    }
    if let Some(mismatch) = &result.mismatch {
        writeln!(out, "{INDENT}{BAD}{}{BAD:#}", printable(mismatch))?;
    }
    if let Some(message) = &result.message {
        let lines: Vec<&str> = message.lines().collect();
        write_indented(out, INDENT, &lines[..lines.len().min(COMPILER_LINES)].join("\n"))?;
        if lines.len() > COMPILER_LINES {
            writeln!(out, "{INDENT}… {} more", counted(lines.len() - COMPILER_LINES, "line"))?;
        }
        return write_hint(out, INDENT, result.hint.as_deref());
    }
    for group in &result.groups {
        let verdict = group.verdict.map_or("not judged".into(), |verdict| verdict.to_string());
        let blocked = group
            .blocked_by
            .as_ref()
            .map(|name| format!(", but it depends on {name}"))
            .unwrap_or_default();
        let (points, most) = (rounded(group.points, 2), rounded(group.max_points, 2));
        // An unbounded group has no most.
        let most = if most == 0.0 && points != 0.0 { String::new() } else { format!(" of {most}") };
        writeln!(
            out,
            "{INDENT}{}",
            printable(format!("group {}: {points}{most} points ({verdict}{blocked})", group.name))
        )?;
    }
    let (mut shown_verdicts, mut failures, mut left_out) = (Vec::new(), 0, 0);
    for case in &result.cases {
        failures += usize::from(case.is_unwanted);
        let has_room = case.is_unwanted && failures <= SHOWN_FAILURES;
        // A second failure is worth the room only if it is of another kind.
        let in_full =
            has_room && shown_verdicts.len() < IN_FULL && !shown_verdicts.contains(&case.verdict);
        if in_full {
            shown_verdicts.push(case.verdict);
            write_case(out, INDENT, case)?;
            writeln!(out, "{INDENT}     again: {}", printable(again(problem, result, case)))?;
        } else if has_room || said(case) {
            write_briefly(out, case)?;
        } else {
            left_out += usize::from(case.is_unwanted);
        }
    }
    match left_out {
        0 => Ok(()),
        more => writeln!(out, "{INDENT}… and {more} more"),
    }
}

/// One line, and under `--stderr` what the program said.
fn write_briefly(out: &mut dyn Write, case: &CaseResult) -> io::Result<()> {
    write_heading(out, INDENT, case, case.message.lines().next().unwrap_or(""))?;
    write_stderr(out, &format!("{INDENT}     "), case.stderr.as_deref().unwrap_or(""))
}

fn write_stderr(out: &mut dyn Write, indent: &str, stderr: &str) -> io::Result<()> {
    if !stderr.is_empty() {
        writeln!(out, "{indent}standard error:")?;
    }
    write_indented(out, &format!("{indent}| "), stderr)
}

/// The command that judges this one case.
pub fn again(problem: &ProblemSummary, result: &SolutionResult, case: &CaseResult) -> String {
    let (path, glob) = (
        |path: &str| if path.starts_with('-') { format!("./{path}") } else { path.to_owned() },
        globset::escape(&case.name),
    );
    let mut words = vec!["judge".into(), "run".into(), path(&problem.id)];
    words.extend(problem.programs.contains(&result.solution).then(|| "--program".into()));
    words.push(path(&result.solution));
    let case = match glob.starts_with('-') {
        true => vec![format!("--case={glob}")],
        false => vec!["--case".into(), glob],
    };
    shell_words::join(words.iter().chain(&case).chain(&problem.flags))
}

fn write_heading(
    out: &mut dyn Write,
    indent: &str,
    case: &CaseResult,
    message: &str,
) -> io::Result<()> {
    let style = if case.verdict == Verdict::AC { GOOD } else { BAD };
    let words = format!("{}  {}", printable(&case.name), printable(message));
    writeln!(out, "{indent}{style}{:3}{style:#}  {}", case.verdict, words.trim_end())
}

/// A failing case in full.
pub fn write_case(out: &mut dyn Write, indent: &str, case: &CaseResult) -> io::Result<()> {
    let (first_line, rest) = case.message.split_once('\n').unwrap_or((&case.message, ""));
    write_heading(out, indent, case, first_line)?;
    let indent = &format!("{indent}     ");
    write_indented(out, indent, rest)?;
    match case.evidence.as_deref() {
        Some(Evidence::Diff(diff)) => write_diff(out, indent, diff)?,
        Some(Evidence::Dialogue(dialogue)) => write_indented(out, indent, dialogue)?,
        Some(Evidence::Grids(_) | Evidence::Caution(_)) | None => {}
    }
    let stderr = case.details.as_ref().map_or("", |details| &details.stderr);
    write_stderr(out, indent, case.stderr.as_deref().unwrap_or(stderr))?;
    write_hint(out, indent, case.hint.as_deref())?;
    match &case.input {
        Some(input) => writeln!(out, "{indent}input: {}", printable(input)),
        None => Ok(()),
    }
}

pub(super) fn write_hint(out: &mut dyn Write, indent: &str, hint: Option<&str>) -> io::Result<()> {
    hint.map_or(Ok(()), |hint| writeln!(out, "{indent}{NOTED}hint:{NOTED:#} {}", printable(hint)))
}

fn write_diff(out: &mut dyn Write, indent: &str, diff: &Diff) -> io::Result<()> {
    let width = diff.rows.iter().map(|row| row.line.to_string().len()).max().unwrap_or(0);
    let last_marked = diff.rows.iter().rposition(|row| row.mark.is_some());
    for (index, row) in diff.rows.iter().enumerate() {
        let (label, style) = match row.side {
            Side::Both => ("", FAINT),
            Side::Expected => ("expected", AnsiColor::Green.on_default()),
            Side::Found => ("found", AnsiColor::Red.on_default()),
        };
        let (start, end) = row.mark.unwrap_or((0, 0));
        let part = |from: usize, to: usize| {
            printable(row.text.chars().take(to).skip(from).collect::<String>())
        };
        let (before, marked, after) = (part(0, start), part(start, end), part(end, usize::MAX));
        let (line, loud) = (row.line, style.invert());
        writeln!(
            out,
            "{indent}{style}{label:>8} {line:width$} | {before}{loud}{marked}{loud:#}{style}{after}{style:#}"
        )?;
        if last_marked == Some(index) {
            let carets = "^".repeat(marked.width().max(1));
            writeln!(
                out,
                "{indent}{:8} {:width$} | {}{BAD}{carets}{BAD:#}",
                "",
                "",
                " ".repeat(before.width())
            )?;
        }
    }
    Ok(())
}

pub fn write_indented(out: &mut dyn Write, indent: &str, text: &str) -> io::Result<()> {
    printable_lines(text)
        .lines()
        .try_for_each(|line| writeln!(out, "{}", format!("{indent}{line}").trim_end()))
}

fn write_summary(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let style = if report.exit_code() == 0 { GOOD } else { BAD };
    let (headline, circumstances) = (report.headline(), report.circumstances());
    writeln!(out, "{style}{headline}{style:#}  {FAINT}({circumstances}){FAINT:#}")
}

/// What `write` would show a terminal, without its colours.
pub(super) fn plain(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut text = Vec::new();
    write(&mut text)?;
    Ok(anstream::adapter::strip_str(&String::from_utf8_lossy(&text)).to_string())
}

/// A problem's time margins, in one line.
pub(super) fn margins(report: &Report, problem: &ProblemSummary) -> Option<String> {
    let margins = report.margins_of(problem)?;
    let sides = [
        ("slowest accepted", &margins.slowest_accepted),
        ("fastest too slow", &margins.fastest_too_slow),
    ];
    let mut parts: Vec<String> = sides
        .into_iter()
        .filter_map(|(side, timing)| Some(format!("{side} {}", timing.as_ref()?.against_limit())))
        .collect();
    if parts.is_empty() {
        return None;
    }
    parts.push(match margins.suggested_limit_ms {
        Some(limit) if limit == problem.time_limit_ms => "the limit fits".into(),
        Some(limit) => format!("suggested limit {}", show_ms(limit)),
        None => "no limit fits".into(),
    });
    Some(printable(parts.join("; ")))
}
