//! What the author of a submission may see of its result. Every page and reply for them asks here.

use std::collections::HashSet;

use super::{Case, CaseResult, Verdict};

/// The cases of which the author sees everything.
#[derive(Clone, Copy, PartialEq)]
pub enum Reveal {
    None,
    Samples,
    All,
}

/// All that is told of any other case. Its name may give its input away, and a program can spell the
/// input out in its time, its memory, its exit code or the hint that it provokes.
#[derive(Clone, Copy, Debug)]
pub struct SecretCase {
    /// Its place in the result, from 1.
    pub number: usize,
    pub verdict: Verdict,
    pub score: f64,
}

impl Reveal {
    /// For each of `results`, what stands in for it if it is secret.
    pub fn secrets(self, cases: &[Case], results: &[CaseResult]) -> Vec<Option<SecretCase>> {
        let is_shown = |case: &&Case| self == Self::All || self == Self::Samples && case.is_sample;
        let shown: HashSet<&String> =
            cases.iter().filter(is_shown).map(|case| &case.name).collect();
        let secret = |(number, &CaseResult { ref name, verdict, score, .. })| {
            (!shown.contains(name)).then_some(SecretCase { number, verdict, score })
        };
        (1..).zip(results).map(secret).collect()
    }
}
