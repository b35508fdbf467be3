//! Finds cases whose inputs are the same bytes, of which all but one test nothing new.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;

use indexmap::IndexMap;

use crate::cache::Key;
use crate::engine::{CaseKey, Work};
use crate::error::{Context, Result, first_few};
use crate::lists::grouped;
use crate::model::{Case, CaseKind};
use crate::parallel::each_file;
use crate::problem::Problem;

pub fn warnings(work: &Work, problem: &Problem) -> Result<Vec<String>> {
    let mut suspects = of_equal_length(&problem.cases)?;
    suspects.retain(|case| !case.reviews_source());
    let keys = each_file(&suspects, |case| {
        let key = CaseKey::of(&work.engine.digests, &case.open()?)?;
        // An interactor may keep its secret in the answer file.
        let content = if problem.task.partner().is_some() { key.content } else { key.given };
        Ok(Key::of(&(content, &*case.options, &case.input_runs)))
    })?;
    let alike = grouped(keys.into_iter().zip(suspects.iter().map(|case| &*case.name)));
    let id = &problem.id;
    let warnings = alike.values().filter_map(|names| {
        let cases = match names[..] {
            [first, second] => format!("{first} and {second}"),
            [first, second, ref rest @ ..] => format!("{first}, {second} and {} more", rest.len()),
            _ => return None,
        };
        Some(format!("{id}: cases {cases} have identical inputs; change or remove all but one"))
    });
    Ok(first_few(warnings, |more| format!("{id}: {more} more sets of identical inputs")))
}

/// Only these need reading. A link to another case is a repeat on purpose, and is left out.
fn of_equal_length(cases: &[Case]) -> Result<Vec<&Case>> {
    let mut files = IndexMap::new();
    let mut tally: HashMap<u64, usize> = HashMap::new();
    for case in cases.iter().filter(|case| case.options.kind != CaseKind::Test) {
        let file = case.input.metadata().reading(&case.input)?;
        files.entry((file.dev(), file.ino())).or_insert_with(|| {
            *tally.entry(file.len()).or_default() += 1;
            (case, file.len())
        });
    }
    Ok(files.into_values().filter(|(_, length)| tally[length] > 1).map(|(case, _)| case).collect())
}
