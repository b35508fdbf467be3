//! Settles whose fault a broken dialogue is, in interactive and communication tasks.
//!
//! The verdict follows from what was said, not from who was quicker. The jury's program hears every
//! word of a process that fails, but never the end of its output. So a rejection is always of
//! something that the submission chose to say or to leave out. It stands, unless it is only of a
//! closed output, and the process goes on to fail with no word or sign from the jury.

use std::time::Duration;

use super::relay::{LULL, Line, Party, Relay};
use super::{Executor, Trial};
use crate::checker::OpenCase;
use crate::error::Result;
use crate::model::{CaseResult, End, Evidence, Limits, Outcome, Ruling, Usage};
use crate::units::show_time;

/// The programs of one dialogue, and their limits.
pub struct Dialogue<'a> {
    pub executor: &'a Executor,
    pub trial: Trial<'a>,
    /// Of each process of the submission, but for the CPU time, which they share, and in some tasks the memory.
    pub own: Limits,
    pub jurys: Limits,
}

/// A finished dialogue.
pub struct Talk<'a> {
    pub relay: Relay<'a>,
    /// The submission's, as far as it is to blame.
    pub usage: Usage,
    /// The jury's.
    pub outcome: Outcome,
    /// Which of several processes failed.
    culprit: Option<usize>,
}

/// Why the relaying is over.
enum Ending {
    /// The jury's program ended, and so did the submission unless it was rejected.
    Ruled(Outcome),
    /// A process failed, and the jury waits for more.
    SubmissionFailed,
    /// The submission waits or sleeps, and nothing will wake it.
    SubmissionIdle,
    /// The jury's program has something to read or to rule on, and does neither.
    JuryIdle,
}

impl<'a> Dialogue<'a> {
    /// The limits at which the wardens stop a process and the jury's program. Only the relay can
    /// tell waiting from idling, so these only end a dialogue that crawls for ever.
    pub fn backstops(&self, processes: u32) -> (Limits, Limits) {
        let longest = self.own.wall * 10 * processes + self.jurys.wall;
        (Limits { wall: longest, ..self.own }, Limits { wall: longest * 20, ..self.jurys })
    }

    /// Relays between programs that have been started, and ends them. `rule` reads the jury's word.
    pub fn hold(
        &self,
        mut relay: Relay<'a>,
        rule: impl Fn(&Party, &Usage) -> Result<Outcome>,
    ) -> Result<Talk<'a>> {
        let ending = self.settle(&mut relay, rule)?;
        let culprit = relay.lines.iter().position(|line| self.has_failed(line));
        let mut usages = Vec::new();
        let is_awake =
            |line: &Line| line.process.usage.is_none() && !line.process.activity.is_asleep;
        let was_starved = relay.lines.iter().any(is_awake);
        for line in &mut relay.lines {
            usages.push(line.process.stop()?.clone());
        }
        let (usage, jury_usage) = (self.together(&usages, culprit), relay.jury.stop()?);
        let (usage, outcome) = match ending {
            Ending::Ruled(outcome) if is_rejection(&outcome) => (self.blameless(usage), outcome),
            Ending::Ruled(outcome) => (usage, outcome),
            Ending::SubmissionFailed => (usage, Outcome::wrong("")),
            Ending::SubmissionIdle => {
                (Usage { idle: true, was_starved, ..usage }, Outcome::wrong(""))
            }
            Ending::JuryIdle => {
                let (_, role) = self.executor.problem.task.partner().expect("it is a dialogue");
                let (time, words) =
                    (show_time(self.jurys.wall), self.executor.partner().said(jury_usage));
                let why = format!("the {role} did nothing for {time} when its turn came{words}");
                (self.blameless(usage), Outcome::failed(why))
            }
        };
        let is_own_fault = usages.len() > 1
            && usage.cpu <= self.own.cpu
            && !self.breaks_shared_limit(usage.cpu, usage.memory)
            && !self.ended_well(&usage);
        Ok(Talk { relay, usage, outcome, culprit: culprit.filter(|_| is_own_fault) })
    }

    /// Times add up, and so may memory. The rest is that of the one that failed.
    fn together(&self, usages: &[Usage], culprit: Option<usize>) -> Usage {
        let talkative = || usages.iter().position(|usage| !usage.stderr.is_empty());
        let shown = usages.get(culprit.or_else(talkative).unwrap_or(0));
        let memories = usages.iter().map(|usage| usage.memory);
        let is_shared = self.executor.problem.task.shares_memory();
        Usage {
            cpu: usages.iter().map(|usage| usage.cpu).sum(),
            wall: usages.iter().map(|usage| usage.wall).max().unwrap_or_default(),
            memory: if is_shared { memories.sum() } else { memories.max().unwrap_or_default() },
            ..shown.cloned().unwrap_or_else(Usage::of_nothing)
        }
    }

    /// Given what all the processes have used together.
    fn breaks_shared_limit(&self, cpu: Duration, memory: u64) -> bool {
        cpu > self.own.cpu_to_stop_at(memory)
            || (self.executor.problem.task.shares_memory() && memory > self.own.memory)
    }

    fn ended_well(&self, usage: &Usage) -> bool {
        self.executor.ended_well(self.trial.program, usage)
    }

    fn has_failed(&self, line: &Line) -> bool {
        line.process.usage.as_ref().is_some_and(|usage| !self.ended_well(usage))
    }

    /// Relays until the verdict is known. Each side may be idle for as long as its limit on the clock.
    fn settle(
        &self,
        relay: &mut Relay,
        rule: impl Fn(&Party, &Usage) -> Result<Outcome>,
    ) -> Result<Ending> {
        let mut quiet = Duration::ZERO;
        // How much each process had heard when the jury was shown the end of its output, while it lived.
        let mut heard_before_end = Vec::new();
        loop {
            // Words that are read only at the end of a lull have not yet been ruled on.
            let mut had_unread: Vec<bool> =
                relay.lines.iter().map(|line| line.says.has_unread()).collect();
            let is_lull = self.carry(relay)?;
            quiet = if is_lull { quiet + LULL } else { Duration::ZERO };
            let Relay { jury, lines, .. } = relay;
            // The jury may have asked for more processes.
            heard_before_end.resize(lines.len(), None);
            had_unread.resize(lines.len(), false);
            if let Some(usage) = &jury.usage {
                let outcome = rule(jury, usage)?;
                let is_mute =
                    |place: &usize| heard_before_end[*place] == Some(lines[*place].hears.said());
                if outcome.ruling == Ruling::Wrong
                    && let Some(mute) = (0..lines.len()).find(is_mute)
                {
                    return self.outlast(relay, mute, outcome);
                }
                lines.iter_mut().for_each(|line| line.hears.holds_end = false);
                if is_rejection(&outcome) || lines.iter().all(|line| line.process.usage.is_some()) {
                    return Ok(Ending::Ruled(outcome));
                }
            }
            // With several processes, the jury may be waiting for the one that has said nothing.
            let (mut all_wait_for_jury, mut has_shown_end) = (true, false);
            for (place, line) in lines.iter_mut().enumerate() {
                let has_ended = line.process.usage.is_some();
                let is_done = has_ended && !self.has_failed(line);
                // One that closed its output and still works may be about to crash.
                let waits_mute =
                    is_lull && line.process.activity.is_asleep && line.says.is_closed();
                let has_heard_all = !had_unread[place] && jury.activity.is_asleep;
                if !has_ended && waits_mute && has_heard_all && line.says.holds_end {
                    (heard_before_end[place], has_shown_end) = (Some(line.hears.said()), true);
                    (line.says.holds_end, line.hears.holds_end) = (false, true);
                }
                line.says.holds_end &= !is_done;
                all_wait_for_jury &= had_unread[place] || line.says.has_unread() || is_done;
            }
            let is_jurys_turn = jury.usage.is_none()
                && !lines.iter().any(|line| line.hears.is_full())
                && (all_wait_for_jury || !jury.activity.is_asleep);
            match is_jurys_turn {
                _ if has_shown_end => {}
                true if quiet >= self.jurys.wall => return Ok(Ending::JuryIdle),
                false if is_lull && lines.iter().any(|line| self.has_failed(line)) => {
                    return Ok(Ending::SubmissionFailed);
                }
                false if quiet >= self.own.wall => return Ok(Ending::SubmissionIdle),
                _ => {}
            }
        }
    }

    /// Also stops the processes once they have used up what they share.
    fn carry(&self, relay: &mut Relay) -> Result<bool> {
        let is_lull = relay.carry()?;
        let used = relay.lines.iter().map(|Line { process, .. }| match &process.usage {
            Some(usage) => (usage.cpu, usage.memory),
            None => (process.activity.cpu, process.activity.memory),
        });
        let (cpu, memory) = (used.clone().map(|own| own.0).sum(), used.map(|own| own.1).sum());
        // A lone process is stopped by its warden.
        if relay.lines.len() > 1 && self.breaks_shared_limit(cpu, memory) {
            relay.lines.iter_mut().try_for_each(|line| line.process.stop().map(drop))?;
        }
        Ok(is_lull)
    }

    /// The jury rejected the process at `mute` for closing its output, and the process lives on. If
    /// it then fails by itself, that is its verdict. If it only waited for input, the `rejection` is.
    fn outlast(&self, relay: &mut Relay, mute: usize, rejection: Outcome) -> Result<Ending> {
        let mut quiet = Duration::ZERO;
        // The others must not fail for want of the jury.
        relay.lines.iter_mut().for_each(|line| line.hears.holds_end = true);
        while relay.lines[mute].process.usage.is_none() && quiet < self.own.wall {
            quiet = if self.carry(relay)? { quiet + LULL } else { Duration::ZERO };
        }
        match &relay.lines[mute].process.usage {
            Some(usage) if self.ended_well(usage) => return Ok(Ending::Ruled(rejection)),
            Some(_) => return Ok(Ending::SubmissionFailed),
            None => relay.lines[mute].hears.holds_end = false,
        }
        let sleeps_on = relay.carry()? && relay.lines[mute].process.activity.is_asleep;
        Ok(if sleeps_on { Ending::SubmissionIdle } else { Ending::Ruled(rejection) })
    }

    /// What the submission did after the words that were rejected is of no account.
    fn blameless(&self, usage: Usage) -> Usage {
        let limits = self.executor.limits(self.trial.program);
        Usage {
            end: End::Exited(0),
            cpu: usage.cpu.min(limits.cpu),
            memory: usage.memory.min(limits.memory),
            idle: false,
            too_much_output: false,
            too_many_tasks: false,
            ..usage
        }
    }
}

impl Talk<'_> {
    pub fn result(mut self, executor: &Executor, trial: Trial, case: &OpenCase) -> CaseResult {
        if !executor.ended_well(trial.program, &self.usage)
            || self.outcome.ruling != Ruling::Accepted
        {
            self.outcome = self.outcome.with(Evidence::Dialogue(self.relay.transcript.shown()));
        }
        let mut result = executor.result(trial.program, case, &self.usage, self.outcome, None);
        if let Some(culprit) = self.culprit {
            result.message = format!("process {culprit}: {}", result.message);
        }
        result
    }
}

pub fn is_rejection(outcome: &Outcome) -> bool {
    matches!(outcome.ruling, Ruling::Wrong | Ruling::Failed)
}
