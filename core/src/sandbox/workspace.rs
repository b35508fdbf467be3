//! A warden on loan from the pool: put files in, run a command, take files out.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::thread::sched_getcpu;

use super::affinity::{Affinity, Seat};
use super::inherited::explain_write;
use super::pool::{REACH, Sandbox, Warden};
use super::wire::{Ending, Job, Placement, Reply, Request};
use super::{Activity, Cancellation, Command, Policy, folder, memory_file};
use crate::error::{Context, Result};
use crate::model::{Limits, Tier, Usage};

/// A working folder that starts empty, and a warden to run commands in it.
pub struct Workspace<'a> {
    sandbox: &'a Sandbox,
    warden: Option<Warden>,
    cancellation: Cancellation,
    loan: Loan,
}

/// What has happened since the warden was lent.
#[derive(Default)]
struct Loan {
    given: Vec<PathBuf>,
    given_bytes: u64,
    folder_used: bool,
    /// The warden is then not used again, and its /tmp and /dev/shm end with it.
    left_temporary_files: bool,
    /// The caller can start its work anew, so any command may start warm.
    is_repeatable: bool,
    must_run_cold: bool,
    /// A command was started, and its end was not seen.
    busy: bool,
    /// The end of a command, where it came in answer to another question.
    ended: Option<Usage>,
}

impl Sandbox {
    /// Lends an empty workspace whose folder can hold `room` bytes.
    pub fn workspace(&self, policy: &Policy, room: u64) -> Result<Workspace<'_>> {
        let warden = self.lend(policy, room)?;
        let cancellation = Cancellation::enlist(&warden.wire.socket);
        Ok(Workspace { sandbox: self, warden: Some(warden), cancellation, loan: Loan::default() })
    }
}

impl Workspace<'_> {
    fn warden(&self) -> &Warden {
        self.warden.as_ref().expect("held until dropped")
    }

    /// The working folder, as the judge sees it.
    pub fn folder(&self) -> &Path {
        &self.warden().folder
    }

    /// Makes a file in the working folder, before anything has run there.
    pub fn put(&mut self, name: impl AsRef<Path>, mut content: impl Read) -> Result<()> {
        let name = name.as_ref();
        if let Some(parent) = name.parent().filter(|parent| *parent != Path::new("")) {
            self.put_folder(parent)?;
        }
        self.loan.folder_used = true;
        let written = File::create_new(self.folder().join(name))
            .and_then(|mut file| io::copy(&mut content, &mut file))
            .map_err(explain_write)
            .trying_to(format_args!("put {} in the sandbox", name.display()))?;
        self.loan.given.push(name.to_owned());
        self.loan.given_bytes += written.next_multiple_of(4096);
        Ok(())
    }

    pub fn put_folder(&mut self, name: impl AsRef<Path>) -> Result<()> {
        self.loan.folder_used = true;
        fs::create_dir_all(self.folder().join(name)).trying_to("make a folder in the sandbox")
    }

    /// Opens a file that a command left, if it is a regular file reached through no link.
    pub fn take(&self, name: impl AsRef<Path>) -> Result<Option<File>> {
        use rustix::io::Errno;
        let root = self.warden().folder_handle.as_ref().expect("set at the start");
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut reached: Option<OwnedFd> = None;
        for part in name.as_ref() {
            match rustix::fs::openat(reached.as_ref().unwrap_or(root), part, flags, Mode::empty()) {
                Ok(opened) => reached = Some(opened),
                Err(Errno::NOENT | Errno::LOOP | Errno::NOTDIR | Errno::ACCESS | Errno::NXIO) => {
                    return Ok(None);
                }
                Err(cause) => return Err(cause).trying_to("open a file in the sandbox"),
            }
        }
        Ok(reached.map(File::from).filter(|file| file.metadata().is_ok_and(|file| file.is_file())))
    }

    /// Lets a command start warm. If it then `was_given_up`, the caller must do all again in a
    /// workspace that is not repeatable.
    pub fn set_repeatable(&mut self, is_repeatable: bool) {
        self.loan.is_repeatable = is_repeatable;
    }

    pub fn was_given_up(&self) -> bool {
        self.loan.must_run_cold
    }

    /// Like `run`, but the command may start warm. `prepare` gives a workspace and standard input,
    /// and is called again if that start is given up.
    pub fn run_repeatably(
        command: Command,
        limits: Limits,
        prepare: impl Fn() -> Result<(Self, File)>,
    ) -> Result<(Usage, File, Self)> {
        let run = |command: Command, is_repeatable: bool| {
            let (mut workspace, stdin) = prepare()?;
            workspace.loan.is_repeatable = is_repeatable;
            let (usage, stdout) = workspace.run(command, limits, &stdin)?;
            Ok((usage, stdout, workspace))
        };
        if command.warm_until.is_some() {
            let (usage, stdout, workspace) = run(command.clone(), true)?;
            if !workspace.was_given_up() {
                return Ok((usage, stdout, workspace));
            }
        }
        run(command, false)
    }

    /// Runs a command to its end. Returns its standard output too, read from the start.
    pub fn run(&mut self, command: Command, limits: Limits, stdin: &File) -> Result<(Usage, File)> {
        let mut stdout = memory_file()?;
        let mut affinity = Affinity::of_this_thread();
        affinity.pin(Some(sched_getcpu()));
        self.start(command, limits, &[stdin.as_fd(), stdout.as_fd()], None)?;
        let usage = self.wait()?;
        stdout.rewind().trying_to("read a program's output")?;
        Ok((usage, stdout))
    }

    /// Starts a command with its standard input and output. A third stream is a file, which gets a copy
    /// of standard error as it is written, up to the output limit. A side of a dialogue has a `seat`.
    pub fn start(
        &mut self,
        mut command: Command,
        limits: Limits,
        streams: &[BorrowedFd],
        seat: Option<&Seat>,
    ) -> Result<()> {
        let processor = seat.map_or_else(sched_getcpu, |seat| seat.processor);
        let placement = Placement { processor, holds_command: seat.is_some() };
        self.warden().lodging.iter().for_each(|lodging| lodging.redirect(&mut command));
        let (given, given_bytes) = (self.loan.given.clone(), self.loan.given_bytes);
        let (can_run_again, copies_stderr) = (self.loan.is_repeatable, streams.len() > 2);
        let job =
            Job { command, limits, given, given_bytes, placement, can_run_again, copies_stderr };
        self.loan.busy = true;
        self.warden().wire.send(&Request::Run(Box::new(job)), streams).trying_to(REACH)
    }

    /// Becomes readable when the running command has ended.
    pub fn exit_notice(&self) -> BorrowedFd<'_> {
        self.warden().wire.socket.as_fd()
    }

    /// What the running command is doing, or `None` if it has ended.
    pub fn measure(&mut self) -> Result<Option<Activity>> {
        self.warden().wire.send(&Request::Measure, &[]).trying_to(REACH)?;
        self.hear()
    }

    /// Ends the running command, if it has not ended.
    pub fn stop(&mut self) -> Result<Usage> {
        self.warden().wire.send(&Request::Stop, &[]).trying_to(REACH)?;
        self.wait()
    }

    pub fn wait(&mut self) -> Result<Usage> {
        loop {
            if let Some(usage) = self.loan.ended.take() {
                return Ok(usage);
            }
            self.hear()?;
        }
    }

    fn hear(&mut self) -> Result<Option<Activity>> {
        match self.warden.as_mut().expect("held until dropped").reply()?.0 {
            Reply::Measured(activity) => return Ok(Some(activity)),
            Reply::Ended(Ending { usage, folder_used, left_temporary_files, must_run_cold }) => {
                self.loan.must_run_cold = must_run_cold;
                self.loan.left_temporary_files = left_temporary_files;
                self.loan.folder_used |= folder_used;
                self.loan.busy = false;
                self.loan.ended = Some(usage);
            }
            Reply::Ready | Reply::Failed(_) => {}
        }
        Ok(None)
    }
}

impl Drop for Workspace<'_> {
    fn drop(&mut self) {
        let warden = self.warden.take().expect("held until dropped");
        // With no sandbox, a program can remove the folder itself.
        let in_place = || warden.setup.tier != Tier::None || warden.setup.folder.is_dir();
        if self.cancellation.release(&warden.wire.socket)
            && !self.loan.busy
            && !self.loan.left_temporary_files
            && in_place()
            && (!self.loan.folder_used || folder::empty(&warden.folder).is_ok())
        {
            self.sandbox.take_back(warden);
        }
    }
}
