//! Prints one i256 input: a random one for `SEED`, or the one spelled out by `M K T`.

use std::{env, process};

fn main() {
    let numbers: Vec<Option<u64>> = env::args().skip(1).map(|word| word.parse().ok()).collect();
    let (side, radius, steps) = match numbers[..] {
        [Some(seed)] => random_case(&mut Random(seed)),
        [Some(side), Some(radius), Some(steps)] => (side, radius, steps),
        _ => {
            eprintln!("usage: generate SEED, or generate M K T");
            process::exit(2);
        }
    };
    println!("{side} {radius} {steps}");
}

/// Mostly small grids: they are quick to judge, and most of their cells are near an edge.
fn random_case(random: &mut Random) -> (u64, u64, u64) {
    let side = match random.between(1, 16) {
        1 => 500,
        2..=3 => random.between(41, 499),
        4..=6 => 10,
        _ => random.between(11, 40),
    };
    let steps = match random.between(1, 32) {
        1 => 1_000_000,
        2..=7 => random.between(0, 2),
        _ => random.between(3, (20 * side * side).min(100_000)),
    };
    (side, random.between(1, 4), steps)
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
