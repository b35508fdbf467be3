//! A problem, however it was described. `load` makes these; no later stage asks from what.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::build::Intake;
use crate::checker::text::Comparison;
use crate::error::{Result, refuse};
use crate::expectation::Expectation;
use crate::language::{Language, Languages};
use crate::load::Copies;
use crate::model::Limits;
use crate::score::Group;
use crate::units::MIB;

#[derive(Clone, Debug)]
pub struct Problem {
    /// What `judge run` takes to find it again.
    pub id: String,
    pub title: String,
    pub time_limit: Duration,
    /// What `pipeline::derive_time_limit` has yet to work out.
    pub timing: Option<Timing>,
    pub memory_limit: u64,
    pub output_limit: u64,
    /// In place of standard input.
    pub input_file: Option<String>,
    /// In place of standard output.
    pub output_file: Option<String>,
    /// Absent only where an interactor has the last word.
    pub checker: Option<Checker>,
    pub interactor: Option<JuryProgram>,
    pub cases_folder: PathBuf,
    /// In natural order.
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    pub reference: Option<PathBuf>,
    /// Why there may be no reference, in a problem that can be checked without one.
    pub no_reference: Option<&'static str>,
    /// Why `regen` must leave the expected outputs alone.
    pub fixed_answers: Option<&'static str>,
    /// The solutions that `check` judges, the reference first.
    pub solutions: Vec<Solution>,
    /// The folder that their labels are relative to.
    pub home: PathBuf,
    pub validators: Vec<Validator>,
    /// Makes a random input from a seed.
    pub generator: Option<PathBuf>,
    pub languages: Languages,
    pub intake: Intake,
    pub ranking: Ranking,
    /// By language: the template that wraps an answer which is a bare function.
    pub drivers: BTreeMap<String, PathBuf>,
    /// What the user should hear of, though it changes no verdict.
    pub warnings: Vec<String>,
    pub copies: Copies,
}

/// How the time limit follows from the problem's own solutions.
#[derive(Clone, Debug)]
pub struct Timing {
    /// Or else it is given.
    pub is_derived: bool,
    pub checks_margins: bool,
    /// A derived limit is a multiple of this.
    pub resolution: Duration,
    /// The limit is at least this many times the time of each of `fast`.
    pub accepted_margin: f64,
    /// Each of `slow` takes at least this many times the limit.
    pub too_slow_margin: f64,
    pub fast: Vec<Pace>,
    pub slow: Vec<Pace>,
}

impl Timing {
    /// The limit until one is derived.
    pub const LONGEST: Duration = Duration::from_secs(30);
}

/// A solution, and the cases on which its time counts.
#[derive(Clone, Debug)]
pub struct Pace {
    pub solution: Solution,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// The expected output, or where `regen` would put it.
    pub answer: PathBuf,
    pub has_input: bool,
    pub has_answer: bool,
    pub recipe: Option<Arc<Recipe>>,
    pub options: Option<Arc<CaseOptions>>,
}

/// How `regen` makes an input.
#[derive(Debug)]
pub struct Recipe {
    pub generator: PathBuf,
    pub args: Vec<String>,
}

/// Where one case is judged unlike the rest of its problem.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseOptions {
    /// In place of the problem's own.
    pub comparison: Option<Comparison>,
    /// After those of the checker or interactor.
    pub checker_args: Vec<String>,
    /// In place of the checker's own.
    pub max_points: Option<f64>,
    /// An output that the checker accepts earns all, whatever score it gives.
    pub ignores_score: bool,
    /// After those of each validator.
    pub validator_args: Vec<String>,
    /// In place of those, by a validator's file name, with or without its ending.
    pub args_by_validator: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
pub enum Checker {
    Text(Comparison),
    External(JuryProgram),
    Spots,
    Distribution {
        runs: u32,
        #[serde(skip)]
        statistic: Option<PathBuf>,
    },
}

/// A checker or an interactor that the setter wrote.
#[derive(Clone, Debug, Serialize)]
pub struct JuryProgram {
    pub protocol: Protocol,
    /// A file, or a folder of them. Cache keys hold its content instead.
    #[serde(skip)]
    pub source: PathBuf,
    pub args: Vec<String>,
    pub max_points: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub source: PathBuf,
    pub args: Vec<String>,
    /// The exit codes that mean valid.
    pub valid: &'static [i32],
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// The path as the setter wrote it.
    pub label: String,
    pub source: PathBuf,
    pub expectation: Expectation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// The highest score is best.
    #[default]
    Score,
    /// The shortest accepted source is best.
    Bytes,
}

impl Problem {
    /// With the default of everything.
    pub fn new(id: &str, cases_folder: PathBuf, cases: Vec<Case>, languages: Languages) -> Self {
        Self {
            id: id.to_owned(),
            title: id.to_owned(),
            time_limit: Duration::from_secs(2),
            timing: None,
            memory_limit: 256 * MIB,
            output_limit: 64 * MIB,
            input_file: None,
            output_file: None,
            checker: Some(Checker::Text(Comparison::Lines)),
            interactor: None,
            cases_folder,
            cases,
            groups: Vec::new(),
            reference: None,
            no_reference: None,
            fixed_answers: None,
            solutions: Vec::new(),
            home: PathBuf::new(),
            validators: Vec::new(),
            generator: None,
            languages,
            intake: Intake::default(),
            ranking: Ranking::default(),
            drivers: BTreeMap::new(),
            warnings: Vec::new(),
            copies: Copies::default(),
        }
    }

    /// The limits with the language's allowance.
    pub fn limits_for(&self, language: &Language) -> Limits {
        let time = self.time_limit.mul_f64(language.time_factor) + language.extra_time;
        Limits::new(time, self.memory_limit + language.extra_memory, self.output_limit)
    }

    /// Whether a right program may print something else each time.
    pub fn is_random(&self) -> bool {
        matches!(self.checker, Some(Checker::Spots | Checker::Distribution { .. }))
    }

    pub fn needs_answers(&self) -> bool {
        match self.checker {
            None | Some(Checker::Spots) => false,
            Some(Checker::External(_)) => self.interactor.is_none(),
            Some(Checker::Text(_) | Checker::Distribution { .. }) => true,
        }
    }

    /// The key of a setting that cannot work with the rest, and why.
    pub fn misfit(&self) -> Option<(&'static str, &'static str)> {
        for (key, name) in [("input_file", &self.input_file), ("output_file", &self.output_file)] {
            let Some(name) = name else { continue };
            if matches!(name.as_str(), "" | "." | "..")
                || name.contains(['/', '\0'])
                || name.len() > 255
            {
                return Some((key, "give a plain file name, such as `task.in`, with no folder"));
            }
            if self.interactor.is_some() {
                return Some((key, "an interactive problem uses the standard streams, not files"));
            }
        }
        if self.input_file.is_some() && self.input_file == self.output_file {
            return Some(("output_file", "the input and output files need different names"));
        }
        let interactor = self.interactor.as_ref().filter(|_| self.checker.is_some())?;
        let has_log = interactor.protocol == Protocol::Testlib && !self.is_random();
        (!has_log).then_some(("checker", "a checker reads an interactor's log, so it needs a testlib interactor, and cannot be a random one"))
    }

    pub fn require_cases(&self) -> Result<()> {
        if self.cases.is_empty() {
            refuse!(
                "{} has no cases: there is no NAME.in in {}; add one with its NAME.out",
                self.id,
                self.cases_folder.display()
            );
        }
        Ok(())
    }

    /// Refuses test data that cannot give a verdict.
    pub fn require_complete(&self) -> Result<()> {
        self.require_cases()?;
        if let Some(case) = self.cases.iter().find(|case| !case.has_input) {
            refuse!(
                "{} does not exist; make it with `judge regen {}`",
                case.input.display(),
                self.id
            );
        }
        let mut unanswered =
            self.cases.iter().filter(|case| self.needs_answers() && !case.has_answer);
        let Some(case) = unanswered.next() else { return Ok(()) };
        let others = match unanswered.count() {
            0 => String::new(),
            count => format!(" (nor have {count} more)"),
        };
        let regen = self
            .reference
            .as_ref()
            .filter(|_| self.fixed_answers.is_none())
            .map(|_| format!(", or run `judge regen {}`", self.id));
        let (input, answer) = (self.shown(&case.input), self.shown(&case.answer));
        refuse!("{input} has no expected output{others}; add {answer}{}", regen.unwrap_or_default())
    }

    /// One of the problem's files, under the path that the user knows.
    pub fn shown(&self, path: &Path) -> String {
        self.copies.shown(&path.to_string_lossy())
    }

    pub fn require_checkable(&self) -> Result<()> {
        if self.no_reference.is_none() {
            self.require_reference()?;
        }
        Ok(())
    }

    pub fn require_rewritable(&self) -> Result<()> {
        match self.fixed_answers {
            Some(why) => refuse!("`judge regen` cannot rewrite the answers of {}: {why}", self.id),
            None => Ok(()),
        }
    }

    pub fn require_reference(&self) -> Result<&PathBuf> {
        match (&self.reference, self.no_reference) {
            (Some(reference), _) => Ok(reference),
            (None, Some(why)) => refuse!("{} has no reference solution: {why}", self.id),
            (None, None) => refuse!(
                "{0} has no reference solution; add `reference = \"FILE\"` under [problems.{0}] in problems.toml",
                self.id
            ),
        }
    }
}

impl Case {
    /// With `answer` absent, the case has none yet.
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        let has_answer = answer.is_some();
        let answer = answer.unwrap_or_else(|| input.with_extension("out"));
        Self { name, input, answer, has_input: true, has_answer, recipe: None, options: None }
    }

    /// All the arguments of a validator on this case.
    pub fn args_of(&self, validator: &Validator) -> Vec<String> {
        let Some(options) = &self.options else { return validator.args.clone() };
        let names = [validator.source.file_name(), validator.source.file_stem()];
        let own = names.iter().find_map(|name| options.args_by_validator.get((*name)?.to_str()?));
        [&validator.args[..], own.unwrap_or(&options.validator_args)].concat()
    }
}
