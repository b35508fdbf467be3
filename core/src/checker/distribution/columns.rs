//! Tests the draws one column at a time. Lines may be ragged, and may mix words with numbers.

use std::cmp::Ordering;

use super::draws::{Counts, Pool, number, shown};
use super::sets::Sets;
use crate::checker::chance::{Call, Permitted, commas};

/// A distinct line, read up to some column.
struct Cursor<'a> {
    value: &'a [u8],
    /// `value` as a number. Words are infinite, so they come after all numbers.
    place: f64,
    rest: &'a [u8],
    counts: Counts,
}

impl Cursor<'_> {
    /// Only words, and integers too long for a float, need their text to tell them apart.
    fn order(&self, other: &Self) -> Ordering {
        match self.place.total_cmp(&other.place) {
            Ordering::Equal if self.place.abs() > 1e15 => self.value.cmp(other.value),
            order => order,
        }
    }
}

/// The widest gap between the two samples' counts of numbers up to some value.
#[derive(Default)]
struct Lead {
    columns: u64,
    counts: Counts,
    /// The column and the value.
    at: Option<(usize, String)>,
}

/// Three kinds of test, each with `chance`: each value in each column, Kolmogorov–Smirnov on each
/// column, and the shape of a line (its length, and how each number compares with the one before).
pub fn test(pool: &Pool, size: u64, chance: f64) -> [Call; 3] {
    let (mut values, mut lead, mut shapes) = (Sets::default(), Lead::default(), Sets::default());
    let start = |(rest, counts)| Cursor { value: b"", place: f64::INFINITY, rest, counts };
    let mut cursors: Vec<_> = pool.lines().map(start).collect();
    // Columns that too few draws reach to fail a test are skipped, so a huge line costs no power.
    let fewest = (-chance.log2() / 2.0) as u64;
    let mut column = 0;
    while total(&cursors).pooled() > fewest {
        column += 1;
        advance(&mut cursors, column, &mut shapes);
        cursors.sort_unstable_by(Cursor::order);
        for same in cursors.chunk_by(|a, b| a.order(b).is_eq()) {
            let name = || format!("have \"{}\" in column {column}", shown(same[0].value));
            values.add(total(same), name);
        }
        lead.extend(&cursors, column);

        let ended = cursors.extract_if(.., |cursor| cursor.rest.is_empty());
        shapes.add(ended.map(|cursor| cursor.counts).sum(), || format!("end at column {column}"));
    }
    [values.test(size, chance), lead.test(size, chance), shapes.test(size, chance)]
}

fn total(cursors: &[Cursor]) -> Counts {
    cursors.iter().map(|cursor| cursor.counts).sum()
}

/// Moves on to `column`, and counts how its numbers compare with those before.
fn advance(cursors: &mut [Cursor], column: usize, shapes: &mut Sets) {
    let [mut below, mut equal, mut above] = [Counts::default(); 3];
    for cursor in cursors {
        let mut parts = cursor.rest.splitn(2, |&byte| byte == b' ');
        let before = cursor.place;
        cursor.value = parts.next().unwrap_or_default();
        cursor.rest = parts.next().unwrap_or_default();
        cursor.place = number(cursor.value).unwrap_or(f64::INFINITY);
        if before.is_finite() && cursor.place.is_finite() {
            match cursor.place.total_cmp(&before) {
                Ordering::Less => below.add(cursor.counts),
                Ordering::Equal => equal.add(cursor.counts),
                Ordering::Greater => above.add(cursor.counts),
            }
        }
    }
    for (counts, order) in [(equal, "equal to"), (below, "below"), (above, "above")] {
        shapes.add(counts, || format!("have column {column} {order} column {}", column - 1));
    }
}

impl Lead {
    /// Takes in a sorted column. Words and missing values are one tie after the last number.
    fn extend(&mut self, sorted: &[Cursor], column: usize) {
        let numbers = &sorted[..sorted.partition_point(|cursor| cursor.place.is_finite())];
        self.columns += u64::from(!numbers.is_empty());
        let (mut so_far, mut widest) = (Counts::default(), None);
        for tied in numbers.chunk_by(|a, b| a.place == b.place) {
            so_far.add(total(tied));
            if so_far.gap() > self.counts.gap() {
                (self.counts, widest) = (so_far, Some(tied[0].value));
            }
        }
        if let Some(value) = widest {
            self.at = Some((column, shown(value)));
        }
    }

    fn test(self, size: u64, chance: f64) -> Call {
        if self.columns == 0 {
            return Call::default();
        }
        let Counts { expected, found } = self.counts;
        let [expected, found, gap] = [expected.into(), found.into(), self.counts.gap()].map(commas);
        let what = match self.at {
            Some((column, value)) => format!(
                "draws with at most {value} in column {column}: the reference has {expected}, \
                 the output {found}, a gap of {gap}"
            ),
            None => "the widest gap between the samples in any column is 0".to_owned(),
        };
        let permitted = Permitted::lead(size, chance / self.columns as f64);
        Call::of(permitted, self.counts.gap(), what).times(self.columns)
    }
}
