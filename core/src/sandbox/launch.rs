//! Starts one command as a child of the warden, with its streams, limits and environment.

use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;
use std::time::Instant;

use rustix::io::FdFlags;
use rustix::process::{Pid, Resource};

use super::affinity::Affinity;
use super::command::{Access, Command, FIRST_OPENED, MAX_OPEN_FILES, USER};
use super::folder::WritableFolders;
use super::inherited;
use super::landlock::Landlock;
use super::script::{DIE_WITH_PARENT, Script};
use super::spawner::Spawner;
use super::supervisor::{Listener, Supervisor};
use super::wire::{Job, Placement, Setup};
use crate::error::{Context, Error, Result};

pub struct Child {
    pub pid: Pid,
    pub pidfd: Arc<OwnedFd>,
    pub stderr: PipeReader,
    /// Of the spawner that it comes from.
    pub listener: Option<Listener>,
    pub started: Instant,
}

pub struct Launcher {
    pub setup: Setup,
    pub affinity: Affinity,
    pub folders: WritableFolders,
    pub script: Script,
    pub supervisor: Supervisor,
    pub spawner: Spawner,
    landlock: Option<Landlock>,
}

impl Launcher {
    pub fn new(setup: Setup, landlock: Option<Landlock>, key: u64) -> io::Result<Self> {
        let (affinity, mut script) = (Affinity::of_this_thread(), Script::new(key)?);
        let spawner = Spawner::start(&mut script, &setup, landlock.as_ref())?;
        let (folders, supervisor) = (WritableFolders::new(&setup)?, Supervisor::new(&setup));
        Ok(Self { setup, affinity, folders, script, supervisor, spawner, landlock })
    }

    pub fn launch(&mut self, job: &Job, streams: &[OwnedFd; 2]) -> Result<Child> {
        let _opened = open_for_child(&job.command.opened).trying_to("open a program's files")?;
        let is_freed_later = self.landlock.is_some() && !job.placement.holds_command;
        let placement = Placement {
            holds_command: job.placement.holds_command || is_freed_later,
            ..job.placement
        };
        self.supervisor.processors_due = self.affinity.allowed.filter(|_| is_freed_later);
        self.fork(job, placement, streams, |_| {}).trying_to("start a process")
    }

    /// Once the child has ended: fails if it never became the command.
    pub fn confirm_start(&mut self, job: &Job) -> Result<()> {
        self.supervisor.processors_due = None;
        let Some(cause) = self.script.reset() else { return Ok(()) };
        let hint = match cause.kind() {
            io::ErrorKind::PermissionDenied => "; if TMPDIR is mounted noexec, point it elsewhere",
            _ => "",
        };
        Err(Error::Judge(format!("cannot start {}: {cause}{hint}", job.command.words[0].display())))
    }

    /// `last_calls` adds the child's last calls before `exec`.
    pub fn fork(
        &mut self,
        job: &Job,
        placement: Placement,
        [stdin, stdout]: &[OwnedFd; 2],
        last_calls: impl Fn(&mut Script),
    ) -> io::Result<Child> {
        let (stderr, stderr_end) = io::pipe()?;
        for _ in 0..2 {
            self.tie_child_to_warden();
            let streams = [stdin.as_fd(), stdout.as_fd(), stderr_end.as_fd()];
            for (number, stream) in streams.iter().enumerate() {
                self.script.call(libc::SYS_dup3, &[stream.as_raw_fd() as usize, number]);
            }
            self.set_limits(job);
            self.place_child(placement);
            last_calls(&mut self.script);
            self.exec(&job.command);
            let started = Instant::now();
            if let Some((pid, pidfd)) =
                self.spawner.spawn(&mut self.script, job.placement.processor)?
            {
                let listener = self.spawner.listener.clone();
                return Ok(Child { pid, pidfd: pidfd.into(), stderr, listener, started });
            }
            // An earlier case has killed it.
            self.script.reset();
            self.spawner = Spawner::start(&mut self.script, &self.setup, self.landlock.as_ref())?;
        }
        Err(io::Error::other("the spawner was killed"))
    }

    fn exec(&mut self, Command { words, environment, .. }: &Command) {
        let script = &mut self.script;
        let words: Vec<_> =
            words.iter().map(|word| script.place_text(&[word.as_bytes()])).collect();
        let (home, user) = (self.setup.folder.as_os_str().as_bytes(), USER.as_bytes());
        let given = environment.iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
        let usual = [("HOME", home), ("TMPDIR", home), ("USER", user), ("LOGNAME", user)];
        let variables: Vec<usize> = given
            .chain(usual)
            .map(|(name, value)| script.place_text(&[name.as_bytes(), b"=", value]))
            .collect();
        script.exec(&words, &variables);
    }

    /// Gives it a process group of its own, and ends it with the warden.
    pub fn tie_child_to_warden(&mut self) {
        self.script.call(libc::SYS_setpgid, &[0, 0]);
        self.script.call(libc::SYS_prctl, &DIE_WITH_PARENT);
    }

    /// Starts it on the judge's processor, and frees it from there unless it is to be held.
    pub fn place_child(&mut self, placement: Placement) {
        self.affinity.pin(Some(placement.processor));
        if let Some(allowed) = self.affinity.allowed.filter(|_| !placement.holds_command) {
            let all = self.script.place(&[allowed]);
            self.script.call(libc::SYS_sched_setaffinity, &[0, size_of_val(&allowed), all]);
        }
    }

    fn set_limits(&mut self, job: &Job) {
        let output = job.limits.output + 1;
        let seconds = job.limits.cpu_to_stop_at(u64::MAX).as_secs() + 2;
        for (resource, soft, hard) in [
            // The hard limit stays: contestants raise their stack, and its pages count as memory.
            (Resource::Stack, job.limits.memory, libc::RLIM_INFINITY),
            // The byte past the limit is what shows that it was broken.
            (Resource::Fsize, output, output),
            // A backstop, should the warden be starved.
            (Resource::Cpu, seconds, seconds),
            (Resource::Nofile, MAX_OPEN_FILES, MAX_OPEN_FILES),
        ] {
            let most = inherited::ceiling(&self.setup.inherited, resource);
            let limit = self.script.place(&[soft.min(most), hard.min(most)]);
            self.script.call(libc::SYS_prlimit64, &[0, resource as usize, limit]);
        }
    }
}

/// Each takes the next number from `FIRST_OPENED`, and stays open across `exec`.
fn open_for_child(files: &[(String, Access)]) -> io::Result<Vec<OwnedFd>> {
    let open = |(name, access): &(String, Access)| {
        let is_read = *access == Access::Read;
        let file = File::options().read(is_read).write(!is_read).open(name)?;
        let moved = rustix::io::fcntl_dupfd_cloexec(file, FIRST_OPENED as i32)?;
        rustix::io::fcntl_setfd(&moved, FdFlags::empty())?;
        Ok(moved)
    };
    files.iter().map(open).collect()
}
