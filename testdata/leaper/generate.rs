//! Prints one leaper input: a random one for `SEED`, or the one spelled out by `A B X [no-newline]`.

use std::{env, process};

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments[..] {
        [seed] => print_random(seed.parse().unwrap_or_else(|_| usage())),
        [a, b, piece] => println!("{a},{b},{piece}"),
        [a, b, piece, ending] if ending == "no-newline" => print!("{a},{b},{piece}"),
        _ => usage(),
    }
}

fn usage() -> ! {
    eprintln!("usage: generate SEED, or generate A B X [no-newline]");
    process::exit(2)
}

/// Any 36 seeds in a row give all 36 pairs. The letter is often `O`, which looks like a move.
fn print_random(seed: u64) {
    let mut random = Random(seed);
    let pairs: Vec<(u8, u8)> = (0..=7).flat_map(|b| (0..=b).map(move |a| (a, b))).collect();
    let (a, b) = pairs[(seed % 36) as usize];
    let piece = if random.between(1, 6) == 1 { b'O' } else { b'A' + random.between(0, 25) as u8 };
    let ending = if random.between(1, 3) == 1 { "" } else { "\n" };
    print!("{a},{b},{}{ending}", char::from(piece));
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
