//! `--hunt`: stresses each survivor, and offers the inputs that kill them as new cases.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use serde::Serialize;

use crate::build::Program;
use crate::cache::Key;
use crate::engine::PreparedProblem;
use crate::error::{Context, Result};
use crate::model::Verdict;
use crate::tools::stress::{Budget, Find, Hunter};

#[derive(Serialize)]
pub struct HuntedCase {
    /// Comes of the input's content, so that no other case has it.
    pub name: String,
    #[serde(flatten)]
    pub find: Find,
    pub saved: Option<String>,
}

/// The name of the new case that kills a survivor: an earlier one if any does, or else a new one.
pub fn killer(
    (prepared, hunter, budget): (&PreparedProblem, &Hunter, Budget),
    found: &mut Vec<HuntedCase>,
    survivor: &Program,
) -> Result<Option<String>> {
    for earlier in found.iter() {
        let result = prepared.executor.trial(survivor, &earlier.find.case.case.open()?).judge()?;
        if result.verdict != Verdict::AC && !result.is_doubtful() {
            return Ok(Some(earlier.name.clone()));
        }
    }
    let (_, Some(find)) = hunter.hunt(survivor, budget, "")? else { return Ok(None) };
    let name = format!("hunted-{}", &Key::of_bytes(&find.input).to_string()[..8]);
    found.push(HuntedCase { name: name.clone(), find, saved: None });
    Ok(Some(name))
}

impl HuntedCase {
    /// Writes NAME.in, and NAME.out where the problem needs it. Overwrites nothing.
    pub fn save(&mut self, folder: &Path) -> Result<()> {
        let (input, case) = (folder.join(format!("{}.in", self.name)), &self.find.case);
        let copy = |from: &Path, to: &Path| {
            let copied = std::fs::create_dir_all(folder)
                .and_then(|()| io::copy(&mut File::open(from)?, &mut File::create_new(to)?));
            let is_there = || Some(std::fs::read(to).ok()? == std::fs::read(from).ok()?);
            match copied {
                Err(cause)
                    if cause.kind() == ErrorKind::AlreadyExists && is_there() == Some(true) =>
                {
                    Ok(())
                }
                copied => copied.map(drop).at(format_args!("cannot write {}", to.display())),
            }
        };
        copy(&case.case.input, &input)?;
        if let Some(answer) = case.answer() {
            copy(answer, &input.with_extension("out"))?;
        }
        self.saved = Some(input.to_string_lossy().into_owned());
        Ok(())
    }
}
