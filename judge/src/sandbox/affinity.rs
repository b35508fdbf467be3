//! Keeps the hand-offs of a short run on one processor.
//!
//! The judge, its warden and the program take turns, and the scheduler would wake each on another,
//! idle processor. That costs a tiny case a tenth of its time. The program itself is never pinned.

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// The calling thread's processors. Failing to change them costs only time.
pub struct Affinity {
    pub allowed: Option<CpuSet>,
    pinned_to: Option<usize>,
}

impl Affinity {
    pub fn of_this_thread() -> Self {
        Self { allowed: sched_getaffinity(None).ok(), pinned_to: None }
    }

    /// `None` frees the thread again.
    pub fn pin(&mut self, processor: Option<usize>) {
        let Some(mut wanted) = self.allowed.filter(|_| processor != self.pinned_to) else { return };
        if let Some(processor) = processor {
            wanted.clear();
            wanted.set(processor);
        }
        _ = sched_setaffinity(None, &wanted);
        self.pinned_to = processor;
    }
}

impl Drop for Affinity {
    fn drop(&mut self) {
        self.pin(None);
    }
}
