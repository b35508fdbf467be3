//! What makes later compiles quicker, such as a precompiled header. No compile needs one.

use std::sync::Arc;
use std::time::{Duration, Instant};

/// Each try that runs out of time holds up the compiles that wait for it.
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub enum Aid<T> {
    Ready(Arc<T>),
    /// The compiler said that it cannot make it. That is stored, so it is not asked again.
    Refused,
    /// It broke a limit or was killed, perhaps as the machine was busy. Nothing is stored.
    FailedAt(Instant),
}

impl<T> Aid<T> {
    pub fn ready(&self) -> Option<Arc<T>> {
        if let Self::Ready(aid) = self { Some(aid.clone()) } else { None }
    }

    pub fn is_worth_another_try(&self) -> bool {
        matches!(self, Self::FailedAt(time) if time.elapsed() > PAUSE_BETWEEN_TRIES)
    }
}
