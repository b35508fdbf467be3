//! Lets a submission talk with an interactor, and settles whose fault a broken dialogue is.
//!
//! The verdict follows from what was said, not from who was quicker. The interactor hears every
//! word of a submission that fails, but never the end of its output. So a rejection is always of
//! something that the submission chose to say or to leave out. It stands, unless it is only of a
//! closed output, and the submission goes on to fail with no word or sign from the interactor.

use std::fs::File;
use std::os::fd::AsFd;
use std::time::Duration;

use super::channel::Channel;
use super::jury::{finished, furnished, ruling_time};
use super::relay::{LULL, Party, RELAY, Relay};
use super::{Answer, Executor, TaskKind, Trial};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::checker::external::{Call, Role};
use crate::error::{Context, Result};
use crate::model::{CaseResult, End, Evidence, Interactive, Limits, Outcome, Ruling, Usage};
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

impl TaskKind for Interactive {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        let mut talk = self.talk(executor, trial, case)?;
        let ended_well = executor.ended_well(trial.program, &talk.usage);
        if ended_well && !is_rejection(&talk.outcome) && self.checker.is_some() {
            let checked = executor.check(case, &talk.log()?)?;
            if checked.ruling.share() <= talk.outcome.ruling.share() {
                talk.outcome = checked;
            }
        }
        if !ended_well || talk.outcome.ruling != Ruling::Accepted {
            talk.outcome = talk.outcome.with(Evidence::Dialogue(talk.relay.transcript.shown()));
        }
        let usage = executor.within_regular_time(trial, talk.usage);
        Ok(executor.result(trial.program, case, &usage, talk.outcome, None))
    }

    /// What the checker reads is the interactor's log.
    fn answer(&self, executor: &Executor, program: &Program, case: &OpenCase) -> Result<Answer> {
        let talk = self.talk(executor, Trial::of(program), case)?;
        if executor.ended_well(program, &talk.usage) && !is_rejection(&talk.outcome) {
            return executor.sandbox.scratch().keep(&talk.log()?).map(Ok);
        }
        Ok(Err(executor.result(program, case, &talk.usage, talk.outcome, None)))
    }
}

impl Interactive {
    fn talk<'a>(&self, executor: &'a Executor, trial: Trial, case: &OpenCase) -> Result<Talk<'a>> {
        let interactor = executor.partner.as_ref().expect("built with the executor");
        let call = Call::new(&self.interactor, Role::Interactor, case);
        let invocation = call.invocation(None)?;
        let (command, own) = executor.orders(trial)?;
        let (mut jury_workspace, jurys) =
            furnished(&executor.sandbox, interactor, &invocation, ruling_time(&executor.problem))?;
        // Only the relay can tell waiting from idling. This ends a dialogue that crawls for ever.
        let longest = own.wall * 10 + jurys.wall;
        let mut own_workspace = executor.sandbox.workspace(&trial.program.policy, own.output)?;
        let (own_says, own_stdout, jury_stdin) = Channel::new(own.output, true).trying_to(RELAY)?;
        let (jury_says, jury_stdout, own_stdin) =
            Channel::new(jurys.output, false).trying_to(RELAY)?;
        let seat = Seat::take();
        jury_workspace.start(
            interactor.command(&jurys, &invocation.args),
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
            |usage| executor.ended_well(trial.program, usage),
            |party, usage| {
                let take = Box::new(|name: &str| party.workspace.take(name));
                call.outcome(finished(interactor, usage, &jurys, take))
            },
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
    // How much the interactor had said when it was shown the end of a living submission's output.
    let mut said_before_end = None;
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
            if outcome.ruling == Ruling::Wrong && said_before_end == Some(interactor.says.said()) {
                return outlast(relay, outcome, own_patience, ended_well);
            }
            interactor.says.holds_end = false;
            if has_ended || is_rejection(&outcome) {
                return Ok(Ending::Ruled(outcome));
            }
        }
        // One that closed its output and still works may be about to crash.
        let waits_mute = is_lull && submission.activity.is_asleep && submission.says.is_closed();
        let has_heard_all = !had_unread && interactor.activity.is_asleep;
        if !has_ended && waits_mute && has_heard_all && submission.says.holds_end {
            said_before_end = Some(interactor.says.said());
            (submission.says.holds_end, interactor.says.holds_end) = (false, true);
            continue;
        }
        if has_ended && !has_failed {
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

/// The interactor rejected a submission for closing its output, and the submission lives on. If it
/// then fails by itself, that is its verdict. If it only waited for input, the `rejection` is.
fn outlast(
    relay: &mut Relay,
    rejection: Outcome,
    patience: Duration,
    ended_well: impl Fn(&Usage) -> bool,
) -> Result<Ending> {
    let mut quiet = Duration::ZERO;
    while relay.submission.usage.is_none() && quiet < patience {
        quiet = if relay.carry()? { quiet + LULL } else { Duration::ZERO };
    }
    match &relay.submission.usage {
        Some(usage) if ended_well(usage) => return Ok(Ending::Ruled(rejection)),
        Some(_) => return Ok(Ending::SubmissionFailed),
        None => relay.interactor.says.holds_end = false,
    }
    let sleeps_on = relay.carry()? && relay.submission.activity.is_asleep;
    Ok(if sleeps_on { Ending::SubmissionIdle } else { Ending::Ruled(rejection) })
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
