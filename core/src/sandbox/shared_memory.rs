//! Counts a command's shared anonymous mappings, such as Python's `mmap.mmap(-1, size)`.
//!
//! Their pages can be kept while they are resident in no process, and /proc does not tell how large
//! a mapping was before a part of it was unmapped. So a command that holds three of them is charged
//! for the three largest that it has asked for.

#[derive(Default)]
pub struct SharedMemory {
    /// The largest first.
    sizes: Vec<u64>,
}

impl SharedMemory {
    pub fn is_unused(&self) -> bool {
        self.sizes.is_empty()
    }

    pub fn note_request(&mut self, bytes: u64) {
        self.sizes.insert(self.sizes.partition_point(|&size| size >= bytes), bytes);
    }

    pub fn bytes_in(&self, mappings: usize) -> u64 {
        self.sizes.iter().take(mappings).fold(0, |sum, &size| sum.saturating_add(size))
    }
}
