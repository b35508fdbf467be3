//! The files with which a package tests its own validators: data/invalid_input, data/invalid_answer,
//! data/invalid_output, data/valid_output, and the `.out` of a sample.

use super::data;
use super::package::Package;
use super::settings::Flags;
use crate::error::{Result, refuse};
use crate::model::ValidatorTest;

/// `all_run` is whether the package has validators of inputs, and of answers, with none skipped.
pub fn add(
    package: &mut Package,
    flags: &Flags,
    [inputs_run, answers_run]: [bool; 2],
) -> Result<()> {
    let (own, reader) = (data::read(package, flags, &data::OF_VALIDATORS)?.0, &mut package.reader);
    let problem = &reader.problem;
    let has_outputs = problem.task.partner().is_none() && problem.task.passes() == 1;
    let samples = problem.cases.iter().filter(|case| case.is_sample);
    let samples = samples.filter(|case| case.input.with_extension("out").is_file()).cloned();
    for mut case in Vec::from_iter(samples.chain(own.into_cases())) {
        let folder = case.name.split('/').next().unwrap_or_default().to_owned();
        let is_of_answer = folder == "invalid_answer";
        let ending = if is_of_answer { "ans" } else { "out" };
        let output = (!folder.contains("input")).then(|| case.input.with_extension(ending));
        // Its generator may yet write them.
        let is_unmade = reader.pending.made_in.is_some();
        case.has_answer |= is_unmade && output.is_some();
        let files = output.iter().flat_map(|output| [output, &case.answer]);
        let lacking = files.into_iter().find(|own| !own.exists() && !is_unmade);
        if output.is_none() && !inputs_run {
            reader.note(format!("data/{folder} is not tried, as not every input validator is run"));
        } else if is_of_answer && !answers_run {
            reader
                .note(format!("data/{folder} is not tried, as not every answer validator is run"));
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
            reader.problem.setter.validator_tests.push(ValidatorTest {
                is_valid,
                is_of_answer,
                output,
                case,
            });
        }
    }
    Ok(())
}
