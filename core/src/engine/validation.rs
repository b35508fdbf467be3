//! A problem's validators, built, with a memory of the inputs and answers they have accepted.

use std::sync::Arc;

use super::{CaseKey, Work};
use crate::build::Program;
use crate::cache::Key;
use crate::checker::OpenCase;
use crate::error::{Blame, Error, Result, require_none};
use crate::execute::jury;
use crate::model::{Case, Subject, Validator};
use crate::problem::Problem;

pub struct Validators<'a> {
    work: &'a Work,
    problem: &'a Problem,
    /// By `Subject`.
    programs: [Vec<(&'a Validator, Arc<Program>)>; 2],
}

impl<'a> Validators<'a> {
    pub fn build(work: &'a Work, problem: &'a Problem) -> Result<Self> {
        let build = |own: &'a Validator| {
            Ok((own, work.engine.builder.build_jury(&own.source, problem, "validator")?))
        };
        let all = |own: &'a [Validator]| own.iter().map(build).collect::<Result<_>>();
        let programs = [all(&problem.setter.validators)?, all(&problem.setter.answer_validators)?];
        Ok(Self { work, problem, programs })
    }

    /// Why that file of the case is not valid, if it is not.
    pub fn complaint(&self, subject: Subject, open: &OpenCase) -> Result<Option<String>> {
        let (file, answered) = match (subject, &open.answer) {
            (Subject::Input, _) => (&open.input, None),
            (_, Some(answer)) if !open.case.reviews_source() => (answer, Some(&open.input)),
            _ => return Ok(None),
        };
        for (validator, program) in &self.programs[subject as usize] {
            for (group, args) in open.case.runs_of(subject, validator) {
                let (sandbox, valid) = (&self.work.engine.sandbox, validator.valid);
                if let Err(why) =
                    jury::validate(sandbox, program, &args, valid, open.case, file, answered)?
                {
                    let group = group.map(|group| format!("for group {group}, "));
                    return Ok(Some(group.unwrap_or_default() + &why));
                }
            }
        }
        Ok(None)
    }

    /// Refuses the test data unless every such file is valid. `known_as` are the cases under the
    /// paths that the user knows, as inputs that `regen` has just made lie elsewhere.
    pub fn require_valid(&self, subject: Subject, known_as: &[Case]) -> Result<()> {
        let (engine, programs) = (&self.work.engine, &self.programs[subject as usize]);
        if programs.is_empty() {
            return Ok(());
        }
        let is_input = matches!(subject, Subject::Input);
        let (kind, stage) =
            if is_input { ("input", "validating") } else { ("answer", "validating answers") };
        let keys = Vec::from_iter(programs.iter().map(|(own, program)| (program.key, own.valid)));
        let accepted = engine.results(&("valid", kind, keys));
        let complaints = self.work.each(stage, &self.problem.cases, |case| {
            let mut open = case.open()?;
            open.answer.take_if(|_| is_input);
            let files = CaseKey::of(&engine.digests, &open)?;
            let runs = Vec::from_iter(programs.iter().map(|(own, _)| case.runs_of(subject, own)));
            let key = Key::of(&(if is_input { files.given } else { files.content }, runs));
            if accepted.get::<()>(key).is_some() {
                return Ok(None);
            }
            let complaint = self.complaint(subject, &open)?;
            let is_valid = complaint.is_none() && files.still_fits(&engine.digests, &open)?;
            accepted.set(key, is_valid.then_some(&()));
            Ok(complaint)
        })?;
        let named = complaints.into_iter().zip(known_as).filter_map(|(why, case)| {
            let path = self.problem.shown(if is_input { &case.input } else { &case.answer });
            Some(format!("{path} is not a valid {kind}: {}", why?))
        });
        require_no_complaint(named, kind)
    }
}

pub fn require_no_complaint(complaints: impl Iterator<Item = String>, kind: &str) -> Result<()> {
    require_none(complaints, &format!("mend the {kind}, or the validator if it is wrong"))
        .blaming(Error::Problem)
}
