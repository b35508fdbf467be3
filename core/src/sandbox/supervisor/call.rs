//! The system calls that the warden answers, with the old and new forms of each made one.

use libc::*;

/// A path in the caller's memory, and the open folder from which it starts.
#[derive(Clone, Copy)]
pub struct Name {
    pub folder: c_int,
    /// `None` where the call is about the open file `folder` itself.
    pub address: Option<usize>,
    /// `AT_SYMLINK_NOFOLLOW` and `AT_EMPTY_PATH`, among others.
    pub flags: c_int,
}

/// Buffers and texts are addresses in the caller's memory.
#[derive(Clone, Copy)]
pub enum Call {
    Open {
        name: Name,
        flags: c_int,
        mode: u32,
    },
    Look(Name, Look),
    ReadLink {
        name: Name,
        buffer: usize,
        size: c_int,
    },
    Change(Name, Change),
    Edit(Name, Edit),
    Execute(Name),
    EnterFolder(Name),
    TellFolder {
        buffer: usize,
        size: usize,
    },
    Lock(Name),
    MapCode(Name),
    MapShared {
        bytes: u64,
    },
    Signal {
        target: c_int,
        signal: c_int,
    },
    SignalThread {
        process: c_int,
    },
    /// A program must have been given them all by then.
    AskProcessors,
}

#[derive(Clone, Copy)]
pub enum Look {
    Stat { buffer: usize },
    Statx { wanted: u32, buffer: usize },
    Statfs { buffer: usize },
    Access { mode: c_int },
}

/// To a file itself.
#[derive(Clone, Copy)]
pub enum Change {
    Mode(u32),
    Owner { user: u32, group: u32 },
    Length(u64),
    Times { address: usize, unit: TimeUnit },
}

#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub enum TimeUnit {
    Seconds,
    Microseconds,
    Nanoseconds,
}

/// To a folder's list of names.
#[derive(Clone, Copy)]
pub enum Edit {
    MakeFolder { mode: u32 },
    MakeNode { mode: u32 },
    MakeSymlink { text: usize },
    Remove { flags: c_int },
    LinkFrom(Name),
    RenameFrom(Name, u32),
}

/// The libc crate does not name it for AArch64.
pub const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

impl Call {
    /// `mmap` and `fcntl` must be among the uses of them that `seccomp` picks out.
    #[allow(non_upper_case_globals)]
    pub fn decode(number: c_long, arguments: [u64; 6]) -> Option<Self> {
        let [a, b, c, d, e, _] = arguments.map(|value| value as usize);
        let at = |folder: usize, address, flags: usize| Name {
            folder: folder as c_int,
            address: Some(address),
            flags: flags as c_int,
        };
        let (here, unfollowed) = (AT_FDCWD as usize, AT_SYMLINK_NOFOLLOW as usize);
        let open = |file| Name { address: None, ..at(file, 0, 0) };
        let owner = |user, group| Change::Owner { user: user as u32, group: group as u32 };
        Some(match number {
            SYS_openat => Self::Open { name: at(a, b, 0), flags: c as c_int, mode: d as u32 },
            SYS_newfstatat => Self::Look(at(a, b, d), Look::Stat { buffer: c }),
            SYS_statx => Self::Look(at(a, b, c), Look::Statx { wanted: d as u32, buffer: e }),
            SYS_statfs => Self::Look(at(here, a, 0), Look::Statfs { buffer: b }),
            SYS_faccessat => Self::Look(at(a, b, 0), Look::Access { mode: c as c_int }),
            SYS_faccessat2 => Self::Look(at(a, b, d), Look::Access { mode: c as c_int }),
            SYS_readlinkat => {
                Self::ReadLink { name: at(a, b, unfollowed), buffer: c, size: d as c_int }
            }
            SYS_fchmod => Self::Change(open(a), Change::Mode(b as u32)),
            SYS_fchmodat => Self::Change(at(a, b, 0), Change::Mode(c as u32)),
            SYS_fchown => Self::Change(open(a), owner(b, c)),
            SYS_fchownat => Self::Change(at(a, b, e), owner(c, d)),
            SYS_truncate => Self::Change(at(here, a, 0), Change::Length(b as u64)),
            SYS_utimensat => Self::Change(
                if b == 0 { open(a) } else { at(a, b, d) },
                Change::Times { address: c, unit: TimeUnit::Nanoseconds },
            ),
            SYS_mkdirat => Self::Edit(at(a, b, 0), Edit::MakeFolder { mode: c as u32 }),
            SYS_mknodat => Self::Edit(at(a, b, 0), Edit::MakeNode { mode: c as u32 }),
            SYS_symlinkat => Self::Edit(at(b, c, 0), Edit::MakeSymlink { text: a }),
            SYS_unlinkat => Self::Edit(at(a, b, 0), Edit::Remove { flags: c as c_int }),
            SYS_linkat => {
                let flags = if e & AT_SYMLINK_FOLLOW as usize == 0 { e | unfollowed } else { e };
                Self::Edit(at(c, d, 0), Edit::LinkFrom(at(a, b, flags)))
            }
            RENAMEAT => Self::Edit(at(c, d, 0), Edit::RenameFrom(at(a, b, 0), 0)),
            SYS_renameat2 => Self::Edit(at(c, d, 0), Edit::RenameFrom(at(a, b, 0), e as u32)),
            SYS_execve => Self::Execute(at(here, a, 0)),
            SYS_chdir => Self::EnterFolder(at(here, a, 0)),
            SYS_fchdir => Self::EnterFolder(open(a)),
            SYS_getcwd => Self::TellFolder { buffer: a, size: b },
            SYS_flock | SYS_fcntl => Self::Lock(open(a)),
            SYS_mmap if d as c_int & MAP_ANONYMOUS == 0 => Self::MapCode(open(e)),
            SYS_mmap => Self::MapShared { bytes: b as u64 },
            SYS_kill => Self::Signal { target: a as c_int, signal: b as c_int },
            SYS_sched_getaffinity => Self::AskProcessors,
            SYS_tkill | SYS_tgkill => Self::SignalThread { process: a as c_int },
            #[cfg(target_arch = "x86_64")]
            old => {
                let times = |unit| Self::Change(at(here, a, 0), Change::Times { address: b, unit });
                let (number, given) = match old {
                    SYS_utime => return Some(times(TimeUnit::Seconds)),
                    SYS_utimes => return Some(times(TimeUnit::Microseconds)),
                    SYS_open => (SYS_openat, [here, a, b, c, 0]),
                    SYS_creat => {
                        (SYS_openat, [here, a, (O_CREAT | O_WRONLY | O_TRUNC) as usize, b, 0])
                    }
                    SYS_stat => (SYS_newfstatat, [here, a, b, 0, 0]),
                    SYS_lstat => (SYS_newfstatat, [here, a, b, unfollowed, 0]),
                    SYS_access => (SYS_faccessat, [here, a, b, 0, 0]),
                    SYS_readlink => (SYS_readlinkat, [here, a, b, c, 0]),
                    SYS_chmod => (SYS_fchmodat, [here, a, b, 0, 0]),
                    SYS_chown => (SYS_fchownat, [here, a, b, c, 0]),
                    SYS_lchown => (SYS_fchownat, [here, a, b, c, unfollowed]),
                    SYS_mkdir => (SYS_mkdirat, [here, a, b, 0, 0]),
                    SYS_mknod => (SYS_mknodat, [here, a, b, 0, 0]),
                    SYS_symlink => (SYS_symlinkat, [a, here, b, 0, 0]),
                    SYS_unlink => (SYS_unlinkat, [here, a, 0, 0, 0]),
                    SYS_rmdir => (SYS_unlinkat, [here, a, AT_REMOVEDIR as usize, 0, 0]),
                    SYS_link => (SYS_linkat, [here, a, here, b, 0]),
                    SYS_rename => (RENAMEAT, [here, a, here, b, 0]),
                    _ => return None,
                };
                let [a, b, c, d, e] = given.map(|value| value as u64);
                return Self::decode(number, [a, b, c, d, e, 0]);
            }
            #[cfg(not(target_arch = "x86_64"))]
            _ => return None,
        })
    }

    /// Each call that has a number of its own.
    pub fn all() -> impl Iterator<Item = (c_long, Self)> {
        let numbers = (0..512).filter(|number| ![SYS_mmap, SYS_fcntl].contains(number));
        numbers.filter_map(|number| Some((number, Self::decode(number, [0; 6])?)))
    }
}
