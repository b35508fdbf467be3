//! Checks the streaming comparison against a naive one in memory, on seeded random texts.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::tests::{Trickle, check, within};
use super::*;
use crate::model::{Diff, Ruling};

const SPACES: &[u8] = b" \t\n\x0b\x0c\r";
#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b" ", b" ", b"\n", b"\n", b"\n", b"\r\n", b"\r", b"\t", b"\x0b", b"a", b"A", b"0", b"1", b"2",
    b".", b"-", b"\xc8\x99", b"\xc8\x9b", b"\xc8", b"\x99", b"\x1b", b"",
];

fn lines(text: &[u8]) -> Vec<Vec<u8>> {
    let mut lines: Vec<_> = text.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    for line in &mut lines {
        while line.pop_if(|byte| SPACES.contains(byte)).is_some() {}
    }
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn tokens<'a>(text: &'a [u8], rules: &TokenRules) -> Vec<&'a [u8]> {
    let runs = text.chunk_by(|left, right| SPACES.contains(left) == SPACES.contains(right));
    runs.filter(|run| rules.same_spacing || !SPACES.contains(&run[0])).collect()
}

fn model_accepts(comparison: &Comparison, expected: &[u8], found: &[u8]) -> bool {
    let rules = match comparison {
        Comparison::Exact => return expected == found,
        Comparison::Lines => return lines(expected) == lines(found),
        Comparison::LinesInAnyCase => {
            return lines(&expected.to_ascii_lowercase()) == lines(&found.to_ascii_lowercase());
        }
        Comparison::Tokens(rules) => rules,
    };
    let number = |token| str::from_utf8(token).ok()?.parse::<f64>().ok();
    let (expected, found) = (tokens(expected, rules), tokens(found, rules));
    expected.len() == found.len()
        && expected.iter().zip(found).all(|(&expected, found)| {
            match (rules.absolute_tolerance, number(expected), number(found)) {
                (Some(tolerance), Some(answer), Some(given)) => (answer - given).abs() <= tolerance,
                _ if rules.ignore_case => expected.eq_ignore_ascii_case(found),
                _ => expected == found,
            }
        })
}

fn comparisons() -> impl Strategy<Value = Comparison> {
    // No two numbers made of `PIECES` are nearly this far apart, so doubles are exact enough.
    let tolerance = proptest::option::of(Just(1.55));
    let tokens = (any::<[bool; 2]>(), tolerance).prop_map(|(flags, absolute_tolerance)| {
        let [ignore_case, same_spacing] = flags;
        TokenRules { ignore_case, same_spacing, absolute_tolerance, ..TokenRules::default() }
    });
    prop_oneof![
        1 => Just(Comparison::Exact),
        2 => Just(Comparison::Lines),
        1 => Just(Comparison::LinesInAnyCase),
        4 => tokens.prop_map(Comparison::Tokens),
    ]
}

/// A text, and the same with a few pieces changed.
fn near_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let pieces = |most| prop::collection::vec(select(PIECES), 1..most);
    let text = prop_oneof![4 => pieces(8), 2 => pieces(40), 1 => pieces(700)];
    let edits = prop::collection::vec((any::<Index>(), select(PIECES), any::<bool>()), 0..4);
    (text, edits).prop_map(|(expected, edits)| {
        let mut found = expected.clone();
        for (place, piece, inserts) in edits {
            match inserts {
                true => found.insert(place.index(found.len() + 1), piece),
                false => *place.get_mut(&mut found) = piece,
            }
        }
        (expected.concat(), found.concat())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_the_model_however_the_bytes_arrive(
        comparison in comparisons(),
        (expected, found) in near_texts(),
        steps in [1..9_usize, 1..9_usize],
    ) {
        let outcome = check(comparison, &expected, &found);
        let is_right = model_accepts(&comparison, &expected, &found);
        prop_assert_eq!(outcome.ruling, if is_right { Ruling::Accepted } else { Ruling::Wrong });
        let files = (Trickle::new(&expected, steps[0]), Trickle::new(&found, steps[1]));
        prop_assert_eq!(&compare(&comparison, files.0, files.1).unwrap(), &outcome);

        prop_assert!(!outcome.message.contains(char::is_control));
        if let Some(Evidence::Diff(Diff { rows, .. })) = outcome.evidence {
            prop_assert!(rows.len() <= diff::MOST_ROWS);
            prop_assert!(rows.iter().any(|row| row.mark.is_some_and(|(start, end)| start < end)));
            for row in rows {
                let (length, (start, end)) = (row.text.chars().count(), row.mark.unwrap_or((0, 0)));
                prop_assert!(start <= end && end <= length && length <= diff::WIDTH + 2);
                prop_assert!(!row.text.contains(char::is_control));
            }
        }
    }

    #[test]
    fn names_the_line_and_column_of_a_changed_character(
        comparison in comparisons(),
        start in prop::collection::vec(select(&['a', 'ș', '€', ' ', '\n']), 0..300),
        step in 1..600_usize,
    ) {
        let start = String::from_iter(start);
        let (expected, found) = (format!("{start}ș\n"), format!("{start}ț\n"));
        let output = Trickle::new(found.as_bytes(), step);
        let message = compare(&comparison, io::Cursor::new(expected), output).unwrap().message;
        let lines: Vec<_> = start.split('\n').collect();
        let column = lines[lines.len() - 1].chars().count() + 1;
        let place = format!("line {}, column {column}: ", lines.len());
        prop_assert!(message.starts_with(&place), "{message}");
    }

    #[test]
    fn the_edge_of_a_tolerance_is_where_integers_put_it(
        answer in prop_oneof![-30..30_i128, any::<i64>().prop_map(i128::from)],
        thousandths in 0..2000_i128,
        (is_relative, side, nudge) in (any::<bool>(), select(&[-1, 1]), -1..=1_i128),
    ) {
        // In units of 1e-9, for an answer in units of 1e-6.
        let allowed = thousandths * if is_relative { answer.abs() } else { 1_000_000 };
        let error = side * allowed + nudge;
        let tolerance = Some(thousandths as f64 / 1000.0);
        let rules = if is_relative { within(None, tolerance) } else { within(tolerance, None) };
        let given = answer * 1000 + error;
        let (whole, fraction) = (given.abs() / 1_000_000_000, given.abs() % 1_000_000_000);
        let found = format!("{}{whole}.{fraction:09}", if given < 0 { "-" } else { "" });
        let outcome = check(rules, format!("{answer}e-6"), found);
        prop_assert_eq!(outcome.ruling == Ruling::Accepted, error.abs() <= allowed);
    }
}
