//! What a program may use, what it did use, and how it was contained.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Overtime;
use crate::units::{GIB, MIB};

/// Threads and processes together. Counted here because `RLIMIT_NPROC` does not bind root.
pub const MAX_TASKS: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub overtime: Overtime,
    pub wall: Duration,
    /// Peak resident bytes, and the size of the stack.
    pub memory: u64,
    /// Bytes of standard output, of each file, and (with a little slack) of all files together.
    pub output: u64,
}

impl Limits {
    /// With the usual limit on the clock: three times the CPU time, and a second.
    pub fn new(cpu: Duration, memory: u64, output: u64) -> Self {
        let wall = cpu * 3 + Duration::from_secs(1);
        Self { cpu, overtime: Overtime::default(), wall, memory, output }
    }

    /// For generators, validators and statistics.
    pub const JURY_TIME: Duration = Duration::from_secs(60);

    /// For a program of the setter's, with a second more for each MiB to read. Such a program has no
    /// reason to sleep, so its limit on the clock is close to that on CPU time.
    pub fn for_jury(time: Duration, bytes: u64) -> Self {
        let cpu = time + Duration::from_secs(bytes / MIB);
        Self { wall: cpu + Duration::from_secs(1), ..Self::new(cpu, 2 * GIB, GIB) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signaled(i32),
}

impl Default for End {
    fn default() -> Self {
        Self::Exited(0)
    }
}

impl End {
    pub fn exit_code(self) -> Option<i32> {
        if let Self::Exited(code) = self { Some(code) } else { None }
    }

    pub fn signal(self) -> Option<i32> {
        if let Self::Signaled(signal) = self { Some(signal) } else { None }
    }
}

/// What a command used, and how it ended. The default is for a case on which no program is run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// The warden ended it: at a limit, or when asked to.
    pub stopped: bool,
    /// It was stopped at the limit on the clock.
    pub idle: bool,
    /// It is `idle`, but was kept waiting for a processor or a disk, which may be why.
    pub was_starved: bool,
    pub too_much_output: bool,
    pub too_many_tasks: bool,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
    /// A fault of the machine, such as a full disk, that may be why the command failed.
    pub machine_fault: Option<String>,
}

/// The ways to contain a program, from the strongest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Namespaces,
    Landlock,
    None,
}

impl std::fmt::Display for Tier {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

impl Usage {
    /// Whether it failed, with any of these words on standard error.
    pub fn crashed_saying(&self, words: &[String]) -> bool {
        self.end != End::Exited(0) && self.said(words)
    }

    pub fn said(&self, words: &[String]) -> bool {
        words.iter().any(|own| memchr::memmem::find(&self.stderr, own.as_bytes()).is_some())
    }
}
