//! The system calls that a child makes between `fork` and `exec`, written down beforehand.
//!
//! A child's peak memory starts from what it has mapped before `exec`, and a fork's cost grows
//! with the same. So the child runs no Rust at all, only a loop over this list, and inherits next
//! to nothing of the warden's memory.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::c_long;
use rustix::process::Pid;

/// Holds the longest request, with its pointers. Only pages that are written take memory.
const ARENA_BYTES: usize = 2 << 20;
const MAX_STEPS: usize = 24;

#[repr(C)]
#[derive(Clone, Copy)]
struct Step {
    call: c_long,
    arguments: [usize; 6],
    result: *mut i32,
}

#[repr(C)]
struct Header {
    /// The negated error of the step that failed, or 0.
    failure: i32,
    unwanted_result: i32,
    steps: [Step; MAX_STEPS],
}

/// Lives in a mapping that is shared with the child, which so can also say why it failed.
pub struct Script {
    header: *mut Header,
    steps: usize,
    bytes_used: usize,
    /// Lets the script past the warden's seccomp filter. `exec` wipes it from the child.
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
        Ok(Self {
            header: arena.cast(),
            steps: 0,
            bytes_used: size_of::<Header>(),
            key: key as usize,
        })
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
            values
                .iter()
                .enumerate()
                .for_each(|(index, value)| target.add(index).write(value.clone()));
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
        self.call_into(
            self.header as usize + std::mem::offset_of!(Header, unwanted_result),
            call,
            arguments,
        );
    }

    /// Adds a call whose result is stored as 32 bits at the placed address `result`.
    pub fn call_into(&mut self, result: usize, call: c_long, given: &[usize]) {
        let mut arguments = [0, 0, 0, 0, 0, self.key];
        arguments[..given.len()].copy_from_slice(given);
        // SAFETY: no child is running, and the index is checked.
        unsafe {
            (*self.header).steps[self.steps] = Step { call, arguments, result: result as *mut i32 }
        };
        self.steps += 1;
    }

    /// Forks a child that makes the calls and then becomes a program, or exits at the first error.
    /// `words` and `variables` are the addresses of placed strings.
    pub fn fork_and_exec(
        &mut self,
        words: &[usize],
        variables: &[usize],
    ) -> io::Result<(Pid, OwnedFd)> {
        let [word_list, variable_list] =
            [words, variables].map(|list| self.place(&[list, &[0]].concat()));
        self.call(libc::SYS_execve, &[words[0], word_list, variable_list]);
        let mut pidfd = -1;
        // SAFETY: the steps end in `execve`, which returns only to fail, so the child never comes
        // back. In the parent, the kernel has just opened the pidfd.
        unsafe {
            match self.fork(&mut pidfd) {
                pid @ 1.. => Ok((Pid::from_raw_unchecked(pid as i32), OwnedFd::from_raw_fd(pidfd))),
                error => Err(io::Error::from_raw_os_error(-error as i32)),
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

    /// A real fork: after `vfork`, the child's peak memory would start from the warden's.
    const FORK: usize = (libc::CLONE_PIDFD | libc::SIGCHLD) as usize;

    /// In assembly, as the child has no stack, no heap and no libc.
    #[cfg(target_arch = "x86_64")]
    unsafe fn fork(&self, pidfd: &mut i32) -> c_long {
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
                "mov rcx, [r12 + 56]",
                "mov [rcx], eax",
                "add r12, {step_bytes}",
                "test rax, rax",
                "jns 2b",
                "mov [r13], eax",
                "mov eax, {exit}",
                "mov edi, 127",
                "syscall",
                "3:",
                step_bytes = const size_of::<Step>(),
                exit = const libc::SYS_exit_group,
                inlateout("rax") libc::SYS_clone => result,
                in("rdi") Self::FORK,
                in("rsi") 0_usize,
                in("rdx") pidfd,
                in("r9") self.key,
                in("r12") &raw const (*self.header).steps,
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
    unsafe fn fork(&self, pidfd: &mut i32) -> c_long {
        // SAFETY: with no other thread, the child may call libc.
        unsafe {
            let make = |call, [a, b, c, d, e, f]: [usize; 6]| match libc::syscall(
                call, a, b, c, d, e, f,
            ) {
                -1 => -c_long::from(*libc::__errno_location()),
                result => result,
            };
            let forked =
                make(libc::SYS_clone, [Self::FORK, 0, pidfd as *mut i32 as usize, 0, 0, self.key]);
            if forked != 0 {
                return forked;
            }
            for step in &(*self.header).steps {
                *step.result = make(step.call, step.arguments) as i32;
                if *step.result < 0 {
                    (*self.header).failure = *step.result;
                    break;
                }
            }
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
    let needed = [arena, Script::fork_and_exec as *const () as usize, thread];
    for line in String::from_utf8_lossy(&std::fs::read("/proc/self/maps")?).lines() {
        let mut bounds = line.split(['-', ' ']).map(|hex| usize::from_str_radix(hex, 16));
        if let (Some(Ok(start)), Some(Ok(end))) = (bounds.next(), bounds.next())
            && !needed.iter().any(|address| (start..end).contains(address))
        {
            // SAFETY: this changes only what a child inherits. The kernel's own mappings refuse it.
            unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTFORK) };
        }
    }
    Ok(())
}
