//! `judge run`: judges submissions on one problem.

use std::path::{Path, PathBuf};

use super::Common;
use super::delivery::judge_and_deliver;
use super::problem_flags::ProblemFlags;
use super::source_flags::SourceFlags;
use super::watch::watch;
use crate::engine::Plan;
use crate::error::{Exit, Result};
use crate::formats;
use crate::problem::Draft;
use crate::tools::run::{self, Sources};
use crate::tools::{Part, SourceReader};

/// Judge submissions on a problem, or on any folder of cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge run joc14 a.cpp
  judge run tests/ a.py --time-limit 1s --checker tokens
  judge run joc14 a.cpp --watch
  judge run joc14 a.cpp --debug --stderr --flags \"-DLOCAL -Wall\"
  judge run joc14 --program src/
  judge run joc14 class/ --csv marks.csv --html report.html")]
pub struct Options {
    /// A problem's ID, a folder of cases, or a Kattis package
    target: String,
    /// The sources to judge; a folder means every source below it
    #[arg(value_name = "SOURCE", required_unless_present = "programs")]
    sources: Vec<PathBuf>,
    /// A folder whose files are one program; may be repeated
    #[arg(long = "program", value_name = "DIR", conflicts_with = "function")]
    programs: Vec<PathBuf>,
    #[command(flatten)]
    changes: ProblemFlags,
    /// Judge only the cases whose names match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// Stop judging a source at its first failing case
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    reading: SourceFlags,
    /// Show the standard error of every case, accepted ones too
    #[arg(long)]
    stderr: bool,
    /// The sources are bare functions, for the problem's drivers to call
    #[arg(long)]
    function: bool,
    /// Judge again whenever a source is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

pub fn run(options: &Options, common: &Common) -> Result<Exit> {
    let draft = options.problem()?;
    let find = || {
        let reader = SourceReader { function: options.function, ..options.reading.reader() };
        let is_report = |file: &Path| common.reports.has(file);
        run::find(&draft.problem, &options.sources, &options.programs, reader, is_report)
    };
    let sources = find()?;
    if !options.watch {
        return judge(options, common, draft, sources);
    }
    // The cases and the limits may have been edited too.
    let again = |sources| judge(options, common, options.problem()?, sources);
    watch(common, sources, find, |sources| sources.content(&draft.problem), again)
}

fn judge(options: &Options, common: &Common, draft: Draft, sources: Sources) -> Result<Exit> {
    let work = common.work()?;
    let plan = Plan { fail_fast: options.fail_fast, shard: common.shard };
    let part = Part { cases: options.cases.clone(), ..Part::default() };
    let mut round = run::round(&work, draft, &part, sources, plan)?;
    round.report.problems[0].flags = options.flags(common);
    judge_and_deliver(common, &work, round)
}

impl Options {
    /// The target, as the flags change it.
    fn problem(&self) -> Result<Draft> {
        let mut draft = formats::target_with(&self.target, self.changes.gives_checker())?;
        self.changes.apply(&mut draft)?;
        draft.problem.shows_stderr = self.stderr;
        draft.require_cases().map(|()| draft)
    }

    /// The flags that a command must repeat to judge in the same way.
    fn flags(&self, common: &Common) -> Vec<String> {
        let folder = common.folder.iter().flat_map(|own| ["-C".into(), own.display().to_string()]);
        let switches = [(self.function, "--function"), (self.stderr, "--stderr")];
        let switches =
            switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.into());
        folder.chain(self.changes.given()).chain(self.reading.given()).chain(switches).collect()
    }
}
