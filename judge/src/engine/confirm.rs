//! A busy machine must not fail a right program, so a TLE counts only if it happens again with
//! nothing else running. Of a solution's many, one is confirmed for each thing that they decide:
//! the verdict, and the points of each group. The others then stand with it.

use super::Work;
use crate::error::Result;
use crate::model::{Scoring, Verdict};

/// What is known of one case.
#[derive(Clone, Copy)]
pub struct Known {
    pub verdict: Verdict,
    /// It was seen with nothing else running.
    pub is_confirmed: bool,
    pub used_all_overtime: bool,
}

/// A group's cases, as places in a list of `Known`, in order.
pub struct GroupPlaces {
    pub places: Vec<usize>,
    pub scoring: Scoring,
}

impl Work {
    /// `first`, unless its `verdict` was TLE: then what `again` gives with nothing else running.
    pub fn confirmed<T>(
        &self,
        first: T,
        verdict: Option<Verdict>,
        again: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if verdict == Some(Verdict::TLE) { self.job_alone(again) } else { Ok(first) }
    }
}

/// The place of the next TLE to run again. A group's cases past the end of `known` do not count.
pub fn next_to_confirm(known: &[Option<Known>], groups: &[GroupPlaces]) -> Option<usize> {
    let first_timeout = |places: &mut dyn Iterator<Item = usize>, scoring: Scoring| {
        let cases = places.filter_map(|place| Some((place, (*known.get(place)?)?)));
        let decides = |(_, case): &(usize, Known)| match (case.verdict, scoring) {
            (Verdict::TLE, _) => true,
            (Verdict::AC, _) | (Verdict::PA, Scoring::Min) | (_, Scoring::Sum) => false,
            // The group's verdict and points are settled without any later case.
            _ => true,
        };
        let (place, case) = { cases }.find(decides)?;
        (case.verdict == Verdict::TLE && !case.is_confirmed).then_some(place)
    };
    let in_group =
        |group: &GroupPlaces| first_timeout(&mut group.places.iter().copied(), group.scoring);
    first_timeout(&mut (0..known.len()), Scoring::Sum).or_else(|| groups.iter().find_map(in_group))
}
