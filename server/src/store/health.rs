//! Whether the database works. One on a full disk still answers, and only refuses to store.

use std::io;
use std::time::{Duration, Instant};

use super::{Result, Store};
use crate::caps::MIB;

/// A connection that is cut off in silence would otherwise be waited on for a quarter of an hour.
const LONGEST_STATEMENT: Duration = Duration::from_secs(60);
/// Longer than a worker's pause between two tries to store a result.
const REFUSAL_COUNTS_FOR: Duration = Duration::from_secs(5);

impl Store {
    /// Every statement is run through this.
    pub(super) async fn watched<T>(&self, statement: impl Future<Output = Result<T>>) -> Result<T> {
        let done = tokio::time::timeout(LONGEST_STATEMENT, statement).await;
        let done = done.map_err(|_| io::Error::from(io::ErrorKind::TimedOut))?;
        if let Err(refusal @ sqlx::Error::Database(_)) = &done {
            *self.last_refusal.lock().unwrap() = Some((Instant::now(), explained(refusal)));
        }
        done
    }

    pub async fn ping(&self) -> Result<()> {
        execute!(self, "SELECT 1 FROM submissions LIMIT 1").map(drop)
    }

    /// Why a submission or a result might not be stored now.
    pub fn trouble(&self) -> Option<String> {
        let disk = self.sqlite_file.as_ref().and_then(|file| rustix::fs::statvfs(file).ok());
        if disk.is_some_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < MIB) {
            return Some("the database's disk is full".into());
        }
        let (time, why) = self.last_refusal.lock().unwrap().clone()?;
        (time.elapsed() < REFUSAL_COUNTS_FOR).then_some(why)
    }
}

/// For a client. The cause of a failed connection may name a host or a user, and is only logged.
pub fn explained(error: &sqlx::Error) -> String {
    match error {
        sqlx::Error::Database(refusal) => format!("the database refuses: {}", refusal.message()),
        _ => "the database does not answer; try again".into(),
    }
}
