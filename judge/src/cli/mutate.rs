//! The flags of `judge mutate`.

use std::path::PathBuf;
use std::time::Duration;

use super::Common;
use super::output::print;
use crate::error::{Exit, Result};
use crate::formats;
use crate::model::Verdict;
use crate::report;
use crate::tools::mutate::{self, Hunt};
use crate::units::parse_time_limit;

/// Measure how many small faults in the reference the cases catch
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge mutate joc14
  judge mutate joc14 --hunt --save testdata/joc14

A survivor leaves the exit code 0, as some faults change no output.")]
pub struct Options {
    /// The problem, whose reference is in Rust, C, C++ or Python
    id: String,
    /// Stress each survivor, and offer the inputs that kill them as new cases
    #[arg(long)]
    hunt: bool,
    /// The generator to hunt with [default: the problem's]
    #[arg(long, value_name = "FILE", requires = "hunt")]
    generator: Option<PathBuf>,
    /// How long to hunt each survivor, and the longest to shrink each find
    #[arg(long, value_name = "N", default_value = "3", value_parser = parse_time_limit, requires = "hunt")]
    seconds: Duration,
    /// Write the new cases into this folder; no file is overwritten
    #[arg(long, value_name = "DIR", requires = "hunt")]
    save: Option<PathBuf>,
}

pub fn mutate(options: &Options, common: &Common) -> Result<Exit> {
    let problem = formats::target(&options.id)?;
    let hunt = options.hunt.then(|| Hunt {
        generator: options.generator.clone(),
        time: options.seconds,
        save: options.save.clone(),
    });
    let (summary, hunted) = mutate::mutate(&common.work()?, problem, hunt.as_ref())?;
    print(common, &summary, |out| report::mutate::write(out, &summary))?;
    hunted?;
    Ok(Exit::of(summary.mutants.iter().any(|mutant| mutant.verdict == Verdict::JE), false))
}
