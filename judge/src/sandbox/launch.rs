//! Forks one command from the warden, and sets it up before `exec`.

use std::convert::Infallible;
use std::ffi::CString;
use std::io::{self, PipeReader};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

use libc::{c_char, c_long};
use rustix::process::{Pid, Resource, Rlimit};

use super::landlock::Landlock;
use super::wire::{Job, Setup};
use crate::error::{Context, Error, Result};

pub struct Child {
    pub pid: Pid,
    pub pidfd: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: PipeReader,
    pub started: Instant,
}

pub struct Launcher {
    /// Lets the warden past its own seccomp filter. `exec` wipes it from a child.
    key: u64,
    landlock: Option<Landlock>,
    home: String,
    hard_stack_limit: Option<u64>,
    /// Shared with each child until its `exec`: why it could not get there. A pipe would cost a
    /// wake-up for each case.
    failure: &'static AtomicI32,
}

impl Launcher {
    pub fn new(setup: &Setup, landlock: Option<Landlock>) -> io::Result<Self> {
        let mut key = [0; 8];
        rustix::rand::getrandom(&mut key, rustix::rand::GetRandomFlags::empty())?;
        let (access, shared) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: a new mapping is aligned and zeroed, and this one is never unmapped.
        let failure = unsafe {
            match libc::mmap(std::ptr::null_mut(), size_of::<i32>(), access, shared, -1, 0) {
                libc::MAP_FAILED => return Err(io::Error::last_os_error()),
                page => AtomicI32::from_ptr(page.cast()),
            }
        };
        let home = setup.folder.to_string_lossy().into_owned();
        let hard_stack_limit = rustix::process::getrlimit(Resource::Stack).maximum;
        Ok(Self { key: u64::from_ne_bytes(key), landlock, home, hard_stack_limit, failure })
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn launch(&self, job: &Job, [stdin, stdout]: [OwnedFd; 2]) -> Result<Child> {
        self.fork(job, stdin, stdout).trying_to("start a process")
    }

    /// Once the child has ended: fails if it never became the command.
    pub fn confirm_start(&self, job: &Job) -> Result<()> {
        let cause = match self.failure.swap(0, Ordering::Relaxed) {
            0 => return Ok(()),
            code => io::Error::from_raw_os_error(code),
        };
        let hint = match cause.kind() {
            io::ErrorKind::PermissionDenied => "; if TMPDIR is mounted noexec, point it elsewhere",
            _ => "",
        };
        Err(Error::Judge(format!("cannot start {}: {cause}{hint}", job.command.words[0].display())))
    }

    fn fork(&self, job: &Job, stdin: OwnedFd, stdout: OwnedFd) -> io::Result<Child> {
        let words = CStrings::new(job.command.words.iter().map(|word| word.as_bytes()))?;
        let given = job.command.environment.iter().map(|(name, value)| (name.as_str(), value));
        let variables = given.chain([("HOME", &self.home), ("TMPDIR", &self.home)]);
        let environment =
            CStrings::new(variables.map(|(name, value)| [name, "=", value].concat()))?;
        let (stderr, stderr_end) = io::pipe()?;
        let mut pidfd: libc::c_int = -1;
        let started = Instant::now();
        // A real fork: after `vfork`, the child's peak memory would start from the warden's.
        let flags = libc::CLONE_PIDFD | libc::SIGCHLD;
        // SAFETY: with no other thread, the child may do all that the warden may. It never returns.
        let forked =
            unsafe { self.keyed(libc::SYS_clone, [flags.into(), 0, &raw mut pidfd as c_long])? };
        let Some(pid) = Pid::from_raw(forked as i32) else {
            let Err(cause) =
                self.exec(job, [&stdin, &stdout, &stderr_end.into()], &words, &environment);
            self.failure.store(cause.raw_os_error().unwrap_or(libc::EINVAL), Ordering::Relaxed);
            // SAFETY: ends the child without the warden's destructors.
            unsafe { libc::_exit(127) }
        };
        // SAFETY: the kernel has just opened it for this process.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
        Ok(Child { pid, pidfd, stdout, stderr, started })
    }

    fn exec(
        &self,
        job: &Job,
        [stdin, stdout, stderr]: [&OwnedFd; 3],
        words: &CStrings,
        environment: &CStrings,
    ) -> io::Result<Infallible> {
        // SAFETY: neither call takes a pointer.
        unsafe {
            self.keyed(libc::SYS_setpgid, [0, 0, 0])?;
            self.keyed(libc::SYS_prctl, [libc::PR_SET_PDEATHSIG.into(), libc::SIGKILL.into(), 0])?;
        }
        rustix::stdio::dup2_stdin(stdin)?;
        rustix::stdio::dup2_stdout(stdout)?;
        rustix::stdio::dup2_stderr(stderr)?;
        self.set_limits(job)?;
        if let Some(landlock) = &self.landlock {
            landlock.restrict_child()?;
        }
        // A warden that the judge spawns holds the judge's files for a moment, and one of them may
        // be this program, just written.
        let mut tries_left = 1000;
        loop {
            let (words, environment) = (&words.pointers, &environment.pointers);
            // SAFETY: both arrays end in null, and their strings are alive.
            unsafe { libc::execve(words[0], words.as_ptr(), environment.as_ptr()) };
            let cause = io::Error::last_os_error();
            if cause.kind() != io::ErrorKind::ExecutableFileBusy || tries_left == 0 {
                return Err(cause);
            }
            tries_left -= 1;
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn set_limits(&self, job: &Job) -> rustix::io::Result<()> {
        let fixed = |value| Rlimit { current: Some(value), maximum: Some(value) };
        // The hard limit stays: contestants raise their stack, and its pages count as memory anyway.
        let stack = job.limits.memory.min(self.hard_stack_limit.unwrap_or(u64::MAX));
        let stack = Rlimit { current: Some(stack), maximum: self.hard_stack_limit };
        rustix::process::setrlimit(Resource::Stack, stack)?;
        // The byte past the limit is what shows that it was broken.
        rustix::process::setrlimit(Resource::Fsize, fixed(job.limits.output + 1))?;
        rustix::process::setrlimit(Resource::Cpu, fixed(job.limits.cpu.as_secs() + 2))
    }

    /// A system call with the key as its sixth argument.
    unsafe fn keyed(&self, call: c_long, [a, b, c]: [c_long; 3]) -> io::Result<c_long> {
        // SAFETY: the caller answers for the call and its arguments.
        match unsafe { libc::syscall(call, a, b, c, 0_usize, 0_usize, self.key) } {
            -1 => Err(io::Error::last_os_error()),
            result => Ok(result),
        }
    }
}

/// An array as `execve` takes it.
struct CStrings {
    _strings: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl CStrings {
    fn new(items: impl Iterator<Item = impl Into<Vec<u8>>>) -> io::Result<Self> {
        let strings = items.map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let pointers =
            strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { _strings: strings, pointers })
    }
}
