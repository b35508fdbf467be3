//! `judge check`: validates the inputs, and holds each solution to what is declared of it.

mod duplicate_inputs;
mod unlisted_solutions;

use super::Round;
use super::round::require_toolchain;
use crate::engine::{Plan, PreparedProblem, Submission, Validators, Work};
use crate::error::{Error, Result};
use crate::formats::LoadedProblem;
use crate::language::{Author, Source};
use crate::model::Purpose;

/// Refuses, before anything is started, problems that cannot be checked.
pub fn require_checkable(problems: &[LoadedProblem]) -> Result<()> {
    problems.iter().try_for_each(|problem| {
        problem.require_complete().and_then(|()| problem.require_checkable())
    })
}

pub fn round(work: &Work, mut problems: Vec<LoadedProblem>, plan: Plan) -> Result<Round> {
    for problem in &mut problems {
        work.derive_time_limit(problem)?;
        let duplicates = duplicate_inputs::warnings(work, problem)?;
        problem.warnings.extend(duplicates);
    }
    let unlisted = unlisted_solutions::warnings(&problems)?;
    problems[0].warnings.extend(unlisted);
    let (prepared, validators): (Vec<_>, Vec<_>) = work
        .each("compiling", &problems, |problem| {
            Ok((PreparedProblem::new(work, problem.clone())?, Validators::build(work, problem)?))
        })?
        .into_iter()
        .unzip();
    let mut submissions = Vec::new();
    for (prepared, validators) in prepared.iter().zip(validators) {
        let problem = &prepared.problem;
        for solution in &problem.setter.solutions {
            let source = Source::read(&solution.source, &problem.languages, None, Author::Setter);
            let source = source.map_err(|error| error.blaming(Error::Problem))?;
            require_toolchain(work, &solution.label, &source)?;
            let submission = Submission::of(prepared, solution.label.clone(), source);
            submissions
                .push(Submission { expectation: Some(solution.expectation.clone()), ..submission });
        }
        validators.require_valid_inputs(work, &problem.cases)?;
    }
    Round::new(work, Purpose::Check, &prepared, submissions, plan)
}

/// Keeps a flood of like warnings from burying the results. `rest` words the count left out.
fn first_few(
    mut warnings: impl Iterator<Item = String>,
    rest: impl Fn(usize) -> String,
) -> Vec<String> {
    let mut shown: Vec<String> = warnings.by_ref().take(10).collect();
    shown.extend(Some(warnings.count()).filter(|more| *more > 0).map(rest));
    shown
}
