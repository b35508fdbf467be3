//! Runs the reference on every case, and finds the expected outputs that would change.

use std::fs::File;

use super::{Change, Setback};
use crate::build::Program;
use crate::error::{Context, Error, Result};
use crate::execute::jury::without_mark;
use crate::execute::{Bench, OpenCase};
use crate::lab::Lab;
use crate::model::{Outcome, Ruling, Verdict};
use crate::problem::{Case, Checker, Problem};
use crate::sandbox::sealed_copy;

/// The change that a case needs, if any, or how the reference failed on it.
type Attempt = Result<Option<Change>, (Verdict, String)>;

/// For each case, its new expected output unless the stored one is still right.
pub(super) fn make(lab: &Lab, problem: &Problem) -> Result<Vec<Option<Change>>, Setback> {
    // A checker that reads an interactor's log may or may not read the reference's log too.
    let may_need_logs =
        problem.interactor.is_some() && problem.checker.is_some() && problem.reference.is_some();
    if !problem.needs_answers() && !may_need_logs {
        return Ok(problem.cases.iter().map(|_| None).collect());
    }
    let bench = Bench::new(lab, problem)?;
    let reference = bench.build_reference()?;
    let attempts = lab
        .each("running the reference", &problem.cases, |case| attempt(&bench, &reference, case))?;
    let settle = |(attempted, case): (Attempt, &Case)| {
        let settled = match attempted {
            // As in judging, a TLE counts only if it happens again with nothing else running.
            Err((Verdict::TLE, _)) => attempt(&bench, &reference, case)?,
            attempted => attempted,
        };
        settled.map_err(|(verdict, message)| {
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

fn attempt(bench: &Bench, reference: &Program, case: &Case) -> Result<Attempt> {
    let stored = case.open()?;
    let content = match bench.answer_or_log(reference, &stored)? {
        Ok(content) => content,
        Err(failed) => {
            let stderr = failed.details.map(|details| details.stderr).unwrap_or_default();
            return Ok(Err((failed.verdict, format!("{}\n{stderr}", failed.message))));
        }
    };
    let open = || File::open(&content).trying_to("read the reference's output");
    let made = open()?;
    let renewed = OpenCase { case, input: case.open()?.input, answer: Some(open()?) };
    let accepts = |case: &OpenCase, output: &File| {
        Ok::<_, Error>(bench.check(case, output)?.ruling == Ruling::Accepted)
    };
    let is_still_right = match (&stored.answer, &bench.problem.checker) {
        (None, _) => !bench.problem.needs_answers() && accepts(&stored, &made)?,
        // Stored draws that are too few to test are stale, not an error.
        (Some(_), Some(Checker::Distribution { .. })) => accepts(&stored, &made).unwrap_or(false),
        // Each must pass with the other as the answer: a checker may not read the answer at all.
        (Some(answer), Some(Checker::External(_))) => {
            let as_output = || sealed_copy(without_mark(answer)?);
            accepts(&stored, &made)? && accepts(&renewed, &as_output()?)?
        }
        (Some(_), _) => accepts(&stored, &made)?,
    };
    if is_still_right {
        return Ok(Ok(None));
    }
    if let Some(Checker::External(_)) = bench.problem.checker {
        let Outcome { ruling, message, .. } = bench.check(&renewed, &made)?;
        if ruling != Ruling::Accepted {
            return Ok(Err((Verdict::of(ruling), message)));
        }
    }
    Ok(Ok(Some(Change::new(&case.answer, case.has_answer, content)?)))
}
