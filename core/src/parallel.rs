//! Spreads work over threads. Work that starts programs goes through the engine's slots too.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};

use crate::error::Result;

pub static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));

/// For work that starts no program, such as digesting or unpacking files.
pub fn each_file<'a, T: Sync, R: Send + Sync>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    each_place(items.len(), *CORES, &|place| work(&items[place]))
}

/// The results for the places below `count`, or else the earliest error, which stops the work.
pub fn each_place<R: Send + Sync>(
    count: usize,
    threads: usize,
    work: &(dyn Fn(usize) -> Result<R> + Sync),
) -> Result<Vec<R>> {
    let results: Vec<OnceLock<Result<R>>> = (0..count).map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    on_threads(threads.min(count), &|| {
        while let Some(place) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < count)
        {
            if results[place].get_or_init(|| work(place)).is_err() {
                next.store(count, Ordering::Relaxed);
            }
        }
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Runs `worker` on `count` threads, this one among them.
pub fn on_threads(count: usize, worker: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        for _ in 1..count {
            // Where no more threads can be had, the others do the work.
            _ = std::thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
}
