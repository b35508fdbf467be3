//! An input seen as lines, words and letters, with a guess at which numbers count the others.

use std::ops::Range;

/// Counts stand on short lines, such as `n m k`, or first on a long one.
const SHORT_LINE: usize = 4;

pub struct Layout {
    pub bytes: Vec<u8>,
    /// What lies between white space and commas.
    pub words: Vec<Range<usize>>,
    /// Where each line starts, in bytes and in words, and then where the last one ends.
    starts: Vec<(usize, usize)>,
    /// The words that may be counts.
    counts: Vec<usize>,
}

/// The whole input is one list of lines, a line is a list of words, and a word one of letters.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Lines,
    Words,
    Letters,
}

impl Layout {
    pub fn of(bytes: Vec<u8>) -> Self {
        let (mut words, mut starts, mut at) = (Vec::new(), vec![(0, 0)], 0);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let mut start = at;
            for word in line.split(|&byte| byte.is_ascii_whitespace() || byte == b',') {
                if !word.is_empty() {
                    words.push(start..start + word.len());
                }
                start += word.len() + 1;
            }
            at += line.len();
            starts.push((at, words.len()));
        }
        let mut layout = Self { bytes, words, starts, counts: Vec::new() };
        layout.counts =
            (0..layout.lists(Level::Words)).flat_map(|line| layout.counts_in(line)).collect();
        layout
    }

    /// A count heads the input, or lines of another shape than its own, or all that are left.
    fn counts_in(&self, line: usize) -> impl Iterator<Item = usize> {
        let width = |line| self.length(Level::Words, line);
        let lines_left = self.lists(Level::Words) - line - 1;
        let is_heading = line < 2 || (lines_left > 0 && width(line + 1) != width(line));
        let first = self.starts[line].1;
        let words = first..first + if width(line) <= SHORT_LINE { width(line) } else { 1 };
        words.filter(move |&word| {
            self.count(word).is_some_and(|count| {
                is_heading || count == lines_left || (word == first && count + 1 == width(line))
            })
        })
    }

    /// An integer in plain decimal.
    pub fn number(&self, word: usize) -> Option<i128> {
        let text = str::from_utf8(&self.bytes[self.words[word].clone()]).ok()?;
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_plain = text == "0" || digits.starts_with(|first| matches!(first, '1'..='9'));
        text.parse().ok().filter(|_| is_plain && digits.len() <= 20)
    }

    fn count(&self, word: usize) -> Option<usize> {
        self.number(word)?.try_into().ok().filter(|count| (1..=self.bytes.len()).contains(count))
    }

    /// The few counts nearest before a byte, then the input's first few, each with its value.
    pub fn counts_before(&self, byte: usize) -> impl Iterator<Item = (usize, usize)> {
        let before =
            &self.counts[..self.counts.partition_point(|&word| self.words[word].end <= byte)];
        let (far, near) = before.split_at(before.len().saturating_sub(SHORT_LINE));
        let words = near.iter().rev().chain(far.iter().take(SHORT_LINE));
        words.filter_map(|&word| Some((word, self.count(word)?)))
    }

    pub fn lists(&self, level: Level) -> usize {
        match level {
            Level::Lines => 1,
            Level::Words => self.starts.len() - 1,
            Level::Letters => self.words.len(),
        }
    }

    pub fn length(&self, level: Level, list: usize) -> usize {
        match level {
            Level::Lines => self.starts.len() - 1,
            Level::Words => self.starts[list + 1].1 - self.starts[list].1,
            Level::Letters => self.words[list].len(),
        }
    }

    /// The bytes of some items of a list, with the separators that go when they do.
    pub fn span(&self, level: Level, list: usize, items: Range<usize>) -> Range<usize> {
        let Range { start, end } = items;
        match level {
            Level::Lines => self.starts[start].0..self.starts[end].0,
            Level::Letters => self.words[list].start + start..self.words[list].start + end,
            Level::Words => {
                let words = &self.words[self.starts[list].1..self.starts[list + 1].1];
                match (start.checked_sub(1), words.get(end)) {
                    (_, Some(next)) => words[start].start..next.start,
                    (Some(previous), None) => words[previous].end..words[end - 1].end,
                    (None, None) => words[start].start..words[end - 1].end,
                }
            }
        }
    }

    /// The bytes of the line on which a list of words or letters stands.
    pub fn line_of(&self, level: Level, list: usize) -> Range<usize> {
        let line = match level {
            Level::Letters => self.starts.partition_point(|start| start.1 <= list) - 1,
            _ => list,
        };
        self.span(Level::Lines, 0, line..line + 1)
    }

    /// The input with some spans replaced; nothing if two of them overlap.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> Option<Vec<u8>> {
        edits.sort_by_key(|(span, _)| span.start);
        let (mut bytes, mut at) = (Vec::with_capacity(self.bytes.len()), 0);
        for (span, text) in edits {
            bytes.extend(self.bytes.get(at..span.start)?);
            bytes.extend(text.as_bytes());
            at = span.end;
        }
        bytes.extend(&self.bytes[at..]);
        Some(bytes)
    }
}
