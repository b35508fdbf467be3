//! How submissions are doing, and what is stored of them. The two are read apart, so that there is
//! room for a long result before it is read.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use uuid::Uuid;

use super::{Result, Store};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Queued,
    Running,
    Done,
    Cancelled,
}

impl Status {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Cancelled)
    }
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub token: Uuid,
    pub status: Status,
    pub created_at: i64,
    pub finished_at: Option<i64>,
    pub request_bytes: usize,
    pub result_bytes: usize,
}

#[derive(Default)]
pub struct Contents {
    pub result: Option<String>,
    /// Only where it was asked for.
    pub request: Option<String>,
}

/// Gives these columns of the submissions that exist, each after its token. It takes one statement,
/// as clients poll whole batches.
macro_rules! by_token {
    ($store:expr, $columns:expr, $tokens:expr) => {{
        let tokens: Vec<String> = $tokens.map(|token| token.to_string()).collect();
        let places: Vec<String> = (1..=tokens.len()).map(|place| format!("${place}")).collect();
        let (columns, places) = ($columns, places.join(", "));
        let sql = format!("SELECT token, {columns} FROM submissions WHERE token IN ({places})");
        match tokens.is_empty() {
            true => Vec::new(),
            false => on_pool!($store, |pool| {
                let query = tokens.iter().fold(sqlx::query_as(&sql), |query, one| query.bind(one));
                $store.watched(query.fetch_all(pool)).await?
            }),
        }
    }};
}

impl Store {
    pub async fn progress(&self, protocol: &str, token: Uuid) -> Result<Option<Progress>> {
        Ok(self.progress_of_all(protocol, &[token]).await?.remove(&token))
    }

    pub async fn progress_of_all(
        &self,
        protocol: &str,
        tokens: &[Uuid],
    ) -> Result<HashMap<Uuid, Progress>> {
        type Row = (String, String, String, i64, Option<i64>, i32, Option<i32>);
        let columns =
            "api, status, created_at, finished_at, octet_length(request), octet_length(result)";
        let rows: Vec<Row> = by_token!(self, columns, tokens.iter());
        let found = |(token, api, status, created_at, finished_at, request, result): Row| {
            let token = token.parse().ok().filter(|_| api == protocol)?;
            let status = match (status.as_str(), result) {
                ("queued", _) => Status::Queued,
                ("running", _) => Status::Running,
                (_, Some(0)) => Status::Cancelled,
                _ => Status::Done,
            };
            let (request_bytes, result_bytes) = (request as usize, result.unwrap_or(0) as usize);
            Some((
                token,
                Progress { token, status, created_at, finished_at, request_bytes, result_bytes },
            ))
        };
        Ok(rows.into_iter().filter_map(found).collect())
    }

    /// As of their `Progress`: one that was unfinished then has no result. One that has been deleted
    /// since is left out.
    pub async fn contents(
        &self,
        wanted: &[Progress],
        with_requests: bool,
    ) -> Result<HashMap<Uuid, Contents>> {
        let done = wanted.iter().filter(|one| one.status == Status::Done);
        let results: Vec<(String, String)> = by_token!(self, "result", done.map(|one| one.token));
        let asked = wanted.iter().filter(|_| with_requests);
        let requests: Vec<(String, String)> =
            by_token!(self, "request", asked.map(|one| one.token));
        let [mut results, mut requests] = [results, requests].map(HashMap::<_, _>::from_iter);
        let found = wanted.iter().filter_map(|one| {
            let token = one.token.to_string();
            let (result, request) = (results.remove(&token), requests.remove(&token));
            let is_whole = result.is_some() == (one.status == Status::Done)
                && request.is_some() == with_requests;
            is_whole.then_some((one.token, Contents { result, request }))
        });
        Ok(found.collect())
    }
}
