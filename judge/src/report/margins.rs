//! How well each time limit parts the accepted solutions from the too-slow ones. Worked out from
//! the report alone, so that `merge` finds what one whole `check` would.

use std::collections::HashSet;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::terminal::FAINT;
use super::{CaseResult, ProblemSummary, Purpose, Report, SolutionResult};
use crate::expectation::Verdicts;
use crate::model::Verdict;
use crate::printable::printable;
use crate::units::{rounded, show_ms};

/// The limit should be this many times what an accepted solution takes,
const ACCEPTED_MARGIN: f64 = 2.0;
/// and a too-slow one should take this many times the limit.
const TOO_SLOW_MARGIN: f64 = 1.5;
/// A solution declared TLE is stopped at this many times its limit.
const OVERTIME: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Margins {
    pub problem: String,
    pub slowest_accepted: Option<Timing>,
    pub fastest_too_slow: Option<Timing>,
    /// The problem's own limit if that keeps both margins; absent if no limit does.
    pub suggested_limit_ms: Option<f64>,
}

/// A solution on the slowest of the cases that something is declared of.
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
}

/// Sets the report's margins and adds their warnings. A shard may lack any solution's slowest case.
pub fn settle(report: &mut Report) {
    report.margins.clear();
    if report.command != Purpose::Check || report.shard.is_some_and(|shard| shard.count > 1) {
        return;
    }
    for problem in &report.problems {
        let margins = Margins::of(problem, &report.results);
        for warning in margins.warnings() {
            if !report.warnings.contains(&warning) {
                report.warnings.push(warning);
            }
        }
        report.margins.push(margins);
    }
}

/// One line under a problem's solutions.
pub fn write(out: &mut dyn Write, report: &Report, problem: &ProblemSummary) -> io::Result<()> {
    let Some(margins) = report.margins.iter().find(|margins| margins.problem == problem.id) else {
        return Ok(());
    };
    let sides = [
        ("slowest accepted", &margins.slowest_accepted),
        ("fastest too slow", &margins.fastest_too_slow),
    ];
    let mut parts: Vec<String> = sides
        .into_iter()
        .filter_map(|(side, timing)| Some(format!("{side} {}", timing.as_ref()?.against_limit())))
        .collect();
    if parts.is_empty() {
        return Ok(());
    }
    parts.push(match margins.suggested_limit_ms {
        Some(limit) if limit == problem.time_limit_ms => "the limit fits".into(),
        Some(limit) => format!("suggested limit {}", show_ms(limit)),
        None => "no limit fits".into(),
    });
    writeln!(out, "  {FAINT}margins: {}{FAINT:#}", printable(parts.join("; ")))
}

impl Margins {
    fn of(problem: &ProblemSummary, results: &[SolutionResult]) -> Self {
        let (mut accepted, mut too_slow) = (Vec::new(), Vec::new());
        for result in results.iter().filter(|result| result.problem == problem.id) {
            for (declared, cases) in declarations(problem, result) {
                if declared.permitted.iter().eq(&[Verdict::AC]) {
                    accepted.extend(Timing::of(result, &cases, 1.0));
                } else if rests_on_time(&declared, &cases, result.time_limit_ms) {
                    too_slow.extend(Timing::of(result, &cases, OVERTIME));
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

    fn warnings(&self) -> Vec<String> {
        let cure = match self.suggested_limit_ms {
            Some(limit) => format!("try time_limit = \"{}s\"", rounded(limit / 1000.0, 6)),
            None => {
                "no limit keeps both margins, so add cases that set the two further apart".into()
            }
        };
        let tight = self.slowest_accepted.iter().filter(|timing| timing.is_too_near_to_pass());
        let tight = tight.map(|timing| (timing, "accepted", ACCEPTED_MARGIN));
        let loose = self.fastest_too_slow.iter().filter(|timing| timing.is_too_near_to_fail());
        let loose = loose.map(|timing| (timing, "too slow", TOO_SLOW_MARGIN));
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

/// What is declared of a solution, overall and in each group, with the cases that it covers.
fn declarations<'a>(
    problem: &ProblemSummary,
    result: &'a SolutionResult,
) -> Vec<(Verdicts, Vec<&'a CaseResult>)> {
    let Some(expected) = &result.expected else { return Vec::new() };
    let needs_full_score = expected.score.is_some_and(|(lowest, _)| lowest >= 100.0);
    let overall = (expected.verdicts.clone())
        .or_else(|| needs_full_score.then(|| Verdicts::declared(&[Verdict::AC])));
    let in_groups = problem.groups.iter().filter_map(|group| {
        let declared = expected.groups.get(&group.name)?.clone();
        let names: HashSet<&String> = group.cases.iter().collect();
        Some((declared, result.cases.iter().filter(|case| names.contains(&case.name)).collect()))
    });
    let overall = overall.map(|declared| (declared, result.cases.iter().collect()));
    overall.into_iter().chain(in_groups).collect()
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
    let least = accepted.iter().map(|timing| timing.limit_for(ACCEPTED_MARGIN, current));
    let least = least.fold(1.0, f64::max);
    // How long a stopped program would take is not known, so it sets no bound.
    let finished = too_slow.iter().filter(|timing| !timing.stopped);
    let most = finished.map(|timing| timing.limit_for(1.0 / TOO_SLOW_MARGIN, current));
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
    /// The program was let run to `leash` times its limit.
    fn of(result: &SolutionResult, cases: &[&CaseResult], leash: f64) -> Option<Self> {
        let slowest = cases.iter().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))?;
        Some(Self {
            solution: result.solution.clone(),
            case: slowest.name.clone(),
            cpu_ms: slowest.cpu_ms,
            time_limit_ms: result.time_limit_ms,
            stopped: slowest.cpu_ms >= result.time_limit_ms * leash,
            extra_time_ms: result.extra_time_ms,
        })
    }

    fn share(&self) -> f64 {
        self.cpu_ms / self.time_limit_ms
    }

    fn is_too_near_to_pass(&self) -> bool {
        self.share() * ACCEPTED_MARGIN > 1.0
    }

    fn is_too_near_to_fail(&self) -> bool {
        self.share() < TOO_SLOW_MARGIN
    }

    /// The problem's limit under which this language would get `times` the time taken.
    fn limit_for(&self, times: f64, current: f64) -> f64 {
        let time_factor = (self.time_limit_ms - self.extra_time_ms) / current;
        (self.cpu_ms * times - self.extra_time_ms) / time_factor
    }

    fn against_limit(&self) -> String {
        let limit = show_ms(self.time_limit_ms);
        match self.share() {
            share if self.stopped => {
                format!("over {}× the {limit} allowed", share.min(OVERTIME).floor())
            }
            share if share <= 1.0 => {
                format!("{} of {limit} ({}%)", show_ms(self.cpu_ms), (share * 100.0).ceil())
            }
            share => format!(
                "{} of {limit} ({}×)",
                show_ms(self.cpu_ms),
                (share * 100.0).floor() / 100.0
            ),
        }
    }
}
