//! The workers that are alive. A server that judges nothing itself learns the languages from them.

use std::collections::BTreeMap;
use std::time::Duration;

use judge::Language;

use super::{Result, Store, millis};

impl Store {
    /// Says that a worker is there for the next `length`.
    pub async fn register_worker(
        &self,
        name: &str,
        slots: u32,
        languages: &[Language],
        length: Duration,
    ) -> Result<()> {
        let sql = "INSERT INTO workers (name, slots, languages, alive_until)
                   VALUES ($1, $2, $3, {now} + $4) ON CONFLICT (name) DO UPDATE
                   SET languages = excluded.languages, alive_until = excluded.alive_until";
        let languages = crate::to_json(&languages);
        execute!(self, sql, name, i64::from(slots), &languages, millis(length)).map(drop)
    }

    pub async fn remove_worker(&self, name: &str) -> Result<()> {
        execute!(self, "DELETE FROM workers WHERE name = $1", name).map(drop)
    }

    /// How many submissions they can judge at once.
    pub async fn worker_slots(&self) -> Result<i64> {
        let rows: Vec<(i64,)> = rows!(self, "SELECT slots FROM workers WHERE alive_until > {now}")?;
        Ok(rows.iter().map(|(slots,)| slots).sum())
    }

    /// Those that any of them has, by name.
    pub async fn languages(&self) -> Result<Vec<Language>> {
        let rows: Vec<(String,)> =
            rows!(self, "SELECT languages FROM workers WHERE alive_until > {now} ORDER BY name")?;
        let mut by_name = BTreeMap::new();
        for (languages,) in rows {
            let languages: Vec<Language> = serde_json::from_str(&languages)
                .map_err(|cause| sqlx::Error::Decode(cause.into()))?;
            by_name.extend(languages.into_iter().map(|language| (language.name.clone(), language)));
        }
        Ok(by_name.into_values().collect())
    }
}
