//! The warden process: prepares a sandbox once, then runs the judge's commands one at a time.
//!
//! It is small, and has one thread but for moments. A child's `ru_maxrss` starts from its parent's size, so the
//! judge, which grows, must never fork a program itself.

use std::fs::File;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::process::ExitCode;

use rustix::process::{DumpableBehavior, Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::landlock::Landlock;
use super::launch::Launcher;
use super::memory_file::random_bytes;
use super::supervisor::Supervisor;
use super::warm::{self, WarmStarts};
use super::wire::{Reply, Request, Setup, Wire};
use super::{namespaces, watch};
use crate::error::{Context, Result};
use crate::model::Tier;

pub const NAME: &str = "sandbox-warden";
/// The warden's own, with room for the files that it opens for a command.
const WARDENS_OPEN_FILES: u64 = 1024;

pub fn serve() -> ExitCode {
    // SAFETY: the judge passes the socket as standard input, and nothing else here uses that.
    let mut wire = Wire::new(unsafe { OwnedFd::from_raw_fd(0) });
    match take_orders(&mut wire) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = wire.send(&Reply::Failed(error.to_string()), &[]);
            ExitCode::FAILURE
        }
    }
}

fn take_orders(wire: &mut Wire) -> Result<()> {
    forget_the_judge().trying_to("detach the warden")?;
    let (setup, _) = wire.receive().trying_to("hear the judge")?;
    let mut launcher = contain(setup)?;
    let folder = File::open(".").trying_to("open the working folder")?;
    wire.send(&Reply::Ready, &[folder.as_fd()]).trying_to("answer the judge")?;
    let mut warm_starts = WarmStarts::default();
    // The socket closes when the judge ends, even by SIGKILL.
    while let Ok((request, mut files)) = wire.receive() {
        // Other requests are late ones, about a command that has ended.
        let Request::Run(mut job) = request else { continue };
        let stderr_copy = files.pop_if(|_| job.copies_stderr).map(File::from);
        let streams = files.try_into().map_err(|_| "too many open files");
        let streams = streams.trying_to("pass a program its streams")?;
        let warm = warm_starts.launch(&job, &streams, &mut launcher);
        let is_warm = warm.is_some();
        let child = warm.map_or_else(|| launcher.launch(&job, &streams), Ok)?;
        if is_warm {
            job.limits = warm::warm_limits(job.limits);
        }
        let [stdin, stdout] = streams;
        drop(stdin);
        let mut ending = watch::watch(child, stdout, stderr_copy, &job, wire, &mut launcher)
            .trying_to("watch a program")?;
        launcher.confirm_start(&job)?;
        warm_starts.note(&mut ending, is_warm);
        wire.send(&Reply::Ended(ending), &[]).trying_to("answer the judge")?;
    }
    Ok(())
}

/// Drops the terminal, stray files and signal settings, all of which children would inherit.
fn forget_the_judge() -> std::io::Result<()> {
    rustix::process::setsid()?;
    rustix::thread::set_name(c"sandbox-warden")?;
    // The supervisor makes files under a program's own mask, and the spawner sets that.
    rustix::process::umask(rustix::fs::Mode::empty());
    // SAFETY: no file above 2 is owned yet, no handler is relied on, and the set is initialised.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            return Err(std::io::Error::last_os_error());
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    Ok(())
}

fn contain(setup: Setup) -> Result<Launcher> {
    if setup.tier == Tier::Namespaces {
        namespaces::enter(&setup)?;
    }
    std::env::set_current_dir(&setup.folder).trying_to("enter the working folder")?;
    set_inherited_limits().trying_to("set resource limits")?;
    let landlock = (setup.tier == Tier::Landlock).then(|| Landlock::prepare(&setup)).transpose()?;
    let key = u64::from_ne_bytes(random_bytes()?);
    if setup.tier != Tier::None {
        drop_privileges().trying_to("drop privileges")?;
    }
    if landlock.is_some() {
        Supervisor::require_access_to_children().trying_to("read a child's memory")?;
    }
    Launcher::new(setup, landlock, key).trying_to("prepare to start programs")
}

fn set_inherited_limits() -> rustix::io::Result<()> {
    let fixed = |value| Rlimit { current: Some(value), maximum: Some(value) };
    let allowed = rustix::process::getrlimit(Resource::Nofile).maximum.unwrap_or(u64::MAX);
    rustix::process::setrlimit(Resource::Nofile, fixed(WARDENS_OPEN_FILES.min(allowed)))?;
    // A core limit of 1 also keeps a crash from a piped handler such as apport, where 0 does not.
    rustix::process::setrlimit(Resource::Core, fixed(1))
        .or_else(|_| rustix::process::setrlimit(Resource::Core, fixed(0)))?;
    // Huge pages would charge 2 MiB for one touched byte, on some machines only.
    rustix::thread::disable_transparent_huge_pages(true)?;
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
}

fn drop_privileges() -> rustix::io::Result<()> {
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    // With no new privileges, not even root regains a capability by `exec`.
    rustix::thread::set_no_new_privs(true)?;
    rustix::thread::set_capabilities(None, sets)?;
    // Keeps children from the warden's memory and files under /proc.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)
}
