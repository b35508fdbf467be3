//! Many small results in one cache entry: a file for each case would cost more than the case.

use std::collections::HashMap;
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, Key};

/// How many results a ledger keeps besides those that its last run used.
const SPARE_RESULTS: usize = 5000;

/// Results stay encoded, which is the most compact they get. Saved when dropped.
pub struct Ledger<'a> {
    cache: &'a Cache,
    key: Key,
    pages: Mutex<Pages>,
}

#[derive(Default)]
struct Pages {
    /// With whether this run used it.
    results: HashMap<Key, (String, bool)>,
    changed: bool,
}

impl<'a> Ledger<'a> {
    /// `subject` is all that the results depend on besides their own keys and the judge's build.
    pub fn open(cache: &'a Cache, subject: &impl Serialize) -> Option<Self> {
        let key = Key::of(&("ledger", Key::of_judge()?, subject));
        let stored: Vec<(Key, String)> = cache.load(key).unwrap_or_default();
        let results = stored.into_iter().map(|(key, result)| (key, (result, false))).collect();
        Some(Self { cache, key, pages: Mutex::new(Pages { results, changed: false }) })
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let mut pages = self.pages.lock().unwrap();
        let (result, used) = pages.results.get_mut(&key)?;
        *used = true;
        serde_json::from_str(result).ok()
    }

    /// With `None`, forgets what was known.
    pub fn set(&self, key: Key, result: Option<&impl Serialize>) {
        let encoded = result.and_then(|result| serde_json::to_string(result).ok());
        let mut pages = self.pages.lock().unwrap();
        pages.changed |= match encoded {
            Some(encoded) => {
                pages.results.insert(key, (encoded, true));
                true
            }
            None => pages.results.remove(&key).is_some(),
        };
    }
}

impl Drop for Ledger<'_> {
    fn drop(&mut self) {
        let Pages { results, changed: true } = self.pages.get_mut().unwrap() else { return };
        let having = |wanted: bool| {
            results
                .iter()
                .filter(move |(_, (_, used))| *used == wanted)
                .map(|(key, (result, _))| (key, result))
        };
        let kept: Vec<_> = having(true).chain(having(false).take(SPARE_RESULTS)).collect();
        self.cache.store(self.key, &kept);
    }
}
