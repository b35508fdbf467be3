//! What a worker asks of the queue. It holds a submission by a lease, which it renews while it
//! works; once a lease has run out, any worker may take the submission.

use std::time::Duration;

use uuid::Uuid;

use super::{Result, Store, millis};
use crate::size::Size;

pub struct Lease {
    pub token: Uuid,
    pub protocol: String,
    pub size: Size,
    /// From 1. A later lease has a higher count, so it also tells whose lease is the current one.
    pub tries: i64,
    /// Since the submission was acknowledged.
    pub waited: Duration,
}

/// What a worker has a place for.
pub struct Wanted {
    /// Not empty.
    pub sizes: Vec<Size>,
    /// Whether that includes a submission that has had a try.
    pub takes_retries: bool,
}

impl Store {
    /// Takes the oldest submission that is free and wanted, and gives its request too.
    pub async fn take(&self, wanted: &Wanted, length: Duration) -> Result<Option<(Lease, String)>> {
        let sizes: Vec<String> =
            wanted.sizes.iter().map(|size| (*size as u8).to_string()).collect();
        let sql = format!(
            "UPDATE submissions SET status = 'running', tries = tries + 1, free_at = {{now}} + $1
             WHERE id = (SELECT id FROM submissions WHERE status <> 'done' AND free_at <= {{now}}
                         AND size IN ({}) AND (tries = 0 OR $2) ORDER BY id LIMIT 1 {{skip_locked}})
             RETURNING token, api, size, tries, {{now}} - created_at, request",
            sizes.join(", ")
        );
        let mut rows: Vec<(String, String, i64, _, i64, _)> =
            rows!(self, &sql, millis(length), wanted.takes_retries)?;
        let Some((token, protocol, size, tries, waited, request)) = rows.pop() else {
            return Ok(None);
        };
        let lease = Lease {
            token: token.parse().map_err(|cause| sqlx::Error::Decode(Box::new(cause)))?,
            protocol,
            size: Size::ALL[size as usize],
            tries,
            waited: Duration::from_millis(waited.max(0) as u64),
        };
        Ok(Some((lease, request)))
    }

    pub async fn renew(&self, lease: &Lease, length: Duration) -> Result<()> {
        let sql = "UPDATE submissions SET free_at = {now} + $3
                   WHERE token = $1 AND tries = $2 AND status = 'running'";
        execute!(self, sql, lease.token.to_string(), lease.tries, millis(length)).map(drop)
    }

    /// Returns it to the queue as if it had not been taken.
    pub async fn hand_back(&self, lease: &Lease) -> Result<()> {
        self.release(lease, lease.tries - 1, Duration::ZERO).await
    }

    /// Returns it to the queue after a try that failed.
    pub async fn retry_after(&self, lease: &Lease, pause: Duration) -> Result<()> {
        self.release(lease, lease.tries, pause).await
    }

    async fn release(&self, lease: &Lease, tries: i64, pause: Duration) -> Result<()> {
        let sql = "UPDATE submissions SET status = 'queued', tries = $3, free_at = {now} + $4
                   WHERE token = $1 AND tries = $2 AND status = 'running'";
        execute!(self, sql, lease.token.to_string(), lease.tries, tries, millis(pause)).map(drop)
    }

    /// Stores the result, unless there is one. A worker whose lease ran out may still be the first
    /// to finish, and its result is as good as another's.
    pub async fn finish(&self, token: Uuid, result: &str) -> Result<bool> {
        let sql = "UPDATE submissions SET status = 'done', result = $2, finished_at = {now}
                   WHERE token = $1 AND status <> 'done'";
        let changed = execute!(self, sql, token.to_string(), result)?;
        self.wakeups.announce_done(&token.to_string());
        Ok(changed > 0)
    }
}
