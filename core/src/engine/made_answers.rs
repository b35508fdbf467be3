//! Makes the answers that a package leaves to its solutions. They are kept in the cache.

use std::fs::File;
use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use super::{PreparedProblem, Work};
use crate::build::must_compile;
use crate::cache::Key;
use crate::error::{Context, Error, Result};
use crate::model::{Answerer, Case, Task, Verdict};
use crate::problem::Problem;
use crate::units::GIB;

/// The solution that is to make a case's answer, if any is.
pub(super) fn solution_for<'a>(
    problem: &'a Problem,
    case: &'a Case,
) -> Result<Option<&'a PathBuf>> {
    match &case.answerer {
        _ if case.has_answer => Ok(None),
        Answerer::Reference => problem.require_reference().map(Some),
        Answerer::Solution(path) => Ok(Some(path)),
        Answerer::Generator | Answerer::Empty | Answerer::Nobody => Ok(None),
    }
}

impl Work {
    /// Writes each where its case says. The solutions run in `task`.
    pub(super) fn make_answers(&self, problem: &Problem, task: Task) -> Result<()> {
        // Cases that link to one another have one file.
        let mut wanted = IndexMap::new();
        for case in &problem.cases {
            if let Some(solution) = solution_for(problem, case)? {
                wanted.entry(&case.answer).or_insert((case, solution));
            }
        }
        if wanted.is_empty() {
            return Ok(());
        }
        // An answer must not depend on this machine's speed, nor on a limit given as a flag.
        let lenient = Problem {
            time_limit: problem.setter.generator_time().max(problem.time_limit * 2),
            memory_limit: problem.memory_limit.max(2 * GIB),
            output_limit: GIB,
            task,
            ..problem.clone()
        };
        let engine = &self.engine;
        let prepared = self.job(|| PreparedProblem::new(engine, lenient))?;
        let paths: IndexSet<&PathBuf> = wanted.values().map(|(_, solution)| *solution).collect();
        let build = |path: &&PathBuf| {
            must_compile(prepared.build(&problem.solution(path)?)?, "reference", path)
        };
        let programs = self.each("", &Vec::from_iter(paths.iter().copied()), build)?;
        // Only in a dialogue does the jury have a part in the answer.
        let task = &prepared.problem.task;
        let jury = task.partner().map(|_| prepared.jury_keys());
        self.each("making answers", &Vec::from_iter(wanted.into_values()), |(case, solution)| {
            let solution = &programs[paths.get_index_of(solution).expect("listed above")];
            let (open, answer) = (case.open()?, &case.answer);
            let input = (engine.digests.at(&case.input)?, &case.options.args);
            let key = Key::of(&("made answer", solution.key, &jury, task, input));
            if let Some(made) = engine.made_before(key) {
                return std::fs::write(answer, made).writing(answer);
            }
            let made = prepared.executor.trial(solution, &open).answer()?.map_err(|failed| {
                let (path, verdict) = (solution.path.display(), failed.verdict);
                let (name, why) = (&case.name, failed.with_stderr());
                let why = format!(
                    "{path}, which is to make the answers, gets {verdict} on case {name}: {why}"
                );
                if verdict == Verdict::JE { Error::Judge(why) } else { Error::Submission(why) }
            })?;
            engine.cache.store_bytes(key, File::open(&made).trying_to("read an answer")?);
            made.persist(answer).writing(answer)
        })?;
        Ok(())
    }
}
