//! What `judge doctor` prints.

use std::io::{self, Write};

use super::style::{BAD, GOOD, STRONG, write_indented};
use crate::tools::doctor::{Diagnosis, Finding};

pub fn write(out: &mut dyn Write, diagnosis: &Diagnosis) -> io::Result<()> {
    for (heading, findings, fault) in [
        ("Sandbox", &diagnosis.tiers, "missing"),
        ("Languages", &diagnosis.languages, "missing"),
        ("Inherited limits", &diagnosis.limits, "warning"),
    ] {
        if !findings.is_empty() {
            writeln!(out, "{STRONG}{heading}{STRONG:#}")?;
        }
        for Finding { name, works, message, too_old } in findings {
            let (style, state, message) = match too_old {
                _ if !works => (BAD, fault, message.clone()),
                Some(advice) => (BAD, "too old", format!("{message}\n{advice}")),
                None => (GOOD, "ok", message.clone()),
            };
            let (first_line, rest) = message.split_once('\n').unwrap_or((&message, ""));
            write!(out, "  {style}{state:7}{style:#}  ")?;
            write_indented(out, "", &format!("{name:10}  {first_line}"))?;
            write_indented(out, &" ".repeat(23), rest)?;
        }
    }
    match diagnosis.sandbox.zip(diagnosis.cache.as_ref()) {
        Some((tier, cache)) => {
            write_indented(out, "", &format!("Sandbox in use: {tier}\nCache: {cache}"))
        }
        None => Ok(()),
    }
}
