//! Follows an interpreter from `exec` to its first look at the program, and refuses a start-up
//! that copies could not stand in for: one that writes, reads its input, starts a thread or a
//! timer, draws a seed that a copy cannot draw anew, or learns its process number.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

use libc::*;

use super::tracee::{Call, Tracee};
use super::twister;
use crate::sandbox::Command;

/// Their effects are all in the process's own memory, signal handlers or open files.
#[rustfmt::skip]
const REPEATABLE: &[c_long] = &[
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_arch_prctl, SYS_rseq,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_sigaltstack, SYS_prlimit64, SYS_getrlimit,
    SYS_close, SYS_fstat, SYS_fstatfs, SYS_lseek, SYS_ioctl, SYS_fcntl, SYS_dup, SYS_getdents64,
    SYS_stat, SYS_lstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_access, SYS_faccessat,
    SYS_faccessat2, SYS_readlink, SYS_readlinkat, SYS_getcwd,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_gettid, SYS_uname, SYS_sysinfo,
    SYS_clock_gettime, SYS_gettimeofday, SYS_time,
];

/// The random bytes with which glibc's allocator and mimalloc guard their lists.
const ALLOCATOR_KEY_BYTES: [usize; 2] = [8, 32];

/// Where a start-up ended.
pub struct Started {
    /// The first call that names a file of the program. It has not been made.
    pub first_look: Call,
    /// What libc told the kernel of its thread, which a fork does not inherit.
    pub thread_id_address: usize,
    pub robust_list: [usize; 2],
    /// What it drew to seed a Mersenne Twister.
    pub seeds: Vec<Vec<u8>>,
}

pub fn follow(
    tracee: &mut Tracee,
    command: &Command,
    working_folder: &Path,
) -> io::Result<Started> {
    let (mut thread_id_address, mut robust_list) = (0, [0; 2]);
    let mut seeds = Vec::new();
    loop {
        let call = tracee.next_call()?;
        let (arguments, path) = (call.arguments(), path_of(&call, tracee)?);
        if differs_between_runs(&path, command, working_folder) {
            tracee.skip_call(&call, EINTR)?;
            // Only glibc is known to keep the thread's number at the address that it gave.
            require(tracee.read_word(thread_id_address)? as i32 == tracee.pid.as_raw_pid())?;
            return Ok(Started { first_look: call, thread_id_address, robust_list, seeds });
        }
        let is_open = [SYS_open, SYS_openat].contains(&call.number());
        let is_stream = |file: usize| (0..=2).contains(&(file as c_int));
        let only_reads =
            |flags: usize| flags as c_int & (O_ACCMODE | O_CREAT | O_TRUNC) == O_RDONLY;
        #[allow(non_upper_case_globals)]
        match call.number() {
            SYS_set_tid_address => thread_id_address = arguments[0],
            SYS_set_robust_list => robust_list = [arguments[0], arguments[1]],
            SYS_futex => require(arguments[1] as c_int & FUTEX_CMD_MASK == FUTEX_WAKE)?,
            SYS_open => require(only_reads(arguments[1]))?,
            SYS_openat => require(only_reads(arguments[2]))?,
            SYS_read | SYS_pread64 => require(!is_stream(arguments[0]))?,
            SYS_mmap if arguments[3] as c_int & MAP_ANONYMOUS != 0 => {
                require(arguments[3] as c_int & MAP_SHARED == 0)?
            }
            SYS_mmap => require(!is_stream(arguments[4]))?,
            SYS_getrandom if arguments[1] == twister::SEED_BYTES => {
                tracee.finish_call()?;
                let seed = tracee.bytes_from(arguments[0]).take(twister::SEED_BYTES);
                seeds.push(seed.collect::<io::Result<_>>()?);
                continue;
            }
            SYS_getrandom => require(ALLOCATOR_KEY_BYTES.contains(&arguments[1]))?,
            other => require(REPEATABLE.contains(&other))?,
        }
        let is_opened = tracee.finish_call()? >= 0 && is_open;
        require(!is_opened || !(path.starts_with("/proc") || path.starts_with("/dev")))?;
    }
}

fn differs_between_runs(path: &Path, command: &Command, working_folder: &Path) -> bool {
    let is_plain = path.components().all(|part| part != Component::ParentDir);
    // An interpreter resolves each folder on the way to its script.
    let is_shared = |own: &PathBuf| is_plain && (path.starts_with(own) || own.starts_with(path));
    let is_own = command.warm_until.iter().any(|own| path.starts_with(own))
        || path.is_relative()
        || path.starts_with(working_folder);
    is_own && !path.as_os_str().is_empty() && !command.prelude.as_ref().is_some_and(is_shared)
}

/// Empty if the call names no file.
fn path_of(call: &Call, tracee: &Tracee) -> io::Result<PathBuf> {
    #[allow(non_upper_case_globals)]
    let address = match call.number() {
        SYS_open | SYS_stat | SYS_lstat | SYS_statfs | SYS_access | SYS_readlink | SYS_execve => {
            call.arguments()[0]
        }
        SYS_openat | SYS_newfstatat | SYS_statx | SYS_faccessat | SYS_faccessat2
        | SYS_readlinkat => call.arguments()[1],
        _ => return Ok(PathBuf::new()),
    };
    let text = tracee.bytes_from(address).take_while(|byte| !matches!(byte, Ok(0)));
    Ok(OsString::from_vec(text.collect::<io::Result<_>>()?).into())
}

pub fn require(holds: bool) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::ErrorKind::Unsupported.into()) }
}
