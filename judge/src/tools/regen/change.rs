//! One file that `regen` would write, with its new content.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::TempPath;

use crate::checker::text::{Comparison, compare};
use crate::error::{Context, Result};
use crate::file::{BYTE_ORDER_MARK, start_of};
use crate::model::Ruling;

#[derive(Serialize)]
pub struct Change {
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    pub was: Fault,
    /// The cause, where an editor would show no difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
    #[serde(skip)]
    pub content: TempPath,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Missing,
    Stale,
}

impl Change {
    pub fn new(file: &Path, exists: bool, content: TempPath) -> Result<Self> {
        let (was, note) = match exists {
            true => (Fault::Stale, unseen_difference(file, &content).reading(file)?),
            false => (Fault::Missing, None),
        };
        Ok(Self { file: file.to_owned(), was, note, content })
    }
}

fn unseen_difference(stored: &Path, made: &Path) -> std::io::Result<Option<&'static str>> {
    let (stored, made) = (File::open(stored)?, File::open(made)?);
    if compare(&Comparison::Lines, &stored, &made)?.ruling != Ruling::Accepted {
        return Ok(None);
    }
    let starts = [&stored, &made].map(|file| start_of(file, 1 << 20));
    let only_stored = |has: fn(&[u8]) -> bool| has(&starts[0]) && !has(&starts[1]);
    Ok(Some(if only_stored(|start| start.contains(&b'\r')) {
        "only its CRLF line ends differed; if git makes them, mark the cases `-text` in .gitattributes"
    } else if only_stored(|start| start.starts_with(BYTE_ORDER_MARK)) {
        "only its byte order mark differed"
    } else {
        "only white space at the ends of lines, or the final newline, differed"
    }))
}

fn lossy<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}
