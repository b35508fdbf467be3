//! Starts the programs of a dialogue, and turns its ending into a result. `relay` carries the words,
//! and `referee` says when the dialogue is over and who is to blame.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use super::channel::{Channel, Inlet, Outlet, pipes};
use super::jury::{finished, jury_workspace, ruling_time};
use super::referee::{Ending, Process, Referee, Runner};
use super::relay::{Line, Party, Relay};
use super::{Executor, Trial};
use crate::build::Program;
use crate::checker::{Finished, Invocation};
use crate::error::Result;
use crate::model::{CaseResult, End, Evidence, Limits, Outcome, Ruling, Usage};
use crate::sandbox::{Command, Seat, Workspace};
use crate::units::show_time;

pub struct Dialogue<'a> {
    trial: Trial<'a>,
    referee: Referee,
    jurys_limits: Limits,
    /// When the wardens stop a process. Only the referee can tell waiting from idling, so this only
    /// ends a dialogue that crawls for ever.
    longest: std::time::Duration,
    /// Its programs may start warm, as the caller holds it again if one `was_given_up`.
    pub is_repeatable: bool,
}

/// The judge's ends of a program's streams, and the program's standard input and output.
pub type Ends = ((Inlet, Outlet), [OwnedFd; 2]);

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

impl<'a> Dialogue<'a> {
    /// Also gives the jury's workspace, with the files of `invocation` in it.
    pub fn new(
        trial: Trial<'a>,
        invocation: &Invocation,
        most_processes: u32,
    ) -> Result<(Self, Workspace<'a>)> {
        let (Executor { problem, sandbox, .. }, (_, limits)) = (trial.executor, trial.command()?);
        let (workspace, jurys_limits) =
            jury_workspace(sandbox, jury_of(trial), invocation, ruling_time(problem))?;
        let (shares_memory, jurys_patience) = (problem.task.shares_memory(), jurys_limits.wall);
        let referee = Referee { limits, shares_memory, jurys_patience };
        let longest = limits.wall * 10 * most_processes + jurys_patience;
        Ok((Self { trial, referee, jurys_limits, longest, is_repeatable: false }, workspace))
    }

    pub fn jurys_command(&self, args: &[impl AsRef<str>]) -> Command {
        jury_of(self.trial).command(&self.jurys_limits, args)
    }

    pub fn start_jury(
        &self,
        mut workspace: Workspace<'a>,
        command: Command,
        streams: [BorrowedFd; 2],
        seat: &Seat,
    ) -> Result<Relay<'a>> {
        let limits = Limits { wall: self.longest * 20, ..self.jurys_limits };
        workspace.set_repeatable(self.is_repeatable);
        workspace.start(command, limits, &streams, Some(seat))?;
        Ok(Relay::new(workspace, self.role()))
    }

    /// Starts a process of the submission, which talks with the jury through `jurys_ends`. `connect`
    /// makes the process's streams, and may add to its command.
    pub fn start_process(
        &self,
        jurys_ends: (Inlet, Outlet),
        seat: &mut Seat,
        connect: impl FnOnce(&mut Workspace, &mut Command) -> Result<Ends>,
    ) -> Result<Line<'a>> {
        let (mut command, limits) = self.trial.command()?;
        let mut workspace = seat.aside(|| self.trial.workspace(0))?;
        let ((inlet, outlet), streams) = connect(&mut workspace, &mut command)?;
        let streams = streams.each_ref().map(AsFd::as_fd);
        workspace.set_repeatable(self.is_repeatable);
        workspace.start(command, Limits { wall: self.longest, ..limits }, &streams, Some(seat))?;
        let mut says = Channel::new(inlet, jurys_ends.1, limits.output);
        // The jury does not see the end of the process's output until the referee allows it.
        says.holds_end = true;
        let hears = Channel::new(jurys_ends.0, outlet, self.jurys_limits.output);
        Ok(Line { process: Party::new(workspace), says, hears })
    }

    /// Holds a dialogue of the jury and one process, on each other's standard streams.
    pub fn hold_with_one(
        &self,
        workspace: Workspace<'a>,
        jurys_args: &[impl AsRef<str>],
        process_args: &[OsString],
        rule: impl Fn(&Workspace, Finished) -> Result<Outcome>,
    ) -> Result<Talk<'a>> {
        let ((jurys_ends, streams), mut seat) = (pipes()?, Seat::take());
        let command = self.jurys_command(jurys_args);
        let mut relay =
            self.start_jury(workspace, command, streams.each_ref().map(AsFd::as_fd), &seat)?;
        drop(streams);
        relay.lines.push(self.start_process(jurys_ends, &mut seat, |_, command| {
            command.words.extend_from_slice(process_args);
            pipes()
        })?);
        self.hold(relay, rule)
    }

    /// Relays between the programs, and ends them. `rule` reads the word of the jury's, once it has ended.
    pub fn hold(
        &self,
        mut relay: Relay<'a>,
        rule: impl Fn(&Workspace, Finished) -> Result<Outcome>,
    ) -> Result<Talk<'a>> {
        let rule = &|workspace: &Workspace, usage: &Usage| {
            let take = Box::new(|name: &str| workspace.take(name));
            rule(workspace, finished(jury_of(self.trial), usage, &self.jurys_limits, take))
        };
        let mut running = Running { relay: &mut relay, rule };
        let (ending, processes) = (self.referee.settle(&mut running)?, running.processes());
        let culprit = processes.iter().position(|process| self.referee.has_failed(process));
        let was_starved =
            processes.iter().any(|own| own.usage.is_none() && !own.activity.is_asleep);
        running.stop_processes()?;
        let usages: Vec<Usage> =
            running.processes().into_iter().flat_map(|own| own.usage).collect();
        let (usage, jury_usage) = (self.together(&usages, culprit), relay.jury.stop()?);
        let (usage, outcome) = match ending {
            Ending::Ruled(outcome) if outcome.is_rejection() => (self.blameless(usage), outcome),
            Ending::Ruled(outcome) => (usage, outcome),
            Ending::SubmissionFailed => (usage, Outcome::wrong("")),
            Ending::SubmissionIdle => {
                (Usage { idle: true, was_starved, ..usage }, Outcome::wrong(""))
            }
            Ending::JuryIdle => {
                let (role, time) = (self.role(), show_time(self.jurys_limits.wall));
                let words = jury_of(self.trial).said(jury_usage);
                let why = format!("the {role} did nothing for {time} when its turn came{words}");
                (self.blameless(usage), Outcome::failed(why))
            }
        };
        let is_own_fault = usages.len() > 1
            && usage.cpu <= self.referee.limits.cpu
            && !self.referee.breaks_shared_limit(usage.cpu, usage.memory)
            && !self.trial.ended_well(&usage);
        Ok(Talk { relay, usage, outcome, culprit: culprit.filter(|_| is_own_fault) })
    }

    fn role(&self) -> &'static str {
        self.trial.executor.problem.task.partner().map_or("test", |(_, role)| role)
    }

    /// The usage of the whole submission. Times add up, and so may memory. The way that it ended is
    /// that of the process that failed.
    fn together(&self, usages: &[Usage], culprit: Option<usize>) -> Usage {
        let talkative = || usages.iter().position(|usage| !usage.stderr.is_empty());
        let shown = usages.get(culprit.or_else(talkative).unwrap_or(0));
        let memories = usages.iter().map(|usage| usage.memory);
        let is_shared = self.referee.shares_memory;
        Usage {
            cpu: usages.iter().map(|usage| usage.cpu).sum(),
            wall: usages.iter().map(|usage| usage.wall).max().unwrap_or_default(),
            memory: if is_shared { memories.sum() } else { memories.max().unwrap_or_default() },
            ..shown.cloned().unwrap_or_default()
        }
    }

    /// What the submission did after the words that were rejected is of no account.
    fn blameless(&self, usage: Usage) -> Usage {
        Usage {
            end: End::Exited(0),
            cpu: usage.cpu.min(self.referee.limits.cpu),
            memory: usage.memory.min(self.referee.limits.memory),
            idle: false,
            too_much_output: false,
            too_many_tasks: false,
            ..usage
        }
    }
}

fn jury_of(Trial { executor, program, .. }: Trial<'_>) -> &Program {
    let runner = executor.test_runners.get(&program.language.name);
    runner.or(executor.partner.as_ref()).expect("built with the executor of a dialogue")
}

/// Programs in the sandbox, as the referee sees them.
struct Running<'a, 'b> {
    relay: &'b mut Relay<'a>,
    rule: &'b dyn Fn(&Workspace, &Usage) -> Result<Outcome>,
}

impl Runner for Running<'_, '_> {
    fn carry(&mut self) -> Result<bool> {
        self.relay.carry()
    }

    fn processes(&self) -> Vec<Process> {
        let process = |Line { process, says, hears }: &Line| Process {
            usage: process.usage.clone(),
            activity: process.activity,
            has_closed_output: says.is_closed(),
            has_unread_words: says.has_unread(),
            bytes_heard: hears.said(),
            blocks_jury: hears.is_full(),
        };
        self.relay.lines.iter().map(process).collect()
    }

    fn is_jury_asleep(&self) -> bool {
        self.relay.jury.activity.is_asleep
    }

    fn ruling(&self) -> Result<Option<Outcome>> {
        let jury = &self.relay.jury;
        jury.usage.as_ref().map(|usage| (self.rule)(&jury.workspace, usage)).transpose()
    }

    fn show_end_of_output(&mut self, process: usize) {
        self.relay.lines[process].says.holds_end = false;
    }

    fn hold_end_of_input(&mut self, process: usize, holds: bool) {
        self.relay.lines[process].hears.holds_end = holds;
    }

    fn stop_processes(&mut self) -> Result<()> {
        self.relay.lines.iter_mut().try_for_each(|line| line.process.stop().map(drop))
    }
}

impl Talk<'_> {
    pub fn was_given_up(&self) -> bool {
        let processes = self.relay.lines.iter().map(|line| &line.process);
        processes.chain([&self.relay.jury]).any(|own| own.workspace.was_given_up())
    }

    pub fn result(mut self, trial: Trial) -> CaseResult {
        if !trial.ended_well(&self.usage) || self.outcome.ruling != Ruling::Accepted {
            let transcript = self.relay.transcript.shown(self.relay.lines.len());
            self.outcome = self.outcome.with(Evidence::Dialogue(transcript));
        }
        let mut result = trial.result(&self.usage, self.outcome, None);
        if let Some(culprit) = self.culprit {
            result.message = format!("process {culprit}: {}", result.message);
        }
        result
    }
}
