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
use crate::error::{Error, Result};
use crate::formats::LoadedProblem;
use crate::model::REPORT_VERSION;
pub use change::{Change, Fault};
pub use generated::{GENERATED, generated_names};
pub use inputs::build_generators;

#[derive(Serialize)]
pub struct Regeneration {
    pub version: u32,
    /// Whether the changes were made, or only listed.
    pub written: bool,
    pub problems: Vec<Regenerated>,
    #[serde(skip)]
    pub exit_code: u8,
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
pub fn require_regenerable(problems: &[LoadedProblem]) -> Result<()> {
    for problem in problems {
        problem.require_cases()?;
        problem.require_rewritable()?;
        if problem.needs_answers() {
            problem.require_reference()?;
        }
    }
    Ok(())
}

/// Unless it `writes`, the changes are only listed.
pub fn regenerate(work: &Work, problems: &[LoadedProblem], writes: bool) -> Regeneration {
    let mut regeneration = Regeneration {
        version: REPORT_VERSION,
        written: writes,
        problems: Vec::new(),
        exit_code: 0,
    };
    for problem in problems {
        let made = changes(work, problem).and_then(|changes| {
            if writes {
                replace::all(&problem.cases_folder, &changes)?;
                generated::update(problem)?;
            }
            Ok(changes)
        });
        let (code, changes, failure) = match made {
            Ok(changes) => (u8::from(!writes && !changes.is_empty()), changes, None),
            Err(Setback::Program(why)) => (1, Vec::new(), Some(why)),
            Err(Setback::Error(error)) => (error.exit_code(), Vec::new(), Some(error.to_string())),
        };
        regeneration.exit_code = regeneration.exit_code.max(code);
        regeneration.problems.push(Regenerated {
            problem: problem.id.clone(),
            case_count: problem.cases.len(),
            changes,
            failure,
        });
    }
    regeneration
}

fn changes(work: &Work, problem: &LoadedProblem) -> Result<Vec<Change>, Setback> {
    let inputs = inputs::generate(work, problem)?;
    let mut staged = problem.clone();
    for (case, change) in staged.cases.iter_mut().zip(&inputs) {
        if let Some(change) = change {
            case.input = change.content.to_path_buf();
        }
    }
    Validators::build(work, &staged)?.require_valid_inputs(work, &problem.cases)?;
    let outputs = outputs::make(work, &staged)?;
    Ok(inputs
        .into_iter()
        .zip(outputs)
        .flat_map(|(input, output)| [input, output])
        .flatten()
        .collect())
}
