//! Which system calls a contained program may make.
//!
//! Compiling a filter costs as much as a whole small case, so the spawner installs the filters once
//! and children inherit them. The few calls that only the warden's scripts may make need a random key
//! in the sixth argument, which they do not use and which no program can learn.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompAction::{self, Allow, Errno};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, Error, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule, sock_filter,
};

use super::landlock::Landlock;
use super::supervisor::Call;

/// Any other call fails with ENOSYS, as on an older kernel, and libraries fall back. That covers
/// `clone3` and `openat2`, whose flags a filter cannot read.
#[rustfmt::skip]
const KNOWN: &[c_long] = &[
    // Narrowed by the rules below
    SYS_mmap, SYS_ioctl, SYS_fcntl, SYS_clone, SYS_prlimit64, SYS_prctl, SYS_setpgid,
    SYS_socketpair, SYS_sched_setaffinity,
    // Files. Those that take a path are known to the supervisor.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_fstatfs, SYS_getdents64, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_umask,
    SYS_copy_file_range, SYS_sendfile, SYS_fadvise64,
    // A connected pair of sockets
    SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt,
    // Memory
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    // Waiting and time
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
    SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_timer_getoverrun, SYS_sched_yield, SYS_restart_syscall,
    // Signals, which the PID namespace, Landlock or the supervisor keeps inside
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_pidfd_send_signal,
    // The process itself
    SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_capget, SYS_getrusage, SYS_getpriority, SYS_sched_getparam,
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
    SYS_getdents, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_time,
    SYS_alarm, SYS_pause, SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_fork,
    SYS_vfork,
];
/// `getrlimit` and `setrlimit`, which libc does not name.
#[cfg(target_arch = "aarch64")]
const KNOWN_HERE: &[c_long] = &[163, 164];

/// Refused with EPERM, which programs explain better than ENOSYS.
const FORBIDDEN: &[c_long] = &[SYS_socket, SYS_setsid];

/// They fail as on a disk that lacks the feature, so a copy goes on without extended attributes, and
/// libc writes zeros in place of `fallocate`.
#[rustfmt::skip]
const UNSUPPORTED: &[c_long] = &[
    SYS_fallocate, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr,
    SYS_flistxattr, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr,
];

/// These succeed and do nothing, as a program cannot tell. Free Pascal and Mono start no thread
/// without the first two, which name it by a number that a filter cannot tell from a stranger's.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_sched_setscheduler, SYS_sched_setparam, SYS_setpriority, SYS_sync, SYS_syncfs, SYS_mlock,
    SYS_munlock, SYS_mlockall, SYS_munlockall,
];

const LOCK_COMMANDS: [c_int; 4] = [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW];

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

/// The filters that refuse calls. One of the two below must follow them.
pub fn refusals(processes: bool, key: u64) -> Result<Vec<BpfProgram>, Error> {
    // "Not a terminal" is the answer that makes callers carry on.
    let harmless = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    let other_ioctl = (SYS_ioctl, none_of(1, harmless.map(|request| request as c_int)));
    let supervised: Vec<c_long> = Call::all().map(|(number, _)| number).collect();
    let mut known =
        always(&[KNOWN, KNOWN_HERE, FORBIDDEN, UNSUPPORTED, IGNORED, &supervised].concat());
    known.push((SYS_ptrace, vec![(5, Eq, key)]));
    Ok(vec![
        compile(vec![other_ioctl], errno(ENOTTY), Allow)?,
        compile(always(UNSUPPORTED), errno(EOPNOTSUPP), Allow)?,
        compile(always(IGNORED), errno(0), Allow)?,
        compile(denials(processes, key), errno(EPERM), Allow)?,
        [kill_x32(), compile(known, Allow, errno(ENOSYS))?].concat(),
    ])
}

/// The filter that hands calls to the supervisor.
pub fn supervision(landlock: Option<&Landlock>, key: u64) -> Result<BpfProgram, Error> {
    let is_needed = |call: &Call| match call {
        Call::Change(..) | Call::Lock(_) => true,
        Call::Signal { .. } | Call::SignalThread { .. } => {
            landlock.is_some_and(|it| !it.scopes_signals)
        }
        _ => landlock.is_some(),
    };
    let needed = Call::all().filter(|(_, call)| is_needed(call));
    let mut rules: Vec<Rule> = needed.map(|(number, _)| (number, vec![(5, Ne, key)])).collect();
    rules.extend(fcntl_locks().chain([shared_anonymous_mapping()]));
    if landlock.is_some() {
        rules.push((SYS_mmap, vec![with(2, PROT_EXEC, PROT_EXEC), with(3, MAP_ANONYMOUS, 0)]));
    }
    // The library has no action for a listener, so another stands in for it.
    let mut program = compile(rules, SeccompAction::Log, Allow)?;
    let is_stand_in =
        |step: &&mut sock_filter| step.code == BPF_RET as u16 && step.k == SECCOMP_RET_LOG;
    program.iter_mut().filter(is_stand_in).for_each(|step| step.k = SECCOMP_RET_USER_NOTIF);
    Ok(program)
}

/// For the `namespaces` tier where the judge itself runs under a listener, as the kernel allows only
/// one. Changes of a file's mode, owner and times then succeed and do nothing, as do locks.
pub fn without_supervision() -> Result<Vec<BpfProgram>, Error> {
    let is_ignored = |(number, call): &(c_long, Call)| {
        matches!(call, Call::Change(..) | Call::Lock(_)) && *number != SYS_truncate
    };
    let ignored = Call::all().filter(is_ignored).map(|(number, _)| (number, vec![]));
    Ok(vec![
        compile(ignored.chain(fcntl_locks()).collect(), errno(0), Allow)?,
        compile(vec![shared_anonymous_mapping()], errno(EPERM), Allow)?,
    ])
}

fn fcntl_locks() -> impl Iterator<Item = Rule> {
    LOCK_COMMANDS.into_iter().map(|command| (SYS_fcntl, vec![(1, Eq, command as u64)]))
}

fn shared_anonymous_mapping() -> Rule {
    (SYS_mmap, vec![with(3, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS)])
}

/// A call of the x32 ABI has bit 30 set. With bit 31 too, it is one that a tracer has cancelled.
fn kill_x32() -> BpfProgram {
    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_ALU | BPF_RSH | BPF_K, 30, 0),
        step(BPF_JMP | BPF_JEQ | BPF_K, 1, 1),
        step(BPF_RET, SECCOMP_RET_KILL_PROCESS, 0),
    ]
}

fn errno(code: c_int) -> SeccompAction {
    Errno(code as u32)
}

fn with(argument: u8, mask: c_int, value: c_int) -> Condition {
    (argument, MaskedEq(mask as u64), value as u64)
}

fn always(calls: &[c_long]) -> Vec<Rule> {
    calls.iter().map(|&call| (call, vec![])).collect()
}

fn denials(processes: bool, key: u64) -> Vec<Rule> {
    let keyless = || (5, Ne, key);
    let mut rules = always(FORBIDDEN);
    // One process group holds the whole family, so one signal ends it.
    rules.push((SYS_setpgid, vec![keyless()]));
    rules.push((SYS_prlimit64, vec![(0, Ne, 0)]));
    rules.push((SYS_sched_setaffinity, vec![(0, Ne, 0), keyless()]));
    // A newer listener would be asked in place of the supervisor.
    let listener = SECCOMP_FILTER_FLAG_NEW_LISTENER as c_int;
    rules.push((SYS_seccomp, vec![with(1, listener, listener), keyless()]));
    let own_affairs =
        [PR_SET_NAME, PR_GET_NAME, PR_SET_VMA, PR_SET_NO_NEW_PRIVS, PR_CAPBSET_READ, GET_AUXV];
    rules.push((SYS_prctl, [none_of(0, own_affairs), vec![keyless()]].concat()));
    // Left out: signals by F_SETOWN, leases on shared files, and larger pipes.
    let plain = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    let locks = [none_of(1, LOCK_COMMANDS), none_of(1, [F_GETLK, F_OFD_GETLK])].concat();
    rules.push((SYS_fcntl, [none_of(1, plain), locks].concat()));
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
