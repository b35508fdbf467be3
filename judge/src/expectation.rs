//! What a setter declares of a solution, and whether its result bears that out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use crate::report::{CaseResult, SolutionResult};
use crate::score::Group;
use crate::verdict::Verdict;

/// Scores are declared with two decimals at most, such as 33.33.
const SCORE_TOLERANCE: f64 = 0.01;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// Over all cases.
    pub verdicts: Option<Verdicts>,
    /// Over the cases of each group named.
    pub groups: BTreeMap<String, Verdicts>,
    /// The lowest and the highest.
    pub score: Option<(f64, f64)>,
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

    fn surprise(&self, cases: &[&CaseResult], complete: bool) -> Option<String> {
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
        self.verdicts.iter().chain(self.groups.values())
    }

    /// Whether `verdict` is among those of which one must occur, overall or in some group.
    pub fn requires(&self, verdict: Verdict) -> bool {
        self.all_verdicts().any(|verdicts| verdicts.required.contains(&verdict))
    }

    /// Whether a case's verdict is one that was declared possible.
    pub fn permits(&self, case: &CaseResult, groups: &[Group]) -> bool {
        let holds = |name: &String| {
            groups.iter().any(|group| group.name == *name && group.cases.contains(&case.name))
        };
        let mut applying = self.verdicts.iter().chain(
            self.groups.iter().filter(|(name, _)| holds(name)).map(|(_, verdicts)| verdicts),
        );
        case.verdict != Verdict::JE
            && applying.all(|verdicts| verdicts.permitted.contains(&case.verdict))
    }

    /// How the result departs from this. Unless all cases were judged (`complete`), only a verdict
    /// that is not permitted can show that.
    pub fn surprise(
        &self,
        result: &SolutionResult,
        groups: &[Group],
        complete: bool,
    ) -> Option<String> {
        if result.verdict == Verdict::CE {
            return (!self.requires(Verdict::CE)).then(|| "it does not compile".to_owned());
        }
        if let Some(case) = result.cases.iter().find(|case| case.verdict == Verdict::JE) {
            return Some(format!("case {} could not be judged", case.name));
        }
        let all: Vec<&CaseResult> = result.cases.iter().collect();
        let in_group = |group: &Group| {
            let verdicts = self.groups.get(&group.name)?;
            let names: HashSet<&String> = group.cases.iter().collect();
            let cases: Vec<&CaseResult> =
                result.cases.iter().filter(|case| names.contains(&case.name)).collect();
            Some(format!("group {}: {}", group.name, verdicts.surprise(&cases, complete)?))
        };
        let in_score = |(lowest, highest): (f64, f64)| {
            let met =
                (lowest - SCORE_TOLERANCE..=highest + SCORE_TOLERANCE).contains(&result.score);
            let declared = if lowest == highest {
                format!("{lowest}")
            } else {
                format!("{lowest} to {highest}")
            };
            (complete && !met)
                .then(|| format!("declared a score of {declared}, but it is {}", result.score))
        };
        (self.verdicts.as_ref().and_then(|verdicts| verdicts.surprise(&all, complete)))
            .or_else(|| groups.iter().find_map(in_group))
            .or_else(|| self.score.and_then(in_score))
    }
}
