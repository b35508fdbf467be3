//! A problem with the setter's programs built, ready for submissions. Threads may share it.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Engine, Work};
use crate::build::{Built, Program, must_compile};
use crate::error::Result;
use crate::execute::Executor;
use crate::language::Source;
use crate::model::{ProblemSummary, Task};
use crate::problem::{Draft, Problem};

pub struct PreparedProblem {
    pub problem: Arc<Problem>,
    pub summary: ProblemSummary,
    pub executor: Executor,
    pub(super) scorer: Option<Arc<Program>>,
    pub engine: Arc<Engine>,
}

impl Work {
    /// Completes the draft, and builds the problem's checker and interactor.
    pub fn prepare(&self, draft: Draft) -> Result<Arc<PreparedProblem>> {
        let problem = self.complete(draft)?;
        self.job(|| PreparedProblem::new(&self.engine, problem))
    }
}

impl PreparedProblem {
    pub fn new(engine: &Arc<Engine>, problem: Problem) -> Result<Arc<Self>> {
        let scorer = problem.score_tree.as_ref().and_then(|tree| tree.scorer.as_ref());
        let build = |path: &PathBuf| engine.builder.build_jury(path, &problem, "grader");
        let (scorer, summary) = (scorer.map(build).transpose()?, problem.summary());
        let problem = Arc::new(problem);
        let executor = Executor::new(&engine.builder, problem.clone())?;
        Ok(Arc::new(Self { problem, summary, executor, scorer, engine: engine.clone() }))
    }

    /// Builds a solution by the problem's rules, with the files that the problem adds.
    pub fn build(&self, source: &Source) -> Result<Built> {
        self.build_as(source, false)
    }

    /// With `will_run`, the program may not be `is_checked`, if its first case can show that its
    /// syntax is right.
    pub(super) fn build_as(&self, source: &Source, will_run: bool) -> Result<Built> {
        let runs_the_source = match self.problem.task {
            Task::Batch(_) => source.entry.is_none() && !self.executor.is_random(),
            Task::Function(_) | Task::UnitTests(_) => true,
            _ => false,
        };
        let skips_check = will_run
            && source.language.commands.only_checks
            && runs_the_source
            && self.problem.graders_of(source)?.is_empty();
        let admitted = match self.problem.admit(source)? {
            Ok(admitted) => admitted,
            Err(why) => return Ok(Err(why)),
        };
        // Before the compile, whose errors could quote an expected output.
        let toolchain = self.engine.builder.toolchain(&admitted.language)?;
        self.engine.require_hidden(&self.problem.cases_folder, &toolchain.readable)?;
        if skips_check && admitted.outputs.is_none() {
            return self.engine.builder.build_unchecked(&admitted, &toolchain);
        }
        let built = self.engine.builder.build(&admitted)?;
        self.require_sound_graders(source, built.as_ref().err().map(String::as_str))?;
        Ok(built)
    }

    pub fn build_reference(&self) -> Result<Arc<Program>> {
        let path = self.problem.require_reference()?;
        let source = self.problem.solution(path)?;
        must_compile(self.build(&source)?, "reference", path)
    }
}
