//! Turns the results of cases into a score from 0 to 100.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, Graded, Grades, ScoreTree, SolutionResult, Verdict, verdict_of};
use crate::units::rounded;

/// A subtask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Earlier groups, all of whose cases must be accepted for this one to earn anything.
    pub depends_on: Vec<String>,
    /// Names, in natural order.
    pub cases: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// All the points if every case is accepted, else none.
    #[default]
    All,
    /// Each case earns its equal share of the points.
    Sum,
    /// The points times the lowest score of a case.
    Min,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    /// That of its first failing case; absent if none failed but some were not judged.
    pub verdict: Option<Verdict>,
    pub points: f64,
    pub max_points: f64,
    /// The group it depends on that was not passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<String>,
}

/// A case that was not judged earns nothing.
pub fn score(cases: &[CaseResult], case_count: usize, groups: &[Group]) -> (f64, Vec<GroupResult>) {
    let results = score_groups(cases, groups);
    let most: f64 = groups.iter().map(|group| group.points).sum();
    let score = match most > 0.0 {
        true => 100.0 * results.iter().map(|group| group.points).sum::<f64>() / most,
        false => cases.iter().map(|case| case.score).sum::<f64>() / case_count.max(1) as f64,
    };
    (rounded(score, 6), results)
}

fn score_groups(cases: &[CaseResult], groups: &[Group]) -> Vec<GroupResult> {
    let mut results: Vec<GroupResult> = Vec::new();
    if groups.is_empty() {
        return results;
    }
    let by_name: HashMap<&String, &CaseResult> =
        cases.iter().map(|case| (&case.name, case)).collect();
    for group in groups {
        let members: Vec<Option<&CaseResult>> =
            group.cases.iter().map(|name| by_name.get(name).copied()).collect();
        let failure = members
            .iter()
            .flatten()
            .map(|case| case.verdict)
            .find(|verdict| *verdict != Verdict::AC);
        let verdict = failure.or(members.iter().all(Option::is_some).then_some(Verdict::AC));
        let shares = members.iter().map(|case| case.map_or(0.0, |case| case.score / 100.0));
        let share = match group.scoring {
            Scoring::All => f64::from(verdict == Some(Verdict::AC)),
            Scoring::Sum => shares.sum::<f64>() / members.len().max(1) as f64,
            Scoring::Min => shares.fold(1.0, f64::min),
        };
        let is_blocking = |earlier: &&GroupResult| {
            group.depends_on.contains(&earlier.name)
                && (earlier.verdict != Some(Verdict::AC) || earlier.blocked_by.is_some())
        };
        let blocked_by = results.iter().find(is_blocking).map(|earlier| earlier.name.clone());
        let points = if blocked_by.is_some() { 0.0 } else { rounded(share * group.points, 9) };
        let name = group.name.clone();
        results.push(GroupResult { name, verdict, points, max_points: group.points, blocked_by });
    }
    results
}

impl SolutionResult {
    /// Takes its verdict, score and groups' points from `tree`, and gives the cases that count.
    /// What the setter's program ruled must be in `grades` already.
    pub(super) fn score_by<'a>(&mut self, tree: &'a ScoreTree, complete: bool) -> HashSet<&'a str> {
        if self.message.is_some() {
            return HashSet::new();
        }
        let ruled: Grades = std::mem::take(&mut self.grades);
        let Graded { grades, counted, blocked, lacks_a_case, fault, .. } =
            tree.grade(&self.cases, &mut |group, _, _| ruled.get(group).copied());
        let whole = grades[&tree.root.name];
        for group in &mut self.groups {
            let grade = grades.get(&group.name).filter(|grade| grade.is_accepted());
            group.points = grade.map_or(0.0, |grade| grade.points);
            group.blocked_by = blocked.get(group.name.as_str()).map(|name| (*name).to_owned());
        }
        let percentage = tree.percentage(whole);
        let accepted = self.cases.iter().filter(|case| case.score > 0.0).count();
        let by_cases = 100.0 * accepted as f64 / tree.root.case_names().len().max(1) as f64;
        self.score = percentage.unwrap_or(rounded(by_cases, 6));
        self.points = whole.is_accepted().then_some(whole.points);
        let counts =
            |case: &&CaseResult| case.verdict == Verdict::JE || counted.contains(&*case.name);
        let mut verdicts = self.cases.iter().filter(counts).map(|case| case.verdict);
        self.verdict = match verdicts.find(|verdict| *verdict != Verdict::AC) {
            Some(failure) => failure,
            None if lacks_a_case || !complete => verdict_of(&self.cases),
            None if whole.is_accepted() && percentage.is_some_and(|own| own < 100.0) => Verdict::PA,
            None => whole.verdict,
        };
        self.grades = grades;
        if let Some(fault) = fault.filter(|_| complete && !lacks_a_case) {
            (self.verdict, self.message, self.judge_failed) = (Verdict::JE, Some(fault), true);
            (self.score, self.points, self.cases) = (0.0, None, Vec::new());
        }
        counted
    }
}
