//! A problem as its format describes it. Some of it may take programs to make, and `formats` runs
//! none, so the engine completes the draft: see `engine/test_data.rs` and `engine/time_limit.rs`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Problem;
use crate::error::{Result, refuse};
use crate::language::Source;
use crate::model::{Case, CaseKind, Task};
use crate::units::{counted, unless_none};

#[derive(Clone)]
pub struct Draft {
    /// A case with a `recipe` may have no input yet.
    pub problem: Problem,
    pub pending: Pending,
}

#[derive(Clone, Default)]
pub struct Pending {
    pub case_lister: Option<CaseLister>,
    /// The reference is to make the missing answers, by running in this task.
    pub answering: Option<Task>,
    /// The time limit is to be derived from the solutions, as a multiple of this.
    pub time_limit_step: Option<Duration>,
    /// The temporary folder that holds what is made, at the paths that it would have in the package.
    pub made_in: Option<PathBuf>,
    /// The package's folders that hold only what it makes. If there are any, `regen` fills them.
    pub made_folders: &'static [&'static str],
    /// They are made like the problem's cases, but no submission is judged on them.
    pub other_cases: Vec<Case>,
    pub review: Option<Arc<Review>>,
    /// Whether the setter's validators will be needed too.
    pub is_for_setter: bool,
    /// It is only a folder of cases, so nobody has promised that each has an expected output.
    pub is_bare: bool,
    /// Why the checker must not be guessed. `--checker` settles it.
    pub unknown_checker: Option<String>,
}

/// Looks over the files once they are made, given `made_in`.
type Review = dyn Fn(&mut Problem, &Path) -> Result<()> + Send + Sync;

/// Programs that print the list of cases, so that not even their names are known yet.
#[derive(Clone)]
pub struct CaseLister {
    pub runs: Vec<ListingRun>,
    pub add_cases: Arc<AddCases>,
}

#[derive(Clone)]
pub struct ListingRun {
    pub source: Source,
    pub args: Vec<String>,
    /// For its working folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What it means if it fails.
    pub failure: String,
}

/// Takes what each run printed, and gives the problem with its cases.
type AddCases = dyn Fn(&[String], Problem) -> Result<Problem> + Send + Sync;

impl From<Problem> for Draft {
    fn from(problem: Problem) -> Self {
        Self { problem, pending: Pending::default() }
    }
}

impl Draft {
    /// Replaces the limits that are given. A time limit is then no longer to be derived.
    pub fn change_limits(
        &mut self,
        [time, idle]: [Option<Duration>; 2],
        [memory, output]: [Option<u64>; 2],
    ) {
        let Self { problem, pending } = self;
        pending.time_limit_step.take_if(|_| time.is_some());
        problem.time_limit = time.unwrap_or(problem.time_limit);
        problem.idle_limit = idle.or(problem.idle_limit);
        problem.memory_limit = memory.unwrap_or(problem.memory_limit);
        problem.output_limit = output.unwrap_or(problem.output_limit);
    }

    pub fn require_known_checker(&self) -> Result<()> {
        self.pending.unknown_checker.as_ref().map_or(Ok(()), |why| refuse!(Problem: "{why}"))
    }

    /// Has the cases of a bare folder that lack an expected output run all the same, and shown.
    pub fn show_unanswered(&mut self) {
        let Self { problem, pending } = self;
        let is_wanted = pending.is_bare && problem.needs_answers();
        let unanswered = problem.cases.iter_mut().filter(|case| is_wanted && !case.has_answer);
        let names = Vec::from_iter(unanswered.map(|case| {
            case.options_mut().kind = CaseKind::Shown;
            case.answer.clone()
        }));
        if let Some(first) = names.first() {
            let (id, count, first) =
                (&problem.id, counted(names.len(), "case"), problem.shown(first));
            problem.warnings.push(format!(
                "{id}: {count} not checked, for want of an expected output such as {first}"
            ));
        }
    }

    pub fn require_cases(&self) -> Result<()> {
        let Problem { id, cases, cases_folder, .. } = &self.problem;
        if cases.is_empty() && self.pending.case_lister.is_none() {
            let folder = self.problem.shown(cases_folder);
            refuse!(Problem: "{id} has no cases: there is no NAME.in in {folder}; add one with its NAME.out");
        }
        Ok(())
    }

    /// Refuses test data that cannot give a verdict, even once the engine has made what it can.
    pub fn require_complete(&self) -> Result<()> {
        self.require_known_checker()?;
        self.require_cases()?;
        let (problem @ Problem { id, cases, setter, .. }, pending) = (&self.problem, &self.pending);
        let is_rewritable = setter.fixed_answers.is_none();
        let has_exit_codes = matches!(problem.task, Task::Batch(_));
        if let Some(case) = cases.iter().find(|case| case.options.exit_code != 0 && !has_exit_codes)
        {
            refuse!(Problem: "case {} of {id} has an exit code, which only a plain program can be held to", case.name);
        }
        // Only a package's inputs are made on first use.
        let is_lacking =
            |case: &&Case| !case.has_input && (problem.package.is_none() || case.recipe.is_none());
        if let Some(input) = cases.iter().find(is_lacking).map(|case| case.input.display()) {
            refuse!(Problem: "{input} does not exist; make it with `judge regen {id}`");
        }
        let needs_answers = problem.needs_answers() && pending.answering.is_none();
        let mut unanswered = cases.iter().filter(|case| {
            needs_answers && !case.has_answer && case.options.kind == CaseKind::Checked
        });
        let Some(case) = unanswered.next() else { return Ok(()) };
        let others = unless_none(unanswered.count(), |count| format!(" (nor have {count} more)"));
        let can_regen = is_rewritable && setter.reference.is_some();
        let regen = if can_regen { format!(", or run `judge regen {id}`") } else { String::new() };
        let (input, answer) = (problem.shown(&case.input), problem.shown(&case.answer));
        refuse!(Problem: "{input} has no expected output{others}; add {answer}{regen}")
    }
}
