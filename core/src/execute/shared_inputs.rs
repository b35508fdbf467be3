//! Large inputs are copied into memory once, for all the programs that read them.

use std::collections::HashMap;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use crate::cache::Stamp;
use crate::error::{Context, Result};
use crate::file::rewound;
use crate::sandbox::sealed_copy;
use crate::units::{GIB, KIB, MIB};

/// A smaller input is read and written in less time than the kernel takes to set up a copy.
const TINY: u64 = 16 * KIB;
/// A smaller input is copied in less time than a program takes to start.
const SMALLEST: u64 = MIB;
/// Each copy is an open file.
const MOST_COPIES: usize = 256;
/// For the copies of all problems together. Past this, an input is copied for each run. None is dropped to make
/// room, as each solution meets the inputs in the same order.
const MOST_BYTES: u64 = GIB;
static BYTES_HELD: AtomicU64 = AtomicU64::new(0);

type SharedCopy = Arc<OnceLock<Result<File>>>;

/// The copies of one problem's inputs.
#[derive(Default)]
pub struct SharedInputs {
    /// Several programs are to be judged, so a copy is worth keeping.
    pub is_wanted: AtomicBool,
    copies: Mutex<HashMap<Stamp, SharedCopy>>,
}

impl SharedInputs {
    /// A sealed copy of a case's input, with a position of its own at the start.
    pub fn standard_input(&self, input: &File) -> Result<File> {
        let about = input.metadata().trying_to("measure an input")?;
        if about.len() < TINY {
            let mut bytes = vec![0; about.len() as usize];
            input.read_exact_at(&mut bytes, 0).trying_to("read an input")?;
            return sealed_copy(&bytes[..]);
        }
        let Some(copy) = Stamp::settled(&about).and_then(|stamp| self.slot(stamp)) else {
            return sealed_copy(rewound(input)?);
        };
        let copy =
            copy.get_or_init(|| sealed_copy(rewound(input)?)).as_ref().map_err(Clone::clone)?;
        File::open(format!("/proc/self/fd/{}", copy.as_raw_fd()))
            .trying_to("open a program's input")
    }

    fn slot(&self, stamp: Stamp) -> Option<SharedCopy> {
        if stamp.length < SMALLEST || !self.is_wanted.load(Ordering::Relaxed) {
            return None;
        }
        let mut copies = self.copies.lock().unwrap();
        if !copies.contains_key(&stamp) {
            let grown = |held: u64| {
                Some(held + stamp.length)
                    .filter(|held| *held <= MOST_BYTES && copies.len() < MOST_COPIES)
            };
            BYTES_HELD.fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown).ok()?;
        }
        Some(copies.entry(stamp).or_default().clone())
    }
}

impl Drop for SharedInputs {
    fn drop(&mut self) {
        let held = self.copies.get_mut().unwrap().keys().map(|stamp| stamp.length).sum();
        BYTES_HELD.fetch_sub(held, Ordering::Relaxed);
    }
}
