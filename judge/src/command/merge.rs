//! `judge merge`: reads the JSON of shards, and delivers the report of the whole run.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::output::deliver;
use crate::cli::Common;
use crate::error::{Error, Result, refuse};
use crate::file::read_text;
use crate::report::merge::{Part, join};
use crate::report::{FORMAT_VERSION, Report};
use crate::units::{GIB, show_size};

/// Of all the files together.
const MAX_BYTES: u64 = GIB;

/// Join the JSON reports of shards, or turn one whole report into another format
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  judge check --shard 1/2 --format json > shard-1.json
  judge check --shard 2/2 --format json > shard-2.json
  judge merge shard-*.json --html report.html")]
pub struct Options {
    /// What `check` or `run` printed with `--format json`, in any order
    #[arg(value_name = "REPORT.json", required = true)]
    reports: Vec<PathBuf>,
}

pub fn merge(options: &Options, common: &Common) -> Result<u8> {
    let sizes = options.reports.iter().filter_map(|path| Some(path.metadata().ok()?.len()));
    if sizes.fold(0, u64::saturating_add) > MAX_BYTES {
        refuse!("the reports may have at most {} in all", show_size(MAX_BYTES));
    }
    let parts = options.reports.iter().map(|path| read(path)).collect::<Result<_>>()?;
    deliver(common, &join(parts)?)
}

fn read(path: &Path) -> Result<Part> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }

    let (text, name) = (read_text(path, MAX_BYTES, "report")?, path.display().to_string());
    if text.trim().is_empty() {
        refuse!(
            "{name} is empty: its shard did not finish; read that shard's log, and run it again"
        );
    }
    let malformed = |cause| {
        Error::Usage(format!(
            "{name} is not a report of `check` or `run` with `--format json`: {cause}"
        ))
    };
    let Versioned { version } = serde_json::from_str(&text).map_err(malformed)?;
    if version != u64::from(FORMAT_VERSION) {
        refuse!(
            "{name} is a report of version {version}, but this judge reads version {FORMAT_VERSION}"
        );
    }
    let report: Report = serde_json::from_str(&text).map_err(malformed)?;
    Ok(Part { name, report })
}
