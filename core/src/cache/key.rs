//! Cache keys, which are digests of content.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; blake3::OUT_LEN]);

impl Key {
    /// The encoding gives each string and list its length, so no two values of a type run together.
    pub fn of(parts: &impl Serialize) -> Self {
        let bytes = postcard::to_extend(parts, Vec::with_capacity(256));
        Self::of_bytes(&bytes.expect("keys hold no paths, and no lists of unknown length"))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    /// Leaves the file's position alone.
    pub fn of_file(file: &File) -> io::Result<Self> {
        Self::of_start(file, file.metadata()?.len())
    }

    pub(super) fn of_start(file: &File, length: u64) -> io::Result<Self> {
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

    pub(super) fn bytes(&self) -> &[u8; blake3::OUT_LEN] {
        &self.0
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(formatter)
    }
}
