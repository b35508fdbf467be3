//! Runs the setter's own programs in the sandbox: checkers, validators and generators.

use std::fs::File;
use std::io::empty;
use std::time::Duration;

use super::{Bench, OpenCase, length, rewound};
use crate::build::Program;
use crate::checker::external::{Call, FEEDBACK, Feedback, Role};
use crate::error::{Error, Result};
use crate::file::start_of;
use crate::lab::Lab;
use crate::model::{End, Limits, Outcome, Usage, breakdown, failure};
use crate::printable::last_lines;
use crate::problem::{JuryProgram, Problem, Protocol};
use crate::sandbox::{Workspace, sealed_copy};
use crate::units::{GIB, MIB};

/// For generators, and for validators and statistics of small files.
pub fn jury_limits() -> Limits {
    limits_for(Duration::from_secs(60), 0)
}

/// For a checker or an interactor, which may solve the problem itself, in a slower language.
pub(super) fn ruling_limits(problem: &Problem, case: &OpenCase, more: u64) -> Result<Limits> {
    Ok(limits_for(Duration::from_secs(5) + problem.time_limit * 10, bytes_of(case)? + more))
}

/// With a second more for each MiB to read. A program of the jury that sleeps is stuck, so its
/// backstop is close.
fn limits_for(time: Duration, bytes: u64) -> Limits {
    let cpu = time + Duration::from_secs(bytes / MIB);
    Limits { wall: cpu + Duration::from_secs(1), ..Limits::new(cpu, 2 * GIB, GIB) }
}

fn bytes_of(case: &OpenCase) -> Result<u64> {
    Ok(length(&case.input)? + case.answer.as_ref().map_or(Ok(0), length)?)
}

pub fn check(
    bench: &Bench,
    checker: &JuryProgram,
    program: &Program,
    case: &OpenCase,
    output: &File,
) -> Result<Outcome> {
    let call = Call::new(checker, Role::Checker, case.case);
    let limits = ruling_limits(bench.problem, case, length(output)?)?;
    let mut workspace = furnished_workspace(bench.lab, program, &call, case, length(output)?)?;
    let stdin = if checker.protocol == Protocol::Kattis {
        sealed_copy(rewound(output)?)?
    } else {
        workspace.put(Call::OUTPUT, rewound(output)?)?;
        sealed_copy(empty())?
    };
    let (usage, stdout) = workspace.run(program.command(&limits, &call.args()), limits, &stdin)?;
    ruling(&call, program, &workspace, &usage, &limits, start_of(&stdout, 4096))
}

/// A workspace with the files that a checker or interactor is told of, and room for `more` bytes.
pub(super) fn furnished_workspace<'a>(
    lab: &'a Lab,
    program: &Program,
    call: &Call,
    case: &OpenCase,
    more: u64,
) -> Result<Workspace<'a>> {
    let room = jury_limits().output + bytes_of(case)? + more;
    let mut workspace = lab.sandbox.workspace(&program.policy, room)?;
    workspace.put(Call::INPUT, rewound(&case.input)?)?;
    match &case.answer {
        Some(answer) => workspace.put(Call::ANSWER, without_mark(answer)?)?,
        None => workspace.put(Call::ANSWER, empty())?,
    }
    if call.protocol() == Protocol::Kattis {
        workspace.put_folder(FEEDBACK)?;
    }
    Ok(workspace)
}

/// A byte order mark is the editor's, and no part of the expected output.
pub fn without_mark(file: &File) -> Result<&File> {
    use std::io::Read;
    let mut file = rewound(file)?;
    if start_of(file, 3) == crate::file::BYTE_ORDER_MARK {
        _ = file.read_exact(&mut [0; 3]);
    }
    Ok(file)
}

/// What a finished checker or interactor ruled.
pub(super) fn ruling(
    call: &Call,
    program: &Program,
    workspace: &Workspace,
    usage: &Usage,
    limits: &Limits,
    stdout: Vec<u8>,
) -> Result<Outcome> {
    let read = |name: &str| -> Result<Option<String>> {
        let file = if call.protocol() == Protocol::Kattis {
            workspace.take(format!("{FEEDBACK}{name}"))?
        } else {
            None
        };
        Ok(file.map(|file| program.words(&start_of(&file, 4096))))
    };
    let feedback = Feedback {
        end: match (breakdown(usage, limits), usage.end) {
            (None, End::Exited(code)) => Ok(code),
            (why, _) => Err(usage
                .handicap
                .as_ref()
                .map(|cause| format!("failed: {cause}"))
                .or(why)
                .unwrap_or_default()),
        },
        stdout: program.words(&stdout),
        stderr: program.words(&usage.stderr),
        judge_message: read("judgemessage.txt")?,
        score: read("score.txt")?,
        score_multiplier: read("score_multiplier.txt")?,
    };
    Ok(call.read(&feedback))
}

/// Runs a validator on an input. The inner error says why the input is not valid.
pub fn validate(
    lab: &Lab,
    program: &Program,
    args: &[String],
    valid: &[i32],
    input: &File,
) -> Result<Result<(), String>> {
    let limits = limits_for(jury_limits().cpu, length(input)?);
    let mut workspace = lab.sandbox.workspace(&program.policy, limits.output)?;
    let (usage, stdout) =
        workspace.run(program.command(&limits, args), limits, &sealed_copy(rewound(input)?)?)?;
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

/// Runs a generator. The inner error says how it failed.
pub fn generate(lab: &Lab, program: &Program, args: &[String]) -> Result<Result<File, String>> {
    let limits = jury_limits();
    let mut workspace = lab.sandbox.workspace(&program.policy, limits.output)?;
    let (usage, input) =
        workspace.run(program.command(&limits, args), limits, &sealed_copy(empty())?)?;
    let Some((_, why)) = failure(&usage, &limits, &[]) else { return Ok(Ok(input)) };
    let (path, args) = (program.path.display(), shell_words::join(args));
    Ok(Err(format!("the generator {path}, given `{args}`, {why}{}", program.said(&usage))))
}
