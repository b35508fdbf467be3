//! Sorts submissions by how long they may take, so that short ones do not queue behind long ones.

use judge::{Demand, Request};

use crate::caps::MIB;

/// Unit tests are counted only when they are judged.
const USUAL_TEST_COUNT: usize = 10;

/// A worker has places for submissions of each size. The database stores the number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Small = 0,
    Medium = 1,
    Large = 2,
}

impl Size {
    pub const ALL: [Self; 3] = [Self::Small, Self::Medium, Self::Large];

    /// By the time that it takes if every case sleeps until it is stopped. One that takes much
    /// memory is large too, so that a worker holds few of those.
    pub fn of(request: &Request, demand: &Demand, body_bytes: usize) -> Self {
        let each_ms = demand.limits.idle_limit_ms.max(demand.limits.time_limit_ms);
        let cases = demand.case_count.unwrap_or(USUAL_TEST_COUNT);
        let unpacked_bytes: usize = request.files.values().map(|file| file.0.len()).sum();
        match each_ms / 1000.0 * cases as f64 {
            _ if body_bytes.max(unpacked_bytes) as u64 > MIB => Self::Large,
            ..=30.0 => Self::Small,
            ..=300.0 => Self::Medium,
            _ => Self::Large,
        }
    }
}
