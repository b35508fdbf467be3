//! Carries the talk between two running programs, and notices when one ends or both fall quiet.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::channel::Channel;
use super::transcript::Transcript;
use crate::error::{Context, Result};
use crate::model::Usage;
use crate::sandbox::{Activity, Workspace};

pub const RELAY: &str = "relay a dialogue";
/// A lull is this long with nothing said and next to no CPU time used.
pub const LULL: Duration = Duration::from_millis(100);
/// More than the timers of a waiting Java runtime use in a lull.
const STIR: Duration = Duration::from_millis(1);

/// One of the two programs.
pub struct Party<'a> {
    pub workspace: Workspace<'a>,
    pub says: Channel,
    /// Once it has ended.
    pub usage: Option<Usage>,
    /// At the end of the last `carry`.
    pub activity: Activity,
}

pub struct Relay<'a> {
    pub submission: Party<'a>,
    pub interactor: Party<'a>,
    pub transcript: Transcript,
    buffer: Vec<u8>,
}

impl<'a> Party<'a> {
    pub fn new(workspace: Workspace<'a>, says: Channel) -> Self {
        Self { workspace, says, usage: None, activity: Activity::default() }
    }

    /// Ends it, unless it has ended.
    pub fn stop(&mut self) -> Result<Usage> {
        let usage = self.usage.take().map_or_else(|| self.workspace.stop(), Ok)?;
        let too_much_output = usage.too_much_output || self.says.is_past_limit();
        Ok(self.usage.insert(Usage { too_much_output, ..usage }).clone())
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
    pub fn new(submission: Party<'a>, interactor: Party<'a>) -> Self {
        Self {
            submission,
            interactor,
            transcript: Transcript::default(),
            buffer: vec![0; 64 * 1024],
        }
    }

    /// Relays for the length of a lull, and says whether it was one. Returns early if a side ends,
    /// having heard all that it said.
    pub fn carry(&mut self) -> Result<bool> {
        let (before, until) = (self.progress(), Instant::now() + LULL);
        self.relay([[false; 2]; 2])?;
        while self.progress().0 == before.0
            && let Some(patience) = until.checked_duration_since(Instant::now())
        {
            self.relay(self.wait(patience).trying_to(RELAY)?)?;
        }
        let has_stirred = self.submission.has_stirred()? | self.interactor.has_stirred()?;
        self.relay([[false; 2]; 2])?;
        Ok(!has_stirred && self.progress() == before)
    }

    /// Which sides have ended, and how much each has said.
    fn progress(&self) -> ([bool; 2], [u64; 2]) {
        let parties = [&self.submission, &self.interactor];
        (parties.map(|party| party.usage.is_some()), parties.map(|party| party.says.said()))
    }

    fn relay(&mut self, ready: [[bool; 2]; 2]) -> Result<()> {
        for (side, party) in [&mut self.submission, &mut self.interactor].into_iter().enumerate() {
            let [has_ended, mut has_spoken] = ready[side];
            if has_ended {
                party.usage = Some(party.workspace.wait()?);
            }
            while std::mem::take(&mut has_spoken)
                || (party.usage.is_some() && party.says.has_unheard())
            {
                self.transcript.note(side, party.says.listen(&mut self.buffer).trying_to(RELAY)?);
            }
            party.says.pass_on().trying_to(RELAY)?;
            if party.says.is_past_limit() {
                party.stop()?;
            }
        }
        Ok(())
    }

    /// For each side: whether it has ended, and whether it has spoken.
    fn wait(&self, patience: Duration) -> io::Result<[[bool; 2]; 2]> {
        let watched = [&self.submission, &self.interactor].map(|party| {
            [
                (party.usage.is_none().then(|| party.workspace.doorbell()), PollFlags::IN),
                (party.says.speaker(), PollFlags::IN),
                (party.says.listener(), PollFlags::OUT),
            ]
        });
        let mut polled: Vec<PollFd> = (watched.as_flattened().iter())
            .filter_map(|&(file, flags)| Some(PollFd::from_borrowed_fd(file?, flags)))
            .collect();
        let patience = Timespec::try_from(patience).ok();
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut polled, patience.as_ref()))?;
        let mut events = polled.iter().map(|file| !file.revents().is_empty());
        let ready = watched.map(|side| side.map(|(file, _)| file.and_then(|_| events.next())));
        Ok(ready.map(|[ended, spoken, _]| [ended == Some(true), spoken == Some(true)]))
    }
}
