//! The arguments of a case's validators.

use std::collections::BTreeMap;
use std::path::Path;

use serde_saphyr::Spanned;

use super::data::Settings;
use super::programs::is_grammar;
use super::yaml::{self, Loose, fault};
use super::{METADATA, Package, Version};
use crate::checker::kattis_default;
use crate::error::Result;
use crate::model::{CaseOptions, Validator};

/// The flags in force at one place in the test data.
#[derive(Clone)]
pub struct Flags {
    is_custom: bool,
    /// Those of problem.yaml, which come before a group's.
    common: Vec<String>,
    /// The names of the input validators that take no arguments.
    grammars: Vec<String>,
    pub options: CaseOptions,
}

impl Flags {
    pub fn new(package: &Package, is_custom: bool, validators: &[Validator]) -> Result<Self> {
        let grammars = validators.iter().map(|own| &own.source).filter(|own| is_grammar(own));
        let grammars = grammars.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let grammars = grammars.collect();
        // Only a scoring problem has a use for a validator's score.
        let options = CaseOptions { ignores_score: true, ..CaseOptions::default() };
        let mut flags = Self { is_custom, common: Vec::new(), grammars, options };
        if let Some(written) = &package.metadata.validator_flags {
            let file = package.root.join(METADATA);
            flags.set_output(package, &file, written)?;
            flags.common = yaml::words(&file, written)?;
        }
        Ok(flags)
    }

    /// The options of one case. An input validator gets the submission's arguments after its own.
    pub fn finish(self) -> CaseOptions {
        let mut options = self.options;
        let lists = options.args_by_validator.values_mut().chain([&mut options.validator_args]);
        lists.for_each(|list| list.extend(options.args.iter().cloned()));
        options.args_by_validator.extend(self.grammars.into_iter().map(|name| (name, Vec::new())));
        options
    }

    pub fn change(&mut self, package: &Package, file: &Path, settings: &Settings) -> Result<()> {
        if let Some(written) = &settings.args {
            self.options.args = yaml::words(file, written)?;
        }
        if let Some(written) = &settings.output_validator_args {
            self.set_output(package, file, written)?;
        }
        let Some(written) = &settings.input_validator_args else { return Ok(()) };
        let wrong = || {
            fault(
                file,
                written,
                "give arguments, or a map from a validator's name to its arguments",
            )
        };
        self.options.validator_args = written.value.words().unwrap_or_default();
        self.options.args_by_validator = match &written.value {
            Loose::Map(map) => match (map.get("name").and_then(Loose::text), map.get("flags")) {
                (Some(name), Some(flags)) => {
                    [(name.to_owned(), flags.words().ok_or_else(wrong)?)].into()
                }
                _ => (map.iter().map(|(name, args)| Some((name.clone(), args.words()?))))
                    .collect::<Option<_>>()
                    .ok_or_else(wrong)?,
            },
            _ => BTreeMap::new(),
        };
        Ok(())
    }

    fn set_output(
        &mut self,
        package: &Package,
        file: &Path,
        written: &Spanned<Loose>,
    ) -> Result<()> {
        let own = match written.value.get("flags").and_then(Loose::words) {
            Some(words) => words,
            None => yaml::words(file, written)?,
        };
        let args = [self.common.clone(), own].concat();
        if !self.is_custom {
            // In a legacy package, a group's tolerance overrides that of problem.yaml.
            kattis_default::comparison(&args, package.metadata.version == Version::Legacy)
                .map_err(|why| fault(file, written, why))?;
        }
        self.options.checker_args = args;
        Ok(())
    }
}
