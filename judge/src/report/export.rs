//! What `judge export` wrote, and what it left out.

use std::io::{self, Write};

use super::style::write_warnings;
use crate::printable::printable;
use crate::tools::export::Export;
use crate::units::counted;

pub fn write(out: &mut dyn Write, export: &Export) -> io::Result<()> {
    write_warnings(out, &export.warnings)?;
    let (problem, path) = (printable(&export.problem), printable(&export.path));
    writeln!(out, "wrote {problem}, with {}, to {path}", counted(export.case_count, "case"))
}
