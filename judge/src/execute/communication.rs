//! The communication task of CMS: processes of the submission talk with a manager.
//!
//! Each process has a sandbox of its own. Each FIFO lies in one sandbox only, and the judge carries
//! the words from one to the other, so no file is shared and no order of opening them can block.

use std::fs::File;
use std::io::empty;
use std::os::fd::AsFd;

use super::channel::{fifos, pipes};
use super::dialogue::{Dialogue, Ends};
use super::{Answer, Executor, TaskKind, Trial};
use crate::build::Program;
use crate::checker::external::{Call, Role};
use crate::checker::{Finished, Invocation, OpenCase};
use crate::error::{Context, Result, refuse};
use crate::file::rewound;
use crate::model::{CaseResult, Communication, Outcome, Streams, Verdict};
use crate::sandbox::{Command, Seat, Workspace, memory_file, sealed_copy};

/// Older managers read this file, and not standard input.
const INPUT_FILE: &str = "input.txt";
const FIFO_FOLDER: &str = ".fifo";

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
        let (dialogue, workspace) = managed(executor, trial, case, self.processes)?;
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
        Ok(talk.result(executor, trial, case))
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
                (
                    fifos(workspace, &from, &to)?,
                    [sealed_copy(empty())?.into(), memory_file()?.into()],
                )
            }
        };
        command.words.extend((self.processes > 1).then(|| index.to_string().into()));
        Ok(ends)
    }
}

/// A dialogue whose jury has the input in a file, and a folder for FIFOs.
pub fn managed<'a>(
    executor: &'a Executor,
    trial: Trial<'a>,
    case: &OpenCase<'a>,
    most_processes: u32,
) -> Result<(Dialogue<'a>, Workspace<'a>)> {
    let files = vec![(INPUT_FILE, Some(rewound(&case.input)?))];
    let invocation = Invocation { files, folder: Some(FIFO_FOLDER), ..Invocation::default() };
    Dialogue::new(executor, (trial, case.case), &invocation, most_processes)
}

/// The FIFO from a process to the manager, and the one back.
pub fn fifo_names(index: u32) -> [String; 2] {
    ["from", "to"].map(|way| format!("{FIFO_FOLDER}/{way}_process_{index}"))
}
