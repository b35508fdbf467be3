//! The solutions of an exported package, and what is declared of each.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value, json};

use super::layout::Layout;
use super::package::{Package, keys, plain_name, with_usual_ending};
use crate::error::Result;
use crate::file::PathText;
use crate::model::Verdict::{self, AC, MLE, OLE, PA, RE, TLE, WA};
use crate::model::{Expectation, Scoring, Solution, SolutionResult, Verdicts};
use crate::units::rounded;

impl Package<'_> {
    pub(super) fn add_submissions(
        &mut self,
        layout: &Layout,
        results: &[SolutionResult],
    ) -> Result<()> {
        let (mut rules, mut taken) = (Map::new(), HashSet::new());
        for solution in &self.problem.setter.solutions {
            let Solution { label, expectation, .. } = solution;
            let mut rule = rule(expectation, layout);
            let folder = match results.iter().find(|result| result.solution == *label) {
                _ if is_accepted(expectation) => Ok("accepted"),
                _ if expectation.requires(Verdict::CE) => Err("it is meant not to compile"),
                Some(result) if self.is_legacy() => legacy_folder(result, layout),
                _ => Ok(folder_of_2025(&mut rule)),
            };
            let folder = match folder {
                Ok(folder) => folder,
                Err(why) => {
                    self.warn(format!("{label} is left out, as {why}"));
                    continue;
                }
            };
            let source = self.problem.setters_source(&solution.source)?;
            // A Java file is named after its class, so it gets a folder.
            let is_lone = source.files.len() == 1 && !source.language.commands.named_by_class;
            let stem = solution.source.stem();
            let mut path = format!(
                "{folder}/{}",
                plain_name(&stem, |name| taken.contains(&format!("{folder}/{name}")))
            );
            taken.insert(path.clone());
            if is_lone {
                let name = with_usual_ending(&source.units[0]);
                path = format!("{path}.{}", name.extension().unwrap_or_default().display());
                self.add(format!("submissions/{path}"), source.text());
            } else {
                self.add_source(&format!("submissions/{path}"), &source);
            }
            if self.problem.setter.reference.as_ref() == Some(&solution.source) {
                rules.insert(path, json!({"model_solution": true}));
            } else if folder != "accepted" {
                rules.insert(path, rule.into());
            }
        }
        if !taken.iter().any(|path| path.starts_with("accepted/")) {
            self.warn("it has no accepted solution, which the format asks for");
        }
        if !self.is_legacy() {
            self.add_yaml("submissions/submissions.yaml", &rules);
        }
        Ok(())
    }
}

pub fn is_accepted(expectation: &Expectation) -> bool {
    expectation.verdicts.as_ref().is_some_and(Verdicts::is_accepted)
}

/// By the verdict that the package's graders would give the result.
fn legacy_folder(result: &SolutionResult, layout: &Layout) -> Result<&'static str, &'static str> {
    let has =
        |verdicts: &[Verdict]| result.cases.iter().any(|case| verdicts.contains(&case.verdict));
    let is_secret = |name: &str| layout.secret.iter().any(|folder| folder.group == Some(name));
    let passes_a_group = (result.groups.iter()).any(|group| {
        group.verdict == Some(AC) && group.blocked_by.is_none() && is_secret(&group.name)
    });
    match result.verdict {
        Verdict::CE => Err("it does not compile"),
        _ if has(&[Verdict::JE]) => Err("it could not be judged"),
        AC => Err("it is accepted here, though it need not be"),
        _ if layout.total.is_some() && (result.score > 0.0 || passes_a_group) => {
            Ok("partially_accepted")
        }
        _ if has(&[RE, MLE, OLE]) => Ok("run_time_error"),
        _ if has(&[TLE]) => Ok("time_limit_exceeded"),
        _ => Ok("wrong_answer"),
    }
}

/// One of the format's own folders if it declares no more than the rule does.
fn folder_of_2025(rule: &mut Map<String, Value>) -> &'static str {
    let codes = |key: &str| rule.get(key).cloned().unwrap_or_default();
    let named = [("WA", "wrong_answer"), ("TLE", "time_limit_exceeded"), ("RTE", "run_time_error")];
    let own = named.iter().find(|(code, _)| {
        codes("required") == json!([code]) && codes("permitted") == json!(["AC", code])
    });
    let folder = match own {
        Some((_, folder)) => folder,
        None if rule.contains_key("required") => "rejected",
        None => "other",
    };
    if folder != "time_limit_exceeded" {
        rule.insert("use_for_time_limit".into(), false.into());
    }
    folder
}

/// The entry of submissions.yaml.
fn rule(expectation: &Expectation, layout: &Layout) -> Map<String, Value> {
    let mut rule =
        expectation.verdicts.as_ref().map(|own| verdicts(own, layout)).unwrap_or_default();
    let range = |(lowest, highest): (f64, f64), factor: f64| match [lowest, highest]
        .map(|end| rounded(end * factor, 6))
    {
        [lowest, highest] if lowest == highest => json!(lowest),
        ends => json!(ends),
    };
    if let Some((score, total)) = expectation.score.zip(layout.total) {
        rule.insert("score".into(), range(score, total / 100.0));
    }
    for folder in layout.folders() {
        let Some(group) = folder.group else { continue };
        let mut inner =
            expectation.groups.get(group).map(|own| verdicts(own, layout)).unwrap_or_default();
        let points = expectation.points.get(group).filter(|_| folder.path != "sample");
        inner.extend(points.map(|points| ("score".into(), range(*points, 1.0))));
        // A group whose condition fails is not run, so no verdict need occur in it.
        if !folder.needs.is_empty() {
            inner.remove("required");
        }
        if !inner.is_empty() {
            rule.insert(folder.path.clone(), inner.into());
        }
    }
    rule
}

/// A partial score is AC where a folder takes a share, and WA where it does not.
fn verdicts(declared: &Verdicts, layout: &Layout) -> Map<String, Value> {
    let takes_shares = layout.folders().any(|folder| folder.scoring != Scoring::All);
    let codes = |verdicts: &BTreeSet<Verdict>| -> BTreeSet<&str> {
        let codes = verdicts.iter().flat_map(|verdict| match verdict {
            AC => &["AC"][..],
            PA if takes_shares => &["AC", "WA"],
            WA | PA => &["WA"],
            TLE => &["TLE"],
            _ => &["RTE"],
        });
        codes.copied().collect()
    };
    let mut rule = keys([("permitted", json!(codes(&declared.permitted)))]);
    let required = codes(&declared.required);
    if !required.is_empty() && !required.contains("AC") {
        rule.insert("required".into(), json!(required));
    }
    rule
}
