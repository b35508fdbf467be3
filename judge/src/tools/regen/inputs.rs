//! Runs a problem's generators, twice, and finds the inputs that would change.

use std::collections::HashMap;

use super::{CLOCK_TICK, Change};
use crate::cache::Key;
use crate::engine::{InputMaker, Work};
use crate::error::{Context, Result};
use crate::file::rewound;
use crate::model::Case;
use crate::problem::Problem;

/// The new inputs that differ from the stored ones, by the name of the case.
pub(super) fn generate(work: &Work, problem: &Problem) -> Result<HashMap<String, Change>> {
    let (maker, engine) = (InputMaker::new(work, problem, &problem.cases)?, &work.engine);
    // The digest of each input that its recipe has been seen to repeat.
    let repeated = engine.results(&("repeated inputs", &problem.id));
    let changes = maker.each("generating", &maker.unconfirmed(&repeated)?, |case, made| {
        let made = made?.input;
        let digest = Key::of_file(&made).trying_to("read a generated input")?;
        if case.has_input && engine.digests.at(&case.input)? == digest {
            repeated.set(maker.key(case), Some(&digest));
            return Ok(None);
        }
        let content = engine.sandbox.scratch().keep(rewound(&made)?)?;
        Ok(Some((case.name.clone(), Change::new(&case.input, case.has_input, content)?)))
    })?;
    let changes: HashMap<_, _> = changes.into_iter().flatten().collect();

    // An input that came out as stored has just been repeated.
    let is_changed = |case: &&Case| changes.contains_key(&case.name);
    let changed: Vec<&Case> = problem.cases.iter().filter(is_changed).collect();
    if !changed.is_empty() {
        std::thread::sleep(CLOCK_TICK);
    }
    maker.each("generating again", &changed, |case, made| {
        let first = changes[&case.name].made_file().expect("it is to be written");
        let digest = maker.require_same(case, first, &made?.input)?;
        repeated.set(maker.key(case), Some(&digest));
        Ok(())
    })?;
    Ok(changes)
}
