//! The one value that every report is a view of. Its JSON is a contract: add fields, change none.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Group, MarginRule, Margins, PlanSummary, ScoreTree, Shard, SolutionResult, Tier, Verdict,
    alike_groups,
};
use crate::error::Exit;

pub const REPORT_VERSION: u32 = 1;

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
    pub margins: Vec<Margins>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Present only in a shard's report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanSummary>,
    /// Whether the submissions are a class's, which a terminal shows as a table.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub class: bool,
    /// Only a part of a `check` was asked for, so it does not show that all is as declared.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The packages of a contest that could not be checked. A warning says why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<String>,
    /// From a problem's ID to the range of `results` that are its own.
    #[serde(skip)]
    spans: HashMap<String, Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Judges contestants' submissions, and passes if all are accepted.
    Run,
    /// Judges the setter's solutions, and passes if all are as declared.
    Check,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemSummary {
    pub id: String,
    pub title: String,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// How many cases were to be judged, in all shards together.
    pub case_count: usize,
    pub ranking: Ranking,
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_tree: Option<ScoreTree>,
    /// The flags that `judge run` needs to judge a source in the same way again.
    pub flags: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub margin_rule: MarginRule,
    /// The solutions that are folders, which `judge run` takes with `--program`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub left_out: LeftOut,
}

/// How many of a problem's cases and solutions a partial `check` does not judge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub cases: usize,
    pub solutions: usize,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Report {
    /// With no results yet.
    pub fn new(command: Purpose, sandbox: Tier, shard: Option<Shard>) -> Self {
        Self {
            version: REPORT_VERSION,
            sandbox,
            command,
            problems: Vec::new(),
            results: Vec::new(),
            warnings: Vec::new(),
            margins: Vec::new(),
            shard,
            plan: None,
            class: false,
            partial: false,
            unchecked: Vec::new(),
            spans: HashMap::new(),
        }
    }

    /// Results come problem by problem.
    pub fn add(&mut self, mut result: SolutionResult) {
        // A declared failure or score may rest on a case that was not judged.
        if self.partial
            && result.message.is_none()
            && let Some(problem) = self.problems.iter().find(|own| own.id == result.problem)
            && (problem.left_out.cases > 0 || result.cases.len() < problem.case_count)
        {
            result = result.scored(problem, false);
        }
        let place = self.results.len();
        self.spans.entry(result.problem.clone()).or_insert(place..place).end = place + 1;
        self.results.push(result);
    }

    /// Once all results are in, adds the time margins and their warnings, and puts golf in order.
    pub fn finish(&mut self) {
        self.margins =
            self.problems.iter().filter_map(|problem| self.margins_of(problem)).collect();
        let mut warnings: IndexSet<String> = self.warnings.drain(..).collect();
        warnings.extend(self.margins.iter().flat_map(Margins::warnings));
        for problem in self.problems.iter().filter(|_| self.is_whole_check()) {
            warnings.extend(alike_groups::warnings(problem, self.results_of(problem).as_slice()));
        }
        for problem in &self.problems {
            let results = self.results_of(problem).as_slice();
            // A whole check has the reference first.
            let reference = results.first().filter(|_| self.is_whole_check());
            warnings.extend(super::caution::warnings(&problem.id, results, reference));
        }
        self.warnings.extend(warnings);
        // Shards keep the order given, so that they line up.
        if self.command == Purpose::Run && self.shard.is_none() {
            let golf = self.problems.iter().filter(|problem| problem.ranking == Ranking::Bytes);
            for span in golf.filter_map(|problem| self.spans.get(&problem.id)) {
                self.results[span.clone()].sort_by_key(|result| {
                    if result.verdict == Verdict::AC { result.source_bytes } else { u64::MAX }
                });
            }
        }
    }

    /// Only a whole `check` has margins: a shard may lack any solution's slowest case.
    pub fn margins_of(&self, problem: &ProblemSummary) -> Option<Margins> {
        self.is_whole_check().then(|| Margins::of(problem, self.results_of(problem).as_slice()))
    }

    fn is_whole_check(&self) -> bool {
        self.command == Purpose::Check && Shard::is_whole(self.shard) && !self.partial
    }

    /// A problem's results, in the report's order.
    pub fn results_of(&self, problem: &ProblemSummary) -> std::slice::Iter<'_, SolutionResult> {
        self.results[self.spans.get(&problem.id).cloned().unwrap_or_default()].iter()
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
            let by_score = (!is_accepted, Reverse(result.score.to_bits()));
            let by_tree =
                problem.score_tree.as_ref().and_then(|tree| tree.shortfall(result.points));
            (by_tree, by_score, is_golf.then_some(result.source_bytes))
        };
        standings.sort_by_key(|(_, result)| (standing(result), result.message.is_some()));
        for place in 0..standings.len() {
            let is_tied =
                place > 0 && standing(standings[place - 1].1) == standing(standings[place].1);
            standings[place].0 = if is_tied { standings[place - 1].0 } else { place + 1 };
        }
        standings
    }

    pub fn exit(&self) -> Exit {
        let least = if self.unchecked.is_empty() { Exit::Passed } else { Exit::BadInput };
        self.results.iter().map(SolutionResult::exit).fold(least, Exit::max)
    }
}
