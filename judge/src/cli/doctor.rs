//! The flags of `judge doctor`.

use super::Common;
use super::output::print;
use crate::error::{Exit, Result};
use crate::formats;
use crate::report;
use crate::tools::doctor::diagnose;

/// Try the sandbox and each language, and say what is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge doctor --sandbox landlock")]
pub struct Options {}

pub fn doctor(common: &Common) -> Result<Exit> {
    let (languages, work) = (formats::languages()?, common.work());
    let diagnosis = diagnose(common.settings(), work.as_ref().ok(), &languages)?;
    print(common, &diagnosis, |out| report::doctor::write(out, &diagnosis))?;
    work.map(|_| Exit::Passed)
}
