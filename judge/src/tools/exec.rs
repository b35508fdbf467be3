//! `judge exec`: runs one program on one input, with no expected output.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use super::round::require_toolchain;
use crate::engine::Work;
use crate::error::{Context, Exit, Result, refuse};
pub use crate::execute::{Input, Stream};
use crate::file::length;
use crate::language::Source;
use crate::model::{CaseResult, End, Verdict};
use crate::problem::Draft;
use crate::sandbox::sealed_copy;
use crate::units::{GIB, show_size};

const MAX_INPUT_BYTES: u64 = GIB;

#[derive(Serialize)]
pub struct Execution {
    pub solution: String,
    /// AC if it ended well within the limits.
    pub verdict: Verdict,
    /// Why not, or the compiler's words.
    pub message: String,
    pub hint: Option<String>,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub warnings: Vec<String>,
    /// Left for a caller that collects what the program prints.
    pub stdout: String,
    pub stderr: String,
}

pub fn input_from_file(path: &Path) -> Result<Input> {
    let file = File::open(path).reading(path)?;
    if path.is_dir() {
        refuse!("{} is a folder; give --input one file in it", path.display());
    }
    let size = length(&file)?;
    whole_input(file, size)
}

/// `size` is what the input is known to have, which is 0 for a pipe.
pub fn whole_input(input: impl Read, size: u64) -> Result<Input> {
    if size <= MAX_INPUT_BYTES {
        let copy = sealed_copy(input.take(MAX_INPUT_BYTES + 1))?;
        if length(&copy)? <= MAX_INPUT_BYTES {
            return Ok(Input::Whole(copy));
        }
    }
    refuse!("the input is too long; it may have at most {}", show_size(MAX_INPUT_BYTES))
}

/// `input` is called once the program has compiled, and `pass` with what it prints, as it runs.
pub fn exec(
    work: &Work,
    draft: Draft,
    source: &Source,
    input: impl FnOnce() -> Result<Input>,
    pass: &mut dyn FnMut(Stream, &[u8]),
) -> Result<Execution> {
    let solution = source.path.to_string_lossy().into_owned();
    require_toolchain(work, &solution, source)?;
    let prepared = work.prepare(draft)?;
    let mut warnings = prepared.problem.warnings.clone();
    let (result, end) = match prepared.build(source)? {
        Ok(program) => {
            let run = prepared.executor.run_unchecked(&program, input()?, pass)?;
            if run.lost_errors {
                let limit = show_size(prepared.problem.output_limit);
                warnings.push(format!("standard error was cut at the output limit of {limit}"));
            }
            (run.result, Some(run.end))
        }
        Err(words) => {
            let hint = source.hint_at_compile_error(&words);
            (CaseResult { hint, ..CaseResult::unmeasured("", Verdict::CE, &words) }, None)
        }
    };
    Ok(Execution {
        solution,
        verdict: result.verdict,
        message: result.message,
        hint: result.hint,
        exit_code: end.and_then(End::exit_code),
        signal: end.and_then(End::signal),
        cpu_ms: result.cpu_ms,
        wall_ms: result.wall_ms,
        memory_kib: result.memory_kib,
        warnings,
        stdout: String::new(),
        stderr: String::new(),
    })
}

impl Execution {
    pub fn exit(&self) -> Exit {
        Exit::of(self.verdict == Verdict::JE, self.verdict != Verdict::AC)
    }
}
