//! How well each time limit parts the accepted solutions from the too-slow ones. Worked out from
//! the report alone, so that `merge` finds what one whole `check` would.

use serde::{Deserialize, Serialize};

use super::{CaseResult, ProblemSummary, SolutionResult, Verdict, Verdicts};
use crate::printable::printable;
use crate::units::{rounded, show_ms};

/// How far solutions should stay from the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarginRule {
    /// The limit should be this many times what an accepted solution takes,
    pub accepted: f64,
    /// and a too-slow one should take this many times the limit.
    pub too_slow: f64,
}

impl Default for MarginRule {
    fn default() -> Self {
        Self { accepted: 2.0, too_slow: 1.5 }
    }
}

impl MarginRule {
    /// A solution declared TLE runs on to this many times its limit, to show its margin.
    pub fn overtime(self) -> f64 {
        self.too_slow.max(2.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Margins {
    pub problem: String,
    pub slowest_accepted: Option<Timing>,
    pub fastest_too_slow: Option<Timing>,
    /// The problem's own limit if that keeps both margins; absent if no limit does.
    pub suggested_limit_ms: Option<f64>,
}

/// A solution's time on its slowest case, among the cases that one declaration covers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timing {
    pub solution: String,
    pub case: String,
    pub cpu_ms: f64,
    /// With the language's allowance.
    pub time_limit_ms: f64,
    /// It did not finish, so it needs more than `cpu_ms`.
    pub stopped: bool,
    #[serde(skip)]
    extra_time_ms: f64,
    #[serde(skip)]
    rule: MarginRule,
}

impl Margins {
    pub(super) fn of(problem: &ProblemSummary, results: &[SolutionResult]) -> Self {
        let (mut accepted, mut too_slow, rule) = (Vec::new(), Vec::new(), problem.margin_rule);
        for result in results {
            for (declared, scope) in
                result.expected.iter().flat_map(|own| own.timed(&problem.groups))
            {
                let cases: Vec<_> =
                    result.cases.iter().filter(|case| scope.holds(&case.name)).collect();
                if declared.is_accepted() {
                    accepted.extend(Timing::of(result, &cases, rule, 1.0));
                } else if rests_on_time(&declared, &cases, result.time_limit_ms) {
                    too_slow.extend(Timing::of(result, &cases, rule, rule.overtime()));
                }
            }
        }
        let suggested_limit_ms = suggest(problem.time_limit_ms, &accepted, &too_slow);
        let by_share = |a: &Timing, b: &Timing| a.share().total_cmp(&b.share());
        Self {
            problem: problem.id.clone(),
            slowest_accepted: accepted.into_iter().max_by(by_share),
            fastest_too_slow: too_slow.into_iter().min_by(by_share),
            suggested_limit_ms,
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let cure = match self.suggested_limit_ms {
            Some(limit) => format!("try time_limit = \"{}s\"", rounded(limit / 1000.0, 6)),
            None => {
                "no limit keeps both margins, so add cases that set the two further apart".into()
            }
        };
        let tight = self.slowest_accepted.iter().filter(|timing| timing.is_too_near_to_pass());
        let tight = tight.map(|timing| (timing, "accepted", timing.rule.accepted));
        let loose = self.fastest_too_slow.iter().filter(|timing| timing.is_too_near_to_fail());
        let loose = loose.map(|timing| (timing, "too slow", timing.rule.too_slow));
        let warning = |(timing, declared, margin): (&Timing, &str, f64)| {
            let Timing { solution, case, .. } = timing;
            let (id, time) = (&self.problem, timing.against_limit());
            printable(format!(
                "{id}: {solution} is declared {declared} with a margin under {margin}×: case {case} takes {time}; {cure}"
            ))
        };
        tight.chain(loose).map(warning).collect()
    }
}

/// Whether only CPU time makes the declaration true. An idle program fails under any limit.
fn rests_on_time(declared: &Verdicts, cases: &[&CaseResult], limit_ms: f64) -> bool {
    let fails_anyway = |case: &&CaseResult| match case.verdict {
        Verdict::AC => false,
        Verdict::TLE => case.cpu_ms < limit_ms,
        other => declared.required.contains(&other) || !declared.permitted.contains(&other),
    };
    declared.required.contains(&Verdict::TLE)
        && !declared.required.contains(&Verdict::AC)
        && !cases.iter().any(fails_anyway)
}

/// The roundest limit near `current` that keeps both margins.
fn suggest(current: f64, accepted: &[Timing], too_slow: &[Timing]) -> Option<f64> {
    let needs_more = accepted.iter().any(Timing::is_too_near_to_pass);
    if !needs_more && !too_slow.iter().any(Timing::is_too_near_to_fail) {
        return Some(current);
    }
    let least = accepted.iter().map(|timing| timing.limit_for(timing.rule.accepted, current));
    let least = least.fold(1.0, f64::max);
    // How long a stopped program would take is not known, so it sets no bound.
    let finished = too_slow.iter().filter(|timing| !timing.stopped);
    let most = finished.map(|timing| timing.limit_for(1.0 / timing.rule.too_slow, current));
    let most = most.fold(f64::INFINITY, f64::min);
    let round = |step: f64| match needs_more {
        true => (least / step).ceil() * step,
        false => (most / step).floor() * step,
    };
    let magnitude = if needs_more { least } else { most.max(1.0) }.log10() as u32;
    let steps = (0..=magnitude).rev().map(|power| 10_f64.powi(power as i32));
    steps.map(round).find(|limit| (least..=most).contains(limit))
}

impl Timing {
    /// The program was let run to `stop_factor` times its limit.
    fn of(
        result: &SolutionResult,
        cases: &[&CaseResult],
        rule: MarginRule,
        stop_factor: f64,
    ) -> Option<Self> {
        let slowest = cases.iter().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))?;
        Some(Self {
            solution: result.solution.clone(),
            case: slowest.name.clone(),
            cpu_ms: slowest.cpu_ms,
            time_limit_ms: result.time_limit_ms,
            stopped: slowest.cpu_ms >= result.time_limit_ms * stop_factor,
            extra_time_ms: result.extra_time_ms,
            rule,
        })
    }

    fn share(&self) -> f64 {
        self.cpu_ms / self.time_limit_ms
    }

    fn is_too_near_to_pass(&self) -> bool {
        self.share() * self.rule.accepted > 1.0
    }

    fn is_too_near_to_fail(&self) -> bool {
        self.share() < self.rule.too_slow
    }

    /// The problem's limit under which this language would get `times` the time taken.
    fn limit_for(&self, times: f64, current: f64) -> f64 {
        let time_factor = (self.time_limit_ms - self.extra_time_ms) / current;
        (self.cpu_ms * times - self.extra_time_ms) / time_factor
    }

    pub fn against_limit(&self) -> String {
        let (taken, limit, share) =
            (show_ms(self.cpu_ms), show_ms(self.time_limit_ms), self.share());
        match self.stopped {
            true => {
                format!("over {}× the {limit} allowed", share.min(self.rule.overtime()).floor())
            }
            false if share <= 1.0 => format!("{taken} of {limit} ({}%)", (share * 100.0).ceil()),
            false => format!("{taken} of {limit} ({}×)", (share * 100.0).floor() / 100.0),
        }
    }
}
