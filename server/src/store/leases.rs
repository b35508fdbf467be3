//! What a worker asks of the queue. It holds a submission by a lease, which it renews while it
//! works; once a lease has run out, any worker may take the submission.

use std::time::Duration;

use super::{Api, Result, Store, millis};

pub struct Lease {
    pub token: String,
    pub api: Api,
    pub request: String,
    /// From 1. A later lease has a higher count, so it also tells whose lease is the current one.
    pub tries: i64,
    /// Since the submission was acknowledged.
    pub waited: Duration,
}

impl Store {
    /// Takes the oldest submission that is free.
    pub async fn take(&self, length: Duration) -> Result<Option<Lease>> {
        let mut rows: Vec<(_, String, _, _, i64)> = rows!(
            self,
            "UPDATE submissions SET status = 'running', tries = tries + 1, free_at = {now} + $1
             WHERE id = (SELECT id FROM submissions WHERE status <> 'done' AND free_at <= {now}
                         ORDER BY id LIMIT 1 {skip_locked})
             RETURNING token, api, request, tries, {now} - created_at",
            millis(length),
        )?;
        Ok(rows.pop().map(|(token, api, request, tries, waited)| {
            let api = if api == Api::Judge0.name() { Api::Judge0 } else { Api::V1 };
            Lease {
                token,
                api,
                request,
                tries,
                waited: Duration::from_millis(waited.max(0) as u64),
            }
        }))
    }

    pub async fn renew(&self, lease: &Lease, length: Duration) -> Result<()> {
        let sql = "UPDATE submissions SET free_at = {now} + $3
                   WHERE token = $1 AND tries = $2 AND status = 'running'";
        execute!(self, sql, &lease.token, lease.tries, millis(length)).map(drop)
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
        execute!(self, sql, &lease.token, lease.tries, tries, millis(pause)).map(drop)
    }

    /// Stores the result, unless there is one. A worker whose lease ran out may still be the first
    /// to finish, and its result is as good as another's.
    pub async fn finish(&self, lease: &Lease, result: &str) -> Result<bool> {
        let sql = "UPDATE submissions SET status = 'done', result = $2, finished_at = {now}
                   WHERE token = $1 AND status <> 'done'";
        let changed = execute!(self, sql, &lease.token, result)?;
        self.wakeups.announce_done(&lease.token);
        Ok(changed > 0)
    }
}
