//! Compares a submission's draws with the reference's.
//!
//! If both have one distribution, then given the pooled draws, every way to split them in two
//! is equally likely. So tests may be chosen by looking at the pool, but never at the split.

mod checker;
mod columns;
mod draws;
mod sets;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use checker::KIND;

use super::chance::{Call, ERROR_BOUND, Law, commas};
use crate::file::without_mark;
use crate::model::Outcome;
use draws::{Counts, Pool, draws, lines};
use sets::Sets;

/// Whole lines, rare lines, and the three kinds in `columns`.
const KINDS: f64 = 5.0;

/// Judges the draws of each of a submission's `runs` against the stored ones.
pub fn compare(expected: &[u8], runs: &[Vec<u8>]) -> Outcome {
    match enough_draws(expected) {
        Ok(()) => compare_within(ERROR_BOUND, expected, runs),
        Err(message) => Outcome::failed(message),
    }
}

/// Refuses stored draws by which nothing could be judged.
pub fn enough_draws(expected: &[u8]) -> Result<(), String> {
    if let Some(blank) = lines(expected).position(<[u8]>::is_empty) {
        return Err(format!(
            "line {} of the reference's draws is blank; each line must hold a draw, so give an \
             empty one a word or a length",
            blank + 1
        ));
    }
    let (stored, needed) = (draws(expected).count() as u64, fewest_draws(ERROR_BOUND));
    if stored < needed {
        return Err(format!(
            "too few draws to reject any program: the reference gave {stored}, and at least \
             {needed} are needed; raise `runs`, or print more draws in each"
        ));
    }
    Ok(())
}

/// The expected file for these runs of the reference.
pub fn stored(runs: &[Vec<u8>]) -> Vec<u8> {
    let mut file = Vec::new();
    for run in runs {
        // A run with no draws leaves a blank line, for `enough_draws` to point at.
        let blank = without_mark(run).trim_ascii().is_empty().then_some(&b""[..]);
        for line in lines(run).chain(blank) {
            file.extend_from_slice(line);
            file.push(b'\n');
        }
    }
    file
}

/// The least size at which a program that always prints one wrong line fails. That line and the
/// reference's own may be two tests.
fn fewest_draws(error_bound: f64) -> u64 {
    let chance = error_bound / KINDS / 2.0;
    let can_fail = |&size: &u64| Law::hypergeometric(size, size).permitted(chance).can_fail();
    (1..).find(can_fail).unwrap_or(u64::MAX)
}

fn compare_within(error_bound: f64, expected: &[u8], runs: &[Vec<u8>]) -> Outcome {
    let found = || runs.iter().flat_map(|run| draws(run));
    let (size, printed) = (draws(expected).count() as u64, found().count() as u64);
    if printed != size {
        let all = if runs.len() > 1 { format!(" in {} runs", runs.len()) } else { String::new() };
        let (size, printed) = (commas(size), commas(printed));
        return Outcome::wrong(format!(
            "expected {size} draws{all}, one to a line; found {printed}"
        ));
    }

    let (pool, share) = (Pool::new(draws(expected), found()), error_bound / KINDS);
    let [values, leads, shapes] = columns::test(&pool, size, share);
    let kinds = [whole_lines(&pool, size, share), values, leads, shapes];
    let mut call = Call::closest(kinds.into_iter().chain([rare_lines(&pool, size, share)]));
    if call.fails() {
        call.words.extend(repetition(expected, size as usize, runs));
    }
    call.outcome()
}

fn whole_lines(pool: &Pool, size: u64, chance: f64) -> Call {
    let mut sets = Sets::default();
    for (line, counts) in pool.lines() {
        sets.add(counts, || format!("are \"{}\"", draws::shown(line)));
    }
    sets.test(size, chance)
}

/// Where no line is common enough to test alone, a program may still repeat itself too much.
fn rare_lines(pool: &Pool, size: u64, chance: f64) -> Call {
    let mut sets = Sets::default();
    for most in [1, 4, 16] {
        let rare = pool.lines().map(|(_, counts)| counts).filter(|counts| counts.pooled() <= most);
        sets.add(rare.sum::<Counts>(), || match most {
            1 => "occur only once".to_owned(),
            _ => format!("occur at most {most} times"),
        });
    }
    sets.test(size, chance)
}

/// A hint, never a reason to fail: short runs repeat by chance, as the reference's own then do.
fn repetition(expected: &[u8], size: usize, runs: &[Vec<u8>]) -> Option<String> {
    let distinct = runs.iter().collect::<HashSet<_>>().len();
    if distinct == runs.len() {
        return None;
    }
    let stored: Vec<_> = draws(expected).collect();
    let usual = stored.chunks_exact((size / runs.len()).max(1)).collect::<HashSet<_>>().len();
    (usual >= runs.len() || 2 * distinct <= usual).then(|| {
        format!(
            ". {} of the {} runs repeat an earlier one exactly: seed the generator from the \
             environment variable JUDGE_SEED, not from the clock or a constant",
            runs.len() - distinct,
            runs.len()
        )
    })
}
