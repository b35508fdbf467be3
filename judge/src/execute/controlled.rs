//! The interactive task of task-maker: a controller asks for processes of the submission as it goes.
//!
//! It prints `START_SOLUTION`, and reads the numbers of two files that it already has open: one to
//! write to the new process, and one to read from it. So it starts with a pair of FIFOs for each
//! process that it may ask for.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};

use super::channel::{Channel, Inlet, Outlet};
use super::communication::{FIFO_FOLDER, INPUT_FILE, fifo_names, fifos, on_pipes};
use super::dialogue::Dialogue;
use super::jury::{finished, jury_workspace, ruling_time};
use super::relay::{Line, RELAY, Relay, Requests};
use super::{Answer, Executor, TaskKind, Trial};
use crate::build::Program;
use crate::checker::external::{Call, Role};
use crate::checker::{Invocation, OpenCase};
use crate::error::{Context, Result, refuse};
use crate::file::rewound;
use crate::model::{Case, CaseResult, Controlled, Outcome};
use crate::printable::{printable, shortened};
use crate::sandbox::{Access, FIRST_OPENED, Seat};

const START: &[u8] = b"START_SOLUTION";
/// The request may have white space around it, but not without end.
const LONGEST_REQUEST: usize = 100;

impl TaskKind for Controlled {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        let (controller, fault) = (executor.partner(), Cell::new(None));
        let files = vec![(INPUT_FILE, Some(rewound(&case.input)?))];
        let invocation = Invocation { files, ..Invocation::default() };
        let (mut workspace, jurys) = jury_workspace(
            &executor.sandbox,
            controller,
            &invocation,
            ruling_time(&executor.problem),
        )?;
        workspace.put_folder(FIFO_FOLDER)?;
        let (mut command, mut spare) = (controller.command(&jurys, &invocation.args), Vec::new());
        for index in 0..self.most_processes {
            let [from_process, to_process] = fifo_names(index);
            spare.push(fifos(&workspace, &to_process, &from_process)?);
            command.opened.extend([(to_process, Access::Write), (from_process, Access::Read)]);
        }
        let dialogue =
            Dialogue { executor, trial, own: executor.orders(trial, case.case)?.1, jurys };
        let (requests, stdout) = Inlet::pipe().trying_to(RELAY)?;
        let (stdin, replies) = io::pipe().trying_to(RELAY)?;
        let (backstop, seat) = (dialogue.backstops(self.most_processes).1, Seat::take());
        workspace.start(command, backstop, [stdin.as_fd(), stdout.as_fd()], &seat)?;
        drop((stdin, stdout));

        let mut relay = Relay::new(workspace, "controller", Vec::new());
        relay.requests = Some(Box::new(Starter {
            dialogue: &dialogue,
            case: case.case,
            seat,
            requests: Some(requests),
            unanswered: Vec::new(),
            replies: std::os::fd::OwnedFd::from(replies).into(),
            spare: spare.into_iter(),
            most: self.most_processes,
            fault: &fault,
        }));
        let call = Call::new(&self.controller, Role::Controller, case);
        let talk = dialogue.hold(relay, |party, usage| {
            if let Some(why) = fault.take() {
                return Ok(Outcome::failed(format!("the controller {why}")));
            }
            let take = Box::new(|name: &str| party.workspace.take(name));
            call.outcome(finished(controller, usage, &jurys, take))
        })?;
        Ok(talk.result(executor, trial, case))
    }

    fn answer(&self, executor: &Executor, _: &Program, _: &OpenCase) -> Result<Answer> {
        refuse!(Problem: "{} has no expected outputs, as its controller gives the score", executor.problem.id)
    }
}

/// Starts the processes that the controller asks for.
struct Starter<'a> {
    dialogue: &'a Dialogue<'a>,
    case: &'a Case,
    seat: Seat,
    /// Its standard output, until that ends.
    requests: Option<Inlet>,
    /// The start of a line.
    unanswered: Vec<u8>,
    replies: File,
    /// The judge's ends of the FIFOs that no process has yet.
    spare: std::vec::IntoIter<(Inlet, Outlet)>,
    most: u32,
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
            lines.push(self.start(ends)?);
            // It fails only if the controller has ended or listens no more, which its ruling shows.
            _ = self.replies.write_all(format!("{to_process} {}\n", to_process + 1).as_bytes());
        }
        Ok(true)
    }
}

impl<'a> Starter<'a> {
    fn start(&mut self, (jury_inlet, jury_outlet): (Inlet, Outlet)) -> Result<Line<'a>> {
        let Dialogue { executor, trial, own, jurys } = *self.dialogue;
        let mut workspace =
            self.seat.aside(|| executor.workspace(trial.program, self.case, own.output))?;
        let (inlet, outlet, [stdin, stdout]) = on_pipes().trying_to(RELAY)?;
        let (command, backstop) =
            (executor.orders(trial, self.case)?.0, self.dialogue.backstops(self.most).0);
        workspace.start(command, backstop, [stdin.as_fd(), stdout.as_fd()], &self.seat)?;
        let says = Channel::new(inlet, jury_outlet, own.output);
        Ok(Line::new(workspace, says, Channel::new(jury_inlet, outlet, jurys.output)))
    }

    fn refuse(&mut self, why: String) -> Result<bool> {
        self.fault.set(Some(why));
        self.requests = None;
        Ok(false)
    }
}
