//! What one run leaves for the next: toolchains found, compiled programs and results.
//!
//! An entry is one file, named by its key, written whole by a rename and ending in a checksum. So
//! judges can share the cache, and a damaged or deleted entry is only a miss. So is a failed write.

mod key;
mod results;
mod stamp;
mod trim;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use key::Key;
pub use results::ResultCache;
pub use stamp::{Digests, Stamp};

use crate::error::{Context, Result, refuse};
use crate::units::{GIB, parse_size};

const CHECKSUM_BYTES: u64 = blake3::OUT_LEN as u64;
const UNFINISHED: &str = "unfinished-";

pub struct Cache {
    folder: PathBuf,
    cap: u64,
    /// Bytes written that the tally does not have yet.
    growth: AtomicU64,
}

impl Cache {
    pub fn open() -> Result<Self> {
        let chosen = std::env::var_os("JUDGE_CACHE_DIR").filter(|folder| !folder.is_empty());
        let usual = || Some(dirs::cache_dir()?.join("judge"));
        let Some(root) = chosen.map(PathBuf::from).or_else(usual) else {
            refuse!("there is no home folder for the cache; set JUDGE_CACHE_DIR");
        };
        // A folder of our own, so that trimming never meets a user's file.
        let folder = std::path::absolute(&root).unwrap_or(root).join("entries-1");
        let cap = match std::env::var("JUDGE_CACHE_SIZE") {
            Ok(size) => parse_size(&size).at("JUDGE_CACHE_SIZE")?,
            Err(_) => default_cap(&folder),
        };
        Ok(Self { folder, cap, growth: AtomicU64::new(0) })
    }

    pub fn folder(&self) -> &std::path::Path {
        &self.folder
    }

    pub fn cap(&self) -> u64 {
        self.cap
    }

    pub fn load<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        postcard::from_bytes(&self.load_bytes(key)?).ok()
    }

    pub fn store(&self, key: Key, value: &impl Serialize) {
        if let Ok(bytes) = postcard::to_stdvec(value) {
            self.store_bytes(key, &bytes[..]);
        }
    }

    pub fn load_bytes(&self, key: Key) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.verify(key, &mut bytes).ok()?.then_some(bytes)
    }

    /// The file of a sound entry, for a tool that does not mind the checksum at its end.
    pub fn sound_file(&self, key: Key) -> Option<PathBuf> {
        self.verify(key, &mut io::sink()).ok()?.then(|| self.path(key))
    }

    pub fn store_bytes(&self, key: Key, content: impl Read) {
        _ = self.replace(key, |file| {
            let checksum = copy_summing(key, content, file)?;
            file.write_all(checksum.as_bytes())
        });
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(key.to_string())
    }

    fn make_folder(&self) -> io::Result<()> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)
    }

    fn replace(&self, key: Key, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        self.make_folder()?;
        let mut draft = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.folder)?;
        write(draft.as_file_mut())?;
        self.has_grown_by(draft.persist(self.path(key))?.metadata()?.len());
        Ok(())
    }

    /// Copies an entry's content, and says whether it was sound.
    fn verify(&self, key: Key, content: &mut impl Write) -> io::Result<bool> {
        let mut file = File::open(self.path(key))?;
        let length = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
        let checksum = copy_summing(key, (&file).take(length), content)?;
        let mut stored = [0; blake3::OUT_LEN];
        file.read_exact(&mut stored)?;
        // The modification time is when the entry was last used.
        _ = file.set_modified(SystemTime::now());
        Ok(checksum == stored)
    }
}

/// A tenth of the disk, within bounds. A static C++ program takes 1.7 MiB, so 8 GiB hold a term's
/// work of a large class, which would otherwise push out its own first programs.
fn default_cap(folder: &std::path::Path) -> u64 {
    let disk = folder.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok());
    disk.map_or(0, |disk| disk.f_blocks.saturating_mul(disk.f_frsize) / 10 / GIB).clamp(1, 8) * GIB
}

/// The sum covers the key too, so an entry under another's name is damaged.
fn copy_summing(key: Key, mut from: impl Read, to: &mut impl Write) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new_keyed(key.bytes());
    let mut chunk = vec![0; 64 * 1024];
    while let length @ 1.. = from.read(&mut chunk)? {
        to.write_all(&chunk[..length])?;
        hasher.update(&chunk[..length]);
    }
    Ok(hasher.finalize())
}
