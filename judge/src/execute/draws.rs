//! Runs a random program several times on a case, and gathers its draws for `checker::distribution`.

use std::fs::File;

use super::jury::jury_limits;
use super::{Bench, OpenCase, Trial, length, read_at_most, rewound};
use crate::build::Program;
use crate::checker::distribution;
use crate::error::{Error, Result, refuse};
use crate::model::{End, Outcome, Usage, breakdown};
use crate::report::CaseResult;
use crate::sandbox::sealed_copy;
use crate::units::{MIB, show_size};

/// Draws are sorted and counted in memory.
const MAX_DRAW_BYTES: u64 = 64 * MIB;

struct Sample {
    runs: Vec<Vec<u8>>,
    /// The worst time and memory of the runs.
    usage: Usage,
}

impl Bench<'_> {
    pub(super) fn judge_draws(
        &self,
        trial: Trial,
        case: &OpenCase,
        runs: u32,
    ) -> Result<CaseResult> {
        Ok(match self.sample(trial, case, runs)? {
            Ok(sample) => {
                self.result(trial.program, case, &sample.usage, compare(case, &sample.runs)?, None)
            }
            Err(failed) => failed,
        })
    }

    pub(super) fn draws_to_store(
        &self,
        trial: Trial,
        case: &OpenCase,
        runs: u32,
    ) -> Result<Result<tempfile::TempPath, CaseResult>> {
        let stored = match self.sample(trial, case, runs)? {
            Ok(sample) => distribution::stored(&sample.runs),
            Err(failed) => return Ok(Err(failed)),
        };
        require_enough(case, &stored)?;
        self.lab.sandbox.scratch().keep(&stored[..]).map(Ok)
    }

    fn sample(
        &self,
        trial: Trial,
        case: &OpenCase,
        runs: u32,
    ) -> Result<Result<Sample, CaseResult>> {
        let mut sample: Option<Sample> = None;
        let mut room = MAX_DRAW_BYTES;
        for _ in 0..runs {
            let run = self.run(trial, case)?;
            let draws = match &run.output {
                Ok(_) if !self.ended_well(trial.program, &run.usage) => Err(Outcome::wrong("")),
                Ok(output) => self.draws_in(case, output, room)?,
                Err(why) => Err(Outcome::wrong(why)),
            };
            let draws = match draws {
                Ok(draws) => draws,
                Err(outcome) => {
                    return Ok(Err(self.result(
                        trial.program,
                        case,
                        &run.usage,
                        outcome,
                        Some(&run.output),
                    )));
                }
            };
            room -= draws.len() as u64;
            let Sample { runs, usage } =
                sample.get_or_insert_with(|| Sample { runs: Vec::new(), usage: run.usage.clone() });
            runs.push(draws);
            usage.cpu = usage.cpu.max(run.usage.cpu);
            usage.wall = usage.wall.max(run.usage.wall);
            usage.memory = usage.memory.max(run.usage.memory);
        }
        Ok(Ok(sample.expect("a problem has at least one run")))
    }

    fn draws_in(
        &self,
        case: &OpenCase,
        output: &File,
        room: u64,
    ) -> Result<Result<Vec<u8>, Outcome>> {
        let draws = match &self.checker {
            None => read_at_most(output, room)?,
            Some(statistic) => match self.reduce(statistic, case, output)? {
                Ok(draws) => read_at_most(&draws, room)?,
                Err(outcome) => return Ok(Err(outcome)),
            },
        };
        Ok(draws.ok_or_else(|| {
            Outcome::wrong(format!("the draws of all runs exceed {}", show_size(MAX_DRAW_BYTES)))
        }))
    }

    fn reduce(
        &self,
        statistic: &Program,
        case: &OpenCase,
        output: &File,
    ) -> Result<Result<File, Outcome>> {
        let limits = jury_limits();
        let mut workspace =
            self.lab.sandbox.workspace(&statistic.policy, limits.output + length(&case.input)?)?;
        workspace.put("input", rewound(&case.input)?)?;
        let (usage, draws) = workspace.run(
            statistic.command(&limits, &["input"]),
            limits,
            &sealed_copy(rewound(output)?)?,
        )?;
        let words = statistic.said(&usage);
        Ok(match (breakdown(&usage, &limits), usage.end) {
            (None, End::Exited(0)) => Ok(draws),
            (None, End::Exited(1)) => Err(Outcome::wrong(statistic.words(&usage.stderr))),
            (None, End::Exited(code)) => {
                Err(Outcome::failed(format!("the statistic ended with exit code {code}{words}")))
            }
            (why, _) => {
                Err(Outcome::failed(format!("the statistic {}{words}", why.unwrap_or_default())))
            }
        })
    }
}

pub(super) fn compare(case: &OpenCase, runs: &[Vec<u8>]) -> Result<Outcome> {
    let Some(stored) = &case.answer else { refuse!("{} is missing", case.case.answer.display()) };
    let stored = read(stored)?;
    require_enough(case, &stored)?;
    Ok(distribution::compare(&stored, runs))
}

pub(super) fn read(draws: &File) -> Result<Vec<u8>> {
    let too_large =
        || Error::Usage(format!("a file of draws may have at most {}", show_size(MAX_DRAW_BYTES)));
    read_at_most(draws, MAX_DRAW_BYTES + MIB)?.ok_or_else(too_large)
}

fn require_enough(case: &OpenCase, draws: &[u8]) -> Result<()> {
    distribution::enough_draws(draws)
        .map_err(|why| Error::Usage(format!("{}: {why}", case.case.answer.display())))
}
