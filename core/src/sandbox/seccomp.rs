//! Which system calls a contained program may make.
//!
//! Compiling a filter costs as much as a whole small case, so the spawner installs it once
//! and children inherit it. The few calls that only the warden's scripts may make need a random key
//! in the sixth argument, which they do not use and which no program can learn.

use libc::*;

use super::filter::{ALLOW, Rules, fail, has, has_key, is};
use super::landlock::Landlock;
use super::supervisor::Call;

/// Any other call fails with ENOSYS, as on an older kernel, and libraries fall back. That covers
/// `clone3` and `openat2`, whose flags a filter cannot read.
#[rustfmt::skip]
const KNOWN: &[c_long] = &[
    // Narrowed by the rules below
    SYS_mmap, SYS_clone,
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

/// Refused with EPERM, which programs explain better than ENOSYS, but for the uses that a rule allows.
/// One process group holds the whole family, so one signal ends it.
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_socket, SYS_socketpair, SYS_setsid, SYS_setpgid, SYS_prlimit64, SYS_sched_setaffinity,
    SYS_prctl, SYS_fcntl,
];

/// Allowed to whoever has the key.
#[rustfmt::skip]
const OF_SCRIPTS: &[c_long] = &[
    SYS_setpgid, SYS_sched_setaffinity, SYS_seccomp, SYS_prctl, SYS_clone, SYS_execve, SYS_ptrace,
];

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

const GET_AUXV: c_int = 0x4155_5856;
#[rustfmt::skip]
const NAMESPACES: [c_int; 7] = [
    CLONE_NEWUSER, CLONE_NEWPID, CLONE_NEWNS, CLONE_NEWNET, CLONE_NEWIPC, CLONE_NEWUTS, CLONE_NEWCGROUP,
];
const REFUSE: u32 = fail(EPERM);
const IGNORE: u32 = fail(0);

/// `is_supervised` is false in the `namespaces` tier where the judge itself runs under a listener, as
/// the kernel allows only one.
pub fn filter(
    processes: bool,
    landlock: Option<&Landlock>,
    is_supervised: bool,
    key: u64,
) -> Vec<sock_filter> {
    let mut rules = Rules::default();
    NAMESPACES.iter().for_each(|&flag| rules.add(&[SYS_clone], &[has(0, flag, flag)], REFUSE));
    rules.add(OF_SCRIPTS, &has_key(key), ALLOW);
    narrow(&mut rules, processes);
    supervise(&mut rules, landlock, is_supervised);
    rules.add(FORBIDDEN, &[], REFUSE);
    rules.add(UNSUPPORTED, &[], fail(EOPNOTSUPP));
    rules.add(IGNORED, &[], IGNORE);
    rules.add(&[KNOWN, KNOWN_HERE].concat(), &[], ALLOW);
    rules.compile()
}

/// The calls that are harmless with some arguments.
fn narrow(rules: &mut Rules, processes: bool) {
    let harmless = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    rules.one_of(SYS_ioctl, 1, &harmless.map(|request| request as c_int), ALLOW);
    // "Not a terminal" is the answer that makes callers carry on.
    rules.add(&[SYS_ioctl], &[], fail(ENOTTY));
    rules.add(&[SYS_prlimit64, SYS_sched_setaffinity], &[is(0, 0)], ALLOW);
    // A newer listener would be asked in place of the supervisor.
    let listener = SECCOMP_FILTER_FLAG_NEW_LISTENER as c_int;
    rules.add(&[SYS_seccomp], &[has(1, listener, listener)], REFUSE);
    let own_affairs =
        [PR_SET_NAME, PR_GET_NAME, PR_SET_VMA, PR_SET_NO_NEW_PRIVS, PR_CAPBSET_READ, GET_AUXV];
    rules.one_of(SYS_prctl, 0, &own_affairs, ALLOW);
    // Left out: signals by F_SETOWN, leases on shared files, and larger pipes.
    let plain = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    rules.one_of(SYS_fcntl, 1, &[&plain[..], &[F_GETLK, F_OFD_GETLK]].concat(), ALLOW);
    // Before ABI 3, Landlock lets a file that is only readable be truncated as it is opened.
    for mode in [O_RDONLY, O_ACCMODE] {
        rules.add(&[SYS_openat], &[has(2, O_TRUNC | O_ACCMODE, O_TRUNC | mode)], REFUSE);
        #[cfg(target_arch = "x86_64")]
        rules.add(&[SYS_open], &[has(1, O_TRUNC | O_ACCMODE, O_TRUNC | mode)], REFUSE);
    }
    // Java and rustc need a connected pair. Only a datagram pair could also address others.
    rules.add(&[SYS_socketpair], &[is(0, AF_UNIX), has(1, SOCK_DGRAM, 0)], ALLOW);
    rules.add(&[SYS_clone], &[has(0, CLONE_PARENT, CLONE_PARENT)], REFUSE);
    if !processes {
        rules.add(&[SYS_clone], &[has(0, CLONE_THREAD, 0)], REFUSE);
        rules.add(&[SYS_clone], &[has(0, CLONE_FILES, 0)], REFUSE);
        #[cfg(target_arch = "x86_64")]
        rules.add(&[SYS_fork, SYS_vfork], &[], REFUSE);
    }
}

/// Hands calls to the supervisor. With none, changes of a file's mode, owner and times succeed and do
/// nothing, as do locks.
fn supervise(rules: &mut Rules, landlock: Option<&Landlock>, is_supervised: bool) {
    let ask_or = |otherwise| if is_supervised { SECCOMP_RET_USER_NOTIF } else { otherwise };
    let ask_if = |is_needed| if is_needed { SECCOMP_RET_USER_NOTIF } else { ALLOW };
    for (number, call) in Call::all() {
        let action = match call {
            _ if number == SYS_truncate => ask_or(ALLOW),
            Call::Change(..) | Call::Lock(_) => ask_or(IGNORE),
            Call::Signal { .. } | Call::SignalThread { .. } => {
                ask_if(landlock.is_some_and(|it| !it.scopes_signals))
            }
            _ => ask_if(landlock.is_some()),
        };
        rules.add(&[number], &[], action);
    }
    rules.one_of(SYS_fcntl, 1, &[F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW], ask_or(IGNORE));
    let shared = MAP_SHARED | MAP_ANONYMOUS;
    rules.add(&[SYS_mmap], &[has(3, shared, shared)], ask_or(REFUSE));
    let code_of_file = [has(2, PROT_EXEC, PROT_EXEC), has(3, MAP_ANONYMOUS, 0)];
    rules.add(&[SYS_mmap], &code_of_file, ask_if(landlock.is_some()));
}
