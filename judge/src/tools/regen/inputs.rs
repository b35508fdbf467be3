//! Runs a problem's generators, twice, and finds the inputs that would change.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use super::{CLOCK_TICK, Change, Setback};
use crate::cache::{Key, ResultCache};
use crate::checker::text::{Comparison, compare};
use crate::engine::{InputMaker, Work};
use crate::error::{Context, Error, Result};
use crate::file::{length, rewound};
use crate::model::{Case, Ruling};
use crate::parallel::each_file;
use crate::problem::Problem;

/// The new inputs that differ from the stored ones, by the name of the case.
pub(super) fn generate(work: &Work, problem: &Problem) -> Result<HashMap<String, Change>, Setback> {
    let (maker, engine) = (InputMaker::new(work, problem, &problem.cases)?, &work.engine);
    // The cache knows the digest of each input that its recipe has been seen to repeat.
    let repeated = ResultCache::open(&engine.cache, &("repeated inputs", &problem.id));
    let note = |case: &Case, path: &Path| {
        let digest = engine.digest(&File::open(path).reading(path)?, path)?;
        repeated.iter().for_each(|own| own.set(maker.key(case), Some(&digest)));
        Ok::<_, Error>(())
    };
    let unsure = each_file(&maker.cases, |&case| {
        let known = repeated.as_ref().and_then(|own| own.get::<Key>(maker.key(case)));
        let stored = || engine.digest(&File::open(&case.input).ok()?, &case.input).ok();
        Ok((!engine.settings.reuse || known.is_none() || known != stored()).then_some(case))
    })?;
    let unsure = Vec::from_iter(unsure.into_iter().flatten());
    let changes =
        maker.each("generating", &unsure, |case, made| match made.map(|made| made.input) {
            Ok(made) if case.has_input && is_same(&case.input, &made)? => {
                note(case, &case.input).map(|()| Ok(None))
            }
            Ok(made) => {
                let content = work.engine.sandbox.scratch().keep(rewound(&made)?)?;
                Ok(Ok(Some((
                    case.name.clone(),
                    Change::new(&case.input, case.has_input, content)?,
                ))))
            }
            Err(why) => Ok(Err(format!("case {}: {why}", case.name))),
        })?;
    let changes = changes.into_iter().filter_map(Result::transpose);
    let changes: HashMap<_, _> = changes.collect::<Result<_, _>>().map_err(Setback::Program)?;
    // An input that came out as stored has just been repeated.
    let is_changed = |case: &&Case| changes.contains_key(&case.name);
    let changed: Vec<&Case> = problem.cases.iter().filter(is_changed).collect();
    if !changed.is_empty() {
        std::thread::sleep(CLOCK_TICK);
    }
    let complaints = maker.each("generating again", &changed, |case, made| {
        let first = changes[&case.name].made_file().expect("it is to be written");
        let why = match made {
            Ok(again) if is_same(first, &again.input)? => return note(case, first).map(|()| None),
            Ok(_) => InputMaker::unrepeatable(case),
            Err(why) => why,
        };
        Ok(Some(format!("case {}: {why}", case.name)))
    })?;
    complaints.into_iter().flatten().next().map_or(Ok(changes), |why| Err(Setback::Program(why)))
}

/// By bytes, as programs get an input's very bytes.
fn is_same(stored: &Path, made: &File) -> Result<bool> {
    let file = File::open(stored).reading(stored)?;
    let same = || compare(&Comparison::Exact, &file, rewound(made)?).reading(stored);
    Ok(length(&file)? == length(made)? && same()?.ruling == Ruling::Accepted)
}
