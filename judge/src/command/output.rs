//! Sends what a command found to standard output, as text or as JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use crate::cli::{Common, Format};
use crate::error::{Context, Error, Result};
use crate::printable::printable_lines;
use crate::report::Report;
use crate::report::terminal::{self, BAD};

pub fn choose_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        clap::ColorChoice::Auto => {}
    }
}

pub fn print_error(error: &Error) {
    _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", printable_lines(error.to_string()));
}

/// Prints `value` as JSON, or else has `as_text` write it.
pub fn print(
    common: &Common,
    value: &impl Serialize,
    as_text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let printed = match common.format {
        Format::Json => write_buffered(io::stdout().lock(), |out| {
            serde_json::to_writer(&mut *out, value)?;
            writeln!(out)
        }),
        Format::Text => write_buffered(anstream::stdout().lock(), as_text),
    };
    match printed {
        // A reader such as `head` may leave early; the exit code still tells the verdict.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed.trying_to("write to standard output"),
    }
}

fn write_buffered(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, stream);
    write(&mut out)?;
    out.flush()
}

/// Prints a report, and returns its exit code.
pub fn deliver(common: &Common, report: &Report) -> Result<u8> {
    print(common, report, |out| terminal::write(out, report))?;
    Ok(report.exit_code())
}
