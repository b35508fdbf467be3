//! The files with which a package tests its own validators: data/invalid_input, data/invalid_output,
//! data/valid_output, and the `.out` of a sample.

use super::flags::Flags;
use super::{Package, data};
use crate::error::{Result, refuse};
use crate::model::{Problem, Task, ValidatorTest};

/// The drafts had the plurals.
pub const FOLDERS: [&str; 6] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "invalid_outputs",
    "valid_output",
    "valid_outputs",
];

/// `all_validators_run` is whether the package has input validators, and none is skipped.
pub fn read(
    package: &Package,
    flags: &Flags,
    problem: &Problem,
    all_validators_run: bool,
) -> Result<Vec<ValidatorTest>> {
    let has_outputs = problem.task.partner().is_none()
        && !matches!(&problem.task, Task::Batch(batch) if batch.passes > 1);
    let samples = problem.cases.iter().filter(|case| case.is_sample);
    let samples = samples.filter(|case| case.input.with_extension("out").is_file()).cloned();
    let mut tests = Vec::new();
    for case in samples.chain(data::read(package, flags, &FOLDERS)?.into_cases()) {
        let folder = case.name.split('/').next().unwrap_or_default();
        let output = (!folder.contains("input")).then(|| case.input.with_extension("out"));
        let lacking =
            output.iter().flat_map(|output| [output, &case.answer]).find(|own| !own.exists());
        if output.is_none() && !all_validators_run {
            package
                .note(format!("data/{folder} is not tried, as not every input validator is run"));
        } else if output.is_some() && !has_outputs {
            package.note(format!(
                "the .out files of data/{folder} are not tried, as this problem's validator judges no lone output"
            ));
        } else if let Some(lacking) = lacking.filter(|_| !case.is_sample) {
            refuse!(
                "{} is missing: a case in data/{folder} needs a .in, a .ans and a .out",
                lacking.display()
            );
        } else {
            tests.push(ValidatorTest { is_valid: !folder.starts_with("invalid"), output, case });
        }
    }
    Ok(tests)
}
