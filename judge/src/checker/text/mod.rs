//! Compares an output with the expected one, as streams.

use serde::{Deserialize, Serialize};

/// How closely two texts must agree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Comparison {
    Exact,
    Lines,
    Tokens(TokenRules),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TokenRules {
    pub ignore_case: bool,
    /// The white space between tokens must be the same too.
    pub same_spacing: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// A few lines around the first difference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub rows: Vec<DiffRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub side: Side,
    /// From 1, in the expected file unless the row is only in the output.
    pub line: u64,
    /// Printable, and cut to a window with `…` where the line is long.
    pub text: String,
    /// The characters of `text` (not bytes) where the first difference lies, as start and end.
    pub mark: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Both,
    Expected,
    Found,
}
