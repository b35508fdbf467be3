//! Reads a trace as a stream, holding at most one short line of it.

use std::io::{self, BufRead};

use super::case::Case;
use super::grid::{Grid, Line};
use crate::file::without_mark;
use crate::printable::printable;

/// No valid line is longer, but for white space at its end.
const LONGEST_LINE: usize = 1024;

/// Why a trace was not read to its end.
pub enum Stop {
    Wrong(String),
    Unreadable(io::Error),
}

/// Rows and columns are from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub row: usize,
    pub column: usize,
    pub colour: bool,
}

pub struct Trace<Reader> {
    reader: Reader,
    case: Case,
    /// The number of the line last asked for.
    number: usize,
    /// What `read_line` last read, less white space at its end.
    line: Vec<u8>,
}

impl<Reader: BufRead> Trace<Reader> {
    pub fn new(reader: Reader, case: Case) -> Self {
        Self { reader, case, number: 0, line: Vec::new() }
    }

    pub fn grid(&mut self, which: &str) -> Result<Grid, Stop> {
        let size = self.case.size;
        let rows = (1..=size).map(|row| {
            let more = self.read_line()?;
            let line = if self.number == 1 { without_mark(&self.line) } else { &self.line };
            let valid = line.iter().filter(|&&cell| cell == b'#' || cell == b'.').count();
            if line.len() == size && valid == size {
                return Ok(Line::new(line, |&cell| cell == b'#'));
            }
            let wanted = format!("row {row} of the {which} grid, {size} characters '.' or '#'");
            Err(match line.iter().position(|cell| !b"#.".contains(cell)) {
                None if valid > 0 => self.wrong(format!("expected {wanted}; found {valid}")),
                Some(at @ 30..) => {
                    let found = printable(&line[at..=at]);
                    self.wrong(format!("expected {wanted}; character {} is '{found}'", at + 1))
                }
                _ => self.unexpected(&wanted, more),
            })
        });
        rows.collect::<Result<_, _>>().map(Grid::new)
    }

    /// Gives every step to `follow`, which may say what is wrong with it.
    pub fn steps(
        &mut self,
        mut follow: impl FnMut(Step) -> Result<(), String>,
    ) -> Result<(), Stop> {
        let Case { size, steps, .. } = self.case;
        let mut batch = Vec::new();
        while self.number < size + steps {
            let done = self.number - size;
            batch.clear();
            self.plain_steps(&mut batch, (steps - done).min(512))?;
            if batch.is_empty() {
                batch.push(self.any_step()?);
            }
            for (number, &step) in (done + 1..).zip(&batch) {
                follow(step).map_err(|fault| {
                    Stop::Wrong(format!("line {}, step {number}: {fault}", size + number))
                })?;
            }
        }
        Ok(())
    }

    /// Takes up to `most` steps straight from the reader's buffer, while they are plainly written.
    fn plain_steps(&mut self, batch: &mut Vec<Step>, most: usize) -> Result<(), Stop> {
        let buffer = self.reader.fill_buf().map_err(Stop::Unreadable)?;
        let mut taken = 0;
        while batch.len() < most
            && let Some(bytes) = buffer[taken..].first_chunk()
            && let Some((step, length)) = plain_step(bytes, self.case.size)
        {
            batch.push(step);
            taken += length;
        }
        self.reader.consume(taken);
        self.number += batch.len();
        Ok(())
    }

    fn any_step(&mut self) -> Result<Step, Stop> {
        let (more, Case { size, steps, .. }) = (self.read_line()?, self.case);
        spaced_step(&self.line, size).ok_or_else(|| {
            let step = self.number - size;
            let wanted =
                format!("step {step} of {steps}: a row and a column from 1 to {size}, then . or #");
            self.unexpected(&wanted, more)
        })
    }

    pub fn end(&mut self) -> Result<(), Stop> {
        while self.read_line()? {
            if !self.line.is_empty() {
                return Err(self.unexpected("nothing after the final grid", true));
            }
        }
        Ok(())
    }

    /// False at the end of the output.
    fn read_line(&mut self) -> Result<bool, Stop> {
        self.number += 1;
        self.line.clear();
        let mut started = false;
        loop {
            let buffer = self.reader.fill_buf().map_err(Stop::Unreadable)?;
            let newline = memchr::memchr(b'\n', buffer);
            let piece = &buffer[..newline.unwrap_or(buffer.len())];
            let (kept, excess) = piece.split_at(piece.len().min(LONGEST_LINE - self.line.len()));
            self.line.extend_from_slice(kept);
            if !excess.trim_ascii().is_empty() {
                let start = printable(&self.line[..30]);
                return Err(self.wrong(format!("over {LONGEST_LINE} characters: \"{start}…\"")));
            }
            let taken = newline.map_or(buffer.len(), |at| at + 1);
            self.reader.consume(taken);
            started |= taken > 0;
            if newline.is_some() || taken == 0 {
                self.line.truncate(self.line.trim_ascii_end().len());
                return Ok(started);
            }
        }
    }

    fn unexpected(&self, wanted: &str, more: bool) -> Stop {
        let found = match self.line.len() {
            _ if !more => "the end of the output".to_owned(),
            0 => "a blank line".to_owned(),
            1..=30 => format!("\"{}\"", printable(&self.line)),
            _ => format!("\"{}…\"", printable(&self.line[..30])),
        };
        self.wrong(format!("expected {wanted}; found {found}"))
    }

    fn wrong(&self, fault: String) -> Stop {
        Stop::Wrong(format!("line {}: {fault}", self.number))
    }
}

/// The definition of a step's line: three fields between any white space.
pub fn spaced_step(line: &[u8], size: usize) -> Option<Step> {
    let mut fields = str::from_utf8(line).ok()?.split_ascii_whitespace();
    let (row, column) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    match (fields.next()?.as_bytes(), fields.next()) {
        (&[colour], None) => step(row, column, colour, size),
        _ => None,
    }
}

/// A shortcut for `12 345 #\n`, with its length. It reads eight bytes at once, since a branch on
/// the number of digits would be mispredicted on every other line.
#[inline]
pub fn plain_step(bytes: &[u8; 16], size: usize) -> Option<(Step, usize)> {
    let word = u64::from_le_bytes(*bytes.first_chunk()?);
    // Digits have bit 4 set, and a space has not.
    let gaps = !word & 0x1010_1010_1010_1010;
    let first = gaps.trailing_zeros() as usize / 8;
    let second = (gaps & gaps.wrapping_sub(1)).trailing_zeros() as usize / 8;
    let row = short_number(word as u32, first)?;
    let column = short_number((word >> (8 * first + 8)) as u32, second - first - 1)?;
    let spaced = bytes[first] == b' ' && bytes[second] == b' ' && bytes[second + 2] == b'\n';
    Some((step(row, column, bytes[second + 1], size).filter(|_| spaced)?, second + 3))
}

/// The number in the low `length` bytes of `word`, if they are one to three digits.
fn short_number(word: u32, length: usize) -> Option<usize> {
    if !(1..=3).contains(&length) {
        return None;
    }
    let digits = (word ^ 0x3030_3030) << (32 - 8 * length);
    let [_, hundreds, tens, ones] = digits.to_le_bytes().map(usize::from);
    let valid = (digits | digits.wrapping_add(0x0606_0606)) & 0xf0f0_f0f0 == 0;
    valid.then_some(hundreds * 100 + tens * 10 + ones)
}

fn step(row: usize, column: usize, colour: u8, size: usize) -> Option<Step> {
    let (row, column) = (row.wrapping_sub(1), column.wrapping_sub(1));
    // One comparison for both colours: which of them it is cannot be predicted.
    let coloured = (i32::from(colour) * 2 - i32::from(b'#' + b'.')).abs() == i32::from(b'.' - b'#');
    let step = Step { row, column, colour: colour == b'#' };
    (row < size && column < size && coloured).then_some(step)
}
