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
    /// Whether a contestant may see it.
    pub is_sample: bool,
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
    /// If set, `max_points` is what the checker gives the answer, or this if it gives no figure.
    #[serde(skip)]
    pub fallback_points: Option<f64>,
    /// An output that the checker accepts earns all, whatever score it gives.
    pub ignores_score: bool,
    pub score_file: ScoreFile,
    /// The submission is not run: `SubmissionRules::source_checker` reads its files.
    pub reviews_source: bool,
    /// After those of each validator.
    pub validator_args: Vec<String>,
    /// In place of those, by a validator's file name, with or without its ending.
    pub args_by_validator: BTreeMap<String, Vec<String>>,
    /// From a group's name to more arguments. Each validator runs once for each different set.
    pub validator_args_by_group: BTreeMap<String, Vec<String>>,
    /// In place of all those: each run that the case is to get. A validator with none is not run.
    pub validator_runs: Option<Vec<ValidatorRun>>,
    /// The submission's arguments.
    pub args: Vec<String>,
    /// A folder whose files are copied to where the submission runs. Cache keys hold their content
    /// instead.
    #[serde(skip)]
    pub files_folder: Option<PathBuf>,
    /// Any output is right, if the program ends well.
    #[serde(skip)]
    pub is_unchecked: bool,
    /// The result has a `RunOutput`, with up to so many bytes of output. It is never a stored one.
    #[serde(skip)]
    pub kept_output: Option<u64>,
    /// Data files of the submission's own, for its working folder. Its key covers them.
    #[serde(skip)]
    pub submission_files: Arc<BTreeMap<PathBuf, Vec<u8>>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ValidatorRun {
    /// The validator's file name.
    pub validator: String,
    /// The group that asks for the run.
    pub group: Option<String>,
    pub args: Vec<String>,
}

/// What the score means that a checker leaves in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreFile {
    /// Points out of the case's most. On a rejection it is ignored.
    #[default]
    Lenient,
    /// The same, but on a rejection it is the checker's fault, as it is for the next three.
    Bounded,
    /// A share of the case's points.
    Share,
    /// Any number from 0, which must be there.
    Unbounded,
    /// There must be none.
    Forbidden,
    /// Any number. This one holds for a testlib checker's points too.
    Free,
}

impl CaseOptions {
    /// All that bears on a submission's result.
    pub fn without_validation(&self) -> Self {
        Self {
            validator_args: Vec::new(),
            args_by_validator: BTreeMap::new(),
            validator_args_by_group: BTreeMap::new(),
            validator_runs: None,
            ..self.clone()
        }
    }
}

impl Case {
    /// With `answer` absent, the case has none yet.
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        let has_answer = answer.is_some();
        let answer = answer.unwrap_or_else(|| input.with_extension("out"));
        Self {
            name,
            input,
            answer,
            has_input: true,
            has_answer,
            is_sample: false,
            recipe: None,
            options: None,
        }
    }

    /// Drops what is meant for the setter's checker, when another takes its place.
    pub fn forget_checker(&mut self) {
        if let Some(options) = self.options.as_mut().map(Arc::make_mut) {
            (options.checker_args, options.max_points, options.ignores_score) = Default::default();
            (options.score_file, options.fallback_points) = Default::default();
        }
    }

    pub fn reviews_source(&self) -> bool {
        self.options.as_ref().is_some_and(|options| options.reviews_source)
    }

    /// Its options, to change.
    pub fn options_mut(&mut self) -> &mut CaseOptions {
        Arc::make_mut(self.options.get_or_insert_default())
    }

    /// The arguments of each run of a validator on this case, with the group that asks for the run.
    pub fn runs_of(&self, validator: &Validator) -> Vec<(Option<&str>, Vec<String>)> {
        if let Some(listed) = self.options.as_ref().and_then(|own| own.validator_runs.as_ref()) {
            let own = listed.iter().filter(|run| validator.source.ends_with(&run.validator));
            return own.map(|run| (run.group.as_deref(), run.args.clone())).collect();
        }
        if self.reviews_source() {
            return Vec::new();
        }
        let (common, mut runs) = (self.args_of(validator), Vec::new());
        for (group, more) in self.options.iter().flat_map(|own| &own.validator_args_by_group) {
            let args = [&common[..], more].concat();
            if runs.iter().all(|(_, earlier)| *earlier != args) {
                runs.push((Some(group.as_str()).filter(|_| !more.is_empty()), args));
            }
        }
        if runs.is_empty() { vec![(None, common)] } else { runs }
    }

    pub fn is_unchecked(&self) -> bool {
        self.options.as_ref().is_some_and(|options| options.is_unchecked)
    }

    pub fn fallback_points(&self) -> Option<f64> {
        self.options.as_ref()?.fallback_points
    }

    pub fn kept_output(&self) -> Option<u64> {
        self.options.as_ref()?.kept_output
    }

    /// The arguments of a validator on this case, before those of any group.
    pub fn args_of(&self, validator: &Validator) -> Vec<String> {
        let Some(options) = &self.options else { return validator.args.clone() };
        let names = [validator.source.file_name(), validator.source.file_stem()];
        let own = names.iter().find_map(|name| options.args_by_validator.get((*name)?.to_str()?));
        [&validator.args[..], own.unwrap_or(&options.validator_args)].concat()
    }
}
