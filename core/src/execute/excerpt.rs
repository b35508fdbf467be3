//! The part of an input or an output that a report shows.

use std::fs::File;
use std::os::unix::fs::FileExt;

use crate::file::start_of;
use crate::printable::printable_lines;

/// A file within these is shown whole.
const SMALL_BYTES: usize = 1000;
const SMALL_LINES: usize = 100;
const MOST_LINES: usize = 20;

/// A small file whole. Of another, the lines around `line`, which counts from 1.
pub fn excerpt(file: &File, line: u64) -> String {
    let start = start_of(file, SMALL_BYTES + 1);
    if start.len() <= SMALL_BYTES && memchr::memchr_iter(b'\n', &start).count() <= SMALL_LINES {
        return printable_lines(start);
    }
    // Lines before it are shown only if they leave room for it.
    let line_starts = last_line_starts(file, line);
    let own = line_starts.last().map_or(0, |(_, offset)| *offset);
    let near = line_starts.iter().find(|(_, offset)| own - offset <= SMALL_BYTES as u64 / 2);
    let (first, offset) = near.copied().unwrap_or((1, 0));
    let mut part = vec![0; SMALL_BYTES + 1];
    let length = file.read_at(&mut part, offset).unwrap_or(0);
    let end = memchr::memchr_iter(b'\n', &part[..length]).nth(MOST_LINES - 1);
    let end = end.map_or(length, |end| end + 1).min(SMALL_BYTES);
    let before = if first > 1 { format!("… from line {first}:\n") } else { String::new() };
    before + &printable_lines(&part[..end]) + if length > end { "\n…" } else { "" }
}

/// The number and the offset of each of the lines that end with `line`, or with the file's last.
fn last_line_starts(file: &File, line: u64) -> Vec<(u64, u64)> {
    let (mut starts, mut number) = (vec![(1, 0)], 1);
    let (mut block, mut offset) = (vec![0; 64 * 1024], 0);
    while number < line
        && let Ok(length @ 1..) = file.read_at(&mut block, offset)
    {
        // Counting is much quicker than visiting each line.
        let ends = || memchr::memchr_iter(b'\n', &block[..length]);
        let count = ends().count() as u64;
        let last = line.min(number + count);
        let wanted = ends().rev().skip((number + count - last) as usize).take(MOST_LINES / 2);
        starts.extend(wanted.zip(0..).map(|(end, back)| (last - back, offset + end as u64 + 1)));
        starts.sort_unstable();
        starts.drain(..starts.len().saturating_sub(MOST_LINES / 2));
        (number, offset) = (last, offset + length as u64);
    }
    starts
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    #[test]
    fn a_small_file_is_whole_and_a_large_one_shows_the_line() {
        let shown = |lines: u64, line: u64| {
            let mut file = tempfile::tempfile().unwrap();
            (1..=lines).for_each(|number| writeln!(file, "{number}").unwrap());
            let text = super::excerpt(&file, line);
            let lines: Vec<_> = text.lines().filter(|own| !own.is_empty()).collect();
            format!("{} / {}", lines[..2].join(" "), lines[lines.len() - 2..].join(" "))
        };
        assert_eq!(shown(60, 55), "1 2 / 59 60");
        assert_eq!(shown(500, 3), "1 2 / 20 …");
        assert_eq!(shown(50_000, 40_000), "… from line 39991: 39991 / 40010 …");
        assert_eq!(shown(500, 900), "… from line 492: 492 / 499 500");
    }
}
