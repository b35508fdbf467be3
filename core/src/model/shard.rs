//! How the (solution, case) jobs are dealt to shards. `merge` deals them back, so stored shards
//! depend on the rule.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

/// What the shards of one run have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlanSummary {
    /// Of the content of the sources, the cases and the rules: no path or toolchain is in it.
    pub digest: String,
    pub fail_fast: bool,
}

impl Shard {
    pub const MOST: usize = 100_000;

    pub fn is_sound(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= Self::MOST
    }

    /// Whether a run with this `--shard` judges every case.
    pub fn is_whole(shard: Option<Self>) -> bool {
        shard.is_none_or(|shard| shard.count == 1)
    }

    pub fn holds(self, job: usize) -> bool {
        Self::place_of(job, self.count) == self.index - 1
    }

    /// Which of `count` shards has a job, from 0. Each round gives every shard one job, but starts
    /// at another: else, with 10 cases and 5 shards, one shard would get everyone's slowest case.
    pub fn place_of(job: usize, count: usize) -> usize {
        let mut round = (job / count) as u64;
        for _ in 0..2 {
            round = round.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            round ^= round >> 32;
        }
        (job % count + (round % count as u64) as usize) % count
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(jobs: impl Iterator<Item = usize>, count: usize) -> (usize, usize) {
        let mut shares = vec![0; count];
        jobs.for_each(|job| shares[Shard::place_of(job, count)] += 1);
        (*shares.iter().min().unwrap(), *shares.iter().max().unwrap())
    }

    #[test]
    fn shares_differ_by_one_job_at_most() {
        for (jobs, count) in (0..200).flat_map(|jobs| (1..20).map(move |count| (jobs, count))) {
            let (least, most) = shares(0..jobs, count);
            assert!(most - least <= 1, "{jobs} jobs in {count} shards");
        }
    }

    #[test]
    fn the_last_case_of_a_class_is_spread_over_the_shards() {
        for (cases, count) in [(10, 2), (10, 5), (100, 4), (100, 10), (64, 8)] {
            let (_, most) = shares((1..=200).map(|solution| solution * cases - 1), count);
            assert!(most < 200 / count * 7 / 4, "{most} of {cases} cases in {count} shards");
        }
    }
}
