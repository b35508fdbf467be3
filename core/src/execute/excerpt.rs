//! The part of an input or an output that a report shows.

use std::fs::File;

use crate::file::{count_of, part_of, start_of};
use crate::printable::printable_lines;

/// A file within these is shown whole.
const SMALL_BYTES: usize = 1000;
const SMALL_LINES: usize = 100;
const MOST_LINES: usize = 20;

pub const TOP: (u64, u64) = (1, 0);

/// A small file whole. Of another, the lines around the one that has this number and offset.
pub fn excerpt(file: &File, (line, own): (u64, u64)) -> String {
    let start = start_of(file, SMALL_BYTES + 1);
    if start.len() <= SMALL_BYTES && count_of(&start, b"\n") <= SMALL_LINES {
        return printable_lines(start);
    }
    // Lines before it are shown only if they leave room for it.
    let from = own.saturating_sub(SMALL_BYTES as u64 / 2 + 1);
    let above = part_of(file, from, (own - from) as usize);
    let starts = memchr::memrchr_iter(b'\n', &above).map(|end| from + end as u64 + 1);
    let starts = starts.chain((own <= SMALL_BYTES as u64 / 2).then_some(0)).take(MOST_LINES / 2);
    let (first, offset) = (1..=line).rev().zip(starts).last().unwrap_or(TOP);
    let part = part_of(file, offset, SMALL_BYTES + 1);
    let end = memchr::memchr_iter(b'\n', &part).nth(MOST_LINES - 1);
    let end = end.map_or(part.len(), |end| end + 1).min(SMALL_BYTES);
    let before = if first > 1 { format!("… from line {first}:\n") } else { String::new() };
    before + &printable_lines(&part[..end]) + if part.len() > end { "\n…" } else { "" }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    #[test]
    fn a_small_file_is_whole_and_a_large_one_shows_the_line() {
        let shown = |lines: u64, line: u64| {
            let mut file = tempfile::tempfile().unwrap();
            (1..=lines).for_each(|number| writeln!(file, "{number}").unwrap());
            let offset = (1..line).map(|number| number.to_string().len() as u64 + 1).sum();
            let text = super::excerpt(&file, (line, offset));
            let lines: Vec<_> = text.lines().filter(|own| !own.is_empty()).collect();
            format!("{} / {}", lines[..2].join(" "), lines[lines.len() - 2..].join(" "))
        };
        assert_eq!(shown(60, 55), "1 2 / 59 60");
        assert_eq!(shown(500, 3), "1 2 / 20 …");
        assert_eq!(shown(50_000, 40_000), "… from line 39991: 39991 / 40010 …");
        assert_eq!(shown(500, 501), "… from line 492: 492 / 499 500");
    }
}
