//! Turns one table of problems.toml into a `Problem`, refusing what does not fit together.

mod grading;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::cases;
use super::manifest::Manifest;
use super::schema::{CheckerKind, CheckerTable, InteractorKind, ProblemTable};
use crate::checker::text::{Comparison, TokenRules};
use crate::error::{Error, Result, refuse, suggest};
use crate::problem::{Case, Checker, JuryProgram, Problem, Protocol, Recipe, Validator};
use crate::spelling::{OneOrMany, Size, Terse, Words};

const MAX_RUNS: u32 = 100_000;

struct Resolver<'a> {
    manifest: &'a Manifest,
    id: &'a str,
    table: &'a ProblemTable,
    /// Whether the reference and the setter's other sources must be there. Contestants are often
    /// given a problem without them.
    for_setter: bool,
}

impl Manifest {
    pub fn problem(&self, id: &str, for_setter: bool) -> Result<Problem> {
        let Some(table) = self.set.problems.get(id) else {
            refuse!(
                "there is no problem `{id}` in {}; {}",
                self.path.display(),
                suggest(id, self.ids())
            );
        };
        Resolver { manifest: self, id, table, for_setter }.problem()
    }
}

impl CheckerKind {
    /// The checkers that compare texts, with `tolerance` for `float`.
    pub fn comparison(self, tolerance: Option<f64>) -> Option<Comparison> {
        let tolerance = tolerance.or(Some(1e-6));
        let rules = TokenRules {
            absolute_tolerance: tolerance,
            relative_tolerance: tolerance,
            ..TokenRules::default()
        };
        match self {
            Self::Lines => Some(Comparison::Lines),
            Self::Exact => Some(Comparison::Exact),
            Self::Tokens => Some(Comparison::Tokens(TokenRules::default())),
            Self::Float => Some(Comparison::Tokens(rules)),
            _ => None,
        }
    }
}

impl Resolver<'_> {
    fn fault(&self, keys: &[&str], message: impl AsRef<str>) -> Error {
        self.manifest.fault(&[&["problems", self.id], keys].concat(), message.as_ref())
    }

    fn require(&self, holds: bool, keys: &[&str], message: impl AsRef<str>) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(keys, message)) }
    }

    fn existing(&self, path: &str, keys: &[&str]) -> Result<PathBuf> {
        let resolved = self.manifest.resolve(path);
        let cure = if path.contains('\\') {
            "write paths with `/`"
        } else {
            "paths are relative to problems.toml"
        };
        self.require(
            !path.is_empty() && resolved.exists(),
            keys,
            format!("`{path}` does not exist; {cure}"),
        )?;
        Ok(resolved)
    }

    fn setters_file(&self, path: &str, keys: &[&str]) -> Result<PathBuf> {
        if self.for_setter { self.existing(path, keys) } else { Ok(self.manifest.resolve(path)) }
    }

    fn problem(&self) -> Result<Problem> {
        let table = self.table;
        let languages = self.manifest.changed(
            self.manifest.languages()?,
            &table.languages,
            &["problems", self.id],
        )?;
        let folder = self
            .manifest
            .resolve(&table.cases.clone().unwrap_or_else(|| format!("testdata/{}", self.id)));
        let mut problem = Problem::new(self.id, folder, Vec::new(), languages);
        problem.title = table.title.clone().unwrap_or(problem.title);
        self.set_limits(&mut problem)?;
        self.set_streams(&mut problem)?;
        problem.generator = table
            .generator
            .as_ref()
            .map(|path| self.setters_file(path, &["generator"]))
            .transpose()?;
        self.set_cases(&mut problem)?;
        problem.groups = self.groups(&mut problem)?;
        problem.reference = table
            .reference
            .as_ref()
            .map(|path| self.setters_file(path, &["reference"]))
            .transpose()?;
        problem.solutions = self.solutions(&problem)?;
        for path in table.validator.iter().flat_map(OneOrMany::as_slice) {
            let source = self.setters_file(path, &["validator"])?;
            problem.validators.push(Validator { source, args: Vec::new(), valid: &[0, 42] });
        }
        problem.home = self.manifest.resolve("");
        problem.ranking = table.ranking.unwrap_or_default();
        for (language, path) in &table.drivers {
            let keys = ["drivers", language];
            problem
                .languages
                .named(language)
                .map_err(|error| self.fault(&keys, error.to_string()))?;
            problem.drivers.insert(language.clone(), self.existing(path, &keys)?);
        }
        Ok(problem)
    }

    fn set_limits(&self, problem: &mut Problem) -> Result<()> {
        let size = |limit: Option<Size>, key: &str, default: u64| {
            let bytes = limit.map_or(default, |limit| limit.0);
            self.require(bytes > 0, &[key], "a limit must be above zero").map(|()| bytes)
        };
        problem.memory_limit = size(self.table.memory_limit, "memory_limit", problem.memory_limit)?;
        problem.output_limit = size(self.table.output_limit, "output_limit", problem.output_limit)?;
        problem.time_limit = self.table.time_limit.map_or(problem.time_limit, |limit| limit.0);
        self.require(
            problem.time_limit.as_millis() > 0,
            &["time_limit"],
            "a time limit is at least `1ms`",
        )
    }

    /// Where input comes from, where output goes, and who rules on it.
    fn set_streams(&self, problem: &mut Problem) -> Result<()> {
        let table = self.table;
        (problem.input_file, problem.output_file) =
            (table.input_file.clone(), table.output_file.clone());
        if let Some(talker) = &table.interactor {
            let protocol = if talker.kind == InteractorKind::Kattis {
                Protocol::Kattis
            } else {
                Protocol::Testlib
            };
            problem.interactor = Some(self.jury_program(
                "interactor",
                protocol,
                &talker.source,
                &talker.args,
                talker.max_points,
            )?);
            problem.checker = None;
        }
        match &table.checker {
            Some(Terse::Short(kind)) => {
                problem.checker =
                    Some(self.checker(&CheckerTable { kind: *kind, ..CheckerTable::default() })?)
            }
            Some(Terse::Table(checker)) => problem.checker = Some(self.checker(checker)?),
            None => {}
        }
        problem.misfit().map_or(Ok(()), |(key, why)| Err(self.fault(&[key], why)))
    }

    fn checker(&self, table: &CheckerTable) -> Result<Checker> {
        let protocol = match table.kind {
            CheckerKind::Testlib => Some(Protocol::Testlib),
            CheckerKind::Kattis => Some(Protocol::Kattis),
            CheckerKind::Cms => Some(Protocol::Cms),
            _ => None,
        };
        let (is_float, is_distribution) =
            (table.kind == CheckerKind::Float, table.kind == CheckerKind::Distribution);
        for (key, is_given, fits) in [
            ("tolerance", table.tolerance.is_some(), is_float),
            ("source", table.source.is_some(), protocol.is_some()),
            ("args", table.args.is_some(), protocol.is_some()),
            ("max_points", table.max_points.is_some(), protocol.is_some()),
            ("runs", table.runs.is_some(), is_distribution),
            ("statistic", table.statistic.is_some(), is_distribution),
        ] {
            self.require(
                fits || !is_given,
                &["checker", key],
                format!("this kind of checker takes no `{key}`; remove it, or change `kind`"),
            )?;
        }
        let is_sound =
            table.tolerance.is_none_or(|tolerance| tolerance.is_finite() && tolerance >= 0.0);
        self.require(
            is_sound,
            &["checker", "tolerance"],
            "a tolerance is a number from 0 up, such as 1e-6",
        )?;
        if let Some(comparison) = table.kind.comparison(table.tolerance) {
            return Ok(Checker::Text(comparison));
        }
        if let Some(protocol) = protocol {
            let lack = || {
                self.fault(&["checker"], "this checker needs its program: write { kind = \"…\", source = \"check.cpp\" }")
            };
            let source = table.source.as_ref().ok_or_else(lack)?;
            return self
                .jury_program("checker", protocol, source, &table.args, table.max_points)
                .map(Checker::External);
        }
        if !is_distribution {
            return Ok(Checker::Spots);
        }
        let runs = table.runs.unwrap_or(1);
        self.require(
            (1..=MAX_RUNS).contains(&runs),
            &["checker", "runs"],
            format!("`runs` is from 1 to {MAX_RUNS}"),
        )?;
        let statistic = table
            .statistic
            .as_ref()
            .map(|path| self.existing(path, &["checker", "statistic"]))
            .transpose()?;
        Ok(Checker::Distribution { runs, statistic })
    }

    fn jury_program(
        &self,
        key: &str,
        protocol: Protocol,
        source: &str,
        args: &Option<Words>,
        max_points: Option<f64>,
    ) -> Result<JuryProgram> {
        let max_points = max_points.unwrap_or(1.0);
        self.require(
            max_points.is_finite() && max_points > 0.0,
            &[key, "max_points"],
            "`max_points` must be above zero",
        )?;
        let source = self.existing(source, &[key, "source"])?;
        Ok(JuryProgram { protocol, source, args: args.clone().unwrap_or_default().0, max_points })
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
        let places: HashMap<String, usize> = problem
            .cases
            .iter()
            .enumerate()
            .map(|(place, case)| (case.name.clone(), place))
            .collect();
        for (name, recipe) in &self.table.generate {
            let keys = ["generate", name];
            let is_plain =
                |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains('\0');
            self.require(
                name.split('/').all(is_plain),
                &keys,
                "a case's name is a path in the cases folder, with no part that starts with a dot",
            )?;
            self.require(!name.ends_with(".in"), &keys, "write the case's name without `.in`")?;
            let (own_generator, args) = match recipe {
                Terse::Short(args) => (None, Some(args)),
                Terse::Table(recipe) => (recipe.generator.as_ref(), recipe.args.as_ref()),
            };
            let generator = own_generator
                .map(|path| self.setters_file(path, &keys))
                .transpose()?
                .or(problem.generator.clone());
            let generator = generator.ok_or_else(|| {
                self.fault(&keys, "this case has no generator; set the problem's `generator`")
            })?;
            let place = places.get(name).copied().unwrap_or_else(|| {
                let mut case = Case::new(name.clone(), folder.join(format!("{name}.in")), None);
                (case.has_input, case.has_answer) = (false, case.answer.exists());
                problem.cases.push(case);
                problem.cases.len() - 1
            });
            problem.cases[place].recipe =
                Some(Arc::new(Recipe { generator, args: args.cloned().unwrap_or_default().0 }));
        }
        cases::sort(&mut problem.cases);
        Ok(())
    }
}
