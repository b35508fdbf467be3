//! Cache keys, which are digests of content, and stamps, which only notice a change.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; blake3::OUT_LEN]);

impl Key {
    /// The encoding gives each string and list its length, so no two values of a type run together.
    pub fn of(parts: &impl Serialize) -> Self {
        Self::of_bytes(
            &postcard::to_stdvec(parts)
                .expect("keys hold no paths, and no lists of unknown length"),
        )
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    /// Leaves the file's position alone.
    pub fn of_file(file: &File, length: u64) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        let mut chunk = vec![0; length.min(128 * 1024) as usize];
        while hasher.count() < length {
            match file.read_at(&mut chunk, hasher.count())? {
                0 => break,
                read => hasher.update(&chunk[..read]),
            };
        }
        Ok(Self(hasher.finalize().into()))
    }

    /// This very build of the judge: a version number would miss builds between releases.
    pub fn of_judge() -> Option<Self> {
        static JUDGE: OnceLock<Option<Key>> = OnceLock::new();
        *JUDGE.get_or_init(|| {
            let program = File::open("/proc/self/exe").ok()?;
            Self::of_file(&program, program.metadata().ok()?.len()).ok()
        })
    }

    pub(super) fn bytes(&self) -> &[u8; blake3::OUT_LEN] {
        &self.0
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(formatter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    inode: (u64, u64),
    pub length: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self {
            inode: (file.dev(), file.ino()),
            length: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
            changed: (file.ctime(), file.ctime_nsec()),
        }
    }

    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }

    /// The part that a copy of the file keeps.
    pub fn portable(&self) -> (u64, i64) {
        (self.length, self.modified.0)
    }
}

/// Digests of test data. A large file is read once in a run, however many solutions meet it.
#[derive(Default)]
pub struct Digests(Mutex<HashMap<Stamp, Key>>);

impl Digests {
    const WORTH_REMEMBERING: u64 = 64 * 1024;
    const MOST: usize = 50_000;

    pub fn of(&self, file: &File, stamp: Stamp) -> io::Result<Key> {
        if stamp.length < Self::WORTH_REMEMBERING {
            return Key::of_file(file, stamp.length);
        }
        if let Some(known) = self.0.lock().unwrap().get(&stamp) {
            return Ok(*known);
        }
        let key = Key::of_file(file, stamp.length)?;
        let mut known = self.0.lock().unwrap();
        if known.len() >= Self::MOST {
            known.clear();
        }
        known.insert(stamp, key);
        Ok(key)
    }
}
