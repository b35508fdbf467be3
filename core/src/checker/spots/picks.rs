//! Tallies the picks during the replay, and tests that they are uniform and independent.
//!
//! Differences modulo M of uniform numbers are uniform and independent as long as the pairs,
//! seen as edges, form no cycle. So the count of each difference is exactly binomial.

use super::board::Board;
use super::case::MAX_SIZE;
use super::{Kind, regions};
use crate::checker::chance::{Call, Law, Permitted, commas};

pub const KINDS: [Kind<Picks>; 8] = [
    ("picks: each row and column", lines),
    ("picks: each cell", cells),
    ("picks: each region", region_totals),
    ("picks: each diagonal", diagonals),
    ("picks: each jump", jumps),
    ("picks: a number used again", echoes),
    ("picks: distinct cells", distinct),
    ("picks: blind to the grid", blindness),
];

/// Pairs of numbers whose difference is counted: 0 is the row and 1 the column of this pick,
/// 2 and 3 are those of the pick before, 4 and 5 those of the one before that.
const ECHOES: [(usize, usize); 6] = [(0, 2), (1, 3), (0, 3), (1, 2), (0, 4), (1, 5)];

pub struct Picks {
    size: usize,
    steps: usize,
    /// The last picks, numbered as in `ECHOES`.
    recent: [usize; 6],
    hits: Vec<u32>,
    jumps: Vec<u32>,
    echoes: Box<[[u32; MAX_SIZE]; ECHOES.len()]>,
    /// Among the first M² picks.
    distinct: u64,
    restless: Landings,
    hashes: Landings,
}

/// How often a pick landed on a certain sort of cell.
#[derive(Default)]
struct Landings {
    count: u64,
    /// The number of such cells just before each step, summed.
    targets: u64,
}

impl Picks {
    pub fn new(size: usize) -> Self {
        Self {
            size,
            steps: 0,
            recent: [0; 6],
            hits: vec![0; size * size],
            jumps: vec![0; size * size],
            echoes: Box::new([[0; MAX_SIZE]; ECHOES.len()]),
            distinct: 0,
            restless: Landings::default(),
            hashes: Landings::default(),
        }
    }

    /// `board` is as it was before the step.
    #[inline]
    pub fn record(&mut self, row: usize, column: usize, board: &Board) {
        let (size, [a, b, c, d, ..]) = (self.size, self.recent);
        let recent = [row, column, a, b, c, d];
        let gaps = ECHOES.map(|(now, then)| wrapped(recent[now] + size - recent[then], size));
        for (index, (_, then)) in ECHOES.into_iter().enumerate() {
            self.echoes[index][gaps[index]] += u32::from(self.steps >= then / 2);
        }
        self.jumps[gaps[0] * size + gaps[1]] += u32::from(self.steps > 0);

        let hits = &mut self.hits[row * size + column];
        self.distinct += u64::from((*hits == 0) & (self.steps < size * size));
        *hits += 1;

        self.restless.count += u64::from(board.would_change(row, column));
        self.restless.targets += board.restless;
        self.hashes.count += u64::from(board.get(row, column));
        self.hashes.targets += board.hashes;
        (self.recent, self.steps) = (recent, self.steps + 1);
    }

    /// The range for each of `bins` equally likely bins, when the first `skipped` picks go in none.
    fn spread(&self, bins: usize, skipped: usize, chance: f64) -> Permitted {
        let law = Law::binomial(self.steps.saturating_sub(skipped) as u64, 1.0 / bins as f64);
        law.permitted(chance / bins as f64)
    }

    /// The hits in each column, once each row is rotated left by `shift(row)`.
    fn column_totals(&self, shift: impl Fn(usize) -> usize) -> Vec<u32> {
        let mut totals = vec![0; self.size];
        for (row, hits) in self.hits.chunks(self.size).enumerate() {
            let (tail, head) = hits.split_at(shift(row));
            let add = |(total, hits): (&mut u32, &u32)| *total += hits;
            totals.iter_mut().zip(head).for_each(add);
            totals[head.len()..].iter_mut().zip(tail).for_each(add);
        }
        totals
    }
}

/// A number under twice `size`, modulo `size`, with no division or branch.
fn wrapped(number: usize, size: usize) -> usize {
    number.min(number.wrapping_sub(size))
}

fn lines(picks: &Picks, chance: f64) -> Call {
    let permitted = picks.spread(picks.size, 0, chance / 2.0);
    let rows = picks.hits.chunks(picks.size).map(|row| row.iter().sum()).collect();
    Call::closest([("row", rows), ("column", picks.column_totals(|_| 0))].map(|(name, hits)| {
        Call::among(permitted, &hits, |at, count| {
            format!("{name} {} was picked {count} times", at + 1)
        })
    }))
}

fn cells(picks: &Picks, chance: f64) -> Call {
    Call::among(picks.spread(picks.hits.len(), 0, chance), &picks.hits, |at, count| {
        let (row, column) = (at / picks.size + 1, at % picks.size + 1);
        format!("the cell at row {row}, column {column} was picked {count} times")
    })
}

fn region_totals(picks: &Picks, chance: f64) -> Call {
    regions::test(
        picks.size,
        chance,
        |row, columns| picks.hits[row * picks.size..][columns].iter().sum(),
        |area| Law::binomial(picks.steps as u64, area as f64 / picks.hits.len() as f64),
        |region, count| format!("{region} were picked {count} times"),
    )
}

fn diagonals(picks: &Picks, chance: f64) -> Call {
    let (size, permitted) = (picks.size, picks.spread(picks.size, 0, chance / 2.0));
    // With rows and columns from 1, as the contestant writes them, a sum is 2 more.
    let sums = picks.column_totals(|row| (2 * size - row - 2) % size);
    let directions = [("minus", picks.column_totals(|row| row)), ("plus", sums)];
    Call::closest(directions.map(|(sign, hits)| {
        Call::among(permitted, &hits, |value, count| {
            format!("a pick's column {sign} its row was {value} (modulo {size}) {count} times")
        })
    }))
}

fn jumps(picks: &Picks, chance: f64) -> Call {
    let size = picks.size;
    Call::among(picks.spread(size * size, 1, chance), &picks.jumps, |at, count| {
        let (down, right) = (at / size, at % size);
        format!("picks jumped {down} down and {right} right (modulo {size}) {count} times")
    })
}

fn echoes(picks: &Picks, chance: f64) -> Call {
    let (size, names) = (picks.size, ["row", "column"]);
    Call::closest(ECHOES.iter().zip(picks.echoes.iter()).map(|(&(now, then), counts)| {
        let permitted = picks.spread(size, then / 2, chance / ECHOES.len() as f64);
        let back = if then / 2 == 1 { "one pick" } else { "two picks" };
        Call::among(permitted, &counts[..size], |gap, count| {
            let (now, then) = (names[now], names[then % 2]);
            format!(
                "a pick's {now} minus the {then} {back} earlier was {gap} (modulo {size}) \
                 {count} times"
            )
        })
    }))
}

/// Changing one pick changes the number of distinct cells by at most 1.
fn distinct(picks: &Picks, chance: f64) -> Call {
    let (cells, first) = (picks.hits.len() as f64, picks.steps.min(picks.hits.len()) as u64);
    let mean = -cells * (first as f64 * (-cells.recip()).ln_1p()).exp_m1();
    let permitted = Permitted::bounded_differences(first, mean, chance);
    Call::among(permitted, &[picks.distinct], |_, count| {
        format!("the first {} picks hit {count} distinct cells", commas(first))
    })
}

/// Whatever came before, a pick lands on a sort of cell with the share that the sort has then.
fn blindness(picks: &Picks, chance: f64) -> Call {
    let sorts = [("changed a cell", &picks.restless), ("picked a '#'", &picks.hashes)];
    Call::closest(sorts.map(|(did, landings)| {
        let mean = landings.targets as f64 / picks.hits.len() as f64;
        let permitted = Permitted::martingale(picks.steps as u64, mean, chance / 2.0);
        Call::among(permitted, &[landings.count], |_, count| {
            format!("{count} steps {did}, where picks should not look at the grid")
        })
    }))
}
