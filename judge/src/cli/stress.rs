//! `judge stress`: hunts for an input on which a source fails, and shrinks it.

use std::path::PathBuf;
use std::time::Duration;

use super::Common;
use super::output::print;
use crate::error::Result;
use crate::formats;
use crate::report;
use crate::tools::run::Reader;
use crate::tools::stress::{self, Budget};
use crate::units::{parse_time, parse_time_limit};

/// Hunt for an input on which a source fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress joc14 a.cpp
  judge stress joc14 a.cpp --generator gen.py --seconds 60 --save small.in

Exit codes: 0 nothing found; 1 found; 2 a program does not compile, or the generator or the
reference fails; 3 the checker or the judge failed")]
pub struct Options {
    /// The problem, which needs a reference solution
    id: String,
    /// The source to test
    source: PathBuf,
    /// A program that prints an input for the seed in its argument [default: the problem's]
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// How long to hunt
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_time_limit)]
    seconds: Duration,
    /// The longest to spend on shrinking; 0 leaves the input as generated
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_time)]
    shrink_seconds: Duration,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The language of the source [default: by its ending]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

pub fn stress(options: &Options, common: &Common) -> Result<u8> {
    let problem = formats::target(&options.id)?;
    problem.require_reference()?;
    let generator = stress::choose_generator(&problem, options.generator.as_deref())?;
    let reader = Reader { language: options.language.clone(), function: false };
    let source = reader.read(&options.source, &problem)?;
    let budget = Budget { hunting: options.seconds, shrinking: options.shrink_seconds };
    let mut stress = stress::stress(&common.work()?, problem, &source, &generator, budget)?;
    let saved = options.save.as_ref().map_or(Ok(()), |path| stress.save(path));
    // What was found is shown even if it could not be saved.
    print(common, &stress, |out| report::stress::write(out, &stress))?;
    saved.map(|()| stress.found.is_some().into())
}
