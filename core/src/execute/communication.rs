//! The communication task of CMS: processes of the submission talk with a manager.
//!
//! Each process has a sandbox of its own. Each FIFO lies in one sandbox only, and the judge carries
//! the words from one to the other, so no file is shared and no order of opening them can block.

use std::fs::File;
use std::os::fd::AsFd;

use super::channel::{fifos, pipes};
use super::dialogue::{Dialogue, Ends};
use super::{Answer, TaskKind, Trial};
use crate::checker::external::{Call, Role};
use crate::checker::{Finished, Invocation};
use crate::error::{Context, Result};
use crate::file::rewound;
use crate::model::{CaseResult, Communication, Outcome, Streams, Verdict};
use crate::sandbox::{Command, Seat, Workspace, memory_file, no_input, sealed_copy};

/// Older managers read this file, and not standard input.
const INPUT_FILE: &str = "input.txt";
const FIFO_FOLDER: &str = ".fifo";

impl TaskKind for Communication {
    fn judge(&self, trial: Trial) -> Result<CaseResult> {
        self.run(trial, &memory_file()?, &|printed| trial.executor.check(trial.case, printed))
    }

    fn answer(&self, trial: Trial) -> Result<Answer> {
        if self.checker.is_none() {
            return trial.has_no_answer("its manager gives the score");
        }
        let printed = memory_file()?;
        let result = self.run(trial, &printed, &|_| Ok(Outcome::accepted()))?;
        if result.verdict != Verdict::AC {
            return Ok(Err(result));
        }
        trial.answer_of(rewound(&printed)?)
    }
}

impl Communication {
    /// The manager prints to `score`. Where the task has a checker, `check` rules on that.
    fn run(
        &self,
        trial: Trial,
        score: &File,
        check: &dyn Fn(&File) -> Result<Outcome>,
    ) -> Result<CaseResult> {
        let (case, (dialogue, workspace)) = (trial.case, managed(trial, self.processes)?);
        let names: Vec<[String; 2]> = (0..self.processes).map(fifo_names).collect();
        let jurys_ends = names.iter().map(|[from, to]| fifos(&workspace, to, from));
        let jurys_ends = jurys_ends.collect::<Result<Vec<_>>>()?;
        let args = [&names.concat(), &self.manager.args, case.checker_args()].concat();
        let (input, mut seat) = (sealed_copy(rewound(&case.input)?)?, Seat::take());
        let streams = [input.as_fd(), score.as_fd()];
        let mut relay =
            dialogue.start_jury(workspace, dialogue.jurys_command(&args), streams, &seat)?;
        for (index, ends) in (0..).zip(jurys_ends) {
            let connect = |workspace: &mut Workspace, command: &mut Command| {
                self.connect(index, workspace, command)
            };
            relay.lines.push(dialogue.start_process(ends, &mut seat, connect)?);
        }
        let call = Call::new(&self.manager, Role::Interactor, case);
        let talk = dialogue.hold(relay, |_, finished| {
            if self.checker.is_some() && finished.end == Ok(0) {
                return check(rewound(score)?);
            }
            let stdout = Some(score.try_clone().trying_to("read the manager's score")?);
            call.outcome(Finished { stdout, ..finished })
        })?;
        Ok(talk.result(trial))
    }

    /// Makes the streams of one process, and adds their names and its number to its arguments.
    fn connect(
        &self,
        index: u32,
        workspace: &mut Workspace,
        command: &mut Command,
    ) -> Result<Ends> {
        let ends = match self.streams {
            Streams::Stdio => pipes()?,
            Streams::Fifo => {
                let [from, to] = fifo_names(index);
                workspace.put_folder(FIFO_FOLDER)?;
                command.words.extend([&to, &from].map(Into::into));
                (fifos(workspace, &from, &to)?, [no_input()?.into(), memory_file()?.into()])
            }
        };
        command.words.extend((self.processes > 1).then(|| index.to_string().into()));
        Ok(ends)
    }
}

/// A dialogue whose jury has the input in a file, and a folder for FIFOs.
pub fn managed(trial: Trial, most_processes: u32) -> Result<(Dialogue, Workspace)> {
    let files = vec![(INPUT_FILE, Some(rewound(&trial.case.input)?))];
    let invocation = Invocation { files, folder: Some(FIFO_FOLDER), ..Invocation::default() };
    Dialogue::new(trial, &invocation, most_processes)
}

/// The FIFO from a process to the manager, and the one back.
pub fn fifo_names(index: u32) -> [String; 2] {
    ["from", "to"].map(|way| format!("{FIFO_FOLDER}/{way}_process_{index}"))
}
