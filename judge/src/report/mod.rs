//! The one value that every report is a view of. Its JSON is a contract: add fields, change none.

mod class;
pub mod github;
pub mod html;
pub mod junit;
mod margins;
pub mod merge;
mod shard;
pub mod spreadsheet;
pub mod terminal;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

pub use shard::{PlanSummary, Shard};

use crate::expectation::Expectation;
use crate::model::{Evidence, Tier, Verdict};
use crate::printable::printable;
use crate::problem::{Problem, Ranking};
use crate::score::{Group, GroupResult, score};
use crate::units::{KIB, counted, show_ms, show_size};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub sandbox: Tier,
    pub command: Purpose,
    pub problems: Vec<ProblemSummary>,
    pub results: Vec<SolutionResult>,
    pub warnings: Vec<String>,
    /// For each problem of a whole `check`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub margins: Vec<margins::Margins>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Only a shard has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanSummary>,
    /// Whether the submissions are a class's, which a terminal shows as a table.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub class: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Passes if all are accepted.
    Run,
    /// Passes if all are as declared.
    Check,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemSummary {
    pub id: String,
    pub title: String,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// How many cases were to be judged, in all shards together.
    pub case_count: usize,
    pub ranking: Ranking,
    pub groups: Vec<Group>,
    /// What follows `judge run` and a source to judge it in the same way.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SolutionResult {
    pub problem: String,
    /// The path as given.
    pub solution: String,
    pub verdict: Verdict,
    pub score: f64,
    pub source_bytes: u64,
    pub language: Option<String>,
    /// With the language's allowance.
    pub time_limit_ms: f64,
    /// The part of that which does not grow with the problem's limit.
    #[serde(default)]
    pub extra_time_ms: f64,
    pub memory_limit_kib: u64,
    /// Why no case was run: the compiler's words (CE), or a missing toolchain (JE).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// That JE is the judge's own failure, such as a compiler that was killed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub judge_failed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Expectation>,
    /// How it departs from `expected`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surprise: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// In natural order.
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub cached: bool,
    pub message: String,
    /// From 0 to 100.
    pub score: f64,
    /// The path of a failing case's input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Details>>,
}

/// Short, printable excerpts of a failing run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    /// Its end.
    pub stderr: String,
    pub input_start: String,
    pub expected_start: Option<String>,
    pub output_start: Option<String>,
}

impl Report {
    pub fn new(
        command: Purpose,
        sandbox: Tier,
        problems: &[Problem],
        results: Vec<SolutionResult>,
        shard: Option<Shard>,
    ) -> Self {
        let warnings = problems.iter().flat_map(|problem| problem.warnings.clone()).collect();
        let problems = problems.iter().map(ProblemSummary::of).collect();
        let mut report = Self {
            version: FORMAT_VERSION,
            sandbox,
            command,
            problems,
            results,
            warnings,
            margins: Vec::new(),
            shard,
            plan: None,
            class: false,
        };
        report.settle();
        report
    }

    /// A problem's results, in the report's order.
    pub fn results_of(&self, problem: &ProblemSummary) -> impl Iterator<Item = &SolutionResult> {
        self.results.iter().filter(|result| result.problem == problem.id)
    }

    /// Every result with its problem.
    pub fn rows(&self) -> impl Iterator<Item = (&ProblemSummary, &SolutionResult)> {
        let problems = self.problems.iter();
        problems.flat_map(|problem| self.results_of(problem).map(move |result| (problem, result)))
    }

    /// A problem's results with their ranks, from 1: for `run` the best first, and for `check` as
    /// declared. Equals share a rank. Time breaks no tie, as it differs from run to run.
    pub fn standings(&self, problem: &ProblemSummary) -> Vec<(usize, &SolutionResult)> {
        let mut standings: Vec<_> = (1..).zip(self.results_of(problem)).collect();
        if self.command == Purpose::Check {
            return standings;
        }
        let standing = |result: &SolutionResult| {
            let is_accepted = result.verdict == Verdict::AC;
            let is_golf = is_accepted && problem.ranking == Ranking::Bytes;
            // The bits of a number from 0 up are in the number's order.
            (!is_accepted, Reverse(result.score.to_bits()), is_golf.then_some(result.source_bytes))
        };
        standings.sort_by_key(|(_, result)| (standing(result), result.message.is_some()));
        for place in 0..standings.len() {
            let is_tied =
                place > 0 && standing(standings[place - 1].1) == standing(standings[place].1);
            standings[place].0 = if is_tied { standings[place - 1].0 } else { place + 1 };
        }
        standings
    }

    /// "2 of 3 solutions accepted".
    pub fn headline(&self) -> String {
        let passed = self.results.iter().filter(|result| result.passed()).count();
        let goal = if self.command == Purpose::Check { "as declared" } else { "accepted" };
        format!("{passed} of {} {goal}", counted(self.results.len(), "solution"))
    }

    /// "shard 1/4, sandbox: landlock".
    pub fn circumstances(&self) -> String {
        let shard = self.shard.map(|shard| format!("shard {shard}, ")).unwrap_or_default();
        format!("{shard}sandbox: {}", self.sandbox)
    }

    /// Works out from the cases each solution's verdict, score and surprise, and golf's order.
    pub fn settle(&mut self) {
        for result in &mut self.results {
            let Some(problem) = self.problems.iter().find(|problem| problem.id == result.problem)
            else {
                continue;
            };
            if result.message.is_none() {
                result.verdict = result.first_failure().map_or(Verdict::AC, |case| case.verdict);
            }
            (result.score, result.groups) =
                score(&result.cases, problem.case_count, &problem.groups);
            let complete = self.shard.is_none_or(|shard| shard.count == 1);
            result.surprise = result
                .expected
                .as_ref()
                .and_then(|expected| expected.surprise(result, &problem.groups, complete));
        }
        margins::settle(self);
        // Shards keep the order given, so that they line up.
        if self.command == Purpose::Run
            && self.shard.is_none()
            && self.problems.iter().all(|problem| problem.ranking == Ranking::Bytes)
        {
            self.results.sort_by_key(|result| {
                if result.verdict == Verdict::AC { result.source_bytes } else { u64::MAX }
            });
        }
    }

    pub fn exit_code(&self) -> u8 {
        let any = |test: fn(&SolutionResult) -> bool| self.results.iter().any(test);
        if any(|result| {
            result.judge_failed || result.cases.iter().any(|case| case.verdict == Verdict::JE)
        }) {
            3
        } else if any(|result| result.verdict == Verdict::JE) {
            2
        } else {
            any(|result| !result.passed()).into()
        }
    }
}

impl ProblemSummary {
    /// "41 cases, 100 ms, 6 MiB".
    pub fn terms(&self) -> String {
        let (time, memory) = (show_ms(self.time_limit_ms), show_size(self.memory_limit_kib * KIB));
        format!("{}, {time}, {memory}", counted(self.case_count, "case"))
    }

    fn of(problem: &Problem) -> Self {
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            time_limit_ms: problem.time_limit.as_secs_f64() * 1000.0,
            memory_limit_kib: problem.memory_limit / KIB,
            case_count: problem.cases.len(),
            ranking: problem.ranking,
            groups: problem.groups.clone(),
            flags: Vec::new(),
        }
    }
}

impl SolutionResult {
    /// As declared, or accepted where nothing is declared.
    pub fn passed(&self) -> bool {
        if self.expected.is_some() { self.surprise.is_none() } else { self.verdict == Verdict::AC }
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::AC)
    }

    /// Whether a case's verdict counts against this solution: a declared failure does not.
    pub fn is_unwanted(&self, case: &CaseResult, groups: &[Group]) -> bool {
        self.expected
            .as_ref()
            .map_or(case.verdict != Verdict::AC, |expected| !expected.permits(case, groups))
    }

    pub fn accepted_cases(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::AC).count()
    }

    /// Why it did not pass, in one printable line; empty if it did.
    pub fn reason(&self, groups: &[Group]) -> String {
        if self.passed() {
            return String::new();
        }
        let first_line = |text: &str| text.lines().next().unwrap_or("").to_owned();
        let case = self.cases.iter().find(|case| self.is_unwanted(case, groups));
        printable(match (&self.message, case) {
            // A compiler often opens with where it is, not with what is wrong.
            (Some(words), _) => {
                let is_telling = |line: &&str| {
                    ["error:", "error[", "Error:", "undefined"]
                        .iter()
                        .any(|word| line.contains(word))
                };
                let line = words.lines().find(is_telling).unwrap_or(words);
                // The name stands beside the reason already.
                let rest = line
                    .strip_prefix(&self.solution)
                    .and_then(|rest| rest.strip_prefix([':', ' ']));
                first_line(rest.unwrap_or(line).trim_start())
            }
            (None, Some(case)) => format!("case {}: {}", case.name, first_line(&case.message)),
            (None, None) => self.surprise.clone().unwrap_or_default(),
        })
    }

    pub fn worst_cpu_ms(&self) -> f64 {
        self.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max)
    }

    pub fn worst_memory_kib(&self) -> u64 {
        self.cases.iter().map(|case| case.memory_kib).max().unwrap_or(0)
    }
}
