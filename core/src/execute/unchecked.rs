//! Runs a program on an input that has no expected output, and passes on what it prints as it runs.

use std::fs::File;
use std::io::PipeReader;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use super::{Executor, RunUntil};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::error::{Context, Result};
use crate::file::length;
use crate::model::{Case, CaseResult, End, Outcome, Task};
use crate::sandbox::{is_readable_within, memory_file, no_input, sealed_copy};

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// The limit on the clock for a program that may be waiting for a person.
const TYPING_TIME: Duration = Duration::from_secs(24 * 3600);

pub enum Input {
    /// From `sealed_copy`, so that the program reads it as it would a case.
    Whole(File),
    /// What a person types, line by line.
    Typed(PipeReader),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Output,
    Errors,
}

pub struct Unchecked {
    /// AC if it ended well within the limits.
    pub result: CaseResult,
    pub end: End,
    /// Standard error was longer than the output limit, and its rest was dropped.
    pub lost_errors: bool,
}

/// A file that is still being written, and how much of it has been passed on.
struct Growing {
    file: File,
    passed: u64,
    most: u64,
}

impl Executor {
    /// The problem gives the limits, and the names of any input and output files.
    pub fn run_unchecked(
        &self,
        program: &Program,
        input: Input,
        pass: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<Unchecked> {
        let Task::Batch(task) = &self.problem.task else {
            unreachable!("`exec` has a blank problem")
        };
        let (input, typed) = match input {
            Input::Whole(file) => (file, None),
            Input::Typed(pipe) if task.input_file.is_some() => (sealed_copy(pipe)?, None),
            Input::Typed(pipe) => (no_input()?, Some(File::from(OwnedFd::from(pipe)))),
        };
        let unnamed = Case::new("input".into(), PathBuf::new(), None);
        let case = OpenCase::new(&unnamed, input, None);
        let trial = self.trial(program, &case).until(RunUntil::Limit);
        let (command, mut limits) = trial.command()?;
        if typed.is_some() && self.problem.idle_limit.is_none() {
            limits.wall = TYPING_TIME;
        }

        let mut workspace = task.workspace(trial)?;
        let stdin = typed.map_or_else(|| task.standard_input(trial), Ok)?;
        let growing = |file| Growing { file, passed: 0, most: limits.output };
        let (mut output, mut errors) = (growing(memory_file()?), growing(memory_file()?));
        let streams = [&stdin, &output.file, &errors.file];
        workspace.start(command, limits, &streams.map(File::as_fd), None)?;
        // A sanitizer's report can be cut down to the user's own frames only when it is whole.
        let holds_errors = program.language.checks().is_some();
        while !is_readable_within(workspace.exit_notice(), LOOK_EVERY)
            && workspace.measure()?.is_some()
        {
            output.pass_on(|bytes| pass(Stream::Output, bytes))?;
            if !holds_errors {
                errors.pass_on(|bytes| pass(Stream::Errors, &with_own_names(program, bytes)))?;
            }
        }
        let usage = workspace.wait()?;
        output.pass_on(|bytes| pass(Stream::Output, bytes))?;
        let outcome = match task.output(&workspace, output.file)? {
            Ok(written) if task.output_file.is_some() => {
                growing(written).pass_on(|bytes| pass(Stream::Output, bytes))?;
                Outcome::accepted()
            }
            Ok(_) => Outcome::accepted(),
            Err(why) => Outcome::wrong(why),
        };
        errors.pass_on(|bytes| {
            let brief = program.source.without_library_frames(bytes);
            pass(
                Stream::Errors,
                &with_own_names(program, if holds_errors { &brief } else { bytes }),
            )
        })?;
        Ok(Unchecked {
            result: trial.result(&usage, outcome, None),
            end: usage.end,
            lost_errors: length(&errors.file)? > limits.output,
        })
    }
}

/// A traceback names the program's temporary copy, where the user needs the source.
fn with_own_names(program: &Program, errors: &[u8]) -> Vec<u8> {
    let names_copy = |text: &[u8]| program.without_folder(text).len() < text.len();
    if !names_copy(errors) {
        return errors.to_vec();
    }
    let line = |line: &[u8]| match names_copy(line) {
        true => program.without_folder(program.words(line).as_bytes()),
        false => line.to_vec(),
    };
    errors.split(|&byte| byte == b'\n').map(line).collect::<Vec<_>>().join(&b'\n')
}

impl Growing {
    fn pass_on(&mut self, pass: impl FnOnce(&[u8])) -> Result<()> {
        let new = length(&self.file)?.min(self.most).saturating_sub(self.passed);
        let mut bytes = vec![0; new as usize];
        // The program may have cut the file short since it was measured.
        let mut read = 0;
        while let more @ 1.. = (self.file.read_at(&mut bytes[read..], self.passed + read as u64))
            .trying_to("read a program's output")?
        {
            read += more;
        }
        self.passed += read as u64;
        if read > 0 {
            pass(&bytes[..read]);
        }
        Ok(())
    }
}
