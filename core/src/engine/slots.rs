//! Holds all callers together to `--jobs` programs at once, and lets them take turns.
//!
//! Each caller has a clock, which starts at its arrival and runs fast while it holds a slot. A free
//! slot goes to the earliest clock. So a newcomer goes before a caller that has just had a long
//! turn, and whoever has waited for long goes before newcomers.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::sandbox::Cancellation;

/// A second in a slot puts a caller's clock this many seconds forward. Amid a stream of newcomers,
/// it gets a slot for about one part in this many of the time.
const CLOCK_RATE: u32 = 4;
/// How far a clock may run ahead, and so how long a caller gives way to newcomers.
const LONGEST_LEAD: Duration = Duration::from_secs(10);
const LOOK_FOR_CANCELLING_EVERY: Duration = Duration::from_millis(100);

pub struct Slots {
    queue: Mutex<Queue>,
    changed: Condvar,
    opened: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Caller(u64);

/// The rule, with no thread and no clock of its own. Times are since the slots were opened.
#[derive(Default)]
struct Queue {
    free: usize,
    accounts: HashMap<Caller, Account>,
    /// In the order in which they asked.
    waiting: Vec<Ask>,
    numbers_given: u64,
}

#[derive(Default)]
struct Account {
    clock: Duration,
    jobs: usize,
    /// Whether its last slot waits for it between two jobs. Else a short submission would wait out
    /// one case of a long one after each of its own steps.
    may_keep_a_slot: bool,
    keeps_a_slot: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Ask {
    ticket: u64,
    caller: Caller,
    count: usize,
}

pub struct Held<'a> {
    slots: &'a Slots,
    ask: Ask,
    since: Duration,
}

thread_local! {
    /// A thread that waited for a slot while it held one could wait for ever.
    static HOLDS_A_SLOT: Cell<bool> = const { Cell::new(false) };
}

impl Slots {
    pub fn new(total: usize) -> Self {
        let queue = Mutex::new(Queue { free: total, ..Queue::default() });
        Self { queue, changed: Condvar::new(), opened: Instant::now() }
    }

    /// A caller that `may_keep_a_slot` must ask for its next job, or leave, without delay.
    pub fn join(&self, may_keep_a_slot: bool) -> Caller {
        self.change(|queue| queue.join(self.opened.elapsed(), may_keep_a_slot))
    }

    pub fn leave(&self, caller: Caller) {
        self.change(|queue| queue.leave(caller));
    }

    /// Waits for `count` slots. `None` if the `work` is cancelled first.
    pub fn take(&self, caller: Caller, count: usize, work: &Cancellation) -> Option<Held<'_>> {
        assert!(!HOLDS_A_SLOT.get(), "a job must not wait for other jobs");
        let mut queue = self.queue.lock().unwrap();
        let ask = queue.ask(caller, count);
        // The slot that it kept may now be another's.
        if queue.waiting.len() > 1 {
            self.changed.notify_all();
        }
        while !work.is_cancelled() {
            if queue.grant(ask) {
                self.wake(&queue);
                HOLDS_A_SLOT.set(true);
                return Some(Held { slots: self, ask, since: self.opened.elapsed() });
            }
            queue = self.changed.wait_timeout(queue, LOOK_FOR_CANCELLING_EVERY).unwrap().0;
        }
        queue.waiting.retain(|other| *other != ask);
        self.wake(&queue);
        None
    }

    fn change<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let mut queue = self.queue.lock().unwrap();
        let result = change(&mut queue);
        self.wake(&queue);
        result
    }

    fn wake(&self, queue: &Queue) {
        if queue.free > 0 && !queue.waiting.is_empty() {
            self.changed.notify_all();
        }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        HOLDS_A_SLOT.set(false);
        let now = self.slots.opened.elapsed();
        self.slots.change(|queue| queue.release(self.ask, self.since, now));
    }
}

impl Queue {
    fn join(&mut self, now: Duration, may_keep_a_slot: bool) -> Caller {
        let caller = Caller(self.new_number());
        self.accounts.insert(caller, Account { clock: now, may_keep_a_slot, ..Account::default() });
        caller
    }

    fn leave(&mut self, caller: Caller) {
        self.free += usize::from(self.accounts.remove(&caller).is_some_and(|own| own.keeps_a_slot));
    }

    fn ask(&mut self, caller: Caller, count: usize) -> Ask {
        self.free += usize::from(std::mem::take(&mut self.account(caller).keeps_a_slot));
        let ask = Ask { ticket: self.new_number(), caller, count };
        self.waiting.push(ask);
        ask
    }

    /// Gives the caller its slots, if they are free and its turn has come.
    fn grant(&mut self, ask: Ask) -> bool {
        let first = self.waiting.iter().min_by_key(|other| self.accounts[&other.caller].clock);
        let is_granted = first == Some(&ask) && self.free >= ask.count;
        if is_granted {
            self.waiting.retain(|other| *other != ask);
            self.free -= ask.count;
            self.account(ask.caller).jobs += 1;
        }
        is_granted
    }

    fn release(&mut self, Ask { caller, count, .. }: Ask, since: Duration, now: Duration) {
        let has_asked_again = self.waiting.iter().any(|other| other.caller == caller);
        let account = self.account(caller);
        account.clock = (account.clock + (now - since) * CLOCK_RATE).min(now + LONGEST_LEAD);
        account.jobs -= 1;
        account.keeps_a_slot = account.may_keep_a_slot && account.jobs == 0 && !has_asked_again;
        self.free += count - usize::from(account.keeps_a_slot);
    }

    fn account(&mut self, caller: Caller) -> &mut Account {
        self.accounts.get_mut(&caller).expect("a caller has joined")
    }

    fn new_number(&mut self) -> u64 {
        self.numbers_given += 1;
        self.numbers_given
    }
}

#[cfg(test)]
mod tests;
