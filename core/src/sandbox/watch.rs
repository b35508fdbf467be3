//! Watches one running command from the warden: ends it at a limit, and measures it.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::FileType;
use rustix::process::{Pid, Signal};

use super::Activity;
use super::affinity::Affinity;
use super::folder::WritableFolders;
use super::inherited::{FinishedRun, InheritedLimit};
use super::launch::{Child, Launcher};
use super::process_stats::{self, ProcessStats};
use super::shared_memory::SharedMemory;
use super::standard_error::StandardError;
use super::subprocess::is_readable_within;
use super::supervisor::Supervisor;
use super::wire::{Ending, Job, Reply, Request, Setup, Wire};
use crate::model::{End, MAX_TASKS, Tier, Usage};
use crate::units::MIB;

const TICK: Duration = Duration::from_millis(5);
/// How far a busy machine may stretch the wall-clock backstop.
const MOST_STRETCH: u32 = 10;
/// One look is not enough: work may pass from one thread to another as they are read.
const TIMES_ASLEEP: u32 = 5;

struct Watch<'a> {
    child: Child,
    /// To measure, if it is a file. Holding a pipe would keep its reader from seeing the end.
    stdout: Option<OwnedFd>,
    job: &'a Job,
    setup: &'a Setup,
    folders: &'a WritableFolders,
    supervisor: &'a mut Supervisor,
    /// It is in the warden's session, but is no part of the command.
    spawner: Pid,
    shared_memory: SharedMemory,
    stderr: StandardError,
    latest: ProcessStats,
    /// So far. Its CPU time is that of the processes which are reaped.
    usage: Usage,
    peak_stack: u64,
    end: Option<End>,
    times_asleep: u32,
}

pub fn watch(
    mut child: Child,
    stdout: OwnedFd,
    stderr_copy: Option<File>,
    job: &Job,
    wire: &mut Wire,
    launcher: &mut Launcher,
) -> io::Result<Ending> {
    let is_file = rustix::fs::fstat(&stdout)
        .is_ok_and(|status| FileType::from_raw_mode(status.st_mode).is_file());
    child.listener.iter_mut().for_each(|own| own.command = Some((child.pid, child.pidfd.clone())));
    let mut watch = Watch {
        child,
        stdout: is_file.then_some(stdout),
        job,
        setup: &launcher.setup,
        folders: &launcher.folders,
        supervisor: &mut launcher.supervisor,
        spawner: launcher.spawner.pid,
        shared_memory: SharedMemory::default(),
        // The byte past the limit is what shows that it was cut.
        stderr: StandardError::new(stderr_copy.map(|file| (file, job.limits.output + 1))),
        latest: ProcessStats::default(),
        usage: Usage::default(),
        peak_stack: 0,
        end: None,
        times_asleep: 0,
    };
    let waited = watch.wait_for_end(wire, &mut launcher.affinity);
    let wall = watch.child.started.elapsed();
    watch.end_all();
    watch.supervisor.forget_the_last_command();
    watch.report(wall, !waited?)
}

impl Watch<'_> {
    /// Returns true once the command has exited, or false if it broke a limit or is to be stopped.
    fn wait_for_end(&mut self, wire: &mut Wire, affinity: &mut Affinity) -> io::Result<bool> {
        let (mut next_look, mut is_stderr_closed) = (self.child.started + TICK, false);
        loop {
            let (exit, stderr) = (self.child.pidfd.as_fd(), self.child.stderr.as_fd());
            // What cannot happen is not waited for: the exit stands in for it.
            let stderr = if is_stderr_closed { exit } else { stderr };
            let listener = self.child.listener.as_ref().map_or(exit, AsFd::as_fd);
            let mut polled = [exit, wire.socket.as_fd(), stderr, listener]
                .map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
            let patience = Timespec::try_from(next_look.saturating_duration_since(Instant::now()));
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, patience.as_ref().ok()))?;
            is_stderr_closed |= polled[2].revents() == PollFlags::HUP;
            let has_words = |at: usize| polled[at].revents().contains(PollFlags::IN);
            let (complained, called) = (has_words(2), has_words(3));
            let [exited, addressed, ..] = polled.map(|file| !file.revents().is_empty());
            if exited {
                return Ok(true);
            }
            if called {
                self.answer_a_call();
            }
            if complained {
                self.stderr.read_waiting(&self.child.stderr)?;
            }
            if addressed {
                match wire.receive()?.0 {
                    Request::Measure => wire.send(&Reply::Measured(self.activity()), &[])?,
                    Request::Stop | Request::Run(_) => return Ok(false),
                }
            }
            if Instant::now() >= next_look {
                // It is no short run, so the warden should not have to wait its turn behind it.
                affinity.pin(None);
                if self.breaks_a_limit()? {
                    return Ok(false);
                }
                // Many threads spend what is left that many times as fast.
                let left = self.job.limits.cpu_to_stop_at(self.usage.memory) - self.latest.cpu;
                let pause = left / self.latest.tasks.max(1) as u32;
                next_look = Instant::now() + pause.clamp(Duration::from_millis(1), self.tick());
            }
        }
    }

    /// Looking at a family every `TICK` costs a tenth of a compile, which has room to spare.
    fn tick(&self) -> Duration {
        let limits = &self.job.limits;
        let is_roomy = limits.cpu >= Duration::from_secs(30) && limits.memory >= 2048 * MIB;
        if self.setup.policy.processes && is_roomy { TICK * 8 } else { TICK }
    }

    /// A contained command cannot leave its process group, though it may not have made that yet.
    fn processes(&self) -> Vec<Pid> {
        match (self.setup.tier, self.setup.policy.processes) {
            (Tier::None, _) => {
                self.but_the_spawner(process_stats::session_members(rustix::process::getpid()))
            }
            (_, true) => process_stats::group_members(self.child.pid),
            (_, false) => vec![self.child.pid],
        }
    }

    fn but_the_spawner(&self, mut processes: Vec<Pid>) -> Vec<Pid> {
        processes.retain(|&pid| pid != self.spawner);
        processes
    }

    /// A thread that waits for the supervisor sleeps, but not of its own will.
    fn is_busy(&self, processes: &[Pid]) -> bool {
        processes.iter().copied().any(process_stats::is_busy)
            || self.child.listener.as_ref().is_some_and(is_readable)
    }

    fn answer_a_call(&mut self) {
        let listener = self.child.listener.as_ref();
        let Some(request) = listener.and_then(|own| self.supervisor.serve(own)) else { return };
        // Counted before it is granted, so that a run which ends before the next look is charged too.
        self.shared_memory.note_request(request.bytes);
        self.count_shared_memory(process_stats::shared_mappings(&self.processes()) + 1);
        request.grant();
    }

    fn count_shared_memory(&mut self, mappings: usize) {
        let held = self.shared_memory.bytes_in(mappings).saturating_add(self.latest.private_memory);
        self.usage.memory = self.usage.memory.max(held);
    }

    fn activity(&self) -> Activity {
        // One that has just exited is not busy, but nor is it asleep.
        let is_asleep = !self.is_busy(&self.processes()) && !is_readable(&self.child.pidfd);
        Activity { cpu: self.latest.cpu, memory: self.usage.memory, is_asleep }
    }

    fn breaks_a_limit(&mut self) -> io::Result<bool> {
        let processes = self.processes();
        self.latest = process_stats::take(&processes, MAX_TASKS, self.folders.device);
        self.usage.memory = self.usage.memory.max(self.latest.memory);
        if !self.shared_memory.is_unused() {
            self.count_shared_memory(process_stats::shared_mappings(&processes));
        }
        self.peak_stack = self.peak_stack.max(self.latest.stack);
        self.usage.too_much_output =
            self.folders.survey(self.job, self.latest.unnamed_bytes).overfull;
        self.usage.idle = self.is_idle(&processes);
        Ok(self.latest.cpu > self.job.limits.cpu_to_stop_at(self.usage.memory)
            || self.usage.memory > self.job.limits.memory
            || self.latest.tasks > MAX_TASKS
            || self.usage.too_much_output
            || self.usage.idle
            || self.printed()?.is_some_and(|bytes| bytes > self.job.limits.output))
    }

    /// Past the backstop, a program goes on only while it is kept waiting by the machine.
    fn is_idle(&mut self, processes: &[Pid]) -> bool {
        let (elapsed, backstop) = (self.child.started.elapsed(), self.job.limits.wall);
        if elapsed <= backstop {
            return false;
        }
        // Its waits for a processor are given back, but only so far: its own threads can cause them.
        let queued = process_stats::time_queued(processes).filter(|time| *time <= backstop / 2);
        let is_busy = self.is_busy(processes);
        self.usage.was_starved |= is_busy || queued.is_none();
        self.times_asleep += u32::from(!is_busy && elapsed > backstop + queued.unwrap_or_default());
        // An idle limit may be far shorter than the time that a working program is due.
        let longest = backstop.max(self.job.limits.cpu * 3) * MOST_STRETCH;
        self.times_asleep >= TIMES_ASLEEP || elapsed > longest
    }

    /// The size of standard output, if that is a file.
    fn printed(&self) -> io::Result<Option<u64>> {
        let Some(stdout) = &self.stdout else { return Ok(None) };
        Ok(Some(rustix::fs::fstat(stdout)?.st_size as u64))
    }

    /// Kills and reaps the command and all that it started.
    fn end_all(&mut self) {
        // The unreaped child keeps its number, and so its group's, from being used again.
        _ = rustix::process::pidfd_send_signal(&self.child.pidfd, Signal::KILL);
        let pid = self.child.pid;
        if self.setup.policy.processes || self.setup.tier == Tier::None {
            _ = rustix::process::kill_process_group(pid, Signal::KILL);
        }
        self.reap(pid.as_raw_pid(), libc::__WALL);
        // Orphans pass to the warden.
        if self.setup.tier == Tier::None {
            self.end_strays();
        } else if self.setup.policy.processes {
            while self.reap(-pid.as_raw_pid(), libc::__WALL) {}
        }
    }

    /// With no sandbox, orphans may have left the group.
    fn end_strays(&mut self) {
        while self.reap(-1, libc::WNOHANG) {
            for orphan in self.but_the_spawner(process_stats::children(rustix::process::getpid())) {
                _ = rustix::process::kill_process(orphan, Signal::KILL);
                self.reap(orphan.as_raw_pid(), 0);
            }
        }
    }

    /// Returns false if there is no such child.
    fn reap(&mut self, which: libc::pid_t, options: libc::c_int) -> bool {
        let mut status = 0;
        // SAFETY: zeros are a valid `rusage`, and `wait4` writes only to the two variables given.
        let (reaped, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(which, &mut status, options, &mut used), used)
        };
        if reaped > 0 {
            let duration =
                |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            self.usage.cpu += duration(used.ru_utime) + duration(used.ru_stime);
            self.usage.memory = self.usage.memory.max(used.ru_maxrss as u64 * 1024);
            if Pid::from_raw(reaped) == Some(self.child.pid) {
                self.end = Some(match libc::WIFEXITED(status) {
                    true => End::Exited(libc::WEXITSTATUS(status)),
                    false => End::Signaled(libc::WTERMSIG(status)),
                });
            }
        }
        reaped >= 0
    }

    fn report(mut self, wall: Duration, stopped: bool) -> io::Result<Ending> {
        self.stderr.read_waiting(&self.child.stderr)?;
        let end = self.end.ok_or_else(|| io::Error::other("it was lost"))?;
        let survey = self.folders.survey(self.job, 0);
        let printed = self.printed()?;
        let largest_file = survey.largest_file.max(printed.unwrap_or(0));
        let mut usage = Usage {
            end,
            cpu: self.usage.cpu.max(self.latest.cpu),
            wall,
            stopped,
            was_starved: self.usage.idle && self.usage.was_starved,
            too_much_output: self.usage.too_much_output
                || survey.overfull
                || largest_file > self.job.limits.output,
            too_many_tasks: self.latest.tasks > MAX_TASKS,
            machine_fault: self.full_disk(end, survey.used),
            stderr: self.stderr.joined(),
            ..self.usage
        };
        let run = FinishedRun {
            usage: &usage,
            limits: &self.job.limits,
            peak_stack: self.peak_stack,
            largest_file,
            wrote_nothing: printed == Some(0) && survey.largest_file == 0,
        };
        let blamed = self.setup.inherited.iter().find(|limit| limit.may_have_failed(&run));
        usage.machine_fault = usage.machine_fault.or(blamed.map(InheritedLimit::blame));
        Ok(Ending {
            usage,
            folder_used: survey.used,
            left_temporary_files: survey.temporary_used || self.supervisor.threads_started > 0,
            must_run_cold: false,
        })
    }

    fn full_disk(&self, end: End, folder_used: bool) -> Option<String> {
        // A tmpfs of its own is never short. On a shared disk, a compiler that met the end of the
        // disk has since removed its temporary files, so it may show some room.
        let may_have_written = folder_used || !self.job.given.is_empty() || end != End::Exited(0);
        if self.setup.tier == Tier::Namespaces || !may_have_written {
            return None;
        }
        let disk = rustix::fs::statvfs(".").ok()?;
        let needed =
            self.job.limits.output.min(if self.setup.policy.processes { 64 * MIB } else { MIB });
        let is_full =
            disk.f_bavail * disk.f_frsize < needed || (disk.f_files > 0 && disk.f_favail == 0);
        is_full.then(|| "the disk of the temporary folder (TMPDIR) is full".to_owned())
    }
}

fn is_readable(file: &impl AsFd) -> bool {
    is_readable_within(file, Duration::ZERO)
}
