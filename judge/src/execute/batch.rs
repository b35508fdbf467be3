//! The batch task: the submission reads an input and writes an output, on streams or in files.

use std::fs::File;

use super::passes::Pass;
use super::{Answer, Executor, TaskKind, Trial, sampling};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::error::Result;
use crate::file::{length, rewound};
use crate::model::{Batch, CaseResult, Outcome, Usage};
use crate::sandbox::{Workspace, sealed_copy};

/// A finished run, not yet checked.
pub(super) struct Run<'a> {
    pub usage: Usage,
    /// Or why there is none.
    pub output: Result<File, String>,
    /// An output file takes up the workspace's room for as long as it is open.
    _workspace: Workspace<'a>,
}

impl TaskKind for Batch {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        if let Some(sampler) = sampling::Sampler::of(executor, self) {
            return sampler.judge(trial, case);
        }
        Pass::each(self.passes, case, |pass, case| {
            let run = self.run(executor, trial, case)?;
            let outcome = match run.output_to_check(executor, trial.program) {
                Ok(_) if case.case.is_unchecked() => Outcome::accepted(),
                Ok(output) => {
                    pass.reviewed(executor.check_in(Some(pass), case, output)?, "checker")
                }
                Err(outcome) => outcome,
            };
            Ok(run.result(executor, trial.program, case, outcome))
        })
    }

    fn answer(&self, executor: &Executor, program: &Program, case: &OpenCase) -> Result<Answer> {
        if let Some(sampler) = sampling::Sampler::of(executor, self) {
            return sampler.answer(program, case);
        }
        let run = self.run(executor, Trial::of(program), case)?;
        match run.output_to_check(executor, program) {
            Ok(output) => executor.sandbox.scratch().keep(output).map(Ok),
            Err(outcome) => Ok(Err(run.result(executor, program, case, outcome))),
        }
    }
}

impl Run<'_> {
    /// Or else the outcome of a run that left nothing worth checking.
    #[allow(clippy::result_large_err, reason = "either side becomes an `Outcome` at once")]
    pub fn output_to_check(
        &self,
        executor: &Executor,
        program: &Program,
    ) -> Result<&File, Outcome> {
        match &self.output {
            Ok(output) if executor.ended_well(program, &self.usage) => Ok(output),
            Ok(_) => Err(Outcome::wrong("")),
            Err(why) => Err(Outcome::wrong(why)),
        }
    }

    pub fn result(
        &self,
        executor: &Executor,
        program: &Program,
        case: &OpenCase,
        outcome: Outcome,
    ) -> CaseResult {
        executor.result(program, case, &self.usage, outcome, Some(&self.output))
    }
}

impl Batch {
    pub(super) fn run<'a>(
        &self,
        executor: &'a Executor,
        trial: Trial,
        case: &OpenCase,
    ) -> Result<Run<'a>> {
        let (command, limits) = executor.orders(trial, case.case)?;
        let given = if self.input_file.is_some() { length(&case.input)? } else { 0 };
        let mut workspace = executor.workspace(trial.program, case.case, limits.output + given)?;
        let stdin = match &self.input_file {
            Some(name) => workspace
                .put(name, rewound(&case.input)?)
                .and_then(|()| sealed_copy(std::io::empty()))?,
            None => executor.inputs.standard_input(&case.input)?,
        };
        let (usage, stdout) = workspace.run(command, limits, &stdin)?;
        let output = match &self.output_file {
            Some(name) => {
                workspace.take(name)?.ok_or_else(|| self.why_no_output(name, &workspace, &stdout))
            }
            None => Ok(stdout),
        };
        Ok(Run { usage, output, _workspace: workspace })
    }

    fn why_no_output(&self, name: &str, workspace: &Workspace, stdout: &File) -> String {
        let source = self.input_file.as_deref().unwrap_or("standard input");
        let rule = format!("this problem reads {source} and writes {name}");
        if workspace.folder().join(name).symlink_metadata().is_ok() {
            format!("{name} is not a regular, readable file")
        } else if length(stdout).is_ok_and(|printed| printed > 0) {
            format!("printed to standard output, but {rule}")
        } else {
            format!("wrote no output file: {rule}")
        }
    }
}
