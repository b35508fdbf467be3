//! What the two statistical checkers share: the error bound, exact tails, and the step from
//! counts to a ruling. docs/random.md has the argument.

mod tails;
#[cfg(test)]
pub mod tests;

pub use tails::{Law, Permitted};

use crate::model::Outcome;

/// The most often that a right program with an ideal generator may fail a case.
pub const ERROR_BOUND: f64 = 1e-9;

/// The count that came nearest to failing, among some tests.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// How many tests ran. One that no count could fail is not a test.
    pub tests: u64,
    /// How far the count went from its mean toward its bound: over 1 fails.
    pub used: f64,
    /// The count and its permitted range.
    pub words: String,
}

impl Call {
    /// One count. `what` says what was counted, and how many there were.
    pub fn of(permitted: Permitted, count: u64, what: String) -> Self {
        if !permitted.can_fail() {
            return Self::default();
        }
        let (low, high) = (commas(permitted.low), commas(permitted.high));
        let words = format!("{what}; between {low} and {high} expected");
        Self { tests: 1, used: permitted.used(count), words }
    }

    /// Counts that have one permitted range. `what` gets a count's index and its value as text.
    pub fn among<Count: Copy + Ord + Into<u64>>(
        permitted: Permitted,
        counts: &[Count],
        what: impl Fn(usize, String) -> String,
    ) -> Self {
        let extremes = [counts.iter().copied().max(), counts.iter().copied().min()];
        let used = |count: Count| permitted.used(count.into());
        let worst = extremes.into_iter().flatten().max_by(|&a, &b| used(a).total_cmp(&used(b)));
        let Some(index) = worst.and_then(|worst| counts.iter().position(|&count| count == worst))
        else {
            return Self::default();
        };
        let count = counts[index].into();
        Self::of(permitted, count, what(index, commas(count))).times(counts.len() as u64)
    }

    /// This call as the closest of `tests` like it.
    pub fn times(self, tests: u64) -> Self {
        Self { tests: self.tests * tests, ..self }
    }

    /// The closest of all. Of failures that are about as bad, the first: simple tests come first.
    pub fn closest(calls: impl IntoIterator<Item = Self>) -> Self {
        calls.into_iter().fold(Self::default(), |best, call| {
            let tests = best.tests + call.tests;
            let to_beat = if best.fails() { best.used * 1.1 } else { best.used };
            Self { tests, ..if best.tests == 0 || call.used > to_beat { call } else { best } }
        })
    }

    pub fn fails(&self) -> bool {
        self.used > 1.0
    }

    pub fn outcome(self) -> Outcome {
        if self.fails() {
            return Outcome::wrong(self.words);
        }
        let message = match self.tests {
            0 => "no statistical test applies".to_owned(),
            tests => format!("tests passed: {}; closest call: {}", commas(tests), self.words),
        };
        Outcome { message, ..Outcome::accepted() }
    }
}

/// 1234567 as "1,234,567".
pub fn commas(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", commas(number / 1000), number % 1000),
    }
}
