//! Cases that are the same files under several names. Kattis packages link a case into each group
//! that holds it, so half of a contest's cases can be twins, and one run serves them all.

use std::collections::HashMap;

use super::stored::Stored;
use crate::cache::Key;
use crate::execute::RunUntil;
use crate::model::{CaseResult, Verdict};

/// For one submission: where among its results each set of twins has one.
#[derive(Default)]
pub struct Twins(HashMap<Key, Judged>);

struct Judged {
    place: usize,
    is_second_run: bool,
    run_until: RunUntil,
}

impl Twins {
    pub fn note(&mut self, twins: Key, place: usize, stored: &Stored) {
        let &Stored { is_second_run, run_until, .. } = stored;
        if is_second_run || self.0.get(&twins).is_none_or(|earlier| !earlier.is_second_run) {
            self.0.insert(twins, Judged { place, is_second_run, run_until });
        }
    }

    /// A twin's result, as that of the case `name`.
    pub fn recall(&self, twins: Key, name: &str, results: &[Option<CaseResult>]) -> Option<Stored> {
        let &Judged { place, is_second_run, run_until } = self.0.get(&twins)?;
        let result = results[place].clone().filter(|result| result.verdict != Verdict::JE)?;
        let result = CaseResult { name: name.into(), cached: true, ..result };
        Some(Stored { result, is_second_run, run_until })
    }
}
