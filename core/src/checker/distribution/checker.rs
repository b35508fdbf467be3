//! The `distribution` checker: takes the draws from each run's output, through the setter's
//! statistic if there is one, and holds them against the stored ones.

use std::fs::File;

use super::{compare, enough_draws, stored};
use crate::checker::{Checker, CheckerKind, Invocation, OpenCase, Runner, Sampling};
use crate::error::{Error, Result};
use crate::file::{read_at_most, rewound};
use crate::model::Outcome;
use crate::printable::last_lines;
use crate::units::{MIB, show_size};

/// Draws are sorted and counted in memory.
const MAX_DRAW_BYTES: u64 = 64 * MIB;

pub const KIND: CheckerKind = CheckerKind {
    name: "distribution",
    about: "Compares a random program's draws with the reference's.",
    keys: &["runs", "statistic"],
    make: |spec| Box::new(Distribution { runs: spec.runs, has_statistic: spec.source.is_some() }),
};

struct Distribution {
    runs: u32,
    has_statistic: bool,
}

impl Checker for Distribution {
    fn check(&self, case: &OpenCase, draws: &File, _: &dyn Runner) -> Result<Outcome> {
        self.check_runs(case, &[read(draws)?])
    }

    fn is_random(&self) -> bool {
        true
    }

    fn sampling(&self) -> Option<&dyn Sampling> {
        Some(self)
    }
}

impl Sampling for Distribution {
    fn runs(&self) -> u32 {
        self.runs
    }

    fn draws(
        &self,
        case: &OpenCase,
        output: &File,
        kept: u64,
        runner: &dyn Runner,
    ) -> Result<Result<Vec<u8>, Outcome>> {
        let reduced = match self.has_statistic.then(|| reduce(case, output, runner)).transpose()? {
            Some(Err(outcome)) => return Ok(Err(outcome)),
            reduced => reduced.and_then(Result::ok).flatten(),
        };
        let draws = read_at_most(reduced.as_ref().unwrap_or(output), MAX_DRAW_BYTES - kept)?;
        Ok(draws.ok_or_else(|| {
            Outcome::wrong(format!("the draws of all runs exceed {}", show_size(MAX_DRAW_BYTES)))
        }))
    }

    fn check_runs(&self, case: &OpenCase, runs: &[Vec<u8>]) -> Result<Outcome> {
        let stored = read(case.expected()?)?;
        require_enough(case, &stored)?;
        Ok(compare(&stored, runs))
    }

    fn to_store(&self, case: &OpenCase, runs: &[Vec<u8>]) -> Result<Vec<u8>> {
        let stored = stored(runs);
        require_enough(case, &stored).map(|()| stored)
    }
}

/// What the statistic prints for an output.
fn reduce(
    case: &OpenCase,
    output: &File,
    runner: &dyn Runner,
) -> Result<Result<Option<File>, Outcome>> {
    let finished = runner.run(&Invocation {
        args: vec!["input"],
        files: vec![("input", Some(rewound(&case.input)?))],
        stdin: Some(rewound(output)?),
        ..Invocation::default()
    })?;
    let why = match finished.end {
        Ok(0) => return Ok(Ok(finished.stdout)),
        Ok(1) => return Ok(Err(Outcome::wrong(finished.stderr))),
        Ok(code) => format!("ended with exit code {code}"),
        Err(why) => why,
    };
    let said = if finished.stderr.is_empty() { "" } else { "; it said:\n" };
    Ok(Err(Outcome::failed(format!("the statistic {why}{said}{}", last_lines(&finished.stderr)))))
}

fn read(draws: &File) -> Result<Vec<u8>> {
    let too_large = || {
        Error::Problem(format!("a file of draws may have at most {}", show_size(MAX_DRAW_BYTES)))
    };
    read_at_most(draws, MAX_DRAW_BYTES + MIB)?.ok_or_else(too_large)
}

fn require_enough(case: &OpenCase, draws: &[u8]) -> Result<()> {
    enough_draws(draws)
        .map_err(|why| Error::Problem(format!("{}: {why}", case.case.answer.display())))
}
