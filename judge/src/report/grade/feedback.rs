//! One person's feedback as a web page. It has no script, and is made from a `Feedback` alone.

use std::fs::File;
use std::io::{self, Write};

use askama::Template;
use askama::filters::{Html, escape};

use super::{figure, meaning};
use crate::model::{CaseResult, Diff, DiffRow, Evidence, Side, Verdict};
use crate::printable::{printable, printable_lines};
use crate::report::file::start_as_text;
use crate::report::words::{legend_of, terms};
use crate::tools::grade::{Feedback, ProblemFeedback};
use crate::units::{KIB, rounded, show_ms, show_size};

/// Leaves room for the ending in the 255 bytes that a name may have.
const LONGEST_NAME: usize = 200;

#[derive(Template)]
#[template(path = "feedback.html", whitespace = "minimize")]
struct Page<'a> {
    feedback: &'a Feedback,
}

/// A row of a difference: before the mark, the mark, and after it.
struct DiffLine {
    side: &'static str,
    label: String,
    parts: [String; 3],
}

pub fn write(out: &mut dyn Write, feedback: &Feedback) -> io::Result<()> {
    Page { feedback }.write_into(out)
}

pub fn file_name(person: &str) -> String {
    file_stem(person) + ".html"
}

/// A name that is too long for a file, or has what a file's may not, ends in a digest of it.
pub fn file_stem(person: &str) -> String {
    let name = printable(person).replace('/', "-");
    if name.len() <= LONGEST_NAME && name == person && !["", ".", ".."].contains(&person) {
        return name;
    }
    let start = name.char_indices().take_while(|(place, _)| *place < LONGEST_NAME);
    let start: String = start.map(|(_, letter)| letter).collect();
    format!("{start}-{}", &blake3::hash(person.as_bytes()).to_hex()[..8])
}

/// Whether the judge wrote this page, under this name. A copy under another name is the user's.
pub fn is_page(file: &File, name: &str) -> bool {
    let Some(stem) = name.strip_suffix(".html") else { return false };
    let text = start_as_text(file);
    let has_title = |person: &str, end: &str| {
        let Ok(person) = escape(person, Html);
        text.contains(&format!("<title>Feedback for {person}{end}"))
    };
    let is_digest = |word: &str| word.len() == 8 && u32::from_str_radix(word, 16).is_ok();
    let is_shortened = |(start, end): (&str, &str)| {
        // A `-` may stand for a `/`.
        is_digest(end) && has_title(start.split('-').next().unwrap_or(start), "")
    };
    text.starts_with("<!doctype html>")
        && text.contains("<body class=\"feedback\">")
        && (has_title(stem, "</title>") || stem.rsplit_once('-').is_some_and(is_shortened))
}

/// Each verdict among a problem's secret cases, with its meaning.
fn legend(problem: &ProblemFeedback) -> Vec<(Verdict, &'static str)> {
    legend_of(|verdict| problem.secret.iter().any(|case| case.verdict == verdict))
}

fn usage(case: &CaseResult) -> String {
    format!("{}, {}", show_ms(case.cpu_ms), show_size(case.memory_kib * KIB))
}

/// Each excerpt that a case has, with its title.
fn panes(case: &CaseResult) -> Vec<(&'static str, String)> {
    let dialogue = match case.evidence.as_deref() {
        Some(Evidence::Dialogue(words)) => Some(words),
        _ => None,
    };
    let details = case.details.as_deref();
    let panes = [
        ("Dialogue", dialogue),
        ("Input", details.map(|details| &details.input_start).filter(|text| !text.is_empty())),
        ("Expected output", details.and_then(|details| details.expected_start.as_ref())),
        ("Your output", details.and_then(|details| details.output_start.as_ref())),
        ("Printed", details.and_then(|details| details.printed.as_ref())),
        ("Standard error", details.map(|details| &details.stderr).filter(|text| !text.is_empty())),
    ];
    panes.into_iter().filter_map(|(title, text)| Some((title, printable_lines(text?)))).collect()
}

fn difference(case: &CaseResult) -> Vec<DiffLine> {
    let Some(Evidence::Diff(Diff { rows, .. })) = case.evidence.as_deref() else {
        return Vec::new();
    };
    let width = rows.iter().map(|row| row.line.to_string().len()).max().unwrap_or(0);
    let line = |row: &DiffRow| {
        let (side, space) = match row.side {
            Side::Both => ("", " "),
            Side::Expected => ("expected", "·"),
            Side::Found => ("found", "·"),
        };
        let parts = row.parts().map(|part| part.replace(' ', space));
        DiffLine { side, label: format!("{side:>8} {:>width$} │ ", row.line), parts }
    };
    rows.iter().map(line).collect()
}
