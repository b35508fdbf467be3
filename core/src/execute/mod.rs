//! Runs one program on one case, and has its output checked. Each kind of task is one file here.

mod batch;
mod case_result;
mod channel;
mod communication;
mod controlled;
mod dialogue;
mod excerpt;
mod function;
mod interactive;
pub mod jury;
mod output_only;
mod passes;
mod referee;
mod relay;
mod review;
mod sampling;
mod shared_inputs;
mod transcript;
mod trial;
mod unchecked;
mod unit_tests;
mod working_folder;

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::Arc;

use tempfile::TempPath;

pub use trial::{RunUntil, Trial};
pub use unchecked::{Input, Stream};

use crate::build::{Builder, Program};
use crate::checker::{Checker, OpenCase};
use crate::error::Result;
use crate::model::{CaseKind, CaseResult, Limits, Outcome, Task};
use crate::problem::Problem;
use crate::sandbox::Sandbox;
use jury::JuryRunner;
use shared_inputs::SharedInputs;
pub use working_folder::case_files;

/// What a program printed, as `regen` would store it, or else how it failed.
pub type Answer = Result<TempPath, CaseResult>;

/// How one kind of task runs a submission.
trait TaskKind {
    fn judge(&self, trial: Trial) -> Result<CaseResult>;

    /// Runs the reference, and gives what the checker would read: its output, or the jury's log.
    fn answer(&self, trial: Trial) -> Result<Answer>;
}

fn kind_of(task: &Task) -> &dyn TaskKind {
    match task {
        Task::Batch(batch) => batch,
        Task::Interactive(interactive) => interactive,
        Task::Communication(communication) => communication,
        Task::Controlled(controlled) => controlled,
        Task::OutputOnly(output_only) => output_only,
        Task::Function(function) => function,
        Task::UnitTests(unit_tests) => unit_tests,
    }
}

/// A problem with its checker and interactor built.
pub struct Executor {
    pub problem: Arc<Problem>,
    pub checker: Option<Box<dyn Checker>>,
    checker_program: Option<Arc<Program>>,
    /// What runs beside the submission, such as an interactor.
    partner: Option<Arc<Program>>,
    /// By language: what runs its unit tests, where those have a sandbox of their own.
    test_runners: BTreeMap<String, Arc<Program>>,
    source_checker: Option<Arc<Program>>,
    sandbox: Arc<Sandbox>,
    inputs: SharedInputs,
}

impl Executor {
    pub fn new(builder: &Builder, problem: Arc<Problem>) -> Result<Self> {
        let build = |path, role| builder.build_jury(path, &problem, role);
        let checker = problem.checker();
        let is_sampled = checker.as_ref().is_some_and(|checker| checker.sampling().is_some());
        let role = if is_sampled { "statistic" } else { "checker" };
        let source = problem.task.checker().and_then(|spec| spec.source.as_ref());
        let partner = problem.task.partner();
        let reviewer = problem.submission_rules.source_checker.as_ref().map(|own| &own.source);
        Ok(Self {
            checker,
            checker_program: source.map(|source| build(source, role)).transpose()?,
            partner: partner.map(|(own, role)| build(&own.source, role)).transpose()?,
            source_checker: reviewer.map(|own| build(own, "static validator")).transpose()?,
            test_runners: unit_tests::runners(builder, &problem)?,
            sandbox: builder.sandbox.clone(),
            inputs: SharedInputs::default(),
            problem,
        })
    }

    /// Has the problem's checker judge an output, or what `Trial::answer` gave.
    pub fn check(&self, case: &OpenCase, output: &File) -> Result<Outcome> {
        self.check_with(&self.checker_runner(), case, output)
    }

    fn check_with(&self, runner: &JuryRunner, case: &OpenCase, output: &File) -> Result<Outcome> {
        let checker = self.checker.as_ref().filter(|_| case.case.options.kind == CaseKind::Checked);
        checker.map_or(Ok(Outcome::accepted()), |checker| checker.check(case, output, runner))
    }

    fn checker_runner(&self) -> JuryRunner<'_> {
        let (program, time) = (self.checker_program.as_deref(), jury::ruling_time(&self.problem));
        JuryRunner { sandbox: &self.sandbox, program, time, pass: None }
    }

    /// The setter's programs that take part in judging.
    pub fn jury_programs(&self) -> impl Iterator<Item = &Program> {
        let programs = [&self.checker_program, &self.partner, &self.source_checker];
        programs.into_iter().flatten().chain(self.test_runners.values()).map(Arc::as_ref)
    }

    /// From now on, one copy of each large input serves every program.
    pub fn expect_several_programs(&self) {
        self.inputs.is_wanted.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    pub fn is_random(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| checker.is_random())
    }

    pub fn has_custom_checker(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| checker.is_custom())
    }

    /// Whether a run was too slow by the setter's whole margin.
    pub fn shows_margin(&self, program: &Program, result: &CaseResult) -> bool {
        result.took(self.limits(program).cpu.mul_f64(self.problem.margin_rule.overtime()))
    }

    pub fn limits(&self, program: &Program) -> Limits {
        self.problem.limits_for(&program.language)
    }
}
