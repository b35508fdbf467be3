//! Keeps processes that take turns on one processor.
//!
//! The scheduler would wake each on another, idle processor. That costs a tiny case a tenth of its
//! time, so the judge and its warden are pinned for a short run, though the program is not. In a
//! dialogue it would multiply the submission's own CPU time, so there both programs are pinned too.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The processor of each `Seat` there is.
static TAKEN: Mutex<Vec<usize>> = Mutex::new(Vec::new());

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

/// Pins a process that takes turns with the warden.
pub fn pin_child(child: Pid, processor: usize) {
    let mut set = CpuSet::new();
    set.set(processor);
    _ = sched_setaffinity(Some(child), &set);
}

/// Holds the calling thread on the processor that has the fewest dialogues.
///
/// A warden started meanwhile would inherit the hold, so make the workspaces first, or `aside`.
pub struct Seat {
    pub(super) processor: usize,
    hold: Affinity,
}

impl Seat {
    pub fn take() -> Self {
        let (mut hold, here) = (Affinity::of_this_thread(), sched_getcpu());
        let mut taken = taken();
        let dialogues = |processor| taken.iter().filter(|&&other| other == processor).count();
        // Among equals, the scheduler's choice is the one that other work leaves free.
        let processor = (0..CpuSet::MAX_CPU)
            .filter(|&processor| hold.allowed.is_some_and(|allowed| allowed.is_set(processor)))
            .min_by_key(|&processor| (dialogues(processor), processor != here))
            .unwrap_or(here);
        taken.push(processor);
        hold.pin(Some(processor));
        Self { processor, hold }
    }

    /// Does some work with the thread free.
    pub fn aside<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.hold.pin(None);
        let done = work();
        self.hold.pin(Some(self.processor));
        done
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut taken = taken();
        if let Some(place) = taken.iter().position(|&processor| processor == self.processor) {
            taken.swap_remove(place);
        }
    }
}

fn taken() -> MutexGuard<'static, Vec<usize>> {
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}
