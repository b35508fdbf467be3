//! What the routes ask of the queue: to add submissions, and how they are doing.

use std::collections::HashMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use uuid::Uuid;

use super::{Result, Store, millis};

/// Which routes took a submission. Its request and result are stored in their form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    V1,
    Judge0,
}

impl Api {
    pub fn name(self) -> &'static str {
        match self {
            Self::V1 => "v1",
            Self::Judge0 => "judge0",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Running,
    Done,
}

pub struct NewSubmission {
    pub token: Uuid,
    pub request: String,
    callback_url: Option<String>,
}

impl NewSubmission {
    pub fn new(request: String, callback_url: Option<String>) -> Self {
        Self { token: Uuid::new_v4(), request, callback_url }
    }
}

pub struct Progress {
    pub status: Status,
    pub result: Option<String>,
    pub created_at: i64,
    pub finished_at: Option<i64>,
    /// Only where it was asked for.
    pub request: Option<String>,
}

pub struct Backlog {
    pub queued: i64,
    pub running: i64,
    pub oldest: Duration,
}

impl Store {
    /// Adds them all, or none if more than `most` would then be unfinished.
    pub async fn add(&self, api: Api, new: &[NewSubmission], most: u32) -> Result<bool> {
        let values: Vec<String> = (1..=new.len())
            .map(|row| format!("(${}, ${}, ${})", 3 * row, 3 * row + 1, 3 * row + 2))
            .collect();
        let sql = self.spelt(&format!(
            "INSERT INTO submissions (api, token, request, callback_url, created_at)
             SELECT $1, column1, column2, column3, {{now}} FROM (VALUES {}) AS added
             WHERE (SELECT count(*) FROM submissions WHERE status <> 'done') <= $2",
            values.join(", ")
        ));
        let added = on_pool!(self, |pool| {
            let mut query =
                sqlx::query(&sql).bind(api.name()).bind(i64::from(most) - new.len() as i64);
            for one in new {
                query =
                    query.bind(one.token.to_string()).bind(&one.request).bind(&one.callback_url);
            }
            query.execute(pool).await?.rows_affected()
        });
        self.wakeups.announce_queued();
        Ok(added > 0)
    }

    pub async fn progress(&self, api: Api, token: Uuid) -> Result<Option<Progress>> {
        Ok(self.progress_of_all(api, &[token], false).await?.remove(&token))
    }

    /// Of those that exist, in one statement, as clients poll whole batches.
    pub async fn progress_of_all(
        &self,
        api: Api,
        tokens: &[Uuid],
        with_requests: bool,
    ) -> Result<HashMap<Uuid, Progress>> {
        if tokens.is_empty() {
            return Ok(HashMap::new());
        }
        let places: Vec<String> =
            (0..tokens.len()).map(|place| format!("${}", place + 3)).collect();
        let sql = format!(
            "SELECT token, status, result, created_at, finished_at, CASE WHEN $2 THEN request END
             FROM submissions WHERE api = $1 AND token IN ({})",
            places.join(", ")
        );
        let rows: Vec<(String, String, _, _, _, _)> = on_pool!(self, |pool| {
            let mut query = sqlx::query_as(&sql).bind(api.name()).bind(with_requests);
            for token in tokens {
                query = query.bind(token.to_string());
            }
            query.fetch_all(pool).await?
        });
        let found = rows.into_iter().filter_map(
            |(token, status, result, created_at, finished_at, request)| {
                let status = match status.as_str() {
                    "queued" => Status::Queued,
                    "running" => Status::Running,
                    _ => Status::Done,
                };
                Some((
                    token.parse().ok()?,
                    Progress { status, result, created_at, finished_at, request },
                ))
            },
        );
        Ok(found.collect())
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
