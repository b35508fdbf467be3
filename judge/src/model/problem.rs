//! A problem, however it was described. `formats` makes these; no later stage asks from what.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Batch, Case, CheckerSpec, Expectation, Group, JuryProgram, MarginRule, ScoreTree, Task,
};
use crate::units::MIB;

#[derive(Clone, Debug)]
pub struct Problem {
    /// What `judge run` takes to find it again.
    pub id: String,
    pub title: String,
    pub time_limit: Duration,
    /// The time limit is yet to be derived from the solutions, as a multiple of this.
    pub time_limit_step: Option<Duration>,
    /// The limit on the clock, in place of the one that follows from the time limit.
    pub idle_limit: Option<Duration>,
    pub margin_rule: MarginRule,
    pub memory_limit: u64,
    pub output_limit: u64,
    pub task: Task,
    pub cases_folder: PathBuf,
    /// In natural order.
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    /// Where there is one, it gives the score, and `groups` are those of its groups to list.
    pub score_tree: Option<ScoreTree>,
    /// For a checker or an interactor, in place of the time that follows from the time limit.
    pub jury_time: Option<Duration>,
    pub ranking: Ranking,
    /// Each case's result holds the standard error, whatever its verdict.
    pub shows_stderr: bool,
    /// In the total of a gradebook.
    pub weight: f64,
    pub submission_rules: SubmissionRules,
    /// More folders in which the setter's programs find their headers.
    pub include: Vec<PathBuf>,
    pub setter: Setter,
    /// What the user should hear of, though it changes no verdict.
    pub warnings: Vec<String>,
}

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
    /// By language: more words for the compiler of a submission, such as `-DEVAL`.
    pub flags: BTreeMap<String, Vec<String>>,
    /// By language: the template that wraps an answer which is a bare function.
    pub drivers: BTreeMap<String, PathBuf>,
    /// Rules on the submission's files, in each case that `reviews_source`.
    pub source_checker: Option<JuryProgram>,
}

/// The programs with which the setter makes and checks the problem. Judging needs none of them.
#[derive(Clone, Debug, Default)]
pub struct Setter {
    pub reference: Option<PathBuf>,
    /// Why there may be no reference, in a problem that can be checked without one.
    pub no_reference: Option<&'static str>,
    /// Why `regen` must leave the expected outputs alone.
    pub fixed_answers: Option<&'static str>,
    /// The solutions that `check` judges, the reference first.
    pub solutions: Vec<Solution>,
    /// The folder that their labels are relative to.
    pub home: PathBuf,
    pub validators: Vec<Validator>,
    pub validator_tests: Vec<ValidatorTest>,
    /// Makes a random input from a seed.
    pub generator: Option<PathBuf>,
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
    /// Without one, it is the case's input that is tried.
    pub output: Option<PathBuf>,
    pub is_valid: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// The path as the setter wrote it.
    pub label: String,
    pub source: PathBuf,
    pub expectation: Expectation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// The highest score is best.
    #[default]
    Score,
    /// The shortest accepted source is best.
    Bytes,
}

impl Validator {
    /// With no arguments. It may say that an input is valid as testlib or as Kattis does.
    pub fn plain(source: PathBuf) -> Self {
        Self { source, args: Vec::new(), valid: &[0, 42] }
    }
}

impl Problem {
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
    pub const DEFAULT_MEMORY_LIMIT: u64 = 256 * MIB;
    /// The time limit until one is derived.
    pub const LONGEST_DERIVED: Duration = Duration::from_secs(30);

    /// With the default of everything.
    pub fn new(id: &str, cases_folder: PathBuf, cases: Vec<Case>) -> Self {
        Self {
            id: id.to_owned(),
            title: id.to_owned(),
            time_limit: Self::DEFAULT_TIME_LIMIT,
            time_limit_step: None,
            idle_limit: None,
            margin_rule: MarginRule::default(),
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
            output_limit: 64 * MIB,
            task: Task::Batch(Batch::checked_by(CheckerSpec::of("lines"))),
            cases_folder,
            cases,
            groups: Vec::new(),
            score_tree: None,
            jury_time: None,
            ranking: Ranking::default(),
            shows_stderr: false,
            weight: 1.0,
            submission_rules: SubmissionRules::default(),
            include: Vec::new(),
            setter: Setter::default(),
            warnings: Vec::new(),
        }
    }
}
