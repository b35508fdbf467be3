//! Finds Python's `random` generator in a template, so that each copy can be given its own state.
//! A `.pth` file among the installed packages often imports `random`, and so seeds it at start-up.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

const WORDS: usize = 624;
/// What Python draws from the kernel to seed a Mersenne Twister, and the size of its state.
pub const SEED_BYTES: usize = 4 * WORDS;

/// The addresses of the random part of the state that `seed` gave. It is an error if the generator
/// has been used or seeded again, as the start-up then depends on it.
pub fn find(seed: &[u8], memory: &File, writable: &[Range<usize>]) -> io::Result<Range<usize>> {
    let key: Vec<u32> = seed.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes)).collect();
    let state: Vec<u8> = seeded_state(&key).iter().flat_map(|word| word.to_ne_bytes()).collect();
    let mut found = Vec::new();
    for range in writable {
        let mut bytes = vec![0; range.len()];
        memory.read_exact_at(&mut bytes, range.start as u64)?;
        found.extend(memchr::memmem::find_iter(&bytes, &state).map(|offset| range.start + offset));
    }
    match found[..] {
        // Seeding always leaves the same first word.
        [start] => Ok(start + 4..start + SEED_BYTES),
        _ => Err(io::ErrorKind::Unsupported.into()),
    }
}

/// MT19937's seeding by an array, for a key as long as the state.
fn seeded_state(key: &[u32]) -> [u32; WORDS] {
    let mixed = |word: u32, factor: u32| (word ^ (word >> 30)).wrapping_mul(factor);
    let mut state = [19_650_218; WORDS];
    for place in 1..WORDS {
        state[place] = mixed(state[place - 1], 1_812_433_253).wrapping_add(place as u32);
    }
    for (step, place) in (1..WORDS).cycle().take(2 * WORDS - 1).enumerate() {
        let (own, before) = (state[place], state[place - 1]);
        state[place] = match key.get(step) {
            Some(&word) => {
                (own ^ mixed(before, 1_664_525)).wrapping_add(word).wrapping_add(step as u32)
            }
            None => (own ^ mixed(before, 1_566_083_941)).wrapping_sub(place as u32),
        };
        if place == WORDS - 1 {
            state[0] = state[place];
        }
    }
    state[0] = 1 << 31;
    state
}
