//! Tests the setter's validators and checker on inputs and outputs whose validity is declared.

use std::fs::File;

use crate::engine::{PreparedProblem, Validators, Work, require_no_complaint};
use crate::error::{Context, Result};
use crate::model::{Ruling, Subject, ValidatorTest};

pub fn require_passed(
    work: &Work,
    prepared: &PreparedProblem,
    validators: &Validators,
) -> Result<()> {
    let tests = &prepared.problem.setter.validator_tests;
    let complaints =
        work.each("testing validators", tests, |test| complaint(prepared, validators, test))?;
    require_no_complaint(complaints.into_iter().flatten(), "file")
}

fn complaint(
    prepared: &PreparedProblem,
    validators: &Validators,
    test: &ValidatorTest,
) -> Result<Option<String>> {
    let case = test.case.open()?;
    let input = prepared.problem.shown(&test.case.input);
    let path = match (validators.complaint(Subject::Input, &case)?, &test.output) {
        (None, Some(output)) => output,
        (None, None) if !test.is_valid => {
            return Ok(Some(format!(
                "{input} is declared invalid, but every validator accepts it"
            )));
        }
        (Some(why), output) if output.is_some() || test.is_valid => {
            return Ok(Some(format!("{input} is not a valid input: {why}")));
        }
        _ => return Ok(None),
    };
    if test.is_of_answer && validators.complaint(Subject::Answer, &case)?.is_some() {
        return Ok(None);
    }
    let outcome = prepared.executor.check(&case, &File::open(path).reading(path)?)?;
    let (output, why) = (prepared.problem.shown(path), outcome.message);
    Ok(match (outcome.ruling, test.is_valid) {
        // A checker may well fail on an answer that is not valid.
        (Ruling::Failed, _) if test.is_of_answer => None,
        (Ruling::Failed, _) => Some(format!("{output} could not be judged: {why}")),
        (Ruling::Wrong, true) => {
            Some(format!("{output} is declared valid, but is rejected: {why}"))
        }
        (Ruling::Wrong, false) | (_, true) => None,
        (_, false) => Some(format!("{output} is declared invalid, but is accepted")),
    })
}
