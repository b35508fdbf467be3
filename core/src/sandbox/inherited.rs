//! The resource limits (`ulimit`) that the judge was started with, and that its commands inherit.
//!
//! Soft limits are lifted. Hard ones stay, and a failure that one of them may have caused is the
//! machine's, not the program's. The kernel does not say when it refuses memory or a thread, so
//! where in doubt the limit gets the blame.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::command::MAX_OPEN_FILES;
use super::process_stats;
use crate::error::Error;
use crate::file::holds;
use crate::model::{End, Limits, MAX_TASKS, Usage};
use crate::units::show_size;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    CpuTime,
    FileSize,
    Stack,
    AddressSpace,
    Data,
    OpenFiles,
    Processes,
}

/// Those with the plainest signs first, as the first that may have failed a run is named.
/// They are in the order of `Kind`, each with the command that shows it, what it means, and who suffers.
#[rustfmt::skip]
const KINDS: [(Kind, Resource, &str, &str, &str); 7] = [
    (Kind::CpuTime, Resource::Cpu, "ulimit -Ht", "a process may use only COUNT s of CPU time",
        "a longer run or compile, or the judge itself, is killed"),
    (Kind::FileSize, Resource::Fsize, "ulimit -Hf", "a file may have only SIZE",
        "a larger input, output or compiled program cannot be written"),
    (Kind::Stack, Resource::Stack, "ulimit -Hs", "a stack may have only SIZE", "deep recursion fails"),
    (Kind::AddressSpace, Resource::As, "ulimit -Hv", "a process may reserve only SIZE", RESERVERS),
    (Kind::Data, Resource::Data, "ulimit -Hd", "a process may reserve only SIZE for data", RESERVERS),
    (Kind::OpenFiles, Resource::Nofile, "ulimit -Hn", "a process may open only COUNT files",
        "a compiler or runtime may fail to open a file"),
    (Kind::Processes, Resource::Nproc, "ulimit -Hu", "the user may have only COUNT threads",
        "a thread or a compiler may fail to start"),
];
const RESERVERS: &str = "threads and runtimes, which reserve far more than they use, may fail";

/// How runtimes and compilers that catch the end of their stack report it.
const OUT_OF_STACK: &[&str] = &["SystemStackError", "StackOverflowException", "Segmentation fault"];

const FILE_TOO_LARGE: &[&str] = &["File size limit exceeded", "File too large", "SIGXFSZ"];

/// A hard limit that a command could meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InheritedLimit {
    kind: Kind,
    value: u64,
}

/// What is known of a command that has ended.
pub(super) struct FinishedRun<'a> {
    pub usage: &'a Usage,
    pub limits: &'a Limits,
    /// The most that was seen, which may be less than was used.
    pub peak_stack: u64,
    /// Standard output too.
    pub largest_file: u64,
    pub wrote_nothing: bool,
}

/// Raises this process's soft limits to the hard ones, but for the stack, which each command is given.
/// The judge needs that too: each warden holds a few files open in it, and many cores have many.
pub(super) fn lift_soft_limits() {
    for (_, resource, ..) in KINDS.into_iter().filter(|&(kind, ..)| kind != Kind::Stack) {
        let Rlimit { current, maximum } = getrlimit(resource);
        if current != maximum {
            _ = setrlimit(resource, Rlimit { current: maximum, maximum });
        }
    }
    // SAFETY: no handler is installed. A write past the limit then fails, and does not kill.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Names the limit on the size of files, if that is why the judge could not write one.
pub(super) fn explain_write(cause: io::Error) -> String {
    let limit = InheritedLimit::all().into_iter().find(|limit| limit.kind == Kind::FileSize);
    let to_blame = limit.filter(|_| cause.kind() == io::ErrorKind::FileTooLarge);
    to_blame.map_or_else(|| cause.to_string(), |limit| limit.blame())
}

/// The most of a resource that a command can be given.
pub(super) fn ceiling(inherited: &[InheritedLimit], resource: Resource) -> u64 {
    let limit = inherited.iter().find(|limit| KINDS[limit.kind as usize].1 == resource);
    limit.map_or(libc::RLIM_INFINITY, |limit| limit.value)
}

impl InheritedLimit {
    pub fn all() -> Vec<Self> {
        let limit =
            |(kind, resource, _, _, _)| Some(Self { kind, value: getrlimit(resource).maximum? });
        KINDS.into_iter().filter_map(limit).filter(Self::can_be_met).collect()
    }

    fn can_be_met(&self) -> bool {
        match self.kind {
            Kind::OpenFiles => self.value < MAX_OPEN_FILES,
            // It counts all the user's threads, and does not bind root.
            Kind::Processes => {
                let (user, spare) = (rustix::process::getuid(), 2 * MAX_TASKS);
                !user.is_root()
                    && self.value < u64::from(u16::MAX)
                    && self.value < process_stats::tasks_of_user(user.as_raw()) + spare
            }
            _ => true,
        }
    }

    /// The command that shows it.
    pub fn name(&self) -> &'static str {
        KINDS[self.kind as usize].2
    }

    /// Which programs it would fail, and what to do.
    pub fn advice(&self) -> String {
        format!("{}, so {}; {CURE}", self.meaning(), KINDS[self.kind as usize].4)
    }

    fn meaning(&self) -> String {
        let words = KINDS[self.kind as usize].3;
        words.replace("COUNT", &self.value.to_string()).replace("SIZE", &show_size(self.value))
    }

    /// The judge and the tools that it asks are bound too, and their errors rarely name the limit.
    pub fn mention_in(error: Error) -> Error {
        let limits = Self::all().into_iter().filter(|limit| limit.kind != Kind::Stack);
        let note: String = limits
            .map(|limit| format!("\nnote: under `{}`, {}", limit.name(), limit.advice()))
            .collect();
        match error {
            Error::Judge(why) => Error::Judge(why + &note),
            Error::Toolchain(why) => Error::Toolchain(why + &note),
            other => other,
        }
    }

    pub(super) fn blame(&self) -> String {
        format!("the inherited `{}` may be the cause: {}; {CURE}", self.name(), self.meaning())
    }

    pub(super) fn may_have_failed(&self, run: &FinishedRun) -> bool {
        let (usage, limits) = (run.usage, run.limits);
        // A limit of the problem that was measured to be broken would be broken anywhere.
        if usage.cpu > limits.cpu
            || usage.memory > limits.memory
            || usage.too_much_output
            || usage.too_many_tasks
        {
            return false;
        }
        let crashed = usage.end != End::Exited(0) && (usage.idle || !usage.stopped);
        // A thread can fail alone, and leave the program to exit with 0.
        let shows_trouble = crashed || run.wrote_nothing || !usage.stderr.is_empty();
        let said = |words: &&str| holds(&usage.stderr, words);
        match self.kind {
            // The kernel counts in ticks, so it may kill a little early.
            Kind::CpuTime => crashed && usage.cpu.as_secs_f64() >= self.value as f64 * 0.8,
            // A compiler removes the file that it could not finish.
            Kind::FileSize => {
                self.value <= limits.output
                    && (run.largest_file >= self.value
                        || usage.end == End::Signaled(libc::SIGXFSZ)
                        || FILE_TOO_LARGE.iter().any(said))
            }
            Kind::Stack => {
                let overflowed = run.peak_stack >= self.value / 2
                    || matches!(usage.end, End::Signaled(libc::SIGSEGV | libc::SIGABRT))
                    || OUT_OF_STACK.iter().any(said);
                let was_short = self.value < limits.memory && usage.memory >= self.value / 2;
                // Python's error where a program asks for a larger stack.
                shows_trouble && (was_short && overflowed || said(&"not allowed to raise maximum"))
            }
            Kind::AddressSpace | Kind::Data | Kind::OpenFiles | Kind::Processes => shows_trouble,
        }
    }
}

const CURE: &str = "start the judge from a shell or service that does not set this limit";

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::units::MIB;

    #[test]
    fn a_limit_is_blamed_only_for_what_it_could_have_caused() {
        let limits = Limits::new(Duration::from_secs(2), 256 * MIB, 64 * MIB);
        let blames = |kind, value, end, cpu_ms, memory_mib, stderr: &str| {
            let usage = Usage {
                end,
                cpu: Duration::from_millis(cpu_ms),
                wall: Duration::from_millis(cpu_ms),
                memory: memory_mib * MIB,
                stderr: stderr.into(),
                ..Usage::default()
            };
            let (usage, limits) = (&usage, &limits);
            let run =
                FinishedRun { usage, limits, peak_stack: 0, largest_file: 3, wrote_nothing: false };
            InheritedLimit { kind, value }.may_have_failed(&run)
        };
        let (well, badly) = (End::Exited(0), End::Exited(1));
        let (segfault, killed) = (End::Signaled(libc::SIGSEGV), End::Signaled(libc::SIGKILL));

        assert!(blames(Kind::CpuTime, 1, killed, 990, 1, ""));
        assert!(!blames(Kind::CpuTime, 1, badly, 100, 1, ""));
        assert!(!blames(Kind::CpuTime, 2, killed, 2001, 1, ""));

        assert!(blames(Kind::FileSize, 3, well, 1, 1, ""));
        assert!(!blames(Kind::FileSize, 4, badly, 1, 1, ""));

        assert!(blames(Kind::Stack, 8 * MIB, segfault, 1, 9, ""));
        assert!(blames(Kind::Stack, 8 * MIB, badly, 1, 20, "(SystemStackError)"));
        assert!(!blames(Kind::Stack, 8 * MIB, badly, 1, 20, "IndexError"));
        assert!(!blames(Kind::Stack, 8 * MIB, segfault, 1, 1, ""));
        assert!(!blames(Kind::Stack, 256 * MIB, segfault, 1, 200, ""));

        assert!(blames(Kind::AddressSpace, 4096 * MIB, badly, 1, 1, ""));
        assert!(blames(Kind::AddressSpace, 4096 * MIB, well, 1, 1, "can't start new thread"));
        assert!(!blames(Kind::AddressSpace, 4096 * MIB, well, 1, 1, ""));
        assert!(!blames(Kind::AddressSpace, 4096 * MIB, killed, 1, 257, ""));
    }
}
