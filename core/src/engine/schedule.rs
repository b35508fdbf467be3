//! Which of one solution's cases to run next: fail-fast, overtime and second runs, with no process
//! and no clock. Cases are known by their places in the solution's own list.

use std::collections::{BTreeSet, HashMap};

use super::stakes::{SettledBy, Stakes};
use crate::execute::RunUntil;
use crate::model::Verdict;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Job {
    pub place: usize,
    pub run_until: RunUntil,
    /// The case was a close call. The verdict of this run stands.
    pub is_second_run: bool,
}

/// What a job has shown.
#[derive(Clone, Copy)]
pub struct Known {
    pub verdict: Verdict,
    /// A close call that has had no second run.
    pub is_unsure: bool,
    pub shows_margin: bool,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Run(Job),
    /// What comes next depends on jobs that are running.
    Wait,
    Done,
}

#[derive(Default)]
pub struct Schedule {
    verdicts: Vec<Option<Verdict>>,
    stakes: Stakes,
    /// The close calls that have had no second run.
    unsure: BTreeSet<usize>,
    is_declared_slow: bool,
    /// The sets of cases on which the solution is declared too slow, and has yet to show by how much.
    /// A set has a flag for each place. One case that uses all its overtime settles the set.
    open_margins: Vec<Vec<bool>>,
    /// For each group that stops at its first rejected case: the positions in it of those rejected.
    rejections: Vec<BTreeSet<usize>>,
    /// Maps the place of a case in such a group to the group's number and the case's position in it.
    in_group: HashMap<usize, (usize, usize)>,
    /// The places that were passed over, as they follow a rejection in their group.
    skipped: BTreeSet<usize>,
    fail_fast: bool,
    first_failure: Option<usize>,
    started: usize,
    running: usize,
}

impl Schedule {
    pub fn new(stakes: Stakes, open_margins: Vec<Vec<bool>>, fail_fast: bool) -> Self {
        Self {
            verdicts: vec![None; stakes.case_count()],
            is_declared_slow: !open_margins.is_empty(),
            stakes,
            open_margins,
            fail_fast,
            ..Self::default()
        }
    }

    /// In each of these groups of places, skips the cases after a rejection.
    pub fn stopping_in(mut self, groups: Vec<Vec<usize>>) -> Self {
        for (group, places) in groups.iter().enumerate() {
            self.in_group.extend(places.iter().zip(0..).map(|(&place, at)| (place, (group, at))));
            self.stakes.add(places.iter().copied(), SettledBy::NoPoints);
        }
        Self { rejections: vec![BTreeSet::new(); groups.len()], ..self }
    }

    fn follows_rejection(&self, place: usize) -> bool {
        let follows =
            |&(group, at): &(usize, usize)| self.rejections[group].range(..at).next().is_some();
        self.in_group.get(&place).is_some_and(follows)
    }

    pub fn next(&mut self) -> Step {
        while self.started < self.wanted() && self.follows_rejection(self.started) {
            self.skipped.insert(self.started);
            self.started += 1;
        }
        if self.started < self.wanted() {
            self.started += 1;
            return self.start(self.started - 1, false);
        }
        if self.running > 0 {
            return Step::Wait;
        }
        // An overturned TLE lets its group go on.
        let is_due = |place: &&usize| !self.follows_rejection(**place);
        if let Some(&place) = self.skipped.range(..self.wanted()).find(is_due) {
            self.skipped.remove(&place);
            return self.start(place, false);
        }
        let decides = |place: &&usize| self.stakes.rest_on(**place);
        let unsure = self.unsure.range(..self.wanted()).find(decides).copied();
        unsure.map_or(Step::Done, |place| self.start(place, true))
    }

    fn start(&mut self, place: usize, is_second_run: bool) -> Step {
        self.running += 1;
        let run_until = if self.open_margins.iter().any(|set| set[place]) {
            RunUntil::Margin
        } else if self.is_declared_slow && !self.stakes.rest_on(place) {
            // Such a solution times out on most cases, and has already proved what was declared.
            RunUntil::Limit
        } else {
            RunUntil::Plain
        };
        Step::Run(Job { place, run_until, is_second_run })
    }

    pub fn record(&mut self, place: usize, known: Known) {
        self.running -= 1;
        self.verdicts[place] = Some(known.verdict);
        if known.is_unsure {
            self.unsure.insert(place);
        } else {
            self.unsure.remove(&place);
            self.stakes.settle(place, known.verdict);
        }
        if let Some(&(group, at)) = self.in_group.get(&place) {
            match known.verdict {
                Verdict::AC | Verdict::PA => self.rejections[group].remove(&at),
                _ => self.rejections[group].insert(at),
            };
        }
        if known.shows_margin {
            self.open_margins.retain(|set| !set[place]);
        }
        let fails = |verdict: &Option<Verdict>| verdict.is_some_and(|own| own != Verdict::AC);
        if known.verdict != Verdict::AC {
            self.first_failure = Some(self.first_failure.map_or(place, |first| first.min(place)));
        } else if self.first_failure == Some(place) {
            // An overturned TLE lets fail-fast go on.
            self.first_failure = self.verdicts.iter().position(fails);
        }
    }

    /// How many cases, from the first, belong in the result. Others may have been run in parallel.
    pub fn wanted(&self) -> usize {
        self.first_failure.filter(|_| self.fail_fast).map_or(self.verdicts.len(), |first| first + 1)
    }
}

#[cfg(test)]
mod tests;
