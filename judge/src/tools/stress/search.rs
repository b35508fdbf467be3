//! Looks through a list in parallel for the first item that gives something.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use crate::engine::Work;
use crate::error::Result;

pub struct Search<T> {
    /// How many items gave nothing, before the find or before time ran out.
    pub passed: usize,
    pub found: Option<T>,
}

/// Tries items in parallel, and gives what trying them one by one would: the first find or error.
/// The first item is tried however late it is.
pub fn first_find<T: Sync, R: Send + Sync>(
    work: &Work,
    items: &[T],
    deadline: Instant,
    attempt: impl Fn(&T) -> Result<Option<R>> + Sync,
) -> Result<Search<R>> {
    let first = AtomicUsize::new(usize::MAX);
    let numbered: Vec<(usize, &T)> = items.iter().enumerate().collect();
    let attempts = work.each("", &numbered, |&(index, item)| {
        if index > first.load(Ordering::Relaxed) || (index > 0 && Instant::now() >= deadline) {
            return Ok(None);
        }
        let attempted = attempt(item);
        if !matches!(attempted, Ok(None)) {
            first.fetch_min(index, Ordering::Relaxed);
        }
        Ok(Some(attempted))
    })?;
    let passed = attempts.iter().take_while(|own| matches!(own, Some(Ok(None)))).count();
    let found = attempts.into_iter().nth(passed).flatten().transpose()?.flatten();
    Ok(Search { passed, found })
}
