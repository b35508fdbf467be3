//! The flags of `judge regen`.

use super::Common;
use super::output::print;
use crate::error::{Exit, Result};
use crate::formats;
use crate::report;
use crate::tools::regen::{regenerate, require_regenerable};

/// Rewrite generated inputs, and the expected outputs from the reference
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge regen joc14\n  judge regen --check")]
pub struct Options {
    /// The problems to regenerate [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Write nothing: list what is stale or missing, and exit with 1 if anything is
    #[arg(long)]
    check: bool,
}

pub fn regen(options: &Options, common: &Common) -> Result<Exit> {
    let problems = formats::problems(&options.ids)?;
    require_regenerable(&problems)?;
    let regeneration = regenerate(&common.work()?, &problems, !options.check);
    print(common, &regeneration, |out| report::regen::write(out, &regeneration))?;
    Ok(regeneration.exit)
}
