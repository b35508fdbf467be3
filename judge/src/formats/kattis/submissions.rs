//! A package's example submissions: what is expected of each, and which of them bound the time limit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::programs::languages_of;
use super::rules::{self, Pattern, Rule};
use super::{Errand, Package};
use crate::error::{Result, refuse};
use crate::formats::LoadedProblem;
use crate::language::{Author, Source};
use crate::model::Verdict::{self, AC, MLE, OLE, PA, RE, TLE, WA};
use crate::model::{Demand, Expectation, Pace, Problem, Solution, Verdicts};
use crate::units::rounded;

struct Example<'a> {
    /// Its path below submissions/.
    name: String,
    path: PathBuf,
    rules: Vec<(&'a Pattern, &'a Rule)>,
}

/// Sets the problem's solutions, its reference and its timing. `may_earn_nothing` is whether a
/// score of 0 can be partially accepted.
pub fn add(package: &Package, problem: &mut LoadedProblem, may_earn_nothing: bool) -> Result<()> {
    let (folder, metadata) = (package.root.join("submissions"), &package.metadata);
    let rules = rules::read(&folder.join("submissions.yaml"), metadata.version)?;
    let mut examples = Vec::new();
    for kind in package.entries(&folder)? {
        for path in package.programs_in(&kind)? {
            let name = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy().into_owned();
            let rules = rules.iter().filter(|(pattern, _)| pattern.holds(&name)).collect();
            examples.push(Example { name, path, rules });
        }
    }
    // The reference comes first.
    examples.sort_by_key(|example| {
        (!example.is_accepted(), !example.rules.iter().any(|(_, rule)| rule.is_model))
    });
    if package.errand == Errand::Check && !examples.first().is_some_and(Example::is_accepted) {
        refuse!("{} has no accepted submission; add one to submissions/accepted/", package.id);
    }
    for pattern in rules.keys().filter(|pattern| pattern.text.contains(['/', '.', '*'])) {
        if !examples.iter().any(|example| pattern.holds(&example.name)) {
            package.note_for_setter(format!(
                "`{}` in submissions.yaml matches no submission",
                pattern.text
            ));
        }
    }
    for example in &examples {
        let source = match example.source(package, problem)? {
            Ok(source) => source,
            Err(why) => {
                package.note_skipped(&example.path, &why);
                continue;
            }
        };
        let mut expectation = example.expectation(package, problem)?;
        if example.name.starts_with("partially_accepted/") {
            expect_part(package, problem, &mut expectation, may_earn_nothing)?;
        }
        if example.is_accepted() {
            problem.setter.reference.get_or_insert_with(|| source.clone());
        }
        let label = problem.shown(&example.path);
        expectation.pace = Some(Pace {
            fast: example.timed_cases(problem, Rule::must_be_fast),
            slow: example.timed_cases(problem, Rule::must_be_slow),
        });
        problem.setter.solutions.push(Solution { label, source, expectation });
    }
    let is_fast = |solution: &Solution| {
        let pace = solution.expectation.pace.as_ref();
        pace.is_some_and(|pace| pace.fast.as_ref().is_none_or(|cases| !cases.is_empty()))
    };
    let can_derive =
        problem.setter.reference.is_some() && problem.setter.solutions.iter().any(is_fast);
    if problem.time_limit_step.is_some() && !can_derive {
        problem.setter.solutions.clear();
        // Under `run`, `--time-limit` may yet give one.
        if package.errand == Errand::Check {
            package.note("no submission is checked: it gives no time limit, and has no accepted submission that can be run here to derive one from; write the seconds in a file .timelimit".into());
            problem.time_limit_step = None;
        }
    }
    Ok(())
}

fn expect_part(
    package: &Package,
    problem: &Problem,
    expectation: &mut Expectation,
    may_earn_nothing: bool,
) -> Result<()> {
    if !package.metadata.is_scoring && package.errand == Errand::Check {
        refuse!(
            "{}: submissions/partially_accepted needs `type: scoring` in problem.yaml",
            package.id
        );
    }
    if !problem.groups.is_empty() {
        // The nearest scores that are told from nothing and from everything.
        expectation.score.get_or_insert((if may_earn_nothing { 0.0 } else { 0.02 }, 99.98));
    }
    Ok(())
}

impl Example<'_> {
    fn is_accepted(&self) -> bool {
        self.name.starts_with("accepted/")
    }

    /// What to compile, or why it is not run.
    fn source(
        &self,
        package: &Package,
        problem: &LoadedProblem,
    ) -> Result<Result<PathBuf, String>> {
        if self.rules.is_empty() {
            return Ok(Err(
                "neither its folder nor submissions.yaml declares anything of it".into()
            ));
        }
        let (source, language) = match package.runnable(&self.path)? {
            Ok(found) => found,
            Err(why) => return Ok(Err(why)),
        };
        for (_, rule) in &self.rules {
            if let Some(code) =
                rule.language.as_ref().filter(|code| !languages_of(code).contains(&&*language))
            {
                return Ok(Err(format!(
                    "it is declared as `{code}`, but the judge would run it as {language}"
                )));
            }
            let is_main = |name: &&String| {
                let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
                stem.trim_matches('_').eq_ignore_ascii_case("main")
            };
            if let Some(name) =
                rule.entrypoint.as_ref().filter(|name| source.is_dir() && !is_main(name))
            {
                return Ok(Err(format!(
                    "the `entrypoint` {name} is not supported, only one named main"
                )));
            }
        }
        let read = Source::read(&source, &problem.languages, None, Author::Setter)?;
        let admitted = problem.admit(&read).map_err(|why| why.to_string());
        Ok(admitted.flatten().map(|_| source))
    }

    /// Each rule with the glob of the cases that it is about, if it is not about all.
    fn all_rules(&self) -> impl Iterator<Item = (Option<&Pattern>, &Rule)> {
        self.rules.iter().flat_map(|(_, rule)| {
            [(None, *rule)]
                .into_iter()
                .chain(rule.by_cases.iter().map(|(cases, rule)| (Some(cases), rule)))
        })
    }

    /// The cases on which its time `bounds` the limit; `None` for all.
    fn timed_cases(
        &self,
        problem: &Problem,
        bounds: fn(&Rule) -> bool,
    ) -> Option<BTreeSet<String>> {
        let globs = self.all_rules().filter(|(_, rule)| bounds(rule)).map(|(glob, _)| glob);
        let globs: Vec<&Pattern> = globs.collect::<Option<_>>()?;
        let names = problem.cases.iter().map(|case| &case.name);
        Some(names.filter(|name| globs.iter().any(|glob| glob.holds(name))).cloned().collect())
    }

    fn expectation(&self, package: &Package, problem: &Problem) -> Result<Expectation> {
        let mut expectation = Expectation::default();
        for (glob, rule) in self.all_rules() {
            let names = problem.cases.iter().map(|case| &case.name);
            let cases: Option<BTreeSet<String>> =
                glob.map(|glob| names.filter(|name| glob.holds(name)).cloned().collect());
            let scope = glob.map_or("", |glob| &glob.text);
            if cases.as_ref().is_some_and(BTreeSet::is_empty) {
                package.note_for_setter(format!("`{scope}` in submissions.yaml matches no case"));
                continue;
            }
            if let Some(range) = rule.score {
                expect_score(package, problem, &mut expectation, glob, range);
            }
            let (verdicts, message) = (verdicts(rule, problem), rule.message.clone());
            if glob.is_none() && expectation.verdicts.is_none() {
                expectation.verdicts = verdicts.clone();
                if message.is_none() {
                    continue;
                }
            }
            if verdicts.is_some() || message.is_some() {
                expectation.demands.push(Demand {
                    scope: scope.to_owned(),
                    cases,
                    verdicts,
                    message,
                });
            }
        }
        Ok(expectation)
    }
}

fn verdicts(rule: &Rule, problem: &Problem) -> Option<Verdicts> {
    let way = rule.use_for_time_limit.as_deref();
    if rule.permitted.is_none()
        && rule.required.is_none()
        && !matches!(way, Some("lower" | "upper"))
    {
        return None;
    }
    let mut permitted = rule.permitted.clone().unwrap_or([AC, PA, WA, TLE, MLE, OLE, RE].into());
    let mut required = rule.required.clone().unwrap_or_default();
    match way {
        Some("lower") => _ = permitted.remove(&TLE),
        Some("upper") => required = [TLE].into(),
        _ => {}
    }
    // Only a scored case can be PA, so elsewhere it would just clutter messages.
    let is_possible = |verdict: &Verdict| *verdict != PA || !problem.groups.is_empty();
    permitted.retain(is_possible);
    required.retain(is_possible);
    Some(Verdicts { permitted, required })
}

/// The package counts in points, and the judge's own score is out of 100.
fn expect_score(
    package: &Package,
    problem: &Problem,
    expectation: &mut Expectation,
    glob: Option<&Pattern>,
    (low, high): (f64, f64),
) {
    let narrowed = |old: Option<(f64, f64)>, (low, high): (f64, f64)| {
        old.map_or((low, high), |(old_low, old_high)| (low.max(old_low), high.min(old_high)))
    };
    let glob = glob.filter(|glob| !glob.holds("secret"));
    let groups: Vec<_> = problem
        .groups
        .iter()
        .filter(|group| glob.is_none_or(|glob| glob.holds(&group.name)))
        .collect();
    if groups.is_empty() {
        package.note_for_setter(
            "a `score` in submissions.yaml is not checked, as no group with points has it".into(),
        );
    } else if glob.is_none() {
        let most: f64 = groups.iter().map(|group| group.points).sum();
        let [low, high] = [low, high].map(|points| rounded(100.0 * points / most, 6));
        expectation.score = Some(narrowed(expectation.score, (low, high)));
    } else {
        for group in groups {
            let range = narrowed(expectation.points.get(&group.name).copied(), (low, high));
            expectation.points.insert(group.name.clone(), range);
        }
    }
}
