//! Turns one table of problems.toml into a `Problem`, refusing what does not fit together.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::schema::{CheckerTable, ProblemTable};
use super::{Manifest, series};
use crate::cases;
use crate::error::{Blame, Context, Error, Result, refuse, suggest};
use crate::formats::unit_tests;
use crate::model::{Case, CheckerSpec, GeneratorCall, GeneratorOutput, Recipe, Task, Validator};
use crate::problem::{Draft, Problem};
use crate::spelling::{OneOrMany, Size, Terse};

pub(super) struct Resolver<'a> {
    manifest: &'a Manifest,
    pub id: &'a str,
    pub table: &'a ProblemTable,
    /// Whether the reference and the setter's other sources must be there. Contestants are often
    /// given a problem without them.
    for_setter: bool,
}

impl Manifest {
    /// Of a problem that it lists.
    pub fn cases_folder(&self, id: &str) -> PathBuf {
        self.resolve(&self.set.problems[id].cases.clone().unwrap_or(format!("testdata/{id}")))
    }

    pub fn problem(&self, id: &str, for_setter: bool) -> Result<Draft> {
        let Some(table) = self.set.problems.get(id) else {
            refuse!(
                "there is no problem `{id}` in {}; {}",
                self.path.display(),
                suggest(id, self.ids())
            );
        };
        let resolver = Resolver { manifest: self, id, table, for_setter };
        resolver.draft().blaming(Error::Problem)
    }
}

impl Resolver<'_> {
    pub fn fault(&self, keys: &[&str], message: impl AsRef<str>) -> Error {
        self.manifest.fault(&[&["problems", self.id], keys].concat(), message.as_ref())
    }

    pub fn require(&self, holds: bool, keys: &[&str], message: impl AsRef<str>) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(keys, message)) }
    }

    pub fn existing(&self, path: &str, keys: &[&str]) -> Result<PathBuf> {
        let resolved = self.manifest.resolve(path);
        let cure = if path.contains('\\') {
            "write paths with `/`"
        } else {
            "paths are relative to problems.toml"
        };
        let found = Some(resolved).filter(|resolved| !path.is_empty() && resolved.exists());
        found.ok_or_else(|| self.fault(keys, format!("`{path}` does not exist; {cure}")))
    }

    pub fn setters_file(&self, path: &str, keys: &[&str]) -> Result<PathBuf> {
        if self.for_setter { self.existing(path, keys) } else { Ok(self.manifest.resolve(path)) }
    }

    fn draft(&self) -> Result<Draft> {
        let mut draft = Draft::from(self.problem()?);
        let Task::UnitTests(task) = &draft.problem.task else {
            return self.sort_cases(draft.problem).map(Draft::from);
        };
        let (path, id, for_setter) =
            (self.manifest.path.clone(), self.id.to_owned(), self.for_setter);
        let sort_tests = move |problem| {
            let manifest = &Manifest::read(path.clone(), |own| own == id)?;
            let table = manifest.set.problems.get(&id).ok_or("it has changed").at(path.display())?;
            Resolver { manifest, id: &id, table, for_setter }.sort_cases(problem)
        };
        let lister = unit_tests::lister(task, &draft.problem.languages, sort_tests);
        draft.pending.case_lister =
            Some(lister.map_err(|why| self.fault(&["tests"], why.to_string()))?);
        Ok(draft)
    }

    /// All that needs the names of the cases.
    fn sort_cases(&self, mut problem: Problem) -> Result<Problem> {
        self.mark_samples(&mut problem)?;
        problem.groups = self.groups(&mut problem)?;
        let paths = self.table.files.iter().flat_map(OneOrMany::as_slice);
        let files =
            paths.map(|path| self.existing(path, &["files"])).collect::<Result<Vec<_>>>()?;
        for case in problem.cases.iter_mut().filter(|_| !files.is_empty()) {
            case.options_mut().shared_files = files.clone();
        }
        Ok(problem)
    }

    fn problem(&self) -> Result<Problem> {
        let table = self.table;
        let languages = self.manifest.changed(
            self.manifest.languages()?,
            &table.languages,
            &["problems", self.id],
        )?;
        let mut problem = Problem::new(self.id, self.manifest.cases_folder(self.id), languages);
        problem.title = table.title.as_deref().unwrap_or(self.id).to_owned();
        self.set_limits(&mut problem)?;
        self.set_task(&mut problem)?;
        let setters_file = |path: &Option<String>, key| {
            path.as_ref().map(|path| self.setters_file(path, &[key])).transpose()
        };
        problem.setter.generator = setters_file(&table.generator, "generator")?;
        if table.tests.is_empty() {
            self.set_cases(&mut problem)?;
        }
        problem.setter.reference = setters_file(&table.reference, "reference")?;
        let readme = self.manifest.resolve(&format!("solutions/{}/README.md", self.id));
        let named = setters_file(&table.statement, "statement")?;
        problem.statement = named.or(Some(readme)).filter(|file| file.is_file());
        problem.setter.solutions = self.solutions(&problem)?;
        for path in table.validator.iter().flat_map(OneOrMany::as_slice) {
            let source = self.setters_file(path, &["validator"])?;
            problem.setter.validators.push(Validator::plain(source));
        }
        problem.setter.home = self.manifest.resolve("");
        problem.ranking = table.ranking.unwrap_or_default();
        self.set_added_files(&mut problem)?;
        problem.weight = table.weight.unwrap_or(problem.weight);
        let is_sound = (0.0..=1e6).contains(&problem.weight);
        self.require(is_sound, &["weight"], "a weight is a number from 0 to 1000000")?;
        Ok(problem)
    }

    fn set_limits(&self, problem: &mut Problem) -> Result<()> {
        let size = |limit: Option<Size>, key: &str, default: u64| {
            let bytes = limit.map_or(default, |limit| limit.0);
            self.require(bytes > 0, &[key], "a limit must be above zero").map(|()| bytes)
        };
        problem.memory_limit = size(self.table.memory_limit, "memory_limit", problem.memory_limit)?;
        problem.output_limit = size(self.table.output_limit, "output_limit", problem.output_limit)?;
        problem.idle_limit = self.table.idle_limit.map(|limit| limit.0);
        let is_sound = problem.idle_limit.is_none_or(|limit| limit.as_millis() > 0);
        self.require(is_sound, &["idle_limit"], "an idle limit is at least `1ms`")?;
        problem.time_limit = self.table.time_limit.map_or(problem.time_limit, |limit| limit.0);
        let why = "a time limit is at least `1ms`";
        self.require(problem.time_limit.as_millis() > 0, &["time_limit"], why)
    }

    pub fn checker(&self, table: &CheckerTable) -> Result<CheckerSpec> {
        let mut spec = table.spec().map_err(|(key, why)| self.fault(&["checker", key], why))?;
        spec.max_points = self.max_points("checker", table.max_points)?;
        for (key, path) in [("source", &table.source), ("statistic", &table.statistic)] {
            if let Some(path) = path {
                spec.source = Some(self.existing(path, &["checker", key])?);
            }
        }
        Ok(spec)
    }

    pub fn max_points(&self, key: &str, given: Option<f64>) -> Result<f64> {
        let most = given.unwrap_or(1.0);
        let is_sound = most.is_finite() && most > 0.0;
        self.require(is_sound, &[key, "max_points"], "`max_points` must be above zero")
            .map(|()| most)
    }

    fn set_cases(&self, problem: &mut Problem) -> Result<()> {
        let folder = &problem.cases_folder;
        if folder.is_dir() {
            (problem.cases, problem.warnings) = cases::find(folder)?;
        } else if self.table.generate.is_empty() && self.for_setter {
            let message = format!(
                "{} has no cases: there is no folder {}; make it, or set `cases`",
                self.id,
                folder.display()
            );
            return Err(self.fault(&["cases"], message));
        }
        let names = problem.cases.iter().map(|case| case.name.clone());
        let places: HashMap<String, usize> = names.zip(0..).collect();
        let mut made_by: HashMap<String, &String> = HashMap::new();
        for (name, recipe) in &self.table.generate {
            let keys = ["generate", name];
            let is_plain =
                |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains('\0');
            let why =
                "a case's name is a path in the cases folder, with no part that starts with a dot";
            self.require(name.split('/').all(is_plain), &keys, why)?;
            self.require(!name.ends_with(".in"), &keys, "write the case's name without `.in`")?;
            let (own_generator, args, count) = match recipe {
                Terse::Short(args) => (None, Some(args), None),
                Terse::Table(recipe) => {
                    (recipe.generator.as_ref(), recipe.args.as_ref(), recipe.count)
                }
            };
            let own = own_generator.map(|path| self.setters_file(path, &keys)).transpose()?;
            let generator = own.or(problem.setter.generator.clone()).ok_or_else(|| {
                self.fault(&keys, "this case has no generator; set the problem's `generator`")
            })?;
            let cases =
                series::expand(name, args.map_or(&[], |args| &args.0), count, made_by.len());
            for (own, args) in cases.map_err(|why| self.fault(&keys, why))? {
                if let Some(other) = made_by.insert(own.clone(), name) {
                    let why = format!("`{other}` makes the case {own} too; rename one of them");
                    return Err(self.fault(&keys, why));
                }
                let place = places.get(&own).copied().unwrap_or_else(|| {
                    let mut case = Case::new(own.clone(), folder.join(format!("{own}.in")), None);
                    (case.has_input, case.has_answer) = (false, case.answer.exists());
                    problem.cases.push(case);
                    problem.cases.len() - 1
                });
                let call = GeneratorCall { generator: generator.clone(), args, seed: None };
                problem.cases[place].recipe =
                    Some(Arc::new(Recipe::Generated(call, GeneratorOutput::Printed)));
            }
        }
        cases::sort(&mut problem.cases);
        Ok(())
    }
}
