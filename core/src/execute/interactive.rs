//! The interactive task: the submission talks with an interactor on its standard streams.

use std::fs::File;

use super::dialogue::{Dialogue, Talk};
use super::passes::Pass;
use super::{Answer, TaskKind, Trial};
use crate::checker::external::{Call, Role};
use crate::error::{Result, refuse};
use crate::file::length;
use crate::model::{CaseResult, Caution, Evidence, Interactive, Protocol};
use crate::sandbox::memory_file;

impl TaskKind for Interactive {
    fn judge(&self, trial: Trial) -> Result<CaseResult> {
        Pass::each(self.passes, trial, |pass, trial| {
            let mut talk = self.talk(trial, pass)?;
            let has_passed = trial.ended_well(&talk.usage) && !talk.outcome.is_rejection();
            if has_passed && self.checker.is_none() {
                self.mind_unread_log(trial, &mut talk)?;
            } else if has_passed {
                let checked = trial.executor.check(trial.case, &log(&talk)?)?;
                if checked.ruling.share() <= talk.outcome.ruling.share() {
                    talk.outcome = checked;
                }
            }
            Ok(talk.result(trial))
        })
    }

    /// What the checker reads is the interactor's log.
    fn answer(&self, trial: Trial) -> Result<Answer> {
        let talk = self.talk(trial, &Pass::first_of(1))?;
        if trial.ended_well(&talk.usage) && !talk.outcome.is_rejection() {
            return trial.answer_of(log(&talk)?);
        }
        Ok(Err(trial.result(&talk.usage, talk.outcome, None)))
    }
}

impl Interactive {
    /// A testlib interactor that writes a log usually leaves the verdict to a checker.
    fn mind_unread_log(&self, trial: Trial, talk: &mut Talk) -> Result<()> {
        if self.interactor.protocol != Protocol::Testlib || length(&log(talk)?)? == 0 {
            return Ok(());
        }
        if trial.case.answer.is_some() {
            refuse!(
                Problem: "{}: the interactor writes a log and the cases have answers, but nothing compares the two, so any log would pass; add the `checker`, such as \"tokens\"", trial.executor.problem.id
            );
        }
        talk.outcome.evidence = Some(Evidence::Caution(Caution::UnreadLog));
        Ok(())
    }

    fn talk<'a>(&self, trial: Trial<'a>, pass: &Pass) -> Result<Talk<'a>> {
        let call = Call::new(&self.interactor, Role::Interactor, trial.case);
        let invocation = call.invocation(None)?;
        let (dialogue, mut workspace) = Dialogue::new(trial, &invocation, 1)?;
        pass.restore_feedback(&mut workspace)?;
        dialogue.hold_with_one(workspace, &invocation.args, &[], |workspace, finished| {
            pass.keep_feedback(workspace, invocation.folder)?;
            Ok(pass.reviewed(call.outcome(finished)?, "interactor"))
        })
    }
}

/// What a testlib interactor wrote for the checker.
fn log(talk: &Talk) -> Result<File> {
    talk.relay.jury.workspace.take(Call::OUTPUT)?.map_or_else(memory_file, Ok)
}
