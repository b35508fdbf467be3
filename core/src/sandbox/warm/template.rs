//! An interpreter that is held at the end of its start-up, and the copies that cases run in.
//!
//! The template is the very command that a cold case runs, stopped as it first names a file of the
//! program or of the working folder. It never runs again, but for the `fork` that the warden makes it call. A copy gets its
//! streams, and then goes on from that place. So the interpreter has no code
//! of ours in it, and reads, runs and ends the program as it always does.

use std::fs;
use std::io;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use libc::c_long;
use rustix::fs::SeekFrom;

use super::startup::{self, Started, require};
use super::tracee::Tracee;
use super::twister;
use crate::sandbox::affinity::pin_child;
use crate::sandbox::launch::{Child, Launcher};
use crate::sandbox::process_stats::{self, ProcessStats, mappings};
use crate::sandbox::script::Script;
use crate::sandbox::supervisor::Listener;
use crate::sandbox::wire::{self, Job};

/// The template's only open file, on which a copy receives its streams. They take the lowest free
/// numbers, which are 0, 1 and 2.
const SOCKET: usize = 3;
/// Holds a copy's script.
const SCRIPT_BYTES: usize = 8192;

pub struct Template {
    tracee: Tracee,
    started: Started,
    socket: OwnedFd,
    listener: Option<Listener>,
    /// What its start-up took.
    used: ProcessStats,
    /// The states of its random generators.
    generators: Vec<Range<usize>>,
    processor: usize,
}

impl Template {
    pub fn start(job: &Job, streams: &[OwnedFd; 2], launcher: &mut Launcher) -> io::Result<Self> {
        let working_folder = launcher.setup.folder.clone();
        let (socket, theirs) = wire::socket_pair()?;
        let child = launcher.fork(job, job.placement, streams, |script| {
            script.call(libc::SYS_dup3, &[theirs.as_raw_fd() as usize, SOCKET]);
            script.call(libc::SYS_ptrace, &[libc::PTRACE_TRACEME as usize]);
        });
        let tracee = child.and_then(|child| Tracee::after_exec(child.pid, launcher.script.key));
        launcher.script.reset();
        let (mut tracee, processor) = (tracee?, job.placement.processor);
        pin_child(tracee.pid, processor);
        let listener = launcher.spawner.listener.clone();
        let mut follow = || startup::follow(&mut tracee, &job.command, &working_folder);
        let started = match &listener {
            Some(listener) => launcher.supervisor.serve_during(listener, follow).flatten(),
            None => follow(),
        };
        // The job goes on to use the same streams, warm or cold.
        let has_moved = |stream: &&OwnedFd| rustix::fs::tell(stream).is_ok_and(|place| place != 0);
        let moved: Vec<&OwnedFd> = streams.iter().filter(has_moved).collect();
        for stream in &moved {
            rustix::fs::seek(stream, SeekFrom::Start(0))?;
        }
        require(moved.is_empty())?;
        let used = process_stats::take(&[tracee.pid], 1, launcher.folders.device);
        let (started, generators) = (started?, Vec::new());
        let mut template = Self { tracee, started, socket, listener, used, generators, processor };
        template.prepare_to_be_copied(&launcher.script)?;
        Ok(template)
    }

    fn prepare_to_be_copied(&mut self, script: &Script) -> io::Result<()> {
        let folder = format!("/proc/{}", self.tracee.pid.as_raw_pid());
        // Copies would share the position in any other file.
        let open: Vec<_> =
            fs::read_dir(format!("{folder}/fd"))?.flatten().map(|file| file.file_name()).collect();
        require(open == ["0", "1", "2", "3"])?;
        let maps = String::from_utf8_lossy(&fs::read(format!("{folder}/maps"))?).into_owned();
        let memory = fs::File::open(format!("{folder}/mem"))?;
        let writable: Vec<_> = mappings(&maps, |line| line.contains(" rw-p ")).collect();
        let generators =
            self.started.seeds.iter().map(|seed| twister::find(seed, &memory, &writable));
        self.generators = generators.collect::<io::Result<_>>()?;
        // A fork leaves out the pages of a mapped file unless one of them was written. With them, a
        // copy's resident size is the same as a cold start's, and it has fewer faults to take.
        let is_read_only_file =
            |line: &str| (line.contains(" r--p ") || line.contains(" r-xp ")) && line.contains('/');
        for file in mappings(&maps, is_read_only_file) {
            self.tracee.write_word(file.start, self.tracee.read_word(file.start)?)?;
        }
        let access = (libc::PROT_READ | libc::PROT_WRITE) as usize;
        let flags = (libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED_NOREPLACE) as usize;
        self.call(libc::SYS_mmap, &[script.address(), SCRIPT_BYTES, access, flags, usize::MAX, 0])?;
        self.call(libc::SYS_close_range, &[0, 2])?;
        // Keeps cases from its memory, registers and socket under /proc.
        self.call(libc::SYS_prctl, &[libc::PR_SET_DUMPABLE as usize, 0])
    }

    fn call(&mut self, number: c_long, arguments: &[usize]) -> io::Result<()> {
        self.tracee.make_call(&self.started.first_look, number, arguments).map(drop)
    }

    /// After an error, nothing of the program has run, and the template must not be used again.
    pub fn copy(
        &mut self,
        job: &Job,
        [stdin, stdout]: &[OwnedFd; 2],
        launcher: &mut Launcher,
    ) -> io::Result<Child> {
        let place = self.started.first_look;
        launcher.affinity.pin(Some(job.placement.processor));
        if std::mem::replace(&mut self.processor, job.placement.processor) != self.processor {
            pin_child(self.tracee.pid, self.processor);
        }
        let (stderr, stderr_end) = io::pipe()?;
        let files = [stdin.as_fd(), stdout.as_fd(), stderr_end.as_fd()];
        wire::send_packet(&self.socket, &[0], &files)?;

        let started = Instant::now();
        let mut copy = self.tracee.fork(&place, self.started.thread_id_address)?;
        copy.make_call(&place, libc::SYS_prctl, &[libc::PR_SET_DUMPABLE as usize, 1])?;
        for state in &self.generators {
            let drawn = copy.make_call(&place, libc::SYS_getrandom, &[state.start, state.len()])?;
            require(drawn == state.len())?;
        }
        self.write_script(job, launcher);
        let ran = launcher.script.perform(
            &mut copy,
            |copy, address, word| copy.write_word(address, word),
            |copy, number, arguments| copy.make_call(&place, number, arguments),
        );
        launcher.script.reset();
        ran?;
        let (pid, pidfd) = (copy.pid, copy.pidfd()?.into());
        copy.release(&place)?;
        Ok(Child { pid, pidfd, stderr, listener: self.listener.clone(), started })
    }

    /// What a cold child does before `exec`, less what a copy inherits.
    fn write_script(&self, job: &Job, launcher: &mut Launcher) {
        launcher.tie_child_to_warden();
        let script = &mut launcher.script;
        script.call(libc::SYS_set_robust_list, &self.started.robust_list);
        let control = [0_usize; 4];
        // A `msghdr` with room for the files, and none for the packet's byte.
        let control_address = script.place(&control);
        let message = script.place(&[0, 0, 0, 0, control_address, size_of_val(&control), 0]);
        script.call(libc::SYS_recvmsg, &[SOCKET, message, libc::MSG_DONTWAIT as usize]);
        // Files that did not fit would be dropped in silence.
        script.call(libc::SYS_fcntl, &[2, libc::F_GETFD as usize]);
        script.call(libc::SYS_close_range, &[SOCKET, u32::MAX as usize]);
        launcher.place_child(job.placement);
        launcher.script.call(libc::SYS_munmap, &[launcher.script.address(), SCRIPT_BYTES]);
    }

    /// The CPU time and the memory that the start-up took.
    pub fn startup(&self) -> (Duration, u64) {
        (self.used.cpu, self.used.memory)
    }
}
