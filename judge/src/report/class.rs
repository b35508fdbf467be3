//! A class at a terminal: a table with a row for each submission, best first.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::style::{BAD, FAINT, GOOD, padding};
use super::words::{again, worst_usage};
use crate::model::{ProblemSummary, Ranking, SolutionResult};
use crate::printable::{printable, shortened};
use crate::units::rounded;

const WIDEST_NAME: usize = 40;
const LONGEST_REASON: usize = 70;

pub fn write(
    out: &mut dyn Write,
    problem: &ProblemSummary,
    standings: &[(usize, &SolutionResult)],
) -> io::Result<()> {
    let names = standings.iter().map(|(_, result)| printable(&result.solution).width());
    let width = names.max().unwrap_or(0).clamp("submission".len(), WIDEST_NAME);
    // The name comes after the figures, so that a long or wide one shifts none of them.
    let figures = |score: &str, cases: &str, time: &str, memory: &str, bytes: &str, name: &str| {
        let bytes =
            if problem.ranking == Ranking::Bytes { format!("{bytes:>6}  ") } else { "".into() };
        format!(
            "{score:>6}  {cases:>7}  {time:>7}  {memory:>9}  {bytes}{name}{}",
            padding(name, width)
        )
    };
    let heading = figures("score", "cases", "time", "memory", "bytes", "submission");
    writeln!(out, "{FAINT}  rank  verdict {heading}  first failure{FAINT:#}")?;
    for (rank, result) in standings {
        let [cases, time, memory] = worst_usage(result).unwrap_or(["-"; 3].map(String::from));
        let (score, bytes) =
            (rounded(result.score, 2).to_string(), result.source_bytes.to_string());
        let row = figures(&score, &cases, &time, &memory, &bytes, &printable(&result.solution));
        let row = format!("{row}  {}", shortened(&result.reason(), LONGEST_REASON));
        let style = if result.passed() { GOOD } else { BAD };
        writeln!(out, "  {rank:>4}  {style}{:7}{style:#} {}", result.verdict, row.trim_end())?;
    }
    let example = standings.iter().find_map(|(_, result)| Some((result, result.first_failure()?)));
    example.map_or(Ok(()), |(result, case)| {
        let command = printable(again(problem, result, case));
        writeln!(out, "  {FAINT}--html FILE shows every failure; for one: {command}{FAINT:#}")
    })
}
