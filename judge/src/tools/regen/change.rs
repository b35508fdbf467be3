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
    pub action: Action,
}

pub enum Action {
    /// If the file is a link, this goes to where that leads.
    Write(TempPath),
    /// A copy of this file replaces the file, or the link.
    Put(PathBuf),
    Link(PathBuf),
    Remove,
    /// The judge cannot tell that nothing would be lost with it.
    Keep,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Missing,
    Stale,
    /// It is among a package's test data, but the package does not make it.
    Unlisted,
}

impl Change {
    pub fn new(file: &Path, exists: bool, content: TempPath) -> Result<Self> {
        Self::with(Action::Write(content), file, if exists { Fault::Stale } else { Fault::Missing })
    }

    pub fn with(action: Action, file: &Path, was: Fault) -> Result<Self> {
        let mut change = Self { file: file.to_owned(), was, note: None, action };
        change.note = match (&change.action, change.made_file(), was) {
            (Action::Keep, ..) => {
                Some("the judge did not make it; have the package make it, or delete it")
            }
            (_, Some(made), Fault::Stale) if !file.is_symlink() => {
                unseen_difference(file, made).reading(file)?
            }
            _ => None,
        };
        Ok(change)
    }

    /// The file with the new content.
    pub fn made_file(&self) -> Option<&Path> {
        match &self.action {
            Action::Write(made) => Some(made),
            Action::Put(made) => Some(made),
            Action::Link(_) | Action::Remove | Action::Keep => None,
        }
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
