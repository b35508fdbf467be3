//! Runs a problem's generators, twice, and finds the inputs that would change.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Change, Setback};
use crate::build::Program;
use crate::checker::text::{Comparison, compare};
use crate::engine::Work;
use crate::error::{Context, Result};
use crate::execute::jury;
use crate::file::rewound;
use crate::formats::LoadedProblem;
use crate::model::{Case, Ruling};

/// A generator seeded from the clock repeats itself for up to a second.
const CLOCK_TICK: Duration = Duration::from_millis(1010);

/// For each case, its new input if that differs from the stored one.
pub(super) fn generate(
    work: &Work,
    problem: &LoadedProblem,
) -> Result<Vec<Option<Change>>, Setback> {
    let generators = build_generators(work, problem)?;
    let run = |case: &Case| {
        case.recipe
            .as_ref()
            .map(|recipe| {
                jury::generate(&work.sandbox, &generators[&recipe.generator], &recipe.args)
            })
            .transpose()
    };
    let first = work.each("generating", &problem.cases, |case| match run(case)? {
        Some(Ok(made)) if !(case.has_input && is_same(&case.input, &made)?) => {
            let content = work.sandbox.scratch().keep(rewound(&made)?)?;
            Ok(Ok(Some(Change::new(&case.input, case.has_input, content)?)))
        }
        Some(Err(why)) => Ok(Err(format!("case {}: {why}", case.name))),
        _ => Ok(Ok(None)),
    })?;
    let finished = Instant::now();
    let changes: Vec<Option<Change>> =
        first.into_iter().collect::<Result<_, _>>().map_err(Setback::Program)?;
    // An input that came out as stored has just been repeated.
    let changed: Vec<(&Case, &Change)> = problem
        .cases
        .iter()
        .zip(&changes)
        .filter_map(|(case, change)| Some((case, change.as_ref()?)))
        .collect();
    if !changed.is_empty() {
        std::thread::sleep(CLOCK_TICK.saturating_sub(finished.elapsed()));
    }
    let complaints = work.each("generating again", &changed, |(case, change)| {
        Ok(match (run(case)?, &case.recipe) {
            (Some(Err(why)), _) => Some(format!("case {}: {why}", case.name)),
            (Some(Ok(again)), Some(recipe)) if !is_same(&change.content, &again)? => Some(format!(
                "case {}: the generator {} is not repeatable: the same arguments gave two different inputs; seed it from its arguments only",
                case.name,
                recipe.generator.display()
            )),
            _ => None,
        })
    })?;
    complaints.into_iter().flatten().next().map_or(Ok(changes), |why| Err(Setback::Program(why)))
}

/// By the path of each one's source.
pub fn build_generators<'a>(
    work: &Work,
    problem: &'a LoadedProblem,
) -> Result<BTreeMap<&'a PathBuf, Arc<Program>>> {
    let mut generators = BTreeMap::new();
    for recipe in problem.cases.iter().filter_map(|case| case.recipe.as_ref()) {
        if !generators.contains_key(&recipe.generator) {
            generators.insert(
                &recipe.generator,
                work.builder.build_jury(&recipe.generator, problem, "generator")?,
            );
        }
    }
    Ok(generators)
}

/// By bytes, as programs get an input's very bytes.
fn is_same(stored: &std::path::Path, made: &File) -> Result<bool> {
    let file = File::open(stored).reading(stored)?;
    let same_length = file
        .metadata()
        .and_then(|stored| Ok(stored.len() == made.metadata()?.len()))
        .reading(stored)?;
    Ok(same_length
        && compare(&Comparison::Exact, &file, rewound(made)?).reading(stored)?.ruling
            == Ruling::Accepted)
}
