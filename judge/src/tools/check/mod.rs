//! `judge check`: validates the inputs, and holds each solution to what is declared of it.

mod again;
mod contest;
mod duplicate_inputs;
mod generated_inputs;
mod loose_tolerance;
mod unlisted_solutions;
mod validator_tests;

pub use again::{LastResults, state};
pub use contest::contest_round;

use super::round::require_toolchain;
use super::{Part, Round};
use crate::engine::{Plan, PreparedProblem, Submission, Validators, Work};
use crate::error::{Blame, Error, Result};
use crate::model::{LeftOut, Purpose, Subject};
use crate::problem::Draft;

/// Refuses, before anything is started, problems that cannot be checked.
pub fn require_checkable(drafts: &[Draft], part: &Part) -> Result<()> {
    // Where it takes a program to list the cases, `round` is the first to know their names.
    let is_unlisted = drafts.iter().any(|draft| draft.pending.case_lister.is_some());
    let part = if is_unlisted { &Part { cases: Vec::new(), ..part.clone() } } else { part };
    part.require_matches(drafts)?;
    for draft in drafts {
        if let Some(draft) = part.of(draft)? {
            draft.require_complete()?;
            if draft.problem.setter.no_reference.is_none() {
                draft.problem.require_reference()?;
            }
        }
    }
    Ok(())
}

pub fn round(work: &Work, mut all: Vec<Draft>, part: &Part, plan: Plan) -> Result<Round> {
    all.iter_mut().try_for_each(|draft| work.list_cases(draft))?;
    part.require_matches(&all)?;
    round_of_listed(work, all, part, plan)
}

/// One of the problems at least must have a share in `part`.
fn round_of_listed(work: &Work, all: Vec<Draft>, part: &Part, plan: Plan) -> Result<Round> {
    let (count, mut problems, mut left_out) = (all.len(), Vec::new(), Vec::new());
    for mut draft in all {
        if part.of(&draft)?.is_none() {
            continue;
        }
        // A time limit that is derived comes of all the solutions and cases.
        work.derive_time_limit(&mut draft)?;
        left_out.extend(part.narrow(&mut draft.problem)?);
        let mut problem = work.complete(draft)?;
        let duplicates = duplicate_inputs::warnings(work, &problem)?;
        let generated = generated_inputs::warnings(work, &problem);
        let loose = loose_tolerance::warning(&problem)?;
        problem.warnings.extend(duplicates.into_iter().chain(generated).chain(loose));
        problems.push(problem);
    }
    let unlisted = unlisted_solutions::warnings(&problems)?;
    problems[0].warnings.extend(unlisted);
    let built = work.each("compiling", &problems, |problem| {
        let prepared = PreparedProblem::new(&work.engine, problem.clone())?;
        Ok((prepared, Validators::build(work, problem)?))
    })?;
    let (prepared, validators): (Vec<_>, Vec<_>) = built.into_iter().unzip();
    let (mut submissions, mut skipped) = (Vec::new(), Vec::new());
    for (prepared, validators) in prepared.iter().zip(validators) {
        let problem = &prepared.problem;
        for (place, solution) in problem.setter.solutions.iter().enumerate() {
            let source = problem.solution(&solution.source);
            let source = source.blaming(Error::Problem)?;
            match require_toolchain(work, &solution.label, &source) {
                // Reading a package finds the compilers that are missing, but not one that is broken.
                Err(why) if problem.package.is_some() && place > 0 => {
                    skipped.push(format!("{}: a solution is not run: {why}", problem.id));
                    continue;
                }
                found => found?,
            }
            let mut submission = Submission::of(prepared, solution.label.clone(), source);
            submission.expectation = Some(solution.expectation.clone());
            submissions.push(submission);
        }
        validators.require_valid(Subject::Input, &problem.cases)?;
        validators.require_valid(Subject::Answer, &problem.cases)?;
        validator_tests::require_passed(work, prepared, &validators)?;
    }
    let mut round = Round::new(work, Purpose::Check, &prepared, submissions, plan)?;
    round.report.warnings.extend(skipped);
    round.report.partial = plan.fail_fast
        || problems.len() < count
        || left_out.iter().any(|own| *own != LeftOut::default());
    for ((summary, problem), left_out) in
        round.report.problems.iter_mut().zip(&problems).zip(left_out)
    {
        let folders = problem.setter.solutions.iter().filter(|solution| solution.source.is_dir());
        summary.programs = folders.map(|solution| solution.label.clone()).collect();
        summary.left_out = left_out;
    }
    Ok(round)
}
