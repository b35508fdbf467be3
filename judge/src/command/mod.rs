//! The commands: short users of the same pipeline. Each returns its exit code.

pub mod check;
mod destination;
pub mod doctor;
pub mod init;
pub mod manual;
pub mod merge;
pub mod mutate;
mod output;
mod plan;
pub mod regen;
pub mod run;
pub mod stress;
mod watch;

use std::process::ExitCode;

use crate::cli::{Cli, Command};
use crate::error::{Error, Result, refuse};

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
    let judges = matches!(command, Command::Check(_) | Command::Run(_));
    if common.shard.is_some() && !judges {
        refuse!("--shard splits the work of `check` or `run`, and of no other command");
    }
    output::require_deliverable(&common, judges || matches!(command, Command::Merge(_)))?;
    match command {
        Command::Check(options) => check::check(&options, &common),
        Command::Run(options) => run::run(&options, &common),
        Command::Regen(options) => regen::regen(&options, &common),
        Command::Stress(options) => stress::stress(&options, &common),
        Command::Mutate(options) => mutate::mutate(&options, &common),
        Command::Init(options) => init::init(&options, &common),
        Command::Merge(options) => merge::merge(&options, &common),
        Command::Doctor(_) => doctor::doctor(&common),
        Command::Completions(options) => manual::completions(&options),
        Command::Manual(_) => manual::page(),
        Command::Schema(_) => manual::schema(),
    }
}
