//! Runs the setter's own programs in the sandbox: checkers, validators and generators.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::empty;
use std::time::Duration;

use super::passes::Pass;
use super::working_folder::{data_of, with_files};
use crate::build::Program;
use crate::checker::{Finished, Invocation, Runner, TakeFile};
use crate::error::{Context, Error, Result};
use crate::file::{length, rewound, start_of};
use crate::model::{Case, End, GeneratorOutput, Limits, Setter, Usage, breakdown, failure};
use crate::printable::last_lines;
use crate::problem::Problem;
use crate::sandbox::{Sandbox, Workspace, no_input, sealed_copy};

/// The CPU time of a checker or an interactor, which may solve the problem itself, in a slower language.
pub(super) fn ruling_time(problem: &Problem) -> Duration {
    problem.jury_time.unwrap_or(Duration::from_secs(5) + problem.time_limit * 10)
}

/// Runs the program of a checker that has one.
pub(super) struct JuryRunner<'a> {
    pub sandbox: &'a Sandbox,
    pub program: Option<&'a Program>,
    pub time: Duration,
    /// The current pass, in a task where the checker may ask for another.
    pub pass: Option<&'a Pass>,
}

impl Runner for JuryRunner<'_> {
    fn run(&self, invocation: &Invocation) -> Result<Finished<'_>> {
        let program = self.program.expect("only a checker with a source runs it");
        let (mut workspace, limits) = jury_workspace(self.sandbox, program, invocation, self.time)?;
        let stdin = invocation.stdin.map_or_else(no_input, sealed_copy)?;
        self.pass.map_or(Ok(()), |pass| pass.restore_feedback(&mut workspace))?;
        let (usage, stdout) =
            workspace.run(program.command(&limits, &invocation.args), limits, &stdin)?;
        self.pass.map_or(Ok(()), |pass| pass.keep_feedback(&workspace, invocation.folder))?;
        let take = Box::new(move |name: &str| workspace.take(name));
        Ok(Finished { stdout: Some(stdout), ..finished(program, &usage, &limits, take) })
    }
}

/// A workspace with the files that a program is told of, and limits that let it read them.
pub(super) fn jury_workspace<'a>(
    sandbox: &'a Sandbox,
    program: &Program,
    invocation: &Invocation,
    time: Duration,
) -> Result<(Workspace<'a>, Limits)> {
    let given = invocation.files.iter().filter_map(|(_, file)| *file).chain(invocation.stdin);
    let bytes = given.map(length).sum::<Result<u64>>()?;
    let limits = Limits::for_jury(time, bytes);
    let mut workspace = sandbox.workspace(&program.policy, limits.output + bytes)?;
    for (name, file) in &invocation.files {
        match file {
            Some(file) => workspace.put(name, *file)?,
            None => workspace.put(name, empty())?,
        }
    }
    for (name, content) in data_of(program) {
        let mut taken = invocation.files.iter().map(|(own, _)| *own).chain(invocation.folder);
        if !taken.any(|own| name.starts_with(own)) {
            workspace.put(name, content)?;
        }
    }
    invocation.folder.map_or(Ok(()), |folder| workspace.put_folder(folder))?;
    Ok((workspace, limits))
}

/// How a checker or an interactor ended.
pub(super) fn finished<'a>(
    program: &Program,
    usage: &Usage,
    limits: &Limits,
    take: TakeFile<'a>,
) -> Finished<'a> {
    let machine_fault = usage.machine_fault.as_ref().map(|cause| format!("failed: {cause}"));
    let end = match (breakdown(usage, limits), usage.end) {
        (None, End::Exited(code)) => Ok(code),
        (why, _) => Err(machine_fault.or(why).unwrap_or_default()),
    };
    Finished { end, stdout: None, stderr: program.words(&usage.stderr), take }
}

/// Runs a validator on an input, or on an answer to the input `answered`. The inner error says why
/// that is not valid.
pub fn validate(
    sandbox: &Sandbox,
    program: &Program,
    args: &[String],
    valid: &[i32],
    case: &Case,
    input: &File,
    answered: Option<&File>,
) -> Result<Result<(), String>> {
    let more_bytes = answered.map_or(Ok(0), length)?;
    let limits = Limits::for_jury(Limits::JURY_TIME, length(input)? + more_bytes);
    let command = program.command(&limits, args);
    let (usage, stdout, _) = Workspace::run_repeatably(command, limits, || {
        let mut workspace = with_files(sandbox, program, case, limits.output + more_bytes)?;
        answered.map_or(Ok(()), |file| workspace.put(Setter::ANSWERED_INPUT, rewound(file)?))?;
        Ok((workspace, sealed_copy(rewound(input)?)?))
    })?;
    match (usage.end, breakdown(&usage, &limits)) {
        (End::Exited(code), None) if valid.contains(&code) => Ok(Ok(())),
        // A failed `assert` is how many validators say no.
        (End::Exited(_), None) | (End::Signaled(libc::SIGABRT), _) => {
            let words = last_lines(
                &program.words(&[start_of(&stdout, 1024), usage.stderr.clone()].concat()),
            );
            let ending = failure(&usage, &limits, &[])
                .map_or("ended with exit code 0".into(), |(_, ending)| ending);
            Ok(Err(if words.is_empty() { format!("the validator {ending}") } else { words }))
        }
        (_, why) => {
            let (path, why) = (program.path.display(), why.unwrap_or_default());
            Err(Error::Judge(format!("the validator {path} {why}{}", program.said(&usage))))
        }
    }
}

/// A finished run of a generator or a scorer, which must exit with 0.
pub struct Ran<'a> {
    program: &'a Program,
    args: &'a [String],
    workspace: Workspace<'a>,
    pub printed: File,
    /// The limit that it broke, or how it crashed.
    pub failure: Option<String>,
    pub timed_out: bool,
    /// The end of its standard error, to follow a message.
    pub said: String,
}

/// `files` are for its working folder.
pub fn run<'a>(
    sandbox: &'a Sandbox,
    program: &'a Program,
    args: &'a [String],
    stdin: &str,
    time: Duration,
    files: &BTreeMap<String, Vec<u8>>,
) -> Result<Ran<'a>> {
    let limits = Limits::for_jury(time, 0);
    let command = program.command(&limits, args);
    let (usage, printed, workspace) = Workspace::run_repeatably(command, limits, || {
        let mut workspace = sandbox.workspace(&program.policy, limits.output)?;
        data_of(program).try_for_each(|(name, content)| workspace.put(name, content))?;
        files.iter().try_for_each(|(name, content)| workspace.put(name, &content[..]))?;
        Ok((workspace, sealed_copy(stdin.as_bytes())?))
    })?;
    let failure = failure(&usage, &limits, &[]).map(|(_, why)| why);
    let timed_out = usage.idle || usage.cpu > limits.cpu;
    Ok(Ran { program, args, workspace, printed, failure, timed_out, said: program.said(&usage) })
}

/// What a generator made for one case.
pub struct Generated {
    pub input: File,
    /// More files, by their endings.
    pub others: Vec<(&'static str, File)>,
}

impl Ran<'_> {
    /// The inner error says why there is no input.
    pub fn generated(&self, output: &GeneratorOutput) -> Result<Result<Generated, String>> {
        let mut others = Vec::new();
        let written = match output {
            GeneratorOutput::Printed => None,
            GeneratorOutput::File(name) => self.workspace.take(name)?,
            GeneratorOutput::Files { stem, endings } => {
                let take = |ending| self.workspace.take(format!("{stem}.{ending}"));
                for &ending in *endings {
                    others.extend(take(ending)?.map(|file| (ending, file)));
                }
                take("in")?
            }
        };
        let input = match (&self.failure, written, output) {
            (Some(why), ..) => Err(format!("{why}{}", self.said)),
            (_, Some(file), _) => Ok(file),
            (.., GeneratorOutput::File(name)) => Err(format!("wrote no file `{name}`")),
            // One that writes files, as testlib's `multigen` does, must not give an empty input.
            _ if length(&self.printed)? == 0 => {
                Err("printed nothing; it must print the input on standard output".into())
            }
            _ => Ok(rewound(&self.printed)?.try_clone().trying_to("read a generated input")?),
        };
        let (path, args) = (self.program.path.display(), shell_words::join(self.args));
        let input = input.map_err(|why| format!("the generator {path}, given `{args}`, {why}"));
        Ok(input.map(|input| Generated { input, others }))
    }
}
