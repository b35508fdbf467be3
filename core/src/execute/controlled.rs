//! The interactive task of task-maker: a controller asks for processes of the submission as it goes.
//!
//! It prints `START_SOLUTION`, and reads the numbers of two files that it already has open: one to
//! write to the new process, and one to read from it. So it starts with a pair of FIFOs for each
//! process that it may ask for.

use std::cell::Cell;
use std::os::fd::{AsFd, BorrowedFd};

use super::channel::{Inlet, Outlet, fifos, pipes};
use super::communication::{fifo_names, managed};
use super::dialogue::Dialogue;
use super::relay::{Line, RELAY, Requests};
use super::{Answer, TaskKind, Trial};
use crate::checker::external::{Call, Role};
use crate::error::{Context, Result};
use crate::model::{CaseResult, Controlled, Outcome};
use crate::printable::{printable, shortened};
use crate::sandbox::{Access, FIRST_OPENED, Seat};

const START: &[u8] = b"START_SOLUTION";
/// The request may have white space around it, but not without end.
const LONGEST_REQUEST: usize = 100;

impl TaskKind for Controlled {
    fn judge(&self, trial: Trial) -> Result<CaseResult> {
        let (dialogue, workspace) = managed(trial, self.most_processes)?;
        let (mut command, mut spare) = (dialogue.jurys_command(&[""; 0]), Vec::new());
        for index in 0..self.most_processes {
            let [from_process, to_process] = fifo_names(index);
            spare.push(fifos(&workspace, &to_process, &from_process)?);
            command.opened.extend([(to_process, Access::Write), (from_process, Access::Read)]);
        }
        let (((requests, replies), streams), seat, fault) =
            (pipes()?, Seat::take(), Cell::new(None));
        let mut relay =
            dialogue.start_jury(workspace, command, streams.each_ref().map(AsFd::as_fd), &seat)?;
        drop(streams);
        relay.requests = Some(Box::new(Starter {
            dialogue: &dialogue,
            seat,
            requests: Some(requests),
            unanswered: Vec::new(),
            replies,
            spare: spare.into_iter(),
            most: self.most_processes,
            fault: &fault,
        }));
        let call = Call::new(&self.controller, Role::Controller, trial.case);
        let talk = dialogue.hold(relay, |_, finished| match fault.take() {
            Some(why) => Ok(Outcome::failed(format!("the controller {why}"))),
            None => call.outcome(finished),
        })?;
        Ok(talk.result(trial))
    }

    fn answer(&self, trial: Trial) -> Result<Answer> {
        trial.has_no_answer("its controller gives the score")
    }
}

/// Starts the processes that the controller asks for.
struct Starter<'a> {
    dialogue: &'a Dialogue<'a>,
    seat: Seat,
    /// The controller's standard output, until that ends.
    requests: Option<Inlet>,
    /// The start of a request whose line has not ended yet.
    unanswered: Vec<u8>,
    replies: Outlet,
    /// The judge's ends of the FIFOs that no process has yet.
    spare: std::vec::IntoIter<(Inlet, Outlet)>,
    most: u32,
    /// How the controller broke the protocol, if it did.
    fault: &'a Cell<Option<String>>,
}

impl<'a> Requests<'a> for Starter<'a> {
    fn speaker(&self) -> Option<BorrowedFd<'_>> {
        self.requests.as_ref().map(AsFd::as_fd)
    }

    fn serve(&mut self, lines: &mut Vec<Line<'a>>) -> Result<bool> {
        let mut buffer = [0; 4096];
        match self.requests.as_ref().map(|from| from.listen(&mut buffer)) {
            Some(Ok(Some(words))) => self.unanswered.extend(words),
            Some(Err(cause)) => return Err(cause).trying_to(RELAY),
            Some(Ok(None)) | None => self.requests = None,
        }
        let is_overlong = |rest: &[u8]| (rest.len() > LONGEST_REQUEST).then(|| rest.len() - 1);
        while let Some(end) =
            memchr::memchr(b'\n', &self.unanswered).or(is_overlong(&self.unanswered))
        {
            let request: Vec<u8> = self.unanswered.drain(..=end).collect();
            if request.trim_ascii() != START {
                let request = shortened(&printable(request.trim_ascii()), LONGEST_REQUEST);
                return self.refuse(format!("printed `{request}`, and not START_SOLUTION"));
            }
            let Some(ends) = self.spare.next() else {
                return self.refuse(format!("asked for more processes than its {}", self.most));
            };
            let to_process = FIRST_OPENED + 2 * lines.len() as u64;
            lines.push(self.dialogue.start_process(ends, &mut self.seat, |_, _| pipes())?);
            // It fails only if the controller has ended or listens no more, which its ruling shows.
            _ = self.replies.tell(format!("{to_process} {}\n", to_process + 1).as_bytes());
        }
        Ok(true)
    }
}

impl Starter<'_> {
    fn refuse(&mut self, why: String) -> Result<bool> {
        self.fault.set(Some(why));
        self.requests = None;
        Ok(false)
    }
}
