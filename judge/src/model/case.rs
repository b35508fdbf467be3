//! One test case: where its files are, and how it is judged unlike the rest.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::Validator;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// The expected output, or where `regen` would put it.
    pub answer: PathBuf,
    pub has_input: bool,
    pub has_answer: bool,
    pub recipe: Option<Arc<Recipe>>,
    pub options: Option<Arc<CaseOptions>>,
}

/// How `regen` makes an input.
#[derive(Debug)]
pub struct Recipe {
    pub generator: PathBuf,
    pub args: Vec<String>,
}

/// Where one case is judged unlike the rest of its problem.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseOptions {
    /// After those of the checker or interactor.
    pub checker_args: Vec<String>,
    /// In place of the checker's own.
    pub max_points: Option<f64>,
    /// An output that the checker accepts earns all, whatever score it gives.
    pub ignores_score: bool,
    /// After those of each validator.
    pub validator_args: Vec<String>,
    /// In place of those, by a validator's file name, with or without its ending.
    pub args_by_validator: BTreeMap<String, Vec<String>>,
}

impl Case {
    /// With `answer` absent, the case has none yet.
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        let has_answer = answer.is_some();
        let answer = answer.unwrap_or_else(|| input.with_extension("out"));
        Self { name, input, answer, has_input: true, has_answer, recipe: None, options: None }
    }

    /// All the arguments of a validator on this case.
    pub fn args_of(&self, validator: &Validator) -> Vec<String> {
        let Some(options) = &self.options else { return validator.args.clone() };
        let names = [validator.source.file_name(), validator.source.file_stem()];
        let own = names.iter().find_map(|name| options.args_by_validator.get((*name)?.to_str()?));
        [&validator.args[..], own.unwrap_or(&options.validator_args)].concat()
    }
}
