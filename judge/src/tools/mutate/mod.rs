//! `judge mutate`: measures how many small faults in the reference the cases catch.

mod fates;
mod faults;
mod lexer;
mod new_cases;
mod summary;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::stress::{Budget, Generator, Hunter};
use crate::build::Program;
use crate::engine::{Plan, PreparedProblem, Submission, Validators, Work};
use crate::error::{Error, Result, refuse};
use crate::language::Source;
use crate::model::{Subject, Verdict};
use crate::problem::Draft;
use fates::Fate;
use lexer::Dialect;
pub use new_cases::HuntedCase;
pub use summary::{Mutant, Summary};

/// A mutant's place in the summary, and its program.
type Survivor = (usize, Arc<Program>);

/// How to stress the survivors.
pub struct Hunt {
    /// In place of the problem's.
    pub generator: Option<PathBuf>,
    /// For each survivor, and again for shrinking each find.
    pub time: Duration,
    /// The folder for the new cases.
    pub save: Option<PathBuf>,
}

/// The mutants' fates are worth showing even if the hunt broke down, so its error comes beside them.
pub fn mutate(work: &Work, draft: Draft, hunt: Option<&Hunt>) -> Result<(Summary, Result<()>)> {
    let problem = &draft.problem;
    problem.require_programs("mutate").and_then(|()| draft.require_complete())?;
    let reference = problem.solution(problem.require_reference()?)?;
    let Some(dialect) = Dialect::of(&reference.language) else {
        let (path, language) = (reference.path.display(), &reference.language.name);
        refuse!(
            "the reference {path} is in {language}; only Rust, C, C++ and Python can be mutated"
        );
    };
    let generator =
        hunt.map(|hunt| Generator::choose(problem, hunt.generator.as_deref())).transpose()?;
    let prepared = work.prepare(draft)?;
    let problem = &prepared.problem;
    Validators::build(work, problem)?.require_valid(Subject::Input, &problem.cases)?;
    require_accepted(work, &prepared, &reference)?;
    let hunter = generator.map(|own| Hunter::new(work, &prepared, own)).transpose()?;
    let (mut summary, survivors) = try_mutants(work, &prepared, &reference, dialect)?;
    let hunted = hunt.zip(hunter).map_or(Ok(()), |(hunt, hunter)| {
        hunt.run(work, &prepared, &hunter, &survivors, &mut summary)
    });
    Ok((summary, hunted))
}

/// A case that the reference fails would kill every mutant.
fn require_accepted(
    work: &Work,
    prepared: &Arc<PreparedProblem>,
    reference: &Source,
) -> Result<()> {
    // This also ends the run if the toolchain is at fault, which a result would only record.
    prepared.build_reference()?;
    let submission =
        Submission::of(prepared, reference.path.to_string_lossy().into_owned(), reference.clone());
    let result = work.results(vec![submission], Plan { fail_fast: true, shard: None })?.remove(0);
    if let Some(words) = &result.message {
        refuse!(Toolchain: "the reference {} cannot be run: {words}", result.solution);
    }
    let Some(case) = result.first_failure() else { return Ok(()) };
    let why = format!(
        "the reference {} gets {} on case {}: {}\nit must pass before its mutants mean anything; see `judge check {}`",
        result.solution,
        case.verdict,
        case.name,
        case.with_stderr(),
        prepared.problem.id
    );
    Err(if case.verdict == Verdict::JE { Error::Judge(why) } else { Error::Problem(why) })
}

fn try_mutants(
    work: &Work,
    prepared: &PreparedProblem,
    reference: &Source,
    dialect: Dialect,
) -> Result<(Summary, Vec<Survivor>)> {
    let faults = faults::faults(reference.text(), dialect);
    let (mut mutants, mut survivors) = (Vec::new(), Vec::new());
    for (fault, fate) in faults.iter().zip(fates::fates(work, prepared, reference, &faults)?) {
        let mut mutant = Mutant::of(fault, reference.text());
        match fate {
            Fate::Uncompilable => continue,
            Fate::Killed(case, verdict) => {
                mutant.killed_by = Some(prepared.problem.cases[case].name.clone());
                mutant.verdict = verdict;
            }
            Fate::Survived(program) => survivors.push((mutants.len(), program)),
            Fate::Unjudged(why) => (mutant.verdict, mutant.message) = (Verdict::JE, Some(why)),
        }
        mutants.push(mutant);
    }
    let summary = Summary {
        problem: prepared.problem.id.clone(),
        reference: reference.path.to_string_lossy().into_owned(),
        not_compiled: faults.len() - mutants.len(),
        mutants,
        hunted: None,
        warnings: Vec::new(),
    };
    Ok((summary, survivors))
}

impl Hunt {
    fn run(
        &self,
        work: &Work,
        prepared: &PreparedProblem,
        hunter: &Hunter,
        survivors: &[Survivor],
        summary: &mut Summary,
    ) -> Result<()> {
        let budget = Budget { hunting: self.time, shrinking: self.time };
        let progress = work.stage("hunting survivors", survivors.len());
        let mut found = Vec::new();
        let killers = survivors.iter().map(|(_, program)| {
            new_cases::killer((prepared, hunter, budget), &mut found, program)
                .inspect(|_| progress.advance(1))
        });
        for ((index, _), killer) in survivors.iter().zip(killers.collect::<Result<Vec<_>>>()?) {
            summary.mutants[*index].hunted_by = killer;
        }
        summary.warnings.extend(hunter.warning());
        let mut found = summary.hunted.insert(found).iter_mut();
        self.save.as_ref().map_or(Ok(()), |folder| found.try_for_each(|case| case.save(folder)))
    }
}
