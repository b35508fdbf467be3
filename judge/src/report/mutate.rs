//! What `judge mutate` prints: the survivors as diffs, the new cases, and the share killed.

use std::io::{self, Write};

use super::stress::write_find;
use super::style::{BAD, GOOD, NOTED, STRONG, write_indented, write_warnings};
use crate::printable::printable;
use crate::tools::mutate::{HuntedCase, Mutant, Summary};
use crate::units::counted;

pub fn write(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let reference = printable(&summary.reference);
    for mutant in summary.mutants.iter().filter(|mutant| mutant.killed_by.is_none()) {
        let Mutant { line, column, diff: [before, after], .. } = mutant;
        let fate = match (&mutant.hunted_by, &summary.hunted) {
            _ if mutant.message.is_some() => "could not be judged".into(),
            (Some(name), _) => format!("survived, but the new case {name} kills it"),
            (None, Some(_)) => "survived the cases and the hunt".into(),
            (None, None) => "survived".into(),
        };
        writeln!(out, "{STRONG}{reference}:{line}:{column}{STRONG:#}  {fate}")?;
        writeln!(out, "  {BAD}-{BAD:#} {before}\n  {GOOD}+{GOOD:#} {after}")?;
        write_indented(out, "  ", mutant.message.as_deref().unwrap_or(""))?;
    }
    for HuntedCase { name, find, saved } in summary.hunted.iter().flatten() {
        let saved = saved.as_ref().map(|path| format!(", saved as {}", printable(path)));
        writeln!(out, "{NOTED}new case {name}{NOTED:#}{}", saved.unwrap_or_default())?;
        write_find(out, find, "  ")?;
    }
    write_warnings(out, &summary.warnings)?;
    let killed = summary.mutants.iter().filter(|mutant| mutant.killed_by.is_some()).count();
    let (id, all) = (printable(&summary.problem), summary.mutants.len());
    let style = if killed == all { GOOD } else { NOTED };
    match (killed * 100).checked_div(all) {
        Some(share) => write!(
            out,
            "{style}{id}: {killed} of {} killed ({share}%){style:#}",
            counted(all, "mutant")
        )?,
        None => write!(out, "{NOTED}{id}: {reference} gives no mutants{NOTED:#}")?,
    }
    match summary.not_compiled {
        0 => writeln!(out)?,
        count => writeln!(out, "; {count} more did not compile")?,
    }
    if summary.hunted.iter().flatten().any(|case| case.saved.is_none()) {
        writeln!(out, "to keep the new cases, add `--save DIR`")?;
    }
    Ok(())
}
