//! A grid as rows of bits, so that comparing two rows is a few words' work. `#` is true.

use std::ops::Range;

use super::case::MAX_SIZE;

const WORDS: usize = MAX_SIZE.div_ceil(64);

/// A row or a column. Bits past the grid's size are 0.
#[derive(Clone, Copy, Default)]
pub struct Line([u64; WORDS]);

pub struct Grid {
    pub size: usize,
    pub rows: Vec<Line>,
    pub columns: Vec<Line>,
}

pub fn symbol(colour: bool) -> char {
    if colour { '#' } else { '.' }
}

impl Grid {
    pub fn new(rows: Vec<Line>) -> Self {
        let size = rows.len();
        let column = |at| Line::new(&rows, |row| row.get(at));
        Self { size, columns: (0..size).map(column).collect(), rows }
    }

    pub fn get(&self, row: usize, column: usize) -> bool {
        self.rows[row].get(column)
    }
}

impl Line {
    pub fn new<Cell>(cells: &[Cell], colour: impl Fn(&Cell) -> bool) -> Self {
        let mut line = Self::default();
        for (word, cells) in line.0.iter_mut().zip(cells.chunks(64)) {
            *word = cells.iter().rfold(0, |word, cell| word << 1 | u64::from(colour(cell)));
        }
        line
    }

    pub fn get(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }

    pub fn hashes(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn differences(&self, other: &Self) -> u32 {
        Self(std::array::from_fn(|at| self.0[at] ^ other.0[at])).hashes()
    }

    /// These cells alone, moved to the start.
    pub fn part(&self, cells: Range<usize>) -> Self {
        let word = |at: usize| u128::from(self.0.get(at).copied().unwrap_or(0));
        Self(std::array::from_fn(|index| {
            let from = cells.start + index * 64;
            let kept = (1 << cells.end.saturating_sub(from).min(64)) - 1;
            ((word(from / 64 + 1) << 64 | word(from / 64)) >> (from % 64) & kept) as u64
        }))
    }

    /// The first `size` cells, last first.
    pub fn reversed(&self, size: usize) -> Self {
        let whole = Self(std::array::from_fn(|at| self.0[WORDS - 1 - at].reverse_bits()));
        whole.part(WORDS * 64 - size..WORDS * 64)
    }
}
