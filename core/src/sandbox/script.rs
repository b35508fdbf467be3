//! The system calls that a child makes between `fork` and `exec`, written down beforehand.
//!
//! A child's peak memory starts from what it has mapped before `exec`, and a fork's cost grows
//! with the same. So the child runs no Rust at all, only a loop over this list, and inherits next
//! to nothing of the warden's memory.

use std::io;
use std::mem::offset_of;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::c_long;
use rustix::process::Pid;

/// Holds the longest request, with its pointers. Only pages that are written take memory.
const ARENA_BYTES: usize = 2 << 20;
const MAX_STEPS: usize = 24;
const SPAWNER_STEPS: usize = 3;
/// Arguments for `prctl`.
pub const DIE_WITH_PARENT: [usize; 2] = [libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize];

#[repr(C)]
#[derive(Clone, Copy)]
struct Step {
    call: c_long,
    arguments: [usize; 6],
    result: *mut i32,
    /// The addresses of steps. After a `clone`, the second is where the child goes on.
    next: usize,
    next_if_zero: usize,
}

#[repr(C)]
struct Header {
    /// The negated error of the step that failed, or 0.
    failure: i32,
    unwanted_result: i32,
    spawned_pid: i32,
    spawned_pidfd: i32,
    spawner_count: u64,
    /// A child's, and then the spawner's.
    steps: [Step; MAX_STEPS + SPAWNER_STEPS],
}

/// Lives in a mapping that is shared with the child, which so can also say why it failed.
pub struct Script {
    header: *mut Header,
    steps: usize,
    bytes_used: usize,
    /// Lets the script past the seccomp filter. `exec` wipes it from the child.
    pub key: usize,
}

impl Script {
    pub fn new(key: u64) -> io::Result<Self> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let shared = libc::MAP_SHARED | libc::MAP_ANONYMOUS;
        // SAFETY: a new mapping, which is never unmapped. Zeros are a valid `Header`.
        let arena = unsafe { libc::mmap(std::ptr::null_mut(), ARENA_BYTES, access, shared, -1, 0) };
        if arena == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        #[cfg(target_arch = "x86_64")]
        leave_the_rest_out_of_forks(arena as usize)?;
        let bytes_used = size_of::<Header>();
        Ok(Self { header: arena.cast(), steps: 0, bytes_used, key: key as usize })
    }

    /// Starts a new script. Returns why the last child never reached its program, if so.
    pub fn reset(&mut self) -> Option<io::Error> {
        (self.steps, self.bytes_used) = (0, size_of::<Header>());
        // SAFETY: the last child has ended, so nothing else uses the mapping.
        let failure = unsafe { (&raw mut (*self.header).failure).replace(0) };
        (failure < 0).then(|| io::Error::from_raw_os_error(-failure))
    }

    /// Copies values to where the child can see them, and returns their address.
    pub fn place<T: Clone>(&mut self, values: &[T]) -> usize {
        let start = self.bytes_used.next_multiple_of(align_of::<T>());
        self.bytes_used = start + size_of_val(values);
        assert!(self.bytes_used <= ARENA_BYTES, "a request's size is bounded");
        // SAFETY: the range is aligned, within the mapping, and not yet in use.
        unsafe {
            let target = self.header.byte_add(start).cast::<T>();
            for (index, value) in values.iter().enumerate() {
                target.add(index).write(value.clone());
            }
            target as usize
        }
    }

    /// Places a C string made of `parts`.
    pub fn place_text(&mut self, parts: &[&[u8]]) -> usize {
        let start = self.place::<u8>(&[]);
        parts.iter().chain([&&[0][..]]).for_each(|part| _ = self.place(part));
        start
    }

    /// Adds a call. Its pointers must come from `place`.
    pub fn call(&mut self, call: c_long, arguments: &[usize]) {
        self.call_into(self.header as usize + offset_of!(Header, unwanted_result), call, arguments);
    }

    /// Adds a call whose result, unless 0, is stored as 32 bits at the placed address `result`.
    pub fn call_into(&mut self, result: usize, call: c_long, given: &[usize]) {
        let step = self.step(call, given, self.step_address(self.steps + 1));
        self.write_step(self.steps, Step { result: result as *mut i32, ..step });
        self.steps += 1;
        assert!(self.steps <= MAX_STEPS, "no script is that long");
    }

    fn step(&self, call: c_long, given: &[usize], next: usize) -> Step {
        let mut arguments = [0, 0, 0, 0, 0, self.key];
        arguments[..given.len()].copy_from_slice(given);
        let result = (self.address() + offset_of!(Header, unwanted_result)) as *mut i32;
        Step { call, arguments, result, next, next_if_zero: next }
    }

    fn step_address(&self, index: usize) -> usize {
        self.address() + offset_of!(Header, steps) + index * size_of::<Step>()
    }

    fn write_step(&mut self, index: usize, step: Step) {
        // SAFETY: no other process is reading this step, and the index is checked.
        unsafe { (*self.header).steps[index] = step };
    }

    /// Adds the last call. `words` and `variables` are the addresses of placed strings.
    pub fn exec(&mut self, words: &[usize], variables: &[usize]) {
        let [word_list, variable_list] =
            [words, variables].map(|list| self.place(&[list, &[0]].concat()));
        self.call(libc::SYS_execve, &[words[0], word_list, variable_list]);
    }

    /// What a call has stored at a placed address.
    pub fn result_at(&self, placed: usize) -> i32 {
        // SAFETY: the address came from `place`, and no step that writes there is still to run.
        unsafe { *(placed as *const i32) }
    }

    /// Forks a process that makes the calls so far, and has then `answered`. From there on it waits
    /// to be `asked`, starts a child that follows the script, and has `answered`, over and over. Both
    /// files are eventfds. At the first error, the spawner or its child exits.
    pub fn fork_spawner(
        &mut self,
        asked: BorrowedFd,
        answered: BorrowedFd,
    ) -> io::Result<(Pid, OwnedFd)> {
        let [count, pid, pidfd] = [
            offset_of!(Header, spawner_count),
            offset_of!(Header, spawned_pid),
            offset_of!(Header, spawned_pidfd),
        ]
        .map(|offset| self.address() + offset);
        let [waiting, cloning, answering]: [usize; SPAWNER_STEPS] =
            std::array::from_fn(|index| self.step_address(MAX_STEPS + index));
        let name = self.place_text(&[b"sandbox-spawner"]);
        let naming = self.step(libc::SYS_prctl, &[libc::PR_SET_NAME as usize, name], answering);
        self.write_step(self.steps, naming);
        // Where neither uses a stack, the child can borrow the spawner's memory until its `exec`.
        let borrows = if cfg!(target_arch = "x86_64") { libc::CLONE_VM } else { 0 };
        let flags = borrows | libc::CLONE_PARENT | libc::CLONE_PIDFD;
        let clone = self.step(libc::SYS_clone, &[flags as usize, 0, pidfd], answering);
        let steps = [
            self.step(libc::SYS_read, &[asked.as_raw_fd() as usize, count, 8], cloning),
            Step { result: pid as *mut i32, next_if_zero: self.step_address(0), ..clone },
            self.step(libc::SYS_write, &[answered.as_raw_fd() as usize, count, 8], waiting),
        ];
        steps.into_iter().zip(MAX_STEPS..).for_each(|(step, index)| self.write_step(index, step));
        let (mut pidfd, flags) = (-1, libc::CLONE_FILES | libc::CLONE_PIDFD);
        // SAFETY: there is no other spawner. The steps go round, so this one never comes back. In the
        // parent, the kernel has just opened the pidfd.
        unsafe {
            (*self.header).spawner_count = 1;
            // With no signal at its end, it is not among the children that `wait` finds by default.
            match self.fork(self.step_address(0), flags as usize, &mut pidfd) {
                pid @ 1.. => Ok((Pid::from_raw_unchecked(pid as i32), OwnedFd::from_raw_fd(pidfd))),
                error => Err(io::Error::from_raw_os_error(-error as i32)),
            }
        }
    }

    /// The child that the spawner started, once that has answered or ended. `None` if there is none.
    pub fn take_spawned(&mut self, has_answered: bool) -> io::Result<Option<(Pid, OwnedFd)>> {
        // SAFETY: the spawner is waiting or gone, and a child writes neither of these numbers. The
        // kernel opened the pidfd among the files that the warden shares.
        unsafe {
            let pid = Pid::from_raw((&raw mut (*self.header).spawned_pid).replace(0));
            match (pid, (&raw mut (*self.header).spawned_pidfd).replace(0)) {
                (Some(pid), pidfd) => Ok(Some((pid, OwnedFd::from_raw_fd(pidfd)))),
                (None, 0) if !has_answered => {
                    (*self.header).failure = 0;
                    Ok(None)
                }
                (None, _) => Err(io::Error::other("the spawner was killed")),
            }
        }
    }

    /// Where the placed values lie, in the child as here.
    pub fn address(&self) -> usize {
        self.header as usize
    }

    /// Has a traced process make the calls instead. It must have zeroed memory at `address`.
    pub fn perform<T>(
        &mut self,
        process: &mut T,
        write_word: impl Fn(&T, usize, usize) -> io::Result<()>,
        make_call: impl Fn(&mut T, c_long, &[usize]) -> io::Result<usize>,
    ) -> io::Result<()> {
        let placed = self.address() + size_of::<Header>()..self.address() + self.bytes_used;
        let mut written: Vec<_> =
            placed.step_by(size_of::<usize>()).map(|address| (address, 0)).collect();
        for index in 0..self.steps {
            // SAFETY: no child shares the mapping, and all these addresses are aligned and in it.
            unsafe {
                for (address, known) in &mut written {
                    let word = *(*address as *const usize);
                    if std::mem::replace(known, word) != word {
                        write_word(process, *address, word)?;
                    }
                }
                let step = (*self.header).steps[index];
                *step.result = make_call(process, step.call, &step.arguments)? as i32;
            }
        }
        Ok(())
    }

    /// In assembly, as the child has no stack, no heap and no libc.
    #[cfg(target_arch = "x86_64")]
    unsafe fn fork(&self, first_step: usize, flags: usize, pidfd: &mut i32) -> c_long {
        let result;
        // SAFETY: the parent's part is one system call. The child touches only the mapping.
        unsafe {
            std::arch::asm!(
                "syscall",
                "test rax, rax",
                "jnz 3f",
                "2:",
                "mov rax, [r12]",
                "mov rdi, [r12 + 8]",
                "mov rsi, [r12 + 16]",
                "mov rdx, [r12 + 24]",
                "mov r10, [r12 + 32]",
                "mov r8, [r12 + 40]",
                "mov r9, [r12 + 48]",
                "syscall",
                "mov rcx, r12",
                "mov r12, [rcx + 72]",
                "test rax, rax",
                "jz 2b",
                "js 4f",
                "mov r12, [rcx + 64]",
                "mov rcx, [rcx + 56]",
                "mov [rcx], eax",
                "jmp 2b",
                "4:",
                "mov [r13], eax",
                "mov eax, {exit}",
                "mov edi, 127",
                "syscall",
                "3:",
                exit = const libc::SYS_exit_group,
                inlateout("rax") libc::SYS_clone => result,
                in("rdi") flags,
                in("rsi") 0_usize,
                in("rdx") pidfd,
                in("r9") self.key,
                in("r12") first_step,
                in("r13") &raw mut (*self.header).failure,
                lateout("rcx") _,
                lateout("r11") _,
                options(nostack),
            );
        }
        result
    }

    /// The same loop for other processors, where the child inherits all of the warden.
    #[cfg(not(target_arch = "x86_64"))]
    unsafe fn fork(&self, first_step: usize, flags: usize, pidfd: &mut i32) -> c_long {
        // SAFETY: with no other thread, the child may call libc.
        unsafe {
            let make = |call, [a, b, c, d, e, f]: [usize; 6]| {
                let result = libc::syscall(call, a, b, c, d, e, f);
                if result == -1 { -c_long::from(*libc::__errno_location()) } else { result }
            };
            let forked =
                make(libc::SYS_clone, [flags, 0, pidfd as *mut i32 as usize, 0, 0, self.key]);
            if forked != 0 {
                return forked;
            }
            let mut step = *(first_step as *const Step);
            (*self.header).failure = loop {
                let next = match make(step.call, step.arguments) as i32 {
                    error @ ..0 => break error,
                    0 => step.next_if_zero,
                    result => {
                        *step.result = result;
                        step.next
                    }
                };
                step = *(next as *const Step);
            };
            libc::_exit(127)
        }
    }
}

/// Keeps for children only the arena, the loop's code, and the thread's own block, in which the
/// kernel notes the processor (`rseq`).
#[cfg(target_arch = "x86_64")]
fn leave_the_rest_out_of_forks(arena: usize) -> io::Result<()> {
    // SAFETY: `pthread_self` has no conditions.
    let thread = unsafe { libc::pthread_self() } as usize;
    let needed = [arena, Script::fork_spawner as *const () as usize, thread];
    let maps = String::from_utf8_lossy(&std::fs::read("/proc/self/maps")?).into_owned();
    for range in super::process_stats::mappings(&maps, |_| true) {
        if !needed.iter().any(|address| range.contains(address)) {
            // SAFETY: this changes only what a child inherits. The kernel's own mappings refuse it.
            unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTFORK) };
        }
    }
    Ok(())
}
