//! The flags of `judge init`.

use super::Common;
use super::output::print;
use crate::error::{Exit, Result};
use crate::tools::init::{Kind, add_problem};

/// Add a small working problem, and problems.toml where there is none
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge init sum && judge check sum")]
pub struct Options {
    /// The problem's name in commands and folders: letters, digits, `-`, `_` and `.`
    id: String,
    /// What a submission is
    #[arg(long, value_enum, default_value_t)]
    kind: Kind,
}

pub fn init(Options { id, kind }: &Options, common: &Common) -> Result<Exit> {
    let addition = add_problem(id, *kind)?;
    print(common, &addition, |out| {
        writeln!(out, "added {id} to {}, with:", addition.manifest.display())?;
        addition.files.iter().try_for_each(|file| writeln!(out, "  {}", file.display()))?;
        writeln!(out, "next: judge check {id}")
    })?;
    Ok(Exit::Passed)
}
