//! Lets a submission talk with an interactor, and settles whose fault a broken dialogue is.
//!
//! All talk passes through the judge, which keeps its start, and holds back the end of each
//! stream. So neither side can fail on a closed pipe before the judge knows who ended first.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::channel::{Channel, GRACE, MOST_UNREAD};
use super::dialogue::Dialogue;
use super::jury::{furnished_cell, jury_limits, ruling};
use super::{Bench, OpenCase, Trial};
use crate::build::Program;
use crate::checker::external::{Call, Role};
use crate::checker::{Evidence, Outcome, Ruling};
use crate::error::{Context, Result};
use crate::problem::Protocol;
use crate::sandbox::{Cell, End, Limits, Usage, memory_file};

const RELAY: &str = "relay a dialogue";

/// One of the two programs.
struct Party<'a> {
    cell: Cell<'a>,
    says: Channel,
    usage: Option<Usage>,
}

const SUBMISSION: usize = 0;
const INTERACTOR: usize = 1;

impl Bench<'_> {
    pub(super) fn interact(
        &self,
        trial: Trial,
        interactor: &Program,
        case: &OpenCase,
    ) -> Result<(Usage, Outcome)> {
        let call = Call::new(
            self.problem.interactor.as_ref().expect("it is built"),
            Role::Interactor,
            case.case,
        );
        let (command, limits) = self.orders(trial)?;
        // The relay is the backstop for both, as only it can tell whose time is passing.
        let unhurried = |limits: Limits| Limits { wall: Duration::from_secs(24 * 3600), ..limits };
        let jury_limits =
            unhurried(Limits { cpu: jury_limits().cpu + limits.cpu, ..jury_limits() });
        let mut own_cell = self.lab.sandbox.cell(&trial.program.policy, limits.output)?;
        let mut jury_cell = furnished_cell(self.lab, interactor, &call, case, 0)?;
        let (own_says, own_stdout, jury_stdin) = Channel::new().trying_to(RELAY)?;
        let (jury_says, jury_stdout, own_stdin) = Channel::new().trying_to(RELAY)?;
        jury_cell.start(
            interactor.command(&jury_limits, &call.args()),
            jury_limits,
            jury_stdin.as_fd(),
            jury_stdout.as_fd(),
        )?;
        own_cell.start(command, unhurried(limits), own_stdin.as_fd(), own_stdout.as_fd())?;
        drop((own_stdin, own_stdout, jury_stdin, jury_stdout));
        let party = |cell, says| Party { cell, says, usage: None };
        let mut talk = Talk {
            parties: [party(own_cell, own_says), party(jury_cell, jury_says)],
            dialogue: Dialogue::default(),
            limits,
            deadline: Instant::now() + limits.wall,
            excused: [Duration::ZERO; 2],
            buffer: vec![0; 64 * 1024],
        };
        let rule = |party: &Party| {
            let usage = party.usage.as_ref().expect("it has ended");
            ruling(&call, interactor, &party.cell, usage, &jury_limits, Vec::new())
        };
        let (usage, mut outcome) =
            talk.settle(|usage| self.ended_well(trial.program, usage), rule)?;
        if outcome.ruling == Ruling::Accepted
            && self.problem.checker.is_some()
            && self.ended_well(trial.program, &usage)
        {
            let log = if call.protocol() == Protocol::Testlib {
                talk.parties[INTERACTOR].cell.take(Call::OUTPUT)?
            } else {
                None
            };
            outcome = self.check(case, &log.map_or_else(memory_file, Ok)?)?;
        }
        if outcome.ruling != Ruling::Accepted || !self.ended_well(trial.program, &usage) {
            outcome = outcome.with(Evidence::Dialogue(talk.dialogue.shown()));
        }
        Ok((self.within_regular_time(trial, usage), outcome))
    }
}

struct Talk<'a> {
    parties: [Party<'a>; 2],
    dialogue: Dialogue,
    /// The submission's.
    limits: Limits,
    deadline: Instant,
    /// Each side's CPU time when the deadline last came.
    excused: [Duration; 2],
    buffer: Vec<u8>,
}

impl Talk<'_> {
    /// Returns the submission's usage as far as it is to blame, and the interactor's ruling.
    fn settle(
        &mut self,
        ended_well: impl Fn(&Usage) -> bool,
        rule: impl Fn(&Party) -> Result<Outcome>,
    ) -> Result<(Usage, Outcome)> {
        let ended = |talk: &Self, side: usize| talk.parties[side].usage.clone();
        let mut in_time =
            self.relay_until(|talk| talk.parties.iter().any(|party| party.usage.is_some()))?;
        if let Some(usage) = ended(self, SUBMISSION) {
            if ended_well(&usage) {
                self.parties[SUBMISSION].says.closes_at = Some(Instant::now());
                in_time = self.relay_until(|talk| talk.parties[INTERACTOR].usage.is_some())?;
            } else {
                // With the end held back, a rejection can only be of what the submission said.
                let has_seen_end = self.parties[SUBMISSION].says.to.is_none();
                self.deadline = Instant::now() + GRACE;
                self.parties[SUBMISSION].says.closes_at = Some(self.deadline + GRACE);
                self.excused = [Duration::MAX; 2];
                let has_ruled =
                    self.relay_until(|talk| talk.parties[INTERACTOR].usage.is_some())?;
                self.stop(INTERACTOR)?;
                let outcome = if has_ruled && !has_seen_end {
                    rule(&self.parties[INTERACTOR])?
                } else {
                    Outcome::accepted()
                };
                return Ok(if is_rejection(&outcome) {
                    (self.blameless(usage), outcome)
                } else {
                    (usage, outcome)
                });
            }
        }
        if ended(self, INTERACTOR).is_some() {
            let outcome = rule(&self.parties[INTERACTOR])?;
            if ended(self, SUBMISSION).is_none() && is_rejection(&outcome) {
                let usage = self.stop(SUBMISSION)?;
                return Ok((self.blameless(usage), outcome));
            }
            self.parties[INTERACTOR].says.closes_at = Some(Instant::now());
            in_time = self.relay_until(|talk| talk.parties[SUBMISSION].usage.is_some())?;
            let usage = self.stop(SUBMISSION)?;
            return Ok((self.overdue(usage, in_time), outcome));
        }
        let submission_is_done = ended(self, SUBMISSION).is_some();
        let (jury, usage) = (self.stop(INTERACTOR)?, self.stop(SUBMISSION)?);
        Ok(match submission_is_done {
            true => {
                let words = crate::printable::printable_lines(&jury.stderr);
                (
                    usage,
                    Outcome::failed(format!(
                        "the interactor did not end after the submission had\n{}",
                        super::last_lines(&words)
                    )),
                )
            }
            false => (self.overdue(usage, in_time), Outcome::wrong("")),
        })
    }

    /// The interactor's rejection came first, so how the submission then ended is of no account.
    fn blameless(&self, usage: Usage) -> Usage {
        let (cpu, memory) = (usage.cpu.min(self.limits.cpu), usage.memory.min(self.limits.memory));
        Usage {
            end: End::Exited(0),
            cpu,
            memory,
            too_much_output: false,
            too_many_tasks: false,
            ..usage
        }
    }

    fn overdue(&self, usage: Usage, in_time: bool) -> Usage {
        Usage { idle: !in_time && usage.stopped, ..usage }
    }

    fn stop(&mut self, side: usize) -> Result<Usage> {
        let party = &mut self.parties[side];
        if party.usage.is_none() {
            party.usage = Some(party.cell.stop()?);
        }
        Ok(party.usage.clone().expect("just set"))
    }

    /// Returns false if the deadline came first.
    fn relay_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<bool> {
        while !is_done(self) {
            if Instant::now() >= self.deadline && !self.extend_deadline()? {
                return Ok(is_done(self));
            }
            if !is_done(self) {
                self.relay_once()?;
            }
        }
        Ok(true)
    }

    /// Time in which either side works is not idle: each has a CPU limit of its own. A long
    /// dialogue spends most of its time on the clock in waking up, hence the generous factor.
    fn extend_deadline(&mut self) -> Result<bool> {
        let mut work = Duration::ZERO;
        for (party, excused) in self.parties.iter_mut().zip(&mut self.excused) {
            if party.usage.is_none() {
                match party.cell.measure()? {
                    Some(cpu) => {
                        work += cpu.saturating_sub(std::mem::replace(excused, cpu.max(*excused)))
                    }
                    None => {
                        party.usage = Some(party.cell.wait()?);
                        return Ok(true);
                    }
                }
            }
        }
        self.deadline = Instant::now() + (work * 20).min(self.limits.wall);
        Ok(work >= Duration::from_millis(5))
    }

    fn relay_once(&mut self) -> Result<()> {
        let ready = self.wait_for_news().trying_to(RELAY)?;
        for (side, party) in self.parties.iter_mut().enumerate() {
            let [has_ended, has_spoken, _] = ready[side];
            if has_spoken {
                let heard = party.says.listen(&mut self.buffer).trying_to(RELAY)?;
                self.dialogue.note(side, heard);
            }
            party.says.pass_on().trying_to(RELAY)?;
            let is_flooding = side == SUBMISSION && party.says.total > self.limits.output;
            if party.usage.is_none() && (has_ended || is_flooding) {
                let usage = if has_ended { party.cell.wait()? } else { party.cell.stop()? };
                party.usage =
                    Some(Usage { too_much_output: usage.too_much_output || is_flooding, ..usage });
            }
        }
        Ok(())
    }

    /// For each side: whether it has ended, has spoken, and may be heard further.
    fn wait_for_news(&self) -> io::Result<[[bool; 3]; 2]> {
        let (mut polled, mut places) = (Vec::with_capacity(6), Vec::with_capacity(6));
        let mut wake_at = self.deadline;
        for (side, Party { cell, says, usage }) in self.parties.iter().enumerate() {
            let watched = [
                (usage.is_none().then(|| cell.doorbell()), PollFlags::IN),
                (
                    says.from.as_ref().filter(|_| says.unread.len() < MOST_UNREAD).map(AsFd::as_fd),
                    PollFlags::IN,
                ),
                (
                    says.to.as_ref().filter(|_| !says.unread.is_empty()).map(AsFd::as_fd),
                    PollFlags::OUT,
                ),
            ];
            for (place, (file, flags)) in watched.into_iter().enumerate() {
                polled.extend(file.map(|file| PollFd::from_borrowed_fd(file, flags)));
                places.extend(file.map(|_| (side, place)));
            }
            if says.is_drained() {
                wake_at = wake_at.min(says.closes_at.unwrap_or(wake_at));
            }
        }
        let patience = Timespec::try_from(wake_at.saturating_duration_since(Instant::now())).ok();
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, patience.as_ref()))?;
        let mut ready = [[false; 3]; 2];
        for (file, (side, place)) in polled.iter().zip(places) {
            ready[side][place] = !file.revents().is_empty();
        }
        Ok(ready)
    }
}

fn is_rejection(outcome: &Outcome) -> bool {
    matches!(outcome.ruling, Ruling::Wrong | Ruling::Failed)
}
