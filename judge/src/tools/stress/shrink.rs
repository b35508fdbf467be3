//! Makes a failing input smaller, step by step. It knows no input format: it guesses at steps,
//! large ones first, and its caller says which of them leave a valid input that still fails.

use std::collections::HashSet;
use std::ops::Range;

use super::layout::{Layout, Level};
use crate::cache::Key;
use crate::error::Result;
use crate::units::MIB;

/// A layout takes up to 16 times the input's size in memory.
pub const MAX_BYTES: u64 = 16 * MIB;

/// How far a sweep has come: a list and the end of what is left of it, or a word and the largest
/// amount to take off it.
type Place = (usize, u128);

/// An input to try, and where the sweep goes on if it is kept.
type Step = (Place, Vec<u8>);

#[derive(Clone, Copy)]
enum Sweep {
    /// Drops this many items at a time, from the end backward.
    Drop(Level, usize),
    Lower,
}

/// `first_failing` is given up to `batch` inputs at a time. It says how many come before the first
/// that fails, or `None` to stop. Each step makes the input shorter or a number smaller, so this ends.
pub fn shrink(
    input: Vec<u8>,
    batch: usize,
    mut first_failing: impl FnMut(&[Vec<u8>]) -> Result<Option<usize>>,
) -> Result<Vec<u8>> {
    let mut layout = Layout::of(input);
    let mut refused = HashSet::new();
    loop {
        let before = Key::of_bytes(&layout.bytes);
        for sweep in sweeps(layout.bytes.len()) {
            let mut place = None;
            'sweep: loop {
                let mut steps = sweep.steps(&layout, place);
                let kept = loop {
                    let is_new = |step: &Step| !refused.contains(&Key::of_bytes(&step.1));
                    let (places, mut inputs): (Vec<_>, Vec<_>) =
                        steps.by_ref().filter(is_new).take(batch).unzip();
                    if inputs.is_empty() {
                        break 'sweep;
                    }
                    let Some(kept) = first_failing(&inputs)? else {
                        return Ok(layout.bytes.clone());
                    };
                    refused.extend(inputs[..kept].iter().map(|input| Key::of_bytes(input)));
                    if kept < inputs.len() {
                        place = Some(places[kept]);
                        break inputs.swap_remove(kept);
                    }
                };
                drop(steps);
                layout = Layout::of(kept);
            }
        }
        if Key::of_bytes(&layout.bytes) == before {
            return Ok(layout.bytes);
        }
    }
}

/// Powers of two keep pairs and fours together; triples need their own turn.
fn sweeps(bytes: usize) -> impl Iterator<Item = Sweep> {
    let sizes = (2..=bytes.max(1).ilog2()).rev().map(|power| 1 << power).chain([3, 2, 1]);
    let levels = [Level::Lines, Level::Words, Level::Letters];
    sizes.flat_map(move |size| levels.map(|level| Sweep::Drop(level, size))).chain([Sweep::Lower])
}

impl Sweep {
    fn steps(self, layout: &Layout, from: Option<Place>) -> Box<dyn Iterator<Item = Step> + '_> {
        match self {
            Self::Drop(level, size) => {
                Box::new(drops(layout, level, size, from.unwrap_or((usize::MAX, 0))))
            }
            Self::Lower => Box::new(lowerings(layout, from.unwrap_or((0, u128::MAX)))),
        }
    }
}

fn drops(layout: &Layout, level: Level, size: usize, from: Place) -> impl Iterator<Item = Step> {
    let lists = (0..layout.lists(level).min(from.0.saturating_add(1))).rev();
    lists.filter(move |&list| can_shorten(layout, level, list, size)).flat_map(move |list| {
        let length = layout.length(level, list);
        let last = if list == from.0 { length.min(from.1 as usize) } else { length };
        let ends = (size..=last).rev().step_by(if size <= 4 { 1 } else { size });
        ends.flat_map(move |end| {
            let inputs = without(layout, level, list, end - size..end);
            inputs.map(move |input| ((list, (end - size) as u128), input))
        })
    })
}

/// A word keeps a letter. A number is lowered instead, unless its digits seem to be counted.
fn can_shorten(layout: &Layout, level: Level, list: usize, size: usize) -> bool {
    let length = layout.length(level, list);
    let is_counted =
        || layout.counts_before(layout.words[list].start).any(|count| count.1 == length);
    match level {
        Level::Letters => size < length && (layout.number(list).is_none() || is_counted()),
        _ => size <= length,
    }
}

/// The ways to drop some items: from this list alone, from every list as long (parallel arrays, a
/// grid's columns), or as both rows and columns of a square; each with a count lowered, or none.
fn without(
    layout: &Layout,
    level: Level,
    list: usize,
    items: Range<usize>,
) -> impl Iterator<Item = Vec<u8>> {
    let (length, size) = (layout.length(level, list), items.len());
    let span = layout.span(level, list, items.clone());
    let counts: Vec<_> = layout.counts_before(span.start).collect();
    let mut cuts = vec![vec![span]];
    if level != Level::Lines && counts.iter().any(|&(_, count)| count == length) {
        let alike = |&other: &usize| layout.length(level, other) == length;
        let lists: Vec<usize> = (0..layout.lists(level)).filter(alike).collect();
        let columns = |&other: &usize| layout.span(level, other, items.clone());
        // The line of counts may happen to be as long, so the last lists are tried without it.
        for lists in [&lists[..], &lists[1..]].into_iter().filter(|lists| lists.len() > 1) {
            cuts.push(lists.iter().map(columns).collect());
            if lists.len() == length {
                let cut = |(row, other)| match items.contains(&row) {
                    true => layout.line_of(level, lists[row]),
                    false => columns(other),
                };
                cuts.push(lists.iter().enumerate().map(cut).collect());
            }
        }
    }
    let mut recounts = Vec::new();
    for (word, count) in counts {
        // What is counted may be an item, a pair or a triple of them, or all that is dropped.
        let widths = [1, 2, 3, size].into_iter().filter(|width| size % width == 0);
        let fits = |&width: &usize| level == Level::Lines || width == 1 || count * width == length;
        let lowered = widths.filter(fits).filter_map(|width| count.checked_sub(size / width));
        recounts.extend(lowered.map(|count| Some((layout.words[word].clone(), count.to_string()))));
    }
    recounts.push(None);
    let mut seen = HashSet::new();
    recounts.retain(|recount| seen.insert(recount.clone()));
    cuts.into_iter().flat_map(move |cut| {
        recounts.clone().into_iter().filter_map(move |recount| {
            let deletions = cut.iter().map(|span| (span.clone(), String::new()));
            layout.edited(deletions.chain(recount).collect())
        })
    })
}

/// Moves each number to 0, to 1, or else toward zero by halving amounts: alone, or with its equals.
fn lowerings(layout: &Layout, from: Place) -> impl Iterator<Item = Step> {
    let numbers =
        (from.0..layout.words.len()).filter_map(|word| Some((word, layout.number(word)?)));
    numbers.filter(|&(_, number)| number != 0).flat_map(move |(word, number)| {
        let (size, most) = (number.unsigned_abs(), if word == from.0 { from.1 } else { u128::MAX });
        let powers = (0..=size.ilog2()).rev().map(|power| 1 << power);
        let amounts =
            [size, size - 1].into_iter().chain(powers.filter(move |amount| amount + 1 < size));
        let text = |word: usize| &layout.bytes[layout.words[word].clone()];
        let equals: Vec<usize> =
            (0..layout.words.len()).filter(|&other| text(other) == text(word)).collect();
        let mut teams = vec![vec![word]];
        teams.extend((equals.len() > 1 && equals[0] == word).then_some(equals));
        amounts.filter(move |amount| (1..=most).contains(amount)).flat_map(move |amount| {
            let lowered = (number - number.signum() * amount as i128).to_string();
            teams.clone().into_iter().filter_map(move |team| {
                let edits = team.iter().map(|&word| (layout.words[word].clone(), lowered.clone()));
                Some(((word, amount), layout.edited(edits.collect())?))
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// The shrunk input, and how many were tried.
    fn shrunk(input: &[u8], batch: usize, fails: impl Fn(&[u8]) -> bool) -> (Vec<u8>, usize) {
        assert!(fails(input));
        let mut tried = 0;
        let output = shrink(input.to_vec(), batch, |inputs| {
            tried += inputs.len();
            Ok(Some(inputs.iter().take_while(|input| !fails(input)).count()))
        });
        (output.unwrap(), tried)
    }

    fn rows(input: &[u8]) -> Vec<Vec<i64>> {
        let row =
            |line: &str| line.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
        str::from_utf8(input).unwrap().lines().map(row).collect()
    }

    fn is_count(row: &[i64], count: usize) -> bool {
        row == [count as i64]
    }

    #[test]
    fn common_formats_shrink_to_their_core() {
        type Fails = fn(&[Vec<i64>]) -> bool;
        let formats: [(&str, &str, Fails); 8] = [
            (
                "4\r\n9 -80 3 7\r\n",
                "1\r\n-1\r\n",
                |rows| matches!(rows, [n, list] if is_count(n, list.len()) && list.iter().any(|&x| x < 0)),
            ),
            (
                "3 5 1000 6",
                "1 700",
                |rows| matches!(rows, [row] if row.len() > 1 && is_count(&row[..1], row.len() - 1) && row.iter().any(|&x| x >= 700)),
            ),
            ("3\n1 2 8 8 5 6\n", "1\n5 5\n", |rows| {
                matches!(rows, [n, pairs] if pairs.len() % 2 == 0 && is_count(n, pairs.len() / 2)
                    && pairs.chunks(2).any(|pair| pair[0] == pair[1] && pair[0] >= 5))
            }),
            (
                "3\n4 5 6\n7 5 9\n",
                "1\n0\n0\n",
                |rows| matches!(rows, [n, a, b] if is_count(n, a.len()) && a.len() == b.len() && a.iter().zip(b).any(|(a, b)| a == b)),
            ),
            ("9 3\n1 2\n4 4\n8 9\n", "1 1\n1 1\n", |rows| {
                matches!(rows, [head, edges @ ..] if head.len() == 2 && is_count(&head[1..], edges.len())
                    && edges.iter().all(|edge| edge.len() == 2 && edge.iter().all(|end| (1..=head[0]).contains(end)))
                    && edges.iter().any(|edge| edge[0] == edge[1]))
            }),
            ("3\n2\n1 2\n3\n4 -5 6\n1\n7\n", "1\n1\n-1\n", |rows| {
                matches!(rows, [t, tests @ ..] if tests.len() % 2 == 0 && is_count(t, tests.len() / 2)
                    && tests.chunks(2).all(|test| is_count(&test[0], test[1].len()))
                    && tests.concat().iter().any(|&x| x < 0))
            }),
            ("3\n1 2 3\n4 -5 6\n7 8 9\n", "1\n-1\n", |rows| {
                matches!(rows, [n, square @ ..] if is_count(n, square.len())
                    && square.iter().all(|row| row.len() == square.len()) && square.concat().iter().any(|&x| x < 0))
            }),
            ("2 2\n1 2\n-3 4\n", "1 1\n-1\n", |rows| {
                matches!(rows, [head, grid @ ..] if head.len() == 2 && is_count(&head[..1], grid.len())
                    && grid.iter().all(|row| is_count(&head[1..], row.len())) && grid.concat().iter().any(|&x| x < 0))
            }),
        ];
        for (input, core, fails) in formats {
            for batch in [1, 7] {
                let (output, _) = shrunk(input.as_bytes(), batch, |input| fails(&rows(input)));
                assert_eq!(str::from_utf8(&output), Ok(core), "{input:?}");
            }
        }
    }

    #[test]
    fn a_counted_string_loses_letters() {
        let fails = |input: &[u8]| {
            let lines: Vec<&str> = str::from_utf8(input).unwrap().lines().collect();
            matches!(lines[..], [n, text] if n.parse() == Ok(text.len()) && text.contains("ss"))
        };
        assert_eq!(shrunk(b"11\nmississippi\n", 1, fails).0, b"2\nss\n");
    }

    #[test]
    fn a_long_list_takes_few_steps() {
        for separator in [" ", "\n"] {
            let number = |index| if index == 12_345 { "-77".into() } else { format!("{index}") };
            let list: Vec<String> = (0..30_000).map(number).collect();
            let input = format!("30000\n{}\n", list.join(separator));
            let (output, tried) = shrunk(
                input.as_bytes(),
                1,
                |input| matches!(&rows(input).concat()[..], [n, list @ ..] if is_count(&[*n], list.len()) && list.iter().any(|&x| x < 0)),
            );
            assert_eq!(output, b"1\n-1\n");
            assert!(tried < 500, "{tried}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 100, ..Config::default() })]
        #[test]
        fn any_bytes_shrink_to_the_same_failing_input_whatever_the_batch(input in "[-0-4a, \r\n\u{e9}]{0,30}", odds in 1..6_u8) {
            let fails = |tried: &[u8]| tried == input.as_bytes() || blake3::hash(tried).as_bytes()[0].is_multiple_of(odds);
            let (output, _) = shrunk(input.as_bytes(), 1, fails);
            prop_assert!(fails(&output) && output.len() <= input.len());
            prop_assert_eq!(output, shrunk(input.as_bytes(), 5, fails).0);
        }
    }
}
