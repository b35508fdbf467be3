//! The flags of `judge export`.

use std::path::PathBuf;

use super::Common;
use super::destination::Destination;
use super::output::print;
use crate::error::{Exit, Result, refuse};
use crate::formats;
use crate::formats::export::{Version, is_export};
use crate::printable::printable;
use crate::report::style::write_warnings;
use crate::tools::export;
use crate::units::counted;

/// Write a problem as a package for another judge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge export leaper --to kattis leaper.zip
  judge export polygon-package.zip --to kattis --legacy domjudge.zip")]
pub struct Options {
    /// A problem's ID, a folder of cases, or a package
    target: String,
    /// The zip to write
    #[arg(value_name = "OUT.zip")]
    zip: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = ["kattis"])]
    to: String,
    /// Write the legacy version, which DOMjudge takes, in place of 2025-09
    #[arg(long)]
    legacy: bool,
}

pub fn export(options: &Options, common: &Common) -> Result<Exit> {
    let problem = formats::whole_target(&options.target)?;
    let version = if options.legacy { Version::Legacy } else { Version::Of2025 };
    export::require_exportable(&problem, version, &options.zip)?;
    let place = match Destination::of(&options.zip).and_then(|place| place.tried(is_export)) {
        Ok(Destination::File(place)) => place,
        Ok(_) => refuse!("cannot write {}: it is no regular file", options.zip.display()),
        Err(why) => refuse!("cannot write {}: {why}", options.zip.display()),
    };
    let done = export::export(&common.work()?, problem, version, (&options.zip, &place))?;
    print(common, &done, |out| {
        write_warnings(out, &done.warnings)?;
        let (problem, path) = (printable(&done.problem), printable(&done.path));
        writeln!(out, "wrote {problem}, with {}, to {path}", counted(done.case_count, "case"))
    })?;
    Ok(Exit::Passed)
}
