//! The judge's end of a warden: put files in, run a command, take files out.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use rustix::fs::{MemfdFlags, Mode, OFlags, SealFlags, SeekFrom};
use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use super::affinity::{Affinity, Seat};
use super::deadline::end_within;
use super::inherited::explain_write;
use super::wire::{Ending, Job, Placement, Reply, Request, Setup, Wire};
use super::{
    Activity, Cancellation, Command, Policy, Sandbox, Scratch, folder, process_stats, summon,
    warden,
};
use crate::error::{Context, Error, Result};
use crate::model::{Limits, Tier, Usage};

const REACH: &str = "reach the sandbox's warden";
/// After this long a silence, a warden is asked whether it lives; after as long again it is killed.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Warden {
    process: Child,
    wire: Wire,
    setup: Setup,
    /// The working folder as the judge reaches it, which is through `folder_handle`.
    folder: PathBuf,
    folder_handle: Option<OwnedFd>,
}

impl Warden {
    pub fn start(sandbox: &Sandbox, policy: &Policy, room: u64) -> Result<Self> {
        let (tier, scratch, inherited) =
            (sandbox.tier, &sandbox.scratch, sandbox.inherited.clone());
        let landlock_abi =
            std::env::var("JUDGE_LANDLOCK_ABI").ok().and_then(|abi| abi.parse().ok());
        let folder = scratch.fresh_folder("workspace")?;
        let setup = Setup { tier, policy: policy.clone(), folder, room, landlock_abi, inherited };
        let (process, wire) = Self::spawn(scratch).trying_to("start the sandbox's warden")?;
        let mut warden = Self { process, wire, setup, folder: PathBuf::new(), folder_handle: None };
        warden.wire.send(&warden.setup, &[]).trying_to(REACH)?;
        let (_, mut files) = warden.reply()?;
        let handle = files.pop().ok_or("too many open files").trying_to(REACH)?;
        warden.folder = format!("/proc/self/fd/{}", handle.as_raw_fd()).into();
        warden.folder_handle = Some(handle);
        Ok(warden)
    }

    fn spawn(scratch: &Scratch) -> io::Result<(Child, Wire)> {
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let (ours, theirs) = rustix::net::socketpair(family, kind, SocketFlags::CLOEXEC, None)?;
        set_socket_timeout(&ours, Timeout::Recv, Some(PATIENCE))?;
        let process = summon(warden::NAME).stdin(theirs).stdout(scratch.lifeline()?).spawn()?;
        Ok((process, Wire::new(ours)))
    }

    fn reply(&mut self) -> Result<(Reply, Vec<OwnedFd>)> {
        let is_silence = |cause: &io::Error| cause.kind() == io::ErrorKind::WouldBlock;
        let mut heard = self.wire.receive();
        if heard.as_ref().is_err_and(is_silence) {
            heard = self.wire.send(&Request::Measure, &[]).and_then(|()| self.wire.receive());
        }
        if heard.as_ref().is_err_and(is_silence) {
            _ = self.process.kill();
            return Err("it has stopped answering").trying_to(REACH);
        }
        match heard.trying_to(REACH)? {
            (Reply::Failed(cause), _) => Err(Error::Judge(cause)),
            reply => Ok(reply),
        }
    }

    pub fn serves(&self, policy: &Policy, room: u64) -> bool {
        self.setup.room == room && self.setup.policy == *policy
    }

    /// Makes it end what it runs, and exit.
    pub fn dismiss(&self) {
        _ = rustix::net::shutdown(&self.wire.socket, Shutdown::Both);
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.dismiss();
        end_within(&mut self.process, PATIENCE);
        // A killed warden may leave processes in its session. Until it is reaped, no other session
        // can have that number.
        let pid = Pid::from_child(&self.process);
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        if let Ok(Some(status)) = rustix::process::waitid(WaitId::Pid(pid), options)
            && status.exit_status() != Some(0)
        {
            for member in process_stats::session_members(pid) {
                _ = rustix::process::kill_process_group(member, Signal::KILL);
            }
        }
        _ = self.process.wait();
        _ = folder::empty(&self.setup.folder).and_then(|()| fs::remove_dir(&self.setup.folder));
    }
}

/// A working folder that starts empty, and a warden to run commands in it.
pub struct Workspace<'a> {
    sandbox: &'a Sandbox,
    warden: Option<Warden>,
    cancellation: Cancellation,
    given: Vec<PathBuf>,
    given_bytes: u64,
    folder_used: bool,
    /// The warden is then not used again, and its /tmp and /dev/shm end with it.
    left_temporary_files: bool,
    must_run_cold: bool,
    /// A command was started, and its end was not seen.
    busy: bool,
    /// The end of a command, where it came in answer to another question.
    ended: Option<Usage>,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, warden: Warden) -> Self {
        Self {
            sandbox,
            cancellation: Cancellation::enlist(&warden.wire.socket),
            warden: Some(warden),
            given: Vec::new(),
            given_bytes: 0,
            folder_used: false,
            left_temporary_files: false,
            must_run_cold: false,
            busy: false,
            ended: None,
        }
    }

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
        self.folder_used = true;
        let written = File::create_new(self.folder().join(name))
            .and_then(|mut file| io::copy(&mut content, &mut file))
            .map_err(explain_write)
            .trying_to(format_args!("put {} in the sandbox", name.display()))?;
        self.given.push(name.to_owned());
        self.given_bytes += written.next_multiple_of(4096);
        Ok(())
    }

    pub fn put_folder(&mut self, name: impl AsRef<Path>) -> Result<()> {
        self.folder_used = true;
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

    /// Runs a command to its end. Returns its standard output too, read from the start.
    pub fn run(&mut self, command: Command, limits: Limits, stdin: &File) -> Result<(Usage, File)> {
        // A run can be undone if it began with nothing but its input.
        let can_run_again =
            command.warm_until.is_some() && !self.folder_used && !self.left_temporary_files;
        if can_run_again {
            let run = self.run_once(command.clone(), limits, stdin, true)?;
            if !self.must_run_cold {
                return Ok(run);
            }
            let Setup { policy, room, .. } = &self.warden().setup;
            if self.left_temporary_files {
                *self = Self::new(self.sandbox, Warden::start(self.sandbox, policy, *room)?);
            }
            folder::empty(self.folder()).trying_to("empty the working folder")?;
            rustix::fs::seek(stdin, SeekFrom::Start(0)).trying_to("read an input again")?;
        }
        self.run_once(command, limits, stdin, false)
    }

    fn run_once(
        &mut self,
        command: Command,
        limits: Limits,
        stdin: &File,
        can_run_again: bool,
    ) -> Result<(Usage, File)> {
        let mut stdout = memory_file()?;
        let (mut affinity, processor) =
            (Affinity::of_this_thread(), rustix::thread::sched_getcpu());
        affinity.pin(Some(processor));
        let placement = Placement { processor, holds_command: false };
        self.send(command, limits, &[stdin.as_fd(), stdout.as_fd()], placement, can_run_again)?;
        let usage = self.wait()?;
        stdout.rewind().trying_to("read a program's output")?;
        Ok((usage, stdout))
    }

    /// Starts one side of a dialogue, with its standard input and output.
    pub fn start(
        &mut self,
        command: Command,
        limits: Limits,
        streams: [BorrowedFd; 2],
        seat: &Seat,
    ) -> Result<()> {
        let placement = Placement { processor: seat.processor, holds_command: true };
        self.send(command, limits, &streams, placement, false)
    }

    /// Starts a command with its standard input and output. The third is a file, which gets a copy
    /// of standard error as it is written, up to the output limit.
    pub fn start_copying_errors(
        &mut self,
        command: Command,
        limits: Limits,
        streams: [BorrowedFd; 3],
    ) -> Result<()> {
        let placement =
            Placement { processor: rustix::thread::sched_getcpu(), holds_command: false };
        self.send(command, limits, &streams, placement, false)
    }

    fn send(
        &mut self,
        command: Command,
        limits: Limits,
        streams: &[BorrowedFd],
        placement: Placement,
        can_run_again: bool,
    ) -> Result<()> {
        let (given, given_bytes) = (self.given.clone(), self.given_bytes);
        let copies_stderr = streams.len() > 2;
        let job =
            Job { command, limits, given, given_bytes, placement, can_run_again, copies_stderr };
        self.busy = true;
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
            if let Some(usage) = self.ended.take() {
                return Ok(usage);
            }
            self.hear()?;
        }
    }

    fn hear(&mut self) -> Result<Option<Activity>> {
        match self.warden.as_mut().expect("held until dropped").reply()?.0 {
            Reply::Measured(activity) => return Ok(Some(activity)),
            Reply::Ended(Ending { usage, folder_used, left_temporary_files, must_run_cold }) => {
                self.must_run_cold = must_run_cold;
                self.left_temporary_files = left_temporary_files;
                self.folder_used |= folder_used;
                self.busy = false;
                self.ended = Some(usage);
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
            && !self.busy
            && !self.left_temporary_files
            && in_place()
            && (!self.folder_used || folder::empty(&warden.folder).is_ok())
        {
            self.sandbox.take_back(warden);
        }
    }
}

/// An empty file with no name. Unlike a pipe, it adds no wake-ups to the writer's CPU time.
pub fn memory_file() -> Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    rustix::fs::memfd_create("stream", flags).map(File::from).trying_to("make a file in memory")
}

/// A copy to serve as standard input. Programs can `fstat`, `mmap` and reopen it, as contestants'
/// fast input does, but they can neither change it nor learn where it came from.
pub fn sealed_copy(mut content: impl Read) -> Result<File> {
    let mut file = memory_file()?;
    // On older kernels, the plain write seal also refuses a read-only `MAP_SHARED`.
    let seals = SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK;
    io::copy(&mut content, &mut file)
        .and_then(|_| file.rewind())
        .and_then(|()| Ok(rustix::fs::fcntl_add_seals(&file, seals)?))
        .map_err(explain_write)
        .trying_to("copy a program's input")?;
    Ok(file)
}
