//! Sorts submissions by how long they may take, so that short ones do not queue behind long ones.

use std::time::Duration;

use judge::{Problem, Request};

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
    pub fn of(request: &Request, body_bytes: usize, problems: &[Problem]) -> Self {
        let stored = problems.iter().find(|problem| request.problem.as_ref() == Some(&problem.id));
        let (cases, usual_limit) = match stored {
            Some(problem) => {
                (problem.case_count, Duration::from_secs_f64(problem.time_limit_ms / 1e3))
            }
            None if request.tests.is_some() => (USUAL_TEST_COUNT, Request::DEFAULT_TIME_LIMIT),
            None => (request.cases.len(), Request::DEFAULT_TIME_LIMIT),
        };
        let limit = request.time_limit.unwrap_or(usual_limit);
        let each = request.idle_limit.unwrap_or(limit * 3 + Duration::from_secs(1)).max(limit);
        let unpacked_bytes: usize = request.files.values().map(|file| file.0.len()).sum();
        match each.as_secs_f64() * cases as f64 {
            _ if body_bytes.max(unpacked_bytes) as u64 > MIB => Self::Large,
            ..=30.0 => Self::Small,
            ..=300.0 => Self::Medium,
            _ => Self::Large,
        }
    }
}
