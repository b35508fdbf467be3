//! A problem's input validators, built, with a memory of the inputs they have accepted.

use std::fs::File;
use std::sync::Arc;

use super::{Engine, Work};
use crate::build::Program;
use crate::cache::{Key, ResultCache, Stamp};
use crate::error::{Context, Result, refuse};
use crate::execute::jury;
use crate::formats::LoadedProblem;
use crate::model::{Case, Validator};

pub struct Validators<'a> {
    engine: &'a Engine,
    problem: &'a LoadedProblem,
    programs: Vec<Arc<Program>>,
}

impl<'a> Validators<'a> {
    pub fn build(engine: &'a Engine, problem: &'a LoadedProblem) -> Result<Self> {
        let build = |validator: &Validator| {
            engine.builder.build_jury(&validator.source, problem, "validator")
        };
        Ok(Self {
            engine,
            problem,
            programs: problem.setter.validators.iter().map(build).collect::<Result<_>>()?,
        })
    }

    /// The inner error says why the case's input is not valid.
    pub fn validate(&self, case: &Case, input: &File) -> Result<Result<(), String>> {
        for (validator, program) in self.problem.setter.validators.iter().zip(&self.programs) {
            for (group, args) in case.runs_of(validator) {
                if let Err(why) = jury::validate(
                    &self.engine.sandbox,
                    program,
                    &args,
                    validator.valid,
                    case,
                    input,
                )? {
                    let group = group.map(|group| format!("for group {group}, "));
                    return Ok(Err(group.unwrap_or_default() + &why));
                }
            }
        }
        Ok(Ok(()))
    }

    /// Refuses the test data unless every input is valid. `known_as` are the cases under the paths
    /// that the user knows, as inputs that `regen` has just made lie elsewhere.
    pub fn require_valid_inputs(&self, work: &Work, known_as: &[Case]) -> Result<()> {
        if self.programs.is_empty() {
            return Ok(());
        }
        let validators = &self.problem.setter.validators;
        let subject: Vec<_> = (validators.iter().zip(&self.programs))
            .map(|(validator, program)| (program.key, validator.valid))
            .collect();
        let accepted = ResultCache::open(&self.engine.cache, &("valid inputs", subject));
        let complaints = work.each("validating", &self.problem.cases, |case| {
            let input = case.open()?.input;
            let before = Stamp::of(&input).reading(&case.input)?;
            let key = Key::of(&(
                self.engine.digests.of(&input, before).reading(&case.input)?,
                self.engine.digests_of_files(case)?,
                validators.iter().map(|validator| case.runs_of(validator)).collect::<Vec<_>>(),
            ));
            if self.engine.settings.reuse
                && accepted.as_ref().is_some_and(|accepted| accepted.get::<()>(key).is_some())
            {
                return Ok(None);
            }
            let complaint = self.validate(case, &input)?.err();
            if let Some(accepted) = &accepted {
                accepted.set(key, (complaint.is_none() && before.describes(&input)).then_some(&()));
            }
            Ok(complaint)
        })?;
        let named = |(why, case): (Option<String>, &Case)| {
            Some(format!("{} is not a valid input: {}", self.problem.shown(&case.input), why?))
        };
        let mut complaints = complaints.into_iter().zip(known_as).filter_map(named);
        let shown: Vec<String> = complaints.by_ref().take(10).collect();
        if shown.is_empty() {
            return Ok(());
        }
        let more = match complaints.count() {
            0 => String::new(),
            count => format!("\n… and {count} more"),
        };
        refuse!(Problem: "{}{more}\nmend the input, or the validator if it is wrong", shown.join("\n"))
    }
}
