//! `judge regen`: makes inputs with the generators and expected outputs with the reference.
//!
//! All of a problem's new files are made aside first, so a failure or an interruption changes none.

mod change;
mod generated;
mod inputs;
mod outputs;
mod replace;

use serde::Serialize;

use crate::engine::{Validators, Work};
use crate::error::{Error, Exit, Result};
use crate::formats::Draft;
use crate::problem::Problem;
pub use change::{Change, Fault};
pub use generated::{GENERATED, generated_names};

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
}

/// Why a problem's files cannot be made.
enum Setback {
    /// A generator or the reference is at fault, which is exit code 1.
    Program(String),
    Error(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Refuses, before anything is started, problems whose files cannot be made.
pub fn require_regenerable(drafts: &[Draft]) -> Result<()> {
    for draft @ Draft { problem, .. } in drafts {
        draft.require_cases()?;
        problem.require_rewritable()?;
        if problem.needs_answers() {
            problem.require_reference()?;
        }
    }
    Ok(())
}

/// Unless it `writes`, the changes are only listed.
pub fn regenerate(work: &Work, drafts: &[Draft], writes: bool) -> Regeneration {
    let (mut problems, mut worst) = (Vec::new(), Exit::Passed);
    for Draft { problem, .. } in drafts {
        let made = changes(work, problem).and_then(|changes| {
            if writes {
                replace::all(&problem.cases_folder, &changes)?;
                generated::update(problem)?;
            }
            Ok(changes)
        });
        let (exit, changes, failure) = match made {
            Ok(changes) => (Exit::of(false, !writes && !changes.is_empty()), changes, None),
            Err(Setback::Program(why)) => (Exit::Failed, Vec::new(), Some(why)),
            Err(Setback::Error(error)) => (error.exit(), Vec::new(), Some(error.to_string())),
        };
        worst = worst.max(exit);
        let (problem, case_count) = (problem.id.clone(), problem.cases.len());
        problems.push(Regenerated { problem, case_count, changes, failure });
    }
    Regeneration { written: writes, problems, exit: worst }
}

fn changes(work: &Work, problem: &Problem) -> Result<Vec<Change>, Setback> {
    let (mut inputs, mut staged) = (inputs::generate(work, problem)?, problem.clone());
    for case in &mut staged.cases {
        if let Some(change) = inputs.get(&case.name) {
            case.input = change.content.to_path_buf();
        }
    }
    Validators::build(&work.engine, &staged)?.require_valid_inputs(work, &problem.cases)?;
    let cases = problem.cases.iter().zip(outputs::make(work, &staged)?);
    Ok(cases.flat_map(|(case, output)| [inputs.remove(&case.name), output]).flatten().collect())
}
