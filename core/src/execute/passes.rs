//! Runs a submission again whenever a Kattis checker or interactor leaves it a new input.
//!
//! Each pass starts in an empty sandbox. Only the jury's feedback folder is carried over.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Trial;
use crate::checker::OpenCase;
use crate::error::{Context, Result};
use crate::model::{CaseResult, Outcome, Ruling, Verdict};
use crate::sandbox::{Workspace, sealed_copy};

const NEXT_INPUT: &str = "nextpass.in";

/// Each path in the feedback folder, with its content unless it is a folder.
type Feedback = Vec<(PathBuf, Option<Vec<u8>>)>;

pub struct Pass {
    /// From 1.
    number: u32,
    most: u32,
    /// What the jury's program left in the passes before.
    earlier: Feedback,
    /// The input of the next pass and the feedback for it, once the jury has asked for one.
    request: RefCell<Option<(File, Feedback)>>,
}

impl Pass {
    pub fn first_of(most: u32) -> Self {
        Self { number: 1, most, earlier: Vec::new(), request: RefCell::default() }
    }

    /// The result of the last pass, with the worst time and memory of all.
    pub fn each(
        most: u32,
        trial: Trial,
        judge: impl Fn(&Self, Trial) -> Result<CaseResult>,
    ) -> Result<CaseResult> {
        let (mut pass, case) = (Self::first_of(most), trial.case);
        let mut result = judge(&pass, trial)?;
        while result.verdict.earns_points()
            && let Some((input, earlier)) = pass.request.take()
        {
            pass = Self { number: pass.number + 1, earlier, ..pass };
            let answer = case.answer.as_ref().map(File::try_clone).transpose();
            let answer = answer.reading(&case.case.answer)?;
            let next = judge(&pass, trial.on(&OpenCase::new(case.case, input, answer)))?;
            result = CaseResult {
                cpu_ms: next.cpu_ms.max(result.cpu_ms),
                wall_ms: next.wall_ms.max(result.wall_ms),
                memory_kib: next.memory_kib.max(result.memory_kib),
                ..next
            };
        }
        if most > 1 && result.verdict != Verdict::AC {
            result.message = format!("pass {}: {}", pass.number, result.message);
        }
        Ok(result)
    }

    /// Gives the jury's program what it wrote in earlier passes.
    pub fn restore_feedback(&self, workspace: &mut Workspace) -> Result<()> {
        self.earlier.iter().try_for_each(|(name, content)| match content {
            Some(content) => workspace.put(name, &content[..]),
            None => workspace.put_folder(name),
        })
    }

    /// Looks in the feedback `folder` of a program that has ended, if its protocol has one.
    pub fn keep_feedback(&self, workspace: &Workspace, folder: Option<&str>) -> Result<()> {
        const KEEP: &str = "keep the feedback of a pass";
        let Some(folder) = folder.map(Path::new) else { return Ok(()) };
        let next_input = folder.join(NEXT_INPUT);
        let Some(input) = workspace.take(&next_input)? else { return Ok(()) };
        let mut feedback = Vec::new();
        for entry in walkdir::WalkDir::new(workspace.folder().join(folder)) {
            let entry = entry.trying_to(KEEP)?;
            let name = entry.path().strip_prefix(workspace.folder()).expect("below the folder");
            if entry.file_type().is_dir() {
                feedback.push((name.to_owned(), None));
            } else if let Some(mut file) = workspace.take(name)?.filter(|_| name != next_input) {
                let mut content = Vec::new();
                file.read_to_end(&mut content).trying_to(KEEP)?;
                feedback.push((name.to_owned(), Some(content)));
            }
        }
        self.request.replace(Some((sealed_copy(input)?, feedback)));
        Ok(())
    }

    /// The outcome, unless the program in this `role` asked for a pass that it may not have.
    pub fn reviewed(&self, outcome: Outcome, role: &str) -> Outcome {
        let (next, most) = (self.number + 1, self.most);
        match outcome.ruling {
            _ if self.request.borrow().is_none() => outcome,
            Ruling::Wrong => Outcome::failed(format!(
                "the {role} rejected the submission, but also wrote {NEXT_INPUT}"
            )),
            Ruling::Accepted | Ruling::Partial(_) if next > most => Outcome::failed(format!(
                "the {role} wrote {NEXT_INPUT} to ask for pass {next}, but the problem allows {most}; \
                 raise `passes`, or `validation_passes` in a multi-pass package"
            )),
            _ => outcome,
        }
    }
}
