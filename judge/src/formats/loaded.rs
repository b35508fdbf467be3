//! A problem with what its description resolves to on this machine: the language table, and any
//! unpacked files. It refuses what is missing for the job at hand.

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Copies;
use super::pending::Pending;
use crate::checker;
use crate::checker::Checker;
use crate::error::{Result, refuse};
use crate::language::{Language, Languages};
use crate::model::{ConflictingKey, Limits, Problem, Protocol, Task};

#[derive(Clone, Debug)]
pub struct LoadedProblem {
    pub problem: Problem,
    pub languages: Languages,
    pub copies: Copies,
    /// The top folder of the problem's package, unpacked if need be.
    pub package: Option<PathBuf>,
    pub pending: Pending,
}

impl Deref for LoadedProblem {
    type Target = Problem;

    fn deref(&self) -> &Problem {
        &self.problem
    }
}

impl DerefMut for LoadedProblem {
    fn deref_mut(&mut self) -> &mut Problem {
        &mut self.problem
    }
}

impl LoadedProblem {
    pub fn new(problem: Problem, languages: Languages) -> Self {
        let (copies, pending) = (Copies::default(), Pending::default());
        Self { problem, languages, copies, package: None, pending }
    }

    /// The limits with the language's allowance.
    pub fn limits_for(&self, language: &Language) -> Limits {
        let allowed = |time: Duration| time.mul_f64(language.time_factor) + language.extra_time;
        let memory = self.memory_limit + language.extra_memory;
        let usual = Limits::new(allowed(self.time_limit), memory, self.output_limit);
        Limits { wall: self.idle_limit.map_or(usual.wall, allowed), ..usual }
    }

    pub fn checker(&self) -> Option<Box<dyn Checker>> {
        self.task.checker().map(checker::of)
    }

    /// Whether the checker is given an expected output, where a case has one.
    pub fn uses_answers(&self) -> bool {
        // No one output of the reference stands for several passes.
        self.task.passes() == 1 && self.checker().is_some_and(|checker| checker.needs_answer())
    }

    /// A custom checker of an interactor's log may well do without.
    pub fn needs_answers(&self) -> bool {
        let is_custom = self.checker().is_some_and(|checker| checker.is_custom());
        self.uses_answers() && !(is_custom && self.task.partner().is_some())
    }

    pub fn conflicting_key(&self) -> Option<ConflictingKey> {
        let (checker, (partner, _)) = self.checker().zip(self.task.partner())?;
        let is_managed = matches!(self.task, Task::Communication(_));
        let has_log = (is_managed || partner.protocol == Protocol::Testlib) && !checker.is_random();
        (!has_log).then_some(("checker", "a checker reads an interactor's log, so it needs a testlib interactor, and cannot be a random one"))
    }

    pub fn require_cases(&self) -> Result<()> {
        if self.cases.is_empty() && self.pending.listing.is_none() {
            refuse!(Problem:
                "{} has no cases: there is no NAME.in in {}; add one with its NAME.out",
                self.id,
                self.shown(&self.cases_folder)
            );
        }
        Ok(())
    }

    /// Refuses test data that cannot give a verdict, even once what is pending has been made.
    pub fn require_complete(&self) -> Result<()> {
        self.require_cases()?;
        let mut lacking = self.cases.iter().filter(|case| !case.has_input);
        if let Some(case) = lacking.find(|case| !self.pending.inputs.contains_key(&case.name)) {
            refuse!(Problem:
                "{} does not exist; make it with `judge regen {}`",
                case.input.display(),
                self.id
            );
        }
        let needs_answers = self.needs_answers() && self.pending.answering.is_none();
        let mut unanswered = self.cases.iter().filter(|case| needs_answers && !case.has_answer);
        let Some(case) = unanswered.next() else { return Ok(()) };
        let others = match unanswered.count() {
            0 => String::new(),
            count => format!(" (nor have {count} more)"),
        };
        let regen = self
            .setter
            .reference
            .as_ref()
            .filter(|_| self.setter.fixed_answers.is_none())
            .map(|_| format!(", or run `judge regen {}`", self.id));
        let (input, answer) = (self.shown(&case.input), self.shown(&case.answer));
        refuse!(Problem: "{input} has no expected output{others}; add {answer}{}", regen.unwrap_or_default())
    }

    /// One of the problem's files, under the path that the user knows.
    pub fn shown(&self, path: &Path) -> String {
        self.copies.shown(&path.to_string_lossy())
    }

    pub fn require_checkable(&self) -> Result<()> {
        if self.setter.no_reference.is_none() {
            self.require_reference()?;
        }
        Ok(())
    }

    pub fn require_rewritable(&self) -> Result<()> {
        match self.setter.fixed_answers {
            Some(why) => {
                refuse!(Problem: "`judge regen` cannot rewrite the answers of {}: {why}", self.id)
            }
            None => Ok(()),
        }
    }

    pub fn require_reference(&self) -> Result<&PathBuf> {
        match (&self.setter.reference, self.setter.no_reference) {
            (Some(reference), _) => Ok(reference),
            (None, Some(why)) => refuse!(Problem: "{} has no reference solution: {why}", self.id),
            (None, None) => refuse!(Problem:
                "{0} has no reference solution; add `reference = \"FILE\"` under [problems.{0}] in problems.toml",
                self.id
            ),
        }
    }
}
