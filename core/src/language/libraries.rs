//! Notices a change to the libraries of a language, so that its programs are judged again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::cache::{Key, Stamp};

/// For each path. A row may open a whole installation, which is too much to look over on every run.
const MOST_ENTRIES: usize = 20_000;

#[derive(Debug, Serialize, Deserialize)]
pub struct Libraries {
    /// Each path, and how deep to look into it.
    roots: Vec<(PathBuf, usize)>,
    stamps: Key,
    /// The same on another machine with the same files, so that the two can share a cache.
    pub content: Key,
}

impl Libraries {
    /// In a folder of `packages` only the top counts, where the names hold the versions.
    pub fn read(named: Vec<PathBuf>, packages: Vec<PathBuf>) -> Self {
        let named = named.into_iter().map(|path| (path, usize::MAX));
        let roots: Vec<_> = named.chain(packages.into_iter().map(|path| (path, 1))).collect();
        // The stamps first, so that an edit made meanwhile is noticed next time.
        let stamps = digest(&roots, Stamp::at);
        let content = digest(&roots, Key::of_installed);
        Self { roots, stamps, content }
    }

    pub fn is_current(&self) -> bool {
        self.stamps == digest(&self.roots, Stamp::at)
    }
}

/// Of every name below the roots, and of what `describe` says of each regular file.
fn digest<T: Serialize>(roots: &[(PathBuf, usize)], describe: impl Fn(&Path) -> Option<T>) -> Key {
    let is_code = |entry: &walkdir::DirEntry| {
        !matches!(entry.file_name().to_str(), Some(".git" | "__pycache__"))
    };
    let entries = roots.iter().flat_map(|(root, depth)| {
        let walk = WalkDir::new(root).max_depth(*depth).follow_links(true).sort_by_file_name();
        walk.into_iter().filter_entry(is_code).take(MOST_ENTRIES).flatten()
    });
    let described = entries.map(|entry| {
        let description = entry.file_type().is_file().then(|| describe(entry.path())).flatten();
        (description, entry.into_path().into_os_string())
    });
    Key::of(&described.collect::<Vec<_>>())
}
