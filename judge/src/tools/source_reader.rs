//! Reads a contestant's source as the command asks: its language, its checks and its flags.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Blame, Error, Result};
use crate::language::{Author, Language, Source};
use crate::problem::Problem;
use crate::units::{show_size, show_time};

#[derive(Default)]
pub struct SourceReader {
    /// In place of the one that its ending tells.
    pub language: Option<String>,
    /// It is a bare function, for the problem's driver to call.
    pub function: bool,
    /// Turns on the language's checks.
    pub debug: bool,
    /// More words for the compiler.
    pub flags: Vec<String>,
}

impl SourceReader {
    pub fn read(&self, path: &Path, problem: &Problem) -> Result<Source> {
        if problem.takes_outputs() {
            return problem.outputs(path).blaming(Error::Submission);
        }
        let language = self.named_language(problem)?;
        let source = Source::read(path, &problem.languages, language, Author::Contestant)
            .blaming(Error::Submission)?;
        self.with_options(if self.function { problem.as_function(source)? } else { source })
    }

    /// A file, or a folder that is one program and so must have one main file.
    pub fn read_program(&self, path: &Path, problem: &Problem) -> Result<Source> {
        let rules = &problem.submission_rules;
        let may_add_main = !rules.graders.is_empty()
            || !rules.included.is_empty()
            || problem.task.calls_submission();
        let source = self.read(path, problem)?;
        if path.is_dir() && !problem.takes_outputs() && !may_add_main {
            source.require_main().blaming(Error::Submission)?;
        }
        Ok(source)
    }

    pub(super) fn named_language<'a>(
        &self,
        problem: &'a Problem,
    ) -> Result<Option<&'a Arc<Language>>> {
        self.language.as_ref().map(|name| problem.languages.named(name)).transpose()
    }

    fn with_options(&self, source: Source) -> Result<Source> {
        Ok(Source { language: source.language.with_options(self.debug, &self.flags)?, ..source })
    }

    /// What `--debug` does to a language and its limits, for the report.
    pub fn note(&self, language: &Language, problem: &Problem) -> Option<String> {
        let name = self.debug.then_some(&language.name)?;
        let plain = problem.languages.named(name).ok()?;
        let variant = plain.with_options(true, &[]).ok()?;
        let Some(checks) = variant.checks() else {
            return Some(format!(
                "--debug changes nothing for {name}, which has no checks to turn on"
            ));
        };
        let (usual, relaxed) = (problem.limits_for(plain), problem.limits_for(&variant));
        let (time, memory) = (show_time(relaxed.cpu), show_size(relaxed.memory));
        Some(match usual == relaxed {
            true => format!("--debug: {name} runs with {checks}"),
            false => format!(
                "--debug: {name} runs with {checks}; its limits are relaxed to {time} and {memory}"
            ),
        })
    }
}
