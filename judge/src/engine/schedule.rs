//! Which of one solution's cases to run next: fail-fast, overtime and confirmations, with no
//! process and no clock. Cases are known by their places in the solution's own list.

use super::confirm::{GroupPlaces, Known, next_to_confirm};
use crate::model::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Job {
    pub place: usize,
    /// It may run on past the time limit.
    pub overtime: bool,
    /// It confirms a TLE, with nothing else running.
    pub is_confirmation: bool,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Run(Job),
    /// What comes next depends on jobs that are running.
    Wait,
    Done,
}

pub struct Schedule {
    known: Vec<Option<Known>>,
    groups: Vec<GroupPlaces>,
    /// The sets of cases, by place, on one of which the solution has yet to show by how much it is
    /// too slow. One case that uses all its overtime settles a set.
    open_margins: Vec<Vec<bool>>,
    fail_fast: bool,
    first_failure: Option<usize>,
    started: usize,
    running: usize,
}

impl Schedule {
    pub fn new(
        cases: usize,
        groups: Vec<GroupPlaces>,
        open_margins: Vec<Vec<bool>>,
        fail_fast: bool,
    ) -> Self {
        let known = vec![None; cases];
        Self { known, groups, open_margins, fail_fast, first_failure: None, started: 0, running: 0 }
    }

    pub fn next(&mut self) -> Step {
        let (place, is_confirmation) = if self.started < self.wanted() {
            self.started += 1;
            (self.started - 1, false)
        } else if self.running > 0 {
            return Step::Wait;
        } else {
            let unconfirmed = next_to_confirm(&self.known[..self.wanted()], &self.groups);
            let Some(place) = unconfirmed else { return Step::Done };
            (place, true)
        };
        self.running += 1;
        let overtime = self.open_margins.iter().any(|set| set[place]);
        Step::Run(Job { place, overtime, is_confirmation })
    }

    pub fn record(&mut self, place: usize, known: Known) {
        self.running -= 1;
        self.known[place] = Some(known);
        if known.used_all_overtime {
            self.open_margins.retain(|set| !set[place]);
        }
        let fails = |case: &Option<Known>| case.is_some_and(|case| case.verdict != Verdict::AC);
        if known.verdict != Verdict::AC {
            self.first_failure = Some(self.first_failure.map_or(place, |first| first.min(place)));
        } else if self.first_failure == Some(place) {
            // An overturned TLE lets fail-fast go on.
            self.first_failure = self.known.iter().position(fails);
        }
    }

    /// How many cases, from the first, belong in the result. Others may have been run in parallel.
    pub fn wanted(&self) -> usize {
        self.first_failure.filter(|_| self.fail_fast).map_or(self.known.len(), |first| first + 1)
    }
}

#[cfg(test)]
mod tests;
