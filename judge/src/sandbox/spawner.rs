//! A process of a few pages that starts the warden's children for it.
//!
//! Making an address space only for `exec` to tear it down costs a tiny case a tenth of its time. A
//! child could borrow its parent's instead, but its peak memory would then start from the warden's.
//! So it borrows the spawner's, which holds only the script. The two share their open files, and the
//! child is the warden's own.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitOptions, pidfd_send_signal, waitpid};

use super::affinity::pin_child;
use super::script::Script;

pub struct Spawner {
    pid: Pid,
    pidfd: OwnedFd,
    /// Counters, by which each wakes the other.
    asked: OwnedFd,
    answered: OwnedFd,
    processor: Option<usize>,
}

impl Spawner {
    pub fn start(script: &mut Script) -> io::Result<Self> {
        let counter = || eventfd(0, EventfdFlags::CLOEXEC);
        let (asked, answered) = (counter()?, counter()?);
        let (pid, pidfd) = script.fork_spawner(asked.as_fd(), answered.as_fd())?;
        Ok(Self { pid, pidfd, asked, answered, processor: None })
    }

    /// Starts a child that follows the script, on this processor. `None` if the spawner has ended.
    pub fn spawn(
        &mut self,
        script: &mut Script,
        processor: usize,
    ) -> io::Result<Option<(Pid, OwnedFd)>> {
        if self.processor.replace(processor) != Some(processor) {
            pin_child(self.pid, processor, script.key);
        }
        // An earlier case in its PID namespace may have stopped it.
        _ = pidfd_send_signal(&self.pidfd, Signal::CONT);
        rustix::io::write(&self.asked, &1_u64.to_ne_bytes())?;
        let mut events = [&self.answered, &self.pidfd].map(|file| PollFd::new(file, PollFlags::IN));
        retry_on_intr(|| poll(&mut events, None))?;
        let has_answered = !events[0].revents().is_empty();
        if has_answered {
            rustix::io::read(&self.answered, &mut [0; 8])?;
        }
        script.take_spawned(has_answered)
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        _ = pidfd_send_signal(&self.pidfd, Signal::KILL);
        _ = waitpid(Some(self.pid), WaitOptions::empty());
    }
}
