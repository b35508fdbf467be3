//! Notices that a file has changed, without reading it where its times can be trusted.
//!
//! File times move in steps: every 4 ms before Linux 6.13, and every 2 s on FAT. A second write in
//! the same step, or a new file on the same inode, leaves them as they were. So the stamp of a file
//! that has changed lately also holds a digest of its content.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Mutex;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::Key;
use crate::error::{Context, Result};
use crate::units::{KIB, MIB};

/// After this many whole seconds, the coarsest clock has moved on.
const SECONDS_TO_SETTLE: i64 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    /// With its device.
    pub inode: (u64, u64),
    pub length: u64,
    modified: (i64, i64),
    changed: (i64, i64),
    recent_content: Option<Key>,
}

impl Stamp {
    /// `about` saves asking the kernel again.
    pub fn of(file: &File, about: Option<Metadata>) -> io::Result<Self> {
        let about = about.map_or_else(|| file.metadata(), Ok)?;
        let with_content = || {
            let recent_content = Some(Key::of_start(file, about.len())?);
            Ok(Self { recent_content, ..Self::unread(&about) })
        };
        Self::settled(&about).map_or_else(with_content, Ok)
    }

    /// `None` unless there is a regular file.
    pub fn at(path: &Path) -> Option<Self> {
        let about = path.metadata().ok().filter(Metadata::is_file)?;
        Self::settled(&about).or_else(|| Self::of(&File::open(path).ok()?, None).ok())
    }

    /// `None` while another change could leave the file's times as they are.
    pub fn settled(about: &Metadata) -> Option<Self> {
        let now = UNIX_EPOCH.elapsed().ok()?.as_secs() as i64;
        (about.ctime() + SECONDS_TO_SETTLE <= now).then(|| Self::unread(about))
    }

    fn unread(about: &Metadata) -> Self {
        Self {
            inode: (about.dev(), about.ino()),
            length: about.len(),
            modified: (about.mtime(), about.mtime_nsec()),
            changed: (about.ctime(), about.ctime_nsec()),
            recent_content: None,
        }
    }

    /// Whether the file is still as it was. A new stamp would also differ for the file's age alone.
    pub fn describes(&self, file: &File) -> bool {
        let has_content =
            |content| Key::of_start(file, self.length).is_ok_and(|now| now == content);
        let has_times = |about| Self::unread(&about) == Self { recent_content: None, ..*self };
        file.metadata().is_ok_and(has_times) && self.recent_content.is_none_or(has_content)
    }

    /// The same, for what `at` gave.
    pub fn still_holds(stamp: Option<Self>, path: &Path) -> bool {
        Self::at(path) == stamp
            || stamp.is_some_and(|stamp| File::open(path).is_ok_and(|file| stamp.describes(&file)))
    }
}

impl Key {
    /// Of a tool or a library, the same on any machine that has a copy. A large one that has not
    /// changed lately goes by its size and date.
    pub fn of_installed(path: &Path) -> Option<Self> {
        match Stamp::at(path)? {
            Stamp { recent_content: Some(content), .. } => Some(content),
            Stamp { length, modified, .. } if length > 4 * MIB => {
                Some(Self::of(&(length, modified)))
            }
            Stamp { length, .. } => Self::of_start(&File::open(path).ok()?, length).ok(),
        }
    }
}

/// Digests of test data. A large file is read once in a run, however many solutions meet it.
#[derive(Default)]
pub struct Digests(Mutex<HashMap<Stamp, Key>>);

impl Digests {
    const WORTH_REMEMBERING: u64 = 64 * KIB;
    const MOST: usize = 50_000;

    pub fn at(&self, path: &Path) -> Result<Key> {
        File::open(path).and_then(|file| self.of(&file, Stamp::of(&file, None)?)).reading(path)
    }

    pub fn of(&self, file: &File, stamp: Stamp) -> io::Result<Key> {
        if let Some(content) = stamp.recent_content {
            return Ok(content);
        }
        if stamp.length < Self::WORTH_REMEMBERING {
            return Key::of_start(file, stamp.length);
        }
        if let Some(known) = self.0.lock().unwrap().get(&stamp) {
            return Ok(*known);
        }
        let key = Key::of_start(file, stamp.length)?;
        let mut known = self.0.lock().unwrap();
        if known.len() >= Self::MOST {
            known.clear();
        }
        known.insert(stamp, key);
        Ok(key)
    }
}
