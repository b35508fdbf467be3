//! Settles whose fault a broken dialogue is, in interactive and communication tasks.
//!
//! The verdict follows from what was said, not from who was quicker. The jury's program hears every
//! word of a process that fails, but never the end of its output. So a rejection is always of
//! something that the submission chose to say or to leave out. It stands, unless it is only of a
//! closed output, and the process goes on to fail with no word or sign from the jury.

use std::time::Duration;

use crate::error::Result;
use crate::model::{Limits, Outcome, Ruling, Usage, failure};
use crate::sandbox::Activity;

/// A lull is this long with nothing said and next to no CPU time used.
pub const LULL: Duration = Duration::from_millis(100);

/// The running programs of one dialogue. The submission's processes are known by their numbers.
pub trait Runner {
    /// Lets them talk for the length of a lull, and says whether it was one. Returns early if one of
    /// them ends, having heard all that it said.
    fn carry(&mut self) -> Result<bool>;
    fn processes(&self) -> Vec<Process>;
    fn is_jury_asleep(&self) -> bool;
    /// The jury's word, once its program has ended.
    fn ruling(&self) -> Result<Option<Outcome>>;
    /// Lets the jury see the end of a process's output, which is kept from it at first.
    fn show_end_of_output(&mut self, process: usize);
    /// Whether to keep the end of its input from a process.
    fn hold_end_of_input(&mut self, process: usize, holds: bool);
    fn stop_processes(&mut self) -> Result<()>;
}

/// One process of the submission, as last seen.
#[derive(Clone, Default)]
pub struct Process {
    /// Once it has ended.
    pub usage: Option<Usage>,
    pub activity: Activity,
    pub has_closed_output: bool,
    /// It has said something that the jury has yet to read.
    pub has_unread_words: bool,
    pub bytes_heard: u64,
    /// It has left so much unread that the jury can write no more to it.
    pub blocks_jury: bool,
}

/// Why a dialogue is over.
#[derive(Debug, PartialEq)]
pub enum Ending {
    /// The jury's program ended, and so did the submission unless it was rejected.
    Ruled(Outcome),
    /// A process failed, and the jury waits for more.
    SubmissionFailed,
    /// The submission waits or sleeps, and nothing will wake it.
    SubmissionIdle,
    /// The jury's program has something to read or to rule on, and does neither.
    JuryIdle,
}

#[derive(Clone, Copy)]
pub struct Referee {
    /// The submission's, with any overtime. Its processes share the CPU time.
    pub limits: Limits,
    /// They share the memory too.
    pub shares_memory: bool,
    /// How long the jury's program may be idle when its turn has come.
    pub jurys_patience: Duration,
}

impl Referee {
    /// Lets the programs talk until the verdict is known.
    pub fn settle(&self, runner: &mut impl Runner) -> Result<Ending> {
        let mut quiet = Duration::ZERO;
        // For each process whose closed output was shown to the jury: what it had heard by then.
        let mut heard_before_end = Vec::new();
        loop {
            // Words that are read only at the end of a lull have not yet been ruled on.
            let before = runner.processes();
            let had_unread =
                |number: usize| before.get(number).is_some_and(|own| own.has_unread_words);
            let is_lull = self.carry(runner)?;
            quiet = if is_lull { quiet + LULL } else { Duration::ZERO };
            let (processes, ruling) = (runner.processes(), runner.ruling()?);
            // The jury may have asked for more processes.
            heard_before_end.resize(processes.len(), None);
            if let Some(outcome) = ruling.clone() {
                let is_mute = |&at: &usize| heard_before_end[at] == Some(processes[at].bytes_heard);
                if outcome.ruling == Ruling::Wrong
                    && let Some(mute) = (0..processes.len()).find(is_mute)
                {
                    return self.outlast(runner, mute, outcome);
                }
                (0..processes.len()).for_each(|number| runner.hold_end_of_input(number, false));
                if outcome.is_rejection() || processes.iter().all(|own| own.usage.is_some()) {
                    return Ok(Ending::Ruled(outcome));
                }
            }
            // With several processes, the jury may be waiting for the one that has said nothing.
            let (mut all_wait_for_jury, mut has_shown_end) = (true, false);
            for (number, process) in processes.iter().enumerate() {
                let is_done = process.usage.is_some() && !self.has_failed(process);
                // One that closed its output and still works may be about to crash.
                let waits_mute = is_lull && process.activity.is_asleep && process.has_closed_output;
                let has_heard_all = !had_unread(number) && runner.is_jury_asleep();
                let is_held = process.usage.is_none() && heard_before_end[number].is_none();
                if is_held && waits_mute && has_heard_all {
                    (heard_before_end[number], has_shown_end) = (Some(process.bytes_heard), true);
                    runner.hold_end_of_input(number, true);
                }
                if is_done || heard_before_end[number].is_some() {
                    runner.show_end_of_output(number);
                }
                all_wait_for_jury &= had_unread(number) || process.has_unread_words || is_done;
            }
            let is_jurys_turn = ruling.is_none()
                && !processes.iter().any(|process| process.blocks_jury)
                && (all_wait_for_jury || !runner.is_jury_asleep());
            match is_jurys_turn {
                _ if has_shown_end => {}
                true if quiet >= self.jurys_patience => return Ok(Ending::JuryIdle),
                false if is_lull && processes.iter().any(|process| self.has_failed(process)) => {
                    return Ok(Ending::SubmissionFailed);
                }
                false if quiet >= self.limits.wall => return Ok(Ending::SubmissionIdle),
                _ => {}
            }
        }
    }

    /// Carries the talk, and stops the processes once they have used up what they share.
    fn carry(&self, runner: &mut impl Runner) -> Result<bool> {
        let (is_lull, processes) = (runner.carry()?, runner.processes());
        let used = processes.iter().map(|process| match &process.usage {
            Some(usage) => (usage.cpu, usage.memory),
            None => (process.activity.cpu, process.activity.memory),
        });
        let (cpu, memory) = (used.clone().map(|own| own.0).sum(), used.map(|own| own.1).sum());
        // A lone process is stopped by its warden.
        if processes.len() > 1 && self.breaks_shared_limit(cpu, memory) {
            runner.stop_processes()?;
        }
        Ok(is_lull)
    }

    /// The jury rejected the process `mute` for closing its output, and the process lives on. If it
    /// then fails by itself, that is its verdict. If it only waited for input, the `rejection` is.
    fn outlast(&self, runner: &mut impl Runner, mute: usize, rejection: Outcome) -> Result<Ending> {
        let mut quiet = Duration::ZERO;
        // The others must not fail for want of the jury.
        (0..runner.processes().len()).for_each(|number| runner.hold_end_of_input(number, true));
        while runner.processes()[mute].usage.is_none() && quiet < self.limits.wall {
            quiet = if self.carry(runner)? { quiet + LULL } else { Duration::ZERO };
        }
        match &runner.processes()[mute] {
            process if self.has_failed(process) => return Ok(Ending::SubmissionFailed),
            process if process.usage.is_some() => return Ok(Ending::Ruled(rejection)),
            _ => runner.hold_end_of_input(mute, false),
        }
        let sleeps_on = runner.carry()? && runner.processes()[mute].activity.is_asleep;
        Ok(if sleeps_on { Ending::SubmissionIdle } else { Ending::Ruled(rejection) })
    }

    /// `cpu` and `memory` are what all the processes have used together.
    pub fn breaks_shared_limit(&self, cpu: Duration, memory: u64) -> bool {
        cpu > self.limits.cpu_to_stop_at(memory)
            || (self.shares_memory && memory > self.limits.memory)
    }

    pub fn has_failed(&self, process: &Process) -> bool {
        process.usage.as_ref().is_some_and(|usage| failure(usage, &self.limits, &[]).is_some())
    }
}

#[cfg(test)]
mod tests;
