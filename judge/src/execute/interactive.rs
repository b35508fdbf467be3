//! The interactive task: the submission talks with an interactor on its standard streams.

use std::fs::File;
use std::os::fd::AsFd;

use super::channel::pipes;
use super::dialogue::{Dialogue, Talk};
use super::passes::Pass;
use super::{Answer, Executor, TaskKind, Trial};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::checker::external::{Call, Role};
use crate::error::{Result, refuse};
use crate::file::length;
use crate::model::{CaseResult, Caution, Evidence, Interactive, Protocol};
use crate::sandbox::{Seat, memory_file};

impl TaskKind for Interactive {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        Pass::each(self.passes, case, |pass, case| {
            let mut talk = self.talk(executor, trial, case, pass)?;
            let ended_well = executor.ended_well(trial.program, &talk.usage);
            let has_passed = ended_well && !talk.outcome.is_rejection();
            if has_passed && self.checker.is_none() {
                self.mind_unread_log(executor, case, &mut talk)?;
            } else if has_passed {
                let checked = executor.check(case, &log(&talk)?)?;
                if checked.ruling.share() <= talk.outcome.ruling.share() {
                    talk.outcome = checked;
                }
            }
            Ok(talk.result(executor, trial, case))
        })
    }

    /// What the checker reads is the interactor's log.
    fn answer(&self, executor: &Executor, program: &Program, case: &OpenCase) -> Result<Answer> {
        let talk = self.talk(executor, Trial::of(program), case, &Pass::first_of(1))?;
        if executor.ended_well(program, &talk.usage) && !talk.outcome.is_rejection() {
            return executor.sandbox.scratch().keep(&log(&talk)?).map(Ok);
        }
        Ok(Err(executor.result(program, case, &talk.usage, talk.outcome, None)))
    }
}

impl Interactive {
    /// A testlib interactor that writes a log usually leaves the verdict to a checker.
    fn mind_unread_log(&self, executor: &Executor, case: &OpenCase, talk: &mut Talk) -> Result<()> {
        if self.interactor.protocol != Protocol::Testlib || length(&log(talk)?)? == 0 {
            return Ok(());
        }
        if case.answer.is_some() {
            refuse!(
                Problem: "{}: the interactor writes a log and the cases have answers, but nothing compares the two, so any log would pass; add the `checker`, such as \"tokens\"",
                executor.problem.id
            );
        }
        talk.outcome.evidence = Some(Evidence::Caution(Caution::UnreadLog));
        Ok(())
    }

    fn talk<'a>(
        &self,
        executor: &'a Executor,
        trial: Trial<'a>,
        case: &OpenCase<'a>,
        pass: &Pass,
    ) -> Result<Talk<'a>> {
        let call = Call::new(&self.interactor, Role::Interactor, case);
        let invocation = call.invocation(None)?;
        let (dialogue, mut workspace) =
            Dialogue::new(executor, (trial, case.case), &invocation, 1)?;
        pass.restore_feedback(&mut workspace)?;
        let ((jurys_ends, streams), mut seat) = (pipes()?, Seat::take());
        let command = dialogue.jurys_command(&invocation.args);
        let mut relay =
            dialogue.start_jury(workspace, command, streams.each_ref().map(AsFd::as_fd), &seat)?;
        drop(streams);
        relay.lines.push(dialogue.start_process(jurys_ends, &mut seat, |_, _| pipes())?);
        dialogue.hold(relay, |workspace, finished| {
            pass.keep_feedback(workspace, invocation.folder)?;
            Ok(pass.reviewed(call.outcome(finished)?, "interactor"))
        })
    }
}

/// What a testlib interactor wrote for the checker.
fn log(talk: &Talk) -> Result<File> {
    talk.relay.jury.workspace.take(Call::OUTPUT)?.map_or_else(memory_file, Ok)
}
