//! A problem's groups, and what its setter declares of each solution.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path};

use super::resolve::Resolver;
use super::schema::ExpectTable;
use crate::error::{Result, suggest};
use crate::formats::Selection;
use crate::model::{Case, Expectation, Group, Solution, ValidatorRun, Verdict, Verdicts};
use crate::problem::Problem;
use crate::spelling::{OneOrMany, Terse};

impl Resolver<'_> {
    /// The indexes of the cases that these folders or globs name. Each must name at least one.
    fn places_of(
        &self,
        problem: &Problem,
        patterns: &[String],
        keys: &[&str],
    ) -> Result<BTreeSet<usize>> {
        let mut places = BTreeSet::new();
        for pattern in patterns {
            let selection = Selection::new(std::slice::from_ref(pattern))
                .map_err(|why| self.fault(keys, why))?;
            let held: Vec<usize> = (0..problem.cases.len())
                .filter(|&place| selection.holds(&problem.cases[place]))
                .collect();
            let (key, folder) = (keys[keys.len() - 1], problem.cases_folder.display());
            let lack = match problem.cases_folder.is_dir() {
                _ if !self.table.tests.is_empty() => {
                    suggest(pattern, problem.cases.iter().map(|case| &*case.name))
                }
                true => format!("`{key}` takes a folder or a glob within {folder}"),
                false => format!("the problem's folder of cases, {folder}, does not exist"),
            };
            let lack = format!("no case is named `{pattern}` or lies in such a folder; {lack}");
            self.require(!held.is_empty(), keys, lack)?;
            places.extend(held);
        }
        Ok(places)
    }

    pub(super) fn mark_samples(&self, problem: &mut Problem) -> Result<()> {
        let Some(patterns) = &self.table.samples else { return Ok(()) };
        for place in self.places_of(problem, patterns.as_slice(), &["samples"])? {
            problem.cases[place].is_sample = true;
        }
        Ok(())
    }

    pub(super) fn groups(&self, problem: &mut Problem) -> Result<Vec<Group>> {
        let mut groups: Vec<Group> = Vec::new();
        let has_validator_args =
            self.table.groups.values().any(|group| group.validator_args.is_some());
        for (name, table) in &self.table.groups {
            let at = |key| ["groups", name, key];
            let why = "points are a number from 0 up to 1e100";
            self.require((0.0..=1e100).contains(&table.points), &at("points"), why)?;
            let own = OneOrMany::One(globset::escape(name));
            let patterns = table.cases.as_ref().unwrap_or(&own).as_slice();
            let places = self.places_of(problem, patterns, &at("cases"))?;
            let cases: Vec<String> =
                places.iter().map(|&place| problem.cases[place].name.clone()).collect();
            let lacks_test = |language: &&String| {
                !places
                    .iter()
                    .any(|&at| problem.cases[at].options.test_args.contains_key(*language))
            };
            if let Some(language) = self.table.tests.keys().find(lacks_test) {
                return Err(
                    self.fault(&at("cases"), format!("this group has no test in {language}"))
                );
            }
            let why = "this problem has no `validator` to take these arguments";
            self.require(
                table.validator_args.is_none() || self.table.validator.is_some(),
                &at("validator_args"),
                why,
            )?;
            for place in places.into_iter().filter(|_| has_validator_args) {
                let args = table.validator_args.clone().unwrap_or_default().0;
                let run = ValidatorRun { validator: None, group: Some(name.clone()), args };
                problem.cases[place].input_runs.get_or_insert_default().push(run);
            }
            self.require(!cases.is_empty(), &at("cases"), "a group needs cases")?;
            let depends_on =
                table.depends_on.as_ref().map_or(Vec::new(), |names| names.as_slice().to_vec());
            if let Some(unknown) =
                depends_on.iter().find(|wanted| groups.iter().all(|group| group.name != **wanted))
            {
                return Err(self.fault(&at("depends_on"), format!("no group above this one is named `{unknown}`; a group comes after those it depends on")));
            }
            let (points, scoring) = (table.points, table.scoring.unwrap_or_default());
            groups.push(Group { name: name.clone(), points, scoring, depends_on, cases });
        }
        let grouped: HashSet<&String> = groups.iter().flat_map(|group| &group.cases).collect();
        // A sample is meant to earn no points.
        let is_loose = |case: &&Case| !case.is_sample && !grouped.contains(&case.name);
        if let Some(loose) = problem.cases.iter().find(is_loose).filter(|_| !groups.is_empty()) {
            problem.warnings.push(format!(
                "{}: case {} is in no group, so it earns no points",
                self.id, loose.name
            ));
        }
        Ok(groups)
    }

    pub(super) fn solutions(&self, problem: &Problem) -> Result<Vec<Solution>> {
        let reference = self.table.reference.clone().zip(problem.setter.reference.clone());
        let accepted =
            |(label, source)| Solution { label, source, expectation: Expectation::accepted() };
        let mut solutions = Vec::from_iter(reference.map(accepted));
        for (path, declared) in &self.table.expect {
            let keys = ["expect", path];
            let expectation = self.expectation(declared).map_err(|why| self.fault(&keys, why))?;
            let source = self.setters_file(path, &keys)?;
            if !problem.setter.reference.as_ref().is_some_and(|own| same_path(own, &source)) {
                solutions.push(Solution { label: path.clone(), source, expectation });
            } else if expectation != Expectation::accepted() {
                let why = "this is the reference, which must be AC; remove the line";
                return Err(self.fault(&keys, why));
            }
        }
        Ok(solutions)
    }

    fn expectation(
        &self,
        declared: &Terse<OneOrMany<Verdict>, ExpectTable>,
    ) -> Result<Expectation, String> {
        let verdicts = |declared: &OneOrMany<Verdict>| match declared.as_slice() {
            all if !all.is_empty() && !all.contains(&Verdict::JE) => Ok(Verdicts::declared(all)),
            _ => Err("declare at least one verdict, and not JE, which is never a solution's"),
        };
        let mut expectation = Expectation::default();
        match declared {
            Terse::Short(declared) => expectation.verdicts = Some(verdicts(declared)?),
            Terse::Table(ExpectTable { verdict: None, score: None, groups })
                if groups.is_empty() =>
            {
                return Err("declare a `verdict`, a `score` or `groups`".into());
            }
            Terse::Table(table) => {
                if table.score.is_some_and(|score| !(0.0..=100.0).contains(&score)) {
                    return Err("a score is from 0 to 100".into());
                }
                expectation.verdicts = table.verdict.as_ref().map(verdicts).transpose()?;
                expectation.score = table.score.map(|score| (score, score));
                for (name, declared) in &table.groups {
                    if !self.table.groups.contains_key(name) {
                        let names = self.table.groups.keys().map(String::as_str);
                        let advice = suggest(name, names);
                        return Err(format!("there is no group `{name}`; {advice}"));
                    }
                    expectation.groups.insert(name.clone(), verdicts(declared)?);
                }
            }
        }
        Ok(expectation)
    }
}

fn same_path(one: &Path, other: &Path) -> bool {
    let is_named = |part: &Component| *part != Component::CurDir;
    one.components().filter(is_named).eq(other.components().filter(is_named))
}
