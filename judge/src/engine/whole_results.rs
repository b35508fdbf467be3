//! Keeps each submission's finished result, so that a class is graded again without its programs.
//!
//! The results of single cases (`stored`) need the compiled program, and a large class's programs do
//! not fit in the cache. They also leave out whatever rests on time, which is most of what a class
//! takes to run.

use std::sync::{Arc, OnceLock};

use super::stored::{CaseKey, conditions};
use super::{Plan, PreparedProblem, Submission, Work};
use crate::cache::{Key, ResultCache};
use crate::error::{Error, Result};
use crate::language::Source;
use crate::model::{CaseResult, SolutionResult};

impl Work {
    /// Like `judge`, for whole submissions to one problem, of which nothing is declared. `send` gets
    /// each result with its submission's place in the list, in no fixed order.
    pub fn judge_or_recall(
        &self,
        problem: &Arc<PreparedProblem>,
        submissions: Vec<Submission>,
        mut send: impl FnMut(usize, SolutionResult) -> Result<()> + Send,
    ) -> Result<()> {
        let cases = cases_key(problem)?;
        let (mut fresh, mut slots) = (Vec::new(), Vec::new());
        for (place, mut submission) in submissions.into_iter().enumerate() {
            let stored = || {
                let source = (submission.read)().ok()?;
                let key = source_key(problem, &source)?;
                ResultCache::open(&self.cache, &key)?.get::<SolutionResult>(cases)
            };
            if let Some(mut result) = self.settings.reuse.then(stored).flatten() {
                result.solution = submission.label;
                result.cases.iter_mut().for_each(|case| case.cached = true);
                send(
                    place,
                    result.scored(
                        problem.problem.cases.len(),
                        &problem.problem.groups,
                        problem.problem.score_tree.as_ref(),
                        true,
                    ),
                )?;
                continue;
            }
            // The key is that of the text that is judged, which may have changed since.
            let slot = Arc::new(OnceLock::new());
            slots.push((place, slot.clone()));
            let (read, problem) = (submission.read, problem.clone());
            submission.read = Box::new(move || {
                read().inspect(|source| _ = slot.set(source_key(&problem, source)))
            });
            fresh.push(submission);
        }
        let mut slots = slots.into_iter();
        self.judge(fresh, Plan::default(), |result| {
            let (place, slot) = slots.next().expect("a result for each submission");
            let entry = slot.get().copied().flatten();
            if let Some(entry) = entry.and_then(|key| ResultCache::open(&self.cache, &key)) {
                let is_sound = will_repeat(&result) && cases_key(problem)? == cases;
                entry.set(cases, is_sound.then_some(&result));
            }
            send(place, result)
        })
    }
}

/// All that a result depends on but the cases. `None` where a result is no guide to the next.
fn source_key(prepared: &PreparedProblem, source: &Source) -> Option<Key> {
    let problem = &prepared.problem;
    let admitted = problem.admit(source).ok()?.ok()?;
    let program = prepared.engine.builder.key(&admitted).ok()?;
    let conditions = conditions(prepared, problem.limits_for(&source.language))?;
    let aggregator = prepared.aggregator.as_ref().map(|program| program.key);
    let conditions = (conditions, aggregator, &problem.score_tree);
    let written = (source.path.as_os_str(), source.bytes, &source.language.name);
    Some(Key::of(&("whole", program, written, conditions, &problem.id, &problem.groups)))
}

fn cases_key(prepared: &PreparedProblem) -> Result<Key> {
    let problem = &prepared.problem;
    let keys = problem.cases.iter().map(|case| {
        let key = CaseKey::of(&prepared.engine, &case.open()?)?.key;
        Ok::<_, Error>((key, problem.shown(&case.input)))
    });
    Ok(Key::of(&keys.collect::<Result<Vec<_>>>()?))
}

/// A compile error has its own entry, or is not to be trusted.
fn will_repeat(result: &SolutionResult) -> bool {
    result.message.is_none() && !result.cases.iter().any(CaseResult::is_doubtful)
}
