//! `judge regen`: makes inputs with the generators and expected outputs with the reference.
//!
//! All of a problem's new files are made aside first, so a failure or an interruption changes none.

mod change;
mod generated;
mod inputs;
mod outputs;
mod package;
mod replace;

use serde::Serialize;
use std::time::Duration;

use crate::engine::{Validators, Work};
use crate::error::{Error, Exit, Result};
use crate::formats::Contest;
use crate::model::Subject;
use crate::problem::{Draft, Problem};
pub use change::{Action, Change, Fault};
pub use generated::{GENERATED, generated_names};

/// A generator seeded from the clock repeats itself for up to a second.
const CLOCK_TICK: Duration = Duration::from_millis(1010);

#[derive(Serialize)]
pub struct Regeneration {
    /// Whether the changes were made, or only listed.
    pub written: bool,
    pub problems: Vec<Regenerated>,
    #[serde(skip)]
    pub exit: Exit,
}

#[derive(Serialize)]
pub struct Regenerated {
    pub problem: String,
    pub case_count: usize,
    pub changes: Vec<Change>,
    /// Why its files were left alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Refuses, before anything is started, a problem whose files cannot be made.
pub fn require_regenerable(draft @ Draft { problem, pending }: &Draft) -> Result<()> {
    draft.require_cases()?;
    problem.require_rewritable()?;
    if problem.needs_answers() && pending.made_folders.is_empty() {
        problem.require_reference()?;
    }
    Ok(())
}

/// Unless it `writes`, the changes are only listed.
pub fn regenerate(work: &Work, drafts: Contest, writes: bool) -> Regeneration {
    let (mut problems, mut worst) = (Vec::new(), Exit::Passed);
    for (problem, draft) in drafts {
        let (mut case_count, mut warnings) = (0, Vec::new());
        let made = draft.and_then(|mut draft| {
            let made = regenerate_one(work, &mut draft, writes);
            case_count = draft.problem.cases.len();
            if !draft.pending.made_folders.is_empty() {
                warnings = draft.problem.warnings;
            }
            made
        });
        let (exit, changes, failure) = match made {
            Ok(changes) => (Exit::of(false, !writes && !changes.is_empty()), changes, None),
            // A generator or the reference is at fault.
            Err(Error::Submission(why)) => (Exit::Failed, Vec::new(), Some(why)),
            Err(error) => (error.exit(), Vec::new(), Some(error.to_string())),
        };
        worst = worst.max(exit);
        problems.push(Regenerated { problem, case_count, changes, failure, warnings });
    }
    Regeneration { written: writes, problems, exit: worst }
}

fn regenerate_one(work: &Work, draft: &mut Draft, writes: bool) -> Result<Vec<Change>> {
    require_regenerable(draft)?;
    work.list_cases(draft)?;
    let is_listed_by_package = !draft.pending.made_folders.is_empty();
    let changes = match is_listed_by_package {
        true => package::changes(work, draft)?,
        false => changes(work, &draft.problem)?,
    };
    let problem = &draft.problem;
    match (writes, &problem.package) {
        (false, _) => {}
        (true, Some(package)) if is_listed_by_package => {
            replace::all(&package.join("."), &changes)?
        }
        (true, _) => {
            replace::all(&problem.cases_folder, &changes)?;
            generated::update(problem)?;
        }
    }
    Ok(changes)
}

fn changes(work: &Work, problem: &Problem) -> Result<Vec<Change>> {
    let (mut inputs, mut staged) = (inputs::generate(work, problem)?, problem.clone());
    for case in &mut staged.cases {
        if let Some(change) = inputs.get(&case.name) {
            case.input = change.made_file().expect("it is to be written").to_owned();
        }
    }
    Validators::build(work, &staged)?.require_valid(Subject::Input, &problem.cases)?;
    let cases = problem.cases.iter().zip(outputs::make(work, &staged)?);
    Ok(cases.flat_map(|(case, output)| [inputs.remove(&case.name), output]).flatten().collect())
}
