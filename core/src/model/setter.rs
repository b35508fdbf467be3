//! The setter's side of a problem: its rules for sources, its solutions and its validators.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::{Case, Expectation, JuryProgram, Limits};

/// What a problem asks of a submission's source, and the files that it adds to it.
#[derive(Clone, Debug, Default)]
pub struct SubmissionRules {
    /// Absent where all are allowed.
    pub languages: Option<Vec<String>>,
    pub max_bytes: Option<u64>,
    /// By language, or `default`: a folder whose files join each submission, and replace its own of
    /// the same name. A source among them that is named `main` starts the program.
    pub included: BTreeMap<String, PathBuf>,
    /// By language: the files that are built with each submission. The first starts the program.
    /// If there are any, a language that has none is not allowed.
    pub graders: BTreeMap<String, Vec<PathBuf>>,
    /// The name of the submission's file beside a grader, without its ending.
    pub solution_name: Option<String>,
    /// By language: another such name.
    pub solution_names: BTreeMap<String, String>,
    /// By language: more words for the compiler of a submission, such as `-DEVAL`.
    pub flags: BTreeMap<String, Vec<String>>,
    /// By language: the template that wraps an answer which is a bare function.
    pub drivers: BTreeMap<String, PathBuf>,
    /// Judges the submission's files, in each case of the kind `SourceReview`.
    pub source_checker: Option<JuryProgram>,
}

/// The programs with which the setter makes and checks the problem. Judging needs none of them.
#[derive(Clone, Debug, Default)]
pub struct Setter {
    pub reference: Option<PathBuf>,
    /// For a problem that can be checked with no reference: what to say if a command needs one.
    pub no_reference: Option<&'static str>,
    /// Why `regen` must leave the expected outputs alone.
    pub fixed_answers: Option<&'static str>,
    /// The solutions that `check` judges, the reference first.
    pub solutions: Vec<Solution>,
    /// The folder that the solutions' labels are relative to.
    pub home: PathBuf,
    pub validators: Vec<Validator>,
    /// Each reads an answer, and has the input in the file `ANSWERED_INPUT`.
    pub answer_validators: Vec<Validator>,
    pub validator_tests: Vec<ValidatorTest>,
    /// By program: the files that it finds in its working folder.
    pub program_files: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// In place of the usual limit on a generator, and on a solution that makes an answer.
    pub generator_time: Option<Duration>,
    /// Makes a random input from a seed.
    pub generator: Option<PathBuf>,
    pub input_framing: Framing,
}

impl Setter {
    pub const ANSWERED_INPUT: &str = "testcase.in";

    pub fn generator_time(&self) -> Duration {
        self.generator_time.unwrap_or(Limits::JURY_TIME)
    }
}

/// What a package does to each input that a `Recipe` makes.
#[derive(Clone, Debug, Default)]
pub struct Framing {
    pub header: Vec<u8>,
    pub footer: Vec<u8>,
    /// Whether CRLF becomes LF.
    pub has_unix_lines: bool,
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub source: PathBuf,
    pub args: Vec<String>,
    /// The exit codes that mean valid.
    pub valid: &'static [i32],
}

/// An input for the validators, or an output for the checker, whose validity the setter declares.
#[derive(Clone, Debug)]
pub struct ValidatorTest {
    pub case: Case,
    /// The output for the checker. If absent, the test is of the case's input.
    pub output: Option<PathBuf>,
    /// The output is the case's answer, which the answer validators read first.
    pub is_of_answer: bool,
    pub is_valid: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// The path as the setter wrote it.
    pub label: String,
    pub source: PathBuf,
    pub expectation: Expectation,
}

impl Validator {
    /// One that takes no arguments, and exits with 0 or 42 on a valid input.
    pub fn plain(source: PathBuf) -> Self {
        Self { source, args: Vec::new(), valid: &[0, 42] }
    }
}
