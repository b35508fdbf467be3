//! Prints one joc14 input: a random one for `SEED`, or the one spelled out by `N ROW COLUMN [ROW COLUMN]`.

use std::{env, process};

fn main() {
    let numbers: Result<Vec<u64>, _> = env::args().skip(1).map(|word| word.parse()).collect();
    let numbers = match numbers.as_deref() {
        Ok(&[seed]) => random_case(&mut Random(seed)),
        Ok(given @ ([_, _, _] | [_, _, _, _, _])) => given.to_vec(),
        _ => {
            eprintln!("usage: generate SEED, or generate N ROW COLUMN [ROW COLUMN]");
            process::exit(2);
        }
    };
    let cells: Vec<String> = numbers[1..].iter().map(u64::to_string).collect();
    println!("{}\n{}\n{}", numbers[0], cells.len() / 2, cells.join(" "));
}

/// The side, then the row and column of each letter.
fn random_case(random: &mut Random) -> Vec<u64> {
    let side = match random.between(1, 8) {
        1 => 5,
        2 => 50,
        3..=5 => random.between(6, 14),
        _ => random.between(15, 49),
    };
    let first = [coordinate(random, side), coordinate(random, side)];
    let second = match random.between(1, 3) {
        1 => first,
        2 => first.map(|near| random.between(near.max(3) - 2, side.min(near + 2))),
        _ => [coordinate(random, side), coordinate(random, side)],
    };
    let mut numbers = vec![side];
    numbers.extend(first);
    if second != first {
        numbers.extend(second);
    }
    numbers
}

/// Often on or beside the border, for the shortest games, or in the middle, for the longest.
fn coordinate(random: &mut Random, side: u64) -> u64 {
    match random.between(1, 10) {
        1 => random.between(1, 2),
        2 => random.between(side - 1, side),
        3..=6 => random.between(side / 2, side / 2 + 1),
        _ => random.between(1, side),
    }
}

/// A linear congruential generator, so that a seed gives the same input on every machine and compiler.
struct Random(u64);

impl Random {
    fn between(&mut self, low: u64, high: u64) -> u64 {
        // The shift breaks up the even spacing that the seeds 1, 2, 3… would otherwise keep.
        self.0 = (self.0 ^ (self.0 >> 29)).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        low + (self.0 >> 32) % (high - low + 1)
    }
}
