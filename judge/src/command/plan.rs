//! Digests what a sharded run is to judge, so that `merge` can tell a shard of another run. Only
//! content counts: shards may differ in machine, checkout path and toolchain.

use std::path::Path;

use serde::Serialize;

use crate::cache::{Key, Stamp};
use crate::error::{Context, Result};
use crate::execute::Bench;
use crate::language::{Author, Source};
use crate::pipeline::{Entry, Plan};
use crate::problem::Checker;
use crate::report::PlanSummary;

/// `None` unless the run is a shard.
pub fn summarise(entries: &[Entry], plan: Plan) -> Result<Option<PlanSummary>> {
    if plan.shard.is_none() {
        return Ok(None);
    }
    let mut parts = Vec::new();
    for entries in entries.chunk_by(|one, next| std::ptr::eq(one.bench, next.bench)) {
        let solutions = entries.iter().map(solution).collect::<Result<Vec<Key>>>()?;
        parts.push((rules(entries[0].bench)?, cases(entries[0].bench)?, solutions));
    }
    Ok(Some(PlanSummary { digest: digest(&parts).to_string(), fail_fast: plan.fail_fast }))
}

fn digest(value: &impl Serialize) -> Key {
    Key::of_bytes(&serde_json::to_vec(value).expect("a plan holds no paths"))
}

fn solution(entry: &Entry) -> Result<Key> {
    let problem = entry.bench.problem;
    // As it will be compiled, with whatever the problem adds to it.
    let admitted =
        entry.source.iter().map(|source| problem.intake.admit(source)).next().transpose()?;
    let program =
        admitted.iter().flatten().next().map(|source| {
            (source.key(), &source.language.name, problem.limits_for(&source.language))
        });
    Ok(digest(&(entry.label.rsplit('/').next(), program, &entry.expectation)))
}

fn rules(&Bench { problem, .. }: &Bench) -> Result<Key> {
    let checker = match &problem.checker {
        Some(Checker::External(checker)) => Some(&checker.source),
        Some(Checker::Distribution { statistic, .. }) => statistic.as_ref(),
        _ => None,
    };
    let interactor = problem.interactor.as_ref().map(|interactor| &interactor.source);
    let sources = checker.into_iter().chain(interactor).map(|path| {
        Source::read(path, &problem.languages, None, Author::Setter).map(|source| source.key())
    });
    Ok(digest(&(
        (problem.time_limit, problem.memory_limit, problem.output_limit),
        (&problem.input_file, &problem.output_file),
        (&problem.checker, &problem.interactor, sources.collect::<Result<Vec<Key>>>()?),
        (&problem.groups, problem.ranking),
    )))
}

fn cases(&Bench { lab, problem, .. }: &Bench) -> Result<Vec<Key>> {
    let content = |file: &std::fs::File, path: &Path| {
        file.metadata().and_then(|about| lab.digests.of(file, Stamp::of(&about))).reading(path)
    };
    lab.each("reading cases", &problem.cases, |case| {
        let open = case.open()?;
        let answer = open.answer.map(|file| content(&file, &case.answer)).transpose()?;
        let input = content(&open.input, &case.input)?;
        Ok(digest(&(&case.name, input, answer, case.options.as_deref())))
    })
}
