//! Spreads work that starts no program, such as digesting or unpacking files, over the cores.
//! Programs go through the engine's slots instead.

use rayon::prelude::*;

use crate::error::Result;

/// The results in the order of `items`, or else the error of the earliest item that has one.
pub fn each_file<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    // Most runs have no such work, and need not start the threads.
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}
