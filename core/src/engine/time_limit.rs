//! Derives a time limit from a problem's own solutions.

use std::time::Duration;

use super::{Plan, Submission, Work};
use crate::error::{Result, refuse};
use crate::model::{Case, SolutionResult, Verdict};
use crate::problem::{Draft, Problem};
use crate::units::{ms, show_ms, show_time};

impl Work {
    /// Does nothing to a draft whose limit is given, and nothing the second time.
    pub fn derive_time_limit(&self, draft: &mut Draft) -> Result<()> {
        let Some(step) = draft.pending.time_limit_step.take() else { return Ok(()) };
        let results = time(self, draft)?;
        derive(&mut draft.problem, &results, step)
    }
}

fn derive(problem: &mut Problem, results: &[SolutionResult], step: Duration) -> Result<()> {
    let (id, margin) = (problem.id.clone(), problem.margin_rule.accepted);
    let cure = "give one with --time-limit to `judge run`, or as seconds in a file .timelimit in the package";
    if let Some(result) = results.iter().find(|result| result.has(Verdict::TLE)) {
        let (solution, longest) = (&result.solution, show_time(Problem::LONGEST_DERIVED));
        refuse!(Problem:
            "{id} gives no time limit, and {solution}, which is to set it, runs for over {longest}; mend it, or {cure}"
        );
    }
    // A run that fails may stop early, so its time says nothing of what the problem takes.
    let failures: Vec<Option<String>> = results.iter().map(|own| failure(problem, own)).collect();
    let sound = results.iter().zip(&failures).filter(|(_, failure)| failure.is_none());
    // The limit is for a language with no allowance.
    let plain_ms = |result: &SolutionResult| {
        let language = problem.languages.named(result.language.as_ref()?).ok()?;
        let ms = result.worst_cpu_ms() - ms(language.extra_time);
        (!result.cases.is_empty()).then_some(ms.max(0.0) / language.time_factor)
    };
    let timed = sound.filter_map(|(result, _)| Some((plain_ms(result)?, &result.solution)));
    let Some((ms, slowest)) = timed.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        let words = failures.into_iter().flatten().next().map(|failure| format!("\n{failure}"));
        refuse!(Problem:
            "{id} gives no time limit, and has no accepted submission that runs as declared here to derive one from; {cure}{}",
            words.unwrap_or_default()
        );
    };
    problem.time_limit = rounded_up(ms * margin, step);
    let (limit, taken) = (show_time(problem.time_limit), show_ms(ms));
    problem.warnings.push(format!(
        "{id}: the time limit of {limit} is derived on this machine: {margin} times the {taken} of {slowest}, rounded up"
    ));
    for failure in failures.into_iter().flatten() {
        let line = failure.lines().next().unwrap_or_default().trim_end_matches(':');
        problem.warnings.push(format!("{id}: {line}, so it has no part in the time limit"));
    }
    Ok(())
}

/// The least multiple of `resolution` that is above zero and no less than `ms`.
fn rounded_up(ms: f64, resolution: Duration) -> Duration {
    let steps = ((ms * 1e6).round() as u128).div_ceil(resolution.as_nanos()).max(1);
    resolution * u32::try_from(steps).unwrap_or(u32::MAX)
}

/// How a timed solution departs from what is declared of it.
fn failure(problem: &Problem, result: &SolutionResult) -> Option<String> {
    let name = &result.solution;
    if let Some(words) = &result.message {
        let how = if result.verdict == Verdict::CE { "does not compile" } else { "cannot be run" };
        return Some(format!("{name} {how}:\n{words}"));
    }
    let solution = problem.setter.solutions.iter().find(|solution| solution.label == *name)?;
    let is_permitted = solution.expectation.permission(&problem.groups);
    let case = result.cases.iter().find(|case| !is_permitted(case))?;
    Some(format!("{name} gets {} on case {}:\n{}", case.verdict, case.name, case.with_stderr()))
}

/// Judges each solution on the cases on which it must be fast.
fn time(work: &Work, draft: &Draft) -> Result<Vec<SolutionResult>> {
    let problem = &draft.problem;
    // A solution that is meant to get WA or RE on some case must be timed on the later cases too.
    let (mut stopping, mut going_on) = (Vec::new(), Vec::new());
    for solution in &problem.setter.solutions {
        let mut declared = solution.expectation.timed(&problem.groups);
        declared.retain(|(verdicts, _)| verdicts.is_accepted());
        let is_timed = |case: &Case| declared.iter().any(|(_, scope)| scope.holds(&case.name));
        let mut narrowed = draft.clone();
        narrowed.problem.cases.retain(is_timed);
        narrowed.problem.score_tree = None;
        if narrowed.problem.cases.is_empty() {
            continue;
        }
        let mut source = problem.solution(&solution.source)?;
        if !source.path.is_dir() {
            // Stored results go by the path, and that of an unpacked file is new each time.
            source.path = solution.label.clone().into();
        }
        let submission = Submission::of(&work.prepare(narrowed)?, solution.label.clone(), source);
        let fails_in_time = [Verdict::WA, Verdict::RE, Verdict::PA]
            .map(|verdict| solution.expectation.allows(verdict));
        let goes_on = fails_in_time.contains(&true) && !solution.expectation.requires(Verdict::TLE);
        if goes_on { &mut going_on } else { &mut stopping }.push(submission);
    }
    let mut results = work.results(stopping, Plan { fail_fast: true, ..Plan::default() })?;
    results.extend(work.results(going_on, Plan::default())?);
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
