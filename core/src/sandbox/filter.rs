//! Turns rules about system calls into one seccomp program.
//!
//! The kernel compiles it for each warden, and runs it on each call whose answer rests on an argument.
//! So it is short, and finds a call by halving. It has only instructions that the kernel can follow
//! beforehand: any other would make it run on every call.

use std::collections::BTreeMap;
use std::mem::offset_of;

use libc::*;

pub const ALLOW: u32 = SECCOMP_RET_ALLOW;
/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`.
const OWN_ABI: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
/// A call of the x32 ABI has this bit set. With the next too, it is one that a tracer has cancelled.
const X32: u32 = 1 << 30;

/// Holds if the word at `offset` of a call's description has `value` under `mask`.
#[derive(Clone, Copy)]
pub struct Test {
    offset: usize,
    mask: u32,
    value: u32,
}

/// The kernel reads only the low half of these arguments, so the filter must too.
pub fn has(argument: usize, mask: c_int, value: c_int) -> Test {
    let offset = offset_of!(seccomp_data, args) + 8 * argument;
    Test { offset, mask: mask as u32, value: value as u32 }
}

pub fn is(argument: usize, value: c_int) -> Test {
    has(argument, !0, value)
}

/// Both halves of the sixth argument.
pub fn has_key(key: u64) -> [Test; 2] {
    let low = is(5, key as c_int);
    [low, Test { offset: low.offset + 4, value: (key >> 32) as u32, ..low }]
}

pub const fn fail(error: c_int) -> u32 {
    SECCOMP_RET_ERRNO | error as u32
}

/// The first rule that fits a call decides. A call that none fits fails with ENOSYS, and one through a
/// foreign ABI kills the program.
#[derive(Default)]
pub struct Rules(BTreeMap<u32, Vec<(Vec<Test>, u32)>>);

impl Rules {
    /// All of the `tests` must hold.
    pub fn add(&mut self, calls: &[c_long], tests: &[Test], action: u32) {
        for &call in calls {
            self.0.entry(call as u32).or_default().push((tests.to_vec(), action));
        }
    }

    pub fn one_of(&mut self, call: c_long, argument: usize, values: &[c_int], action: u32) {
        values.iter().for_each(|&value| self.add(&[call], &[is(argument, value)], action));
    }

    pub fn compile(&self) -> Vec<sock_filter> {
        let kill = step(BPF_RET, SECCOMP_RET_KILL_PROCESS);
        let first_unknown = self.0.keys().last().map_or(0, |last| last + 1);
        let mut runs = Vec::from_iter((0..=first_unknown).map(|call| (call, self.answer(call))));
        runs.extend([(X32, vec![kill]), (X32 << 1, self.answer(first_unknown))]);
        let action = |steps: &[sock_filter]| (steps.len() == 1).then(|| steps[0].k);
        runs.dedup_by(|one, other| action(&one.1).is_some() && action(&one.1) == action(&other.1));
        let is_own_abi = sock_filter { jt: 1, ..step(BPF_JMP | BPF_JEQ, OWN_ABI) };
        let (abi, number) = (offset_of!(seccomp_data, arch), offset_of!(seccomp_data, nr));
        [vec![load(abi), is_own_abi, kill, load(number)], choose(&runs)].concat()
    }

    fn answer(&self, call: u32) -> Vec<sock_filter> {
        let mut steps = Vec::new();
        for (tests, action) in self.0.get(&call).into_iter().flatten() {
            for (&Test { offset, mask, value }, later) in tests.iter().zip((0..tests.len()).rev()) {
                // If it fails, on to the next rule.
                let equals =
                    sock_filter { jf: 3 * later as u8 + 1, ..step(BPF_JMP | BPF_JEQ, value) };
                steps.extend([load(offset), step(BPF_ALU | BPF_AND, mask), equals]);
            }
            steps.push(step(BPF_RET, *action));
            if tests.is_empty() {
                return steps;
            }
        }
        [steps, vec![step(BPF_RET, fail(ENOSYS))]].concat()
    }
}

/// Each run is the first of some calls in a row, and the steps that answer them all.
fn choose(runs: &[(u32, Vec<sock_filter>)]) -> Vec<sock_filter> {
    let (lower @ [_, ..], higher) = runs.split_at(runs.len() / 2) else { return runs[0].1.clone() };
    let (is_higher, lower) =
        (sock_filter { jf: 1, ..step(BPF_JMP | BPF_JGE, higher[0].0) }, choose(lower));
    [vec![is_higher, step(BPF_JMP | BPF_JA, lower.len() as u32)], lower, choose(higher)].concat()
}

fn load(offset: usize) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}
