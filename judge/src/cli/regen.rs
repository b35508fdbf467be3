//! The flags of `judge regen`.

use super::Common;
use super::output::print;
use crate::error::{Exit, Result};
use crate::formats::{self, Reading};
use crate::report;
use crate::tools::regen::{regenerate, require_regenerable};

/// Rewrite generated inputs, and the expected outputs from the reference
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge regen joc14\n  judge regen --check")]
pub struct Options {
    /// The problems, packages or folders of packages to regenerate [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Write nothing: list what is stale or missing, and exit with 1 if anything is
    #[arg(long)]
    check: bool,
}

pub fn regen(options: &Options, common: &Common) -> Result<Exit> {
    let problems = match formats::contest(&options.ids, Reading::Regenerating)? {
        Some(contest) => contest,
        None => {
            let drafts = formats::problems(&options.ids, Reading::Regenerating)?;
            drafts.iter().try_for_each(require_regenerable)?;
            drafts.into_iter().map(|draft| (draft.problem.id.clone(), Ok(draft))).collect()
        }
    };
    let regeneration = regenerate(&common.work()?, problems, !options.check);
    print(common, &regeneration, |out| report::regen::write(out, &regeneration))?;
    Ok(regeneration.exit)
}
