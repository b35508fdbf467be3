//! Runs the reference on every case, and finds the expected outputs that would change.

use std::fs::File;

use super::{Change, Setback};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::engine::{PreparedProblem, Work};
use crate::error::{Context, Error, Result};
use crate::file::past_mark;
use crate::formats::LoadedProblem;
use crate::model::{Case, Failure, Ruling, Verdict};
use crate::sandbox::sealed_copy;

/// The change that a case needs, if any, or how the reference failed on it.
type Attempt = Result<Option<Change>, Failure>;

/// For each case, its new expected output unless the stored one is still right.
pub(super) fn make(work: &Work, problem: &LoadedProblem) -> Result<Vec<Option<Change>>, Setback> {
    // A checker that reads an interactor's log may or may not read the reference's log too.
    if !problem.uses_answers() || problem.setter.reference.is_none() {
        return Ok(problem.cases.iter().map(|_| None).collect());
    }
    let prepared = PreparedProblem::new(work, problem.clone())?;
    let reference = prepared.build_reference()?;
    let attempts = work.each("running the reference", &problem.cases, |case| {
        attempt(&prepared, &reference, case)
    })?;
    let settle = |(attempted, case): (Attempt, &Case)| {
        let settled = match attempted {
            Err(Failure { is_close_call: true, .. }) => {
                work.second_run(|| attempt(&prepared, &reference, case))?
            }
            sure => sure,
        };
        settled.map_err(|Failure { verdict, message, .. }| {
            let why = format!(
                "the reference {} gets {verdict} on case {}: {message}",
                reference.path.display(),
                case.name
            );
            if verdict == Verdict::JE { Error::Judge(why).into() } else { Setback::Program(why) }
        })
    };
    attempts.into_iter().zip(&problem.cases).map(settle).collect()
}

fn attempt(prepared: &PreparedProblem, reference: &Program, case: &Case) -> Result<Attempt> {
    let stored = case.open()?;
    let content = match prepared.answer(reference, &stored)? {
        Ok(content) => content,
        Err(failed) => return Ok(Err(failed.into())),
    };
    let open = || File::open(&content).trying_to("read the reference's output");
    let made = open()?;
    let renewed = OpenCase { case, input: case.open()?.input, answer: Some(open()?) };
    let accepts = |case: &OpenCase, output: &File| {
        Ok::<_, Error>(prepared.check(case, output)?.ruling == Ruling::Accepted)
    };
    let is_still_right = match &stored.answer {
        None => !prepared.problem.needs_answers() && accepts(&stored, &made)?,
        // Stored draws that are too few to test are stale, not an error.
        Some(_) if prepared.is_random() => accepts(&stored, &made).unwrap_or(false),
        // Each must pass with the other as the answer: a checker may not read the answer at all.
        Some(answer) if prepared.has_custom_checker() => {
            let as_output = || sealed_copy(past_mark(answer)?);
            accepts(&stored, &made)? && accepts(&renewed, &as_output()?)?
        }
        Some(_) => accepts(&stored, &made)?,
    };
    if is_still_right {
        return Ok(Ok(None));
    }
    if prepared.has_custom_checker() {
        let outcome = prepared.check(&renewed, &made)?;
        if outcome.ruling != Ruling::Accepted {
            return Ok(Err(outcome.into()));
        }
    }
    Ok(Ok(Some(Change::new(&case.answer, case.has_answer, content)?)))
}
