//! Right and faulty samples, drawn with fixed seeds.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::checker::chance::tests::{Dice, smallest_caught};
use crate::model::Ruling;

type Draw = fn(&mut Dice) -> String;

fn sample(size: usize, seed: u64, draw: impl Fn(&mut Dice) -> String) -> Vec<u8> {
    let mut dice = Dice(seed);
    (0..size).map(|_| draw(&mut dice) + "\n").collect::<String>().into_bytes()
}

fn spaced(items: impl IntoIterator<Item = usize>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// Each item is swapped with one of the first `reach(position)`.
fn swapped(dice: &mut Dice, count: usize, reach: impl Fn(usize) -> usize) -> String {
    let mut items: Vec<_> = (0..count).collect();
    (0..count).rev().for_each(|at| items.swap(at, dice.below(reach(at))));
    spaced(items)
}

const SHUFFLE: Draw = |dice| spaced(dice.shuffled(4));
const DECK: Draw = |dice| spaced(dice.shuffled(52));
const UNIFORM: Draw = |dice| dice.unit().to_string();
const POINT: Draw = |dice| format!("{} {}", dice.unit(), dice.unit());
const COIN: Draw = |dice| ["heads", "tails"][dice.below(2)].into();
const RAGGED: Draw = |dice| spaced((0..=dice.below(5)).map(|_| dice.below(1000)));
const MIXED: Draw = |dice| ["nan", "1", "-inf 2", "x 0.5", "2 x"][dice.below(5)].into();
const WORD: Draw = |dice| format!("w{}", dice.below(1 << 40));

#[test]
fn each_fault_is_named() {
    let faults: [(Draw, Draw, usize, &str); 11] = [
        (SHUFFLE, |dice| swapped(dice, 4, |_| 4), 20_000, "draws"),
        (SHUFFLE, |dice| spaced((dice.below(4)..).take(4).map(|at| at % 4)), 1000, "draws that"),
        (DECK, |dice| swapped(dice, 52, |at| at.max(1)), 4000, "the output 0; between"),
        (UNIFORM, |dice| dice.unit().powf(1.5).to_string(), 4000, "in column 1: the reference"),
        (
            UNIFORM,
            |dice| (dice.unit() / f64::from(dice.below(20).min(1) as u8)).to_string(),
            2000,
            "are \"inf\"",
        ),
        (POINT, |dice| format!("{0} {0}", dice.unit()), 100, "have column 2 equal to column 1"),
        (COIN, |dice| ["heads", "tails"][dice.below(3) / 2].into(), 2000, "s\": the reference has"),
        (RAGGED, |dice| spaced((0..=dice.below(4)).map(|_| dice.below(1000))), 500, "column 5"),
        (WORD, |dice| format!("w{}", dice.below(500)), 1000, "occur only once"),
        (WORD, |_| "\x1b[2J".into(), 19, "are \"\\x1b[2J\": the reference has 0, the output 19"),
        (|_| "9007199254740992".into(), |_| "9007199254740993".into(), 19, "are \"900719925474099"),
    ];
    for (right, wrong, size, words) in faults {
        let expected = sample(size, 1, right);
        let passed = compare(&expected, &[sample(size, 2, right)]);
        assert_eq!(passed.ruling, Ruling::Accepted, "{words}: {}", passed.message);
        let Outcome { ruling, message, .. } = compare(&expected, &[sample(size, 2, wrong)]);
        assert_eq!(ruling, Ruling::Wrong, "{words}: {message}");
        assert!(message.contains(words), "{words}: {message}");
    }
}

#[test]
fn false_alarms_stay_within_a_loosened_bound() {
    let draws = [SHUFFLE, UNIFORM, POINT, COIN, RAGGED, MIXED];
    let mut rejected = 0;
    for (seed, draw) in (0..3000).zip(draws.iter().cycle()) {
        let size = 30 + seed as usize % 170;
        let (expected, runs) = (sample(size, 2 * seed, draw), [sample(size, 2 * seed + 1, draw)]);
        if compare_within(0.01, &expected, &runs).ruling != Ruling::Accepted {
            rejected += 1;
        }
        assert_eq!(compare(&expected, &runs).ruling, Ruling::Accepted, "seed {seed}");
    }
    println!("{rejected} of 3000 right samples rejected at 0.01");
    assert!((1..=30).contains(&rejected), "{rejected}");
}

#[test]
fn spelling_does_not_matter() {
    let expected = format!("\u{feff}{}\r\n", "0.5 0 100 1e-30 x\r\n".repeat(50));
    for line in ["0.50 -0.0 1e2 10e-31 x", " +.5\t00  100.000 1E-30 x \r\n"] {
        let runs = vec![line.as_bytes().to_vec(); 50];
        assert_eq!(compare(expected.as_bytes(), &runs).ruling, Ruling::Accepted, "{line}");
    }
}

#[test]
fn the_number_of_draws_must_match() {
    let outcome = compare(&sample(1000, 1, COIN), &[sample(500, 2, COIN), sample(499, 3, COIN)]);
    assert_eq!(outcome, Outcome::wrong("expected 1,000 draws in 2 runs, one to a line; found 999"));
    assert_eq!(compare(&sample(20, 1, COIN), &[]).ruling, Ruling::Wrong);
}

#[test]
fn a_sample_that_could_reject_nothing_is_refused() {
    let (zeros, ones) = ("0\n".repeat(18).into_bytes(), [b"1\n".repeat(18)]);
    assert_eq!(compare_within(ERROR_BOUND, &zeros, &ones).ruling, Ruling::Accepted);
    assert!(enough_draws(&zeros).unwrap_err().contains("gave 18, and at least 19 are needed"));
    assert_eq!(compare(&zeros, &ones).ruling, Ruling::Failed);
    assert_eq!(enough_draws(&b"0\n".repeat(19)), Ok(()));
}

#[test]
fn runs_are_stored_one_draw_to_a_line() {
    let runs = ["\u{feff}1 2\r\n3\r\n\r\n", "4", "", "5\n"].map(Vec::from);
    assert_eq!(stored(&runs), b"1 2\n3\n4\n\n5\n");
    assert!(enough_draws(&stored(&runs)).unwrap_err().starts_with("line 4 of"));
}

#[test]
fn repeated_runs_point_to_the_seed() {
    let runs = |draw, each, seeds: u64| {
        Vec::from_iter((0..100u64).map(|run| sample(each, run % seeds, draw)))
    };
    for (draw, each, seeds) in [(WORD, 10, 3), (UNIFORM, 1, 2), (COIN, 1, 1)] {
        let message = compare(&sample(100 * each, 999, draw), &runs(draw, each, seeds)).message;
        assert!(message.contains(&format!("{} of the 100 runs repeat", 100 - seeds)), "{message}");
        assert!(message.contains("JUDGE_SEED"), "{message}");
    }
    // Runs of one toss repeat in any program, right or wrong.
    let expected = sample(100, 999, COIN);
    assert_eq!(compare(&expected, &runs(COIN, 1, 100)).ruling, Ruling::Accepted);
    let wrong = compare(&expected, &runs(|dice| dice.below(2).to_string(), 1, 100));
    assert!(wrong.ruling == Ruling::Wrong && !wrong.message.contains("JUDGE_SEED"), "{wrong:?}");
}

#[test]
fn rare_lines_and_one_huge_line_cost_no_tests() {
    let mut found = sample(49_999, 2, WORD);
    found.extend(b"1 ".repeat(200_000));
    let outcome = compare(&sample(50_000, 1, WORD), &[found]);
    assert_eq!(outcome.ruling, Ruling::Accepted);
    assert!(outcome.message.starts_with("tests passed: 1;"), "{}", outcome.message);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_sample_matches_itself_in_any_order(
        lines in prop::collection::vec("[-+.019en\u{e9}\u{0}][-+.019eainf \t\r\u{b}]{0,8}", 19..80),
    ) {
        let runs: Vec<_> = lines.iter().rev().map(|line| line.clone().into_bytes()).collect();
        prop_assert_eq!(compare(lines.join("\n").as_bytes(), &runs).ruling, Ruling::Accepted);
    }
}

#[test]
#[ignore = "a benchmark"]
fn power_by_number_of_draws() {
    println!("\ndistribution, caught 99 times in 100:");
    for size in [100, 1000, 10_000, 100_000] {
        let coin =
            |heads, seed| sample(size, seed, |dice| u8::from(dice.unit() < heads).to_string());
        let shares = (1..=100).map(|rung| 0.5 + f64::from(rung) * 0.005);
        let heads = smallest_caught(shares, |heads, seed| {
            compare(&coin(0.5, seed), &[coin(heads, !seed)]).ruling == Ruling::Wrong
        });
        println!("  {size} draws: a coin that gives heads {:.1}% of the time", heads * 100.0);
    }
}
