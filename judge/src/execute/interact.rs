//! Lets a submission talk with an interactor, and settles whose fault a broken dialogue is.
//!
//! The verdict follows from what was said, not from who was quicker. The interactor hears every
//! word of a submission that fails, but never the end of its output. So a rejection is always of
//! something that the submission chose to say or to leave out, and always stands.

use std::fs::File;
use std::os::fd::AsFd;
use std::time::Duration;

use tempfile::TempPath;

use super::channel::Channel;
use super::jury::{furnished_workspace, ruling, ruling_limits};
use super::relay::{LULL, Party, RELAY, Relay};
use super::{Bench, OpenCase, Trial};
use crate::build::Program;
use crate::checker::external::{Call, Role};
use crate::error::{Context, Result};
use crate::model::{End, Evidence, Limits, Outcome, Ruling, Usage};
use crate::report::CaseResult;
use crate::sandbox::{Seat, memory_file};
use crate::units::show_time;

/// A finished dialogue.
struct Talk<'a> {
    relay: Relay<'a>,
    /// The submission's, as far as it is to blame.
    usage: Usage,
    /// The interactor's.
    outcome: Outcome,
}

/// Why the relaying is over.
enum Ending {
    /// The interactor ended, and so did the submission unless it was rejected.
    Ruled(Outcome),
    /// The submission failed, and the interactor waits for more.
    SubmissionFailed,
    /// The submission waits or sleeps, and nothing will wake it.
    SubmissionIdle,
    /// The interactor has something to read or to rule on, and does neither.
    InteractorIdle,
}

impl<'a> Bench<'a> {
    pub(super) fn interact(
        &self,
        trial: Trial,
        interactor: &Program,
        case: &OpenCase,
    ) -> Result<(Usage, Outcome)> {
        let mut talk = self.talk(trial, interactor, case)?;
        let ended_well = self.ended_well(trial.program, &talk.usage);
        if ended_well && !is_rejection(&talk.outcome) && self.problem.checker.is_some() {
            let checked = self.check(case, &talk.log()?)?;
            if share(&checked) <= share(&talk.outcome) {
                talk.outcome = checked;
            }
        }
        if !ended_well || talk.outcome.ruling != Ruling::Accepted {
            talk.outcome = talk.outcome.with(Evidence::Dialogue(talk.relay.dialogue.shown()));
        }
        Ok((self.within_regular_time(trial, talk.usage), talk.outcome))
    }

    /// Like `answer`. In an interactive problem, what the checker reads is the interactor's log.
    pub fn answer_or_log(
        &self,
        program: &Program,
        case: &OpenCase,
    ) -> Result<Result<TempPath, CaseResult>> {
        let Some(interactor) = &self.interactor else { return self.answer(program, case) };
        let talk = self.talk(Trial::of(program), interactor, case)?;
        if self.ended_well(program, &talk.usage) && !is_rejection(&talk.outcome) {
            return self.lab.sandbox.scratch().keep(&talk.log()?).map(Ok);
        }
        Ok(Err(self.result(program, case, &talk.usage, talk.outcome, None)))
    }

    fn talk(&self, trial: Trial, interactor: &Program, case: &OpenCase) -> Result<Talk<'a>> {
        let jury = self.problem.interactor.as_ref().expect("it is built");
        let call = Call::new(jury, Role::Interactor, case.case);
        let (command, own) = self.orders(trial)?;
        let jurys = ruling_limits(self.problem, case, 0)?;
        // Only the relay can tell waiting from idling. This ends a dialogue that crawls for ever.
        let longest = own.wall * 10 + jurys.wall;
        let mut own_workspace = self.lab.sandbox.workspace(&trial.program.policy, own.output)?;
        let mut jury_workspace = furnished_workspace(self.lab, interactor, &call, case, 0)?;
        let (own_says, own_stdout, jury_stdin) = Channel::new(own.output, true).trying_to(RELAY)?;
        let (jury_says, jury_stdout, own_stdin) =
            Channel::new(jurys.output, false).trying_to(RELAY)?;
        let seat = Seat::take();
        jury_workspace.start(
            interactor.command(&jurys, &call.args()),
            Limits { wall: longest * 20, ..jurys },
            [jury_stdin.as_fd(), jury_stdout.as_fd()],
            &seat,
        )?;
        let unhurried = Limits { wall: longest, ..own };
        own_workspace.start(command, unhurried, [own_stdin.as_fd(), own_stdout.as_fd()], &seat)?;
        drop((own_stdin, own_stdout, jury_stdin, jury_stdout));

        let mut relay =
            Relay::new(Party::new(own_workspace, own_says), Party::new(jury_workspace, jury_says));
        let ending = settle(
            &mut relay,
            [own.wall, jurys.wall],
            |usage| self.ended_well(trial.program, usage),
            |party, usage| ruling(&call, interactor, &party.workspace, usage, &jurys, Vec::new()),
        )?;
        let (usage, jury_usage) = (relay.submission.stop()?, relay.interactor.stop()?);
        let (usage, outcome) = match ending {
            Ending::Ruled(outcome) if is_rejection(&outcome) => (blameless(usage, &own), outcome),
            Ending::Ruled(outcome) => (usage, outcome),
            Ending::SubmissionFailed => (usage, Outcome::wrong("")),
            Ending::SubmissionIdle => (Usage { idle: true, ..usage }, Outcome::wrong("")),
            Ending::InteractorIdle => {
                let (time, words) = (show_time(jurys.wall), interactor.said(&jury_usage));
                let why =
                    format!("the interactor did nothing for {time} when its turn came{words}");
                (blameless(usage, &own), Outcome::failed(why))
            }
        };
        Ok(Talk { relay, usage, outcome })
    }
}

/// Relays until the verdict is known. Each side may be idle for as long as its `patience`.
fn settle(
    relay: &mut Relay,
    [own_patience, jurys_patience]: [Duration; 2],
    ended_well: impl Fn(&Usage) -> bool,
    rule: impl Fn(&Party, &Usage) -> Result<Outcome>,
) -> Result<Ending> {
    let mut quiet = Duration::ZERO;
    loop {
        // Words that are read only at the end of a lull have not yet been ruled on.
        let had_unread = relay.submission.says.has_unread();
        let is_lull = relay.carry()?;
        quiet = if is_lull { quiet + LULL } else { Duration::ZERO };
        let Relay { submission, interactor, .. } = relay;
        let has_ended = submission.usage.is_some();
        let has_failed = submission.usage.as_ref().is_some_and(|usage| !ended_well(usage));
        if let Some(usage) = &interactor.usage {
            let outcome = rule(interactor, usage)?;
            if has_ended || is_rejection(&outcome) {
                return Ok(Ending::Ruled(outcome));
            }
        }
        // One that closed its output and still works may be about to crash.
        let waits_mute = is_lull && submission.activity.is_asleep && submission.says.is_closed();
        if !has_failed && (has_ended || waits_mute) {
            submission.says.holds_end = false;
        }
        let is_interactors_turn = interactor.usage.is_none()
            && !interactor.says.is_full()
            && (had_unread
                || submission.says.has_unread()
                || !interactor.activity.is_asleep
                || (has_ended && !has_failed));
        match is_interactors_turn {
            true if quiet >= jurys_patience => return Ok(Ending::InteractorIdle),
            false if is_lull && has_failed => return Ok(Ending::SubmissionFailed),
            false if quiet >= own_patience => return Ok(Ending::SubmissionIdle),
            _ => {}
        }
    }
}

impl Talk<'_> {
    /// What a testlib interactor wrote for the checker.
    fn log(&self) -> Result<File> {
        self.relay.interactor.workspace.take(Call::OUTPUT)?.map_or_else(memory_file, Ok)
    }
}

/// What the submission did after the words that were rejected is of no account.
fn blameless(usage: Usage, limits: &Limits) -> Usage {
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

fn is_rejection(outcome: &Outcome) -> bool {
    matches!(outcome.ruling, Ruling::Wrong | Ruling::Failed)
}

fn share(outcome: &Outcome) -> f64 {
    match outcome.ruling {
        Ruling::Accepted => 1.0,
        Ruling::Partial(share) => share,
        Ruling::Wrong | Ruling::Failed => 0.0,
    }
}
