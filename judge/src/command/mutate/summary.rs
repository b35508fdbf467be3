//! What `judge mutate` prints: the survivors as diffs, the new cases, and the share killed.

use std::io::{self, Write};

use serde::Serialize;

use super::faults::Fault;
use super::offers::Offer;
use crate::model::Verdict;
use crate::printable::{printable, printable_lines};
use crate::report::terminal::{BAD, GOOD, NOTED, STRONG, write_indented};
use crate::units::counted;

/// Bytes of a line to show on each side of a fault.
const CONTEXT: usize = 100;

#[derive(Serialize)]
pub struct Summary {
    pub version: u32,
    pub problem: String,
    pub reference: String,
    pub mutants: Vec<Mutant>,
    pub not_compiled: usize,
    /// Absent without `--hunt`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunted: Option<Vec<Offer>>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Mutant {
    line: usize,
    /// In bytes, from 1.
    column: usize,
    original: String,
    replacement: String,
    pub killed_by: Option<String>,
    pub verdict: Verdict,
    /// The new case that kills this survivor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunted_by: Option<String>,
    /// Why the verdict is JE.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The line before and after.
    #[serde(skip)]
    diff: [String; 2],
}

impl Mutant {
    /// As a survivor.
    pub fn of(fault: &Fault, text: &[u8]) -> Self {
        let start = fault.span.start;
        let line_start = memchr::memrchr(b'\n', &text[..start]).map_or(0, |end| end + 1);
        let shown = |text: &[u8]| {
            let near = &text
                [line_start.max(start.saturating_sub(CONTEXT))..text.len().min(start + CONTEXT)];
            printable_lines(near.split(|&byte| byte == b'\n').next().unwrap_or(near).trim_ascii())
        };
        Self {
            line: fault.line,
            column: start - line_start + 1,
            original: String::from_utf8_lossy(&text[fault.span.clone()]).into_owned(),
            replacement: fault.replacement.clone(),
            killed_by: None,
            verdict: Verdict::AC,
            hunted_by: None,
            message: None,
            diff: [shown(text), shown(&fault.apply(text))],
        }
    }
}

impl Summary {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let reference = printable(&self.reference);
        for mutant in self.mutants.iter().filter(|mutant| mutant.killed_by.is_none()) {
            let Mutant { line, column, diff: [before, after], .. } = mutant;
            let fate = match (&mutant.hunted_by, &self.hunted) {
                _ if mutant.message.is_some() => "could not be judged".into(),
                (Some(name), _) => format!("survived, but the new case {name} kills it"),
                (None, Some(_)) => "survived the cases and the hunt".into(),
                (None, None) => "survived".into(),
            };
            writeln!(out, "{STRONG}{reference}:{line}:{column}{STRONG:#}  {fate}")?;
            writeln!(out, "  {BAD}-{BAD:#} {before}\n  {GOOD}+{GOOD:#} {after}")?;
            write_indented(out, "  ", mutant.message.as_deref().unwrap_or(""))?;
        }
        for Offer { name, find, saved } in self.hunted.iter().flatten() {
            let saved = saved.as_ref().map(|path| format!(", saved as {}", printable(path)));
            writeln!(out, "{NOTED}new case {name}{NOTED:#}{}", saved.unwrap_or_default())?;
            find.write(out, "  ")?;
        }
        for warning in &self.warnings {
            writeln!(out, "{NOTED}warning:{NOTED:#} {}", printable(warning))?;
        }
        let killed = self.mutants.iter().filter(|mutant| mutant.killed_by.is_some()).count();
        let (id, all) = (printable(&self.problem), self.mutants.len());
        let style = if killed == all { GOOD } else { NOTED };
        match (killed * 100).checked_div(all) {
            Some(share) => write!(
                out,
                "{style}{id}: {killed} of {} killed ({share}%){style:#}",
                counted(all, "mutant")
            )?,
            None => write!(out, "{NOTED}{id}: {reference} gives no mutants{NOTED:#}")?,
        }
        match self.not_compiled {
            0 => writeln!(out)?,
            count => writeln!(out, "; {count} more did not compile")?,
        }
        if self.hunted.iter().flatten().any(|offer| offer.saved.is_none()) {
            writeln!(out, "to keep the new cases, add `--save DIR`")?;
        }
        Ok(())
    }
}
