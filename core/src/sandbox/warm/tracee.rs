//! A child of the warden that is stopped under `ptrace`, and makes the system calls it is told to.

use std::io;
use std::os::fd::OwnedFd;

use libc::{c_long, c_uint, user_regs_struct};
use rustix::process::{Pid, PidfdFlags, Signal, waitpid};

use crate::sandbox::spawner::ANY_CHILD;

const WORD: usize = size_of::<usize>();
const SYSCALL_INSTRUCTION_BYTES: u64 = 2;
/// As `orig_rax`, makes the kernel skip a call, and restart none.
const NO_CALL: u64 = u64::MAX;
/// How a stop at a system call is reported, given `PTRACE_O_TRACESYSGOOD`.
const AT_CALL: i32 = libc::SIGTRAP | 0x80;

/// Killed when dropped, unless released.
pub struct Tracee {
    pub pid: Pid,
    /// Lets a call past the seccomp filter. It is only ever in the tracee's registers,
    /// which are all replaced before it runs any code of its own.
    key: usize,
    /// Not once it is reaped or released, as its number may then pass to another process.
    is_owned: bool,
}

/// A tracee's registers as it begins a system call.
#[derive(Clone, Copy)]
pub struct Call(user_regs_struct);

impl Call {
    pub fn number(&self) -> c_long {
        self.0.orig_rax as c_long
    }

    pub fn arguments(&self) -> [usize; 6] {
        let user_regs_struct { rdi, rsi, rdx, r10, r8, r9, .. } = self.0;
        [rdi, rsi, rdx, r10, r8, r9].map(|value| value as usize)
    }

    /// The registers with which the same instruction makes the call anew.
    fn rewound(&self) -> user_regs_struct {
        let rip = self.0.rip - SYSCALL_INSTRUCTION_BYTES;
        user_regs_struct { rip, rax: self.0.orig_rax, orig_rax: NO_CALL, ..self.0 }
    }
}

impl Tracee {
    /// Takes over a child that asked to be traced, once it has become its program.
    pub fn after_exec(pid: Pid, key: usize) -> io::Result<Self> {
        let mut tracee = Self { pid, key, is_owned: true };
        tracee.wait_for(libc::SIGTRAP)?;
        let options = libc::PTRACE_O_TRACESYSGOOD | libc::PTRACE_O_EXITKILL;
        tracee.request(libc::PTRACE_SETOPTIONS, 0, options as usize)?;
        Ok(tracee)
    }

    /// Lets it run until it begins a call. `finish_call` or `skip_call` must follow.
    pub fn next_call(&mut self) -> io::Result<Call> {
        self.advance()?;
        self.registers().map(Call)
    }

    /// Returns the call's result, or its negated error.
    pub fn finish_call(&mut self) -> io::Result<c_long> {
        self.advance()?;
        Ok(self.registers()?.rax as c_long)
    }

    /// Makes the call fail with this error, without being made.
    pub fn skip_call(&mut self, call: &Call, error: i32) -> io::Result<()> {
        let rax = -i64::from(error) as u64;
        self.set_registers(&user_regs_struct { orig_rax: NO_CALL, rax, ..call.0 })?;
        self.advance()
    }

    /// Has it make another call with the instruction of `place`. Arguments that are not given are
    /// 0, but for the last, which is the key.
    pub fn make_call(
        &mut self,
        place: &Call,
        number: c_long,
        given: &[usize],
    ) -> io::Result<usize> {
        let mut arguments = [0, 0, 0, 0, 0, self.key];
        arguments[..given.len()].copy_from_slice(given);
        let [rdi, rsi, rdx, r10, r8, r9] = arguments.map(|value| value as u64);
        let rax = number as u64;
        let registers = user_regs_struct { rax, rdi, rsi, rdx, r10, r8, r9, ..place.rewound() };
        self.set_registers(&registers)?;
        self.advance()?;
        match self.finish_call()? {
            error @ ..0 => Err(io::Error::from_raw_os_error(-error as i32)),
            result => Ok(result as usize),
        }
    }

    /// Has it fork as libc does, given where libc keeps the thread's number. The copy is a child of
    /// the warden too, and has run nothing.
    pub fn fork(&mut self, place: &Call, thread_id_address: usize) -> io::Result<Self> {
        let flags = libc::CLONE_PARENT
            | libc::CLONE_PTRACE
            | libc::CLONE_CHILD_SETTID
            | libc::CLONE_CHILD_CLEARTID
            | libc::SIGCHLD;
        let pid =
            self.make_call(place, libc::SYS_clone, &[flags as usize, 0, 0, thread_id_address])?;
        let pid = Pid::from_raw(pid as i32).ok_or(io::ErrorKind::InvalidData)?;
        let mut copy = Self { pid, key: self.key, is_owned: true };
        copy.wait_for(libc::SIGSTOP)?;
        // So that the key is not kept where it waits.
        self.set_registers(&place.rewound())?;
        Ok(copy)
    }

    /// Lets it go on untraced, by making this call.
    pub fn release(mut self, call: &Call) -> io::Result<()> {
        self.set_registers(&call.rewound())?;
        self.request(libc::PTRACE_DETACH, 0, 0)?;
        self.is_owned = false;
        Ok(())
    }

    pub fn pidfd(&self) -> io::Result<OwnedFd> {
        Ok(rustix::process::pidfd_open(self.pid, PidfdFlags::empty())?)
    }

    pub fn read_word(&self, address: usize) -> io::Result<usize> {
        let mut word = 0_usize;
        self.request(libc::PTRACE_PEEKDATA, address, &raw mut word as usize)?;
        Ok(word)
    }

    /// Also where the tracee itself could not write.
    pub fn write_word(&self, address: usize, word: usize) -> io::Result<()> {
        self.request(libc::PTRACE_POKEDATA, address, word)
    }

    /// Its memory, read as it is needed. Aligned words never reach into a page that is not.
    pub fn bytes_from(&self, start: usize) -> impl Iterator<Item = io::Result<u8>> {
        let mut word = [0; WORD];
        (start..).map(move |address| {
            if address == start || address % WORD == 0 {
                word = self.read_word(address - address % WORD)?.to_ne_bytes();
            }
            Ok(word[address % WORD])
        })
    }

    fn advance(&mut self) -> io::Result<()> {
        self.request(libc::PTRACE_SYSCALL, 0, 0)?;
        self.wait_for(AT_CALL)
    }

    /// Any other stop is an error, so no signal that was sent to it is ever delivered.
    fn wait_for(&mut self, stop: i32) -> io::Result<()> {
        let waited = rustix::io::retry_on_intr(|| waitpid(Some(self.pid), ANY_CHILD));
        let found = waited.ok().flatten().and_then(|(_, status)| status.stopping_signal());
        self.is_owned = found.is_some();
        if found == Some(stop) { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    }

    fn registers(&self) -> io::Result<user_regs_struct> {
        // SAFETY: the structure holds only integers.
        let mut registers: user_regs_struct = unsafe { std::mem::zeroed() };
        self.request(libc::PTRACE_GETREGS, 0, &raw mut registers as usize)?;
        Ok(registers)
    }

    fn set_registers(&self, registers: &user_regs_struct) -> io::Result<()> {
        self.request(libc::PTRACE_SETREGS, 0, std::ptr::from_ref(registers) as usize)
    }

    fn request(&self, request: c_uint, address: usize, data: usize) -> io::Result<()> {
        let (request, pid) = (request as usize, self.pid.as_raw_pid() as usize);
        // SAFETY: where `data` is a pointer, the callers above pass one to a value of the right type.
        match unsafe { libc::syscall(libc::SYS_ptrace, request, pid, address, data) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

impl Drop for Tracee {
    fn drop(&mut self) {
        if self.is_owned {
            _ = rustix::process::kill_process(self.pid, Signal::KILL);
        }
        while self.is_owned {
            _ = self.wait_for(0);
        }
    }
}
