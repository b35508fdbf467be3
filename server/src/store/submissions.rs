//! What the routes ask of the queue: to add submissions, to cancel them, and to delete old ones.

use std::time::Duration;

use uuid::Uuid;

use super::{Result, Store, millis};
use crate::size::Size;

pub struct NewSubmission {
    pub token: Uuid,
    request: String,
    size: Size,
    callback_url: Option<String>,
}

impl NewSubmission {
    pub fn new(request: String, size: Size, callback_url: Option<String>) -> Self {
        Self { token: Uuid::new_v4(), request, size, callback_url }
    }

    pub fn bytes(&self) -> usize {
        self.request.len()
    }
}

pub struct Backlog {
    pub queued: i64,
    pub running: i64,
    pub oldest: Duration,
}

impl Store {
    /// Adds them all, or none if more than `most` would then be unfinished. Only the named
    /// protocol can read their requests and results.
    pub async fn add(&self, protocol: &str, new: &[NewSubmission], most: u32) -> Result<bool> {
        let values: Vec<String> = (1..=new.len())
            .map(|row| {
                format!("(${}, ${}, ${}, ${})", 4 * row - 1, 4 * row, 4 * row + 1, 4 * row + 2)
            })
            .collect();
        let sql = self.spelt(&format!(
            "INSERT INTO submissions (api, token, request, callback_url, size, created_at)
             SELECT $1, column1, column2, column3, column4, {{now}} FROM (VALUES {}) AS added
             WHERE (SELECT count(*) FROM submissions WHERE status <> 'done') <= $2",
            values.join(", ")
        ));
        let added = on_pool!(self, |pool| {
            let mut query =
                sqlx::query(&sql).bind(protocol).bind(i64::from(most) - new.len() as i64);
            for one in new {
                query = query
                    .bind(one.token.to_string())
                    .bind(&one.request)
                    .bind(&one.callback_url)
                    .bind(one.size as i64);
            }
            self.watched(query.execute(pool)).await?.rows_affected()
        });
        self.wakeups.announce_queued();
        Ok(added > 0)
    }

    /// Does nothing to one that is done. A cancelled submission is stored as done with an empty
    /// result, so it leaves the queue and is deleted as any other does.
    pub async fn cancel(&self, token: Uuid) -> Result<()> {
        self.finish(token, "").await.map(drop)
    }

    /// A worker that holds it takes it for cancelled.
    pub async fn delete(&self, token: Uuid) -> Result<()> {
        execute!(self, "DELETE FROM submissions WHERE token = $1", token.to_string()).map(drop)
    }

    pub async fn backlog(&self) -> Result<Backlog> {
        let rows: Vec<(i64, i64, i64)> = rows!(
            self,
            "SELECT count(*) FILTER (WHERE status = 'queued'),
                    count(*) FILTER (WHERE status = 'running'),
                    coalesce({now} - min(created_at), 0)
             FROM submissions WHERE status <> 'done'",
        )?;
        let (queued, running, oldest) = rows[0];
        Ok(Backlog { queued, running, oldest: Duration::from_millis(oldest.max(0) as u64) })
    }

    /// Deletes what was finished more than `age` ago, in parts, so that others get their turn.
    pub async fn delete_older_than(&self, age: Duration) -> Result<()> {
        let sql = "DELETE FROM submissions WHERE id IN (
                       SELECT id FROM submissions WHERE finished_at < {now} - $1
                       LIMIT 500 {skip_locked})";
        while execute!(self, sql, millis(age))? > 0 {}
        execute!(self, "DELETE FROM workers WHERE alive_until < {now}").map(drop)
    }
}
