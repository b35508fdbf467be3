//! Which system calls a contained program may make.
//!
//! Compiling a filter costs as much as a whole small case, so the warden installs its filters once
//! and children inherit them. The few calls that only the warden may make need a random key in the
//! sixth argument, which they do not use and which no child can learn. That includes those
//! that it has a traced child make.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompAction::{self, Allow, Errno};
use seccompiler::SeccompCmpOp::{self, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, Error, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::script::Script;

/// Any other call fails with ENOSYS, as on an older kernel, and libraries fall back. That covers
/// `clone3` and `openat2`, whose flags a filter cannot read, and all calls of the x32 ABI.
#[rustfmt::skip]
const KNOWN: &[c_long] = &[
    // Narrowed by the rules below
    SYS_mmap, SYS_openat, SYS_ioctl, SYS_fcntl, SYS_clone, SYS_prlimit64, SYS_prctl, SYS_setpgid,
    SYS_socketpair, SYS_sched_setaffinity,
    // Files
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_newfstatat,
    SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_umask,
    SYS_copy_file_range, SYS_flock, SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown,
    // Memory
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    // Waiting and time
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
    SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_sched_yield,
    SYS_restart_syscall,
    // Signals, which the PID namespace, Landlock or `restrict_signals_to_self` keeps inside
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_kill, SYS_tkill, SYS_tgkill, SYS_pidfd_send_signal,
    // The process itself
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_capget, SYS_getrusage, SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min, SYS_getcpu,
    SYS_uname, SYS_sysinfo, SYS_getrandom,
    // With no capabilities these change nothing, but `posix_spawn` may insist on them.
    SYS_setresuid, SYS_setresgid,
    // These can only restrict it further.
    SYS_seccomp, SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const KNOWN_HERE: &[c_long] = &[
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
    SYS_rmdir, SYS_mknod, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2,
    SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_time, SYS_alarm, SYS_pause,
    SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64, SYS_fork,
    SYS_vfork,
];
/// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which libc does not all name.
#[cfg(target_arch = "aarch64")]
const KNOWN_HERE: &[c_long] = &[38, 71, 163, 164, 223];

/// Refused with EPERM, which programs explain better than ENOSYS. Landlock guards none of them.
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_socket, SYS_setsid, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
];

/// These succeed and do nothing. Free Pascal and Mono make them for each new thread, and give up if
/// they fail. They name the thread by its number, which a filter cannot tell from a stranger's.
const IGNORED: &[c_long] = &[SYS_sched_setscheduler, SYS_sched_setparam];

const GET_AUXV: c_int = 0x4155_5856;

const NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNS
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// An argument's number, a comparison and a value.
type Condition = (u8, SeccompCmpOp, u64);
/// A call, and conditions that must all hold. With none, it always matches.
type Rule = (c_long, Vec<Condition>);

pub fn restrict_warden(processes: bool, key: u64) -> Result<(), Error> {
    let install =
        |rules, matched, otherwise| seccompiler::apply_filter(&compile(rules, matched, otherwise)?);
    let errno = |code: c_int| Errno(code as u32);
    // The answers that make callers carry on: "not a terminal", and "write the zeros yourself".
    let harmless = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let other_ioctl = (SYS_ioctl, none_of(1, harmless.map(|request| request as c_int)));
    install(vec![other_ioctl], errno(ENOTTY), Allow)?;
    install(vec![(SYS_fallocate, vec![])], errno(EOPNOTSUPP), Allow)?;
    // A lock on a file that two sandboxes can read would carry a message between them.
    let lock = |command: c_int| (SYS_fcntl, vec![(1, SeccompCmpOp::Eq, command as u64)]);
    let locks = vec![(SYS_flock, vec![]), lock(F_SETLK), lock(F_SETLKW)];
    install([always(IGNORED), locks].concat(), errno(0), Allow)?;
    install(denials(processes, key), errno(EPERM), Allow)?;
    let known = [KNOWN, KNOWN_HERE, FORBIDDEN, IGNORED, &[SYS_fallocate]].concat();
    let wardens = [SYS_ptrace, SYS_pidfd_open].map(|call| (call, vec![(5, SeccompCmpOp::Eq, key)]));
    install([always(&known), wardens.into()].concat(), Allow, errno(ENOSYS))
}

fn always(calls: &[c_long]) -> Vec<Rule> {
    calls.iter().map(|&call| (call, vec![])).collect()
}

fn denials(processes: bool, key: u64) -> Vec<Rule> {
    let keyless = || (5, Ne, key);
    let with =
        |argument, mask: c_int, value: c_int| (argument, MaskedEq(mask as u64), value as u64);
    let mut rules = always(FORBIDDEN);
    // One process group holds the whole family, so one signal ends it.
    rules.push((SYS_setpgid, vec![keyless()]));
    rules.push((SYS_prlimit64, vec![(0, Ne, 0)]));
    rules.push((SYS_sched_setaffinity, vec![(0, Ne, 0), keyless()]));
    // Shared anonymous pages can be kept while resident in no process.
    rules.push((SYS_mmap, vec![with(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS)]));
    let own_affairs =
        [PR_SET_NAME, PR_GET_NAME, PR_SET_VMA, PR_SET_NO_NEW_PRIVS, PR_CAPBSET_READ, GET_AUXV];
    rules.push((SYS_prctl, [none_of(0, own_affairs), vec![keyless()]].concat()));
    // Left out: signals by F_SETOWN, leases on shared files, and larger pipes.
    let plain =
        [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW];
    rules.push((SYS_fcntl, none_of(1, plain)));
    // Before ABI 3, Landlock lets a file that is only readable be truncated as it is opened.
    for mode in [O_RDONLY, O_ACCMODE] {
        rules.push((SYS_openat, vec![with(2, O_TRUNC | O_ACCMODE, O_TRUNC | mode)]));
        #[cfg(target_arch = "x86_64")]
        rules.push((SYS_open, vec![with(1, O_TRUNC | O_ACCMODE, O_TRUNC | mode)]));
    }
    let clone_flags = (0..31).map(|bit| 1 << bit).filter(|flag| flag & NAMESPACES != 0);
    rules.extend(clone_flags.map(|flag| (SYS_clone, vec![with(0, flag, flag)])));
    rules.push((SYS_clone, vec![with(0, CLONE_PARENT, CLONE_PARENT), keyless()]));
    // Java and rustc need a connected pair. Only a datagram pair could also address others.
    rules.push((SYS_socketpair, vec![(0, Ne, AF_UNIX as u64)]));
    rules.push((SYS_socketpair, vec![with(1, SOCK_DGRAM, SOCK_DGRAM)]));
    if !processes {
        rules.push((SYS_clone, vec![with(0, CLONE_THREAD, 0), keyless()]));
        rules.push((SYS_clone, vec![with(0, CLONE_FILES, 0), keyless()]));
        #[cfg(target_arch = "x86_64")]
        rules.extend([(SYS_fork, vec![]), (SYS_vfork, vec![])]);
    }
    rules
}

/// For a Landlock that does not scope signals: the next child may signal only itself and its group.
pub fn restrict_signals_to_self(script: &mut Script) -> Result<(), Error> {
    // No process has this number. The child writes its own in its place.
    const OWN: c_int = 0x7654_3210;
    let rules = vec![
        (SYS_kill, none_of(0, [OWN, 0])),
        (SYS_tkill, none_of(0, [OWN])),
        (SYS_tgkill, none_of(0, [OWN])),
        (SYS_pidfd_send_signal, vec![]),
    ];
    let program = compile(rules, Errno(EPERM as u32), Allow)?;
    let start = script.place(&program);
    let naming_self = program.iter().enumerate().filter(|(_, found)| found.k == OWN as u32);
    for (index, instruction) in naming_self {
        let operand = index * size_of_val(instruction) + std::mem::offset_of!(sock_filter, k);
        script.call_into(start + operand, SYS_getpid, &[]);
    }
    let filter = script.place(&[sock_fprog { len: program.len() as u16, filter: start as *mut _ }]);
    script.call(SYS_seccomp, &[SECCOMP_SET_MODE_FILTER as usize, 0, filter]);
    Ok(())
}

fn none_of<const N: usize>(argument: u8, values: [c_int; N]) -> Vec<Condition> {
    values.map(|value| (argument, Ne, u64::from(value as u32))).to_vec()
}

/// Each filter also kills a program that calls through a foreign ABI.
fn compile(
    rules: Vec<Rule>,
    matched: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram, Error> {
    let condition = |(argument, comparison, value): Condition| {
        // The kernel reads only the low half of these arguments, so the filter must too.
        let width = if argument == 5 { SeccompCmpArgLen::Qword } else { SeccompCmpArgLen::Dword };
        SeccompCondition::new(argument, width, comparison, value)
    };
    let mut by_call: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    for (call, conditions) in rules {
        let alternatives = by_call.entry(call).or_default();
        if !conditions.is_empty() {
            let conditions = conditions.into_iter().map(condition).collect::<Result<_, _>>()?;
            alternatives.push(SeccompRule::new(conditions)?);
        }
    }
    let filter =
        SeccompFilter::new(by_call, otherwise, matched, std::env::consts::ARCH.try_into()?)?;
    Ok(filter.try_into()?)
}
