//! Forks one command from the warden, with its streams, limits and environment.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Instant;

use rustix::fs::FileType;
use rustix::process::{Pid, Resource};

use super::affinity::Affinity;
use super::folder::WritableFolders;
use super::inherited::{self, InheritedLimit};
use super::landlock::Landlock;
use super::script::Script;
use super::wire::{Job, Setup};
use crate::error::{Context, Error, Result};

pub struct Child {
    pub pid: Pid,
    pub pidfd: OwnedFd,
    /// To measure, if it is a file. Holding a pipe would keep its reader from seeing the end.
    pub stdout: Option<OwnedFd>,
    pub stderr: PipeReader,
    pub started: Instant,
}

pub struct Launcher {
    pub affinity: Affinity,
    pub folders: WritableFolders,
    script: Script,
    landlock: Option<Landlock>,
    home: PathBuf,
    inherited: Vec<InheritedLimit>,
}

impl Launcher {
    pub fn new(setup: &Setup, landlock: Option<Landlock>, key: u64) -> io::Result<Self> {
        Ok(Self {
            affinity: Affinity::of_this_thread(),
            script: Script::new(key)?,
            landlock,
            home: setup.folder.clone(),
            folders: WritableFolders::new(setup)?,
            inherited: setup.inherited.clone(),
        })
    }

    pub fn launch(&mut self, job: &Job, [stdin, stdout]: [OwnedFd; 2]) -> Result<Child> {
        self.fork(job, stdin, stdout).trying_to("start a process")
    }

    /// Once the child has ended: fails if it never became the command.
    pub fn confirm_start(&mut self, job: &Job) -> Result<()> {
        let Some(cause) = self.script.reset() else { return Ok(()) };
        let hint = match cause.kind() {
            io::ErrorKind::PermissionDenied => "; if TMPDIR is mounted noexec, point it elsewhere",
            _ => "",
        };
        Err(Error::Judge(format!("cannot start {}: {cause}{hint}", job.command.words[0].display())))
    }

    fn fork(&mut self, job: &Job, stdin: OwnedFd, stdout: OwnedFd) -> io::Result<Child> {
        let (stderr, stderr_end) = io::pipe()?;
        self.script.call(libc::SYS_setpgid, &[0, 0]);
        self.script
            .call(libc::SYS_prctl, &[libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize]);
        for (number, stream) in
            [stdin.as_fd(), stdout.as_fd(), stderr_end.as_fd()].iter().enumerate()
        {
            self.script.call(libc::SYS_dup3, &[stream.as_raw_fd() as usize, number]);
        }
        self.set_limits(job);
        let script = &mut self.script;
        if let Some(landlock) = &mut self.landlock {
            landlock.restrict_child(script)?;
        }
        self.affinity.pin(Some(job.placement.processor));
        if let Some(allowed) = self.affinity.allowed.filter(|_| !job.placement.holds_command) {
            let all = script.place(&[allowed]);
            script.call(libc::SYS_sched_setaffinity, &[0, size_of_val(&allowed), all]);
        }
        let words: Vec<usize> =
            job.command.words.iter().map(|word| script.place_text(&[word.as_bytes()])).collect();
        let home = self.home.as_os_str().as_bytes();
        let given =
            job.command.environment.iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
        let variables = given.chain([("HOME", home), ("TMPDIR", home)]);
        let variables: Vec<usize> = variables
            .map(|(name, value)| script.place_text(&[name.as_bytes(), b"=", value]))
            .collect();
        let is_file = FileType::from_raw_mode(rustix::fs::fstat(&stdout)?.st_mode).is_file();
        let started = Instant::now();
        let (pid, pidfd) = script.fork_and_exec(&words, &variables)?;
        Ok(Child { pid, pidfd, stdout: is_file.then_some(stdout), stderr, started })
    }

    fn set_limits(&mut self, job: &Job) {
        let (output, seconds) = (job.limits.output + 1, job.limits.cpu.as_secs() + 2);
        for (resource, soft, hard) in [
            // The hard limit stays: contestants raise their stack, and its pages count as memory.
            (Resource::Stack, job.limits.memory, libc::RLIM_INFINITY),
            // The byte past the limit is what shows that it was broken.
            (Resource::Fsize, output, output),
            // A backstop, should the warden be starved.
            (Resource::Cpu, seconds, seconds),
        ] {
            let most = inherited::ceiling(&self.inherited, resource);
            let limit = self.script.place(&[soft.min(most), hard.min(most)]);
            self.script.call(libc::SYS_prlimit64, &[0, resource as usize, limit]);
        }
    }
}
