//! Counts in the rectangles made of halves, quarters and eighths of the rows and columns.
//! A slight tilt across the grid shows in these long before it shows in one row.

use std::collections::HashMap;
use std::ops::Range;

use crate::checker::chance::{Call, Law, commas};

/// `count` totals a stretch of one row. `law` is that of a region with so many cells.
/// `what` gets a region's name and its total.
pub fn test(
    size: usize,
    chance: f64,
    count: impl Fn(usize, Range<usize>) -> u32,
    law: impl Fn(u64) -> Law,
    what: impl Fn(String, String) -> String,
) -> Call {
    let cells = |eighths: &Range<usize>| eighths.start * size / 8..eighths.end * size / 8;
    let mut blocks = [[0; 8]; 8];
    for (down, band) in blocks.iter_mut().enumerate() {
        for (across, block) in band.iter_mut().enumerate() {
            let stretch = |row| u64::from(count(row, cells(&(across..across + 1))));
            *block = cells(&(down..down + 1)).map(stretch).sum();
        }
    }

    let spans = [8, 4, 2, 1].map(|width| (0..8).step_by(width).map(move |at| at..at + width));
    let spans: Vec<_> = spans.into_iter().flatten().collect();
    let regions = spans.iter().flat_map(|down| spans.iter().map(move |across| (down, across)));
    // The first is the whole grid.
    let (regions, chance) = (regions.skip(1), chance / (spans.len().pow(2) - 1) as f64);
    let mut by_area = HashMap::new();
    Call::closest(regions.map(|(down, across)| {
        let total: u64 = blocks[down.clone()].iter().flat_map(|band| &band[across.clone()]).sum();
        let [rows, columns] = [down, across].map(cells);
        let area = (rows.len() * columns.len()) as u64;
        let permitted = *by_area.entry(area).or_insert_with(|| law(area).permitted(chance));
        let region = format!("the cells in {}, {}", named("row", rows), named("column", columns));
        Call::of(permitted, total, what(region, commas(total)))
    }))
}

fn named(line: &str, span: Range<usize>) -> String {
    match span.len() {
        1 => format!("{line} {}", span.end),
        _ => format!("{line}s {}-{}", span.start + 1, span.end),
    }
}
