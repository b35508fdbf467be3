//! The rule for TLE. A busy machine makes a program use more CPU time, so a run that is stopped at
//! its limit cannot tell a slow program from a slow spell. The run goes on into *overtime* instead:
//!
//! | under a limit of 1 s, it | is |
//! | --- | --- |
//! | is still running at 1.5 s, or sleeps through the idle limit | a plain TLE, which stands and may be stored |
//! | ends at 1.2 s, or was kept from a processor | a *close call*, which is run again and never stored |
//!
//! `engine/stakes.rs` says which close calls are worth the second run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{End, Limits, Usage};

/// Half of a very short limit is within the noise of a virtual machine.
const LEAST_OVERTIME: Duration = Duration::from_millis(100);

/// The CPU time past the limit at which a run is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overtime {
    pub cpu: Duration,
    pub unwinding: Option<Unwinding>,
}

/// Java takes several times as long to report a stack overflow as to reach it. A run that holds as
/// much memory as its `stack` may be doing that, and gets this much overtime.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unwinding {
    pub stack: u64,
    pub cpu: Duration,
}

impl Limits {
    /// The overtime after which a TLE is plain.
    pub fn usual_overtime(&self) -> Duration {
        (self.cpu / 2).max(LEAST_OVERTIME)
    }

    /// The CPU time at which to stop a run that has used `memory`.
    pub fn cpu_to_stop_at(&self, memory: u64) -> Duration {
        let unwinding = self.overtime.unwinding.filter(|unwinding| memory >= unwinding.stack);
        self.cpu + self.overtime.cpu.max(unwinding.map_or(Duration::ZERO, |own| own.cpu))
    }
}

impl Usage {
    /// For a run that got TLE: whether a quiet machine might have let it finish.
    pub fn is_close_call(&self, limits: &Limits) -> bool {
        let is_plainly_slow = self.cpu >= limits.cpu + limits.usual_overtime();
        let is_plainly_asleep = self.idle && !self.was_starved;
        !is_plainly_slow && !is_plainly_asleep
    }

    /// The usage to judge a run by. What it did in overtime must not change its verdict, as it would
    /// have been stopped. The exception is a crash whose message has one of the `stack_exhausted`
    /// words: the judge chose the large stack, so the time to unwind it is not held against it.
    pub fn in_regular_time(&self, limits: &Limits, stack_exhausted: &[String]) -> Self {
        let mut usage = self.clone();
        if self.cpu > limits.cpu {
            (usage.memory, usage.too_much_output) = (self.memory.min(limits.memory), false);
            match !self.stopped && self.crashed_saying(stack_exhausted) {
                true => usage.cpu = limits.cpu,
                false => usage.end = End::Exited(0),
            }
        }
        usage
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Verdict, failure};

    fn limits(ms: u64) -> Limits {
        Limits::new(Duration::from_millis(ms), 1000, 1000)
    }

    fn using(ms: u64) -> Usage {
        Usage { cpu: Duration::from_millis(ms), ..Usage::default() }
    }

    #[test]
    fn a_timeout_is_plain_only_well_past_the_limit_or_asleep_by_its_own_will() {
        let asleep = Usage { idle: true, ..using(1) };
        for (limit, usage, is_close_call) in [
            (1000, using(1001), true),
            (1000, using(1499), true),
            (1000, using(1500), false),
            (10, using(109), true),
            (10, using(110), false),
            (1000, asleep.clone(), false),
            (1000, Usage { was_starved: true, ..asleep }, true),
        ] {
            assert_eq!(usage.is_close_call(&limits(limit)), is_close_call, "{usage:?}");
        }
    }

    #[test]
    fn only_a_stack_overflow_in_overtime_changes_the_verdict() {
        let (limits, words) = (limits(1000), ["overflow".to_owned()]);
        let overflow = Usage { end: End::Exited(1), stderr: "overflow".into(), ..using(1400) };
        for (usage, verdict) in [
            (Usage { memory: 2000, too_much_output: true, ..using(1400) }, Verdict::TLE),
            (Usage { stderr: "other".into(), ..overflow.clone() }, Verdict::TLE),
            (Usage { end: End::Exited(0), ..overflow.clone() }, Verdict::TLE),
            (Usage { stopped: true, ..overflow.clone() }, Verdict::TLE),
            (overflow, Verdict::RE),
        ] {
            let judged = failure(&usage.in_regular_time(&limits, &words), &limits, &[]);
            assert_eq!(judged.unwrap().0, verdict, "{usage:?}");
        }
    }
}
