//! The output-only task: the checker reads the outputs that were handed in, and nothing is run.
//!
//! The setter's own solutions may still be programs, which are run as in a batch task.

use std::fs::File;

use super::{Answer, Executor, TaskKind, Trial};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::error::Result;
use crate::file::without_mark;
use crate::language::Outputs;
use crate::model::{Batch, CaseResult, Outcome, OutputOnly, Usage};
use crate::sandbox::sealed_copy;

impl TaskKind for OutputOnly {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        let Some(outputs) = &trial.program.source.outputs else {
            return self.as_batch().judge(executor, trial, case);
        };
        let (usage, output) = handed_in(executor, outputs, case)?;
        let outcome = match &output {
            Ok(output) => executor.check(case, output)?,
            Err(why) => Outcome::wrong(why),
        };
        Ok(executor.result(trial.program, case, &usage, outcome, Some(&output)))
    }

    fn answer(&self, executor: &Executor, program: &Program, case: &OpenCase) -> Result<Answer> {
        let Some(outputs) = &program.source.outputs else {
            return self.as_batch().answer(executor, program, case);
        };
        match handed_in(executor, outputs, case)? {
            (_, Ok(output)) => executor.sandbox.scratch().keep(&output).map(Ok),
            (usage, Err(why)) => {
                Ok(Err(executor.result(program, case, &usage, Outcome::wrong(why), None)))
            }
        }
    }
}

impl OutputOnly {
    fn as_batch(&self) -> Batch {
        Batch::checked_by(self.checker.clone())
    }
}

/// The output for this case, or why there is none to check. Only the output limit applies to it.
fn handed_in(
    executor: &Executor,
    outputs: &Outputs,
    case: &OpenCase,
) -> Result<(Usage, Result<File, String>)> {
    let (name, limit) = (&case.case.name, executor.problem.output_limit);
    let content = outputs.by_case.get(name);
    let too_much_output = content.is_some_and(|content| content.len() as u64 > limit);
    let output = match content {
        Some(_) if too_much_output => Err(String::new()),
        // Such files are often written in an editor.
        Some(content) => Ok(sealed_copy(without_mark(content))?),
        None => {
            let unused =
                outputs.unused.as_ref().map(|file| format!(" ({file} is named for no one case)"));
            Err(format!(
                "no output was handed in; name it {name}.out{}",
                unused.unwrap_or_default()
            ))
        }
    };
    let usage = Usage { too_much_output, ..Usage::of_nothing() };
    Ok((usage, output))
}
