//! `judge check`: validates the inputs, and holds each solution to what is declared of it.

use std::path::PathBuf;

use super::Common;
use super::delivery::judge_and_deliver;
use crate::engine::Plan;
use crate::error::Result;
use crate::formats;
use crate::tools::check;

/// Check that the inputs are valid and that each solution gets its declared verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge check joc14 leaper")]
pub struct Options {
    /// The problems to check [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
}

pub fn check(options: &Options, common: &Common) -> Result<u8> {
    let problems = formats::problems(&options.ids)?;
    check::require_checkable(&problems)?;
    let homes: Vec<PathBuf> = problems.iter().map(|problem| problem.setter.home.clone()).collect();
    let work = common.work()?;
    let mut round = check::round(&work, problems, Plan { fail_fast: false, shard: common.shard })?;
    for (summary, home) in round.report.problems.iter_mut().zip(&homes) {
        let home: PathBuf =
            common.folder.iter().chain([home]).flat_map(|path| path.iter()).collect();
        if !home.as_os_str().is_empty() {
            summary.flags = vec!["-C".into(), home.to_string_lossy().into_owned()];
        }
    }
    judge_and_deliver(common, &work, round)
}
