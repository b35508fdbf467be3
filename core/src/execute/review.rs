//! The case in which the submission is not run: a program of the setter's reads its files, as
//! Kattis's static validator does.

use super::Trial;
use super::jury::JuryRunner;
use crate::checker::Runner;
use crate::checker::external::{Call, Role};
use crate::error::Result;
use crate::model::{CaseResult, Usage};
use crate::sandbox::sealed_copy;

impl Trial<'_> {
    pub(super) fn review(self) -> Result<CaseResult> {
        let Self { executor, program, case, .. } = self;
        let rules = &executor.problem.submission_rules;
        let checker = rules.source_checker.as_ref().expect("a problem with such a case has one");
        let files = (program.source.files.iter())
            .map(|(name, text)| Ok((name.to_string_lossy(), sealed_copy(&text[..])?)))
            .collect::<Result<Vec<_>>>()?;
        let (call, entry_point) = (Call::new(checker, Role::Checker, case), program.entry_point());
        let files = files.iter().map(|(name, file)| (&**name, Some(file))).collect();
        let reviewer = executor.source_checker.as_deref();
        let runner = JuryRunner { program: reviewer, ..executor.checker_runner() };
        let outcome =
            call.outcome(runner.run(&call.review(&program.language.name, &entry_point, files))?)?;
        Ok(self.result(&Usage::default(), outcome, None))
    }
}
