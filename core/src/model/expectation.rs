//! What a setter declares of a solution, and whether its result bears that out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::{CaseResult, Group, ProblemSummary, ScoreTree, SolutionResult, Verdict};

/// Scores are declared with two decimals at most, such as 33.33.
const SCORE_TOLERANCE: f64 = 0.01;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// The verdicts declared for all cases together.
    pub verdicts: Option<Verdicts>,
    /// The verdicts declared for a group's cases, by the group's name.
    pub groups: BTreeMap<String, Verdicts>,
    /// The lowest and the highest score.
    pub score: Option<(f64, f64)>,
    /// The lowest and the highest points of a group, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub points: BTreeMap<String, (f64, f64)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub demands: Vec<Demand>,
    /// The root of the problem's `ScoreTree` accepts it, but not with the best points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
    /// If absent, the declared verdicts tell on which cases the solution must be fast or slow.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
}

/// The cases on which a solution must be well within the time limit, and those on one of which it
/// must be well past it. Absent means all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    pub fast: Option<BTreeSet<String>>,
    pub slow: Option<BTreeSet<String>>,
}

/// The cases that a declaration is about.
pub struct Scope<'a>(Option<HashSet<&'a str>>);

impl<'a> Scope<'a> {
    const ALL: Self = Self(None);

    fn of(names: impl IntoIterator<Item = &'a String>) -> Self {
        Self(Some(names.into_iter().map(String::as_str).collect()))
    }

    fn within(cases: &'a Option<BTreeSet<String>>) -> Self {
        cases.as_ref().map_or(Self::ALL, Self::of)
    }

    fn among<'b>(&self, all: &[&'b CaseResult]) -> Vec<&'b CaseResult> {
        all.iter().copied().filter(|case| self.holds(&case.name)).collect()
    }

    pub fn holds(&self, case: &str) -> bool {
        self.0.as_ref().is_none_or(|names| names.contains(case))
    }
}

/// A further declaration, over any set of cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    /// How the setter named the cases.
    pub scope: String,
    /// Absent for all.
    pub cases: Option<BTreeSet<String>>,
    pub verdicts: Option<Verdicts>,
    /// Words that the message of one of the cases must hold.
    pub message: Option<String>,
}

impl Demand {
    fn mismatch(&self, all: &[&CaseResult], complete: bool) -> Option<String> {
        let cases = Scope::within(&self.cases).among(all);
        let unsaid = |words: &String| {
            (complete && !cases.iter().any(|case| case.message.contains(words)))
                .then(|| format!("declared the message `{words}`, but no case has it"))
        };
        let mismatch =
            (self.verdicts.as_ref().and_then(|verdicts| verdicts.mismatch(&cases, complete)))
                .or_else(|| self.message.as_ref().and_then(unsaid))?;
        Some(if self.cases.is_some() { format!("{}: {mismatch}", self.scope) } else { mismatch })
    }
}

/// The range in words, if `value` lies outside it.
fn missed((lowest, highest): (f64, f64), value: f64) -> Option<String> {
    let met = (lowest - SCORE_TOLERANCE..=highest + SCORE_TOLERANCE).contains(&value);
    (!met).then(|| {
        if lowest == highest { format!("{lowest}") } else { format!("{lowest} to {highest}") }
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdicts {
    pub permitted: BTreeSet<Verdict>,
    /// One of these must occur, unless there are none.
    pub required: BTreeSet<Verdict>,
}

impl Verdicts {
    /// Some case gets one of `declared`, and the rest get those or AC.
    pub fn declared(declared: &[Verdict]) -> Self {
        let required: BTreeSet<Verdict> = declared.iter().copied().collect();
        Self { permitted: required.iter().copied().chain([Verdict::AC]).collect(), required }
    }

    /// Whether nothing but AC is permitted.
    pub fn is_accepted(&self) -> bool {
        self.permitted.iter().eq(&[Verdict::AC])
    }

    fn mismatch(&self, cases: &[&CaseResult], complete: bool) -> Option<String> {
        if let Some(case) = cases.iter().find(|case| !self.permitted.contains(&case.verdict)) {
            return Some(format!("declared {self}, but case {} is {}", case.name, case.verdict));
        }
        let met = self.required.is_empty()
            || cases.iter().any(|case| self.required.contains(&case.verdict));
        (complete && !met).then(|| format!("declared {self}, but no case is"))
    }
}

impl std::fmt::Display for Verdicts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let named = if self.required.is_empty() { &self.permitted } else { &self.required };
        formatter.write_str(&named.iter().map(Verdict::to_string).collect::<Vec<_>>().join(" or "))
    }
}

impl Expectation {
    pub fn accepted() -> Self {
        Self { verdicts: Some(Verdicts::declared(&[Verdict::AC])), ..Self::default() }
    }

    fn all_verdicts(&self) -> impl Iterator<Item = &Verdicts> {
        let demanded = self.demands.iter().flat_map(|demand| &demand.verdicts);
        self.verdicts.iter().chain(self.groups.values()).chain(demanded)
    }

    /// Whether what is declared of all cases leaves room for `verdict`.
    pub fn allows(&self, verdict: Verdict) -> bool {
        self.verdicts.as_ref().is_none_or(|verdicts| verdicts.permitted.contains(&verdict))
    }

    /// Whether `verdict` is among those of which one must occur, overall or in some group.
    pub fn requires(&self, verdict: Verdict) -> bool {
        self.all_verdicts().any(|verdicts| verdicts.required.contains(&verdict))
    }

    /// Whether anything is declared of its score, or of a group's points.
    pub fn names_points(&self) -> bool {
        self.score.is_some() || !self.points.is_empty() || self.is_partial
    }

    /// What is declared overall and of each group, with the cases that it covers.
    fn by_scope<'a>(&'a self, groups: &'a [Group]) -> Vec<(&'a Verdicts, Scope<'a>)> {
        let of_group =
            |group: &'a Group| Some((self.groups.get(&group.name)?, Scope::of(&group.cases)));
        let overall = self.verdicts.iter().map(|verdicts| (verdicts, Scope::ALL));
        overall.chain(groups.iter().filter_map(of_group)).collect()
    }

    /// Every declaration of verdicts, demands included, with the cases that it covers.
    pub fn declarations<'a>(&'a self, groups: &'a [Group]) -> Vec<(&'a Verdicts, Scope<'a>)> {
        let mut declared = self.by_scope(groups);
        let of_demand = |own: &'a Demand| Some((own.verdicts.as_ref()?, Scope::within(&own.cases)));
        declared.extend(self.demands.iter().filter_map(of_demand));
        declared
    }

    /// Tells whether a case's verdict is one that was declared possible.
    pub fn permission<'a>(&'a self, groups: &'a [Group]) -> impl Fn(&CaseResult) -> bool + 'a {
        let declared = self.declarations(groups);
        move |case| {
            let mut applying = declared.iter().filter(|(_, scope)| scope.holds(&case.name));
            case.verdict != Verdict::JE
                && applying.all(|(verdicts, _)| verdicts.permitted.contains(&case.verdict))
        }
    }

    /// The declarations that should hold with a margin, not just barely, under the time limit.
    pub fn timed<'a>(&'a self, groups: &'a [Group]) -> Vec<(Verdicts, Scope<'a>)> {
        let only = |verdict| Verdicts::declared(&[verdict]);
        if let Some(Pace { fast, slow }) = &self.pace {
            let (fast, slow) = (Scope::within(fast), Scope::within(slow));
            return vec![(only(Verdict::AC), fast), (only(Verdict::TLE), slow)];
        }
        let needs_full_score =
            self.verdicts.is_none() && self.score.is_some_and(|(lowest, _)| lowest >= 100.0);
        let declared =
            self.by_scope(groups).into_iter().map(|(verdicts, scope)| (verdicts.clone(), scope));
        declared.chain(needs_full_score.then(|| (only(Verdict::AC), Scope::ALL))).collect()
    }

    /// How the result departs from this. Unless all cases were judged (`complete`), only a verdict
    /// that is not permitted can show that. `all` are the cases that count.
    pub fn mismatch(
        &self,
        result: &SolutionResult,
        all: &[&CaseResult],
        problem: &ProblemSummary,
        complete: bool,
    ) -> Option<String> {
        let (groups, tree) = (&problem.groups, problem.score_tree.as_ref());
        if result.verdict == Verdict::CE {
            return (!self.requires(Verdict::CE)).then(|| "it does not compile".to_owned());
        }
        if let Some(case) = result.cases.iter().find(|case| case.verdict == Verdict::JE) {
            return Some(format!("case {} could not be judged", case.name));
        }
        if result.judge_failed {
            return Some("it could not be judged".to_owned());
        }
        let in_group = |group: &Group| {
            let verdicts = self.groups.get(&group.name)?;
            let cases = Scope::of(&group.cases).among(all);
            Some(format!("group {}: {}", group.name, verdicts.mismatch(&cases, complete)?))
        };
        let in_score = |range| {
            let declared = missed(range, result.score)?;
            Some(format!("declared a score of {declared}, but it is {}", result.score))
        };
        let in_points = |(name, range): (&String, &(f64, f64))| {
            let listed = result.groups.iter().find(|group| group.name == *name);
            let points = (listed.map(|group| group.points))
                .or_else(|| Some(result.grades.get(name)?.points))?;
            let declared = missed(*range, points)?;
            Some(format!("group {name}: declared {declared} points, but it earns {points}"))
        };
        let in_part = |tree: &ScoreTree| {
            let best = if tree.minimizes { tree.root.lowest } else { tree.root.highest };
            match result.points {
                None => Some("declared a score below the best, but it is rejected".to_owned()),
                Some(points) => (best.or(tree.best()))
                    .filter(|best| (best - points).abs() < 1e-6)
                    .map(|best| format!("declared a score below the best, but it earns {best}")),
            }
        };
        // The setter's scorer may reject what every case accepts.
        let is_overruled = complete
            && !result.verdict.earns_points()
            && all.iter().all(|case| case.verdict == Verdict::AC);
        let overall = |verdicts: &Verdicts| match is_overruled && !all.is_empty() {
            true if verdicts.permitted.contains(&result.verdict) => None,
            true => Some(format!("declared {verdicts}, but it is graded {}", result.verdict)),
            false => verdicts.mismatch(all, complete),
        };
        (self.verdicts.as_ref().and_then(overall))
            .or_else(|| groups.iter().find_map(in_group))
            .or_else(|| self.demands.iter().find_map(|demand| demand.mismatch(all, complete)))
            .or_else(|| self.score.filter(|_| complete).and_then(in_score))
            .or_else(|| self.points.iter().filter(|_| complete).find_map(in_points))
            .or_else(|| tree.filter(|_| complete && self.is_partial).and_then(in_part))
    }
}
