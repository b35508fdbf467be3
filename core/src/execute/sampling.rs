//! Runs a random program several times on a case, for a checker that judges the runs together.

use super::jury::JuryRunner;
use super::{Answer, Trial};
use crate::checker::Sampling;
use crate::error::Result;
use crate::model::{Batch, CaseResult, Limits, Usage};

pub(super) struct Sampler<'a> {
    trial: Trial<'a>,
    task: &'a Batch,
    checker: &'a dyn Sampling,
}

struct Sample {
    runs: Vec<Vec<u8>>,
    /// The worst time and memory of the runs.
    usage: Usage,
}

impl<'a> Sampler<'a> {
    pub fn of(trial: Trial<'a>, task: &'a Batch) -> Option<Self> {
        Some(Self { trial, task, checker: trial.executor.checker.as_ref()?.sampling()? })
    }

    pub fn judge(&self) -> Result<CaseResult> {
        self.sample()?.map_or_else(Ok, |sample| {
            let outcome = self.checker.check_runs(self.trial.case, &sample.runs)?;
            Ok(self.trial.result(&sample.usage, outcome, None))
        })
    }

    pub fn answer(&self) -> Result<Answer> {
        let stored = match self.sample()? {
            Ok(sample) => self.checker.to_store(self.trial.case, &sample.runs)?,
            Err(failed) => return Ok(Err(failed)),
        };
        self.trial.answer_of(&stored[..])
    }

    fn sample(&self) -> Result<Result<Sample, CaseResult>> {
        let runner = JuryRunner { time: Limits::JURY_TIME, ..self.trial.executor.checker_runner() };
        let (mut sample, mut kept): (Option<Sample>, u64) = (None, 0);
        for _ in 0..self.checker.runs() {
            let run = self.task.run(self.trial)?;
            let draws = match run.output_to_check() {
                Ok(output) => self.checker.draws(self.trial.case, output, kept, &runner)?,
                Err(outcome) => Err(outcome),
            };
            let draws = match draws {
                Ok(draws) => draws,
                Err(outcome) => return Ok(Err(run.result(outcome))),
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
