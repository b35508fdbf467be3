//! Tells a language's own failures from the contestant's, by running its program that does nothing.

use std::time::Duration;

use super::PreparedProblem;
use crate::build::Program;
use crate::error::Result;
use crate::model::{CaseResult, Verdict};
use crate::units::{KIB, MIB, show_time};

impl PreparedProblem {
    /// Fails if the language's runtime cannot start. Adds advice to each TLE and MLE if even an empty
    /// program breaks the limits.
    pub(super) fn with_faults_of_language(
        &self,
        program: &Program,
        mut results: Vec<CaseResult>,
    ) -> Result<Vec<CaseResult>> {
        let has_runtime = !program.language.commands.run[0].contains('{');
        if has_runtime
            && !results.is_empty()
            && results.iter().all(|own| own.verdict == Verdict::RE)
        {
            self.engine.builder.empty_usage(&program.language)?;
        }
        let is_over = |result: &CaseResult| matches!(result.verdict, Verdict::TLE | Verdict::MLE);
        if results.iter().any(is_over)
            && let Some(advice) = self.hopeless_limits(program)?
        {
            results.iter_mut().filter(|own| is_over(own)).for_each(|own| own.message += &advice);
        }
        Ok(results)
    }

    fn hopeless_limits(&self, program: &Program) -> Result<Option<String>> {
        let (limits, name) = (self.executor.limits(program), &program.language.name);
        if limits.cpu >= Duration::from_secs(1) && limits.memory >= 128 * MIB {
            return Ok(None);
        }
        let Some(usage) = self.engine.builder.empty_usage(&program.language)? else {
            return Ok(None);
        };
        let time = (format!("{} of CPU time", show_time(usage.cpu)), "`extra_time`");
        let memory = (format!("{} KiB", usage.memory / KIB), "`extra_memory`");
        let lacks = [
            (usage.cpu > limits.cpu).then_some(time),
            (usage.memory > limits.memory).then_some(memory),
        ];
        let (needs, keys): (Vec<_>, Vec<_>) = lacks.into_iter().flatten().unzip();
        let (needs, keys) = (needs.join(" and "), keys.join(" and "));
        let advice = format!(
            "; even an empty {name} program takes {needs}: set {keys} under [languages.{name}] in problems.toml"
        );
        Ok((!keys.is_empty()).then_some(advice))
    }
}
