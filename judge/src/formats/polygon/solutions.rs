//! A package's solutions, and the verdicts that their tags declare.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::testset::Test;
use super::xml::Element;
use crate::error::Result;
use crate::formats::reader::{FAILURES, PackageReader};
use crate::model::Verdict::{AC, MLE, PA, TLE, WA};
use crate::model::{Demand, Expectation, Verdicts};

/// Returns the main solution, even if it cannot be run.
pub fn add(reader: &mut PackageReader, top: Element, tests: &[Test]) -> Result<Option<PathBuf>> {
    let mut main = None;
    for solution in top.all("assets/solutions/solution") {
        let tag = solution.attribute("tag")?;
        // A package is often handed out with no solutions, and a submission can be judged without.
        let named = reader.path(solution.child("source")?.attribute("path")?)?;
        if tag == "do-not-run" || (!reader.is_for_setter() && !named.is_file()) {
            continue;
        }
        let file = solution.source(reader, "solution")?;
        match expectation(solution, tests)? {
            Err(tag) => reader.note_skipped(&file, &format!("the tag `{tag}` is unknown")),
            Ok(expectation) => {
                let kind = solution.child("source")?.get("type").unwrap_or_default();
                if kind.starts_with("python.pypy") && !kind.starts_with("python.pypy2") {
                    reader.prefer_language(&file, "pypy")?;
                }
                reader.add_solution(&file, tag == "main", expectation)?;
                main = main.or((tag == "main").then_some(file));
            }
        }
    }
    Ok(main)
}

/// The inner error is a tag that is not known.
fn expectation<'a>(solution: Element<'a>, tests: &[Test]) -> Result<Result<Expectation, &'a str>> {
    let tag = solution.attribute("tag")?;
    let Some(mut overall) = verdicts(tag) else { return Ok(Err(tag)) };
    let own = Verdicts { required: BTreeSet::new(), ..overall.clone() };
    let (mut demands, mut groups) = (Vec::new(), Vec::new());
    let demand = |scope: String, verdicts, holds: &dyn Fn(&Test) -> bool| Demand {
        scope,
        cases: Some(
            tests.iter().filter(|test| holds(test)).map(|test| test.name.clone()).collect(),
        ),
        verdicts: Some(verdicts),
        message: None,
    };
    for extra in solution.all("extra-tags/extra-tag") {
        let (Some(group), tag) = (extra.get("group"), extra.attribute("tag")?) else { continue };
        let Some(verdicts) = verdicts(tag) else { return Ok(Err(tag)) };
        overall.permitted.extend(&verdicts.permitted);
        demands.push(demand(format!("group {group}"), verdicts, &|test| test.group == Some(group)));
        groups.push(Some(group));
    }
    // The solution's own tag still holds where no extra one does.
    if overall.permitted != own.permitted {
        demands.push(demand("the other groups".into(), own, &|test| !groups.contains(&test.group)));
    }
    Ok(Ok(Expectation { verdicts: Some(overall), demands, ..Expectation::default() }))
}

fn verdicts(tag: &str) -> Option<Verdicts> {
    Some(match tag {
        "main" | "accepted" => Verdicts::declared(&[AC]),
        "wrong-answer" | "presentation-error" => Verdicts::declared(&[WA, PA]),
        "time-limit-exceeded" => Verdicts::declared(&[TLE]),
        "memory-limit-exceeded" => Verdicts::declared(&[MLE]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Verdicts::declared(&[TLE, MLE]),
        "time-limit-exceeded-or-accepted" => {
            Verdicts { required: BTreeSet::new(), ..Verdicts::declared(&[TLE]) }
        }
        "rejected" | "failed" => Verdicts::declared(FAILURES),
        _ => return None,
    })
}
