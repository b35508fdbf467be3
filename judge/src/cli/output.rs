//! Sends what a command found to standard output, as text or as JSON.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde_json::json;

use super::{Common, Format};
use crate::error::{Context, Error, Result};
use crate::model::REPORT_VERSION;
use crate::printable::printable_lines;
use crate::report::github;
use crate::report::style::BAD;

static HAS_PRINTED_JSON: AtomicBool = AtomicBool::new(false);

pub fn choose_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        clap::ColorChoice::Auto => {}
    }
}

pub fn print_error(error: &Error) {
    let words = printable_lines(error.to_string());
    _ = fenced(&mut anstream::stderr(), |out| writeln!(out, "{BAD}error:{BAD:#} {words}"));
    if github::is_here() {
        _ = github::annotate_error(&mut io::stderr(), error);
    }
}

/// Prints `value` as JSON, or else has `as_text` write it.
pub fn print(
    common: &Common,
    value: &impl Serialize,
    as_text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match common.format {
        Format::Json => print_with_version(value),
        Format::Text => {
            printed(write_buffered(anstream::stdout().lock(), |out| fenced(out, as_text)))
        }
    }
}

/// Standard output holds one JSON value, so this is left out if a result is already there.
pub fn print_json_error(error: &Error) {
    if !HAS_PRINTED_JSON.load(Ordering::Relaxed) {
        let error = json!({ "kind": error.kind(), "message": printable_lines(error.to_string()) });
        _ = print_with_version(&json!({ "error": error }));
    }
}

pub fn print_with_version(value: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        value: T,
    }

    print_json(&Versioned { version: REPORT_VERSION, value })
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    HAS_PRINTED_JSON.store(true, Ordering::Relaxed);
    print_bytes(|out| match github::is_here() {
        true => github::write_json(out, value),
        false => serde_json::to_writer(&mut *out, value)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out)),
    })
}

/// On GitHub Actions, keeps the runner from obeying what a program printed.
pub fn fenced(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let Some([off, on]) = github::is_here().then(github::fence) else { return write(out) };
    writeln!(out, "{off}")?;
    write(out)?;
    writeln!(out, "{on}")
}

/// Prints something that has no colours and no JSON form.
pub fn print_bytes(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    printed(write_buffered(io::stdout().lock(), write))
}

pub fn printed(result: io::Result<()>) -> Result<()> {
    unless_reader_left(result).trying_to("write to standard output")
}

pub fn write_buffered(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, stream);
    write(&mut out)?;
    out.flush()
}

/// On GitHub Actions, adds to the step's summary.
pub fn append_summary(text: impl FnOnce() -> String) {
    let path = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let Some(path) = path.filter(|_| github::is_here()) else { return };
    let file = File::options().create(true).append(true).open(path);
    if let Err(cause) = file.and_then(|mut file| writeln!(file, "{}", text())) {
        _ = writeln!(io::stderr(), "warning: cannot write to GITHUB_STEP_SUMMARY: {cause}");
    }
}

/// Text goes to standard error where JSON or a report file has taken standard output.
pub fn show(common: &Common, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if common.format == Format::Text && !common.reports.take_standard_output() {
        return printed(write_buffered(anstream::stdout().lock(), write));
    }
    write_buffered(anstream::stderr().lock(), write).trying_to("write to standard error")
}

/// A reader such as `head` may leave early; the exit code still tells the verdict.
pub fn unless_reader_left(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|why| if why.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(why) })
}
