//! The output-only task: the checker reads the outputs that were handed in, and nothing is run.
//!
//! The setter's own solutions may still be programs, which are run as in a batch task.

use std::fs::File;

use super::{Answer, TaskKind, Trial};
use crate::error::Result;
use crate::file::without_mark;
use crate::language::Outputs;
use crate::model::{Batch, CaseResult, Outcome, OutputOnly, Usage};
use crate::sandbox::sealed_copy;

impl TaskKind for OutputOnly {
    fn judge(&self, trial: Trial) -> Result<CaseResult> {
        let Some(outputs) = &trial.program.source.outputs else {
            return Batch::checked_by(self.checker.clone()).judge(trial);
        };
        let (usage, output) = handed_in(trial, outputs)?;
        let outcome = match &output {
            Ok(output) => trial.executor.check(trial.case, output)?,
            Err(why) => Outcome::wrong(why),
        };
        Ok(trial.result(&usage, outcome, Some(&output)))
    }

    fn answer(&self, trial: Trial) -> Result<Answer> {
        let Some(outputs) = &trial.program.source.outputs else {
            return Batch::checked_by(self.checker.clone()).answer(trial);
        };
        match handed_in(trial, outputs)? {
            (_, Ok(output)) => trial.answer_of(output),
            (usage, Err(why)) => Ok(Err(trial.result(&usage, Outcome::wrong(why), None))),
        }
    }
}

/// The output for this case, or why there is none to check. Only the output limit applies to it.
fn handed_in(trial: Trial, outputs: &Outputs) -> Result<(Usage, Result<File, String>)> {
    let (name, limit) = (&trial.case.case.name, trial.limits().output);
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
    let usage = Usage { too_much_output, ..Usage::default() };
    Ok((usage, output))
}
