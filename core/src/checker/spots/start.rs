//! Tests that the starting grid is fair and independent.
//!
//! Most count equal pairs of cells. Where the pairs, seen as edges, form no cycle, each is equal
//! with probability 1/2 whatever the others are, so the count is exactly binomial.

use std::collections::HashMap;

use super::grid::{Grid, Line};
use super::{Kind, regions};
use crate::checker::chance::{Call, Law, Permitted, commas};

pub const KINDS: [Kind<Grid>; 7] = [
    ("start: # in all", total),
    ("start: # in each row and column", lines),
    ("start: # in each region", region_totals),
    ("start: equal cells nearby", offsets),
    ("start: equal rows or columns", line_pairs),
    ("start: symmetry", symmetries),
    ("start: a short period", periods),
];

const FARTHEST_OFFSET: isize = 4;
/// The low bit of some everyday generators turns over after 65,536 draws. Those are let pass.
const LONGEST_PERIOD: usize = 32_768;

fn coins(count: usize, chance: f64) -> Permitted {
    Law::binomial(count as u64, 0.5).permitted(chance)
}

fn directions(grid: &Grid) -> [(&str, &[Line]); 2] {
    [("row", &grid.rows), ("column", &grid.columns)]
}

fn total(grid: &Grid, chance: f64) -> Call {
    let (cells, hashes) = (grid.size.pow(2), grid.rows.iter().map(Line::hashes).sum::<u32>());
    Call::among(coins(cells, chance), &[hashes], |_, count| {
        format!("the starting grid has {count} '#' in {} cells", commas(cells as u64))
    })
}

fn lines(grid: &Grid, chance: f64) -> Call {
    let permitted = coins(grid.size, chance / (2 * grid.size) as f64);
    Call::closest(directions(grid).map(|(name, lines)| {
        let hashes: Vec<_> = lines.iter().map(Line::hashes).collect();
        Call::among(permitted, &hashes, |at, count| {
            format!("{name} {} of the starting grid has {count} '#'", at + 1)
        })
    }))
}

fn region_totals(grid: &Grid, chance: f64) -> Call {
    regions::test(
        grid.size,
        chance,
        |row, columns| grid.rows[row].part(columns).hashes(),
        |area| Law::binomial(area, 0.5),
        |region, count| format!("{region} of the starting grid have {count} '#'"),
    )
}

/// The pairs at one offset form paths.
fn offsets(grid: &Grid, chance: f64) -> Call {
    let (size, far) = (grid.size, FARTHEST_OFFSET);
    let chance = chance / (2 * far * (far + 1)) as f64;
    let (mut calls, mut by_pairs) = (Vec::new(), HashMap::new());
    for across in -far..=far {
        let (shift, side) = (across.unsigned_abs(), if across < 0 { "left" } else { "right" });
        let [left, right] = [0, shift].map(|from| {
            Vec::from_iter(grid.rows.iter().map(|row| row.part(from..from + size - shift)))
        });
        let (upper, lower) = if across < 0 { (right, left) } else { (left, right) };
        for down in usize::from(across <= 0)..=far as usize {
            let pairs = (size - down) * (size - shift);
            let permitted = *by_pairs.entry(pairs).or_insert_with(|| coins(pairs, chance));
            let equal = pairs as u32 - differences(&upper, &lower[down..]);
            calls.push(Call::among(permitted, &[equal], |_, count| {
                format!("{count} starting cells equal the cell {down} down and {shift} {side}")
            }));
        }
    }
    Call::closest(calls)
}

fn differences(these: &[Line], those: &[Line]) -> u32 {
    these.iter().zip(those).map(|(this, that)| this.differences(that)).sum()
}

fn line_pairs(grid: &Grid, chance: f64) -> Call {
    let size = grid.size;
    let permitted = coins(size, chance / (size * (size - 1)) as f64);
    let pairs = || (0..size).flat_map(|a| (a + 1..size).map(move |b| (a + 1, b + 1)));
    Call::closest(directions(grid).map(|(name, lines)| {
        let mut equal = Vec::with_capacity(size * size / 2);
        for (at, line) in lines.iter().enumerate() {
            equal.extend(lines[at + 1..].iter().map(|later| size as u32 - line.differences(later)));
        }
        Call::among(permitted, &equal, |index, count| {
            let (a, b) = pairs().nth(index).unwrap_or_default();
            format!("{name}s {a} and {b} of the starting grid agree in {count} cells")
        })
    }))
}

/// Each of these moves swaps cells in disjoint pairs, and leaves the rest in place.
fn symmetries(grid: &Grid, chance: f64) -> Call {
    let size = grid.size;
    let mirrored = |lines: &[Line]| Vec::from_iter(lines.iter().map(|line| line.reversed(size)));
    let upended = |lines: &[Line]| Vec::from_iter(lines.iter().rev().copied());
    let images = [
        ("its transpose", grid.columns.clone(), size),
        ("its mirror image in the other diagonal", upended(&mirrored(&grid.columns)), size),
        ("its left-right mirror image", mirrored(&grid.rows), size % 2 * size),
        ("its top-bottom mirror image", upended(&grid.rows), size % 2 * size),
        ("itself turned by half", upended(&mirrored(&grid.rows)), size % 2),
    ];
    let chance = chance / images.len() as f64;
    Call::closest(images.map(|(name, image, in_place)| {
        let pairs = (size * size - in_place) / 2;
        let equal = pairs as u32 - differences(&grid.rows, &image) / 2;
        Call::among(coins(pairs, chance), &[equal], |_, count| {
            format!("the starting grid agrees with {name} in {count} pairs of cells")
        })
    }))
}

/// Finds a period that is no multiple of the row's length. The pairs at one distance form paths.
fn periods(grid: &Grid, chance: f64) -> Call {
    let backward = (0..grid.size).rev();
    let cells = backward.clone().flat_map(|row| backward.clone().map(move |at| grid.get(row, at)));
    let windows = cells.scan(0u64, |window, colour| {
        *window = *window << 1 | u64::from(colour);
        Some(*window)
    });
    let windows: Vec<_> = windows.skip(63).take(1 + LONGEST_PERIOD).collect();
    let equal: Vec<_> =
        windows[1..].iter().map(|other| (other ^ windows[0]).count_zeros()).collect();
    Call::among(coins(64, chance / equal.len() as f64), &equal, |index, count| {
        let distance = commas(index as u64 + 1);
        format!("{count} of the last 64 starting cells equal the cell {distance} places earlier")
    })
}
