//! Makes a case of a new input: validates it, and has the reference answer it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use tempfile::TempPath;

use crate::build::Program;
use crate::engine::{PreparedProblem, Validators, Work};
use crate::error::{Context, Result, refuse};
use crate::model::{Case, CaseResult, Ruling, Subject, Task, Verdict};

pub struct CaseMaker<'a> {
    pub prepared: &'a PreparedProblem,
    validators: Validators<'a>,
    pub reference: Arc<Program>,
}

/// A case whose files last as long as this does.
pub struct NewCase {
    pub case: Case,
    _input: TempPath,
    answer: Option<TempPath>,
}

/// Why an input cannot be a case.
pub enum Unfit {
    Invalid(String),
    /// How the reference fails on it.
    Reference(Box<CaseResult>),
}

impl<'a> CaseMaker<'a> {
    pub fn new(work: &'a Work, prepared: &'a PreparedProblem) -> Result<Self> {
        let problem = &prepared.problem;
        if problem.cases.iter().any(Case::gives_more_than_input) {
            refuse!(Problem: "the cases of {} have arguments or files of their own, and a generator makes only an input", problem.id);
        }
        if matches!(problem.task, Task::UnitTests(_))
            || problem.checker().is_some_and(|own| own.has_written_answers())
        {
            refuse!(Problem: "the cases of {} are written by hand, so none can be made of a new input", problem.id);
        }
        let reference = prepared.build_reference()?;
        Ok(Self { prepared, validators: Validators::build(work, problem)?, reference })
    }

    pub fn admit(&self, name: &str, input: impl Read) -> Result<Result<NewCase, Unfit>> {
        let problem = &self.prepared.problem;
        let input = self.prepared.engine.sandbox.scratch().keep(input)?;
        let mut case = Case::new(name.to_owned(), input.to_path_buf(), None);
        // A package keeps its tolerance and its bounds with the cases; the last are the most general.
        if let Some(last) = problem.cases.last() {
            (case.options, case.input_runs) = (last.options.clone(), last.input_runs.clone());
        }
        // Likewise the last subtask's bounds, though the last case need not be in it.
        let group = problem.groups.last();
        let member = problem
            .cases
            .iter()
            .find(|own| group.is_some_and(|group| group.cases.last() == Some(&own.name)));
        let mut runs = member.and_then(|member| member.input_runs.clone()).unwrap_or_default();
        runs.retain(|run| {
            run.group.is_none() || run.group.as_ref() == group.map(|group| &group.name)
        });
        if runs.iter().any(|run| run.group.is_some()) {
            case.input_runs = Some(runs);
        }
        let open = case.open()?;
        if let Some(why) = self.validators.complaint(Subject::Input, &open)? {
            return Ok(Err(Unfit::Invalid(why)));
        }
        if !problem.uses_answers() {
            let result = self.prepared.executor.trial(&self.reference, &open).judge()?;
            return Ok(match result.verdict {
                Verdict::AC => Ok(NewCase { case, _input: input, answer: None }),
                _ => Err(Unfit::Reference(result.into())),
            });
        }
        let answer = match self.prepared.executor.trial(&self.reference, &open).answer()? {
            Ok(answer) => answer,
            Err(result) => return Ok(Err(Unfit::Reference(result.into()))),
        };
        (case.answer, case.has_answer) = (answer.to_path_buf(), true);
        self.prepared.renew_full_marks(&mut case)?;
        if self.prepared.executor.has_custom_checker() {
            let output = File::open(&answer).trying_to("read the reference's output")?;
            let outcome = self.prepared.executor.check(&case.open()?, &output)?;
            if outcome.ruling != Ruling::Accepted {
                return Ok(Err(Unfit::Reference(Box::new(outcome.into()))));
            }
        }
        Ok(Ok(NewCase { case, _input: input, answer: Some(answer) }))
    }
}

impl NewCase {
    pub fn answer(&self) -> Option<&Path> {
        self.answer.as_deref()
    }
}
