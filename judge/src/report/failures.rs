//! Why a solution failed, as text: for a terminal, and without colours for JUnit and GitHub.

use std::io::{self, Write};

use anstyle::AnsiColor;
use unicode_width::UnicodeWidthStr;

use super::style::{BAD, FAINT, GOOD, write_hint, write_indented};
use super::words::again;
use crate::model::{
    CaseResult, Diff, Evidence, GroupResult, ProblemSummary, Side, SolutionResult, Verdict,
};
use crate::printable::printable;
use crate::units::{counted, rounded};

pub(super) const INDENT: &str = "       ";
/// Of a solution's failures, how many are shown in full, and how many more in a line each.
const IN_FULL: usize = 2;
const IN_BRIEF: usize = 8;
/// How many of a solution's failures are shown at all.
pub const SHOWN_FAILURES: usize = IN_FULL + IN_BRIEF;
const COMPILER_LINES: usize = 40;

pub(super) fn write_details(
    out: &mut dyn Write,
    problem: &ProblemSummary,
    result: &SolutionResult,
) -> io::Result<()> {
    let said = |case: &CaseResult| case.stderr.as_ref().is_some_and(|words| !words.is_empty());
    let unchecked = result.cases.iter().filter(|case| case.unchecked);
    for (case, details) in
        unchecked.filter_map(|case| Some((case, case.details.as_ref()?))).take(SHOWN_FAILURES)
    {
        let [name, message] = [&case.name, &case.message].map(printable);
        writeln!(out, "{INDENT}{FAINT}?{FAINT:#}    {name}  {message}")?;
        let output = details.output_start.as_deref().unwrap_or("");
        write_indented(out, &format!("{INDENT}     | "), output)?;
    }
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
        let blocked = group.blocked_by.as_ref().map(|name| format!(", but it depends on {name}"));
        let state = printable(verdict + &blocked.unwrap_or_default());
        writeln!(out, "{INDENT}{} ({state})", earned(group))?;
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

/// "group small: 20 of 30 points". An unbounded group has no most.
pub(super) fn earned(group: &GroupResult) -> String {
    let (points, most) = (rounded(group.points, 2), rounded(group.max_points, 2));
    let most = if most == 0.0 && points != 0.0 { String::new() } else { format!(" of {most}") };
    format!("group {}: {points}{most} points", printable(&group.name))
}

/// One line, and under `--stderr` what the program said.
fn write_briefly(out: &mut dyn Write, case: &CaseResult) -> io::Result<()> {
    write_heading(out, INDENT, case, case.message.lines().next().unwrap_or(""))?;
    let stderr = case.stderr.as_deref().unwrap_or("");
    write_quote(out, &format!("{INDENT}     "), "standard error", stderr)
}

fn write_quote(out: &mut dyn Write, indent: &str, title: &str, text: &str) -> io::Result<()> {
    if !text.is_empty() {
        writeln!(out, "{indent}{title}:")?;
    }
    write_indented(out, &format!("{indent}| "), text)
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
    let printed = case.details.as_ref().and_then(|details| details.printed.as_deref());
    write_quote(out, indent, "printed", printed.unwrap_or(""))?;
    let stderr = case.details.as_ref().map_or("", |details| &details.stderr);
    write_quote(out, indent, "standard error", case.stderr.as_deref().unwrap_or(stderr))?;
    write_hint(out, indent, case.hint.as_deref())?;
    match &case.input {
        Some(input) => writeln!(out, "{indent}input: {}", printable(input)),
        None => Ok(()),
    }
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
        let [before, marked, after] = row.parts().map(printable);
        let (line, loud) = (row.line, style.invert());
        writeln!(
            out,
            "{indent}{style}{label:>8} {line:width$} | {before}{loud}{marked}{loud:#}{style}{after}{style:#}"
        )?;
        if last_marked == Some(index) {
            let carets = "^".repeat(marked.width().max(1));
            let [margin, gap] = [9 + width, before.width()].map(|columns| " ".repeat(columns));
            writeln!(out, "{indent}{margin} | {gap}{BAD}{carets}{BAD:#}")?;
        }
    }
    Ok(())
}
