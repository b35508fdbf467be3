//! What rests on each case's TLE. A close call (`model/timeout.rs`) is run again if anything does.
//!
//! In a group that needs every case, a TLE on case 7 costs nothing once case 3 has failed for sure.
//! Where each case earns its own points, every TLE counts for itself.

use std::collections::HashMap;

use crate::model::{Expectation, ProblemSummary, Scoring, Verdict};

/// Which sure verdict on an earlier case leaves a later TLE with nothing to decide.
#[derive(Clone, Copy, Debug)]
pub enum SettledBy {
    Nothing,
    AnyFailure,
    /// A failure that earns no part of the case's points.
    NoPoints,
    Timeout,
}

/// One thing that a set of cases decides, such as the verdict or a group's points.
struct Stake {
    settled_by: SettledBy,
    /// The earliest case that has settled it.
    settled_at: Option<usize>,
}

/// Cases are known by their places in the solution's own list.
#[derive(Default)]
pub struct Stakes {
    stakes: Vec<Stake>,
    /// For each case, the stakes that it has a part in.
    of_case: Vec<Vec<usize>>,
}

impl Stakes {
    /// With only the solution's verdict at stake, which is that of its first failing case.
    pub fn new(cases: usize) -> Self {
        let mut stakes = Self { stakes: Vec::new(), of_case: vec![Vec::new(); cases] };
        stakes.add(0..cases, SettledBy::AnyFailure);
        stakes
    }

    /// The verdict, the points, and whatever the setter has `declared` of the solution.
    pub fn of(problem: &ProblemSummary, names: &[&str], declared: Option<&Expectation>) -> Self {
        let (mut stakes, all) = (Self::new(names.len()), 0..names.len());
        let places: HashMap<&str, usize> = match problem.groups.is_empty() {
            true => HashMap::new(),
            false => names.iter().copied().zip(0..).collect(),
        };
        for group in &problem.groups {
            let members = group.cases.iter().filter_map(|name| places.get(&**name).copied());
            stakes.add(members, group.scoring.into());
        }
        for (verdicts, scope) in declared.iter().flat_map(|own| own.declarations(&problem.groups)) {
            let members = all.clone().filter(|&place| scope.holds(names[place]));
            if verdicts.required.contains(&Verdict::TLE) {
                stakes.add(members, SettledBy::Timeout);
            } else if !verdicts.required.is_empty() || !verdicts.permitted.contains(&Verdict::TLE) {
                stakes.add(members, SettledBy::Nothing);
            }
        }
        let groups_give_score =
            problem.score_tree.is_none() && problem.groups.iter().any(|group| group.points > 0.0);
        if !groups_give_score && declared.is_none_or(Expectation::names_points) {
            stakes.add(all, SettledBy::Nothing);
        }
        stakes
    }

    pub fn add(&mut self, places: impl IntoIterator<Item = usize>, settled_by: SettledBy) {
        places.into_iter().for_each(|place| self.of_case[place].push(self.stakes.len()));
        self.stakes.push(Stake { settled_by, settled_at: None });
    }

    pub fn case_count(&self) -> usize {
        self.of_case.len()
    }

    /// Notes a verdict that will not be overturned.
    pub fn settle(&mut self, place: usize, verdict: Verdict) {
        for &stake in &self.of_case[place] {
            let Stake { settled_by, settled_at } = &mut self.stakes[stake];
            let settles = match settled_by {
                SettledBy::Nothing => false,
                SettledBy::AnyFailure => verdict != Verdict::AC,
                SettledBy::NoPoints => !verdict.earns_points(),
                SettledBy::Timeout => verdict == Verdict::TLE,
            };
            if settles && settled_at.is_none_or(|earliest| place < earliest) {
                *settled_at = Some(place);
            }
        }
    }

    /// Whether a TLE on this case would decide anything.
    pub fn rest_on(&self, place: usize) -> bool {
        let is_open = |&stake: &usize| self.stakes[stake].settled_at.is_none_or(|at| at >= place);
        self.of_case[place].iter().any(is_open)
    }
}

impl From<Scoring> for SettledBy {
    fn from(scoring: Scoring) -> Self {
        match scoring {
            Scoring::All => Self::AnyFailure,
            Scoring::Min => Self::NoPoints,
            Scoring::Sum => Self::Nothing,
        }
    }
}
