//! The table of solutions by groups that `check` prints at a terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, padding};
use super::words::shared_folder;
use crate::model::{GroupResult, ProblemSummary, SolutionResult, Verdict};
use crate::printable::printable;
use crate::units::rounded;

/// Of the groups' columns together. More groups go into a further table.
const WIDEST: usize = 80;

/// `width` is that of the solutions' names.
pub fn write(
    out: &mut dyn Write,
    problem: &ProblemSummary,
    results: &[SolutionResult],
    width: usize,
) -> io::Result<()> {
    let judged: Vec<_> = results.iter().filter(|result| !result.cases.is_empty()).collect();
    if judged.is_empty() {
        return Ok(());
    }
    let margin = margin(&judged, width);
    let (mut lines, mut used) = (margin.clone(), 0);
    for (place, group) in problem.groups.iter().enumerate() {
        let heading = format!("{} ({})", printable(&group.name), rounded(group.points, 2));
        let cells = judged.iter().map(|result| result.groups.get(place).map_or("-".into(), cell));
        let column: Vec<String> = [heading].into_iter().chain(cells).collect();
        let width = column.iter().map(|cell| cell.width()).max().unwrap_or(0);
        if used > 0 && used + 2 + width > WIDEST {
            write_lines(out, &std::mem::replace(&mut lines, margin.clone()))?;
            used = 0;
        }
        used += 2 + width;
        for (line, cell) in lines.iter_mut().zip(&column) {
            *line += &format!("  {cell}{}", padding(cell, width));
        }
    }
    if used > 0 { write_lines(out, &lines) } else { Ok(()) }
}

/// The first column. Where names are wider than `width`, they lose the folder that they share.
fn margin(results: &[&SolutionResult], width: usize) -> Vec<String> {
    let names: Vec<_> = results.iter().map(|result| printable(&result.solution)).collect();
    let names: Vec<&str> = names.iter().map(|name| &**name).collect();
    let is_too_wide = names.iter().any(|name| name.width() > width);
    let shared = if is_too_wide { shared_folder(&names).len() } else { 0 };
    let cells: Vec<&str> =
        ["group"].into_iter().chain(names.iter().map(|name| &name[shared..])).collect();
    let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    cells.into_iter().map(|cell| format!("{cell}{}", padding(cell, width))).collect()
}

/// The verdict, with the points where it does not tell them.
fn cell(group: &GroupResult) -> String {
    let Some(verdict) = group.verdict else { return "-".into() };
    let usual = if verdict == Verdict::AC { group.max_points } else { 0.0 };
    match rounded(group.points, 2) {
        points if points == rounded(usual, 2) => verdict.to_string(),
        points => format!("{verdict} {points}"),
    }
}

fn write_lines(out: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    writeln!(out, "\n       {FAINT}{}{FAINT:#}", lines[0].trim_end())?;
    lines[1..].iter().try_for_each(|line| writeln!(out, "       {}", line.trim_end()))
}
