//! The interactive task: the submission talks with an interactor on its standard streams.

use std::fs::File;
use std::os::fd::AsFd;

use super::channel::{Channel, Inlet, Outlet};
use super::dialogue::{Dialogue, Talk, is_rejection};
use super::jury::{finished, jury_workspace, ruling_time};
use super::passes::Pass;
use super::relay::{Line, RELAY, Relay};
use super::{Answer, Executor, TaskKind, Trial};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::checker::external::{Call, Role};
use crate::error::{Context, Result, refuse};
use crate::file::length;
use crate::model::{CaseResult, Caution, Evidence, Interactive, Protocol};
use crate::sandbox::{Seat, memory_file};

impl TaskKind for Interactive {
    fn judge(&self, executor: &Executor, trial: Trial, case: &OpenCase) -> Result<CaseResult> {
        Pass::each(self.passes, case, |pass, case| {
            let mut talk = self.talk(executor, trial, case, pass)?;
            let ended_well = executor.ended_well(trial.program, &talk.usage);
            let has_passed = ended_well && !is_rejection(&talk.outcome);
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
        if executor.ended_well(program, &talk.usage) && !is_rejection(&talk.outcome) {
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
        case: &OpenCase,
        pass: &Pass,
    ) -> Result<Talk<'a>> {
        let interactor = executor.partner();
        let call = Call::new(&self.interactor, Role::Interactor, case);
        let invocation = call.invocation(None)?;
        let (command, own) = executor.orders(trial, case.case)?;
        let (mut jury_workspace, jurys) = jury_workspace(
            &executor.sandbox,
            interactor,
            &invocation,
            ruling_time(&executor.problem),
        )?;
        pass.restore_feedback(&mut jury_workspace)?;
        let dialogue = Dialogue { executor, trial, own, jurys };
        let (own_backstop, jurys_backstop) = dialogue.backstops(1);
        let mut workspace = executor.workspace(trial.program, case.case, own.output)?;
        let channel = |limit| {
            let ((from, stdout), (to, stdin)) = (Inlet::pipe()?, Outlet::pipe()?);
            std::io::Result::Ok((Channel::new(from, to, limit), stdout, stdin))
        };
        let (says, own_stdout, jury_stdin) = channel(own.output).trying_to(RELAY)?;
        let (hears, jury_stdout, own_stdin) = channel(jurys.output).trying_to(RELAY)?;
        let seat = Seat::take();
        jury_workspace.start(
            interactor.command(&jurys, &invocation.args),
            jurys_backstop,
            [jury_stdin.as_fd(), jury_stdout.as_fd()],
            &seat,
        )?;
        workspace.start(command, own_backstop, [own_stdin.as_fd(), own_stdout.as_fd()], &seat)?;
        drop((own_stdin, own_stdout, jury_stdin, jury_stdout));

        let relay =
            Relay::new(jury_workspace, "interactor", vec![Line::new(workspace, says, hears)]);
        dialogue.hold(relay, |party, usage| {
            pass.keep_feedback(&party.workspace, invocation.folder)?;
            let take = Box::new(|name: &str| party.workspace.take(name));
            Ok(pass
                .reviewed(call.outcome(finished(interactor, usage, &jurys, take))?, "interactor"))
        })
    }
}

/// What a testlib interactor wrote for the checker.
fn log(talk: &Talk) -> Result<File> {
    talk.relay.jury.workspace.take(Call::OUTPUT)?.map_or_else(memory_file, Ok)
}
