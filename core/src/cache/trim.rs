//! Keeps the cache within its cap. A tally of its size is kept beside it, so that the entries are
//! listed only when some must go.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::{Cache, UNFINISHED};
use crate::file::lock_within;

impl Cache {
    pub(super) fn has_grown_by(&self, bytes: u64) {
        if self.growth.fetch_add(bytes, Ordering::Relaxed) + bytes > self.cap / 32 {
            _ = self.add_growth_to_tally();
        }
    }

    /// The tally errs on the high side, as it misses what was replaced or deleted.
    fn add_growth_to_tally(&self) -> io::Result<()> {
        let path = self.folder.with_extension("size");
        let mut tally =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // If this fails, the growth is added later or by no one, and the cache is a little over.
        lock_within(&tally, Duration::from_secs(2))?;
        let (mut known, growth) = ([0; 8], self.growth.swap(0, Ordering::Relaxed));
        let size =
            tally.read_exact(&mut known).map(|()| u64::from_le_bytes(known).saturating_add(growth));
        let size = size.ok().filter(|size| *size <= self.cap).map_or_else(|| self.trim(), Ok)?;
        tally.write_all_at(&size.to_le_bytes(), 0)
    }

    /// Drops the entries used least lately, to a little under the cap, so that a full cache is
    /// not listed by every run. Returns the size left.
    fn trim(&self) -> io::Result<u64> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            let used = metadata.modified()?;
            if !entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                entries.push((used, metadata.len(), entry.path()));
            } else if used.elapsed().is_ok_and(|age| age > Duration::from_secs(3600)) {
                _ = fs::remove_file(entry.path());
            }
        }
        entries.sort();
        let (mut met, mut kept, most) = (0, 0, self.cap / 16 * 15);
        for (_, size, path) in entries.into_iter().rev() {
            // One entry over the cap must not take all the others with it.
            met += if size > most { 0 } else { size };
            if met > most || size > most {
                _ = fs::remove_file(path);
            } else {
                kept = met;
            }
        }
        Ok(kept)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.growth.get_mut() > 0 {
            _ = self.add_growth_to_tally();
        }
    }
}
