//! `judge stress`: hunts for an input on which a source fails, and shrinks it.

pub mod hunt;
mod layout;
pub mod referee;
mod shrink;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::output::print;
use crate::cli::Common;
use crate::error::{Error, Result};
use crate::execute::Bench;
use crate::lab::Lab;
use crate::language::{Author, Source};
use crate::printable::printable;
use crate::report::FORMAT_VERSION;
use crate::report::terminal::{BAD, GOOD, NOTED};
use crate::units::{counted, parse_time, parse_time_limit};
use crate::{load, pipeline};
use hunt::{Budget, Find, Hunter};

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

#[derive(Serialize)]
struct Stress {
    version: u32,
    problem: String,
    solution: String,
    /// The seeds from 1 to this gave no failure.
    seeds_passed: u64,
    found: Option<Find>,
    saved: Option<String>,
    warnings: Vec<String>,
}

pub fn stress(options: &Options, common: &Common) -> Result<u8> {
    let mut problem = load::target(&options.id)?;
    problem.require_reference()?;
    let generator = hunt::choose_generator(&problem, options.generator.as_deref())?;
    let language = options.language.as_ref().map(|name| problem.languages.named(name));
    let source = Source::read(
        &options.source,
        &problem.languages,
        language.transpose()?,
        Author::Contestant,
    )?;
    let lab = Lab::open(common.settings())?;
    pipeline::derive_time_limit(&lab, &mut problem)?;
    let solution = options.source.to_string_lossy().into_owned();
    let bench = Bench::new(&lab, &problem)?;
    let program = bench
        .build(&source)?
        .map_err(|words| Error::Usage(format!("{solution} does not compile:\n{words}")))?;
    let hunter = Hunter::new(&bench, &generator)?;
    let budget = Budget { hunting: options.seconds, shrinking: options.shrink_seconds };
    let (seeds_passed, found) = hunter.hunt(&program, budget, "stressing")?;
    let saved = options.save.as_ref().zip(found.as_ref()).map(|(path, find)| {
        let shown = path.to_string_lossy().into_owned();
        match std::fs::write(path, &find.input) {
            Ok(()) => Ok(shown),
            Err(cause) => Err(Error::Usage(format!("cannot write {shown}: {cause}"))),
        }
    });
    let stress = Stress {
        version: FORMAT_VERSION,
        problem: problem.id.clone(),
        solution,
        seeds_passed,
        warnings: hunter.warning().into_iter().filter(|_| found.is_none()).collect(),
        found,
        saved: saved.clone().and_then(Result::ok),
    };
    // What was found is shown even if it could not be saved.
    print(common, &stress, |out| stress.write(out))?;
    saved.transpose()?;
    Ok(stress.found.is_some().into())
}

impl Stress {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for warning in &self.warnings {
            writeln!(out, "{NOTED}warning:{NOTED:#} {}", printable(warning))?;
        }
        let solution = printable(&self.solution);
        let Some(find) = &self.found else {
            let seeds = counted(self.seeds_passed as usize, "seed");
            return writeln!(out, "{GOOD}nothing found:{GOOD:#} {solution} passes on {seeds}");
        };
        writeln!(out, "{BAD}found:{BAD:#} {solution} fails on seed {}", find.seed)?;
        find.write(out, "  ")?;
        match &self.saved {
            Some(path) => writeln!(out, "saved the input as {}", printable(path)),
            None => Ok(()),
        }
    }
}
