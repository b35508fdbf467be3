//! Reads draws, and pools the two samples so that each distinct line is handled once.

use std::io::Write;
use std::iter::Sum;

use crate::file::without_mark;
use crate::printable::printable;

/// How often something occurs in each sample.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub expected: u32,
    pub found: u32,
}

impl Counts {
    pub fn pooled(self) -> u64 {
        u64::from(self.expected) + u64::from(self.found)
    }

    pub fn gap(self) -> u64 {
        self.expected.abs_diff(self.found).into()
    }

    pub fn add(&mut self, other: Self) {
        self.expected += other.expected;
        self.found += other.found;
    }
}

impl Sum for Counts {
    fn sum<Parts: Iterator<Item = Self>>(parts: Parts) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total.add(part));
        total
    }
}

/// The lines up to the last that is not blank, trimmed.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = without_mark(text).trim_ascii_end();
    text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
}

pub fn draws(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    lines(text).filter(|line| !line.is_empty())
}

/// A value's place on the number line. `nan`, `inf` and what overflows are words like any other.
pub fn number(value: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(value).ok()?.parse().ok()?;
    // Adding 0 turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}

pub fn shown(text: &[u8]) -> String {
    printable(&text[..text.len().min(60)]) + if text.len() > 60 { "…" } else { "" }
}

/// The distinct lines of both samples, in order, with one spelling for each number and one space
/// between values.
pub struct Pool {
    text: Vec<u8>,
    /// Where each line starts and ends in `text`.
    lines: Vec<((usize, usize), Counts)>,
}

impl Pool {
    pub fn new<'a>(
        expected: impl Iterator<Item = &'a [u8]>,
        found: impl Iterator<Item = &'a [u8]>,
    ) -> Self {
        let mut pool = Self { text: Vec::new(), lines: Vec::new() };
        pool.extend(expected, Counts { expected: 1, found: 0 });
        pool.extend(found, Counts { expected: 0, found: 1 });
        pool.merge_equal_lines();
        pool
    }

    fn extend<'a>(&mut self, draws: impl Iterator<Item = &'a [u8]>, counts: Counts) {
        for draw in draws {
            // Merging before the list grows keeps it near the number of distinct lines.
            if self.lines.len() == self.lines.capacity() {
                self.merge_equal_lines();
                self.lines.reserve(self.lines.len().max(4096));
            }
            let start = self.text.len();
            for value in draw.split(u8::is_ascii_whitespace).filter(|value| !value.is_empty()) {
                spell(value, &mut self.text);
                self.text.push(b' ');
            }
            self.text.pop();
            self.lines.push(((start, self.text.len()), counts));
        }
    }

    fn merge_equal_lines(&mut self) {
        let line = |&((start, end), _): &((usize, usize), Counts)| &self.text[start..end];
        self.lines.sort_by_key(line);
        self.lines.dedup_by(|later, kept| {
            let same = line(later) == line(kept);
            if same {
                kept.1.add(later.1);
            }
            same
        });
    }

    pub fn lines(&self) -> impl Iterator<Item = (&[u8], Counts)> {
        self.lines.iter().map(|&((start, end), counts)| (&self.text[start..end], counts))
    }
}

/// Writes `0.50`, `+.5` and `5e-1` alike. A plain integer keeps all its digits, however many.
fn spell(value: &[u8], text: &mut Vec<u8>) {
    let digits = value.strip_prefix(b"-").unwrap_or(value);
    let plain = matches!(digits, [b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit));
    match if plain { None } else { number(value) } {
        None => text.extend_from_slice(value),
        Some(number) if number == 0.0 || (1e-9..1e21).contains(&number.abs()) => {
            _ = write!(text, "{number}");
        }
        Some(number) => _ = write!(text, "{number:e}"),
    }
}
