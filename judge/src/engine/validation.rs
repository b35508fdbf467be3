//! A problem's validators, built, with a memory of the inputs and answers they have accepted.

use std::fs::File;
use std::sync::Arc;

use super::{CaseKey, Engine, Work};
use crate::build::Program;
use crate::cache::{Key, ResultCache};
use crate::checker::OpenCase;
use crate::error::{Result, first_few, refuse};
use crate::execute::jury;
use crate::model::{Case, Validator};
use crate::problem::Problem;

pub struct Validators<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    programs: Vec<(&'a Validator, Arc<Program>)>,
    of_answers: Vec<(&'a Validator, Arc<Program>)>,
}

impl<'a> Validators<'a> {
    pub fn build(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let build = |own: &'a Validator| {
            Ok((own, engine.builder.build_jury(&own.source, problem, "validator")?))
        };
        let programs = problem.setter.validators.iter().map(build).collect::<Result<_>>()?;
        let of_answers =
            problem.setter.answer_validators.iter().map(build).collect::<Result<_>>()?;
        Ok(Self { engine, problem, programs, of_answers })
    }

    /// The inner error says why the case's input is not valid.
    pub fn validate(&self, case: &Case, input: &File) -> Result<Result<(), String>> {
        let sandbox = &self.engine.sandbox;
        for (validator, program) in &self.programs {
            for (group, args) in case.runs_of(validator) {
                if let Err(why) =
                    jury::validate(sandbox, program, args, validator.valid, case, input, None)?
                {
                    let group = group.map(|group| format!("for group {group}, "));
                    return Ok(Err(group.unwrap_or_default() + &why));
                }
            }
        }
        Ok(Ok(()))
    }

    /// The inner error says why the case's answer is not valid.
    pub fn validate_answer(&self, open: &OpenCase) -> Result<Result<(), String>> {
        let Some(answer) = &open.answer else { return Ok(Ok(())) };
        for (validator, program) in &self.of_answers {
            for (_, args) in open.case.answer_runs_of(validator) {
                let (sandbox, args) = (&self.engine.sandbox, [&validator.args, args].concat());
                let ruling = jury::validate(
                    sandbox,
                    program,
                    &args,
                    validator.valid,
                    open.case,
                    answer,
                    Some(&open.input),
                )?;
                if ruling.is_err() {
                    return Ok(ruling);
                }
            }
        }
        Ok(Ok(()))
    }

    pub fn require_valid_answers(&self, work: &Work) -> Result<()> {
        if self.of_answers.is_empty() {
            return Ok(());
        }
        let (engine, programs) = (self.engine, self.of_answers.iter());
        let subject = Vec::from_iter(programs.clone().map(|(_, program)| program.key));
        let accepted = ResultCache::open(&engine.cache, &("valid answers", subject));
        let cases: Vec<&Case> =
            self.problem.cases.iter().filter(|case| !case.reviews_source()).collect();
        let complaints = work.each("validating answers", &cases, |case| {
            let open = case.open()?;
            let runs = Vec::from_iter(programs.clone().map(|(own, _)| case.answer_runs_of(own)));
            let answer =
                open.answer.as_ref().map(|file| engine.digest(file, &case.answer)).transpose()?;
            let key = Key::of(&(engine.digest(&open.input, &case.input)?, answer, runs));
            if engine.settings.reuse
                && accepted.as_ref().is_some_and(|own| own.get::<()>(key).is_some())
            {
                return Ok(None);
            }
            let complaint = self.validate_answer(&open)?.err();
            accepted.iter().for_each(|own| own.set(key, complaint.is_none().then_some(&())));
            Ok(complaint.map(|why| {
                format!("{} is not a valid answer: {why}", self.problem.shown(&case.answer))
            }))
        })?;
        require_none(complaints.into_iter().flatten(), "answer")
    }

    /// Refuses the test data unless every input is valid. `known_as` are the cases under the paths
    /// that the user knows, as inputs that `regen` has just made lie elsewhere.
    pub fn require_valid_inputs(&self, work: &Work, known_as: &[Case]) -> Result<()> {
        if self.programs.is_empty() {
            return Ok(());
        }
        let (engine, programs) = (self.engine, self.programs.iter());
        let subject =
            Vec::from_iter(programs.clone().map(|(own, program)| (program.key, own.valid)));
        let accepted = ResultCache::open(&engine.cache, &("valid inputs", subject));
        let complaints = work.each("validating", &self.problem.cases, |case| {
            let open = OpenCase { answer: None, ..case.open()? };
            let content = CaseKey::of(&engine.digests, &open)?;
            let runs =
                Vec::from_iter(programs.clone().map(|(validator, _)| case.runs_of(validator)));
            let key = Key::of(&(content.given, runs));
            if engine.settings.reuse
                && accepted.as_ref().is_some_and(|own| own.get::<()>(key).is_some())
            {
                return Ok(None);
            }
            let complaint = self.validate(case, &open.input)?.err();
            let is_valid = complaint.is_none() && content.still_fits(&engine.digests, &open)?;
            accepted.iter().for_each(|accepted| accepted.set(key, is_valid.then_some(&())));
            Ok(complaint)
        })?;
        let named = |(why, case): (Option<String>, &Case)| {
            Some(format!("{} is not a valid input: {}", self.problem.shown(&case.input), why?))
        };
        require_none(complaints.into_iter().zip(known_as).filter_map(named), "input")
    }
}

fn require_none(complaints: impl Iterator<Item = String>, kind: &str) -> Result<()> {
    let shown = first_few(complaints, |more| format!("… and {more} more")).join("\n");
    if !shown.is_empty() {
        refuse!(Problem: "{shown}\nmend the {kind}, or the validator if it is wrong");
    }
    Ok(())
}
