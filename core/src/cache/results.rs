//! Many small results in one cache entry: a file for each case would cost more than the case.
//!
//! Each result is appended by one write as soon as it is known, so a judge that is killed loses
//! none, and two judges can share the entry. A later record replaces an earlier one of its key.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, Key, Stamp};

/// How many results an entry keeps besides those that its last run used.
const SPARE_RESULTS: usize = 5000;
const CHECKSUM_BYTES: usize = 8;

pub struct ResultCache {
    cache: Arc<Cache>,
    key: Key,
    /// Otherwise results are only left for later runs.
    is_read: bool,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    /// As JSON, which is the most compact they get, and with whether this run used it.
    results: HashMap<Key, (String, bool)>,
    /// In the file, replaced ones too.
    records: usize,
    file: Option<File>,
}

impl ResultCache {
    /// `subject` is all that the results depend on besides their own keys and the judge's build.
    pub fn open(cache: &Arc<Cache>, subject: Key, is_read: bool) -> Self {
        let key = Key::of(&("results", cache.key_of_judge(), subject));
        let mut bytes = Vec::new();
        if let Ok(mut file) = File::open(cache.path(key)) {
            _ = file.read_to_end(&mut bytes).and_then(|_| file.set_modified(SystemTime::now()));
        }
        let log = Log::read(key, &bytes).unwrap_or_else(|| {
            _ = std::fs::remove_file(cache.path(key));
            Log::default()
        });
        Self { cache: cache.clone(), key, is_read, log: Mutex::new(log) }
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let mut log = self.log.lock().unwrap();
        let (result, used) = log.results.get_mut(&key).filter(|_| self.is_read)?;
        *used = true;
        serde_json::from_str(result).ok()
    }

    /// With `None`, forgets what was known.
    pub fn set(&self, key: Key, result: Option<&impl Serialize>) {
        let encoded = result.and_then(|result| serde_json::to_string(result).ok());
        let record = record(self.key, key, encoded.as_deref());
        let mut log = self.log.lock().unwrap();
        if !log.change(key, encoded, true) {
            return;
        }
        if log.file.is_none() {
            let open = || File::options().append(true).create(true).open(self.cache.path(self.key));
            log.file = self.cache.make_folder().and_then(|()| open()).ok();
        }
        if log.file.as_ref().is_some_and(|mut file| file.write_all(&record).is_ok()) {
            drop(log);
            self.cache.has_grown_by(record.len() as u64);
        }
    }
}

impl Cache {
    /// This very build of the judge: a version number would miss builds between releases. If it
    /// cannot be read, no other run has the same key.
    fn key_of_judge(&self) -> Key {
        static JUDGE: OnceLock<Key> = OnceLock::new();
        let digest = |program: File| {
            let stamp = Key::of(&("judge", Stamp::of(&program, None).ok()?));
            let read = || Key::of_file(&program).ok().inspect(|own| self.store(stamp, own));
            self.load(stamp).or_else(read)
        };
        let known = || File::open("/proc/self/exe").ok().and_then(digest);
        *JUDGE.get_or_init(|| known().unwrap_or_else(|| Key::of(&SystemTime::now())))
    }
}

impl Log {
    /// `None` if it is damaged anywhere.
    fn read(entry: Key, mut bytes: &[u8]) -> Option<Self> {
        let mut log = Self::default();
        while !bytes.is_empty() {
            let ((key, result), rest): ((Key, Option<String>), _) =
                postcard::take_from_bytes(bytes).ok()?;
            let sum = checksum(entry, &bytes[..bytes.len() - rest.len()]);
            bytes = rest.strip_prefix(&sum)?;
            log.change(key, result, false);
        }
        Some(log)
    }

    /// Whether that takes a record.
    fn change(&mut self, key: Key, result: Option<String>, is_used: bool) -> bool {
        let is_change = result.is_some() | self.results.remove(&key).is_some();
        self.results.extend(result.map(|result| (key, (result, is_used))));
        self.records += usize::from(is_change);
        is_change
    }
}

impl Drop for ResultCache {
    /// Writes the entry anew once most of it is dead.
    fn drop(&mut self) {
        let Log { results, records, file: Some(_) } = &*self.log.get_mut().unwrap() else { return };
        let having = |wanted: bool| results.iter().filter(move |(_, (_, used))| *used == wanted);
        let kept = || having(true).chain(having(false).take(SPARE_RESULTS));
        if *records > 2 * kept().count() {
            let records =
                kept().flat_map(|(key, (result, _))| record(self.key, *key, Some(result)));
            let bytes: Vec<u8> = records.collect();
            _ = self.cache.replace(self.key, |file| file.write_all(&bytes));
        }
    }
}

fn record(entry: Key, key: Key, result: Option<&str>) -> Vec<u8> {
    let mut record = postcard::to_stdvec(&(key, result)).expect("plain data");
    record.extend(checksum(entry, &record));
    record
}

fn checksum(entry: Key, record: &[u8]) -> [u8; CHECKSUM_BYTES] {
    *blake3::keyed_hash(entry.bytes(), record).as_bytes().first_chunk().expect("a hash is longer")
}
