//! Finds generated inputs that `regen` would no longer make as they are.

use std::collections::HashSet;
use std::fs::File;

use super::first_few;
use crate::cache::{Key, ResultCache};
use crate::engine::Work;
use crate::error::{Context, Result};
use crate::execute::jury;
use crate::file::length;
use crate::formats::LoadedProblem;
use crate::tools::regen::{GENERATED, build_generators, generated_names};

pub fn warnings(work: &Work, problem: &LoadedProblem) -> Result<Vec<String>> {
    if problem.require_rewritable().is_err() {
        return Ok(Vec::new());
    }
    let (id, list) = (&problem.id, problem.cases_folder.join(GENERATED));
    let once_generated: HashSet<String> = generated_names(problem).into_iter().collect();
    let orphans = problem
        .cases
        .iter()
        .filter(|case| case.recipe.is_none() && once_generated.contains(&case.name));
    let orphans = orphans.map(|case| {
        format!(
            "{} was generated, but has no line under `generate` now; delete the case, or to keep it, take its name out of {}",
            case.input.display(),
            list.display()
        )
    });
    // A generator that cannot run here, as for want of its compiler, is no reason to stop a check.
    let edited = edited(work, problem).unwrap_or_else(|why| {
        vec![format!("{id}: the generated inputs are not compared with their generators: {why}")]
    });
    Ok(first_few(edited.into_iter().chain(orphans), |more| {
        format!("{id}: so are {more} more generated inputs")
    }))
}

fn edited(work: &Work, problem: &LoadedProblem) -> Result<Vec<String>> {
    let cases: Vec<_> =
        problem.cases.iter().filter_map(|case| Some((case, case.recipe.as_ref()?))).collect();
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let generators = work.job(|| build_generators(work, problem))?;
    let keys: Vec<Key> = generators.values().map(|generator| generator.key).collect();
    let known = ResultCache::open(&work.cache, &("generated inputs", keys));
    let warnings = work.each("comparing generated inputs", &cases, |(case, recipe)| {
        let generator = &generators[&recipe.generator];
        let stored = work.digest(&File::open(&case.input).reading(&case.input)?, &case.input)?;
        let key = Key::of(&(generator.key, &recipe.args, stored));
        if work.settings.reuse && known.as_ref().is_some_and(|known| known.get::<()>(key).is_some()) {
            return Ok(None);
        }
        let is_same = match jury::generate(&work.sandbox, generator, &recipe.args)? {
            Ok(made) => Key::of_file(&made, length(&made)?).reading(&case.input)? == stored,
            Err(why) => return Ok(Some(format!("{}: case {}: {why}", problem.id, case.name))),
        };
        known.iter().for_each(|known| known.set(key, is_same.then_some(&())));
        Ok((!is_same).then(|| {
            format!(
                "{} is not what its generator prints; `judge regen {}` would undo an edit, so to keep one, remove its line under `generate`",
                case.input.display(),
                problem.id
            )
        }))
    })?;
    Ok(warnings.into_iter().flatten().collect())
}
