//! `judge mutate`: measures how many small faults in the reference the cases catch.

mod cull;
mod faults;
mod lexer;
mod offers;
mod summary;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::output::print;
use super::stress::hunt::{Budget, Hunter, choose_generator};
use super::stress::referee::with_stderr;
use crate::build::Program;
use crate::cli::Common;
use crate::error::{Error, Result, refuse};
use crate::execute::Bench;
use crate::lab::Lab;
use crate::language::{Author, Source};
use crate::load;
use crate::model::Verdict;
use crate::pipeline::{self, Entry, Plan, Validators};
use crate::progress::Progress;
use crate::report::FORMAT_VERSION;
use crate::units::parse_time_limit;
use cull::Fate;
use lexer::Dialect;
use summary::{Mutant, Summary};

/// Measure how many small faults in the reference the cases catch
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge mutate joc14
  judge mutate joc14 --hunt --save testdata/joc14

A survivor leaves the exit code 0, as some faults change no output.")]
pub struct Options {
    /// The problem, whose reference is in Rust, C, C++ or Python
    id: String,
    /// Stress each survivor, and offer the inputs that kill them as new cases
    #[arg(long)]
    hunt: bool,
    /// The generator to hunt with [default: the problem's]
    #[arg(long, value_name = "FILE", requires = "hunt")]
    generator: Option<PathBuf>,
    /// How long to hunt each survivor, and the longest to shrink each find
    #[arg(long, value_name = "N", default_value = "3", value_parser = parse_time_limit, requires = "hunt")]
    seconds: Duration,
    /// Write the new cases into this folder; no file is overwritten
    #[arg(long, value_name = "DIR", requires = "hunt")]
    save: Option<PathBuf>,
}

/// A mutant's place in the summary, and its program.
type Survivor = (usize, Arc<Program>);

pub fn mutate(options: &Options, common: &Common) -> Result<u8> {
    let mut problem = load::target(&options.id)?;
    problem.require_complete()?;
    let reference =
        Source::read(problem.require_reference()?, &problem.languages, None, Author::Setter)?;
    let Some(dialect) = Dialect::of(&reference.language) else {
        let (path, language) = (reference.path.display(), &reference.language.name);
        refuse!(
            "the reference {path} is in {language}; only Rust, C, C++ and Python can be mutated"
        );
    };
    let generator = options.hunt.then(|| choose_generator(&problem, options.generator.as_deref()));
    let generator = generator.transpose()?;
    let lab = Lab::open(common.settings())?;
    pipeline::derive_time_limit(&lab, &mut problem)?;
    let bench = Bench::new(&lab, &problem)?;
    Validators::build(&lab, &problem)?.require_valid_inputs(&problem.cases)?;
    require_accepted(&bench, &reference)?;
    let hunter = generator.map(|path| Hunter::new(&bench, &path)).transpose()?;
    let (mut summary, survivors) = try_mutants(&bench, &reference, dialect)?;
    let hunted =
        hunter.map_or(Ok(()), |hunter| options.hunt(&bench, &hunter, &survivors, &mut summary));
    // The mutants' fates are worth showing even if the hunt broke down.
    print(common, &summary, |out| summary.write(out))?;
    hunted?;
    Ok(if summary.mutants.iter().any(|mutant| mutant.verdict == Verdict::JE) { 3 } else { 0 })
}

/// A case that the reference fails would kill every mutant.
fn require_accepted(bench: &Bench, reference: &Source) -> Result<()> {
    let label = reference.path.to_string_lossy().into_owned();
    let source = Ok(reference.clone());
    let entry = Entry { bench, label, source, expectation: None, is_one_of_a_class: false };
    let result =
        pipeline::judge(bench.lab, &[entry], Plan { fail_fast: true, shard: None })?.remove(0);
    if let Some(words) = &result.message {
        refuse!("the reference {} does not compile:\n{words}", result.solution);
    }
    let Some(case) = result.first_failure() else { return Ok(()) };
    let why = format!(
        "the reference {} gets {} on case {}: {}\nit must pass before its mutants mean anything; see `judge check {}`",
        result.solution,
        case.verdict,
        case.name,
        with_stderr(case),
        bench.problem.id
    );
    Err(if case.verdict == Verdict::JE { Error::Judge(why) } else { Error::Usage(why) })
}

fn try_mutants(
    bench: &Bench,
    reference: &Source,
    dialect: Dialect,
) -> Result<(Summary, Vec<Survivor>)> {
    let faults = faults::faults(reference.text(), dialect);
    let (mut mutants, mut survivors) = (Vec::new(), Vec::new());
    for (fault, fate) in faults.iter().zip(cull::fates(bench, reference, &faults)?) {
        let mut mutant = Mutant::of(fault, reference.text());
        match fate {
            Fate::Uncompilable => continue,
            Fate::Killed(case, verdict) => {
                mutant.killed_by = Some(bench.problem.cases[case].name.clone());
                mutant.verdict = verdict;
            }
            Fate::Survived(program) => survivors.push((mutants.len(), program)),
            Fate::Unjudged(why) => (mutant.verdict, mutant.message) = (Verdict::JE, Some(why)),
        }
        mutants.push(mutant);
    }
    let summary = Summary {
        version: FORMAT_VERSION,
        problem: bench.problem.id.clone(),
        reference: reference.path.to_string_lossy().into_owned(),
        not_compiled: faults.len() - mutants.len(),
        mutants,
        hunted: None,
        warnings: Vec::new(),
    };
    Ok((summary, survivors))
}

impl Options {
    fn hunt(
        &self,
        bench: &Bench,
        hunter: &Hunter,
        survivors: &[Survivor],
        summary: &mut Summary,
    ) -> Result<()> {
        let budget = Budget { hunting: self.seconds, shrinking: self.seconds };
        let progress = Progress::start("hunting survivors", survivors.len());
        let mut offers = Vec::new();
        let killers = survivors.iter().map(|(_, program)| {
            offers::killer((bench, hunter, budget), &mut offers, program)
                .inspect(|_| progress.advance())
        });
        for ((index, _), killer) in survivors.iter().zip(killers.collect::<Result<Vec<_>>>()?) {
            summary.mutants[*index].hunted_by = killer;
        }
        summary.warnings.extend(hunter.warning());
        let mut offers = summary.hunted.insert(offers).iter_mut();
        self.save.as_ref().map_or(Ok(()), |folder| offers.try_for_each(|offer| offer.save(folder)))
    }
}
