//! `judge run`: judges submissions on one problem.

use std::path::PathBuf;

use super::Common;
use super::delivery::judge_and_deliver;
use super::problem_flags::ProblemFlags;
use super::watch::watch;
use crate::engine::Plan;
use crate::error::{Result, refuse};
use crate::formats::{self, LoadedProblem};
use crate::tools::run::{self, Reader, Sources};

/// Judge submissions on a problem, or on any folder of cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run joc14 a.cpp
  judge run tests/ a.py --time-limit 1s --checker tokens
  judge run joc14 a.cpp --watch
  judge run joc14 class/ --csv marks.csv --html report.html")]
pub struct Options {
    /// A problem's ID, a folder of cases, or a Kattis package
    target: String,
    /// The sources to judge; a folder means every source below it
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    changes: ProblemFlags,
    /// Judge only the cases whose names match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop judging a source at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// The language of the sources [default: by their endings]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// The sources are bare functions, for the problem's drivers to call
    #[arg(long)]
    function: bool,
    /// Judge again whenever a source is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

pub fn run(options: &Options, common: &Common) -> Result<u8> {
    let problem = options.problem()?;
    let find = |problem: &LoadedProblem| {
        let reader = Reader { language: options.language.clone(), function: options.function };
        run::find(problem, &options.sources, reader, |file| common.reports.has(file))
    };
    let sources = find(&problem)?;
    if !options.watch {
        return judge(options, common, problem, sources);
    }
    if common.shard.is_some() {
        refuse!("--watch cannot go with --shard: a shard is judged once, to be merged");
    }
    watch(
        sources,
        || find(&problem),
        |sources| sources.content(&problem),
        // The cases and the limits may have been edited too.
        |sources| judge(options, common, options.problem()?, sources),
    )
}

fn judge(
    options: &Options,
    common: &Common,
    problem: LoadedProblem,
    sources: Sources,
) -> Result<u8> {
    let work = common.work()?;
    let plan = Plan { fail_fast: options.fail_fast, shard: common.shard };
    let mut round = run::round(&work, problem, &options.cases, sources, plan)?;
    round.report.problems[0].flags = options.flags(common);
    judge_and_deliver(common, &work, round)
}

impl Options {
    /// The target, as the flags change it.
    fn problem(&self) -> Result<LoadedProblem> {
        let mut problem = formats::target(&self.target)?;
        self.changes.apply(&mut problem)?;
        problem.require_cases()?;
        Ok(problem)
    }

    /// The flags that a command must repeat to judge in the same way.
    fn flags(&self, common: &Common) -> Vec<String> {
        let folder = common.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned());
        let (folder, language) = (("-C", folder), ("--language", self.language.clone()));
        let valued = [folder]
            .into_iter()
            .chain(self.changes.given())
            .chain([language])
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten();
        valued.chain(self.function.then(|| "--function".into())).collect()
    }
}
