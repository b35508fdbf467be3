//! `judge stress`: hunts for an input on which a source fails, and shrinks it.

mod case_maker;
mod hunt;
mod layout;
mod search;
mod shrink;

use std::path::Path;

use serde::Serialize;

pub use hunt::{Budget, Find, Hunter, choose_generator};

use crate::engine::Work;
use crate::error::{Error, Result};
use crate::formats::LoadedProblem;
use crate::language::Source;
use crate::model::REPORT_VERSION;

#[derive(Serialize)]
pub struct Stress {
    pub version: u32,
    pub problem: String,
    pub solution: String,
    /// The seeds from 1 to this gave no failure.
    pub seeds_passed: u64,
    pub found: Option<Find>,
    pub saved: Option<String>,
    pub warnings: Vec<String>,
}

pub fn stress(
    work: &Work,
    problem: LoadedProblem,
    source: &Source,
    generator: &Path,
    budget: Budget,
) -> Result<Stress> {
    let prepared = work.prepare(problem)?;
    let solution = source.path.to_string_lossy().into_owned();
    let program = prepared
        .build(source)?
        .map_err(|words| Error::Submission(format!("{solution} does not compile:\n{words}")))?;
    let hunter = Hunter::new(work, &prepared, generator)?;
    let (seeds_passed, found) = hunter.hunt(&program, budget, "stressing")?;
    Ok(Stress {
        version: REPORT_VERSION,
        problem: prepared.problem.id.clone(),
        solution,
        seeds_passed,
        warnings: hunter.warning().into_iter().filter(|_| found.is_none()).collect(),
        found,
        saved: None,
    })
}

impl Stress {
    /// Writes the failing input, if one was found.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let (Some(find), shown) = (&self.found, path.to_string_lossy()) else { return Ok(()) };
        std::fs::write(path, &find.input)
            .map_err(|cause| Error::Usage(format!("cannot write {shown}: {cause}")))?;
        self.saved = Some(shown.into_owned());
        Ok(())
    }
}
