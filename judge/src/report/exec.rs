//! What `judge exec` prints: a program's own output, as text where a terminal shows it, and how it ended.

use std::io::{self, Write};

use super::style::{BAD, FAINT, write_hint, write_indented, write_warnings};
use crate::model::Verdict;
use crate::printable::printable;
use crate::tools::exec::Execution;
use crate::units::{KIB, show_ms, show_size};

pub fn write(out: &mut dyn Write, execution: &Execution) -> io::Result<()> {
    let Execution { verdict, message, .. } = execution;
    match verdict {
        Verdict::AC => {}
        Verdict::CE => {
            write_indented(out, "", message)?;
            let solution = printable(&execution.solution);
            writeln!(out, "{BAD}CE{BAD:#}  {solution} does not compile")?;
            return write_hint(out, "", execution.hint.as_deref());
        }
        _ => writeln!(out, "{BAD}{verdict}{BAD:#}  {}", printable(message))?,
    }
    write_hint(out, "", execution.hint.as_deref())?;
    write_warnings(out, &execution.warnings)?;
    let (time, memory) = (show_ms(execution.cpu_ms), show_size(execution.memory_kib * KIB));
    writeln!(out, "{FAINT}time {time}, memory {memory}{FAINT:#}")
}

/// Makes a stream safe for a terminal, piece by piece. Line breaks and tabs stay as they are.
#[derive(Default)]
pub struct PrintableStream {
    /// The end of the last piece, which the next may complete: part of a character, or a `\r`.
    held: Vec<u8>,
}

impl PrintableStream {
    pub fn next(&mut self, piece: &[u8]) -> String {
        self.held.extend(piece);
        let is_unfinished = |end: &[u8]| {
            end == b"\r"
                || str::from_utf8(end)
                    .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
        };
        let length = self.held.len();
        let cut = (length.saturating_sub(3)..length).find(|&cut| is_unfinished(&self.held[cut..]));
        let rest = self.held.split_off(cut.unwrap_or(length));
        as_text(&std::mem::replace(&mut self.held, rest))
    }

    pub fn finish(&mut self) -> String {
        as_text(&std::mem::take(&mut self.held))
    }
}

fn as_text(bytes: &[u8]) -> String {
    let mut text = String::new();
    for part in bytes.split_inclusive(|byte| b"\n\t".contains(byte)) {
        let (words, gap) = match part {
            [words @ .., b'\r', b'\n'] | [words @ .., b'\n'] => (words, "\n"),
            [words @ .., b'\t'] => (words, "\t"),
            words => (words, ""),
        };
        text.extend([&printable(words), gap]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_the_same_wherever_the_stream_is_cut() {
        let bytes = ["a\té\r\n😀\x1b[2J\u{9b}\rb  \n".as_bytes(), b"\xff\xe2\x82"].concat();
        for size in 1..=bytes.len() {
            let mut stream = PrintableStream::default();
            let text: String = bytes.chunks(size).map(|piece| stream.next(piece)).collect();
            assert_eq!(text + &stream.finish(), "a\té\n😀\\x1b[2J\\u{9b}\\rb  \n\\xff\\xe2\\x82");
        }
    }
}
