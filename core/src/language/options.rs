//! `--debug` and `--flags`: a variant of a language, for submissions only.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Language;
use crate::error::{Result, refuse};
use crate::spelling::{Size, Time, Words};

/// A header of the judge's own, which `debug.flags` may include.
const HALF_STACK: &str = "judge_half_stack.h";

/// The checks that `--debug` turns on, and how far the limits are relaxed for them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Checks {
    /// What is checked, in a few words for the report.
    checks: String,
    /// More words for the compiler.
    flags: Words,
    /// More words for the runtime, after the first of `run`.
    run_flags: Words,
    /// More environment variables.
    environment: BTreeMap<String, String>,
    /// Multiplies the time limit.
    pub(super) time_factor: Option<f64>,
    /// Added to the time limit.
    extra_time: Time,
    /// Added to the memory limit.
    extra_memory: Size,
    /// How to get the libraries that the checks need.
    install: Option<String>,
}

impl Language {
    /// This language with its checks on and its limits relaxed, if `debug`, and with more `flags` for
    /// its compiler, or for its interpreter if it has only that. With neither, it is the same language.
    pub fn with_options(self: &Arc<Self>, debug: bool, flags: &[String]) -> Result<Arc<Self>> {
        let checks = self.row.debug.as_ref().filter(|_| debug);
        if checks.is_none() && flags.is_empty() {
            return Ok(self.clone());
        }
        let mut variant = Self::clone(self);
        if let Some(checks) = checks {
            variant.turn_on(checks);
        }
        let commands = &mut variant.commands;
        let interprets = commands.run.iter().any(|word| word == "{flags}");
        match &mut commands.compile {
            _ if interprets => add_flags(&mut commands.run, flags),
            Some(compile) => add_flags(compile, flags),
            None if flags.is_empty() => {}
            None => refuse!(
                "{} has no compiler to take `--flags`; put `{{flags}}` in its `run`",
                self.name
            ),
        }
        variant.flags = flags.to_vec();
        Ok(Arc::new(variant))
    }

    /// With more words for the compiler, which a problem asks for.
    pub fn with_flags(&self, flags: &[String]) -> Arc<Self> {
        let mut language = self.clone();
        language.commands.compile.iter_mut().for_each(|compile| add_flags(compile, flags));
        Arc::new(language)
    }

    /// What `--debug` turned on, in words. `None` if it is off, or the language has no checks.
    pub fn checks(&self) -> Option<&str> {
        self.checks.as_deref()
    }

    fn turn_on(&mut self, checks: &Checks) {
        let commands = &mut self.commands;
        if let Some(compile) = &mut commands.compile {
            add_flags(compile, &checks.flags.0);
        }
        if checks.flags.0.iter().any(|flag| flag == HALF_STACK) {
            commands.support_files.insert(HALF_STACK.into(), include_str!("half_stack.h").into());
        }
        commands.run.splice(1..1, checks.run_flags.0.iter().cloned());
        commands.environment.extend(checks.environment.clone());
        // Sanitizers are shared libraries, and need the symbols that a static link strips.
        commands.static_flags.clear();
        let factor = checks.time_factor.unwrap_or(1.0);
        self.time_factor *= factor;
        self.extra_time = self.extra_time.mul_f64(factor) + checks.extra_time.0;
        self.extra_memory += checks.extra_memory.0;
        self.install = checks.install.clone().or(self.install.take());
        self.checks = Some(checks.checks.clone());
    }
}

/// Puts `flags` where the command has `{flags}`, or else at its end. Later flags follow earlier ones.
pub fn add_flags(command: &mut Vec<String>, flags: &[String]) {
    let place = command.iter().position(|word| word == "{flags}").unwrap_or(command.len());
    command.splice(place..place, flags.iter().cloned());
}

#[cfg(test)]
mod tests {
    use super::super::Languages;
    use super::*;

    fn variant(name: &str, debug: bool, flags: &[&str]) -> Arc<Language> {
        let flags: Vec<String> = flags.iter().map(|flag| flag.to_string()).collect();
        Languages::built_in().named(name).unwrap().with_options(debug, &flags).unwrap()
    }

    #[test]
    fn the_users_flags_come_last_but_before_the_sources_of_go() {
        let compile = |language: Arc<Language>| language.commands.compile.clone().unwrap();
        let cpp = compile(variant("cpp", true, &["-O3"]));
        assert_eq!(cpp.iter().rfind(|word| word.starts_with("-O")).unwrap(), "-O3");
        assert!(compile(variant("go", false, &["-a"])).join(" ").ends_with("-a {flags} {sources}"));
        let python = variant("python", false, &["-O"]);
        assert!(python.commands.run.join(" ").ends_with("-O {flags} {source}"));
    }

    #[test]
    fn only_debug_relaxes_the_limits() {
        let (plain, checked) = (variant("c", false, &["-w"]), variant("c", true, &[]));
        assert_eq!((plain.time_factor, plain.extra_memory, plain.checks()), (1.0, 0, None));
        assert!(checked.time_factor > 1.0 && checked.extra_memory > 0);
        assert!(checked.checks().unwrap().contains("sanitizers"));
    }
}
