//! Runs a problem's generators, twice, and finds the inputs that would change.

use std::collections::HashMap;
use std::fs::File;
use std::time::Duration;

use super::{Change, Setback};
use crate::checker::text::{Comparison, compare};
use crate::engine::{InputMaker, Work};
use crate::error::{Context, Result};
use crate::file::{length, rewound};
use crate::model::{Case, Ruling};
use crate::problem::Problem;

/// A generator seeded from the clock repeats itself for up to a second.
const CLOCK_TICK: Duration = Duration::from_millis(1010);

/// The new inputs that differ from the stored ones, by the name of the case.
pub(super) fn generate(work: &Work, problem: &Problem) -> Result<HashMap<String, Change>, Setback> {
    let maker = InputMaker::new(work, problem)?;
    let changes = maker.each("generating", &maker.cases, |case, made| match made {
        Ok(made) if case.has_input && is_same(&case.input, &made)? => Ok(Ok(None)),
        Ok(made) => {
            let content = work.engine.sandbox.scratch().keep(rewound(&made)?)?;
            Ok(Ok(Some((case.name.clone(), Change::new(&case.input, case.has_input, content)?))))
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
        let why = match made {
            Ok(again) if is_same(&changes[&case.name].content, &again)? => return Ok(None),
            Ok(_) => format!(
                "the generator {} is not repeatable: the same arguments gave two different inputs; seed it from its arguments only",
                maker.recipe(case).0.path.display()
            ),
            Err(why) => why,
        };
        Ok(Some(format!("case {}: {why}", case.name)))
    })?;
    complaints.into_iter().flatten().next().map_or(Ok(changes), |why| Err(Setback::Program(why)))
}

/// By bytes, as programs get an input's very bytes.
fn is_same(stored: &std::path::Path, made: &File) -> Result<bool> {
    let file = File::open(stored).reading(stored)?;
    let same = || compare(&Comparison::Exact, &file, rewound(made)?).reading(stored);
    Ok(length(&file)? == length(made)? && same()?.ruling == Ruling::Accepted)
}
