//! Tells those who wait that the queue has changed. A wakeup is only a hint: whoever waits also
//! looks at the database now and then, so one that is lost costs time and nothing else.

use std::time::Duration;

use sqlx::postgres::PgListener;
use tokio::sync::{Notify, broadcast};
use tokio::time::timeout;

use super::{Pool, Result, Store};

const LOOK_EVERY: Duration = Duration::from_millis(500);

pub struct Wakeups {
    queued: Notify,
    done: broadcast::Sender<String>,
}

/// Hears of the submissions that are finished after it was made.
pub struct DoneListener(broadcast::Receiver<String>);

impl Default for Wakeups {
    fn default() -> Self {
        Self { queued: Notify::new(), done: broadcast::Sender::new(1024) }
    }
}

impl Wakeups {
    pub(super) fn announce_queued(&self) {
        self.queued.notify_one();
    }

    pub(super) fn announce_done(&self, token: &str) {
        _ = self.done.send(token.to_owned());
    }

    /// Returns when it is worth looking for a submission to take.
    pub async fn queued(&self) {
        _ = timeout(LOOK_EVERY, self.queued.notified()).await;
    }

    pub fn listen_for_done(&self) -> DoneListener {
        DoneListener(self.done.subscribe())
    }
}

impl DoneListener {
    /// Returns when it is worth looking whether a submission with a wanted token is done.
    pub async fn wait(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let heard = async { while self.0.recv().await.is_ok_and(|token| !is_wanted(&token)) {} };
        _ = timeout(LOOK_EVERY, heard).await;
    }
}

impl Store {
    /// Passes on what other processes announce through PostgreSQL, for as long as it is polled.
    pub async fn relay_wakeups(&self) {
        let Pool::Postgres(pool) = &self.pool else { return };
        loop {
            // Those who use the database report that it is down.
            _ = self.relay_until_error(pool).await;
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    async fn relay_until_error(&self, pool: &sqlx::PgPool) -> Result<()> {
        let mut listener = PgListener::connect_with(pool).await?;
        listener.listen_all(["judge_queued", "judge_done"]).await?;
        loop {
            let notice = listener.recv().await?;
            match notice.channel() {
                "judge_done" => self.wakeups.announce_done(notice.payload()),
                _ => self.wakeups.announce_queued(),
            }
        }
    }
}
