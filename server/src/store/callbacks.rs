//! The callbacks that are due. They wait in the database, so that they outlast a restart.

use std::time::Duration;

use super::{Result, Store, millis};

pub struct Callback {
    pub token: String,
    pub url: String,
    /// From 1.
    pub tries: i64,
}

impl Store {
    /// Takes one, which is due again after `pause` unless it is cleared.
    pub async fn take_callback(&self, pause: Duration) -> Result<Option<Callback>> {
        let mut rows: Vec<(_, _, _)> = rows!(
            self,
            "UPDATE submissions SET callback_tries = callback_tries + 1, callback_at = {now} + $1
             WHERE id = (SELECT id FROM submissions
                         WHERE callback_url IS NOT NULL AND callback_at <= {now} AND status = 'done'
                         ORDER BY callback_at LIMIT 1 {skip_locked})
             RETURNING token, callback_url, callback_tries",
            millis(pause),
        )?;
        Ok(rows.pop().map(|(token, url, tries)| Callback { token, url, tries }))
    }

    pub async fn clear_callback(&self, token: &str) -> Result<()> {
        execute!(self, "UPDATE submissions SET callback_url = NULL WHERE token = $1", token)
            .map(drop)
    }
}
