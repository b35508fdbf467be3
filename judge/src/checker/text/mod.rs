//! Compares an output with the expected one, as streams.

mod diff;
mod message;
mod number;
#[cfg(test)]
mod properties;
mod scan;
mod stream;
#[cfg(test)]
mod tests;
mod window;

use std::fs::File;
use std::io::{self, Read, Seek};

use serde::Serialize;

use super::{Checker, CheckerKind, OpenCase, Runner};
use crate::error::{Context, Result};
use crate::file::{BYTE_ORDER_MARK, rewound, start_of};
use crate::model::{Evidence, Outcome, Ruling};
use stream::Stream;
use window::Window;

pub const LINES: CheckerKind = CheckerKind {
    name: "lines",
    about: "The same lines, but for white space at their ends and blank lines at the end.",
    keys: &[],
    make: |_| Box::new(Comparison::Lines),
};

pub const EXACT: CheckerKind = CheckerKind {
    name: "exact",
    about: "The same bytes.",
    keys: &[],
    make: |_| Box::new(Comparison::Exact),
};

pub const TOKENS: CheckerKind = CheckerKind {
    name: "tokens",
    about: "The same tokens between any white space.",
    keys: &[],
    make: |_| Box::new(Comparison::Tokens(TokenRules::default())),
};

pub const FLOAT: CheckerKind = CheckerKind {
    name: "float",
    about: "Tokens, with numbers within `tolerance`.",
    keys: &["tolerance"],
    make: |spec| {
        Box::new(Comparison::Tokens(TokenRules {
            absolute_tolerance: Some(spec.tolerance),
            relative_tolerance: Some(spec.tolerance),
            ..TokenRules::default()
        }))
    },
};

impl Checker for Comparison {
    fn check(&self, case: &OpenCase, output: &File, _: &dyn Runner) -> Result<Outcome> {
        let Some(answer) = &case.answer else {
            return Ok(Outcome::failed(format!("{} is missing", case.case.answer.display())));
        };
        let outcome = compare(self, rewound(answer)?, rewound(output)?)
            .trying_to(format_args!("check case {}", case.case.name))?;
        Ok(excuse_bare_returns(outcome, self, || start_of(answer, 4096)))
    }
}

/// Compares two files, both at position 0, in bounded memory and one pass.
pub fn compare(
    comparison: &Comparison,
    expected: impl Read + Seek,
    found: impl Read + Seek,
) -> io::Result<Outcome> {
    let (mut expected, mut found) = (Stream::new(expected), Stream::new(found));
    let is_utf16 = matches!(expected.ahead(2)?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if expected.skip_prefix(BYTE_ORDER_MARK)? {
        // A copy of the expected file is right under every comparison.
        found.skip_prefix(BYTE_ORDER_MARK)?;
    }
    let Some(mismatch) = scan::first_mismatch(comparison, &mut expected, &mut found)? else {
        return Ok(Outcome::accepted());
    };
    if is_utf16 {
        return Ok(Outcome::failed("the expected output is saved as UTF-16; save it as UTF-8"));
    }
    let (expected, found) = (Window::around_mark(expected)?, Window::around_mark(found)?);
    let message = message::describe(comparison, &mismatch, &expected, &found);
    let diff = diff::draw(comparison, &mismatch, &expected, &found)?;
    Ok(Outcome::wrong(message).with(Evidence::Diff(diff)))
}

/// An expected output whose lines end in CR alone, as old Mac programs save them, would fail every
/// right program. That is not the contestant's fault.
fn excuse_bare_returns(
    outcome: Outcome,
    comparison: &Comparison,
    expected_start: impl FnOnce() -> Vec<u8>,
) -> Outcome {
    if outcome.ruling == Ruling::Wrong && *comparison == Comparison::Lines {
        let start = expected_start();
        if start.trim_ascii_end().contains(&b'\r') && !start.contains(&b'\n') {
            return Outcome::failed(
                "the expected output ends its lines with a bare CR; save it with LF or CRLF",
            );
        }
    }
    outcome
}

/// How closely two texts must agree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Comparison {
    Exact,
    Lines,
    Tokens(TokenRules),
}

impl Comparison {
    /// Whether white space at the end of a line counts.
    fn sees_line_ends(&self) -> bool {
        matches!(self, Self::Exact | Self::Tokens(TokenRules { same_spacing: true, .. }))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TokenRules {
    pub ignore_case: bool,
    /// The white space between tokens must be the same too.
    pub same_spacing: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}
