//! Joins shards into the report that one machine would have made. The parts come from files, so
//! nothing in them is taken on trust.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result, refuse};
use crate::file::read_text;
use crate::model::{
    CaseResult, REPORT_VERSION, Report, Shard, SolutionResult, Verdict, verdict_of,
};
use crate::units::{GIB, show_size, unless_none};

/// Of all the files together.
const MAX_BYTES: u64 = GIB;
/// Far above any real time in ms or memory in KiB, and low enough that no sum overflows.
const LARGEST_FIGURE: u64 = 1 << 40;
/// Times are divided by their limits.
const SHORTEST_MS: f64 = 1e-6;

struct Part {
    /// Of its file.
    name: String,
    report: Report,
}

pub fn merge(reports: &[PathBuf]) -> Result<Report> {
    let sizes = reports.iter().filter_map(|path| Some(path.metadata().ok()?.len()));
    if sizes.fold(0, u64::saturating_add) > MAX_BYTES {
        refuse!("the reports may have at most {} in all", show_size(MAX_BYTES));
    }
    join(reports.iter().map(|path| read(path)).collect::<Result<_>>()?)
}

fn read(path: &Path) -> Result<Part> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
        people: Option<serde::de::IgnoredAny>,
    }

    let (text, name) = (read_text(path, MAX_BYTES, "report")?, path.display().to_string());
    if text.trim().is_empty() {
        refuse!(
            "{name} is empty: its shard did not finish; read that shard's log, and run it again"
        );
    }
    let malformed = |cause| {
        Error::Usage(format!(
            "{name} is not a report of `check` or `run` with `--format json`: {cause}"
        ))
    };
    let Versioned { version, people } = serde_json::from_str(&text).map_err(malformed)?;
    if version != u64::from(REPORT_VERSION) {
        refuse!(
            "{name} is a report of version {version}, but this judge reads version {REPORT_VERSION}"
        );
    }
    let mut report: Report = serde_json::from_str(&text).map_err(malformed)?;
    report.warnings.extend(people.map(|_| {
        format!("{name} is from `judge grade`; its people, notes, adjustments and late penalties are left out here, so grade again for the marks")
    }));
    Ok(Part { name, report })
}

fn join(mut parts: Vec<Part>) -> Result<Report> {
    for Part { name, report } in &parts {
        if let Some(flaw) = flaw(report) {
            refuse!("{name} is damaged: {flaw}; make it again");
        }
    }
    let mut whole = match parts.as_slice() {
        [only] if only.report.shard.is_none() => parts.remove(0).report,
        _ => {
            parts.sort_by_key(|part| part.report.shard.map(|shard| shard.index));
            require_one_run(&parts)?;
            join_shards(parts)?
        }
    };
    let problems = whole.problems.clone();
    let places: HashMap<&String, usize> =
        problems.iter().map(|problem| &problem.id).zip(0..).collect();
    let mut results = std::mem::take(&mut whole.results);
    results.sort_by_key(|result| places[&result.problem]);
    for mut result in results {
        if result.message.is_none() {
            result.verdict = verdict_of(&result.cases);
        }
        let problem = &problems[places[&result.problem]];
        whole.add(result.scored(problem, Shard::is_whole(whole.shard)));
    }
    whole.finish();
    Ok(whole)
}

/// What the judge would never have written, and the views rely on not meeting.
fn flaw(report: &Report) -> Option<&'static str> {
    let are_figures = |ms: &[f64], kib: u64| {
        ms.iter().all(|ms| (0.0..=LARGEST_FIGURE as f64).contains(ms)) && kib <= LARGEST_FIGURE
    };
    let problems_are_sound = report.problems.iter().all(|problem| {
        are_figures(&[problem.time_limit_ms - SHORTEST_MS], problem.memory_limit_kib)
            && [problem.margin_rule.accepted, problem.margin_rule.too_slow]
                .iter()
                .all(|margin| (1.0..=1000.0).contains(margin))
            && (1..=u32::MAX as usize).contains(&problem.case_count)
    });
    let is_sound = |case: &CaseResult| {
        are_figures(&[case.cpu_ms, case.wall_ms], case.memory_kib)
            && (0.0..=100.0).contains(&case.score)
    };
    let results_are_sound = report.results.iter().all(|result| {
        let scaled_limit_ms = result.time_limit_ms - result.extra_time_ms;
        are_figures(&[scaled_limit_ms - SHORTEST_MS, result.extra_time_ms], result.memory_limit_kib)
            && result.cases.iter().all(is_sound)
    });
    let ids: HashSet<&String> = report.problems.iter().map(|problem| &problem.id).collect();
    let is_unexplained = |result: &SolutionResult| match result.message {
        Some(_) => !matches!(result.verdict, Verdict::CE | Verdict::JE) || !result.cases.is_empty(),
        None => result.cases.is_empty() && report.shard.is_none(),
    };
    if report.results.is_empty() {
        Some("it has no results")
    } else if !problems_are_sound || !results_are_sound {
        Some("a time, size, count or score is out of range")
    } else if ids.len() < report.problems.len()
        || !report.results.iter().all(|result| ids.contains(&result.problem))
    {
        Some("its results do not match its problems")
    } else if report.results.iter().any(is_unexplained) {
        Some("a verdict does not match its cases")
    } else if report.shard.is_some_and(|shard| !shard.is_sound() || report.plan.is_none()) {
        Some("its `shard` is not K of N, or it has no `plan`")
    } else {
        None
    }
}

/// `parts` are in the order of their shards.
fn require_one_run(parts: &[Part]) -> Result<()> {
    let mut shards = Vec::new();
    for Part { name, report } in parts {
        let Some(shard) = report.shard else {
            refuse!("{name} is a whole report, not a shard; merge it alone, or leave it out");
        };
        if let Some(what) = difference(&parts[0].report, report) {
            let first = &parts[0].name;
            refuse!("{name} is a shard of another run than {first}: they differ in {what}");
        }
        if shards.last() == Some(&shard) {
            let earlier = &parts[shards.len() - 1].name;
            refuse!("shard {shard} is repeated: it is in {earlier} and in {name}; give it once");
        }
        shards.push(shard);
    }
    let count = shards[0].count;
    let is_missing =
        |index: &usize| shards.binary_search_by_key(index, |shard| shard.index).is_err();
    if let Some(index) = (1..=count).find(is_missing) {
        let others = unless_none(count - shards.len() - 1, |more| format!(", as are {more} more"));
        refuse!("shard {index}/{count} is missing{others}; a verdict needs every shard");
    }
    Ok(())
}

fn difference(one: &Report, other: &Report) -> Option<&'static str> {
    let count = |report: &Report| report.shard.map(|shard| shard.count);
    let fail_fast = |report: &Report| report.plan.as_ref().map(|plan| plan.fail_fast);
    let sizes = |report: &Report| -> (Vec<_>, usize) {
        (report.problems.iter().map(|problem| problem.case_count).collect(), report.results.len())
    };
    let limits = |report: &Report| -> Vec<_> {
        report.results.iter().map(|own| (own.time_limit_ms, own.memory_limit_kib)).collect()
    };
    let differences = [
        (one.command != other.command, "the command"),
        (count(one) != count(other), "the number of shards"),
        (fail_fast(one) != fail_fast(other), "--fail-fast"),
        (sizes(one) != sizes(other), "the number of problems, solutions or cases"),
        (limits(one) != limits(other), "the limits"),
        (one.plan != other.plan, "the sources, the cases, the checker or what is declared"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

fn join_shards(mut parts: Vec<Part>) -> Result<Report> {
    let mut results: Vec<_> =
        parts.iter_mut().map(|part| std::mem::take(&mut part.report.results).into_iter()).collect();
    let mut whole = parts[0].report.clone();
    let fail_fast = whole.plan.take().is_some_and(|plan| plan.fail_fast);
    whole.shard = None;
    // The tiers are declared from the strongest down, and a run was as safe as its weakest part.
    let tiers = parts.iter().map(|part| part.report.sandbox);
    whole.sandbox = tiers.max_by_key(|tier| *tier as u8).unwrap_or(whole.sandbox);
    let case_counts: HashMap<String, usize> =
        whole.problems.iter().map(|problem| (problem.id.clone(), problem.case_count)).collect();
    let mut first_job = 0;
    while let Some(shares) = results.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() {
        let jobs = first_job..first_job + case_counts[&shares[0].problem];
        first_job = jobs.end;
        let solution = shares[0].solution.clone();
        match join_solution(shares, jobs, fail_fast) {
            Ok(result) => whole.results.push(result),
            Err(place) => refuse!(
                "{} is damaged: it does not have its share of the cases of {solution}; make it again",
                parts[place].name
            ),
        }
    }
    Ok(whole)
}

/// Deals the cases back. The error is the place of a shard that has too few or too many.
fn join_solution(
    mut shares: Vec<SolutionResult>,
    jobs: std::ops::Range<usize>,
    fail_fast: bool,
) -> Result<SolutionResult, usize> {
    let mut cases: Vec<_> =
        shares.iter_mut().map(|share| std::mem::take(&mut share.cases).into_iter()).collect();
    let mut result = shares[0].clone();
    if let Some(place) = shares.iter().position(|share| share.message.is_some()) {
        let SolutionResult { verdict, message, .. } = &shares[place];
        if !shares.iter().all(|share| share.message.is_some() && share.verdict == *verdict) {
            // Either verdict would be the machine's, not the contestant's.
            let (index, words) = (place + 1, message.as_deref().unwrap_or(""));
            result.verdict = Verdict::JE;
            result.message = Some(format!(
                "the shards' toolchains disagree: shard {index} could not compile it\n{words}"
            ));
        }
        return Ok(result);
    }
    for job in jobs {
        let place = Shard::place_of(job, cases.len());
        let case = cases[place].next().ok_or(place)?;
        let is_last = fail_fast && case.verdict != Verdict::AC;
        result.cases.push(case);
        // Each shard stopped at its own first failure, so all before the earliest were judged.
        if is_last {
            return Ok(result);
        }
    }
    cases.iter().position(|left| left.len() > 0).map_or(Ok(result), Err)
}
