//! What any checker may give the reports to draw beside its message.

use serde::{Deserialize, Serialize};

/// Always small, whatever the output's size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Diff(Diff),
    /// Version 1 of the JSON names it after the first checker that gave it.
    #[serde(rename = "spots")]
    Grids(Grids),
    /// The start of an interactive dialogue, a line for each line said.
    Dialogue(String),
    /// A sign, on an accepted case, of a fault in the problem itself.
    Caution(super::Caution),
}

/// A few lines around the first difference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub rows: Vec<DiffRow>,
    /// The number and the offset of the differing line, in the expected file and in the output.
    #[serde(skip)]
    pub places: [(u64, u64); 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub side: Side,
    /// From 1, in the expected file unless the row is only in the output.
    pub line: u64,
    /// Printable, and cut to a window with `…` where the line is long.
    pub text: String,
    /// The characters of `text` (not bytes) where the first difference lies, as start and end.
    /// Empty where the line stops short of the other.
    pub mark: Option<(usize, usize)>,
}

impl DiffRow {
    /// The text before the mark, the marked text, and the rest.
    pub fn parts(&self) -> [String; 3] {
        let (start, end) = self.mark.unwrap_or((0, 0));
        let part = |(from, to)| self.text.chars().take(to).skip(from).collect();
        [(0, start), (start, end), (end, usize::MAX)].map(part)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Both,
    Expected,
    Found,
}

/// Two pictures of a process, and how near its statistical tests came to failing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grids {
    /// Rows of `.` and `#`: the grid, or its top left corner of 64 by 64 cells.
    pub first_grid: Vec<String>,
    pub last_grid: Vec<String>,
    /// The closest call of each kind of test.
    pub margins: Vec<Margin>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Margin {
    pub test: String,
    /// The count and its permitted range, in words.
    pub closest: String,
    /// How far the count went from its mean toward its bound: over 1 fails.
    pub used: f64,
}
