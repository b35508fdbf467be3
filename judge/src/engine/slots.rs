//! Holds all callers together to `--jobs` programs at once. Slots are given in the order asked for.

use std::cell::Cell;
use std::sync::{Condvar, Mutex};

pub struct Slots {
    total: usize,
    queue: Mutex<Queue>,
    changed: Condvar,
}

struct Queue {
    free: usize,
    next_ticket: u64,
    served: u64,
}

thread_local! {
    /// A thread that waited for a slot while it held one could wait for ever.
    static HOLDS_A_SLOT: Cell<bool> = const { Cell::new(false) };
}

pub struct Held<'a> {
    slots: &'a Slots,
    count: usize,
}

impl Slots {
    pub fn new(total: usize) -> Self {
        let queue = Mutex::new(Queue { free: total, next_ticket: 0, served: 0 });
        Self { total, queue, changed: Condvar::new() }
    }

    pub fn take_one(&self) -> Held<'_> {
        self.take(1)
    }

    /// Waits until nothing else runs, and keeps it so.
    pub fn take_all(&self) -> Held<'_> {
        self.take(self.total)
    }

    fn take(&self, count: usize) -> Held<'_> {
        assert!(!HOLDS_A_SLOT.replace(true), "a job must not wait for other jobs");
        let mut queue = self.queue.lock().unwrap();
        let ticket = queue.next_ticket;
        queue.next_ticket += 1;
        let must_wait = |queue: &mut Queue| queue.served != ticket || queue.free < count;
        let mut queue = self.changed.wait_while(queue, must_wait).unwrap();
        queue.served += 1;
        queue.free -= count;
        self.wake(&queue);
        Held { slots: self, count }
    }

    fn wake(&self, queue: &Queue) {
        if queue.served < queue.next_ticket {
            self.changed.notify_all();
        }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        HOLDS_A_SLOT.set(false);
        let mut queue = self.slots.queue.lock().unwrap();
        queue.free += self.count;
        self.slots.wake(&queue);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn no_more_run_than_there_are_slots_and_none_beside_one_that_runs_alone() {
        let (slots, running) = (&Slots::new(3), &AtomicUsize::new(0));
        std::thread::scope(|scope| {
            for thread in 0..8 {
                scope.spawn(move || {
                    for round in 0..200 {
                        let is_alone = (thread + round) % 7 == 0;
                        let _held = if is_alone { slots.take_all() } else { slots.take_one() };
                        running.fetch_add(1, SeqCst);
                        std::thread::yield_now();
                        assert!(running.fetch_sub(1, SeqCst) <= if is_alone { 1 } else { 3 });
                    }
                });
            }
        });
    }
}
