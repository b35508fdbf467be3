//! One test case: where its files are, how they are made, and how it is run and validated.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use serde::Serialize;

use super::Validator;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// The expected output, or where `regen` would put it.
    pub answer: PathBuf,
    pub has_input: bool,
    pub has_answer: bool,
    /// Whether a contestant may see it.
    pub is_sample: bool,
    pub recipe: Option<Arc<Recipe>>,
    pub answerer: Answerer,
    /// If absent, each validator runs once on the input, with the validator's own arguments.
    pub input_runs: Option<Vec<ValidatorRun>>,
    /// The same, for the validators of the answer.
    pub answer_runs: Option<Vec<ValidatorRun>>,
    pub options: Arc<CaseOptions>,
}

/// How a case's input is made.
#[derive(Debug)]
pub enum Recipe {
    /// From a file that a package holds, but not in the form that programs must get.
    Copied(PathBuf),
    Generated(GeneratorCall, GeneratorOutput),
}

/// Where a generator leaves the input.
#[derive(Debug, Serialize)]
pub enum GeneratorOutput {
    Printed,
    File(String),
    /// In `STEM.in`, or else printed. Files of that stem with these endings go beside the input.
    Files {
        stem: &'static str,
        endings: &'static [&'static str],
    },
}

/// Who makes the answer of a package's case that has none, and whose generator has written none.
#[derive(Clone, Debug, Default)]
pub enum Answerer {
    #[default]
    Reference,
    Solution(PathBuf),
    /// Only its generator can.
    Generator,
    /// It is an empty file.
    Empty,
    /// It needs none.
    Nobody,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct GeneratorCall {
    pub generator: PathBuf,
    pub args: Vec<String>,
    pub seed: Option<Seed>,
}

/// What `PLACEHOLDER` stands for in a generator's arguments. After a failure, the next number is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Seed {
    pub first: u32,
    pub tries: u32,
}

impl Seed {
    pub const PLACEHOLDER: &str = "{seed}";
    pub const BOUND: u32 = 1 << 31;
}

impl GeneratorCall {
    /// The arguments of each try.
    pub fn tries(&self) -> impl Iterator<Item = Vec<String>> {
        (0..self.seed.map_or(1, |seed| seed.tries)).map(|count| {
            let seed = self.seed.map(|seed| ((seed.first + count) % Seed::BOUND).to_string());
            let seed = seed.as_deref().unwrap_or(Seed::PLACEHOLDER);
            self.args.iter().map(|arg| arg.replace(Seed::PLACEHOLDER, seed)).collect()
        })
    }
}

/// The file of a case that a validator reads.
#[derive(Clone, Copy)]
pub enum Subject {
    Input,
    Answer,
}

#[derive(Clone, Debug, Serialize)]
pub struct ValidatorRun {
    /// A validator's file name, with or without its ending. If absent, the run is for every
    /// validator that no other run of the case names.
    pub validator: Option<String>,
    /// The group that asks for the run.
    pub group: Option<String>,
    pub args: Vec<String>,
}

/// How a submission is run on one case. All of it goes into the key of a stored result.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseOptions {
    pub kind: CaseKind,
    /// The submission's arguments.
    pub args: Vec<String>,
    /// A folder whose files are copied to where the submission runs. A key holds their content.
    #[serde(skip)]
    pub files_folder: Option<PathBuf>,
    /// More files and folders for that place, each under its own name.
    #[serde(skip)]
    pub shared_files: Vec<PathBuf>,
    /// The one with which the submission is to end.
    pub exit_code: u8,
    /// By language: the arguments with which its runner picks this unit test.
    pub test_args: BTreeMap<String, Vec<String>>,
    pub checking: Checking,
    /// The result is to hold up to this many bytes of the output. Such a result is never stored.
    pub kept_output: Option<u64>,
    /// With `kept_output`: files of the working folder that the result is to hold, in as many bytes
    /// again. Each has the name to report, and a path with no `..`.
    pub fetched_files: Vec<(String, PathBuf)>,
    /// Standard error goes to standard output.
    pub merges_stderr: bool,
    /// It gets no overtime, and a TLE is not run again.
    pub stops_at_limit: bool,
    /// In bytes, where it is to be less than the memory limit.
    pub stack_limit: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum CaseKind {
    #[default]
    Checked,
    /// Any output is right, if the program ends well.
    Unchecked,
    /// It has no expected output. Its output is shown, and if the program ends well it does not count.
    Shown,
    /// It is a unit test, and has no files.
    Test,
    /// The submission is not run: `SubmissionRules::source_checker` reads its files.
    SourceReview,
}

/// What the setter's checker or interactor is told on one case, and how its score is read.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Checking {
    /// They follow the program's own arguments.
    pub args: Vec<String>,
    /// The score that means full marks, in place of the program's own `max_points`.
    pub max_points: Option<f64>,
    /// For a test worth 0 points, whose full marks are what the checker gives the jury's answer: the
    /// full marks to assume if it gives that answer no score.
    pub fallback_points: Option<f64>,
    /// An accepted output earns all of the case's points, whatever score the program gives.
    pub ignores_score: bool,
    pub score_file: ScoreFile,
}

/// The meaning of the score that a checker leaves in a file. Except under `Lenient` and `Free`, a
/// checker that rejects an output and also scores it has failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreFile {
    /// Points out of `max_points`.
    #[default]
    Lenient,
    /// Points out of `max_points`.
    Bounded,
    /// A share of the case's points, from 0 to 1.
    Share,
    /// Any number from 0. An accepted output must get one.
    Unbounded,
    /// The checker must give no score.
    Forbidden,
    /// Any number. This also applies to the points that a testlib checker prints.
    Free,
}

impl Case {
    /// With `answer` absent, the case has no expected output yet.
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        static USUAL: LazyLock<Case> = LazyLock::new(Case::default);
        let (has_answer, has_input) = (answer.is_some(), true);
        let answer = answer.unwrap_or_else(|| input.with_extension("out"));
        // A clone shares its options.
        Self { name, input, answer, has_input, has_answer, ..USUAL.clone() }
    }

    pub fn reviews_source(&self) -> bool {
        self.options.kind == CaseKind::SourceReview
    }

    /// Whether this case has arguments, files or an exit code of its own, besides the input.
    pub fn gives_more_than_input(&self) -> bool {
        let options = &self.options;
        !options.args.is_empty() || options.files_folder.is_some() || options.exit_code != 0
    }

    pub fn options_mut(&mut self) -> &mut CaseOptions {
        Arc::make_mut(&mut self.options)
    }

    /// The arguments of each different run of a validator, with the group that a complaint should name.
    pub fn runs_of(
        &self,
        subject: Subject,
        validator: &Validator,
    ) -> Vec<(Option<&str>, Vec<String>)> {
        let (listed, first_args) = match subject {
            Subject::Input => (&self.input_runs, &[][..]),
            Subject::Answer => (&self.answer_runs, &validator.args[..]),
        };
        let Some(all) = listed else { return vec![(None, validator.args.clone())] };
        let (source, mut runs) = (&validator.source, Vec::new());
        let names = [source.file_name(), source.file_stem()].map(|name| name?.to_str());
        let is_named = |name: &&str| all.iter().any(|run| run.validator.as_deref() == Some(name));
        let own_name = names.into_iter().flatten().find(is_named);
        for run in all.iter().filter(|run| run.validator.as_deref() == own_name) {
            let is_particular = run.validator.is_some() || !run.args.is_empty();
            let args = [first_args, &run.args].concat();
            if runs.iter().all(|(_, earlier)| *earlier != args) {
                runs.push((run.group.as_deref().filter(|_| is_particular), args));
            }
        }
        runs
    }
}
