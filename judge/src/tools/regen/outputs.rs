//! Runs the reference on every case, and finds the expected outputs that would change.

use std::fs::File;

use super::Change;
use crate::build::Program;
use crate::checker::OpenCase;
use crate::engine::{PreparedProblem, Work};
use crate::error::{Context, Error, Result};
use crate::execute::Executor;
use crate::file::past_mark;
use crate::model::{Case, CaseResult, Outcome, Ruling, Verdict};
use crate::problem::Problem;
use crate::sandbox::sealed_copy;

/// The change that a case needs, if any, or how the reference failed on it.
type Attempt = Result<Option<Change>, CaseResult>;

/// For each case, its new expected output unless the stored one is still right.
pub(super) fn make(work: &Work, problem: &Problem) -> Result<Vec<Option<Change>>> {
    // A checker that reads an interactor's log may or may not read the reference's log too.
    if !problem.uses_answers() || problem.setter.reference.is_none() {
        return Ok(problem.cases.iter().map(|_| None).collect());
    }
    let prepared = PreparedProblem::new(&work.engine, problem.clone())?;
    let reference = prepared.build_reference()?;
    let run = |case: &Case, _| attempt(&prepared.executor, &reference, case);
    let is_close_call = |own: &Attempt| own.as_ref().is_err_and(|failure| failure.is_close_call);
    let attempts =
        work.each_with_second_runs("running the reference", &problem.cases, run, is_close_call)?;
    let settle = |(attempted, case): (Attempt, &Case)| {
        attempted.map_err(|failed| {
            let (path, verdict, said) =
                (reference.path.display(), failed.verdict, failed.with_stderr());
            let why = format!("the reference {path} gets {verdict} on case {}: {said}", case.name);
            if verdict == Verdict::JE { Error::Judge(why) } else { Error::Submission(why) }
        })
    };
    attempts.into_iter().zip(&problem.cases).map(settle).collect()
}

fn attempt(executor: &Executor, reference: &Program, case: &Case) -> Result<Attempt> {
    let stored = case.open()?;
    let content = match executor.trial(reference, &stored).answer()? {
        Ok(content) => content,
        Err(failed) => return Ok(Err(failed)),
    };
    let open = || File::open(&content).trying_to("read the reference's output");
    let made = open()?;
    let renewed = OpenCase::new(case, case.open()?.input, Some(open()?));
    let accepts = |case: &OpenCase, output: &File| {
        Ok::<_, Error>(executor.check(case, output)?.ruling == Ruling::Accepted)
    };
    let is_still_right = match &stored.answer {
        None => !executor.problem.needs_answers() && accepts(&stored, &made)?,
        // Stored draws that are too few to test are stale, not an error.
        Some(_) if executor.is_random() => accepts(&stored, &made).unwrap_or(false),
        // Each must pass with the other as the answer: a checker may not read the answer at all.
        Some(answer) if executor.has_custom_checker() => {
            let as_output = || sealed_copy(past_mark(answer)?);
            accepts(&stored, &made)? && accepts(&renewed, &as_output()?)?
        }
        Some(_) => accepts(&stored, &made)?,
    };
    if is_still_right {
        return Ok(Ok(None));
    }
    if executor.checker.as_ref().is_some_and(|checker| checker.has_written_answers()) {
        let lacking = || Ok(Outcome::wrong("its expected output must be written by hand"));
        let outcome =
            if stored.answer.is_some() { executor.check(&stored, &made) } else { lacking() };
        return Ok(Err(outcome?.into()));
    }
    if executor.has_custom_checker() {
        let outcome = executor.check(&renewed, &made)?;
        if outcome.ruling != Ruling::Accepted {
            return Ok(Err(outcome.into()));
        }
    }
    Ok(Ok(Some(Change::new(&case.answer, case.has_answer, content)?)))
}
