//! The settings of a folder of test data or of one case, and the arguments that they give to the
//! submission and the validators.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::metadata::Version;
use super::package::{Package, with_constants};
use super::programs::is_grammar;
use crate::checker::kattis_default;
use crate::error::{Context, Result};
use crate::formats::yaml::{self, Form, Node};
use crate::model::{Case, CaseOptions, ValidatorRun};

/// The keys of test_group.yaml, of a case's own file, and of the legacy testdata.yaml. The drafts of
/// 2025-09 held several of them in `scoring` and in `static_validation`.
const KEYS: &str = "args input_validator_args|input_validator_flags answer_validator_args
    output_validator_args|output_validator_flags max_score score_aggregation require_pass scoring
    on_reject grader_flags accept_score reject_score range grading static_validation_score
    static_validator_args static_validation input_visualizer_args output_visualizer_args
    full_feedback hint description";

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
            flags.set_output(written)?;
            flags.common = written.words()?;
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

    /// Reads a settings file, and lays its flags over these.
    pub fn change(&mut self, file: &Path, constants: &HashMap<String, String>) -> Result<Node> {
        let text = with_constants(constants, &yaml::text(file)?)?;
        let settings = yaml::parse(file, &text)?.with_only(KEYS)?;
        if let Some(args) = settings.words_at("args")? {
            self.options.args = args;
        }
        if let Some(written) = settings.given("output_validator_args|output_validator_flags") {
            self.set_output(written)?;
        }
        if let Some(written) = settings.given("input_validator_args|input_validator_flags") {
            self.input = by_validator(written)?;
        }
        if let Some(written) = settings.given("answer_validator_args") {
            self.answer = by_validator(written)?;
        }
        Ok(settings)
    }

    fn set_output(&mut self, written: &Node) -> Result<()> {
        let own = written.get("flags").unwrap_or(written).words()?;
        let args = [self.common.clone(), own].concat();
        if !self.is_custom {
            // In a legacy package, a group's tolerance overrides that of problem.yaml.
            kattis_default::comparison(&args, self.is_legacy).at(written.place())?;
        }
        self.options.checking.args = args;
        Ok(())
    }
}

fn by_validator(written: &Node) -> Result<ByValidator> {
    let named =
        match (written.get("name").and_then(Node::scalar), written.get("flags"), &written.form) {
            (Some(name), Some(flags), _) => vec![(name, flags)],
            (.., Form::Map(map)) => map.iter().map(|(name, args)| (name.as_str(), args)).collect(),
            _ => return Ok([(None, written.words()?)].into()),
        };
    let each = named.into_iter().map(|(name, args)| Ok((Some(name.into()), args.words()?)));
    each.chain([Ok((None, Vec::new()))]).collect()
}
