//! The views of `judge grade`: what was matched, the gradebook, and each person's feedback.

pub mod feedback;
pub mod json;
pub mod page;
pub mod person;
pub mod spreadsheet;
pub mod terminal;
pub mod upload;

use super::words::LEGEND;
use crate::model::Verdict;
use crate::tools::grade::Grading;
use crate::units::{counted, rounded, unless_none};

/// "24 people, 70 programs, 3 files not graded".
fn headline(grading: &Grading) -> String {
    let people = match grading.class.people.len() {
        1 => "1 person".into(),
        count => format!("{count} people"),
    };
    let words = |count| format!(", {} not graded", counted(count, "file"));
    let left_out = unless_none(grading.left_out_count(), words);
    format!("{people}, {}{left_out}", counted(grading.program_count(), "program"))
}

/// Empty if there is none.
fn figure(score: Option<f64>) -> String {
    score.map(|score| rounded(score, 2).to_string()).unwrap_or_default()
}

fn meaning(verdict: &Verdict) -> &'static str {
    LEGEND.iter().find(|(own, _)| own == verdict).map_or("", |(_, words)| words)
}
