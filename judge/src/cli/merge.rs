//! `judge merge`: reads the JSON of shards, and delivers the report of the whole run.

use std::path::PathBuf;

use super::Common;
use super::delivery::deliver;
use crate::error::{Exit, Result};
use crate::tools::merge;

/// Join the JSON reports of shards, or turn one whole report into another format
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  judge check --shard 1/2 --format json > shard-1.json
  judge check --shard 2/2 --format json > shard-2.json
  judge merge shard-*.json --html report.html")]
pub struct Options {
    /// What `check` or `run` printed with `--format json`, in any order
    #[arg(value_name = "REPORT.json", required = true)]
    reports: Vec<PathBuf>,
}

pub fn merge(options: &Options, common: &Common) -> Result<Exit> {
    deliver(common, &merge::merge(&options.reports)?)
}
