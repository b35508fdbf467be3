//! One program on one case: what every kind of task is given, and the steps that they share.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::{Answer, Executor, kind_of};
use crate::build::{Heap, Program};
use crate::checker::OpenCase;
use crate::error::{Result, refuse};
use crate::model::{CaseKind, CaseOptions, CaseResult, Limits, Overtime, Usage, Verdict, failure};
use crate::sandbox::{Command, random_bytes};
use crate::units::KIB;

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub(super) executor: &'a Executor,
    pub(super) program: &'a Program,
    pub(super) case: &'a OpenCase<'a>,
    run_until: RunUntil,
    heap: Heap,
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

impl Executor {
    pub fn trial<'a>(&'a self, program: &'a Program, case: &'a OpenCase) -> Trial<'a> {
        Trial { executor: self, program, case, run_until: RunUntil::Plain, heap: Heap::Whole }
    }
}

impl<'a> Trial<'a> {
    pub fn until(self, run_until: RunUntil) -> Self {
        Self { run_until, ..self }
    }

    pub fn judge(self) -> Result<CaseResult> {
        if self.case.case.reviews_source() {
            return self.review();
        }
        let (task, limits) = (kind_of(&self.executor.problem.task), self.limits());
        let mut result = task.judge(self)?;
        if self.options().kind == CaseKind::Shown && result.verdict == Verdict::AC {
            (result.unchecked, result.score) = (true, 0.0);
            result.message = "not checked, as it has no expected output".into();
        }
        // A dialogue's jury may have rejected words that were said only in overtime.
        let is_rejected = matches!(result.verdict, Verdict::WA | Verdict::JE);
        if is_rejected && self.run_until != RunUntil::Limit && result.took(limits.cpu) {
            return task.judge(self.until(RunUntil::Limit));
        }
        // A runtime may fill its heap with garbage, though a deep stack has taken the room for that.
        let is_overfull = result.memory_kib > limits.memory / KIB;
        if is_overfull && self.program.has_sized_heap() && !self.executor.is_random() {
            let again = task.judge(Self { heap: Heap::Half, ..self })?;
            if again.verdict.earns_points() {
                return Ok(again);
            }
        }
        Ok(result)
    }

    pub fn answer(self) -> Result<Answer> {
        kind_of(&self.executor.problem.task).answer(self)
    }

    /// The same program and limits on the input of a later pass.
    pub(super) fn on(self, case: &'a OpenCase) -> Self {
        Self { case, ..self }
    }

    pub(super) fn options(self) -> &'a CaseOptions {
        &self.case.case.options
    }

    pub(super) fn limits(self) -> Limits {
        self.executor.limits(self.program)
    }

    pub(super) fn ended_well(self, usage: &Usage) -> bool {
        failure(usage, &self.limits(), &[]).is_none()
    }

    pub(super) fn answer_of(self, content: impl Read) -> Result<Answer> {
        self.executor.sandbox.scratch().keep(content).map(Ok)
    }

    pub(super) fn has_no_answer(self, why: &str) -> Result<Answer> {
        refuse!(Problem: "{} has no expected outputs, as {why}", self.executor.problem.id)
    }

    /// The command that starts the program, and the limits at which to stop it.
    pub(super) fn command(self) -> Result<(Command, Limits)> {
        let (mut limits, options) = (self.limits(), self.options());
        let mut command = self.program.command_with(self.heap, &limits, &options.args);
        adjust_by_shell(&mut command, options, &limits);
        if self.executor.is_random() {
            // 31 bits, so that `atoi` and `Integer.parseInt` can read it.
            let seed = u32::from_ne_bytes(random_bytes()?) >> 1;
            command.environment.push(("JUDGE_SEED".into(), seed.to_string()));
        }
        if self.run_until != RunUntil::Limit && !options.stops_at_limit {
            let unwinding = self.program.unwinding(&limits);
            limits.overtime = Overtime { cpu: limits.usual_overtime(), unwinding };
        }
        if self.run_until == RunUntil::Margin {
            let margin = limits.cpu.mul_f64(self.executor.problem.margin_rule.overtime() - 1.0);
            limits.overtime.cpu = limits.overtime.cpu.max(margin);
        }
        Ok((command, limits))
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
