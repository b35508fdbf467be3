//! The shape of problems.toml. The comments here are also the descriptions in its JSON Schema.

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::checker::{self, CheckerKind};
use crate::error::suggest;
use crate::language::Row;
use crate::model::{Protocol, Ranking, Scoring, Streams, Verdict};
use crate::spelling::{OneOrMany, Size, Terse, Time, Words};

pub const FORMAT_VERSION: i64 = 1;

/// A problem set for judge. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "problems.toml")]
pub struct ProblemSet {
    /// The format's version.
    #[schemars(range(min = 1, max = 1))]
    #[expect(dead_code, reason = "read before the rest, which may be of a later version")]
    version: Option<i64>,
    /// The problems, by ID.
    #[serde(default)]
    pub problems: IndexMap<String, ProblemTable>,
    /// Changes to the language table, for all problems.
    #[serde(default)]
    pub languages: IndexMap<String, Row>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProblemTable {
    /// The name that reports show.
    pub title: Option<String>,
    /// CPU time for each case; 2 s by default.
    pub time_limit: Option<Time>,
    /// Time on the clock for a program that sleeps or waits; three times `time_limit` plus 1 s by default.
    pub idle_limit: Option<Time>,
    /// Peak resident memory; 256 MiB by default.
    pub memory_limit: Option<Size>,
    /// 64 MiB by default.
    pub output_limit: Option<Size>,
    /// The file that solutions read, in place of standard input.
    pub input_file: Option<String>,
    /// The file that solutions write, in place of standard output.
    pub output_file: Option<String>,
    /// Files and folders that every case has in its working folder.
    pub files: Option<OneOrMany<String>>,
    /// Makes a submission a function of this name. An input holds its arguments, one JSON value a line.
    pub function: Option<String>,
    /// From a language to a file of unit tests, which are then the cases, and any files that it needs.
    #[serde(default)]
    pub tests: IndexMap<String, OneOrMany<String>>,
    /// "lines" by default, or "json" for a function.
    pub checker: Option<Terse<CheckerName, CheckerTable>>,
    /// Makes the problem interactive, or with kind "cms" a communication task.
    pub interactor: Option<InteractorTable>,
    /// The most runs on one case. A kattis checker or interactor asks for each further one.
    #[schemars(range(min = 1, max = 1000))]
    pub passes: Option<u32>,
    /// A submission is no program, but a folder or zip with an output for each case.
    #[serde(default)]
    pub output_only: bool,
    /// From a language to the files that are built with each submission. The first starts the program.
    #[serde(default)]
    pub graders: IndexMap<String, OneOrMany<String>>,
    /// The name of a submission's file beside a grader or for tests to import, without its ending; "solution" by default.
    pub solution_name: Option<String>,
    /// More folders in which the setter's programs find their headers.
    pub include: Option<OneOrMany<String>>,
    /// The statement, in Markdown; solutions/ID/README.md by default.
    pub statement: Option<String>,
    /// The solution that makes the expected outputs.
    pub reference: Option<String>,
    /// Reads an input on standard input, and exits with 0 or 42 if it is valid.
    pub validator: Option<OneOrMany<String>>,
    /// The folder of the cases; testdata/ID by default.
    pub cases: Option<String>,
    /// Folders or globs of the cases that a contestant may see.
    pub samples: Option<OneOrMany<String>>,
    /// Prints an input. `stress` gives it a seed, and `regen` the arguments under `generate`.
    pub generator: Option<String>,
    /// The cases that `regen` makes: from a case's name to the generator's arguments.
    #[serde(default)]
    pub generate: IndexMap<String, Terse<Words, RecipeTable>>,
    /// Subtasks, by name.
    #[serde(default)]
    pub groups: IndexMap<String, GroupTable>,
    /// From a solution's path to the verdict, score or verdicts by group that it must get.
    #[serde(default)]
    pub expect: IndexMap<String, Terse<OneOrMany<Verdict>, ExpectTable>>,
    /// How `judge run` orders the sources.
    pub ranking: Option<Ranking>,
    /// How much the problem counts in the total of `judge grade`; 1 by default.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub weight: Option<f64>,
    /// From a language to the template that wraps an answer under `--function`.
    #[serde(default)]
    pub drivers: IndexMap<String, String>,
    /// Changes to the language table, for this problem.
    #[serde(default)]
    pub languages: IndexMap<String, Row>,
}

/// One of `checker::KINDS`, by its name.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct CheckerName(pub &'static CheckerKind);

impl Default for CheckerName {
    fn default() -> Self {
        Self(&checker::text::LINES)
    }
}

impl TryFrom<String> for CheckerName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let names = checker::KINDS.iter().map(|kind| kind.name);
        checker::kind(&name)
            .map(Self)
            .ok_or_else(|| format!("unknown value `{name}`; {}", suggest(&name, names)))
    }
}

impl JsonSchema for CheckerName {
    fn schema_name() -> Cow<'static, str> {
        "CheckerKind".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let choice = |kind: &CheckerKind| json_schema!({ "type": "string", "const": kind.name, "description": kind.about });
        json_schema!({ "oneOf": checker::KINDS.iter().map(choice).collect::<Vec<_>>() })
    }
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckerTable {
    pub kind: CheckerName,
    /// For float, numbers, json and token-lines: the absolute or relative error permitted; for float 1e-6 by default.
    pub tolerance: Option<f64>,
    /// For json: whether the items of the outermost list may come in any order.
    pub any_order: Option<bool>,
    /// For lines, tokens, float and regex: whether the letters A to Z match in either case.
    pub ignore_case: Option<bool>,
    /// For testlib, kattis and cms: a file, or a folder of them.
    pub source: Option<String>,
    /// For those: more arguments.
    pub args: Option<Words>,
    /// For those: the points that mean a full score; 1 by default.
    pub max_points: Option<f64>,
    /// For distribution: how often a program runs on each case; 1 by default.
    pub runs: Option<u32>,
    /// For distribution: a program that turns a run's output into draws.
    pub statistic: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InteractorTable {
    pub kind: Protocol,
    /// A file, or a folder of them.
    pub source: String,
    /// More arguments.
    pub args: Option<Words>,
    /// The points that mean a full score; 1 by default.
    pub max_points: Option<f64>,
    /// For cms: how many processes of the submission run at once; 1 by default.
    #[schemars(range(min = 1, max = 16))]
    pub processes: Option<u32>,
    /// For cms: how they reach the manager; "fifo" by default.
    pub streams: Option<Streams>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeTable {
    /// In place of the problem's generator.
    pub generator: Option<String>,
    pub args: Option<Words>,
    /// Makes so many cases, with `{n}` in the name and the arguments standing for 1, 2, 3…
    #[schemars(range(min = 1, max = 100_000))]
    pub count: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub points: f64,
    /// Folders or globs among the names of the cases; by default the folder with the group's name.
    pub cases: Option<OneOrMany<String>>,
    pub scoring: Option<Scoring>,
    /// Earlier groups that must be passed for this one to earn anything.
    pub depends_on: Option<OneOrMany<String>>,
    /// Arguments with which each validator checks each of the group's cases.
    pub validator_args: Option<Words>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectTable {
    /// Some case gets this, and the rest this or AC.
    pub verdict: Option<OneOrMany<Verdict>>,
    /// From 0 to 100.
    pub score: Option<f64>,
    /// From a group's name to its verdict.
    #[serde(default)]
    pub groups: IndexMap<String, OneOrMany<Verdict>>,
}
