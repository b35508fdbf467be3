//! `judge check`: validates the inputs, and holds each solution to what is declared of it.

mod strays;
mod twins;

use std::path::PathBuf;

use super::output::deliver;
use crate::cli::Common;
use crate::error::Result;
use crate::execute::Bench;
use crate::lab::Lab;
use crate::language::{Author, Source};
use crate::load;
use crate::pipeline::{self, Entry, Plan, Validators};
use crate::report::{Purpose, Report};

/// Check that the inputs are valid and that each solution gets its declared verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge check joc14 leaper")]
pub struct Options {
    /// The problems to check [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
}

pub fn check(options: &Options, common: &Common) -> Result<u8> {
    let mut problems = load::problems(&options.ids)?;
    for problem in &problems {
        problem.require_complete()?;
        problem.require_checkable()?;
    }
    let lab = Lab::open(common.settings())?;
    problems.iter_mut().try_for_each(|problem| pipeline::derive_time_limit(&lab, problem))?;
    for problem in &mut problems {
        problem.warnings.extend(twins::warnings(&lab, problem)?);
    }
    let strays = strays::warnings(&problems)?;
    problems[0].warnings.extend(strays);
    let prepared = lab.each("compiling", &problems, |problem| {
        Ok((Bench::new(&lab, problem)?, Validators::build(&lab, problem)?))
    })?;
    let mut entries = Vec::new();
    for (bench, validators) in &prepared {
        for solution in &bench.problem.solutions {
            let source =
                Ok(Source::read(&solution.source, &bench.problem.languages, None, Author::Setter)?);
            let (label, expectation) = (solution.label.clone(), Some(solution.expectation.clone()));
            entries.push(Entry { bench, label, source, expectation, is_one_of_a_class: false });
        }
        validators.require_valid_inputs(&bench.problem.cases)?;
    }
    let plan = Plan { fail_fast: false, shard: common.shard };
    let summary = super::plan::summarise(&entries, plan)?;
    let results = pipeline::judge(&lab, &entries, plan)?;
    let mut report =
        Report::new(Purpose::Check, lab.sandbox.tier(), &problems, results, plan.shard);
    for (summary, problem) in report.problems.iter_mut().zip(&problems) {
        let home: PathBuf =
            common.folder.iter().chain([&problem.home]).flat_map(|path| path.iter()).collect();
        if !home.as_os_str().is_empty() {
            summary.flags = vec!["-C".into(), home.to_string_lossy().into_owned()];
        }
    }
    deliver(common, &Report { plan: summary, ..report })
}

/// Keeps a flood of like warnings from burying the results. `rest` words the count left out.
fn first_few(
    mut warnings: impl Iterator<Item = String>,
    rest: impl Fn(usize) -> String,
) -> Vec<String> {
    let mut shown: Vec<String> = warnings.by_ref().take(10).collect();
    shown.extend(Some(warnings.count()).filter(|more| *more > 0).map(rest));
    shown
}
