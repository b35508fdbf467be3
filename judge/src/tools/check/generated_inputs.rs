//! Finds generated inputs that `regen` would no longer make as they are.

use std::collections::HashSet;

use crate::cache::Key;
use crate::engine::{InputMaker, Work};
use crate::error::{Context, Result, first_few};
use crate::file::leaves;
use crate::model::Case;
use crate::problem::Problem;
use crate::tools::regen::{GENERATED, generated_names};

pub fn warnings(work: &Work, problem: &Problem) -> Vec<String> {
    if problem.require_rewritable().is_err() {
        return Vec::new();
    }
    let (id, list) = (&problem.id, problem.cases_folder.join(GENERATED));
    let once_generated: HashSet<String> = generated_names(problem).into_iter().collect();
    let is_orphan = |case: &&Case| case.recipe.is_none() && once_generated.contains(&case.name);
    let orphans = problem.cases.iter().filter(is_orphan).map(|case| {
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
    first_few(edited.into_iter().chain(orphans), |more| {
        format!("{id}: so are {more} more generated inputs")
    })
}

fn edited(work: &Work, problem: &Problem) -> Result<Vec<String>> {
    // What was just made for a package is as its generator made it.
    let is_stored = |case: &&Case| {
        problem.package.as_ref().is_none_or(|own| !leaves(&case.input, &own.join(".")))
    };
    let maker = InputMaker::new(work, problem, problem.cases.iter().filter(is_stored))?;
    let (engine, id) = (&work.engine, &problem.id);
    if maker.cases.is_empty() {
        return Ok(Vec::new());
    }
    // The digest of what each recipe gave.
    let known = engine.results(&("generated inputs", id));
    let unconfirmed = maker.unconfirmed(&known)?;
    let warnings = maker.each("comparing generated inputs", &unconfirmed, |case, made| {
        let made = match made {
            Ok(made) => Key::of_file(&made.input).reading(&case.input)?,
            Err(why) => return Ok(Some(format!("{id}: {why}"))),
        };
        known.set(maker.key(case), Some(&made));
        Ok((made != engine.digests.at(&case.input)?).then(|| {
            format!(
                "{} is not what its generator prints; `judge regen {id}` would undo an edit, so to keep one, stop generating the case",
                problem.shown(&case.input)
            )
        }))
    })?;
    Ok(warnings.into_iter().flatten().collect())
}
