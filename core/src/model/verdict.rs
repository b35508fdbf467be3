//! The one place where usage, limits and a checker's outcome become a verdict.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{End, Limits, MAX_TASKS, Outcome, Ruling, Usage};
use crate::units::{KIB, show_size, show_time};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[allow(clippy::upper_case_acronyms)]
pub enum Verdict {
    /// Accepted.
    AC,
    /// Wrong answer.
    WA,
    /// Partial score.
    PA,
    /// Time limit exceeded.
    TLE,
    /// Memory limit exceeded.
    MLE,
    /// Output limit exceeded.
    OLE,
    /// Run-time error.
    RE,
    /// Compile error.
    CE,
    /// The judge or a checker failed.
    #[default]
    JE,
}

impl Verdict {
    pub(crate) fn earns_points(self) -> bool {
        matches!(self, Self::AC | Self::PA)
    }

    /// The verdict of a run that kept its limits.
    pub(crate) fn of(ruling: Ruling) -> Self {
        match ruling {
            Ruling::Accepted => Self::AC,
            Ruling::Partial(_) => Self::PA,
            Ruling::Wrong => Self::WA,
            Ruling::Failed => Self::JE,
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}"))
    }
}

#[derive(Debug, PartialEq)]
pub struct Decision {
    pub verdict: Verdict,
    /// Of the case's points, from 0 to 1.
    pub share: f64,
    pub message: String,
}

/// `outcome` counts only if the run kept every limit and exited with 0. `heap_exhausted` is what
/// the language's runtime prints when its heap, which the judge sized, is full.
pub fn decide(
    usage: &Usage,
    limits: &Limits,
    heap_exhausted: &[String],
    outcome: &Outcome,
) -> Decision {
    let (verdict, share, message) = match failure(usage, limits, heap_exhausted) {
        Some((verdict, message)) => (verdict, 0.0, message),
        // A thread that runs out of heap may die alone, and the program then end well with no answer.
        None if outcome.ruling == Ruling::Wrong && usage.said(heap_exhausted) => {
            (Verdict::MLE, 0.0, out_of_heap(limits))
        }
        None => (Verdict::of(outcome.ruling), outcome.ruling.share(), outcome.message.clone()),
    };
    match &usage.machine_fault {
        Some(cause) if verdict != Verdict::AC => {
            Decision { verdict: Verdict::JE, share: 0.0, message: cause.clone() }
        }
        _ => Decision { verdict, share, message },
    }
}

/// The first broken limit in the order MLE, OLE, TLE, RE. A signal alone never shows that a limit
/// was broken: a program can raise any signal itself.
pub fn failure(
    usage: &Usage,
    limits: &Limits,
    heap_exhausted: &[String],
) -> Option<(Verdict, String)> {
    Some(if usage.memory > limits.memory {
        let (used, limit) = (usage.memory / KIB, limits.memory / KIB);
        (Verdict::MLE, format!("used {used} KiB of memory; the limit is {limit} KiB"))
    } else if usage.crashed_saying(heap_exhausted) {
        (Verdict::MLE, out_of_heap(limits))
    } else if usage.too_much_output {
        (
            Verdict::OLE,
            format!(
                "wrote more than the limit of {}, or thousands of files",
                show_size(limits.output)
            ),
        )
    } else if usage.cpu > limits.cpu {
        (Verdict::TLE, format!("used more than the limit of {} of CPU time", show_time(limits.cpu)))
    } else if usage.idle {
        let (wall, cpu) = (show_time(usage.wall), show_time(usage.cpu));
        (
            Verdict::TLE,
            format!("was idle: stopped after {wall} on the clock, having used {cpu} of CPU time"),
        )
    } else if usage.too_many_tasks {
        (Verdict::RE, format!("started more than {MAX_TASKS} threads or processes"))
    } else {
        match usage.end {
            End::Exited(0) => return None,
            End::Exited(code) => (Verdict::RE, format!("ended with exit code {code}")),
            End::Signaled(signal) => (Verdict::RE, describe_signal(signal)),
        }
    })
}

fn out_of_heap(limits: &Limits) -> String {
    format!("ran out of heap within the limit of {}", show_size(limits.memory))
}

/// Why a program of the jury gave no answer: it broke a limit, or a signal ended it.
pub fn breakdown(usage: &Usage, limits: &Limits) -> Option<String> {
    let exited = matches!(usage.end, End::Exited(_));
    let forgiving = Usage { end: if exited { End::Exited(0) } else { usage.end }, ..usage.clone() };
    failure(&forgiving, limits, &[]).map(|(_, message)| message)
}

fn describe_signal(signal: i32) -> String {
    let meaning = match signal {
        libc::SIGSEGV => "segmentation fault, a bad memory access or a stack overflow",
        libc::SIGABRT => "aborted, as after a failed assertion or an uncaught exception",
        libc::SIGFPE => "arithmetic error, such as a division by zero",
        libc::SIGBUS => "bus error, a bad memory access",
        libc::SIGILL | libc::SIGTRAP => {
            "illegal instruction, often a function that returns no value"
        }
        libc::SIGSYS => "forbidden system call",
        libc::SIGPIPE => "wrote to a closed pipe",
        _ => "killed",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("ended by signal {signal} ({name}): {meaning}"),
        None => format!("ended by signal {signal}: {meaning}"),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn limits_count_in_order_and_only_when_passed() {
        let limits = Limits::new(Duration::from_secs(1), 1000, 1000);
        let mut usage = Usage {
            end: End::Signaled(libc::SIGXCPU),
            cpu: limits.cpu * 2,
            wall: limits.cpu * 2,
            memory: 1001,
            too_much_output: true,
            ..Usage::default()
        };
        let verdict = |usage: &Usage| decide(usage, &limits, &[], &Outcome::wrong("")).verdict;
        assert_eq!(verdict(&usage), Verdict::MLE);
        usage.memory = 1000;
        assert_eq!(verdict(&usage), Verdict::OLE);
        usage.too_much_output = false;
        assert_eq!(verdict(&usage), Verdict::TLE);
        usage.cpu = limits.cpu;
        assert_eq!(verdict(&usage), Verdict::RE);
        usage.end = End::Exited(0);
        assert_eq!(verdict(&usage), Verdict::WA);
        usage.machine_fault = Some("the disk is full".into());
        assert_eq!(verdict(&usage), Verdict::JE);
        assert_eq!(decide(&usage, &limits, &[], &Outcome::accepted()).verdict, Verdict::AC);
    }
}
