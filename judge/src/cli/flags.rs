//! The command line: what is common to all commands. Each command's own flags are beside its code.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use super::report_files::ReportFiles;
use super::{
    batch, check, exec, export, grade, init, manual, merge, mutate, progress, regen, run, stress,
};
use crate::engine::{Engine, Settings, Work};
use crate::error::Result;
use crate::model::{Shard, Tier};
use crate::parallel::CORES;

const MAX_JOBS: usize = 1024;

/// Grades contest programs in a sandbox, with no root, daemon or container.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    after_help = "\
Examples:
  judge run tests/ a.cpp     Judge a.cpp on the .in and .out files in tests/
  judge exec a.cpp           Run a.cpp on an input that you type
  judge init sum             Start a problem of your own
  judge check                Check every problem in problems.toml

Exit codes: 0 all is well; 1 a solution failed; 2 bad usage or data; 3 the judge failed"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    Check(check::Options),
    Run(run::Options),
    Exec(exec::Options),
    Grade(grade::Options),
    Regen(regen::Options),
    Stress(stress::Options),
    Mutate(mutate::Options),
    Batch(batch::Options),
    Export(export::Options),
    Init(init::Options),
    Merge(merge::Options),
    /// Try the sandbox and each language, and say what is missing
    #[command(after_help = "Example:\n  judge doctor --sandbox landlock")]
    Doctor,
    Completions(manual::Completions),
    /// Print the manual page
    #[command(after_help = "Example:\n  judge manual | man -l -")]
    Manual,
    /// Print the JSON Schema of problems.toml, for an editor to check it with
    #[command(after_help = "Example:\n  judge schema > problems.schema.json")]
    Schema,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Work as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub folder: Option<PathBuf>,
    /// How many programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", global = true, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS as u64))]
    jobs: Option<usize>,
    /// What to print on standard output
    #[arg(long, value_enum, default_value_t, global = true)]
    pub format: Format,
    /// Run every case again; compiled programs are still reused
    #[arg(long, global = true)]
    no_cache: bool,
    /// How to contain programs; `auto` takes the strongest that works
    #[arg(long, value_name = "TIER", default_value = "auto", global = true, value_parser = one_of(TIERS))]
    sandbox: ChosenTier,
    /// When to use colour
    #[arg(long, value_enum, value_name = "WHEN", default_value_t, global = true)]
    pub color: ColorChoice,
    /// Judge only the Kth of N equal shares of the work; `judge merge` joins their JSON
    #[arg(long, value_name = "K/N", global = true, value_parser = parse_shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub reports: ReportFiles,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

/// By another name, as clap takes an `Option` for a flag that may be left out.
type ChosenTier = Option<Tier>;

const TIERS: &[(&str, ChosenTier)] = &[
    ("auto", None),
    ("namespaces", Some(Tier::Namespaces)),
    ("landlock", Some(Tier::Landlock)),
    ("none", Some(Tier::None)),
];

/// The common flags that mean something to only some commands, and those commands.
const TAKEN_BY: [(&str, &str); 5] = [
    ("shard", "check run"),
    ("junit", "check run merge"),
    ("html csv", "check run merge grade"),
    ("jobs no_cache", "check run grade regen stress mutate batch export"),
    ("sandbox", "check run grade regen stress mutate batch export exec doctor"),
];

impl Cli {
    /// Common flags may stand before or after any command, but its help lists only its own.
    pub fn read() -> Result<Self, clap::Error> {
        let judge = Self::command();
        let common: Vec<clap::Arg> = judge.get_arguments().cloned().collect();
        let judge = judge.mut_subcommands(|command| {
            let is_foreign = |flag: &&clap::Arg| {
                let has = |words: &str, word: &str| words.split(' ').any(|own| own == word);
                let mut rows = TAKEN_BY.iter().filter(|(ids, _)| has(ids, flag.get_id().as_str()));
                rows.any(|(_, commands)| !has(commands, command.get_name()))
            };
            let hidden = common.iter().filter(is_foreign).map(|flag| flag.clone().hide(true));
            let hidden: Vec<clap::Arg> = hidden.collect();
            command.args(hidden)
        });
        Self::from_arg_matches(&judge.try_get_matches()?)
    }
}

impl Common {
    /// Opens the engine. Ctrl-C simply ends the judge, so nothing cancels the work.
    pub fn work(&self) -> Result<Work> {
        Ok(Work::new(&Engine::open(self.settings())?, progress::show, Default::default()))
    }

    pub fn settings(&self) -> Settings {
        let jobs = self.jobs.unwrap_or(*CORES);
        Settings { jobs, tier: self.sandbox, reuse: !self.no_cache, is_shared: false }
    }
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    let shard = numbers.map(|(index, count)| Shard { index, count });
    shard.filter(|shard| shard.is_sound()).ok_or_else(|| {
        format!("write K/N, such as 1/4, with K from 1 to N and N at most {}", Shard::MOST)
    })
}

/// Reads a flag's value by its name.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    let value = |name: String| choices.iter().find(|own| own.0 == name).expect("it is listed").1;
    PossibleValuesParser::new(choices.iter().map(|own| own.0)).map(value)
}
