//! What the engine is given to judge, and the result that it gives back.

use std::sync::Arc;

use super::PreparedProblem;
use crate::error::{Error, Result};
use crate::language::{Language, Source};
use crate::model::{CaseResult, Expectation, Grades, Shard, SolutionResult, Verdict, verdict_of};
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

/// Why none of a submission's cases has a verdict.
pub(super) enum NotRun {
    /// With the compiler's words.
    Rejected(String),
    Trouble(Error),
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
        let own = prepared.clone();
        Self {
            prepared: prepared.clone(),
            label,
            read: Arc::new(move || read(&own)),
            expectation: None,
        }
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

    /// `written` is the source's language and size, if it could be read.
    pub(super) fn result(
        &self,
        written: Option<(&Language, u64)>,
        cases: Result<Vec<CaseResult>, NotRun>,
        plan: Plan,
    ) -> SolutionResult {
        let (problem, language) = (&self.prepared.problem, written.map(|(language, _)| language));
        let limits = language.map(|language| problem.limits_for(language));
        let (grades, cases) =
            match cases.map(|cases| (self.prepared.grades_by_scorer(&cases), cases)) {
                Ok((Ok(grades), cases)) => (grades, Ok(cases)),
                Ok((Err(trouble), _)) => (Grades::new(), Err(NotRun::Trouble(trouble))),
                Err(why) => (Grades::new(), Err(why)),
            };
        let (verdict, message) = match &cases {
            Ok(cases) => (verdict_of(cases), None),
            Err(NotRun::Rejected(words)) => (Verdict::CE, Some(printable_lines(words))),
            Err(NotRun::Trouble(error)) => (Verdict::JE, Some(printable_lines(error.to_string()))),
        };
        let ms = |time: std::time::Duration| ms(time);
        let result = SolutionResult {
            problem: problem.id.clone(),
            solution: self.label.clone(),
            verdict,
            score: 0.0,
            points: None,
            grades,
            source_bytes: written.map_or(0, |(_, bytes)| bytes),
            language: language.map(|language| language.name.clone()),
            extra_time_ms: language.map_or(0.0, |language| ms(language.extra_time)),
            time_limit_ms: ms(limits.map_or(problem.time_limit, |limits| limits.cpu)),
            memory_limit_kib: limits.map_or(problem.memory_limit, |limits| limits.memory) / KIB,
            message,
            hint: None,
            judge_failed: matches!(cases, Err(NotRun::Trouble(Error::Judge(_)))),
            expected: self.expectation.clone(),
            mismatch: None,
            groups: Vec::new(),
            cases: cases.unwrap_or_default(),
        };
        result.scored(&self.prepared.summary, Shard::is_whole(plan.shard))
    }
}

impl NotRun {
    /// One submission's trouble is that submission's result. The problem's ends the whole run.
    pub fn of(error: Error) -> Result<Self> {
        match error {
            Error::Submission(why) => Ok(Self::Rejected(why)),
            Error::Toolchain(_) | Error::Judge(_) => Ok(Self::Trouble(error)),
            Error::Usage(_) | Error::Problem(_) | Error::Cancelled => Err(error),
        }
    }
}
