//! `judge doctor`: shows the diagnosis, and fails if the sandbox does not work.

use super::Common;
use super::output::print;
use crate::error::{Exit, Result};
use crate::formats;
use crate::report;
use crate::tools::doctor::diagnose;

pub fn doctor(common: &Common) -> Result<Exit> {
    let (languages, work) = (formats::languages()?, common.work());
    let diagnosis = diagnose(common.settings(), work.as_ref().ok(), &languages)?;
    print(common, &diagnosis, |out| report::doctor::write(out, &diagnosis))?;
    work.map(|_| Exit::Passed)
}
