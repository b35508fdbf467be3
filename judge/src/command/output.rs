//! Sends what a command found to standard output, as text or as JSON, and to the report files.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use super::destination::Destination;
use crate::cli::{Common, Format};
use crate::error::{Context, Error, Result, refuse};
use crate::printable::printable_lines;
use crate::report::terminal::{self, BAD};
use crate::report::{Report, github, html, junit, spreadsheet};

pub fn choose_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        clap::ColorChoice::Auto => {}
    }
}

pub fn print_error(error: &Error) {
    _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", printable_lines(error.to_string()));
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
        Format::Json => print_bytes(|out| {
            serde_json::to_writer(&mut *out, value)?;
            writeln!(out)
        }),
        Format::Text => printed(write_buffered(anstream::stdout().lock(), as_text)),
    }
}

/// Prints something that has no colours and no JSON form.
pub fn print_bytes(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    printed(write_buffered(io::stdout().lock(), write))
}

fn printed(result: io::Result<()>) -> Result<()> {
    match result {
        // A reader such as `head` may leave early; the exit code still tells the verdict.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.trying_to("write to standard output"),
    }
}

pub fn write_buffered(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, stream);
    write(&mut out)?;
    out.flush()
}

type View = fn(&mut dyn Write, &Report) -> io::Result<()>;

/// The report files that were asked for, each with its flag.
fn files(common: &Common) -> impl Iterator<Item = (&'static str, &Path, View)> {
    let files: [(_, _, View); 3] = [
        ("--junit", &common.junit, junit::write),
        ("--html", &common.html, html::write),
        ("--csv", &common.csv, spreadsheet::write),
    ];
    files.into_iter().filter_map(|(flag, path, view)| Some((flag, path.as_deref()?, view)))
}

/// Whether a file is one of the reports asked for, and so no submission.
pub fn is_report(common: &Common, file: &Path) -> bool {
    files(common).any(|(_, path, _)| {
        path.file_name() == file.file_name() && path.canonicalize().ok() == file.canonicalize().ok()
    })
}

/// Refuses now, not after a long run, report files that cannot be written.
pub fn require_deliverable(common: &Common, makes_a_report: bool) -> Result<()> {
    let mut taken = Vec::new();
    if common.format == Format::Json {
        taken.push(("--format json", Destination::StandardOutput));
    }
    for (flag, path, _) in files(common) {
        if !makes_a_report {
            refuse!("{flag} goes with `check`, `run` or `merge`; this command makes no report");
        }
        let shown = path.display();
        let place = Destination::of(path).and_then(Destination::tried);
        let place =
            place.map_err(|why| Error::Usage(format!("{flag}: cannot write {shown}: {why}")))?;
        if let Some((other, _)) = taken.iter().find(|(_, other)| place.clashes_with(other)) {
            refuse!("{other} and {flag} would both write to {shown}; give each its own file");
        }
        taken.push((flag, place));
    }
    Ok(())
}

/// Prints a report, writes its files, and returns its exit code. One that cannot be written costs
/// no other.
pub fn deliver(common: &Common, report: &Report) -> Result<u8> {
    let is_standard_output =
        |path| matches!(Destination::of(path), Ok(Destination::StandardOutput));
    let mut delivered = match files(common).any(|(_, path, _)| is_standard_output(path)) {
        true => write_buffered(anstream::stderr().lock(), |out| show(out, report))
            .trying_to("write to standard error"),
        false if common.format == Format::Json && github::is_here() => {
            _ = github::annotate(&mut io::stderr(), report);
            print_bytes(|out| github::write_json(out, report))
        }
        false => print(common, report, |out| show(out, report)),
    };
    for (_, path, view) in files(common) {
        let written = Destination::of(path).and_then(|place| place.write(|out| view(out, report)));
        delivered = delivered.and(written.trying_to(format_args!("write {}", path.display())));
    }
    if let Err(cause) = github::append_summary(report) {
        _ = writeln!(io::stderr(), "warning: cannot write to GITHUB_STEP_SUMMARY: {cause}");
    }
    delivered.map(|()| report.exit_code())
}

fn show(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    if github::is_here() { github::write_log(out, report) } else { terminal::write(out, report) }
}
