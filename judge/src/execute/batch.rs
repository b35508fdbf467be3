//! The batch task: the submission reads an input and writes an output, on streams or in files.

use std::fs::File;

use super::passes::Pass;
use super::{Answer, Executor, TaskKind, Trial, sampling};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::error::{Result, refuse};
use crate::file::{length, read_at_most, rewound};
use crate::model::{Batch, CaseOptions, CaseResult, End, Outcome, Usage, Verdict};
use crate::sandbox::{Workspace, sealed_copy};
use crate::units::show_size;

/// A finished run, not yet checked.
pub(super) struct Run<'a> {
    /// The exit code that the case asks for counts as 0.
    pub usage: Usage,
    real_end: End,
    /// Its output, or why there is none.
    pub output: Result<File, String>,
    /// An output file takes up the workspace's room for as long as it is open.
    workspace: Workspace<'a>,
}

impl TaskKind for Batch {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        if let Some(sampler) = sampling::Sampler::of(executor, self) {
            return sampler.judge(trial, case);
        }
        Pass::each(self.passes, case, |pass, case| {
            let run = self.run(executor, trial, case)?;
            let outcome = match run.output_to_check(executor, trial.program) {
                Ok(output) => {
                    pass.reviewed(executor.check_in(Some(pass), case, output)?, "checker")
                }
                Err(outcome) => outcome,
            };
            let mut result = run.result(executor, trial.program, case, outcome);
            if let Some(output) = &mut result.output {
                output.files = run.fetched_files(&case.case.options)?;
            }
            Ok(result)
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
    /// The output for the checker, or else the outcome of a run that left none worth checking.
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

    fn fetched_files(&self, options: &CaseOptions) -> Result<Vec<(String, Vec<u8>)>> {
        let most = options.kept_output.unwrap_or(0);
        let (mut files, mut room) = (Vec::new(), most);
        for (name, path) in &options.fetched_files {
            let Some(file) = self.workspace.take(path)? else { continue };
            let Some(content) = read_at_most(&file, room)? else {
                refuse!("the files to fetch have over {} together", show_size(most));
            };
            room = room.saturating_sub(content.len() as u64);
            files.push((name.clone(), content));
        }
        Ok(files)
    }

    pub fn result(
        &self,
        executor: &Executor,
        program: &Program,
        case: &OpenCase,
        outcome: Outcome,
    ) -> CaseResult {
        let mut result = executor.result(program, case, &self.usage, outcome, Some(&self.output));
        result.output.iter_mut().for_each(|output| output.end = self.real_end);
        match case.case.options.exit_code {
            code @ 1.. if result.verdict == Verdict::RE => {
                result.message += &format!("; expected exit code {code}")
            }
            _ => {}
        }
        result
    }
}

impl Batch {
    pub(super) fn run<'a>(
        &self,
        executor: &'a Executor,
        trial: Trial,
        case: &OpenCase,
    ) -> Result<Run<'a>> {
        let (command, limits) = executor.command(trial, case.case)?;
        let (mut usage, stdout, workspace) = Workspace::run_repeatably(command, limits, || {
            let workspace = self.workspace(executor, trial.program, case)?;
            Ok((workspace, self.standard_input(executor, case)?))
        })?;
        let (real_end, mut output) = (usage.end, self.output(&workspace, stdout)?);
        match (real_end, i32::from(case.case.options.exit_code)) {
            (End::Exited(code), wanted) if code == wanted => usage.end = End::Exited(0),
            (End::Exited(0), wanted) => {
                output = Err(format!("ended with exit code 0; expected {wanted}"))
            }
            _ => {}
        }
        Ok(Run { usage, real_end, output, workspace })
    }

    /// With the input in it, if the task reads that from a file.
    pub(super) fn workspace<'a>(
        &self,
        executor: &'a Executor,
        program: &Program,
        case: &OpenCase,
    ) -> Result<Workspace<'a>> {
        let Some(name) = &self.input_file else { return executor.workspace(program, case.case, 0) };
        let mut workspace = executor.workspace(program, case.case, length(&case.input)?)?;
        workspace.put(name, rewound(&case.input)?).map(|()| workspace)
    }

    pub(super) fn standard_input(&self, executor: &Executor, case: &OpenCase) -> Result<File> {
        match self.input_file {
            Some(_) => sealed_copy(std::io::empty()),
            None => executor.inputs.standard_input(&case.input),
        }
    }

    /// The output of a program that has ended, or why there is none.
    pub(super) fn output(
        &self,
        workspace: &Workspace,
        stdout: File,
    ) -> Result<Result<File, String>> {
        let Some(name) = &self.output_file else { return Ok(Ok(stdout)) };
        Ok(workspace.take(name)?.ok_or_else(|| self.why_no_output(name, workspace, &stdout)))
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
