//! A process of a few pages that contains itself once, and starts the warden's children for it.
//!
//! They inherit its seccomp filter and its Landlock domain. Making an address space only for `exec`
//! to tear it down would cost a tiny case a tenth of its time. A child could borrow the warden's
//! instead, but its peak memory would then start from there. So it borrows the spawner's, which holds
//! only the script. The two share their open files, and the child is the warden's own.

use std::io;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};

use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitOptions, pidfd_send_signal, waitpid};

use super::affinity::pin_child;
use super::landlock::Landlock;
use super::script::{DIE_WITH_PARENT, Script};
use super::seccomp;
use super::supervisor::Listener;
use super::wire::Setup;
use crate::model::Tier;

/// Finds the spawner too, and a child of it before `exec`, which send no signal at their end.
pub const ANY_CHILD: WaitOptions = WaitOptions::from_bits_retain(libc::__WALL as u32);

pub struct Spawner {
    pub pid: Pid,
    pub listener: Option<Listener>,
    pidfd: OwnedFd,
    /// Counters, by which each wakes the other.
    asked: OwnedFd,
    answered: OwnedFd,
    processor: Option<usize>,
}

impl Spawner {
    pub fn start(
        script: &mut Script,
        setup: &Setup,
        landlock: Option<&Landlock>,
    ) -> io::Result<Self> {
        match Self::start_as(script, setup, landlock, setup.tier != Tier::None) {
            Err(cause) if cause.kind() == io::ErrorKind::ResourceBusy && landlock.is_none() => {
                Self::start_as(script, setup, None, false)
            }
            started => started,
        }
    }

    fn start_as(
        script: &mut Script,
        setup: &Setup,
        landlock: Option<&Landlock>,
        is_supervised: bool,
    ) -> io::Result<Self> {
        script.call(libc::SYS_prctl, &DIE_WITH_PARENT);
        script.call(libc::SYS_umask, &[0o022]);
        if let Some(landlock) = landlock {
            script.call(libc::SYS_landlock_restrict_self, &[landlock.ruleset.as_raw_fd() as usize]);
        }
        let installed = (setup.tier != Tier::None).then(|| {
            let filter =
                seccomp::filter(setup.policy.processes, landlock, is_supervised, script.key as u64);
            install(script, &filter, if is_supervised { listener_flags() } else { 0 })
        });
        let counter = || eventfd(0, EventfdFlags::CLOEXEC);
        let (asked, answered) = (counter()?, counter()?);
        let started =
            script.fork_spawner(asked.as_fd(), answered.as_fd()).and_then(|(pid, pidfd)| {
                let mut spawner =
                    Self { pid, listener: None, pidfd, asked, answered, processor: None };
                if !spawner.has_answered()? {
                    return Err(io::Error::other("the spawner was killed"));
                }
                // SAFETY: the kernel has just opened it, among the files that the warden shares.
                let file = |placed| unsafe { OwnedFd::from_raw_fd(script.result_at(placed)) };
                spawner.listener = installed.filter(|_| is_supervised).map(file).map(Listener::new);
                Ok(spawner)
            });
        script.reset().map_or(started, Err)
    }

    /// Starts a child that follows the script, on this processor. `None` if the spawner has ended.
    pub fn spawn(
        &mut self,
        script: &mut Script,
        processor: usize,
    ) -> io::Result<Option<(Pid, OwnedFd)>> {
        if self.processor.replace(processor) != Some(processor) {
            pin_child(self.pid, processor);
        }
        // An earlier case may have stopped it.
        _ = pidfd_send_signal(&self.pidfd, Signal::CONT);
        rustix::io::write(&self.asked, &1_u64.to_ne_bytes())?;
        script.take_spawned(self.has_answered()?)
    }

    /// Waits until it has answered or ended.
    fn has_answered(&self) -> io::Result<bool> {
        let mut events = [&self.answered, &self.pidfd].map(|file| PollFd::new(file, PollFlags::IN));
        retry_on_intr(|| poll(&mut events, None))?;
        let has_answered = !events[0].revents().is_empty();
        if has_answered {
            rustix::io::read(&self.answered, &mut [0; 8])?;
        }
        Ok(has_answered)
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        _ = pidfd_send_signal(&self.pidfd, Signal::KILL);
        _ = waitpid(Some(self.pid), ANY_CHILD);
    }
}

/// Returns where the call's result will be.
fn install(script: &mut Script, filter: &[libc::sock_filter], flags: usize) -> usize {
    let steps = script.place(filter) as *mut libc::sock_filter;
    let program = script.place(&[libc::sock_fprog { len: filter.len() as u16, filter: steps }]);
    let result = script.place(&[0_i32]);
    let mode = libc::SECCOMP_SET_MODE_FILTER as usize;
    script.call_into(result, libc::SYS_seccomp, &[mode, flags, program]);
    result
}

/// From Linux 5.19, a signal need not break off a call that the supervisor has begun to answer.
fn listener_flags() -> usize {
    let plain = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as usize;
    let patient = plain | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV as usize;
    // SAFETY: with no filter the call fails: with EFAULT, if it knows the flags.
    unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, patient, 0_usize) };
    if io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT) { patient } else { plain }
}
