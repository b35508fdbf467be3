//! A package's example submissions: what is expected of each, and which of them bound the time limit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::domjudge;
use super::metadata::Version;
use super::package::Package;
use super::programs::Stated;
use super::rules::{self, Pattern, Rule};
use crate::error::{Result, refuse};
use crate::formats::reader::PackageReader;
use crate::model::Verdict::{self, AC, MLE, OLE, PA, RE, TLE, WA};
use crate::model::{Demand, Expectation, Pace, ScoreTree, Solution, Verdicts};
use crate::problem::Problem;

type Found = (PathBuf, Option<BTreeSet<Verdict>>);

struct Example<'a> {
    /// Its path below submissions/.
    name: String,
    path: PathBuf,
    rules: Vec<&'a (Pattern, Rule)>,
}

/// Sets the problem's solutions, its reference and its timing.
pub fn add(package: &mut Package) -> Result<()> {
    let (folder, is_check) =
        (package.reader.root.join("submissions"), package.reader.is_for_setter());
    let rules = rules::read(&folder.join("submissions.yaml"), package.metadata.version)?;
    let mut examples = Vec::new();
    for kind in package.entries(&folder)? {
        if kind.is_file() && package.reader.problem.languages.of_file(&kind).is_some() {
            package.reader.note_skipped(&kind, "it is in no folder, such as accepted/");
        }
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
    if is_check && !examples.first().is_some_and(Example::is_accepted) {
        refuse!("{} has no accepted submission; add one to submissions/accepted/", package.id());
    }
    for (pattern, _) in rules.iter().filter(|(own, _)| own.text.contains(['/', '.', '*'])) {
        if !examples.iter().any(|example| pattern.holds(&example.name)) {
            let note = format!("`{}` in submissions.yaml matches no submission", pattern.text);
            package.reader.note_for_setter(note);
        }
    }
    for example in &examples {
        let (source, tagged) = match example.source(package)? {
            Ok(found) => found,
            Err(why) => {
                package.reader.note_skipped(&example.path, &why);
                continue;
            }
        };
        let mut expectation = example.expectation(&mut package.reader);
        if let Some(verdicts) = tagged {
            example.expect_tagged(&mut package.reader, &mut expectation, verdicts);
        }
        if example.name.starts_with("partially_accepted/") {
            expect_part(package, &mut expectation)?;
        }
        let problem = &mut package.reader.problem;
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
    let PackageReader { problem, pending, notes, .. } = &mut package.reader;
    let is_fast = |solution: &Solution| {
        let pace = solution.expectation.pace.as_ref();
        pace.is_some_and(|pace| pace.fast.as_ref().is_none_or(|cases| !cases.is_empty()))
    };
    let can_derive =
        problem.setter.reference.is_some() && problem.setter.solutions.iter().any(is_fast);
    if pending.time_limit_step.is_some() && !can_derive {
        problem.setter.solutions.clear();
    }
    // Under `run`, `--time-limit` may yet give a limit, and then no example is needed.
    if is_check && problem.setter.solutions.is_empty() {
        let why = match pending.time_limit_step {
            Some(_) => {
                "it gives no time limit, and has no accepted submission that can be run here to derive one from; write the seconds in a file .timelimit"
            }
            None => "none can be run here",
        };
        let skipped = notes.iter().filter(|note| note.starts_with("submissions/")).take(10);
        let skipped: String = skipped.map(|note| format!("\n  {note}")).collect();
        refuse!("no submission of {} can be checked: {why}{skipped}", problem.id);
    }
    Ok(())
}

fn expect_part(package: &Package, expectation: &mut Expectation) -> Result<()> {
    if !package.metadata.is_scoring && package.reader.is_for_setter() {
        let id = package.id();
        refuse!("{id}: submissions/partially_accepted needs `type: scoring` in problem.yaml");
    }
    let Some(tree) = &package.reader.problem.score_tree else { return Ok(()) };
    expectation.is_partial = true;
    // Only the legacy grader can reject a submission, so elsewhere it must earn something.
    if package.metadata.version != Version::Legacy && tree.best().is_some() {
        expectation.score.get_or_insert((0.02, 100.0));
    }
    Ok(())
}

impl Example<'_> {
    fn is_accepted(&self) -> bool {
        self.name.starts_with("accepted/")
    }

    /// What to compile and the verdicts that its own text declares, or why it is not run.
    fn source(&self, package: &mut Package) -> Result<Result<Found, String>> {
        let rules = || self.rules.iter().rev().map(|(_, rule)| rule);
        let undeclared =
            || Err("neither its folder nor submissions.yaml declares anything of it".into());
        if package.metadata.is_submit_answer {
            let found = Ok((self.path.clone(), None));
            return Ok(if self.rules.is_empty() { undeclared() } else { found });
        }
        let stated = Stated {
            language: rules().find_map(|rule| rule.language.as_deref()),
            entry_point: rules().find_map(|rule| rule.entrypoint.as_deref()),
        };
        let source = match package.runnable(&self.path, stated)? {
            Ok(source) => source,
            Err(why) => return Ok(Err(why)),
        };
        let is_check = package.reader.is_for_setter();
        let tagged = if is_check { domjudge::expected_results(&source)? } else { None };
        if self.rules.is_empty() && tagged.is_none() {
            return Ok(undeclared());
        }
        let admitted = package.reader.problem.admit(&source).map_err(|why| why.to_string());
        Ok(admitted.flatten().map(|_| (source.path.clone(), tagged)))
    }

    /// As in DOMjudge, a folder that is named for one verdict overrules the tag.
    fn expect_tagged(
        &self,
        reader: &mut PackageReader,
        expectation: &mut Expectation,
        tagged: BTreeSet<Verdict>,
    ) {
        let folders = ["accepted/", "wrong_answer/", "time_limit_exceeded/", "run_time_error/"];
        if folders.iter().any(|folder| self.name.starts_with(folder)) {
            let (name, tag) = (&self.name, domjudge::TAG);
            return reader.note(format!(
                "`{tag}` in submissions/{name} is ignored, for its folder's verdict"
            ));
        }
        let verdicts = Some(Verdicts::declared(&Vec::from_iter(tagged)));
        expectation.demands.push(Demand { verdicts, ..Demand::default() });
    }

    /// Each rule with the glob of the cases that it is about, if it is not about all.
    fn all_rules(&self) -> impl Iterator<Item = (Option<&Pattern>, &Rule)> {
        self.rules.iter().flat_map(|(_, rule)| {
            [(None, rule)]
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
        let globs: Vec<Option<&Pattern>> = globs.collect();
        let ignored = problem.score_tree.as_ref().map(ScoreTree::ignored_cases).unwrap_or_default();
        if ignored.is_empty() && globs.iter().any(Option::is_none) {
            return None;
        }
        let names = problem.cases.iter().map(|case| &case.name);
        let is_timed = |name: &&String| {
            !ignored.contains(name.as_str())
                && globs.iter().any(|glob| glob.is_none_or(|glob| glob.holds(name)))
        };
        Some(names.filter(is_timed).cloned().collect())
    }

    fn expectation(&self, reader: &mut PackageReader) -> Expectation {
        let mut expectation = Expectation::default();
        for (glob, rule) in self.all_rules() {
            let names = reader.problem.cases.iter().map(|case| &case.name);
            let cases: Option<BTreeSet<String>> =
                glob.map(|glob| names.filter(|name| glob.holds(name)).cloned().collect());
            let scope = glob.map(|glob| glob.text.clone()).unwrap_or_default();
            if cases.as_ref().is_some_and(BTreeSet::is_empty) {
                reader.note_for_setter(format!("`{scope}` in submissions.yaml matches no case"));
                continue;
            }
            if let Some(range) = rule.score {
                expect_score(reader, &mut expectation, glob, range);
            }
            let (verdicts, message) = (verdicts(rule, &reader.problem), rule.message.clone());
            if glob.is_none() && expectation.verdicts.is_none() {
                expectation.verdicts = verdicts.clone();
                if message.is_none() {
                    continue;
                }
            }
            if verdicts.is_some() || message.is_some() {
                expectation.demands.push(Demand { scope, cases, verdicts, message });
            }
        }
        expectation
    }
}

fn verdicts(rule: &Rule, problem: &Problem) -> Option<Verdicts> {
    let way = rule.use_for_time_limit;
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

/// With no glob, the score is the whole submission's.
fn expect_score(
    reader: &mut PackageReader,
    expectation: &mut Expectation,
    glob: Option<&Pattern>,
    (low, high): (f64, f64),
) {
    let groups = reader.problem.score_tree.iter().flat_map(|tree| tree.root.groups()).enumerate();
    let named =
        groups.filter(|(place, group)| glob.map_or(*place == 0, |glob| glob.names(&group.name)));
    let names: Vec<String> = named.map(|(_, group)| group.name.clone()).collect();
    if names.is_empty() {
        reader.note_for_setter(
            "a `score` in submissions.yaml is not checked, as no group with points has it",
        );
    }
    for name in names {
        let range = expectation.points.entry(name).or_insert((low, high));
        *range = (low.max(range.0), high.min(range.1));
    }
}
