//! Answers the system calls that are harmless on a program's own files, and harmful on others.
//!
//! A seccomp filter cannot read a path, so it hands these calls to the warden. In both tiers that is
//! `chmod` and the like, locks, and shared memory. Under Landlock it is every call that takes a path,
//! which gives a program its own /tmp, and hides what it may not read.

mod call;
mod caller;
mod current_folders;
mod files;
mod view;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;

use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};
use rustix::fs::FileType;
use rustix::io::{Errno, Result};
use rustix::process::{Pid, PidfdFlags, Signal};
use rustix::thread::{CpuSet, sched_setaffinity};

pub use call::Call;
pub use caller::Listener;

use super::wire::Setup;
use crate::model::MAX_TASKS;
use call::Name;
use caller::{Answer, Caller, DONE};
use current_folders::CurrentFolders;
use files::{Files, Opening};
use view::{View, read_link};

pub struct Supervisor {
    view: View,
    current_folders: CurrentFolders,
    /// Each may wait for ever, so a warden that has started one is not used again.
    pub threads_started: u64,
    /// The processors for a command that is still held on the warden's. It gets them at its first
    /// call after `exec`, as it would otherwise move away there, and back for that call.
    pub processors_due: Option<CpuSet>,
}

/// A call for a shared anonymous mapping, which waits until it has been counted.
pub struct SharedMapping {
    pub bytes: u64,
    caller: Caller,
}

impl SharedMapping {
    pub fn grant(self) {
        self.caller.answer(Ok(Answer::Proceed));
    }
}

impl Supervisor {
    pub fn new(setup: &Setup) -> Self {
        let current_folders = CurrentFolders::default();
        Self { view: View::new(setup), current_folders, threads_started: 0, processors_due: None }
    }

    /// Fails where the warden could not read the paths in its children's memory.
    pub fn require_access_to_children() -> io::Result<()> {
        let scope = std::fs::read("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
        if matches!(scope[..], [b'2' | b'3', ..]) {
            return Err(io::Error::other("kernel.yama.ptrace_scope is above 1"));
        }
        // SAFETY: with nothing to copy, the call reads no memory.
        let copied =
            unsafe { libc::process_vm_readv(0, std::ptr::null(), 0, std::ptr::null(), 0, 0) };
        Ok(caller::checked(copied as libc::c_long).map(drop)?)
    }

    pub fn forget_the_last_command(&mut self) {
        self.current_folders = CurrentFolders::default();
    }

    /// Answers one call, or hands it on to be counted. The listener must be readable.
    pub fn serve(&mut self, listener: &Listener) -> Option<SharedMapping> {
        let caller = listener.next_caller().ok()?;
        let call = Call::decode(caller.number, caller.arguments);
        if let Some(all) = self.processors_due.take_if(|_| !matches!(call, Some(Call::Execute(_))))
        {
            _ = sched_setaffinity(Some(caller.thread), &all);
        }
        if let Some(Call::MapShared { bytes }) = call {
            return Some(SharedMapping { bytes, caller });
        }
        match call.ok_or(Errno::NOSYS).and_then(|call| self.decide(call, &caller)) {
            Ok(Opening::Done(answer)) => caller.answer(Ok(answer)),
            Ok(Opening::Waiting(open)) if self.threads_started < MAX_TASKS => {
                self.threads_started += 1;
                _ = std::thread::Builder::new().spawn(|| caller.answer(open()));
            }
            Ok(Opening::Waiting(_)) => caller.answer(Err(Errno::NFILE)),
            Err(error) => caller.answer(Err(error)),
        }
        None
    }

    /// Serves in another thread, for `work` that waits for a child in some other way than by `poll`.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub fn serve_during<T>(
        &mut self,
        listener: &Listener,
        work: impl FnOnce() -> T,
    ) -> io::Result<T> {
        let done: OwnedFd = eventfd(0, EventfdFlags::CLOEXEC)?;
        let serve = || {
            let mut files = [listener.as_fd(), done.as_fd()]
                .map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN));
            while poll(&mut files, None).is_ok() && files[0].revents().contains(PollFlags::IN) {
                self.serve(listener).into_iter().for_each(SharedMapping::grant);
            }
        };
        std::thread::scope(|scope| {
            std::thread::Builder::new().spawn_scoped(scope, serve)?;
            let result = work();
            rustix::io::write(&done, &1_u64.to_ne_bytes())?;
            Ok(result)
        })
    }

    fn decide(&mut self, call: Call, caller: &Caller) -> Result<Opening> {
        let pretended_folder = self.current_folders.of(caller);
        let files = Files { view: &self.view, caller, pretended_folder };
        let answer = match call {
            Call::Open { name, flags, mode } => return files.open(name, flags, mode),
            Call::Look(name, look) => files.look(name, look)?,
            Call::ReadLink { name, buffer, size } => files.read_link(name, buffer, size)?,
            Call::Change(name, change) => files.change(name, change)?,
            Call::Edit(name, edit) => files.edit(name, edit)?,
            Call::Execute(name) => match files.find(name)? {
                place if place.kernel_agrees => Answer::Proceed,
                place => return self.view.pin(&place).and(Err(Errno::ACCESS)),
            },
            Call::EnterFolder(name) => {
                let (pretended, answer) = enter_folder(&files, name)?;
                self.current_folders.set(caller, pretended);
                answer
            }
            Call::TellFolder { buffer, size } => tell_folder(&files, buffer, size)?,
            // A lock on a file that two sandboxes can read would carry a message between them.
            Call::Lock(file) if files.is_own(&files.pin(file)?) => Answer::Proceed,
            Call::Lock(_) => DONE,
            // As in the other tier, where the program's folders are mounted `noexec`.
            Call::MapCode(file) if files.is_own(&files.pin(file)?) => return Err(Errno::PERM),
            Call::MapCode(_) | Call::MapShared { .. } | Call::AskProcessors => Answer::Proceed,
            Call::Signal { target, signal } => send_signal(caller, target, signal)?,
            Call::SignalThread { process } if is_self(caller, process) => Answer::Proceed,
            Call::SignalThread { .. } => return Err(Errno::PERM),
        };
        Ok(Opening::Done(answer))
    }
}

/// Also returns the folder, if the kernel cannot take the caller there.
fn enter_folder(files: &Files, name: Name) -> Result<(Option<std::path::PathBuf>, Answer)> {
    let place = files.find(name)?;
    let folder = files.view.pin(&place)?;
    if !FileType::from_raw_mode(rustix::fs::fstat(&folder)?.st_mode).is_dir() {
        return Err(Errno::NOTDIR);
    }
    Ok(if place.kernel_agrees { (None, Answer::Proceed) } else { (Some(place.seen), DONE) })
}

fn tell_folder(files: &Files, buffer: usize, size: usize) -> Result<Answer> {
    let real = read_link(&files.caller.in_proc("cwd"))?;
    let seen = files.pretended_folder.clone().unwrap_or_else(|| files.view.as_seen(real.clone()));
    if seen == real {
        return Ok(Answer::Proceed);
    }
    let mut text = [seen.into_os_string().into_vec(), vec![0]].concat();
    if text.len() > size {
        return Err(Errno::RANGE);
    }
    files.caller.write(buffer, &mut text).map(|()| Answer::Return(text.len()))
}

fn is_self(caller: &Caller, number: i32) -> bool {
    number == caller.thread.as_raw_pid() || number == caller.process().as_raw_pid()
}

/// For a Landlock that does not scope signals. One process group holds all that a command started.
fn send_signal(caller: &Caller, target: i32, signal: i32) -> Result<Answer> {
    let group = rustix::process::getpgid(Some(caller.thread))?;
    if target == 0 || target == -group.as_raw_pid() || is_self(caller, target) {
        return Ok(Answer::Proceed);
    }
    // The number could pass to a stranger before the caller goes on. A pidfd cannot.
    let pid = Pid::from_raw(target.max(0)).ok_or(Errno::PERM)?;
    let process = rustix::process::pidfd_open(pid, PidfdFlags::empty())?;
    match Signal::from_named_raw(signal) {
        _ if rustix::process::getpgid(Some(pid))? != group => Err(Errno::PERM),
        None if signal == 0 => Ok(DONE),
        named => {
            rustix::process::pidfd_send_signal(process, named.ok_or(Errno::INVAL)?).map(|()| DONE)
        }
    }
}
