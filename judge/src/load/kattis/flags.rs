//! The arguments of a case's validators, and what they mean to the default output validator.

use std::collections::BTreeMap;
use std::path::Path;

use serde_saphyr::Spanned;

use super::data::Settings;
use super::yaml::{self, Loose, fault};
use super::{METADATA, Package, Version};
use crate::checker::text::{Comparison, TokenRules};
use crate::error::{Result, suggest};
use crate::problem::CaseOptions;

const KNOWN: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// The flags in force at one place in the test data.
#[derive(Clone)]
pub struct Flags {
    is_custom: bool,
    /// Those of problem.yaml, which come before a group's.
    common: Vec<String>,
    pub options: CaseOptions,
}

impl Flags {
    pub fn new(package: &Package, is_custom: bool) -> Result<Self> {
        let mut flags = Self { is_custom, common: Vec::new(), options: CaseOptions::default() };
        if let Some(written) = &package.metadata.validator_flags {
            let file = package.root.join(METADATA);
            flags.set_output(package, &file, written)?;
            flags.common = yaml::words(&file, written)?;
        }
        Ok(flags)
    }

    pub fn change(&mut self, package: &Package, file: &Path, settings: &Settings) -> Result<()> {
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
        if self.is_custom {
            self.options.checker_args = args;
        } else {
            let rules = comparison(&args, package.metadata.version);
            self.options.comparison = Some(rules.map_err(|why| fault(file, written, why))?);
        }
        Ok(())
    }
}

/// How the default output validator compares, given these arguments.
pub fn comparison(args: &[String], version: Version) -> Result<Comparison, String> {
    let mut rules = TokenRules { ignore_case: true, ..TokenRules::default() };
    let mut args = args.iter();
    while let Some(flag) = args.next() {
        let (absolute, relative) = (&mut rules.absolute_tolerance, &mut rules.relative_tolerance);
        let tolerances = match flag.as_str() {
            "case_sensitive" => {
                rules.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                rules.same_spacing = true;
                continue;
            }
            "float_tolerance" => vec![absolute, relative],
            "float_absolute_tolerance" => vec![absolute],
            "float_relative_tolerance" => vec![relative],
            _ => {
                let advice = suggest(flag, KNOWN);
                return Err(format!("the default output validator has no flag `{flag}`; {advice}"));
            }
        };
        let number = args.next().and_then(|number| number.parse::<f64>().ok());
        let number = number
            .filter(|number| number.is_finite() && *number >= 0.0)
            .ok_or_else(|| format!("`{flag}` needs a number after it, such as `1e-6`"))?;
        for tolerance in tolerances {
            // In a legacy package, a group's tolerance overrides that of problem.yaml.
            if tolerance.replace(number).is_some() && version != Version::Legacy {
                return Err(format!("`{flag}` sets a tolerance a second time; remove one"));
            }
        }
    }
    Ok(Comparison::Tokens(rules))
}
