//! `judge stress`: hunts for an input on which a source fails, and shrinks it.

mod case_maker;
mod hunt;
mod layout;
mod search;
mod shrink;

use std::path::Path;

use serde::Serialize;

pub use hunt::{Budget, Find, Generator, Hunter, SEED};

use super::SourceReader;
use crate::engine::Work;
use crate::error::{Error, Result};
use crate::problem::Draft;

#[derive(Serialize)]
pub struct Stress {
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
    draft: Draft,
    (reader, path): (&SourceReader, &Path),
    generator: Generator,
    budget: Budget,
) -> Result<Stress> {
    let source = reader.read_program(path, &draft.problem)?;
    let prepared = work.prepare(draft)?;
    let note = reader.note(&source.language, &prepared.problem);
    let solution = source.path.to_string_lossy().into_owned();
    let program = prepared
        .build(&source)?
        .map_err(|words| Error::Submission(format!("{solution} does not compile:\n{words}")))?;
    let hunter = Hunter::new(work, &prepared, generator)?;
    let (seeds_passed, found) = hunter.hunt(&program, budget, "stressing")?;
    Ok(Stress {
        problem: prepared.problem.id.clone(),
        solution,
        seeds_passed,
        warnings: note.into_iter().chain(hunter.warning().filter(|_| found.is_none())).collect(),
        found,
        saved: None,
    })
}
