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
mod unchecked;
mod unit_tests;
mod working_folder;

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempfile::TempPath;

pub use unchecked::{Input, Stream};

use crate::build::{Builder, Heap, Program};
use crate::checker::{Checker, OpenCase};
use crate::error::{Context, Result};
use crate::model::{
    Case, CaseKind, CaseOptions, CaseResult, Limits, Outcome, Overtime, Task, Usage, Verdict,
    failure,
};
use crate::problem::Problem;
use crate::sandbox::{Command, Sandbox};
use crate::units::{KIB, rounded};
use jury::JuryRunner;
use passes::Pass;
use shared_inputs::SharedInputs;
pub use working_folder::case_files;

/// What a program printed, as `regen` would store it, or else how it failed.
pub type Answer = Result<TempPath, CaseResult>;

/// How one kind of task runs a submission.
trait TaskKind {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult>;

    /// Runs the reference, and gives what the checker would read: its output, or the jury's log.
    fn answer(&self, executor: &Executor, program: &Program, case: &OpenCase) -> Result<Answer>;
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

/// One program, and how to run it.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub program: &'a Program,
    pub run_until: RunUntil,
    pub heap: Heap,
}

/// How long a program may keep running once it is past the time limit.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum RunUntil {
    /// It is stopped at the limit.
    Limit,
    /// Until its TLE is plain, as `model/timeout.rs` defines that.
    Plain,
    /// Until it is also too slow by the setter's margin.
    Margin,
}

impl<'a> Trial<'a> {
    pub fn of(program: &'a Program) -> Self {
        Self { program, run_until: RunUntil::Plain, heap: Heap::Whole }
    }
}

impl Executor {
    pub fn new(builder: &Builder, problem: Arc<Problem>) -> Result<Self> {
        let build = |path, role| builder.build_jury(path, &problem, role);
        let checker = problem.checker();
        let is_sampled = checker.as_ref().is_some_and(|checker| checker.sampling().is_some());
        let role = if is_sampled { "statistic" } else { "checker" };
        let source = problem.task.checker().and_then(|spec| spec.source.as_ref());
        let checker_program = source.map(|source| build(source, role)).transpose()?;
        let partner = problem.task.partner().map(|(partner, role)| build(&partner.source, role));
        let source_checker = problem.submission_rules.source_checker.as_ref();
        let source_checker =
            source_checker.map(|own| build(&own.source, "static validator")).transpose()?;
        let (partner, sandbox) = (partner.transpose()?, builder.sandbox.clone());
        let (inputs, test_runners) =
            (SharedInputs::default(), unit_tests::runners(builder, &problem)?);
        Ok(Self {
            problem,
            checker,
            checker_program,
            partner,
            test_runners,
            source_checker,
            sandbox,
            inputs,
        })
    }

    pub fn judge(&self, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        if case.case.reviews_source() {
            return self.review(trial.program, case);
        }
        let task = kind_of(&self.problem.task);
        let mut result = task.judge(self, trial, case)?;
        if case.case.options.kind == CaseKind::Shown && result.verdict == Verdict::AC {
            (result.unchecked, result.score) = (true, 0.0);
            result.message = "not checked, as it has no expected output".into();
        }
        // A dialogue's jury may have rejected words that were said only in overtime.
        let is_rejected = matches!(result.verdict, Verdict::WA | Verdict::JE);
        if is_rejected
            && trial.run_until != RunUntil::Limit
            && self.took(trial.program, &result, 1.0)
        {
            return task.judge(self, Trial { run_until: RunUntil::Limit, ..trial }, case);
        }
        // A runtime may fill its heap with garbage, though a deep stack has taken the room for that.
        let is_overfull = result.memory_kib > self.limits(trial.program).memory / KIB;
        if is_overfull && trial.program.has_sized_heap() && !self.is_random() {
            let again = task.judge(self, Trial { heap: Heap::Half, ..trial }, case)?;
            if matches!(again.verdict, Verdict::AC | Verdict::PA) {
                return Ok(again);
            }
        }
        Ok(result)
    }

    pub fn answer(&self, program: &Program, case: &OpenCase) -> Result<Answer> {
        kind_of(&self.problem.task).answer(self, program, case)
    }

    /// Has the problem's checker judge an output, or what `answer` gave.
    pub fn check(&self, case: &OpenCase, output: &File) -> Result<Outcome> {
        self.check_in(None, case, output)
    }

    fn check_in(&self, pass: Option<&Pass>, case: &OpenCase, output: &File) -> Result<Outcome> {
        let checker = self.checker.as_ref().filter(|_| case.case.options.kind == CaseKind::Checked);
        let Some(checker) = checker else { return Ok(Outcome::accepted()) };
        let runner = JuryRunner { pass, ..self.checker_runner(jury::ruling_time(&self.problem)) };
        checker.check(case, output, &runner)
    }

    fn partner_of(&self, submission: &Program) -> &Program {
        let runner = self.test_runners.get(&submission.language.name);
        runner.or(self.partner.as_ref()).expect("built with the executor of a dialogue")
    }

    /// The setter's programs that take part in judging.
    pub fn jury_programs(&self) -> impl Iterator<Item = &Program> {
        self.checker_program
            .iter()
            .chain(&self.partner)
            .chain(self.test_runners.values())
            .chain(&self.source_checker)
            .map(Arc::as_ref)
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

    pub fn limits(&self, program: &Program) -> Limits {
        self.problem.limits_for(&program.language)
    }

    /// Whether a run was too slow by the setter's whole margin.
    pub fn shows_margin(&self, program: &Program, result: &CaseResult) -> bool {
        self.took(program, result, self.problem.margin_rule.overtime())
    }

    /// Whether a run took at least `times` the time limit.
    fn took(&self, program: &Program, result: &CaseResult, times: f64) -> bool {
        result.cpu_ms >= rounded(self.limits(program).cpu.as_secs_f64() * 1000.0 * times, 3)
    }

    fn checker_runner(&self, time: std::time::Duration) -> JuryRunner<'_> {
        JuryRunner {
            sandbox: &self.sandbox,
            program: self.checker_program.as_deref(),
            time,
            pass: None,
        }
    }

    /// The command that starts a submission, and the limits at which to stop it.
    fn command(&self, trial: Trial, case: &Case) -> Result<(Command, Limits)> {
        let mut limits = self.limits(trial.program);
        let mut command = trial.program.command_with(trial.heap, &limits, &case.options.args);
        adjust_by_shell(&mut command, &case.options, &limits);
        if self.is_random() {
            let mut seed = [0; 4];
            rustix::rand::getrandom(&mut seed, rustix::rand::GetRandomFlags::empty())
                .trying_to("draw a seed")?;
            // 31 bits, so that `atoi` and `Integer.parseInt` can read it.
            command
                .environment
                .push(("JUDGE_SEED".into(), (u32::from_ne_bytes(seed) >> 1).to_string()));
        }
        if trial.run_until != RunUntil::Limit && !case.options.stops_at_limit {
            let unwinding = trial.program.unwinding(&limits);
            limits.overtime = Overtime { cpu: limits.usual_overtime(), unwinding };
        }
        if trial.run_until == RunUntil::Margin {
            let margin = limits.cpu.mul_f64(self.problem.margin_rule.overtime() - 1.0);
            limits.overtime.cpu = limits.overtime.cpu.max(margin);
        }
        Ok((command, limits))
    }

    fn ended_well(&self, program: &Program, usage: &Usage) -> bool {
        failure(usage, &self.limits(program), &[]).is_none()
    }
}

/// Has a shell in the sandbox lower the stack or join the streams, and then become the command.
fn adjust_by_shell(command: &mut Command, options: &CaseOptions, limits: &Limits) {
    let stack = options.stack_limit.filter(|stack| *stack < limits.memory);
    if stack.is_some() || options.merges_stderr {
        let lower = stack.map(|stack| format!("ulimit -S -s {} 2> /dev/null; ", stack / KIB));
        let join = if options.merges_stderr { " 2>&1" } else { "" };
        let script = format!("{}exec \"$@\"{join}", lower.unwrap_or_default());
        command.words.splice(..0, ["/bin/sh", "-c", &script, "sh"].map(Into::into));
    }
}
