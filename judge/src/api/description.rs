//! What a contestant may know of a stored problem.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::stored::Version;
use crate::file::{start_of, without_mark};
use crate::model::{self, CaseKind, Task};
use crate::problem;
use crate::units::{KIB, ms};

const MOST_SAMPLES: usize = 10;
const MOST_SAMPLE_BYTES: usize = 4 * 1024;
const MOST_STATEMENT_BYTES: usize = 256 * 1024;
/// Where packages keep a statement in Markdown.
const STATEMENTS: [&str; 6] = [
    "statement/problem.en.md",
    "statement/problem.md",
    "problem_statement/problem.en.md",
    "problem_statement/problem.md",
    "statement/index.md",
    "statement/statement.md",
];

/// A stored problem, in brief.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Problem {
    /// What a request calls it.
    pub id: String,
    /// Its name for people.
    pub title: String,
    /// Before any language's allowance.
    pub time_limit_ms: f64,
    /// Likewise.
    pub memory_limit_kib: u64,
    /// Samples and secret cases together.
    pub case_count: usize,
    /// Its cases or its time limit come from running programs, which its first submission will do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub provisional: bool,
    /// For its setter, and not in JSON: what is odd about it, though no verdict changes.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// All that one needs to solve a stored problem.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Description {
    /// Its name and its own limits.
    #[serde(flatten)]
    pub problem: Problem,
    /// In Markdown.
    pub statement: Option<String>,
    /// The file that a program reads in place of standard input.
    pub input_file: Option<String>,
    /// The file that it writes in place of standard output.
    pub output_file: Option<String>,
    /// The function to write, where a submission is no whole program.
    pub function: Option<String>,
    /// By language, with its allowance.
    pub limits: BTreeMap<String, Limits>,
    /// The first ten.
    pub samples: Vec<Sample>,
}

/// What a program gets on each case.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Limits {
    /// CPU time.
    pub time_limit_ms: f64,
    /// Time on the clock.
    pub idle_limit_ms: f64,
    /// Peak resident memory.
    pub memory_limit_kib: u64,
}

/// A case that is no secret. A text of over 4 KiB is cut, and ends with `…`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sample {
    /// The case's.
    pub name: String,
    /// What the program is given.
    pub input: String,
    /// One output that is right.
    pub expected: Option<String>,
}

impl Problem {
    pub(super) fn of(version: &Version) -> Self {
        let (provisional, problem) = (version.is_provisional(), version.problem());
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            time_limit_ms: ms(problem.time_limit),
            memory_limit_kib: problem.memory_limit / KIB,
            case_count: problem.cases.len(),
            provisional,
            warnings: problem.warnings.clone(),
        }
    }
}

impl Limits {
    pub(super) fn of(limits: model::Limits) -> Self {
        Self {
            time_limit_ms: ms(limits.cpu),
            idle_limit_ms: ms(limits.wall),
            memory_limit_kib: limits.memory / KIB,
        }
    }
}

impl Description {
    pub(super) fn of(version: &Version) -> Self {
        let problem = version.problem();
        let (input_file, output_file, function) = match &problem.task {
            Task::Batch(task) => (task.input_file.clone(), task.output_file.clone(), None),
            Task::Function(task) => (None, None, Some(task.name.clone())),
            _ => (None, None, None),
        };
        let limits = (problem.languages.all().iter())
            .map(|language| (language.name.clone(), Limits::of(problem.limits_for(language))));
        let samples = problem.cases.iter().filter_map(|case| Sample::of(case, problem));
        Self {
            problem: Problem::of(version),
            statement: statement_of(problem)
                .and_then(|file| text_of(&file, MOST_STATEMENT_BYTES))
                .map(without_solution),
            input_file,
            output_file,
            function,
            limits: limits.collect(),
            samples: samples.take(MOST_SAMPLES).collect(),
        }
    }
}

impl Sample {
    fn of(case: &model::Case, problem: &problem::Problem) -> Option<Self> {
        // In a dialogue, a case's files are for the interactor.
        let is_given = problem.task.partner().is_none() && case.options.kind != CaseKind::Test;
        if !case.is_sample || !case.has_input || !is_given {
            return None;
        }
        let answer = Some(&case.answer).filter(|_| case.has_answer);
        Some(Self {
            name: case.name.clone(),
            input: text_of(&case.input, MOST_SAMPLE_BYTES)?,
            expected: answer.and_then(|answer| text_of(answer, MOST_SAMPLE_BYTES)),
        })
    }
}

/// A link that leads out of a package is passed over.
fn statement_of(problem: &problem::Problem) -> Option<PathBuf> {
    let Some(package) = &problem.package else { return problem.statement.clone() };
    let root = package.canonicalize().ok()?;
    let files = problem.statement.iter().cloned().chain(STATEMENTS.map(|name| package.join(name)));
    let mut files = files.filter_map(|file| file.canonicalize().ok());
    files.find(|file| file.starts_with(&root) && file.is_file())
}

/// A problem's README may go on to say how to solve it.
fn without_solution(text: String) -> String {
    let tells_how = |line: &str| {
        let heading = line.trim_start_matches('#').trim().to_lowercase();
        line.starts_with("##") && ["approach", "solution", "editorial"].contains(&&*heading)
    };
    text.split_inclusive('\n').take_while(|line| !tells_how(line)).collect()
}

fn text_of(path: &Path, most_bytes: usize) -> Option<String> {
    let start = start_of(&File::open(path).ok()?, most_bytes + 1);
    let text = String::from_utf8_lossy(without_mark(&start[..start.len().min(most_bytes)]));
    Some(text.into_owned() + if start.len() > most_bytes { "…" } else { "" })
}
