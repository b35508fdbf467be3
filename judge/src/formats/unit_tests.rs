//! Makes the cases of a problem of unit tests, from what each language's tool lists.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::error::{Result, refuse};
use crate::language::Languages;
use crate::model::{Case, CaseKind, Suite, UnitTests};
use crate::printable::printable;
use crate::problem::{CaseLister, ListingRun, Problem};

const MOST_TESTS: usize = 10_000;

/// One line of a listing.
#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Test { name: String, owner: String, args: Vec<String>, skipped: bool },
    Lack { lacks: String },
}

/// The error names the languages that have unit tests, if one of `task`'s has none. `finish` is given
/// the problem once it has its cases.
pub fn lister(
    task: &UnitTests,
    languages: &Languages,
    finish: impl Fn(Problem) -> Result<Problem> + Send + Sync + 'static,
) -> Result<CaseLister> {
    let run = |(name, Suite { main, files }): (&String, &Suite)| {
        let Some(kit) = languages.named(name)?.test_kit() else {
            let others =
                languages.all().iter().filter(|own| own.test_kit().is_some()).map(|own| &*own.name);
            refuse!(
                "unit tests can be in {}, but not in {name}",
                Vec::from_iter(others).join(" or ")
            );
        };
        let args =
            kit.run_apart.then(|| task.module.clone()).into_iter().chain([main.clone()]).collect();
        Ok(ListingRun {
            source: kit.tool,
            args,
            files: files.clone(),
            failure: format!("the tests {main} do not load"),
        })
    };
    let suites = Vec::from_iter(
        task.suites.iter().map(|(language, suite)| (language.clone(), suite.main.clone())),
    );
    let add_cases = Arc::new(move |printed: &[String], mut problem: Problem| {
        let mut cases = IndexMap::new();
        for ((language, file), text) in suites.iter().zip(printed) {
            problem.warnings.extend(add_tests(&mut cases, language, file, text)?);
        }
        problem.cases = cases.into_values().collect();
        finish(problem)
    });
    Ok(CaseLister { runs: task.suites.iter().map(run).collect::<Result<_>>()?, add_cases })
}

/// Tests of one name in several languages are one case. Returns a warning if any is skipped.
fn add_tests(
    cases: &mut IndexMap<String, Case>,
    language: &str,
    file: &str,
    text: &str,
) -> Result<Option<String>> {
    let (mut tests, mut left_out, mut uses) =
        (Vec::new(), Vec::new(), HashMap::<String, usize>::new());
    // Tests may print as they load.
    for line in
        text.lines().filter_map(|line| serde_json::from_str(&line[line.find("{\"")?..]).ok())
    {
        match line {
            Line::Lack { lacks } => {
                refuse!(Toolchain: "the tests {file} need {}", printable(lacks))
            }
            Line::Test { name, skipped: true, .. } => left_out.push(printable(name)),
            Line::Test { name, owner, args, .. } => {
                *uses.entry(name.clone()).or_default() += 1;
                tests.push((name, owner, args));
            }
        }
    }
    if tests.is_empty() || tests.len() > MOST_TESTS {
        refuse!(
            "{file} must hold from 1 to {MOST_TESTS} tests that are not skipped, or be a script that reaches an `assert`; it has {}",
            tests.len()
        );
    }
    for (name, owner, args) in tests {
        let name =
            if uses[&name] > 1 && !owner.is_empty() { format!("{owner}.{name}") } else { name };
        let case =
            cases.entry(name.clone()).or_insert_with(|| Case::new(name, PathBuf::new(), None));
        let options = case.options_mut();
        options.kind = CaseKind::Test;
        if options.test_args.insert(language.to_owned(), args).is_some() {
            refuse!("{file} has two tests named {}; rename one", printable(&case.name));
        }
    }
    Ok((!left_out.is_empty()).then(|| {
        format!("{file} skips {}, or expects it to fail, so that is no case", left_out.join(", "))
    }))
}
