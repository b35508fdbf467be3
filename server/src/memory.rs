//! Holds the requests and answers in transit to a fixed amount of memory, however many clients there
//! are. docs/server.md has the sum.
//!
//! A body takes a `Share` of a pool before it is read or made, and gives it back once it is stored
//! or sent. Large bodies have a pool of their own, so that the others never wait behind them.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use tokio::sync::{Mutex, MutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

const KIB: usize = 1024;
/// Each connection may hold this much without asking.
pub const FREE_BYTES: usize = 16 * KIB;
/// A longer body is large.
pub const MEDIUM_BYTES: usize = 1024 * KIB;
const MEDIUM_POOL: usize = 16 * MEDIUM_BYTES;
const LARGE_POOL: usize = 96 * MEDIUM_BYTES;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Memory {
    /// A permit is a KiB.
    medium: Arc<Semaphore>,
    large: Arc<Semaphore>,
    /// The size of the large pool, and so of the longest answer.
    pub most_bytes: usize,
    copying: Mutex<()>,
}

#[derive(Default)]
pub struct Share(Option<OwnedSemaphorePermit>);

/// No memory came free in time.
pub struct Busy;

struct Body {
    bytes: Vec<u8>,
    _share: Share,
}

impl Memory {
    pub fn new(max_request_bytes: usize) -> Self {
        // A result repeats its request's `id` and names, beside the output that it keeps.
        let most_bytes = LARGE_POOL.max(max_request_bytes + LARGE_POOL / 2);
        let pool = |bytes| Arc::new(Semaphore::new(bytes / KIB));
        Self {
            medium: pool(MEDIUM_POOL),
            large: pool(most_bytes),
            most_bytes,
            copying: Mutex::new(()),
        }
    }

    pub async fn share(&self, bytes: usize) -> Result<Share, Busy> {
        if bytes <= FREE_BYTES {
            return Ok(Share::default());
        }
        let pool = if bytes <= MEDIUM_BYTES { &self.medium } else { &self.large };
        let permits =
            pool.clone().acquire_many_owned(bytes.min(self.most_bytes).div_ceil(KIB) as u32);
        Ok(Share(timeout(LONGEST_WAIT, permits).await.map_err(|_| Busy)?.ok()))
    }

    /// Parsing a body, or passing it to or from the database, makes several copies of it. Large
    /// bodies take turns at that, by holding what this gives.
    pub async fn turn_to_copy(&self, bytes: usize) -> Option<MutexGuard<'_, ()>> {
        if bytes > MEDIUM_BYTES { Some(self.copying.lock().await) } else { None }
    }
}

impl Share {
    /// Keeps as much of the share as these bytes need, until the last of them is sent.
    pub fn holding(mut self, bytes: Vec<u8>) -> Bytes {
        if let Some(permits) = &mut self.0 {
            permits.split(permits.num_permits().saturating_sub(bytes.len().div_ceil(KIB)));
        }
        Bytes::from_owner(Body { bytes, _share: self })
    }
}

impl AsRef<[u8]> for Body {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// glibc learns to keep large blocks once they are freed, for each thread apart, which would
/// multiply the cap. A threshold that is set stays fixed.
#[allow(unsafe_code)]
pub fn return_large_blocks() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes and returns plain numbers.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 * KIB as libc::c_int);
    }
}
