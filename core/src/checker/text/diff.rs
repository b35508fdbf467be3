//! Draws the short diff: a little context, the two lines that differ first, and what follows.

use std::io;

use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use super::Comparison;
use super::scan::{Mismatch, scan};
use super::stream::{Stream, token_length};
use super::window::{Window, character_start, first_character, trim_end};
use crate::model::{Diff, DiffRow, Side};
use crate::printable::printable;

pub const MOST_ROWS: usize = 12;
/// The most characters in a row, besides a `…` at each end.
pub const WIDTH: usize = 98;
const CONTEXT: usize = 2;
/// More lines are aligned than shown, so that the ragged end of the alignment is not seen.
const ALIGNED: usize = 16;

pub fn draw(
    comparison: &Comparison,
    mismatch: &Mismatch,
    expected: &Window,
    found: &Window,
) -> io::Result<Diff> {
    let mut sheet = Sheet { comparison, rows: Vec::new() };
    let mut above: Vec<_> = (1..expected.line).rev().zip(expected.lines_above()).collect();
    // A file that ended with a whole line has no line to set against the other's next.
    let starts_line = |window: &Window| trim_end(window.line_before()).is_empty();
    let shows_expected = !(*mismatch == Mismatch::Extra && starts_line(found));
    let shows_found = !(*mismatch == Mismatch::Missing && starts_line(expected));
    if !shows_expected && !starts_line(expected) {
        above.insert(0, (expected.line, expected.line_before()));
    }
    for &(line, text) in above.iter().take(CONTEXT).rev() {
        sheet.plain(Side::Both, line, text);
    }
    // These two stay out of the alignment, which in a repetitive grid would pair them with others.
    if shows_expected {
        sheet.first_difference(Side::Expected, expected, mismatch);
    }
    if shows_found {
        sheet.first_difference(Side::Found, found, mismatch);
    }
    sheet.lines_below(expected, found)?;
    Ok(Diff { rows: sheet.cut(), places: [expected, found].map(|own| (own.line, own.line_start)) })
}

/// Rows at their full length, until `cut`.
struct Sheet<'a> {
    comparison: &'a Comparison,
    rows: Vec<DiffRow>,
}

impl Sheet<'_> {
    fn visible<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        if self.comparison.sees_line_ends() { text } else { trim_end(text) }
    }

    fn plain(&mut self, side: Side, line: u64, text: &[u8]) {
        self.rows.push(DiffRow { side, line, text: printable(self.visible(text)), mark: None });
    }

    fn marked(&mut self, side: Side, line: u64, before: &[u8], after: &[u8], mismatch: &Mismatch) {
        let is_whole_token =
            matches!(mismatch, Mismatch::Number(_) | Mismatch::Missing | Mismatch::Extra);
        let differing = match token_length(after) {
            length @ 1.. if is_whole_token => &after[..length],
            _ => first_character(after),
        };
        let before = printable(before);
        let start = before.chars().count();
        let mark = Some((start, start + printable(differing).chars().count()));
        self.rows.push(DiffRow { side, line, text: before + &printable(after), mark });
    }

    fn first_difference(&mut self, side: Side, window: &Window, mismatch: &Mismatch) {
        let after = match window.after() {
            [b'\n', ..] if self.comparison.sees_line_ends() => b"\n",
            _ if window.holds_line_end() => self.visible(window.line_after()),
            unfinished => unfinished,
        };
        self.marked(side, window.line, window.line_before(), after, mismatch);
    }

    fn lines_below(&mut self, expected: &Window, found: &Window) -> io::Result<()> {
        let [(wanted, all_wanted), (given, all_given)] = [expected, found].map(|window| {
            let mut lines = window.lines_below(self.comparison.sees_line_ends());
            let is_all = window.ends_file && lines.len() <= ALIGNED;
            lines.truncate(ALIGNED);
            (lines, is_all)
        });
        let mut pairs = self.align(&wanted, &given)?;
        // The partner of a last lone line may lie just past the other window.
        let is_doubtful = |pair: &mut LinePair| match pair {
            (None, _) => !all_wanted,
            (_, None) => !all_given,
            _ => false,
        };
        while pairs.pop_if(is_doubtful).is_some() {}
        let mut context = 0;
        for (left, right) in pairs {
            let left = left.map(|index| (expected.line + 1 + index as u64, wanted[index]));
            let right = right.map(|index| (found.line + 1 + index as u64, given[index]));
            let kept = self.rows.len();
            self.pair(left, right)?;
            if self.rows.len() > MOST_ROWS {
                self.rows.truncate(kept);
                break;
            }
            context = if self.rows[kept].side == Side::Both { context + 1 } else { 0 };
        }
        self.rows.truncate(self.rows.len() - context + context.min(CONTEXT));
        Ok(())
    }

    /// Pairs lines in order, as a grid wants, unless `similar` finds that lines were added or lost.
    fn align(&self, wanted: &[&[u8]], given: &[&[u8]]) -> io::Result<Vec<LinePair>> {
        // `similar` needs equality, so a line goes by the first expected line that it matches.
        let kind = |line: &&[u8]| {
            for (index, other) in wanted.iter().enumerate() {
                if self.difference(other, line)?.is_none() {
                    return Ok(index);
                }
            }
            Ok(wanted.len())
        };
        let old = wanted.iter().map(kind).collect::<io::Result<Vec<_>>>()?;
        let new = given.iter().map(kind).collect::<io::Result<Vec<_>>>()?;
        // `capture_diff_slices` would do the same, but compiles all six of its algorithms.
        let mut capture = Compact::new(Replace::new(Capture::new()), &old[..], &new[..]);
        let Ok(()) = myers::diff(&mut capture, &old[..], 0..old.len(), &new[..], 0..new.len());
        let steps = capture.into_inner().into_inner().into_ops();
        let equal = steps.iter().filter(|step| step.tag() == DiffTag::Equal);
        let matched: usize = equal.map(|step| step.old_range().len()).sum();
        let matched_in_order = old.iter().zip(&new).filter(|(old, new)| old == new).count();
        // Between equally many lines, a shift is worth showing only if it gains more than one.
        let blocks = if matched > matched_in_order + usize::from(old.len() == new.len()) {
            steps.iter().map(|step| (step.old_range(), step.new_range())).collect()
        } else {
            vec![(0..old.len(), 0..new.len())]
        };
        let pairs = blocks.into_iter().flat_map(|(mut old, mut new)| {
            (0..old.len().max(new.len())).map(move |_| (old.next(), new.next()))
        });
        Ok(pairs.collect())
    }

    fn pair(&mut self, wanted: Option<Line>, given: Option<Line>) -> io::Result<()> {
        match (wanted, given) {
            (Some(wanted), Some(given)) => match self.difference(wanted.1, given.1)? {
                None => self.plain(Side::Both, wanted.0, wanted.1),
                Some((mismatch, places)) => {
                    let sides = [(Side::Expected, wanted), (Side::Found, given)];
                    for ((side, (line, text)), place) in sides.into_iter().zip(places) {
                        let (before, after) = text.split_at(character_start(text, place));
                        self.marked(side, line, before, self.visible(after), &mismatch);
                    }
                }
            },
            (Some((line, text)), None) => self.plain(Side::Expected, line, text),
            (None, Some((line, text))) => self.plain(Side::Found, line, text),
            (None, None) => {}
        }
        Ok(())
    }

    /// By the rules that gave the verdict.
    fn difference(&self, wanted: &[u8], given: &[u8]) -> io::Result<Option<Difference>> {
        let (mut wanted, mut given) = (Stream::new(wanted), Stream::new(given));
        let (mismatch, _) = scan(self.comparison, &mut wanted, &mut given)?;
        let places = [wanted, given].map(|stream| stream.marked().offset as usize);
        Ok(mismatch.map(|mismatch| (mismatch, places)))
    }

    /// Cuts all rows at the same column, so that a grid stays square, unless that would hide a mark.
    fn cut(mut self) -> Vec<DiffRow> {
        let shift_for = |start: usize| if start < WIDTH * 4 / 5 { 0 } else { start - WIDTH / 2 };
        let usual = self.rows.iter().find_map(|row| row.mark).map_or(0, |mark| shift_for(mark.0));
        for row in &mut self.rows {
            let length = row.text.chars().count();
            let shift = match row.mark {
                Some((start, _)) if !(usual..usual + WIDTH).contains(&start) => shift_for(start),
                None if length <= usual => 0,
                _ => usual,
            };
            let mut text = String::from(if shift > 0 { "…" } else { "" });
            text.extend(row.text.chars().skip(shift).take(WIDTH));
            if length > shift + WIDTH {
                text.push('…');
            }
            let moved = |index: usize| (index - shift).min(WIDTH) + usize::from(shift > 0);
            row.mark = row.mark.map(|(start, end)| (moved(start), moved(end)));
            row.text = text;
        }
        self.rows
    }
}

/// A line's number and text.
type Line<'a> = (u64, &'a [u8]);
/// How two lines differ, and at which byte of each.
type Difference = (Mismatch, [usize; 2]);
/// An expected line and an output line to show together, by their indices.
type LinePair = (Option<usize>, Option<usize>);
