//! The case in which the submission is not run: a program of the setter's reads its files, as
//! Kattis's static validator does.

use super::Executor;
use super::jury::{JuryRunner, ruling_time};
use crate::build::Program;
use crate::checker::external::{Call, Role};
use crate::checker::{OpenCase, Runner};
use crate::error::Result;
use crate::model::{CaseResult, Usage};
use crate::sandbox::sealed_copy;

impl Executor {
    pub(super) fn review(&self, program: &Program, case: &OpenCase) -> Result<CaseResult> {
        let rules = &self.problem.submission_rules;
        let checker = rules.source_checker.as_ref().expect("a problem with such a case has one");
        let files = (program.source.files.iter())
            .map(|(name, text)| Ok((name.to_string_lossy(), sealed_copy(&text[..])?)))
            .collect::<Result<Vec<_>>>()?;
        let (call, entry_point) = (Call::new(checker, Role::Checker, case), program.entry_point());
        let files = files.iter().map(|(name, file)| (&**name, Some(file))).collect();
        let runner = JuryRunner {
            program: self.source_checker.as_deref(),
            ..self.checker_runner(ruling_time(&self.problem))
        };
        let outcome =
            call.outcome(runner.run(&call.review(&program.language.name, &entry_point, files))?)?;
        Ok(self.result(program, case, &Usage::of_nothing(), outcome, None))
    }
}
