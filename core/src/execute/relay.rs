//! Carries the talk between the jury's program and each process of a submission, and notices when
//! one ends or all fall quiet.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::channel::Channel;
use super::referee::LULL;
use super::transcript::Transcript;
use crate::error::{Context, Result};
use crate::model::Usage;
use crate::sandbox::{Activity, Workspace};

pub const RELAY: &str = "relay a dialogue";
/// A program that uses less CPU time than this in a lull is waiting. Java's timers use a little.
const STIR: Duration = Duration::from_millis(1);
/// How often to wake a program that may be opening its FIFO, of which `poll` gives no notice.
const FIFO_TICK: Duration = Duration::from_millis(2);

/// One running program.
pub struct Party<'a> {
    pub workspace: Workspace<'a>,
    /// Once it has ended.
    pub usage: Option<Usage>,
    /// As last measured. Each lull ends with a measurement.
    pub activity: Activity,
}

/// One process of the submission, and its talk with the jury.
pub struct Line<'a> {
    pub process: Party<'a>,
    pub says: Channel,
    pub hears: Channel,
}

/// Hears a jury's program that asks for processes as it goes.
pub trait Requests<'a> {
    /// Becomes readable when it has asked.
    fn speaker(&self) -> Option<BorrowedFd<'_>>;

    /// Adds a line for each process that it starts. Returns whether the jury's program may go on.
    fn serve(&mut self, lines: &mut Vec<Line<'a>>) -> Result<bool>;
}

pub struct Relay<'a> {
    pub jury: Party<'a>,
    pub lines: Vec<Line<'a>>,
    pub requests: Option<Box<dyn Requests<'a> + 'a>>,
    pub transcript: Transcript,
    buffer: Vec<u8>,
    next_to_measure: usize,
}

/// What `poll` found on one line.
#[derive(Clone, Copy, Default)]
struct Ready {
    has_ended: bool,
    /// Whether the process has, and whether the jury has.
    has_spoken: [bool; 2],
}

impl<'a> Party<'a> {
    pub fn new(workspace: Workspace<'a>) -> Self {
        Self { workspace, usage: None, activity: Activity::default() }
    }

    /// Ends it, unless it has ended.
    pub fn stop(&mut self) -> Result<&mut Usage> {
        let usage = self.usage.take().map_or_else(|| self.workspace.stop(), Ok)?;
        Ok(self.usage.insert(usage))
    }

    /// Whether it has worked since this was last asked. One that has just ended has.
    fn has_stirred(&mut self) -> Result<bool> {
        if self.usage.is_some() {
            return Ok(false);
        }
        match self.workspace.measure()? {
            Some(now) => Ok(now.cpu > std::mem::replace(&mut self.activity, now).cpu + STIR),
            None => {
                self.usage = Some(self.workspace.wait()?);
                Ok(true)
            }
        }
    }
}

impl<'a> Relay<'a> {
    /// `role` names the jury's program.
    pub fn new(jury: Workspace<'a>, role: &'static str) -> Self {
        Self {
            jury: Party::new(jury),
            lines: Vec::new(),
            requests: None,
            transcript: Transcript::new(role),
            buffer: vec![0; 64 * 1024],
            next_to_measure: 0,
        }
    }

    /// As `Runner::carry`.
    pub fn carry(&mut self) -> Result<bool> {
        let (before, until) = (self.progress(), Instant::now() + LULL);
        self.relay(&[])?;
        while self.progress().0 == before.0
            && let Some(patience) = until.checked_duration_since(Instant::now())
        {
            let ([has_jury_ended, has_jury_asked], ready) = self.wait(patience).trying_to(RELAY)?;
            if has_jury_ended {
                self.jury.usage = Some(self.jury.workspace.wait()?);
            }
            if let Some(requests) = self.requests.as_mut().filter(|_| has_jury_asked)
                && !requests.serve(&mut self.lines)?
            {
                self.jury.stop()?;
            }
            self.relay(&ready)?;
        }
        let mut has_stirred = self.jury.has_stirred()?;
        // Nothing is relayed while a warden is asked, so during talk the processes take turns.
        let is_talking = self.progress() != before;
        self.next_to_measure = (self.next_to_measure + 1) % self.lines.len().max(1);
        for (number, line) in self.lines.iter_mut().enumerate() {
            if !is_talking || number == self.next_to_measure {
                has_stirred |= line.process.has_stirred()?;
            }
        }
        self.relay(&[])?;
        Ok(!has_stirred && self.progress() == before)
    }

    /// How many programs have ended, and how much all have said. Asking for a process counts.
    fn progress(&self) -> (usize, u64) {
        let parties = self.lines.iter().map(|line| &line.process).chain([&self.jury]);
        let said = self.lines.iter().map(|line| 1 + line.says.said() + line.hears.said());
        (parties.filter(|party| party.usage.is_some()).count(), said.sum())
    }

    fn relay(&mut self, ready: &[Ready]) -> Result<()> {
        for (number, Line { process, says, hears }) in self.lines.iter_mut().enumerate() {
            let Ready { has_ended, has_spoken } = ready.get(number).copied().unwrap_or_default();
            if has_ended {
                process.usage = Some(process.workspace.wait()?);
            }
            if process.usage.is_some() {
                hears.lose_listener();
            }
            if self.jury.usage.is_some() {
                says.lose_listener();
            }
            for (is_jury, speaker, channel) in
                [(false, process, says), (true, &mut self.jury, hears)]
            {
                let (mut has_spoken, has_ended) =
                    (has_spoken[usize::from(is_jury)], speaker.usage.is_some());
                while std::mem::take(&mut has_spoken) || (has_ended && channel.has_unheard()) {
                    let words = channel.listen(&mut self.buffer).trying_to(RELAY)?;
                    self.transcript.note((number, is_jury), words);
                }
                if has_ended {
                    channel.lose_speaker();
                }
                channel.pass_on().trying_to(RELAY)?;
                if channel.is_past_limit() {
                    speaker.stop()?.too_much_output = true;
                }
            }
        }
        Ok(())
    }

    /// Whether the jury's program has ended and whether it has asked, and what is new on each line.
    fn wait(&self, mut patience: Duration) -> io::Result<([bool; 2], Vec<Ready>)> {
        fn exit_notice<'b>(party: &'b Party) -> (Option<BorrowedFd<'b>>, PollFlags) {
            (party.usage.is_none().then(|| party.workspace.exit_notice()), PollFlags::IN)
        }
        let requests = self.requests.as_ref().and_then(|requests| requests.speaker());
        let mut watched = vec![exit_notice(&self.jury), (requests, PollFlags::IN)];
        for Line { process, says, hears } in &self.lines {
            watched.extend([
                exit_notice(process),
                (says.speaker(), PollFlags::IN),
                (hears.speaker(), PollFlags::IN),
                (says.listener(), PollFlags::OUT),
                (hears.listener(), PollFlags::OUT),
            ]);
            if says.owes_end() || hears.owes_end() {
                patience = patience.min(FIFO_TICK);
            }
        }
        let mut polled: Vec<PollFd> = (watched.iter())
            .filter_map(|&(file, flags)| Some(PollFd::from_borrowed_fd(file?, flags)))
            .collect();
        let patience = Timespec::try_from(patience).ok();
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, patience.as_ref()))?;
        let mut events = polled.iter().map(|file| !file.revents().is_empty());
        let found: Vec<bool> =
            watched.iter().map(|(file, _)| file.is_some() && events.next() == Some(true)).collect();
        let ready = |line: &[bool]| Ready { has_ended: line[0], has_spoken: [line[1], line[2]] };
        Ok(([found[0], found[1]], found[2..].chunks(5).map(ready).collect()))
    }
}
