//! What every package format is read into: a draft, with notes on what is skipped.

mod paths;
mod programs;
mod values;

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde_json::Value;

pub use values::{memory_limit, points, require_known, time_limit};

use crate::cases;
use crate::error::{Error, Result, refuse};
use crate::file::{PathText, real_folder};
use crate::language::Languages;
use crate::model::{
    Case, Expectation, GeneratorCall, GeneratorOutput, OutputOnly, Recipe, Solution, Task,
    Validator, Verdict, Verdicts,
};
use crate::problem::{Draft, Pending, Problem};

/// The most tests that a package may list.
pub const MAX_CASES: usize = 100_000;

/// Every way in which a program that compiles can fail a case.
pub const FAILURES: &[Verdict] =
    &[Verdict::WA, Verdict::PA, Verdict::TLE, Verdict::MLE, Verdict::OLE, Verdict::RE];

/// Some case gets one of `required`, whatever the others get.
pub fn somewhere(required: &[Verdict]) -> Verdicts {
    Verdicts { required: required.iter().copied().collect(), ..Verdicts::declared(FAILURES) }
}

/// Adds a row to a language table, or changes one.
pub fn change_language(languages: &mut Languages, name: &str, row: Value) {
    let row = serde_json::from_value(row).expect("the row is well formed");
    languages.change(name, &row).expect("the row is whole");
}

/// What a package is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Judging,
    Checking,
    /// All its test data is to be made, whatever it holds.
    Regenerating,
}

/// A package being read into its draft.
pub struct PackageReader {
    pub problem: Problem,
    pub pending: Pending,
    /// The package's folder, unpacked if need be.
    pub root: PathBuf,
    real_root: PathBuf,
    is_zip: bool,
    pub reading: Reading,
    pub notes: IndexSet<String>,
    /// For each program that was looked at: what to build, or why it cannot be run.
    programs: HashMap<PathBuf, Result<PathBuf, String>>,
}

impl PackageReader {
    pub fn new(mut problem: Problem, root: PathBuf, reading: Reading) -> Result<Self> {
        problem.package = Some(root.clone());
        problem.setter.no_reference = Some("it names no main solution that can be run here");
        problem.setter.fixed_answers = Some(
            "it holds its test data, or is of a format whose tests are made only in the cache",
        );
        let real_root = real_folder(&root)?;
        let (notes, programs) = Default::default();
        let pending = Pending { is_for_setter: reading != Reading::Judging, ..Pending::default() };
        let is_zip = !problem.copies.is_empty();
        Ok(Self { problem, pending, root, real_root, is_zip, reading, notes, programs })
    }

    /// Someone who only judges a submission need not hear of the setter's own programs.
    pub fn is_for_setter(&self) -> bool {
        self.pending.is_for_setter
    }

    pub fn finish(self) -> Result<Draft> {
        let Self { mut problem, pending, notes, .. } = self;
        cases::sort(&mut problem.cases);
        for group in &mut problem.groups {
            alphanumeric_sort::sort_str_slice(&mut group.cases);
            group.cases.dedup();
        }
        if problem.cases.is_empty() && pending.case_lister.is_none() {
            refuse!("{} has no tests", problem.id);
        }
        let notes =
            notes.iter().map(|note| format!("{}: {}", problem.id, problem.copies.shown(note)));
        problem.warnings.extend(notes);
        Ok(Draft { problem, pending })
    }

    /// Lets `regen` write to the package: all that is in `made_folders`, or with none, the answers.
    pub fn allow_regen(&mut self, made_folders: &'static [&'static str]) {
        self.problem.setter.fixed_answers = self.is_zip.then_some("it is a zip; unpack it first");
        self.pending.made_folders = made_folders;
    }

    /// Adds a case. With a `recipe`, `input` is only where its format would put the input.
    pub fn add_case(
        &mut self,
        name: String,
        [input, answer]: [PathBuf; 2],
        recipe: Option<Recipe>,
    ) -> &mut Case {
        let case = Case {
            has_answer: answer.is_file(),
            has_input: recipe.is_none(),
            recipe: recipe.map(Into::into),
            ..Case::new(name, input, Some(answer))
        };
        self.problem.cases.push(case);
        self.problem.cases.last_mut().expect("just added")
    }

    pub fn generated(
        &mut self,
        generator: &Path,
        args: Vec<String>,
        output: GeneratorOutput,
    ) -> Result<Recipe> {
        let call =
            GeneratorCall { generator: self.required(generator, "generator")?, args, seed: None };
        Ok(Recipe::Generated(call, output))
    }

    /// Adds a solution for `check` to judge, if it can be run. The main one makes the answers.
    pub fn add_solution(
        &mut self,
        file: &Path,
        is_main: bool,
        expectation: Expectation,
    ) -> Result<()> {
        if self.optional(file)?.is_none() {
            return Ok(());
        }
        let label = self.problem.shown(file);
        let setter = &mut self.problem.setter;
        let solution = Solution { label, source: file.to_owned(), expectation };
        if is_main && setter.reference.is_none() {
            setter.reference = Some(file.to_owned());
            setter.solutions.insert(0, solution);
        } else {
            setter.solutions.push(solution);
        }
        Ok(())
    }

    /// Adds a validator that exits with 0 on a valid input, if it can be run, and gives its name for a
    /// `ValidatorRun`. An input with no runs of its own, as from `stress`, gets the last `args` given.
    pub fn add_validator(&mut self, file: &Path, args: Vec<String>) -> Result<Option<String>> {
        let Some(source) = self.optional(file)? else { return Ok(None) };
        let (name, all) = (source.name().into_owned(), &mut self.problem.setter.validators);
        match all.iter_mut().find(|known| known.source == source) {
            Some(known) => known.args = args,
            None => all.push(Validator { source, args, valid: &[0] }),
        }
        Ok(Some(name))
    }

    /// Has the main solution make the answers that are missing. Call it once the task is set.
    pub fn answer_with(&mut self, main: Option<&Path>) -> Result<()> {
        let problem = &self.problem;
        let unanswered = problem.cases.iter().find(|case| !case.has_answer);
        if problem.setter.reference.is_some() {
            self.pending.answering = Some(problem.task.clone());
        } else if let Some(case) = unanswered.filter(|_| problem.needs_answers()) {
            let answer = case.answer.display().to_string();
            let Some(main) = main else {
                refuse!("{answer} is missing, and there is no main solution to make it");
            };
            let (why, main) = (self.runnable(main)?.err().unwrap_or_default(), main.display());
            refuse!("{answer} is missing, and {main}, which is to make it, cannot be run: {why}");
        }
        Ok(())
    }

    /// The first source of each language is its grader. It is built with the other sources of that
    /// language, and with its headers among `others`.
    pub fn add_graders(&mut self, sources: &[PathBuf], others: &[PathBuf]) -> Result<()> {
        for source in sources {
            let Some(language) = self.problem.languages.of_file(source).cloned() else { continue };
            let headers = others.iter().filter(|file| language.is_header(file));
            let is_own = |file: &&PathBuf| {
                self.problem.languages.of_file(file).is_some_and(|own| own.name == language.name)
            };
            let files = sources.iter().filter(is_own).chain(headers).map(|file| self.own(file));
            let files = files.collect::<Result<Vec<_>>>()?;
            let graders = &mut self.problem.submission_rules.graders;
            if language.name == "python" {
                graders.insert("pypy".into(), files.clone());
            }
            graders.insert(language.name.clone(), files);
        }
        Ok(())
    }

    /// The name of a submission's file beside its grader.
    pub fn set_solution_name(&mut self, name: &str) -> Result<()> {
        let is_plain = |sign: char| sign.is_alphanumeric() || "_-.".contains(sign);
        if name.len() > 200
            || !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_plain)
        {
            refuse!("the name `{name}` of {} cannot be that of a source file", self.problem.id);
        }
        self.problem.submission_rules.solution_name = Some(name.to_owned());
        Ok(())
    }

    /// Makes the task output-only, if it has a checker. Call it once the answers are seen to.
    pub fn take_outputs(&mut self) {
        if let Some(checker) = self.problem.task.checker().cloned() {
            self.problem.task = Task::OutputOnly(OutputOnly { checker });
        }
    }

    /// CMS tells a program that it is being judged by defining `EVAL`.
    pub fn define_eval(&mut self) {
        for (language, flag) in [("c", "-DEVAL"), ("cpp", "-DEVAL"), ("pascal", "-dEVAL")] {
            self.problem.submission_rules.flags.insert(language.into(), vec![flag.into()]);
        }
    }

    pub fn note(&mut self, note: impl Display) {
        self.notes.insert(note.to_string());
    }

    pub fn note_for_setter(&mut self, note: impl Display) {
        if self.is_for_setter() {
            self.note(note);
        }
    }

    pub fn note_skipped(&mut self, program: &Path, why: &str) {
        let name = program.strip_prefix(&self.root).unwrap_or(program).display().to_string();
        self.note_for_setter(format_args!("{name} is not run: {why}"));
    }
}

pub fn cannot_be_run(role: &str, program: &Path, why: &str) -> Error {
    Error::Usage(format!("the {role} {} cannot be run: {why}", program.display()))
}
