//! The database, which is also the queue. SQLite and PostgreSQL run the same statements.

/// Runs the same code on either kind of pool.
macro_rules! on_pool {
    ($store:expr, |$pool:ident| $code:expr) => {
        match &$store.pool {
            $crate::store::Pool::Sqlite($pool) => $code,
            $crate::store::Pool::Postgres($pool) => $code,
        }
    };
}

/// Runs a statement with its values, and gives the number of rows that it changed.
macro_rules! execute {
    ($store:expr, $sql:expr $(, $value:expr)* $(,)?) => {{
        let sql = $store.spelt($sql);
        on_pool!($store, |pool| {
            let done = $store.watched(sqlx::query(&sql)$(.bind($value))*.execute(pool)).await;
            done.map(|done| done.rows_affected())
        })
    }};
}

/// Runs a statement with its values, and gives its rows as tuples. It reads them all, as SQLite
/// commits an `UPDATE … RETURNING` only after the last.
macro_rules! rows {
    ($store:expr, $sql:expr $(, $value:expr)* $(,)?) => {{
        let sql = $store.spelt($sql);
        on_pool!($store, |pool| {
            $store.watched(sqlx::query_as(&sql)$(.bind($value))*.fetch_all(pool)).await
        })
    }};
}

mod callbacks;
mod health;
mod leases;
mod open;
mod postgres;
mod progress;
mod submissions;
mod wakeups;
mod workers;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub use callbacks::Callback;
pub use health::explained;
pub use leases::{Lease, Wanted};
pub use open::Location;
pub use progress::{Contents, Progress, Status};
pub use submissions::{Backlog, NewSubmission};
use wakeups::Wakeups;

pub type Result<T> = sqlx::Result<T>;

pub struct Store {
    pool: Pool,
    pub wakeups: Wakeups,
    sqlite_file: Option<PathBuf>,
    /// When the database last refused a statement, and why.
    last_refusal: Mutex<Option<(Instant, String)>>,
}

enum Pool {
    Sqlite(sqlx::SqlitePool),
    Postgres(sqlx::PgPool),
}

impl Store {
    /// Fills in the two things that the databases spell differently. `{now}` is the database's
    /// own clock, so that those of the machines need not agree.
    fn spelt(&self, sql: &str) -> String {
        let (now, skip_locked) = match self.pool {
            Pool::Sqlite(_) => ("CAST(unixepoch('subsec') * 1000 AS BIGINT)", ""),
            Pool::Postgres(_) => {
                ("CAST(extract(epoch FROM now()) * 1000 AS BIGINT)", "FOR UPDATE SKIP LOCKED")
            }
        };
        sql.replace("{now}", now).replace("{skip_locked}", skip_locked)
    }

    pub async fn close(&self) {
        on_pool!(self, |pool| pool.close().await);
    }
}

fn millis(time: Duration) -> i64 {
    // Half the range, so that a time of day can be added.
    time.as_millis().min(i64::MAX as u128 / 2) as i64
}
