//! Does a piece of work once, however many threads ask for it at the same time.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use crate::cache::Key;
use crate::sandbox::Cancellation;

/// A server may be sent new flags for ever.
const MOST_KEPT: usize = 1000;

pub struct Memo<T>(Mutex<HashMap<Key, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    /// An earlier answer serves only while `still_holds`: a builder may outlive the lack of a
    /// toolchain, or the toolchain itself.
    pub fn get(&self, key: Key, still_holds: impl Fn(&T) -> bool, work: impl FnOnce() -> T) -> T {
        let mut slots = self.0.lock().unwrap();
        if slots.len() >= MOST_KEPT {
            slots.clear();
        }
        let mut slot = slots.entry(key).or_default().clone();
        drop(slots);
        // Outside the lock, as it may look over a whole library.
        if slot.get().is_some_and(|known| !still_holds(known)) {
            let mut slots = self.0.lock().unwrap();
            let latest = slots.entry(key).or_default();
            if Arc::ptr_eq(latest, &slot) {
                *latest = Arc::default();
            }
            slot = latest.clone();
        }
        // Others may be waiting for the answer, so this caller's cancelling must not end the work.
        slot.get_or_init(|| Cancellation::default().covering(work)).clone()
    }
}
