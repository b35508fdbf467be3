//! The batch task: the submission reads an input and writes an output, on streams or in files.

use std::fs::File;

use super::jury::JuryRunner;
use super::passes::Pass;
use super::{Answer, TaskKind, Trial, sampling};
use crate::error::{Result, refuse};
use crate::file::{length, read_at_most, rewound};
use crate::model::{Batch, CaseOptions, CaseResult, End, Outcome, Usage, Verdict};
use crate::sandbox::{Workspace, no_input};
use crate::units::show_size;

/// A finished run, not yet checked.
pub(super) struct Run<'a> {
    /// The exit code that the case asks for counts as 0.
    pub usage: Usage,
    real_end: End,
    /// Its output, or why there is none.
    pub output: Result<File, String>,
    trial: Trial<'a>,
    /// An output file takes up the workspace's room for as long as it is open.
    workspace: Workspace<'a>,
}

impl TaskKind for Batch {
    fn judge(&self, trial: Trial) -> Result<CaseResult> {
        if let Some(sampler) = sampling::Sampler::of(trial, self) {
            return sampler.judge();
        }
        Pass::each(self.passes, trial, |pass, trial| {
            let (run, executor) = (self.run(trial)?, trial.executor);
            let runner = JuryRunner { pass: Some(pass), ..executor.checker_runner() };
            let outcome = match run.output_to_check() {
                Ok(output) => {
                    pass.reviewed(executor.check_with(&runner, trial.case, output)?, "checker")
                }
                Err(outcome) => outcome,
            };
            let mut result = run.result(outcome);
            if let Some(output) = &mut result.output {
                output.files = run.fetched_files(trial.options())?;
            }
            Ok(result)
        })
    }

    fn answer(&self, trial: Trial) -> Result<Answer> {
        if let Some(sampler) = sampling::Sampler::of(trial, self) {
            return sampler.answer();
        }
        let run = self.run(trial)?;
        run.output_to_check()
            .map_or_else(|why| Ok(Err(run.result(why))), |own| trial.answer_of(own))
    }
}

impl Run<'_> {
    /// The output for the checker, or else the outcome of a run that left none worth checking.
    #[allow(clippy::result_large_err, reason = "either side becomes an `Outcome` at once")]
    pub fn output_to_check(&self) -> Result<&File, Outcome> {
        match &self.output {
            Ok(output) if self.trial.ended_well(&self.usage) => Ok(output),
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

    pub fn result(&self, outcome: Outcome) -> CaseResult {
        let mut result = self.trial.result(&self.usage, outcome, Some(&self.output));
        result.output.iter_mut().for_each(|output| output.end = self.real_end);
        match self.trial.options().exit_code {
            code @ 1.. if result.verdict == Verdict::RE => {
                result.message += &format!("; expected exit code {code}")
            }
            _ => {}
        }
        result
    }
}

impl Batch {
    pub(super) fn run<'a>(&self, trial: Trial<'a>) -> Result<Run<'a>> {
        let (command, limits) = trial.command()?;
        let prepare = || Ok((self.workspace(trial)?, self.standard_input(trial)?));
        let (mut usage, stdout, workspace) = Workspace::run_repeatably(command, limits, prepare)?;
        let (real_end, mut output) = (usage.end, self.output(&workspace, stdout)?);
        match (real_end, i32::from(trial.options().exit_code)) {
            (End::Exited(code), wanted) if code == wanted => usage.end = End::Exited(0),
            (End::Exited(0), wanted) => {
                output = Err(format!("ended with exit code 0; expected {wanted}"))
            }
            _ => {}
        }
        Ok(Run { usage, real_end, output, trial, workspace })
    }

    /// With the input in it, if the task reads that from a file.
    pub(super) fn workspace<'a>(&self, trial: Trial<'a>) -> Result<Workspace<'a>> {
        let Some(name) = &self.input_file else { return trial.workspace(0) };
        let mut workspace = trial.workspace(length(&trial.case.input)?)?;
        workspace.put(name, rewound(&trial.case.input)?).map(|()| workspace)
    }

    pub(super) fn standard_input(&self, trial: Trial) -> Result<File> {
        match self.input_file {
            Some(_) => no_input(),
            None => trial.executor.inputs.standard_input(&trial.case.input),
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
