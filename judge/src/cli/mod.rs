//! The command line: flags, printing, progress and exit codes. A command's file joins `formats`,
//! `tools` and `report`, and returns its exit code.

mod batch;
mod check;
mod delivery;
mod destination;
mod doctor;
mod exec;
mod export;
mod flags;
mod grade;
mod init;
mod manual;
mod merge;
mod mutate;
mod output;
mod problem_flags;
mod progress;
mod regen;
mod report_files;
mod run;
mod source_flags;
mod stress;
mod watch;

use std::process::ExitCode;

use crate::error::{Context, Error, Exit, Result, refuse};
use crate::sandbox::InheritedLimit;
use flags::{Cli, Command, Common, Format};

pub fn main() -> ExitCode {
    let cli = Cli::read().unwrap_or_else(|refusal| {
        if refusal.use_stderr() && asks_for_json() {
            output::print_json_error(&Error::Usage(
                refusal.to_string().trim_start_matches("error: ").into(),
            ));
        }
        refusal.exit()
    });
    let format = cli.common.format;
    output::choose_colour(cli.common.color);
    let exit = dispatch(cli).unwrap_or_else(|error| {
        let error = InheritedLimit::mention_in(error);
        output::print_error(&error);
        if format == Format::Json {
            output::print_json_error(&error);
        }
        error.exit()
    });
    ExitCode::from(exit as u8)
}

/// For a command line that cannot be parsed.
fn asks_for_json() -> bool {
    let words: Vec<_> = std::env::args_os().collect();
    words.iter().any(|word| word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"])
}

fn dispatch(Cli { command, common }: Cli) -> Result<Exit> {
    if let Some(folder) = &common.folder {
        std::env::set_current_dir(folder)
            .at(format!("cannot enter the folder {}", folder.display()))?;
    }
    let judges = matches!(command, Command::Check(_) | Command::Run(_));
    if common.shard.is_some() && !judges {
        refuse!("--shard splits the work of `check` or `run`, and of no other command");
    }
    common.reports.require_writable(
        common.format,
        judges || matches!(command, Command::Merge(_) | Command::Grade(_)),
    )?;
    match command {
        Command::Check(options) => check::check(&options, &common),
        Command::Run(options) => run::run(&options, &common),
        Command::Exec(options) => exec::exec(&options, &common),
        Command::Grade(options) => grade::grade(&options, &common),
        Command::Regen(options) => regen::regen(&options, &common),
        Command::Stress(options) => stress::stress(&options, &common),
        Command::Mutate(options) => mutate::mutate(&options, &common),
        Command::Batch(options) => batch::batch(&options, &common),
        Command::Export(options) => export::export(&options, &common),
        Command::Init(options) => init::init(&options, &common),
        Command::Merge(options) => merge::merge(&options, &common),
        Command::Doctor => doctor::doctor(&common),
        Command::Completions(options) => manual::completions(&options),
        Command::Manual => manual::page(),
        Command::Schema => manual::schema(),
    }
}
