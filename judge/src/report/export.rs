//! What `judge export` wrote, and what it left out.

use std::io::{self, Write};

use super::terminal::NOTED;
use crate::printable::{printable, printable_lines};
use crate::tools::export::Export;
use crate::units::counted;

pub fn write(out: &mut dyn Write, export: &Export) -> io::Result<()> {
    for warning in &export.warnings {
        writeln!(out, "{NOTED}warning:{NOTED:#} {}", printable_lines(warning))?;
    }
    let (problem, path) = (printable(&export.problem), printable(&export.path));
    writeln!(out, "wrote {problem}, with {}, to {path}", counted(export.case_count, "case"))
}
