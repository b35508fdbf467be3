//! `judge check`: validates the inputs, and holds each solution to what is declared of it.

use std::collections::HashMap;
use std::path::PathBuf;

use super::Common;
use super::delivery::{deliver, judge_and_deliver};
use super::watch::watch;
use crate::engine::{Plan, Work};
use crate::error::{Exit, Result};
use crate::formats::{self, Contest, Reading};
use crate::problem::Draft;
use crate::tools::check::{self, LastResults};
use crate::tools::{Part, Round};

/// Check that the inputs are valid and that each solution gets its declared verdict
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge check joc14 leaper
  judge check joc14 --solution wrong --case '0*' --fail-fast
  judge check joc14 --watch
  judge check examples/contest")]
pub struct Options {
    /// The problems or packages to check, or a folder of packages [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Check only the solutions whose path, or its end, or a folder in it, matches; may be repeated
    #[arg(long = "solution", value_name = "GLOB")]
    solutions: Vec<String>,
    /// Check only the cases whose names match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop judging a solution at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// After each edit, judge again what it affects, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

enum Chosen {
    Problems(Vec<Draft>),
    Contest(Contest),
}

impl Chosen {
    fn readable(&self) -> Vec<Draft> {
        match self {
            Self::Problems(problems) => problems.clone(),
            Self::Contest(all) => all.iter().flat_map(|(_, problem)| problem).cloned().collect(),
        }
    }
}

pub fn check(options: &Options, common: &Common) -> Result<Exit> {
    let part = Part { solutions: options.solutions.clone(), cases: options.cases.clone() };
    let load = || {
        if let Some(contest) = formats::contest(&options.ids, Reading::Checking)? {
            return Ok(Chosen::Contest(contest));
        }
        let problems = formats::problems(&options.ids, Reading::Checking)?;
        check::require_checkable(&problems, &part).map(|()| Chosen::Problems(problems))
    };
    let (problems, work) = (load()?, common.work()?);
    let plan = Plan { fail_fast: options.fail_fast, shard: common.shard };
    let round = |problems| round(common, &work, problems, &part, plan);
    if !options.watch {
        return judge_and_deliver(common, &work, round(problems)?);
    }
    let mut last = LastResults::default();
    let judge = |problems| deliver(common, &last.judge(&work, round(problems)?)?);
    watch(common, problems, load, |chosen| check::state(&work, &chosen.readable()), judge)
}

/// With the flags that let `judge run` find each problem again.
fn round(common: &Common, work: &Work, chosen: Chosen, part: &Part, plan: Plan) -> Result<Round> {
    let homes: HashMap<String, PathBuf> = chosen
        .readable()
        .into_iter()
        .map(|Draft { problem, .. }| (problem.id, problem.setter.home))
        .collect();
    let mut round = match chosen {
        Chosen::Problems(problems) => check::round(work, problems, part, plan)?,
        Chosen::Contest(contest) => check::contest_round(work, contest, part, plan)?,
    };
    for summary in &mut round.report.problems {
        let home: PathBuf = common.folder.iter().chain([&homes[&summary.id]]).flatten().collect();
        if !home.as_os_str().is_empty() {
            summary.flags = vec!["-C".into(), home.to_string_lossy().into_owned()];
        }
    }
    Ok(round)
}
