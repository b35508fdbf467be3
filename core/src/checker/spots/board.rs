//! The grid during the replay. Each cell knows its neighbours' vote, so a step that changes
//! nothing costs one look-up, and the number of cells that would change is always at hand.

use super::case::MAX_RADIUS;
use super::grid::Grid;

/// A neighbourhood's row is updated this many cells at once, which compiles to vector code.
const LANES: usize = 16;

pub struct Board {
    size: usize,
    radius: usize,
    stride: usize,
    /// 1 for `#`, -1 for `.`, and 0 in the margin that stands for the missing neighbours.
    signs: Vec<i8>,
    /// Neighbours of the cell's own colour, less the others. Below 0, the cell would change.
    support: Vec<i8>,
    /// All ones in the lanes that a neighbourhood covers.
    reach: [i8; LANES],
    /// How many cells would change if picked now.
    pub restless: u64,
    pub hashes: u64,
}

impl Board {
    pub fn new(grid: &Grid, radius: usize) -> Self {
        let (size, stride) = (grid.size, grid.size + MAX_RADIUS);
        let mut signs = vec![0; (size + 2 * MAX_RADIUS) * stride + 2 * LANES];
        for (row, line) in grid.rows.iter().enumerate() {
            let cells = &mut signs[(row + MAX_RADIUS) * stride + MAX_RADIUS..][..size];
            for (column, sign) in cells.iter_mut().enumerate() {
                *sign = if line.get(column) { 1 } else { -1 };
            }
        }
        let squares = window_sums(&window_sums(&signs, radius, 1), radius, stride);
        let support: Vec<i8> =
            signs.iter().zip(squares).map(|(&sign, square)| sign * (square - sign)).collect();
        Self {
            size,
            radius,
            stride,
            reach: std::array::from_fn(|lane| -i8::from(lane <= 2 * radius)),
            restless: support.iter().filter(|&&support| support < 0).count() as u64,
            hashes: grid.rows.iter().map(|row| u64::from(row.hashes())).sum(),
            signs,
            support,
        }
    }

    fn index(&self, row: usize, column: usize) -> usize {
        (row + MAX_RADIUS) * self.stride + MAX_RADIUS + column
    }

    pub fn get(&self, row: usize, column: usize) -> bool {
        self.signs[self.index(row, column)] > 0
    }

    pub fn would_change(&self, row: usize, column: usize) -> bool {
        self.support[self.index(row, column)] < 0
    }

    /// How many neighbours are `#`, and how many `.`.
    pub fn neighbours(&self, row: usize, column: usize) -> (usize, usize) {
        let span = |at: usize| at.min(self.radius) + 1 + (self.size - 1 - at).min(self.radius);
        let (all, cell) = (span(row) * span(column) - 1, self.index(row, column));
        let hashes = all.saturating_add_signed((self.support[cell] * self.signs[cell]).into()) / 2;
        (hashes, all - hashes)
    }

    /// Changes the colour of a cell that would change.
    pub fn flip(&mut self, row: usize, column: usize) {
        let cell = self.index(row, column);
        let (sign, support) = (-self.signs[cell], -self.support[cell]);
        // With sign 0 the cell is left out of its own neighbourhood.
        self.signs[cell] = 0;
        let (corner, negate) = (cell - self.radius * (self.stride + 1), sign >> 1);
        let mut unsettled = [0i8; LANES];
        for line in 0..=2 * self.radius {
            let from = corner + line * self.stride;
            let signs: [i8; LANES] = *self.signs[from..].first_chunk().expect("a margin follows");
            let votes: &mut [i8; LANES] =
                self.support[from..].first_chunk_mut().expect("a margin follows");
            for lane in 0..LANES {
                let agrees = (signs[lane] ^ negate).wrapping_sub(negate) & self.reach[lane];
                let after = votes[lane].wrapping_add(agrees).wrapping_add(agrees);
                let change = i8::from(after < 0).wrapping_sub(i8::from(votes[lane] < 0));
                unsettled[lane] = unsettled[lane].wrapping_add(change);
                votes[lane] = after;
            }
        }
        (self.signs[cell], self.support[cell]) = (sign, support);
        let unsettled = unsettled.into_iter().fold(0, i8::wrapping_add);
        self.restless = self.restless.wrapping_add_signed(i64::from(unsettled) - 1);
        self.hashes = self.hashes.wrapping_add_signed(sign.into());
    }
}

/// For each value, its sum with the `radius` values on each side, taken `step` apart.
fn window_sums(values: &[i8], radius: usize, step: usize) -> Vec<i8> {
    let mut sums = values.to_vec();
    for distance in (1..=radius).map(|steps| steps * step) {
        let add = |(sum, value): (&mut i8, &i8)| *sum = sum.wrapping_add(*value);
        sums.iter_mut().zip(&values[distance..]).for_each(add);
        sums[distance..].iter_mut().zip(values).for_each(add);
    }
    sums
}
