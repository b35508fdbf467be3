//! Works out a solution's score from its cases, and whether the result is as declared.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::group::node_name;
use super::{
    CaseResult, Graded, Group, GroupResult, ProblemSummary, ScoreTree, SolutionResult, Verdict,
    verdict_of,
};
use crate::units::rounded;

impl SolutionResult {
    /// A case that was not judged earns nothing. `complete` is false where only some cases were to be
    /// judged, as in a shard. The grades that the setter's scorer gave must be in `grades` already.
    pub fn scored(mut self, problem: &ProblemSummary, complete: bool) -> Self {
        // A submission that was not run earns nothing, even where a rejected group earns points.
        let nested = problem.score_tree.as_ref().filter(|_| self.message.is_none());
        let groups = self.without_unchecked(&problem.groups);
        let tree = nested.map_or_else(|| Cow::Owned(ScoreTree::of_groups(&groups)), Cow::Borrowed);
        let graded = tree.grade(&self.cases, &mut |group, _, _| self.grades.get(group).copied());
        let share = |case: &CaseResult| match tree.is_flat {
            true => case.score / 100.0,
            false => f64::from(case.score > 0.0),
        };
        let checked = problem.case_count.saturating_sub(self.unchecked_cases());
        let by_cases = self.cases.iter().map(share).sum::<f64>() / checked.max(1) as f64;
        let percentage = tree.percentage(graded.whole());
        self.score = percentage.unwrap_or(rounded(100.0 * by_cases, 6));
        self.groups = group_results(&problem.groups, &self.cases, &graded);
        let counts = |case: &CaseResult| {
            tree.is_flat || case.verdict == Verdict::JE || graded.counted.contains(&*case.name)
        };
        if !tree.is_flat {
            self.take_verdict_of_tree(&graded, counts, complete);
        }
        let permits = self.expected.as_ref().map(|expected| expected.permission(&problem.groups));
        let shows_all_failures = self.expected.is_none() && self.verdict != Verdict::AC;
        for case in &mut self.cases {
            case.is_unwanted = (counts(case) || shows_all_failures)
                && permits.as_ref().map_or(case.verdict != Verdict::AC, |permits| !permits(case));
        }
        drop(permits);
        let counted: Vec<&CaseResult> = self.cases.iter().filter(|case| counts(case)).collect();
        self.mismatch =
            self.expected.as_ref().and_then(|own| own.mismatch(&self, &counted, problem, complete));
        self
    }

    fn without_unchecked<'a>(&self, groups: &'a [Group]) -> Cow<'a, [Group]> {
        let unchecked = self.cases.iter().filter(|case| case.unchecked);
        let unchecked: HashSet<&String> = unchecked.map(|case| &case.name).collect();
        if unchecked.is_empty() {
            return groups.into();
        }
        let mut groups = groups.to_vec();
        groups.iter_mut().for_each(|group| group.cases.retain(|name| !unchecked.contains(name)));
        groups.into()
    }

    /// Nested groups may ignore a failing case, or reject a solution whose cases are all accepted.
    fn take_verdict_of_tree(
        &mut self,
        graded: &Graded,
        counts: impl Fn(&CaseResult) -> bool,
        complete: bool,
    ) {
        let (whole, is_final) = (graded.whole(), complete && !graded.lacks_a_case);
        let is_short = graded.tree.percentage(whole).is_some_and(|percentage| percentage < 100.0);
        let failure = self.cases.iter().find(|case| case.verdict != Verdict::AC && counts(case));
        self.verdict = match failure {
            Some(case) => case.verdict,
            None if !is_final => verdict_of(&self.cases),
            None if whole.is_accepted() && is_short => Verdict::PA,
            None => whole.verdict,
        };
        self.points = whole.is_accepted().then_some(whole.points);
        self.grades = graded.grades.clone();
        if let Some(fault) = graded.fault.clone().filter(|_| is_final) {
            (self.verdict, self.message, self.judge_failed) = (Verdict::JE, Some(fault), true);
            (self.score, self.points, self.cases) = (0.0, None, Vec::new());
        }
    }
}

/// The groups as reports list them.
fn group_results(groups: &[Group], cases: &[CaseResult], graded: &Graded) -> Vec<GroupResult> {
    let verdicts: HashMap<_, _> = cases.iter().map(|case| (&case.name, case.verdict)).collect();
    let node =
        |place| if graded.tree.is_flat { node_name(place) } else { groups[place].name.clone() };
    let names: HashMap<String, &str> =
        (0..groups.len()).map(|at| (node(at), &*groups[at].name)).collect();
    let result = |(place, group): (usize, &Group)| {
        let mut members = group.cases.iter().map(|name| verdicts.get(name).copied());
        let failure = members.clone().flatten().find(|verdict| *verdict != Verdict::AC);
        let grade = graded.grades.get(&node(place)).filter(|grade| grade.is_accepted());
        let blocker = graded.blocked.get(&*node(place));
        GroupResult {
            name: group.name.clone(),
            verdict: failure.or(members.all(|verdict| verdict.is_some()).then_some(Verdict::AC)),
            points: grade.map_or(0.0, |grade| grade.points),
            max_points: group.points,
            blocked_by: blocker.map(|node| names.get(*node).unwrap_or(node).to_string()),
        }
    };
    groups.iter().enumerate().map(result).collect()
}
