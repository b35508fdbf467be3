//! Runs a random program several times on a case, for a checker that judges the runs together.

use super::{Answer, Executor, Trial};
use crate::build::Program;
use crate::checker::{OpenCase, Sampling};
use crate::error::Result;
use crate::model::{Batch, CaseResult, Limits, Usage};

pub(super) struct Sampler<'a> {
    executor: &'a Executor,
    task: &'a Batch,
    checker: &'a dyn Sampling,
}

struct Sample {
    runs: Vec<Vec<u8>>,
    /// The worst time and memory of the runs.
    usage: Usage,
}

impl<'a> Sampler<'a> {
    pub fn of(executor: &'a Executor, task: &'a Batch) -> Option<Self> {
        Some(Self { executor, task, checker: executor.checker.as_ref()?.sampling()? })
    }

    pub fn judge(&self, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        self.sample(trial, case)?.map_or_else(Ok, |sample| {
            let outcome = self.checker.check_runs(case, &sample.runs)?;
            Ok(self.executor.result(trial.program, case, &sample.usage, outcome, None))
        })
    }

    pub fn answer(&self, program: &Program, case: &OpenCase) -> Result<Answer> {
        let stored = match self.sample(Trial::of(program), case)? {
            Ok(sample) => self.checker.to_store(case, &sample.runs)?,
            Err(failed) => return Ok(Err(failed)),
        };
        self.executor.sandbox.scratch().keep(&stored[..]).map(Ok)
    }

    fn sample(&self, trial: Trial, case: &OpenCase) -> Result<Result<Sample, CaseResult>> {
        let (executor, runner) = (self.executor, self.executor.checker_runner(Limits::JURY_TIME));
        let (mut sample, mut kept): (Option<Sample>, u64) = (None, 0);
        for _ in 0..self.checker.runs() {
            let run = self.task.run(executor, trial, case)?;
            let draws = match run.output_to_check(executor, trial.program) {
                Ok(output) => self.checker.draws(case, output, kept, &runner)?,
                Err(outcome) => Err(outcome),
            };
            let draws = match draws {
                Ok(draws) => draws,
                Err(outcome) => return Ok(Err(run.result(executor, trial.program, case, outcome))),
            };
            kept += draws.len() as u64;
            let Sample { runs, usage } =
                sample.get_or_insert_with(|| Sample { runs: Vec::new(), usage: run.usage.clone() });
            runs.push(draws);
            usage.cpu = usage.cpu.max(run.usage.cpu);
            usage.wall = usage.wall.max(run.usage.wall);
            usage.memory = usage.memory.max(run.usage.memory);
        }
        Ok(Ok(sample.expect("a problem has at least one run")))
    }
}
