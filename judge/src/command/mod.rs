//! The commands: short users of the same pipeline. Each returns its exit code.

pub mod check;
pub mod doctor;
pub mod mutate;
mod output;
mod plan;
pub mod regen;
pub mod run;
pub mod stress;

use std::process::ExitCode;

use crate::cli::{Cli, Command};
use crate::error::{Error, Result};

pub fn main(cli: Cli) -> ExitCode {
    output::choose_colour(cli.common.color);
    ExitCode::from(dispatch(cli).unwrap_or_else(|error| {
        output::print_error(&error);
        error.exit_code()
    }))
}

fn dispatch(Cli { command, common }: Cli) -> Result<u8> {
    if let Some(folder) = &common.folder {
        std::env::set_current_dir(folder).map_err(|cause| {
            Error::Usage(format!("cannot enter the folder {}: {cause}", folder.display()))
        })?;
    }
    match command {
        Command::Check(options) => check::check(&options, &common),
        Command::Run(options) => run::run(&options, &common),
        Command::Regen(options) => regen::regen(&options, &common),
        Command::Stress(options) => stress::stress(&options, &common),
        Command::Mutate(options) => mutate::mutate(&options, &common),
        Command::Doctor(_) => doctor::doctor(&common),
    }
}
