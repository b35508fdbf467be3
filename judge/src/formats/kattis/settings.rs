//! The settings of a folder of test data or of one case, and the arguments that they give to the
//! submission and the validators.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::metadata::{METADATA, Version};
use super::package::Package;
use super::programs::is_grammar;
use super::yaml::{self, Key, Loose, fault};
use crate::checker::kattis_default;
use crate::error::Result;
use crate::model::{Case, CaseOptions, ValidatorRun};

/// The keys of test_group.yaml, of a case's own file, and of the legacy testdata.yaml.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Key<Loose>,
    #[serde(alias = "output_validator_flags")]
    pub output_validator_args: Key<Loose>,
    pub answer_validator_args: Key<Loose>,
    pub max_score: Key<Loose>,
    pub score_aggregation: Key<Loose>,
    pub require_pass: Key<Loose>,
    /// The drafts of 2025-09 held the three keys above in this one.
    pub scoring: Key<Loose>,
    pub on_reject: Key<String>,
    pub grader_flags: Key<Loose>,
    pub accept_score: Key<Loose>,
    pub reject_score: Key<Loose>,
    pub range: Key<Loose>,
    pub grading: Key<String>,
    pub args: Key<Loose>,
    pub static_validation_score: Key<Loose>,
    pub static_validator_args: Key<Loose>,
    /// The drafts held the two keys above in this one.
    pub static_validation: Key<Loose>,
    input_visualizer_args: IgnoredAny,
    output_visualizer_args: IgnoredAny,
    full_feedback: IgnoredAny,
    hint: IgnoredAny,
    description: IgnoredAny,
}

/// Arguments by a validator's name. Those under `None` are for every other.
type ByValidator = BTreeMap<Option<String>, Vec<String>>;

/// The flags in force at one place in the test data.
#[derive(Clone)]
pub struct Flags {
    is_custom: bool,
    is_legacy: bool,
    /// The output validator's, from problem.yaml. They come before a group's.
    common: Vec<String>,
    /// The names of the validators that take no arguments.
    grammars: Vec<String>,
    input: ByValidator,
    answer: ByValidator,
    pub options: CaseOptions,
}

impl Flags {
    pub fn new(package: &Package, is_custom: bool) -> Result<Self> {
        let setter = &package.reader.problem.setter;
        let validators = setter.validators.iter().chain(&setter.answer_validators);
        let grammars = validators.map(|own| &own.source).filter(|own| is_grammar(own));
        let grammars =
            grammars.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
        let is_legacy = package.metadata.version == Version::Legacy;
        let [input, answer] = [(); 2].map(|()| [(None, Vec::new())].into());
        let (common, options) = Default::default();
        let mut flags = Self { is_custom, is_legacy, common, grammars, input, answer, options };
        // Only a scoring problem has a use for a validator's score.
        flags.options.checking.ignores_score = true;
        if let Some(written) = &package.metadata.validator_flags {
            let file = package.reader.root.join(METADATA);
            flags.set_output(&file, written)?;
            flags.common = yaml::words(&file, written)?;
        }
        Ok(flags)
    }

    /// An input validator gets the submission's arguments after its own.
    pub fn applied_to(mut self, case: Case) -> Case {
        self.input.values_mut().for_each(|args| args.extend_from_slice(&self.options.args));
        let [input_runs, answer_runs] = [self.input, self.answer].map(|mut all| {
            all.extend(self.grammars.iter().map(|name| (Some(name.clone()), Vec::new())));
            let run = |(validator, args)| ValidatorRun { validator, group: None, args };
            Some(all.into_iter().map(run).collect())
        });
        Case { input_runs, answer_runs, options: self.options.into(), ..case }
    }

    pub fn change(&mut self, file: &Path, settings: &Settings) -> Result<()> {
        if let Some(written) = &settings.args {
            self.options.args = yaml::words(file, written)?;
        }
        if let Some(written) = &settings.output_validator_args {
            self.set_output(file, written)?;
        }
        if let Some(written) = &settings.input_validator_args {
            self.input = by_validator(file, written)?;
        }
        if let Some(written) = &settings.answer_validator_args {
            self.answer = by_validator(file, written)?;
        }
        Ok(())
    }

    fn set_output(&mut self, file: &Path, written: &Spanned<Loose>) -> Result<()> {
        let own = match written.value.get("flags").and_then(Loose::words) {
            Some(words) => words,
            None => yaml::words(file, written)?,
        };
        let args = [self.common.clone(), own].concat();
        if !self.is_custom {
            // In a legacy package, a group's tolerance overrides that of problem.yaml.
            kattis_default::comparison(&args, self.is_legacy)
                .map_err(|why| fault(file, written, why))?;
        }
        self.options.checking.args = args;
        Ok(())
    }
}

fn by_validator(file: &Path, written: &Spanned<Loose>) -> Result<ByValidator> {
    let mut all: ByValidator = [(None, written.value.words().unwrap_or_default())].into();
    let Loose::Map(map) = &written.value else { return Ok(all) };
    let named = match (map.get("name").and_then(Loose::text), map.get("flags")) {
        (Some(name), Some(flags)) => vec![(name, flags)],
        _ => map.iter().map(|(name, args)| (name.as_str(), args)).collect(),
    };
    for (name, args) in named {
        let cure = "give arguments, or a map from a validator's name to its arguments";
        all.insert(Some(name.into()), args.words().ok_or_else(|| fault(file, written, cure))?);
    }
    Ok(all)
}
