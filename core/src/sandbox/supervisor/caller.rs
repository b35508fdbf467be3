//! A thread that seccomp holds in a system call until the warden answers. See seccomp_unotify(2).

use std::ffi::OsString;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustix::io::{Errno, Result};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use crate::sandbox::process_stats;

const PAGE: usize = 4096;

/// On which the kernel announces the calls of all processes that one spawner started.
#[derive(Clone)]
pub struct Listener {
    file: Arc<OwnedFd>,
    /// A command's first process with its pidfd, until that is reaped. Most calls come from it.
    pub command: Option<(Pid, Arc<OwnedFd>)>,
}

pub struct Caller {
    listener: Listener,
    id: u64,
    pub thread: Pid,
    process: OnceLock<Pid>,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

pub enum Answer {
    Return(usize),
    /// The kernel makes the call. It reads the call's path anew, which another thread may have
    /// changed, so this is safe only where Landlock guards the call too.
    Proceed,
    /// The call returns this file.
    File {
        file: OwnedFd,
        closes_on_exec: bool,
    },
}

pub const DONE: Answer = Answer::Return(0);

impl Listener {
    pub fn new(file: OwnedFd) -> Self {
        // From Linux 6.6, the warden and its caller then wake each other on one processor.
        const SYNC_WAKE_UP: usize = 1;
        // SAFETY: this request takes a plain number.
        unsafe { libc::ioctl(file.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
        Self { file: Arc::new(file), command: None }
    }

    /// Waits unless the listener is readable. Fails if a signal has ended the call meanwhile.
    pub fn next_caller(&self) -> Result<Caller> {
        // SAFETY: the structure holds only integers.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice)?;
        Ok(Caller {
            listener: self.clone(),
            id: notice.id,
            thread: Pid::from_raw(notice.pid as i32).ok_or(Errno::SRCH)?,
            process: OnceLock::new(),
            number: notice.data.nr.into(),
            arguments: notice.data.args,
        })
    }

    fn request<T>(&self, request: libc::Ioctl, value: &mut T) -> Result<usize> {
        // SAFETY: the callers in this file pass the structure that their request takes.
        checked(unsafe { libc::ioctl(self.file.as_raw_fd(), request, value as *mut T) }.into())
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

impl Caller {
    pub fn process(&self) -> Pid {
        *self.process.get_or_init(|| process_stats::process_of(self.thread))
    }

    /// A copy of one of its open files, where that can be had without /proc.
    pub fn open_file(&self, number: i32) -> Result<OwnedFd> {
        let copy = |process: &OwnedFd| pidfd_getfd(process, number, PidfdGetfdFlags::empty());
        match &self.listener.command {
            Some((pid, pidfd)) if *pid == self.thread => copy(pidfd),
            _ => copy(&pidfd_open(self.thread, PidfdFlags::empty())?),
        }
    }

    /// Such as `cwd` or `fd/3`, in the thread's folder of /proc.
    pub fn in_proc(&self, name: impl std::fmt::Display) -> PathBuf {
        format!("/proc/{}/{name}", self.thread.as_raw_pid()).into()
    }

    pub fn read_path(&self, mut address: usize) -> Result<PathBuf> {
        let mut text = Vec::new();
        while text.len() < libc::PATH_MAX as usize {
            // The next page may not be mapped.
            let chunk = &mut [0; 256][..256.min(PAGE - address % PAGE)];
            self.copy(libc::SYS_process_vm_readv, address, chunk)?;
            let end = memchr::memchr(0, chunk);
            text.extend(&chunk[..end.unwrap_or(chunk.len())]);
            if end.is_some() {
                return Ok(OsString::from_vec(text).into());
            }
            address += chunk.len();
        }
        Err(Errno::NAMETOOLONG)
    }

    pub fn read_numbers<const N: usize>(&self, address: usize) -> Result<[i64; N]> {
        let mut numbers = [0; N];
        self.copy(libc::SYS_process_vm_readv, address, &mut numbers).map(|()| numbers)
    }

    /// Gives the call its result in the caller's memory.
    pub fn write(&self, address: usize, bytes: &mut [u8]) -> Result<()> {
        // If the thread has ended, its number may be a stranger's.
        self.listener.request(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { self.id })?;
        self.copy(libc::SYS_process_vm_writev, address, bytes)
    }

    fn copy<T>(&self, call: libc::c_long, address: usize, values: &mut [T]) -> Result<()> {
        let iov_len = size_of_val(values);
        let [ours, theirs] = [values.as_mut_ptr().cast(), address as *mut _]
            .map(|iov_base| libc::iovec { iov_base, iov_len });
        let (thread, one) = (self.thread.as_raw_pid(), 1_usize);
        // SAFETY: of this process, the call touches only `values`, which are integers.
        let copied = unsafe { libc::syscall(call, thread, &ours, one, &theirs, one, 0_usize) };
        if checked(copied)? == iov_len { Ok(()) } else { Err(Errno::FAULT) }
    }

    pub fn answer(self, answer: Result<Answer>) {
        let mut reply = libc::seccomp_notif_resp { id: self.id, val: 0, error: 0, flags: 0 };
        let returned = answer.and_then(|answer| match answer {
            Answer::Return(value) => Ok(value),
            Answer::File { file, closes_on_exec } => self.give(&file, closes_on_exec),
            Answer::Proceed => {
                reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
        });
        match returned {
            Ok(value) => reply.val = value as i64,
            Err(error) => reply.error = -error.raw_os_error(),
        }
        // The caller may have been killed.
        _ = self.listener.request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply);
    }

    /// Returns the file's number in the caller's process.
    fn give(&self, file: &OwnedFd, closes_on_exec: bool) -> Result<usize> {
        let newfd_flags = if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 };
        let (id, srcfd) = (self.id, file.as_raw_fd() as u32);
        let mut gift = libc::seccomp_notif_addfd { id, flags: 0, srcfd, newfd: 0, newfd_flags };
        self.listener.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift)
    }
}

/// Of a call made through libc.
pub fn checked(result: libc::c_long) -> Result<usize> {
    let error = || Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::IO);
    usize::try_from(result).map_err(|_| error())
}
