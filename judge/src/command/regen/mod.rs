//! `judge regen`: makes inputs with the generators and expected outputs with the reference.
//!
//! All of a problem's new files are made aside first, so a failure or an interruption changes none.

mod change;
mod inputs;
mod outputs;
mod replace;

use std::io::{self, Write};

use serde::Serialize;

use super::output::print;
use crate::cli::Common;
use crate::error::{Error, Result};
use crate::lab::Lab;
use crate::load;
use crate::pipeline::Validators;
use crate::printable::printable;
use crate::problem::Problem;
use crate::report::FORMAT_VERSION;
use crate::report::terminal::{BAD, GOOD, NOTED, write_indented};
use crate::units::counted;
use change::{Change, Fault};

/// Rewrite generated inputs, and the expected outputs from the reference
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge regen joc14\n  judge regen --check")]
pub struct Options {
    /// The problems to regenerate [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Write nothing: list what is stale or missing, and exit with 1 if anything is
    #[arg(long)]
    check: bool,
}

#[derive(Serialize)]
struct Regeneration {
    version: u32,
    /// Whether the changes were made, or only listed.
    written: bool,
    problems: Vec<Regenerated>,
}

#[derive(Serialize)]
struct Regenerated {
    problem: String,
    case_count: usize,
    changes: Vec<Change>,
    /// Why its files were left alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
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

pub fn regen(options: &Options, common: &Common) -> Result<u8> {
    let problems = load::problems(&options.ids)?;
    for problem in &problems {
        problem.require_cases()?;
        problem.require_rewritable()?;
        if problem.needs_answers() {
            problem.require_reference()?;
        }
    }
    let lab = Lab::open(common.settings())?;
    let mut regeneration =
        Regeneration { version: FORMAT_VERSION, written: !options.check, problems: Vec::new() };
    let mut exit_code = 0;
    for problem in &problems {
        let made = changes(&lab, problem).and_then(|changes| {
            if !options.check {
                replace::all(&changes)?;
            }
            Ok(changes)
        });
        let (code, changes, failure) = match made {
            Ok(changes) => (u8::from(options.check && !changes.is_empty()), changes, None),
            Err(Setback::Program(why)) => (1, Vec::new(), Some(why)),
            Err(Setback::Error(error)) => (error.exit_code(), Vec::new(), Some(error.to_string())),
        };
        exit_code = exit_code.max(code);
        regeneration.problems.push(Regenerated {
            problem: problem.id.clone(),
            case_count: problem.cases.len(),
            changes,
            failure,
        });
    }
    print(common, &regeneration, |out| regeneration.write(out))?;
    Ok(exit_code)
}

fn changes(lab: &Lab, problem: &Problem) -> Result<Vec<Change>, Setback> {
    let inputs = inputs::generate(lab, problem)?;
    let mut staged = problem.clone();
    for (case, change) in staged.cases.iter_mut().zip(&inputs) {
        if let Some(change) = change {
            case.input = change.content.to_path_buf();
        }
    }
    Validators::build(lab, &staged)?.require_valid_inputs(&problem.cases)?;
    let outputs = outputs::make(lab, &staged)?;
    Ok(inputs
        .into_iter()
        .zip(outputs)
        .flat_map(|(input, output)| [input, output])
        .flatten()
        .collect())
}

impl Regeneration {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for Regenerated { problem, case_count, changes, failure } in &self.problems {
            let (id, files) = (printable(problem), counted(changes.len(), "file"));
            match failure {
                Some(why) => {
                    writeln!(out, "{BAD}{id}: failed, and its files are as they were{BAD:#}")?;
                    write_indented(out, "  ", why)?;
                }
                None if changes.is_empty() => writeln!(
                    out,
                    "{GOOD}{id}:{GOOD:#} {} up to date",
                    counted(*case_count, "case")
                )?,
                None if self.written => writeln!(out, "{NOTED}{id}:{NOTED:#} wrote {files}")?,
                None => writeln!(out, "{BAD}{id}:{BAD:#} `judge regen {id}` would write {files}")?,
            }
            for change in changes {
                let state = match (self.written, change.was) {
                    (true, Fault::Missing) => "created",
                    (true, Fault::Stale) => "updated",
                    (false, Fault::Missing) => "missing",
                    (false, Fault::Stale) => "stale",
                };
                let file = printable(change.file.as_os_str().as_encoded_bytes());
                let note = change.note.map(|note| format!(": {note}")).unwrap_or_default();
                writeln!(out, "  {state:7}  {file}{note}")?;
            }
        }
        Ok(())
    }
}
