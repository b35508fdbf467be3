//! Refuses a problem whose settings conflict, or that lacks what a command needs.

use std::path::PathBuf;

use super::Problem;
use crate::checker::external;
use crate::error::{Result, refuse};
use crate::model::{ConflictingKey, Protocol, Task};

const MOST_PASSES: u32 = 1000;

impl Problem {
    /// Call it once the checker or interactor is set.
    pub fn set_passes(&mut self, most: u32) -> Result<(), ConflictingKey> {
        match &mut self.task {
            _ if !(1..=MOST_PASSES).contains(&most) => {
                return Err(("passes", "`passes` is from 1 to 1000"));
            }
            Task::Batch(task) if task.checker.kind == external::KATTIS.name => task.passes = most,
            Task::Interactive(task) if task.interactor.protocol == Protocol::Kattis => {
                task.passes = most
            }
            _ if most == 1 => {}
            _ => {
                let why =
                    "only a kattis checker or interactor of a program can ask for another pass";
                return Err(("passes", why));
            }
        }
        Ok(())
    }

    /// Names the files that stand in for the standard streams, and refuses a checker that has
    /// nothing to read.
    pub fn set_files(
        &mut self,
        input: Option<&str>,
        output: Option<&str>,
    ) -> Result<(), ConflictingKey> {
        self.task.set_files(input, output)?;
        if self.task.calls_submission() && self.checker().is_some_and(|checker| checker.is_random())
        {
            return Err(("checker", "a random checker needs a whole program"));
        }
        let Some((checker, (partner, _))) = self.checker().zip(self.task.partner()) else {
            return Ok(());
        };
        let is_managed = matches!(self.task, Task::Communication(_));
        let has_log = (is_managed || partner.protocol == Protocol::Testlib) && !checker.is_random();
        let why = "a checker reads an interactor's log, so it needs a testlib interactor, and cannot be a random one";
        if has_log { Ok(()) } else { Err(("checker", why)) }
    }

    pub fn require_rewritable(&self) -> Result<()> {
        if let Some(why) = self.setter.fixed_answers {
            refuse!(Problem: "`judge regen` cannot rewrite the answers of {}: {why}", self.id);
        }
        Ok(())
    }

    pub fn require_reference(&self) -> Result<&PathBuf> {
        match (&self.setter.reference, self.setter.no_reference) {
            (Some(reference), _) => Ok(reference),
            (None, Some(why)) => refuse!(Problem: "{} has no reference solution: {why}", self.id),
            (None, None) => refuse!(Problem:
                "{0} has no reference solution; add `reference = \"FILE\"` under [problems.{0}] in problems.toml",
                self.id
            ),
        }
    }
}
