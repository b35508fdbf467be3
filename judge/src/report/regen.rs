//! What `judge regen` prints.

use std::io::{self, Write};

use super::style::{BAD, GOOD, NOTED, write_indented};
use crate::printable::printable;
use crate::tools::regen::{Action, Change, Fault, Regenerated, Regeneration};
use crate::units::counted;

pub fn write(out: &mut dyn Write, regeneration: &Regeneration) -> io::Result<()> {
    for Regenerated { problem, case_count, changes, failure, warnings } in &regeneration.problems {
        let is_kept = |change: &&Change| matches!(change.action, Action::Keep);
        let changed = changes.iter().filter(|change| !is_kept(change)).count();
        let (id, files) = (printable(problem), counted(changed, "file"));
        match failure {
            Some(why) => {
                writeln!(out, "{BAD}{id}: failed, and its files are as they were{BAD:#}")?;
                write_indented(out, "  ", why)?;
            }
            None if changes.is_empty() => {
                writeln!(out, "{GOOD}{id}:{GOOD:#} {} up to date", counted(*case_count, "case"))?
            }
            None if changed == 0 => {
                writeln!(out, "{BAD}{id}:{BAD:#} it has files that it does not make")?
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
                (true, Fault::Unlisted) if !is_kept(&change) => "removed",
                (_, Fault::Unlisted) => "surplus",
            };
            let file = printable(change.file.as_os_str().as_encoded_bytes());
            let note = change.note.map(|note| format!(": {note}")).unwrap_or_default();
            writeln!(out, "  {state:7}  {file}{note}")?;
        }
        for warning in warnings {
            write_indented(out, "  ", &format!("warning: {warning}"))?;
        }
    }
    Ok(())
}
