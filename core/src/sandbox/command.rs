//! What the sandbox is asked to run, and what that may reach.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How many files a command may have open.
pub const MAX_OPEN_FILES: u64 = 256;
/// The files that are opened for a command lie past those that it may open itself.
pub const FIRST_OPENED: u64 = MAX_OPEN_FILES;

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

/// Each path that a command sees, and the device behind it. A shared mapping of the real /dev/zero
/// would hold memory that is not counted. /dev/full gives zeros too, and cannot be mapped.
pub const DEVICES: [(&str, &str); 4] = [
    ("/dev/null", "/dev/null"),
    ("/dev/random", "/dev/random"),
    ("/dev/urandom", "/dev/urandom"),
    ("/dev/zero", "/dev/full"),
];

/// Each link, and its target.
pub const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// Who a command seems to be.
pub const USER: &str = "judge";

/// What the commands in a workspace may do, beyond reading the system's programs and libraries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub readable: Vec<PathBuf>,
    /// Whether they may start processes. Threads always work.
    pub processes: bool,
    pub lodger: Option<Lodger>,
}

/// A program's folder, which its commands may read, though they find it at another path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lodger {
    pub folder: PathBuf,
    /// The setter's programs hold secrets, and never share a warden with a submission.
    pub is_setters: bool,
}

impl Policy {
    pub(super) fn all_readable(&self) -> impl Iterator<Item = &Path> {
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
    /// work that it does before it first looks there, or in the working folder.
    pub warm_until: Option<PathBuf>,
    /// A folder in that one, with code of the judge's that is the same for every program. Runs may
    /// share its work too.
    pub prelude: Option<PathBuf>,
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
