//! What the engine is given to judge, and the result that it gives back.

use std::sync::Arc;

use super::PreparedProblem;
use crate::error::{Error, Result};
use crate::language::Source;
use crate::model::{CaseResult, Expectation, Shard, SolutionResult, Verdict, verdict_of};
use crate::printable::printable_lines;
use crate::units::{KIB, ms};

#[derive(Clone)]
pub struct Submission {
    pub prepared: Arc<PreparedProblem>,
    /// The path as given.
    pub label: String,
    /// Called when its turn comes, so that a class is never in memory at once. A source that
    /// cannot be read is CE.
    pub(super) read: Arc<dyn Fn() -> Result<Source> + Send + Sync>,
    pub expectation: Option<Expectation>,
}

#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// Skips a solution's cases after its first failing one.
    pub fail_fast: bool,
    pub shard: Option<Shard>,
}

impl Submission {
    pub fn of(prepared: &Arc<PreparedProblem>, label: String, source: Source) -> Self {
        Self::read_later(prepared, label, move |_| Ok(source.clone()))
    }

    pub fn read_later(
        prepared: &Arc<PreparedProblem>,
        label: String,
        read: impl Fn(&PreparedProblem) -> Result<Source> + Send + Sync + 'static,
    ) -> Self {
        let (own, prepared) = (prepared.clone(), prepared.clone());
        Self { prepared, label, read: Arc::new(move || read(&own)), expectation: None }
    }

    /// Whether the two are for the same problem.
    pub(super) fn is_beside(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.prepared, &other.prepared)
    }

    /// An earlier result that has the same key, as this submission's.
    pub fn recalled(&self, mut result: SolutionResult) -> SolutionResult {
        result.cases.iter_mut().for_each(|case| case.cached = true);
        SolutionResult { solution: self.label.clone(), ..result }
            .scored(&self.prepared.summary, true)
    }

    /// `written` is the source and its size, if it could be read. One submission's trouble is that
    /// submission's result, and only the problem's is an error, which ends the whole run.
    pub(super) fn result(
        &self,
        written: Option<(&Source, u64)>,
        cases: Result<Vec<CaseResult>>,
        plan: Plan,
    ) -> Result<SolutionResult> {
        let (problem, language) = (&self.prepared.problem, written.map(|(own, _)| &own.language));
        let limits = language.map(|language| problem.limits_for(language));
        let graded = cases.and_then(|cases| Ok((self.prepared.grades_by_scorer(&cases)?, cases)));
        let (verdict, hint) = match &graded {
            Ok((_, cases)) => (verdict_of(cases), None),
            Err(Error::Submission(words)) => {
                (Verdict::CE, written.and_then(|(source, _)| source.hint_at_compile_error(words)))
            }
            Err(Error::Toolchain(_) | Error::Judge(_)) => (Verdict::JE, None),
            Err(error) => return Err(error.clone()),
        };
        let message = graded.as_ref().err().map(|error| printable_lines(error.to_string()));
        let judge_failed = matches!(graded, Err(Error::Judge(_)));
        let (grades, cases) = graded.unwrap_or_default();
        let result = SolutionResult {
            problem: problem.id.clone(),
            solution: self.label.clone(),
            verdict,
            grades,
            source_bytes: written.map_or(0, |(_, bytes)| bytes),
            language: language.map(|language| language.name.clone()),
            extra_time_ms: language.map_or(0.0, |language| ms(language.extra_time)),
            time_limit_ms: ms(limits.map_or(problem.time_limit, |limits| limits.cpu)),
            memory_limit_kib: limits.map_or(problem.memory_limit, |limits| limits.memory) / KIB,
            message,
            hint,
            judge_failed,
            expected: self.expectation.clone(),
            cases,
            ..SolutionResult::default()
        };
        Ok(result.scored(&self.prepared.summary, Shard::is_whole(plan.shard)))
    }
}
