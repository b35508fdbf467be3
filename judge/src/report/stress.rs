//! What `judge stress` prints.

use std::io::{self, Write};

use super::failures::write_case;
use super::style::{BAD, GOOD, write_indented, write_warnings};
use crate::printable::{printable, printable_lines};
use crate::tools::stress::{Find, Stress};
use crate::units::counted;

pub fn write(out: &mut dyn Write, stress: &Stress) -> io::Result<()> {
    write_warnings(out, &stress.warnings)?;
    let solution = printable(&stress.solution);
    let Some(find) = &stress.found else {
        let seeds = counted(stress.seeds_passed as usize, "seed");
        return writeln!(out, "{GOOD}nothing found:{GOOD:#} {solution} passes on {seeds}");
    };
    writeln!(out, "{BAD}found:{BAD:#} {solution} fails on seed {}", find.seed)?;
    write_find(out, find, "  ")?;
    match &stress.saved {
        Some(path) => writeln!(out, "saved the input as {}", printable(path)),
        None => Ok(()),
    }
}

/// The input, and how the program fails on it.
pub fn write_find(out: &mut dyn Write, find: &Find, indent: &str) -> io::Result<()> {
    const MOST_BYTES: usize = 2000;
    const MOST_LINES: usize = 40;
    let mut about = counted(find.input_bytes, "byte");
    if find.input_bytes < find.generated_bytes {
        about += &format!(", shrunk from {}", find.generated_bytes);
    }
    about.extend(find.note.iter().map(|note| format!("; {note}")));
    writeln!(out, "{indent}input ({about}):")?;
    let lines = find.input.split_inclusive(|&byte| byte == b'\n').take(MOST_LINES);
    let end = lines.map(<[u8]>::len).sum::<usize>().min(MOST_BYTES);
    let rest = if end < find.input.len() { "\n…" } else { "" };
    write_indented(out, &format!("{indent}| "), &(printable_lines(&find.input[..end]) + rest))?;
    write_case(out, indent, &find.result)
}
