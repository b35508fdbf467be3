//! Puts a mismatch into one line of words.

use super::Comparison;
use super::scan::Mismatch;
use super::stream::{is_space, token_length};
use super::window::{Window, character_start, first_character, trim_end};
use crate::printable::printable;

/// The most characters that a message quotes in one piece.
const QUOTED: usize = 40;

pub fn describe(
    comparison: &Comparison,
    mismatch: &Mismatch,
    expected: &Window,
    found: &Window,
) -> String {
    let (wanted, given) = (rest_of_line(comparison, expected), rest_of_line(comparison, found));
    let complaint = match mismatch {
        Mismatch::Missing if is_blank_file(found) => {
            let is_empty = found.before().is_empty() && found.after().is_empty();
            let state = if is_empty { "empty" } else { "only white space" };
            return format!("the output is {state}; expected {wanted}");
        }
        Mismatch::Missing => format!("the output ends early; expected {wanted}"),
        Mismatch::Extra => format!("expected the end of the output, found {given}"),
        Mismatch::Number(complaint) => complaint.clone(),
        Mismatch::Token => format!("expected {}, found {}", token(expected), token(found)),
        Mismatch::Only(cause) => {
            format!("expected {wanted}, found {given}; the only difference is {cause}")
        }
        Mismatch::Character if ends_line(comparison, expected) || ends_line(comparison, found) => {
            format!("expected {wanted}, found {given}")
        }
        Mismatch::Character => {
            let character = |window: &Window| printable(first_character(window.after()));
            format!("expected '{}', found '{}'", character(expected), character(found))
        }
    };
    format!("line {}, column {}: {complaint}", found.line, found.column)
}

/// The start of `bytes`, printable, with `…` if there is more.
pub fn shorten(bytes: &[u8]) -> String {
    let (mut text, mut rest) = (String::new(), bytes);
    while !rest.is_empty() && text.chars().count() < QUOTED {
        let character = first_character(rest);
        text += &printable(character);
        rest = &rest[character.len()..];
    }
    if rest.is_empty() { text } else { text + "…" }
}

fn is_blank_file(window: &Window) -> bool {
    let is_blank = |bytes| trim_end(bytes).is_empty();
    window.starts_file && window.ends_file && is_blank(window.before()) && is_blank(window.after())
}

fn visible_rest<'a>(comparison: &Comparison, window: &'a Window) -> &'a [u8] {
    let keeps_spaces = comparison.sees_line_ends() || !window.holds_line_end();
    if keeps_spaces { window.line_after() } else { trim_end(window.line_after()) }
}

fn ends_line(comparison: &Comparison, window: &Window) -> bool {
    visible_rest(comparison, window).is_empty()
}

fn rest_of_line(comparison: &Comparison, window: &Window) -> String {
    match visible_rest(comparison, window) {
        [] if window.after().is_empty() => "the end of the output".into(),
        [] => "a newline".into(),
        rest => format!("'{}'", shorten(rest)),
    }
}

/// The token around the difference, less its start if that would push the difference out of view.
fn token(window: &Window) -> String {
    let (before, after) = (window.before(), window.after());
    let start = before.iter().rposition(|&byte| is_space(byte)).map_or(0, |space| space + 1);
    let shown = character_start(before, start.max(before.len().saturating_sub(QUOTED / 2)));
    let cut = if shown > start { "…" } else { "" };
    format!("'{cut}{}{}'", printable(&before[shown..]), shorten(&after[..token_length(after)]))
}
