//! Derives a time limit from a problem's own solutions, and tests the margins on either side of it.

use std::time::Duration;

use super::{Entry, Plan, judge};
use crate::error::{Result, refuse};
use crate::execute::Bench;
use crate::lab::Lab;
use crate::language::{Author, Source};
use crate::model::Verdict;
use crate::problem::{Pace, Problem, Timing};
use crate::report::SolutionResult;
use crate::units::{show_ms, show_time};

/// Does nothing to a problem that has no `timing`, and nothing the second time.
pub fn derive_time_limit(lab: &Lab, problem: &mut Problem) -> Result<()> {
    let Some(timing) = problem.timing.take() else { return Ok(()) };
    if timing.is_derived {
        derive(lab, problem, &timing)?;
    }
    if timing.checks_margins {
        note_margins(lab, problem, &timing)?;
    }
    Ok(())
}

fn derive(lab: &Lab, problem: &mut Problem, timing: &Timing) -> Result<()> {
    let id = &problem.id;
    let cure = "give one with --time-limit to `judge run`, or as seconds in a file .timelimit in the package";
    let results = time(lab, problem, &timing.fast, Timing::LONGEST)?;
    if let Some(result) = results.iter().find(|result| has(result, Verdict::TLE)) {
        let (solution, longest) = (&result.solution, show_time(Timing::LONGEST));
        refuse!(
            "{id} gives no time limit, and {solution}, which is to set it, runs for over {longest}; mend it, or {cure}"
        );
    }
    // The limit is for a language with no allowance.
    let plain_ms = |result: &SolutionResult| {
        let language = problem.languages.named(result.language.as_ref()?).ok()?;
        let ms = result.worst_cpu_ms() - language.extra_time.as_secs_f64() * 1000.0;
        (!result.cases.is_empty()).then_some(ms.max(0.0) / language.time_factor)
    };
    let timed = results.iter().filter_map(|result| Some((plain_ms(result)?, &result.solution)));
    let Some((ms, slowest)) = timed.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        let words = results.iter().find_map(|result| {
            Some(format!("\n{} does not compile:\n{}", result.solution, result.message.as_ref()?))
        });
        refuse!(
            "{id} gives no time limit, and has no accepted submission that can be run here to derive one from; {cure}{}",
            words.unwrap_or_default()
        );
    };
    problem.time_limit = rounded_up(ms * timing.accepted_margin, timing.resolution);
    problem.warnings.push(format!(
        "{id}: the time limit of {} is derived on this machine: {} times the {} of {slowest}, rounded up",
        show_time(problem.time_limit),
        timing.accepted_margin,
        show_ms(ms)
    ));
    Ok(())
}

/// The least multiple of `resolution` that is above zero and no less than `ms`.
fn rounded_up(ms: f64, resolution: Duration) -> Duration {
    let steps = ((ms * 1e6).round() as u128).div_ceil(resolution.as_nanos()).max(1);
    resolution * u32::try_from(steps).unwrap_or(u32::MAX)
}

/// These are warnings, as margins that held on the setter's machine need not hold on this one.
fn note_margins(lab: &Lab, problem: &mut Problem, timing: &Timing) -> Result<()> {
    let (id, limit) = (problem.id.clone(), problem.time_limit);
    if !timing.is_derived {
        let most = limit.div_f64(timing.accepted_margin);
        for result in time(lab, problem, &timing.fast, most)? {
            if has(&result, Verdict::TLE) {
                problem.warnings.push(format!(
                    "{id}: {} takes over {}, so the time limit is not {} times its time, as the package asks",
                    result.solution,
                    show_time(most),
                    timing.accepted_margin
                ));
            }
        }
    }
    for result in time(lab, problem, &timing.slow, limit.mul_f64(timing.too_slow_margin))? {
        if !result.cases.is_empty() && result.first_failure().is_none() {
            problem.warnings.push(format!(
                "{id}: {} takes only {}, not {} times the time limit, as the package asks",
                result.solution,
                show_ms(result.worst_cpu_ms()),
                timing.too_slow_margin
            ));
        }
    }
    Ok(())
}

fn has(result: &SolutionResult, verdict: Verdict) -> bool {
    result.cases.iter().any(|case| case.verdict == verdict)
}

/// Judges each solution on its own cases, under `time_limit`.
fn time(
    lab: &Lab,
    problem: &Problem,
    paces: &[Pace],
    time_limit: Duration,
) -> Result<Vec<SolutionResult>> {
    let narrowed =
        |pace: &Pace| Problem { time_limit, cases: pace.cases.clone(), ..problem.clone() };
    let problems: Vec<Problem> = paces.iter().map(narrowed).collect();
    let benches = problems.iter().map(|one| Bench::new(lab, one)).collect::<Result<Vec<_>>>()?;
    // One that is meant to fail some case in good time must be timed on the later ones too.
    let (mut stopping, mut going_on) = (Vec::new(), Vec::new());
    for (Pace { solution, .. }, bench) in paces.iter().zip(&benches) {
        let mut source = Source::read(&solution.source, &problem.languages, None, Author::Setter)?;
        if !source.path.is_dir() {
            // Stored results go by the path, and that of an unpacked file is new each time.
            source.path = solution.label.clone().into();
        }
        let label = solution.label.clone();
        let entry =
            Entry { bench, label, source: Ok(source), expectation: None, is_one_of_a_class: false };
        let fails_in_time = [Verdict::WA, Verdict::RE, Verdict::PA]
            .map(|verdict| solution.expectation.allows(verdict));
        let goes_on = fails_in_time.contains(&true) && !solution.expectation.requires(Verdict::TLE);
        if goes_on { &mut going_on } else { &mut stopping }.push(entry);
    }
    let mut results = judge(lab, &stopping, Plan { fail_fast: true, ..Plan::default() })?;
    results.extend(judge(lab, &going_on, Plan::default())?);
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_up_to_the_resolution() {
        for (ms, resolution, limit) in [
            (0.0, 1000, 1000),
            (1000.0, 1000, 1000),
            (1000.1, 1000, 2000),
            (300.0, 100, 300),
            (260.0, 250, 500),
        ] {
            assert_eq!(
                rounded_up(ms, Duration::from_millis(resolution)),
                Duration::from_millis(limit)
            );
        }
    }
}
