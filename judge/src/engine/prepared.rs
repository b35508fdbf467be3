//! A problem that is ready for submissions. It is an owned value, which threads may share.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Engine, Work};
use crate::build::{Built, Program, must_compile};
use crate::cache::Key;
use crate::error::Result;
use crate::execute::Executor;
use crate::formats::LoadedProblem;
use crate::language::Source;

pub struct PreparedProblem {
    executor: Executor,
    /// The program of the problem's `ScoreTree`.
    pub(super) aggregator: Option<Arc<Program>>,
    pub engine: Engine,
}

impl Deref for PreparedProblem {
    type Target = Executor;

    fn deref(&self) -> &Executor {
        &self.executor
    }
}

impl Work {
    /// Makes the tests and derives the time limit that the problem leaves out, and builds its
    /// checker and interactor.
    pub fn prepare(&self, mut problem: LoadedProblem) -> Result<Arc<PreparedProblem>> {
        self.make_test_data(&mut problem)?;
        self.derive_time_limit(&mut problem)?;
        self.job(|| PreparedProblem::new(&self.engine, problem))
    }
}

impl PreparedProblem {
    /// Takes the time limit as it stands.
    pub fn new(engine: &Engine, problem: LoadedProblem) -> Result<Arc<Self>> {
        let program = problem.score_tree.as_ref().and_then(|tree| tree.program.as_ref());
        let build = |path: &PathBuf| engine.builder.build_jury(path, &problem, "grader");
        let aggregator = program.map(build).transpose()?;
        let executor = Executor::new(&engine.builder, problem)?;
        Ok(Arc::new(Self { executor, aggregator, engine: engine.clone() }))
    }

    /// The keys of the setter's programs that take part in judging.
    pub(super) fn jury_keys(&self) -> Vec<Key> {
        self.jury_programs().map(|program| program.key).collect()
    }

    /// Builds a solution by the problem's rules, with the files that the problem adds.
    pub fn build(&self, source: &Source) -> Result<Built> {
        let admitted = self.problem.admit(source)?;
        let build = |source: &Source| {
            // Before the compile, whose errors could quote an expected output.
            let toolchain = self.engine.builder.toolchain(&source.language)?;
            self.engine.require_hidden(&self.problem.cases_folder, &toolchain.readable)?;
            self.engine.builder.build(source)
        };
        admitted.map_or_else(
            |why| Ok(Err(why)),
            |joined| {
                let built = build(&joined)?;
                self.require_sound_graders(source, built.as_ref().err().map(String::as_str))?;
                Ok(built)
            },
        )
    }

    pub fn build_reference(&self) -> Result<Arc<Program>> {
        let path = self.problem.require_reference()?;
        let source = self.problem.solution(path)?;
        must_compile(self.build(&source)?, "reference", path)
    }
}
