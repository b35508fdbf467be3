//! Judges solutions on their problems' cases: one flat list of (solution, case) jobs, in parallel.

mod contender;
mod time_limit;
mod validation;

use std::sync::Arc;

pub use time_limit::derive_time_limit;
pub use validation::Validators;

use crate::build::Built;
use crate::error::{Error, Result};
use crate::execute::Bench;
use crate::expectation::Expectation;
use crate::lab::Lab;
use crate::language::Source;
use crate::model::Verdict;
use crate::report::{CaseResult, Shard, SolutionResult};
use contender::Contender;

/// A solution to judge.
pub struct Entry<'a> {
    pub bench: &'a Bench<'a>,
    /// The path as given.
    pub label: String,
    /// Or why it cannot be read, which makes it CE.
    pub source: Result<Source, String>,
    pub expectation: Option<Expectation>,
    /// A missing toolchain or a killed compiler is then this entry's JE, and stops no other.
    pub is_one_of_a_class: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Plan {
    /// Skips a solution's cases after its first failing one.
    pub fail_fast: bool,
    pub shard: Option<Shard>,
}

/// The results have their cases in natural order; `Report::settle` then sums them up.
pub fn judge(lab: &Lab, entries: &[Entry], plan: Plan) -> Result<Vec<SolutionResult>> {
    let built = lab.each("compiling", entries, build)?;
    let mut first_job = 0;
    let mut contenders = Vec::new();
    for (entry, built) in entries.iter().zip(&built) {
        let cases = 0..entry.bench.problem.cases.len();
        let in_shard = |case: &usize| plan.shard.is_none_or(|shard| shard.holds(first_job + case));
        contenders.push(match built {
            Ok(Ok(program)) => Some(Contender::new(
                entry,
                program,
                cases.clone().filter(in_shard).collect(),
                plan,
            )?),
            _ => None,
        });
        first_job += cases.len();
    }
    let running: Vec<&Contender> = contenders.iter().flatten().collect();
    // A TLE that is overturned lets fail-fast go on, so there may be more than one round.
    loop {
        let jobs: Vec<_> = running
            .iter()
            .flat_map(|&one| one.pending().into_iter().map(move |job| (one, job)))
            .collect();
        if jobs.is_empty() {
            break;
        }
        lab.each("judging", &jobs, |(contender, job)| contender.judge(*job))?;
        let progress = crate::progress::Progress::start("confirming time limits", running.len());
        for contender in &running {
            contender.confirm_first_timeout()?;
            progress.advance();
        }
    }
    let finished = entries.iter().zip(&built).zip(contenders);
    finished
        .map(|((entry, built), contender)| {
            Ok(result(entry, built, contender.map(Contender::finish).transpose()?))
        })
        .collect()
}

/// An error that is to be one entry's JE comes back inside.
fn build(entry: &Entry) -> Result<Result<Built>> {
    let built = entry
        .source
        .as_ref()
        .map_or_else(|why| Ok(Err(why.clone())), |source| entry.bench.build(source));
    match built {
        Err(error) if entry.is_one_of_a_class => Ok(Err(error)),
        Err(Error::Usage(why)) => {
            Err(Error::Usage(format!("cannot compile {}: {why}", entry.label)))
        }
        other => other.map(Ok),
    }
}

fn result(entry: &Entry, built: &Result<Built>, cases: Option<Vec<CaseResult>>) -> SolutionResult {
    let (problem, source) = (entry.bench.problem, entry.source.as_ref().ok());
    let (verdict, message) = match built {
        Ok(Ok(_)) => (Verdict::AC, None),
        Ok(Err(words)) => (Verdict::CE, Some(words.clone())),
        Err(error) => (Verdict::JE, Some(error.to_string())),
    };
    let language = source.map(|source| Arc::clone(&source.language));
    let limits = language.as_ref().map(|language| problem.limits_for(language));
    SolutionResult {
        problem: problem.id.clone(),
        solution: entry.label.clone(),
        verdict,
        score: 0.0,
        source_bytes: source.map_or(0, |source| source.bytes),
        extra_time_ms: language.as_ref().map_or(0.0, |row| row.extra_time.as_secs_f64() * 1000.0),
        language: language.map(|language| language.name.clone()),
        time_limit_ms: limits.map_or(problem.time_limit, |limits| limits.cpu).as_secs_f64()
            * 1000.0,
        memory_limit_kib: limits.map_or(problem.memory_limit, |limits| limits.memory)
            / crate::units::KIB,
        message: message.map(crate::printable::printable_lines),
        judge_failed: matches!(built, Err(Error::Judge(_))),
        expected: entry.expectation.clone(),
        surprise: None,
        groups: Vec::new(),
        cases: cases.unwrap_or_default(),
    }
}
