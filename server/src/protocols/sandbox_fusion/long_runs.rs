//! Keeps looping programs from filling the queue, where other calls would wait until their clients
//! gave up.
//!
//! A call first gets a trial of one second, which is enough for most. One that needs more runs again
//! with its whole timeout, but only as many of those are queued or running as the workers have slots.
//! So a call waits for about one timeout at most, besides the trials before it.

use std::sync::atomic::{AtomicI64, Ordering};

use tokio::sync::Mutex;

use super::pause;
use crate::App;
use crate::http::Failure;

pub const TRIAL_SECONDS: f64 = 1.0;

static UNDER_WAY: AtomicI64 = AtomicI64::new(0);
/// It is given in the order of asking.
static NEXT_IN_LINE: Mutex<()> = Mutex::const_new(());

/// Leave to run with the whole timeout, until it is dropped.
pub struct LongRun(());

impl LongRun {
    pub async fn wait_for_turn(app: &App) -> Result<Self, Failure> {
        let _next = NEXT_IN_LINE.lock().await;
        while UNDER_WAY.load(Ordering::Relaxed) >= app.store.worker_slots().await?.max(1) {
            pause(app).await?;
        }
        UNDER_WAY.fetch_add(1, Ordering::Relaxed);
        Ok(Self(()))
    }
}

impl Drop for LongRun {
    fn drop(&mut self) {
        UNDER_WAY.fetch_sub(1, Ordering::Relaxed);
    }
}
