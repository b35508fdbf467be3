//! Which of one solution's cases to run next: fail-fast, overtime and confirmations, with no
//! process and no clock. Cases are known by their places in the solution's own list.

use std::collections::{BTreeSet, HashMap};

use super::confirm::{GroupPlaces, Known, next_to_confirm};
use crate::model::{Scoring, Verdict};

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
    /// For each run of places in which nothing after a rejection need be run: where in it those are.
    rejections: Vec<BTreeSet<usize>>,
    /// For each place, its run and where it is in that.
    in_run: HashMap<usize, (usize, usize)>,
    /// The places that were passed over for that reason.
    skipped: BTreeSet<usize>,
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
        Self {
            known,
            groups,
            open_margins,
            rejections: Vec::new(),
            in_run: HashMap::new(),
            skipped: BTreeSet::new(),
            fail_fast,
            first_failure: None,
            started: 0,
            running: 0,
        }
    }

    /// In each of these runs of places, skips those after a rejection.
    pub fn stopping_in(mut self, runs: Vec<Vec<usize>>) -> Self {
        for (run, places) in runs.iter().enumerate() {
            self.in_run.extend(places.iter().zip(0..).map(|(&place, at)| (place, (run, at))));
            // A TLE that stops a run decides something, and so is confirmed.
            self.groups.push(GroupPlaces { places: places.clone(), scoring: Scoring::Min });
        }
        Self { rejections: vec![BTreeSet::new(); runs.len()], ..self }
    }

    fn follows_rejection(&self, place: usize) -> bool {
        let follows =
            |&(run, at): &(usize, usize)| self.rejections[run].range(..at).next().is_some();
        self.in_run.get(&place).is_some_and(follows)
    }

    pub fn next(&mut self) -> Step {
        while self.started < self.wanted() && self.follows_rejection(self.started) {
            self.skipped.insert(self.started);
            self.started += 1;
        }
        let (place, is_confirmation) = if self.started < self.wanted() {
            self.started += 1;
            (self.started - 1, false)
        } else if self.running > 0 {
            return Step::Wait;
        } else {
            // An overturned TLE lets its run go on.
            let is_due = |place: &usize| *place < self.wanted() && !self.follows_rejection(*place);
            if let Some(place) = self.skipped.iter().copied().find(is_due) {
                self.skipped.remove(&place);
                return self.start(place, false);
            }
            let unconfirmed = next_to_confirm(&self.known[..self.wanted()], &self.groups);
            let Some(place) = unconfirmed else { return Step::Done };
            (place, true)
        };
        self.start(place, is_confirmation)
    }

    fn start(&mut self, place: usize, is_confirmation: bool) -> Step {
        self.running += 1;
        let overtime = self.open_margins.iter().any(|set| set[place]);
        Step::Run(Job { place, overtime, is_confirmation })
    }

    pub fn record(&mut self, place: usize, known: Known) {
        self.running -= 1;
        self.known[place] = Some(known);
        if let Some(&(run, at)) = self.in_run.get(&place) {
            match known.verdict {
                Verdict::AC | Verdict::PA => self.rejections[run].remove(&at),
                _ => self.rejections[run].insert(at),
            };
        }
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
