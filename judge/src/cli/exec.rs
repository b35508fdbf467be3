//! `judge exec`: runs one program, with no expected output.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::output::{fenced, print_with_version, printed};
use super::problem_flags::LimitFlags;
use super::source_flags::SourceFlags;
use super::{Common, Format};
use crate::error::{Context, Exit, Result};
use crate::formats;
use crate::report::exec::{self as report, PrintableStream};
use crate::report::style::FAINT;
use crate::tools::exec::{self, Execution, Input, Stream};

/// Run one program on an input, and show its output, time and memory
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge exec a.cpp
  judge exec a.cpp --input big.in --time-limit 5s > big.out
  judge exec a.cpp --input small.in --debug --flags \"-DLOCAL -Wall\"

Exit codes: 0 it ended well within the limits; 1 it did not, or it does not compile")]
pub struct Options {
    /// The source, or a folder that is one program
    source: PathBuf,
    /// The program's input [default: standard input]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    reading: SourceFlags,
}

pub fn exec(options: &Options, common: &Common) -> Result<Exit> {
    let mut draft = formats::blank(&options.source.to_string_lossy())?;
    options.limits.apply(&mut draft)?;
    let (reader, problem) = (options.reading.reader(), &mut draft.problem);
    let source = reader.read_program(&options.source, problem)?;
    problem.warnings.extend(reader.note(&source.language, problem));
    let file = options.input.as_deref().map(exec::input_from_file).transpose()?;
    let work = common.work()?;
    let run = |pass: &mut dyn FnMut(Stream, &[u8])| {
        exec::exec(&work, draft, &source, || file.map_or_else(standard_input, Ok), pass)
    };
    match common.format {
        Format::Json => as_json(run),
        Format::Text => as_text(run),
    }
}

fn standard_input() -> Result<Input> {
    if !io::stdin().is_terminal() {
        return exec::whole_input(io::stdin().lock(), 0);
    }
    _ = writeln!(anstream::stderr(), "{FAINT}waiting for typed input; Ctrl-D ends it{FAINT:#}");
    // The program gets a pipe, as it could send commands to the terminal itself.
    let (typed, mut pipe) = io::pipe().trying_to("make a pipe")?;
    let relay = std::thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut pipe));
    relay.trying_to("start a thread").map(|_| Input::Typed(typed))
}

fn as_json(run: impl FnOnce(&mut dyn FnMut(Stream, &[u8])) -> Result<Execution>) -> Result<Exit> {
    let mut streams = [Vec::new(), Vec::new()];
    let execution = run(&mut |stream, bytes| streams[stream as usize].extend(bytes))?;
    let [stdout, stderr] = streams.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let execution = Execution { stdout, stderr, ..execution };
    print_with_version(&execution).map(|()| execution.exit())
}

fn as_text(run: impl FnOnce(&mut dyn FnMut(Stream, &[u8])) -> Result<Execution>) -> Result<Exit> {
    let (mut output, mut errors) = (Outlet::new(io::stdout()), Outlet::new(io::stderr()));
    let (mut code, mut is_mid_line) = (Ok(Exit::JudgeFailed), false);
    _ = fenced(&mut anstream::stderr(), |out| {
        let execution = run(&mut |stream, bytes| {
            if stream == Stream::Errors || output.text.is_some() {
                is_mid_line = !bytes.ends_with(b"\n");
            }
            if stream == Stream::Output { output.pass(bytes) } else { errors.pass(bytes) }
        });
        code = execution.as_ref().map(Execution::exit).map_err(Clone::clone);
        output.finish();
        errors.finish();
        out.write_all(if is_mid_line { b"\n" } else { b"" })?;
        execution.map_or(Ok(()), |execution| report::write(out, &execution))
    });
    printed(output.written).and(code)
}

/// One of the judge's own streams. A file or a pipe gets the very bytes, and a terminal only text.
struct Outlet<W> {
    stream: W,
    text: Option<PrintableStream>,
    written: io::Result<()>,
}

impl<W: Write + IsTerminal> Outlet<W> {
    fn new(stream: W) -> Self {
        Self { text: stream.is_terminal().then(PrintableStream::default), stream, written: Ok(()) }
    }

    fn pass(&mut self, bytes: &[u8]) {
        let text = self.text.as_mut().map(|text| text.next(bytes));
        self.write(text.as_ref().map_or(bytes, String::as_bytes));
    }

    fn finish(&mut self) {
        let rest = self.text.as_mut().map(PrintableStream::finish).unwrap_or_default();
        self.write(rest.as_bytes());
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.written.is_ok() {
            self.written = self.stream.write_all(bytes).and_then(|()| self.stream.flush());
        }
    }
}
