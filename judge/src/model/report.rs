//! The one value that every report is a view of. Its JSON is a contract: add fields, change none.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{
    Group, MarginRule, Margins, PlanSummary, Problem, Ranking, ScoreTree, Shard, SolutionResult,
    Tier, Verdict, alike_groups,
};
use crate::units::{KIB, counted, show_ms, show_size};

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
    /// Only a shard has one.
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
    /// Where each problem's results are.
    #[serde(skip)]
    spans: HashMap<String, Range<usize>>,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_tree: Option<ScoreTree>,
    /// What follows `judge run` and a source to judge it in the same way.
    pub flags: Vec<String>,
    #[serde(default, skip_serializing_if = "MarginRule::is_usual")]
    pub margin_rule: MarginRule,
    /// The solutions that are folders, which `judge run` takes with `--program`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    #[serde(default, skip_serializing_if = "LeftOut::is_nothing")]
    pub left_out: LeftOut,
}

/// How many of a problem's cases and solutions a partial `check` does not judge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub cases: usize,
    pub solutions: usize,
}

impl LeftOut {
    pub fn is_nothing(&self) -> bool {
        *self == Self::default()
    }
}

impl Report {
    /// With no results yet.
    pub fn new(
        command: Purpose,
        sandbox: Tier,
        problems: &[&Problem],
        shard: Option<Shard>,
    ) -> Self {
        Self {
            version: REPORT_VERSION,
            sandbox,
            command,
            problems: problems.iter().copied().map(ProblemSummary::of).collect(),
            results: Vec::new(),
            warnings: problems.iter().flat_map(|problem| problem.warnings.clone()).collect(),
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
            result = result.scored(
                problem.case_count,
                &problem.groups,
                problem.score_tree.as_ref(),
                false,
            );
        }
        let place = self.results.len();
        self.spans.entry(result.problem.clone()).or_insert(place..place).end = place + 1;
        self.results.push(result);
    }

    /// Adds what takes every result to know: the time margins, some warnings, and golf's order.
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

    /// "2 of 3 solutions accepted".
    pub fn headline(&self) -> String {
        let passed = self.results.iter().filter(|result| result.passed()).count();
        let goal = if self.command == Purpose::Check { "as declared" } else { "accepted" };
        let part = if self.partial { ", in a partial check" } else { "" };
        let unchecked = match self.unchecked.len() {
            0 => String::new(),
            count => format!("; {} not checked", counted(count, "package")),
        };
        format!("{passed} of {} {goal}{part}{unchecked}", counted(self.results.len(), "solution"))
    }

    /// "shard 1/4, sandbox: landlock".
    pub fn circumstances(&self) -> String {
        let shard = self.shard.map(|shard| format!("shard {shard}, ")).unwrap_or_default();
        format!("{shard}sandbox: {}", self.sandbox)
    }

    pub fn exit_code(&self) -> u8 {
        let any = |test: fn(&SolutionResult) -> bool| self.results.iter().any(test);
        if any(|result| {
            result.judge_failed || result.cases.iter().any(|case| case.verdict == Verdict::JE)
        }) {
            3
        } else if any(|result| result.verdict == Verdict::JE) || !self.unchecked.is_empty() {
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
        let left_out = [(self.left_out.cases, "case"), (self.left_out.solutions, "solution")];
        let left_out = left_out.into_iter().filter(|(count, _)| *count > 0);
        let left_out: Vec<String> = left_out.map(|(count, noun)| counted(count, noun)).collect();
        let terms = format!("{}, {time}, {memory}", counted(self.case_count, "case"));
        if left_out.is_empty() {
            terms
        } else {
            format!("{terms}; {} left out", left_out.join(" and "))
        }
    }

    pub fn of(problem: &Problem) -> Self {
        Self {
            id: problem.id.clone(),
            title: problem.title.clone(),
            time_limit_ms: problem.time_limit.as_secs_f64() * 1000.0,
            memory_limit_kib: problem.memory_limit / KIB,
            case_count: problem.cases.len(),
            ranking: problem.ranking,
            groups: problem.groups.clone(),
            score_tree: problem.score_tree.clone(),
            flags: Vec::new(),
            margin_rule: problem.margin_rule,
            programs: Vec::new(),
            left_out: LeftOut::default(),
        }
    }
}
