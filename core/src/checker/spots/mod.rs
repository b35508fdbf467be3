//! The checker of the spots problem: replays a trace, then tests its random parts.

mod board;
mod case;
mod grid;
mod picks;
mod regions;
mod start;
#[cfg(test)]
mod tests;
mod trace;

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use super::chance::{Call, ERROR_BOUND};
use super::{Checker, CheckerKind, OpenCase, Runner};
use crate::error::{Context, Result};
use crate::file::{rewound, start_of};
use crate::model::{Evidence, Grids, Margin, Outcome};
use board::Board;
use case::Case;
use grid::{Grid, symbol};
use picks::Picks;
use trace::{Step, Stop, Trace};

pub const KIND: CheckerKind = CheckerKind {
    name: "spots",
    about: "Replays and tests a trace of the spots problem.",
    keys: &[],
    make: |_| Box::new(Spots),
};

struct Spots;

impl Checker for Spots {
    fn check(&self, case: &OpenCase, output: &File, _: &dyn Runner) -> Result<Outcome> {
        let trace = BufReader::with_capacity(64 * 1024, rewound(output)?);
        check(&start_of(&case.input, 4096), trace)
            .trying_to(format_args!("check case {}", case.case.name))
    }

    fn needs_answer(&self) -> bool {
        false
    }

    fn is_random(&self) -> bool {
        true
    }
}

/// A kind of test: its name, and how to run it within a given chance of a false alarm.
type Kind<Part> = (&'static str, fn(&Part, f64) -> Call);

/// Judges the `trace` that a program wrote for `input`, which is `M K T`.
fn check(input: &[u8], trace: impl BufRead) -> io::Result<Outcome> {
    match Case::parse(input) {
        Ok(case) => check_within(ERROR_BOUND, case, trace),
        Err(message) => Ok(Outcome::failed(message)),
    }
}

fn check_within(error_bound: f64, case: Case, trace: impl BufRead) -> io::Result<Outcome> {
    let mut trace = Trace::new(trace, case);
    let first = match trace.grid("starting") {
        Ok(grid) => grid,
        Err(Stop::Wrong(why)) => return Ok(Outcome::wrong(why)),
        Err(Stop::Unreadable(cause)) => return Err(cause),
    };
    let share = error_bound / (start::KINDS.len() + picks::KINDS.len()) as f64;
    let mut calls = Vec::from(start::KINDS.map(|(name, test)| (name, test(&first, share))));

    let mut board = Board::new(&first, case.radius);
    let outcome = match replay(&mut trace, &mut board, case) {
        Ok(picks) => {
            calls.extend(picks::KINDS.map(|(name, test)| (name, test(&picks, share))));
            Call::closest(calls.iter().map(|(_, call)| call.clone())).outcome()
        }
        Err(Stop::Wrong(why)) => Outcome::wrong(why),
        Err(Stop::Unreadable(cause)) => return Err(cause),
    };

    let ran = calls.into_iter().filter(|(_, call)| call.tests > 0);
    let margins =
        ran.map(|(test, call)| Margin { test: test.into(), closest: call.words, used: call.used });
    Ok(outcome.with(Evidence::Grids(Grids {
        first_grid: corner(case.size, |row, column| first.get(row, column)),
        last_grid: corner(case.size, |row, column| board.get(row, column)),
        margins: margins.collect(),
    })))
}

/// Follows the steps to the end of the trace. Given the start and the picks, all else is fixed.
fn replay(trace: &mut Trace<impl BufRead>, board: &mut Board, case: Case) -> Result<Picks, Stop> {
    let mut picks = Picks::new(case.size);
    trace.steps(|Step { row, column, colour }| {
        let (before, changes) = (board.get(row, column), board.would_change(row, column));
        if colour != (before ^ changes) {
            return Err(wrong_colour(board, row, column));
        }
        picks.record(row, column, board);
        if changes {
            board.flip(row, column);
        }
        Ok(())
    })?;
    let first_line = case.size + case.steps + 1;
    compare_final(&trace.grid("final")?, board, first_line)?;
    trace.end()?;
    Ok(picks)
}

#[cold]
fn wrong_colour(board: &Board, row: usize, column: usize) -> String {
    let (before, (hashes, dots)) = (board.get(row, column), board.neighbours(row, column));
    let after = before ^ board.would_change(row, column);
    format!(
        "row {}, column {} is '{}' and its neighbours are {hashes} '#' and {dots} '.', so {} '{}'; \
         found '{}'",
        row + 1,
        column + 1,
        symbol(before),
        match (hashes == dots, before == after) {
            (true, _) => "the tie leaves it",
            (_, true) => "it stays",
            (_, false) => "it becomes",
        },
        symbol(after),
        symbol(!after),
    )
}

fn compare_final(last: &Grid, board: &Board, first_line: usize) -> Result<(), Stop> {
    for row in 0..last.size {
        if let Some(column) = (0..last.size).find(|&at| last.get(row, at) != board.get(row, at)) {
            let found = last.get(row, column);
            return Err(Stop::Wrong(format!(
                "line {}: row {}, column {} of the final grid is '{}', but the steps leave it '{}'",
                first_line + row,
                row + 1,
                column + 1,
                symbol(found),
                symbol(!found),
            )));
        }
    }
    Ok(())
}

/// A corner keeps the grain of the grid; scaled down, small spots would look like noise.
fn corner(size: usize, colour: impl Fn(usize, usize) -> bool) -> Vec<String> {
    let shown = 0..size.min(64);
    let line = |row| shown.clone().map(|column| symbol(colour(row, column))).collect();
    shown.clone().map(line).collect()
}
