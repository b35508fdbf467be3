//! Keeps each submission's finished result, so that a class is graded again without its programs.
//!
//! The results of single cases (`stored`) need the compiled program, and a large class's programs do
//! not fit in the cache. They also leave out whatever rests on time, which is most of what a class
//! takes to run.

use std::sync::{Arc, OnceLock};

use super::keys::Reach::ThisMachine;
use super::{Plan, PreparedProblem, Submission, Work};
use crate::cache::Key;
use crate::error::Result;
use crate::model::SolutionResult;

impl Work {
    /// Like `judge`, for submissions to one problem. `send` gets each result with its submission's
    /// place in the list, in no fixed order.
    pub fn judge_or_recall(
        &self,
        prepared: &PreparedProblem,
        submissions: Vec<Submission>,
        mut send: impl FnMut(usize, SolutionResult) -> Result<()> + Send,
    ) -> Result<()> {
        let (problem_key, is_random) = (prepared.key(ThisMachine)?, prepared.executor.is_random());
        let entry = |key: Key| (!is_random).then(|| self.engine.results(&key));
        let (mut fresh, mut awaited) = (Vec::new(), Vec::new());
        for (place, mut submission) in submissions.into_iter().enumerate() {
            let stored = || {
                let key =
                    submission.key(problem_key, (submission.read)().ok().as_ref(), ThisMachine);
                entry(key)?.get::<SolutionResult>(key)
            };
            if let Some(result) = self.engine.settings.reuse.then(stored).flatten() {
                send(place, submission.recalled(result))?;
                continue;
            }
            // The key to store under is that of the text that is judged, which may have changed since.
            let (own, key) = (submission.clone(), Arc::new(OnceLock::new()));
            awaited.push((place, key.clone()));
            submission.read = Arc::new(move || {
                (own.read)()
                    .inspect(|source| _ = key.set(own.key(problem_key, Some(source), ThisMachine)))
            });
            fresh.push(submission);
        }
        let mut awaited = awaited.into_iter();
        self.judge(fresh, Plan::default(), |result| {
            let (place, key) = awaited.next().expect("a result for each submission");
            if let Some((entry, &key)) = key.get().and_then(|key| Some((entry(*key)?, key))) {
                let is_sound = result.will_repeat() && prepared.key(ThisMachine)? == problem_key;
                entry.set(key, is_sound.then_some(&result));
            }
            send(place, result)
        })
    }
}
