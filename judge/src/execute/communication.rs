//! The communication task of CMS: processes of the submission talk with a manager.
//!
//! Each process has a sandbox of its own. Each FIFO lies in one sandbox only, and the judge carries
//! the words from one to the other, so no file is shared and no order of opening them can block.

use std::fs::File;
use std::io::{self, empty};
use std::os::fd::{AsFd, OwnedFd};

use super::channel::{Channel, Inlet, Outlet};
use super::dialogue::Dialogue;
use super::jury::{finished, jury_workspace, ruling_time};
use super::relay::{Line, RELAY, Relay};
use super::{Answer, Executor, TaskKind, Trial};
use crate::build::Program;
use crate::checker::external::{Call, Role};
use crate::checker::{Finished, Invocation, OpenCase};
use crate::error::{Context, Result, refuse};
use crate::file::rewound;
use crate::model::{CaseResult, Communication, Outcome, Streams, Verdict};
use crate::sandbox::{Seat, Workspace, memory_file, sealed_copy};

/// Older managers read this file, and not standard input.
pub const INPUT_FILE: &str = "input.txt";
pub const FIFO_FOLDER: &str = ".fifo";

impl TaskKind for Communication {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        self.run(executor, trial, case, &memory_file()?, &|printed| executor.check(case, printed))
    }

    fn answer(&self, executor: &Executor, program: &Program, case: &OpenCase) -> Result<Answer> {
        if self.checker.is_none() {
            refuse!(Problem: "{} has no expected outputs, as its manager gives the score", executor.problem.id);
        }
        let printed = memory_file()?;
        let result =
            self.run(executor, Trial::of(program), case, &printed, &|_| Ok(Outcome::accepted()))?;
        if result.verdict != Verdict::AC {
            return Ok(Err(result));
        }
        executor.sandbox.scratch().keep(rewound(&printed)?).map(Ok)
    }
}

impl Communication {
    /// The manager prints to `score`. Where the task has a checker, `check` rules on that.
    fn run(
        &self,
        executor: &Executor,
        trial: Trial,
        case: &OpenCase,
        score: &File,
        check: &dyn Fn(&File) -> Result<Outcome>,
    ) -> Result<CaseResult> {
        let manager = executor.partner();
        let input = sealed_copy(rewound(&case.input)?)?;
        let files = vec![(INPUT_FILE, Some(rewound(&case.input)?))];
        let invocation = Invocation { files, ..Invocation::default() };
        let (mut jury_workspace, jurys) = jury_workspace(
            &executor.sandbox,
            manager,
            &invocation,
            ruling_time(&executor.problem),
        )?;
        jury_workspace.put_folder(FIFO_FOLDER)?;
        let dialogue =
            Dialogue { executor, trial, own: executor.orders(trial, case.case)?.1, jurys };
        let (own_backstop, jurys_backstop) = dialogue.backstops(self.processes);

        let (mut lines, mut starts, mut args) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..self.processes {
            let (mut command, own) = executor.orders(trial, case.case)?;
            let mut workspace = executor.workspace(trial.program, case.case, own.output)?;
            let [from_process, to_process] = fifo_names(index);
            let (inlet, outlet, streams) = match self.streams {
                Streams::Stdio => on_pipes().trying_to(RELAY)?,
                Streams::Fifo => {
                    workspace.put_folder(FIFO_FOLDER)?;
                    command.words.extend([&to_process, &from_process].map(Into::into));
                    let (inlet, outlet) = fifos(&workspace, &from_process, &to_process)?;
                    (inlet, outlet, [sealed_copy(empty())?.into(), memory_file()?.into()])
                }
            };
            command.words.extend((self.processes > 1).then(|| index.to_string().into()));
            let (jury_inlet, jury_outlet) = fifos(&jury_workspace, &to_process, &from_process)?;
            let says = Channel::new(inlet, jury_outlet, own.output);
            lines.push(Line::new(workspace, says, Channel::new(jury_inlet, outlet, jurys.output)));
            starts.push((command, streams));
            args.extend([from_process, to_process]);
        }
        args.extend(self.manager.args.iter().chain(case.checker_args()).cloned());

        let seat = Seat::take();
        let command = manager.command(&jurys, &args);
        jury_workspace.start(command, jurys_backstop, [input.as_fd(), score.as_fd()], &seat)?;
        for (line, (command, [stdin, stdout])) in lines.iter_mut().zip(starts) {
            let streams = [stdin.as_fd(), stdout.as_fd()];
            line.process.workspace.start(command, own_backstop, streams, &seat)?;
        }
        let call = Call::new(&self.manager, Role::Interactor, case);
        let talk =
            dialogue.hold(Relay::new(jury_workspace, "manager", lines), |party, usage| {
                let stdout = Some(score.try_clone().trying_to("read the manager's score")?);
                let take = Box::new(|name: &str| party.workspace.take(name));
                let finished = Finished { stdout, ..finished(manager, usage, &jurys, take) };
                match self.checker.is_some() && finished.end == Ok(0) {
                    true => check(rewound(score)?),
                    false => call.outcome(finished),
                }
            })?;
        Ok(talk.result(executor, trial, case))
    }
}

/// From the process to the manager, and back.
pub fn fifo_names(index: u32) -> [String; 2] {
    ["from", "to"].map(|way| format!("{FIFO_FOLDER}/{way}_process_{index}"))
}

/// Makes the FIFO that a program writes, and the one that it reads.
pub fn fifos(workspace: &Workspace, written: &str, read: &str) -> Result<(Inlet, Outlet)> {
    let folder = workspace.folder();
    let inlet = Inlet::fifo(&folder.join(written)).trying_to("make a FIFO")?;
    Ok((inlet, Outlet::fifo(&folder.join(read)).trying_to("make a FIFO")?))
}

/// With the standard input and output of the process.
pub fn on_pipes() -> io::Result<(Inlet, Outlet, [OwnedFd; 2])> {
    let ((inlet, stdout), (outlet, stdin)) = (Inlet::pipe()?, Outlet::pipe()?);
    Ok((inlet, outlet, [stdin, stdout]))
}
