//! What `judge regen` prints.

use std::io::{self, Write};

use super::style::{BAD, GOOD, NOTED, write_indented};
use crate::printable::printable;
use crate::tools::regen::{Fault, Regenerated, Regeneration};
use crate::units::counted;

pub fn write(out: &mut dyn Write, regeneration: &Regeneration) -> io::Result<()> {
    for Regenerated { problem, case_count, changes, failure } in &regeneration.problems {
        let (id, files) = (printable(problem), counted(changes.len(), "file"));
        match failure {
            Some(why) => {
                writeln!(out, "{BAD}{id}: failed, and its files are as they were{BAD:#}")?;
                write_indented(out, "  ", why)?;
            }
            None if changes.is_empty() => {
                writeln!(out, "{GOOD}{id}:{GOOD:#} {} up to date", counted(*case_count, "case"))?
            }
            None if regeneration.written => writeln!(out, "{NOTED}{id}:{NOTED:#} wrote {files}")?,
            None => writeln!(out, "{BAD}{id}:{BAD:#} `judge regen {id}` would write {files}")?,
        }
        for change in changes {
            let state = match (regeneration.written, change.was) {
                (true, Fault::Missing) => "created",
                (true, Fault::Stale) => "updated",
                (false, Fault::Missing) => "missing",
                (false, Fault::Stale) => "stale",
            };
            let file = printable(change.file.as_os_str().as_encoded_bytes());
            let note = change.note.map(|note| format!(": {note}")).unwrap_or_default();
            writeln!(out, "  {state:7}  {file}{note}")?;
        }
    }
    Ok(())
}
