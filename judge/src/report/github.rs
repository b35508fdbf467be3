//! On GitHub Actions: annotations and a step summary. The runner obeys commands that it finds in
//! the log, so a contestant's text must not pass for one.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;

use super::failures::{self, write_details};
use super::style::plain;
use super::words::{circumstances, headline, worst_usage};
use crate::error::Error;
use crate::model::{ProblemSummary, Report, SolutionResult};
use crate::printable::{printable, printable_lines, shortened};
use crate::units::rounded;

/// GitHub shows no more of each kind for one step.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_ANNOTATION: usize = 4000;
/// GitHub drops a step's summary of over 1 MiB, and a step may run the judge more than once.
const MOST_SUMMARY_BYTES: usize = 256 * 1024;

pub fn is_here() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The line that turns the runner's commands off, and the one that turns them on again.
pub fn fence() -> [String; 2] {
    let token = format!("judge-{:016x}", RandomState::new().hash_one(0));
    [format!("::stop-commands::{token}"), format!("::{token}::")]
}

/// The runner takes `##[` for a command anywhere in a line. Escaped, it is the same JSON string.
pub fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(value)?.replace("##[", "#\\u0023["))
}

/// A report file on standard output cannot be fenced and stay valid, so what the runner would take
/// for a command gets a space in it.
pub fn disarmed(file: &str) -> String {
    let line = |line: &str| match line.trim_start().strip_prefix("::") {
        Some(rest) if rest.contains("::") => line.replacen("::", ": :", 1),
        _ => line.to_owned(),
    };
    file.replace("##[", "## [").split_inclusive('\n').map(line).collect()
}

pub fn annotate(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let failures = report.rows().filter(|(_, result)| !result.passed());
    for (problem, result) in failures.take(MOST_ANNOTATIONS) {
        let title = format!("{} on {}: {}", result.verdict, problem.id, result.solution);
        let details = plain(|out| write_details(out, problem, result))?;
        let lines = details.lines().map(|line| line.strip_prefix(failures::INDENT).unwrap_or(line));
        annotate_file(out, &result.solution, &title, &lines.collect::<Vec<_>>().join("\n"))?;
    }
    let mut warnings = report.warnings.iter().take(MOST_ANNOTATIONS);
    warnings.try_for_each(|warning| writeln!(out, "::warning title=judge::{}", message(warning)))
}

pub fn annotate_file(out: &mut dyn Write, file: &str, title: &str, text: &str) -> io::Result<()> {
    let (file, title) = (property(&in_repository(file)), property(title));
    writeln!(out, "::error file={file},title={title}::{}", message(text))
}

pub fn annotate_error(out: &mut dyn Write, error: &Error) -> io::Result<()> {
    writeln!(out, "::error title=judge::{}", message(&error.to_string()))
}

/// GitHub wants a path from the repository's root. A report's path is from the current folder,
/// or from that of a problems.toml above it.
fn in_repository(solution: &str) -> String {
    let found = || {
        let root = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        let here = std::env::current_dir().ok()?;
        let file = here.ancestors().find_map(|folder| folder.join(solution).canonicalize().ok())?;
        Some(file.strip_prefix(root).ok()?.to_str()?.to_owned())
    };
    found().unwrap_or_else(|| solution.to_owned())
}

fn message(text: &str) -> String {
    shortened(&printable_lines(text), LONGEST_ANNOTATION).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    message(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}

pub fn summary(report: &Report) -> String {
    let mut text = format!("### judge: {} ({})\n\n", headline(report), circumstances(report));
    text += "| result | problem | solution | verdict | score | time | memory | reason |\n";
    text += "| --- | --- | --- | --- | --: | --: | --: | --- |\n";
    let mut rows: Vec<_> = report.rows().collect();
    rows.sort_by_key(|(_, result)| result.passed());
    let warnings = report.warnings.iter().map(|warning| format!("\nWarning: {}\n", code(warning)));
    for line in rows.into_iter().map(|(problem, result)| row(problem, result)).chain(warnings) {
        if text.len() > MOST_SUMMARY_BYTES {
            text += "\nThe rest is in the step's log.\n";
            break;
        }
        text += &line;
    }
    text
}

fn row(problem: &ProblemSummary, result: &SolutionResult) -> String {
    let [_, time, memory] = worst_usage(result).unwrap_or_default();
    let cells = [
        if result.passed() { "✅ passed" } else { "❌ failed" }.to_owned(),
        code(&problem.id),
        code(&result.solution),
        result.verdict.to_string(),
        rounded(result.score, 2).to_string(),
        time,
        memory,
        code(&result.reason()),
    ];
    format!("| {} |\n", cells.join(" | "))
}

/// Markdown reads no syntax in a character reference, and makes no link or mention of code.
pub fn code(text: &str) -> String {
    let mut escaped = String::new();
    for character in shortened(&printable(text), 200).chars() {
        match character {
            '&' | '<' | '>' | '|' | '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '$' | ':' | '@' => {
                escaped += &format!("&#{};", u32::from(character))
            }
            _ => escaped.push(character),
        }
    }
    if text.is_empty() { escaped } else { format!("<code>{escaped}</code>") }
}
