//! `judge run`: judges submissions on one problem.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Common;
use super::delivery::judge_and_deliver;
use super::watch::watch;
use crate::checker;
use crate::engine::Plan;
use crate::error::{Result, refuse};
use crate::formats::{self, LoadedProblem};
use crate::model::CheckerSpec;
use crate::tools::run::{self, Reader, Sources};
use crate::units::{parse_size_limit, parse_time_limit};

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
    /// CPU time for each case, such as 1s or 500ms [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// Peak memory, such as 64MiB or 6144KB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    memory_limit: Option<u64>,
    /// The most a program may write [default: the problem's, or 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    output_limit: Option<u64>,
    /// How to compare outputs [default: the problem's, or lines]
    #[arg(long, value_name = "NAME", value_parser = checker_names())]
    checker: Option<&'static str>,
    /// The file that programs read, in place of standard input
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// The file that programs write, in place of standard output
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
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

fn checker_names() -> impl TypedValueParser<Value = &'static str> {
    let names = checker::KINDS.iter().filter(|kind| kind.is_built_in()).map(|kind| kind.name);
    PossibleValuesParser::new(names).map(|name| checker::kind(&name).expect("it is listed").name)
}

impl Options {
    /// The target, as the flags change it.
    fn problem(&self) -> Result<LoadedProblem> {
        let mut problem = formats::target(&self.target)?;
        if let Some(time_limit) = self.time_limit {
            (problem.time_limit, problem.time_limit_step) = (time_limit, None);
        }
        problem.memory_limit = self.memory_limit.unwrap_or(problem.memory_limit);
        problem.output_limit = self.output_limit.unwrap_or(problem.output_limit);
        if let Some(kind) = self.checker {
            problem.task.set_checker(CheckerSpec::of(kind));
            problem.cases.iter_mut().for_each(|case| case.options = None);
        }
        let files = problem.task.set_files(self.input_file.as_deref(), self.output_file.as_deref());
        if let Some((key, why)) = files.err().or(problem.misfit()) {
            refuse!("--{}: {why}", key.replace('_', "-"));
        }
        problem.require_cases()?;
        Ok(problem)
    }

    /// The flags that a command must repeat to judge in the same way.
    fn flags(&self, common: &Common) -> Vec<String> {
        let valued = [
            ("-C", common.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned())),
            ("--time-limit", self.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
            ("--memory-limit", self.memory_limit.map(exact_size)),
            ("--output-limit", self.output_limit.map(exact_size)),
            ("--checker", self.checker.map(str::to_owned)),
            ("--input-file", self.input_file.clone()),
            ("--output-file", self.output_file.clone()),
            ("--language", self.language.clone()),
        ];
        let valued = valued
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten();
        valued.chain(self.function.then(|| "--function".into())).collect()
    }
}

fn exact_size(bytes: u64) -> String {
    let units = [(20, "MiB"), (10, "KiB"), (0, "B")];
    let (shift, unit) =
        units.into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift).expect("bytes fit");
    format!("{}{unit}", bytes >> shift)
}
