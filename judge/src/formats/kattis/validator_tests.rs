//! The files with which a package tests its own validators: data/invalid_input, data/invalid_output,
//! data/valid_output, and the `.out` of a sample.

use super::data;
use super::package::Package;
use super::settings::Flags;
use crate::error::{Result, refuse};
use crate::model::ValidatorTest;

/// `all_validators_run` is whether the package has input validators, and none is skipped.
pub fn add(package: &mut Package, flags: &Flags, all_validators_run: bool) -> Result<()> {
    let (own, reader) = (data::read(package, flags, &data::OF_VALIDATORS)?, &mut package.reader);
    let problem = &reader.problem;
    let has_outputs = problem.task.partner().is_none() && problem.task.passes() == 1;
    let samples = problem.cases.iter().filter(|case| case.is_sample);
    let samples = samples.filter(|case| case.input.with_extension("out").is_file()).cloned();
    for case in Vec::from_iter(samples.chain(own.into_cases())) {
        let folder = case.name.split('/').next().unwrap_or_default();
        let output = (!folder.contains("input")).then(|| case.input.with_extension("out"));
        let lacking =
            output.iter().flat_map(|output| [output, &case.answer]).find(|own| !own.exists());
        if output.is_none() && !all_validators_run {
            reader.note(format!("data/{folder} is not tried, as not every input validator is run"));
        } else if output.is_some() && !has_outputs {
            reader.note(format!(
                "the .out files of data/{folder} are not tried, as this problem's validator judges no lone output"
            ));
        } else if let Some(lacking) = lacking.filter(|_| !case.is_sample) {
            refuse!(
                "{} is missing: a case in data/{folder} needs a .in, a .ans and a .out",
                lacking.display()
            );
        } else {
            let is_valid = !folder.starts_with("invalid");
            reader.problem.setter.validator_tests.push(ValidatorTest { is_valid, output, case });
        }
    }
    Ok(())
}
