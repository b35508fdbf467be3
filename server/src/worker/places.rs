//! How many submissions a worker holds. They take turns at its `--workers` slots, so a short one
//! waits for a case of a long one, and not for all of it.

use crate::size::Size;
use crate::store::{Lease, Wanted};

#[derive(Clone, Copy, Default)]
pub struct Places {
    by_size: [u32; Size::ALL.len()],
    holds_a_retry: bool,
}

impl Places {
    pub fn taken(&self) -> u32 {
        self.by_size.iter().sum()
    }

    /// There are as many places of each size as there are slots. Of submissions that have failed
    /// before, one is held at a time: if one brings workers down, it costs each other a single try.
    pub fn wanted(&self, slots: u32) -> Option<Wanted> {
        let has_place = |size: &Size| self.by_size[*size as usize] < slots;
        let sizes: Vec<Size> = Size::ALL.into_iter().filter(has_place).collect();
        (!sizes.is_empty()).then_some(Wanted { sizes, takes_retries: !self.holds_a_retry })
    }

    pub fn take(&mut self, lease: &Lease) {
        self.by_size[lease.size as usize] += 1;
        self.holds_a_retry |= lease.tries > 1;
    }

    pub fn free(&mut self, lease: &Lease) {
        self.by_size[lease.size as usize] -= 1;
        self.holds_a_retry &= lease.tries == 1;
    }
}
