//! Runs commands under limits, contained. It knows commands, files and limits, and nothing of
//! problems or verdicts.
//!
//! The judge borrows a `Workspace` from the `Sandbox`. Behind each workspace is a warden: a small, long-lived
//! process that contains itself once, then forks and watches one command at a time.
#![allow(unsafe_code)]

mod affinity;
mod cancellation;
mod deadline;
mod folder;
mod inherited;
mod landlock;
mod launch;
mod namespaces;
mod process_stats;
mod scratch;
mod script;
mod seccomp;
mod spawner;
mod standard_error;
mod warden;
mod warm;
mod watch;
mod wire;
mod workspace;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use affinity::Seat;
pub use cancellation::Cancellation;
pub use deadline::output_within;
pub use inherited::InheritedLimit;
pub use launch::FIRST_OPENED;
pub use scratch::Scratch;
pub use workspace::{Workspace, memory_file, sealed_copy};

use crate::error::{Error, Result};
use crate::model::Tier;
use crate::units::MIB;
use workspace::Warden;

/// What every command may read: programs and libraries. Not all of `/usr`, as people keep their
/// work in `/usr/src`.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/nix/store",
];

/// Not `/dev/zero`: a shared mapping of it holds memory that is resident in no process.
const DEVICES: &[&str] = &["/dev/null", "/dev/random", "/dev/urandom"];

/// What the commands in a workspace may do, beyond reading the system's programs and libraries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub readable: Vec<PathBuf>,
    /// Whether they may start processes. Threads always work.
    pub processes: bool,
}

impl Policy {
    fn all_readable(&self) -> impl Iterator<Item = &Path> {
        SYSTEM.iter().map(Path::new).chain(self.readable.iter().map(PathBuf::as_path))
    }

    /// The readable folder that holds the canonical `path`, if any.
    pub fn exposes(&self, path: &Path) -> Option<&Path> {
        self.all_readable().find(|folder| path.starts_with(folder))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The first is the absolute path of the program.
    pub words: Vec<OsString>,
    pub environment: Vec<(String, String)>,
    /// The folder of the program that this interpreter is to run. Given that, runs may share the
    /// work that it does before it first looks there.
    pub warm_until: Option<PathBuf>,
    /// Files of the working folder that it finds open, under numbers from `FIRST_OPENED` on.
    pub opened: Vec<(String, Access)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Access {
    Read,
    Write,
}

/// A look at a running command.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Activity {
    pub cpu: Duration,
    /// Its peak so far.
    pub memory: u64,
    /// No thread of it is working, or waiting for a processor or a disk.
    pub is_asleep: bool,
}

pub struct Sandbox {
    tier: Tier,
    /// The oldest first.
    idle: Mutex<Vec<Warden>>,
    most_idle: usize,
    scratch: Arc<Scratch>,
    inherited: Vec<InheritedLimit>,
}

impl Sandbox {
    /// Opens the tier asked for, or else the strongest that works. `jobs` sizes the pool.
    pub fn open(wanted: Option<Tier>, jobs: usize, scratch: &Arc<Scratch>) -> Result<Self> {
        let tiers = wanted.map_or(vec![Tier::Namespaces, Tier::Landlock], |tier| vec![tier]);
        let mut refusals = String::new();
        inherited::lift_soft_limits();
        for tier in tiers {
            let idle = Mutex::default();
            let sandbox = Self {
                tier,
                idle,
                most_idle: jobs * 5,
                scratch: scratch.clone(),
                inherited: InheritedLimit::all(),
            };
            match sandbox.workspace(&Policy::default(), 0).map(drop) {
                Ok(()) => return Ok(sandbox),
                Err(cause) => refusals += &format!("\n  {tier}: {cause}\n    {}", tier.cure()),
            }
        }
        Err(Error::Judge(format!(
            "the sandbox does not work here{refusals}\n\
             `judge doctor` tries each tier; for programs you trust there is `--sandbox none`"
        )))
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// They can change what a command does, so they belong in the key of whatever is stored.
    pub fn inherited_limits(&self) -> &[InheritedLimit] {
        &self.inherited
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// Lends an empty workspace whose folder can hold `room` bytes.
    pub fn workspace(&self, policy: &Policy, room: u64) -> Result<Workspace<'_>> {
        // Rounded, so that cases of unlike sizes share a warden.
        let room = (room + 32 * MIB).next_power_of_two();
        let mut idle = self.idle.lock().unwrap();
        let waiting = idle.iter().rposition(|warden| warden.serves(policy, room));
        let waiting = waiting.map(|index| idle.remove(index));
        drop(idle);
        let warden = match waiting {
            Some(warden) => warden,
            None => Warden::start(self, policy, room)?,
        };
        Ok(Workspace::new(self, warden))
    }

    fn take_back(&self, warden: Warden) {
        let mut idle = self.idle.lock().unwrap();
        idle.push(warden);
        let oldest = (idle.len() > self.most_idle).then(|| idle.remove(0));
        drop(idle);
        drop(oldest);
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Dismissed together, the wardens end in parallel.
        self.idle.lock().unwrap().iter().for_each(Warden::dismiss);
    }
}

impl Tier {
    /// What the tier cannot give a program with these sources, if they seem to need it. The kernel
    /// does not report a refused file, and a failed `tmpfile` prints nothing.
    pub fn lack_for<'a>(self, mut sources: impl Iterator<Item = &'a [u8]>) -> Option<&'static str> {
        const SIGNS: [&str; 7] =
            ["/tmp", "/dev/shm", "tmpfile", "tmpnam", "shm_open", "sem_open", "multiprocessing"];
        let has_sign =
            |text| SIGNS.iter().any(|sign| memchr::memmem::find(text, sign.as_bytes()).is_some());
        (self == Self::Landlock && sources.any(has_sign)).then_some(
            "note that the landlock sandbox has no /tmp or /dev/shm, which this program seems to \
             use: write in the working folder, or judge with `--sandbox namespaces`",
        )
    }

    /// What the tier needs of the machine.
    pub fn cure(self) -> &'static str {
        match self {
            Self::Namespaces => {
                "needs Linux 5.12 and unprivileged user namespaces, which AppArmor on Ubuntu and \
                 Docker's default profile refuse"
            }
            Self::Landlock => "needs Linux 5.13 with `landlock` in the kernel's `lsm=` list",
            Self::None => "needs Linux 5.9 with /proc mounted, and a temporary folder (TMPDIR)",
        }
    }
}

/// Does the work of a warden or a janitor, if this process was started as one.
pub fn serve_if_summoned() -> Option<ExitCode> {
    let name = std::env::args_os().next()?;
    match name.to_str()? {
        warden::NAME => Some(warden::serve()),
        scratch::JANITOR => Some(scratch::sweep_when_done()),
        _ => None,
    }
}

/// This same program, under a name that tells it what to do, holding none of the judge's streams.
fn summon(name: &str) -> std::process::Command {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;
    let mut command = std::process::Command::new("/proc/self/exe");
    command.arg0(name).env_clear().current_dir("/").stdout(Stdio::null()).stderr(Stdio::null());
    command
}
