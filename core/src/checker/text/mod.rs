//! Compares an output with the expected one, as streams.

mod diff;
pub mod json;
mod message;
mod number;
pub mod numbers;
pub mod patterns;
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
use crate::file::{BYTE_ORDER_MARK, is_utf16, past_mark, rewound, start_of};
use crate::model::{Caution, Evidence, Outcome, Ruling};
use number::Tolerance;
use stream::Stream;
use window::Window;

pub const LINES: CheckerKind = CheckerKind {
    name: "lines",
    about: "The same lines, but for white space at their ends and blank lines at the end.",
    keys: &["ignore_case"],
    make: |spec| {
        Box::new(if spec.ignore_case { Comparison::LinesInAnyCase } else { Comparison::Lines })
    },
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
    keys: &["ignore_case"],
    make: |spec| Box::new(Comparison::Tokens(TokenRules::new(spec.ignore_case, None))),
};

pub const TOKEN_LINES: CheckerKind = CheckerKind {
    name: "token-lines",
    about: "The same tokens on each line, as CMS compares them.",
    keys: &["tolerance"],
    make: |spec| {
        let rules = TokenRules::new(false, spec.tolerance);
        Box::new(Comparison::Tokens(TokenRules { same_lines: true, ..rules }))
    },
};

pub const FLOAT_TOLERANCE: f64 = 1e-6;

pub const FLOAT: CheckerKind = CheckerKind {
    name: "float",
    about: "Tokens, with numbers within `tolerance`.",
    keys: &["tolerance", "ignore_case"],
    make: |spec| {
        let tolerance = spec.tolerance.or(Some(FLOAT_TOLERANCE));
        Box::new(Comparison::Tokens(TokenRules::new(spec.ignore_case, tolerance)))
    },
};

impl Checker for Comparison {
    fn check(&self, case: &OpenCase, output: &File, _: &dyn Runner) -> Result<Outcome> {
        let Some(answer) = &case.answer else {
            return Ok(Outcome::failed(format!("{} is missing", case.case.answer.display())));
        };
        let outcome = compare(self, rewound(answer)?, rewound(output)?)
            .trying_to(format_args!("check case {}", case.case.name))?;
        let is_by_lines = matches!(self, Self::Lines | Self::LinesInAnyCase);
        if outcome.ruling == Ruling::Wrong && is_by_lines && has_bare_returns(answer) {
            let why = "the expected output ends its lines with a bare CR; save it with LF or CRLF";
            return Ok(Outcome::failed(why));
        }
        Ok(outcome)
    }

    fn passes_wrong_integers(&self, case: &OpenCase) -> Result<Option<bool>> {
        let Self::Tokens(rules) = self else { return Ok(None) };
        let Some((tolerance, answer)) = Tolerance::of(rules).zip(case.answer.as_ref()) else {
            return Ok(None);
        };
        let largest = largest_integer(past_mark(answer)?).reading(&case.case.answer)?;
        Ok(largest.map(|largest| tolerance.allowed(largest) >= 1.0))
    }
}

/// The size of the largest integer, or `None` if some number is written with a point or an exponent.
fn largest_integer(text: impl Read) -> io::Result<Option<f64>> {
    let (mut text, mut largest) = (Stream::new(text), 0.0_f64);
    while text.skip_while(stream::is_space)?.is_some() {
        let token = text.token()?;
        let number = str::from_utf8(token).ok().and_then(|token| token.parse::<f64>().ok());
        if let Some(number) = number.filter(|number| number.is_finite()) {
            if token.iter().any(|byte| b".eE".contains(byte)) {
                return Ok(None);
            }
            largest = largest.max(number.abs());
        }
        let length = token.len();
        text.advance(length);
    }
    Ok(Some(largest))
}

/// Compares two files, both at position 0, in bounded memory and one pass.
pub fn compare(
    comparison: &Comparison,
    expected: impl Read + Seek,
    found: impl Read + Seek,
) -> io::Result<Outcome> {
    let (mut expected, mut found) = (Stream::new(expected), Stream::new(found));
    let is_utf16 = is_utf16(expected.ahead(2)?);
    if expected.skip_prefix(BYTE_ORDER_MARK)? {
        // A copy of the expected file is right under every comparison.
        found.skip_prefix(BYTE_ORDER_MARK)?;
    }
    let (mismatch, tolerance_used) = scan::scan(comparison, &mut expected, &mut found)?;
    let Some(mismatch) = mismatch else {
        // Rounding a stored answer to the tolerance's last digit takes half of it at most.
        let caution = (tolerance_used > 0.501).then_some(Caution::ToleranceUsed(tolerance_used));
        return Ok(Outcome { evidence: caution.map(Evidence::Caution), ..Outcome::accepted() });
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
fn has_bare_returns(expected: &File) -> bool {
    let start = start_of(expected, 4096);
    start.trim_ascii_end().contains(&b'\r') && !start.contains(&b'\n')
}

/// How closely two texts must agree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Comparison {
    Exact,
    Lines,
    LinesInAnyCase,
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
    /// Each token must be on the same line too.
    pub same_lines: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl TokenRules {
    /// `tolerance` is both the absolute and the relative one.
    fn new(ignore_case: bool, tolerance: Option<f64>) -> Self {
        let (absolute_tolerance, relative_tolerance) = (tolerance, tolerance);
        Self { ignore_case, absolute_tolerance, relative_tolerance, ..Self::default() }
    }
}
