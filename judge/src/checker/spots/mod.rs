//! The checker of the spots problem: replays a trace, then tests its random parts.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpotsEvidence {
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
