//! `judge run`: judges submissions on one problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::{deliver, is_report};
use super::watch::watch;
use crate::cache::Key;
use crate::cli::Common;
use crate::error::{Error, Result, refuse};
use crate::execute::Bench;
use crate::file::all_below;
use crate::lab::Lab;
use crate::language::{Author, Source};
use crate::load::schema::CheckerKind;
use crate::load::{self, Selection};
use crate::pipeline::{self, Entry, Plan};
use crate::printable::printable;
use crate::problem::{Checker, Problem};
use crate::report::{Purpose, Report};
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
    #[arg(long, value_name = "NAME", value_enum)]
    checker: Option<BuiltInChecker>,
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

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum BuiltInChecker {
    Lines,
    Exact,
    Tokens,
    Float,
    Spots,
}

pub fn run(options: &Options, common: &Common) -> Result<u8> {
    let problem = options.problem()?;
    let submissions = options.submissions(&problem, common)?;
    if !options.watch {
        return judge(options, common, problem, submissions);
    }
    if common.shard.is_some() {
        refuse!("--watch cannot go with --shard: a shard is judged once, to be merged");
    }
    watch(
        submissions,
        || options.submissions(&problem, common),
        |submissions| Key::of(&submissions.iter().map(Submission::content).collect::<Vec<_>>()),
        // The cases and the limits may have been edited too.
        |submissions| judge(options, common, options.problem()?, submissions),
    )
}

fn judge(
    options: &Options,
    common: &Common,
    mut problem: Problem,
    submissions: Vec<Submission>,
) -> Result<u8> {
    let lab = Lab::open(common.settings())?;
    if options.time_limit.is_none() {
        pipeline::derive_time_limit(&lab, &mut problem)?;
    }
    let bench = Bench::new(&lab, &problem)?;
    let entry = |Submission { label, source, is_one_of_a_class }| Entry {
        bench: &bench,
        label,
        source,
        expectation: None,
        is_one_of_a_class,
    };
    let entries: Vec<Entry> = submissions.into_iter().map(entry).collect();
    let plan = Plan { fail_fast: options.fail_fast, shard: common.shard };
    let summary = super::plan::summarise(&entries, plan)?;
    let results = pipeline::judge(&lab, &entries, plan)?;
    let problems = std::slice::from_ref(&problem);
    let mut report = Report::new(Purpose::Run, lab.sandbox.tier(), problems, results, plan.shard);
    report.plan = summary;
    report.class = entries.iter().any(|entry| entry.is_one_of_a_class);
    report.problems[0].flags = options.flags(common);
    deliver(common, &report)
}

struct Submission {
    label: String,
    source: Result<Source, String>,
    is_one_of_a_class: bool,
}

impl Submission {
    fn new(path: &Path, source: Result<Source>, is_one_of_a_class: bool) -> Self {
        // Escapes keep apart two names that differ only in bytes that are not UTF-8.
        let escaped = || printable(path.as_os_str().as_encoded_bytes());
        let label = path.to_str().map_or_else(escaped, str::to_owned);
        Self { label, source: source.map_err(|error| error.to_string()), is_one_of_a_class }
    }

    fn content(&self) -> (&str, Option<Key>) {
        (&self.label, self.source.as_ref().ok().map(Source::key))
    }
}

impl Options {
    /// The target, as the flags change it.
    fn problem(&self) -> Result<Problem> {
        let mut problem = load::target(&self.target)?;
        problem.time_limit = self.time_limit.unwrap_or(problem.time_limit);
        problem.memory_limit = self.memory_limit.unwrap_or(problem.memory_limit);
        problem.output_limit = self.output_limit.unwrap_or(problem.output_limit);
        problem.input_file = self.input_file.clone().or(problem.input_file);
        problem.output_file = self.output_file.clone().or(problem.output_file);
        if let Some(checker) = self.checker {
            problem.checker =
                Some(checker.kind().comparison(None).map_or(Checker::Spots, Checker::Text));
            problem.cases.iter_mut().for_each(|case| case.options = None);
        }
        if let Some((key, why)) = problem.misfit() {
            refuse!("--{}: {why}", key.replace('_', "-"));
        }
        problem.require_cases()?;
        if !self.cases.is_empty() {
            let example = problem.cases[0].name.clone();
            Selection::new(&self.cases).map_err(Error::Usage)?.narrow(&mut problem);
            if problem.cases.is_empty() {
                refuse!(
                    "no case of {} matches `{}`; cases have names like `{example}`",
                    problem.id,
                    self.cases.join("`, `")
                );
            }
        }
        problem.require_complete()?;
        Ok(problem)
    }

    /// A file that was named must be a source. One found in a folder gets its own row if it is not.
    fn submissions(&self, problem: &Problem, common: &Common) -> Result<Vec<Submission>> {
        if let Some(name) = &self.language {
            problem.languages.named(name)?;
        }
        let mut submissions = Vec::new();
        for path in &self.sources {
            if !path.is_dir() {
                submissions.push(Submission::new(path, Ok(self.source(path, problem)?), false));
                continue;
            }
            let mut files = all_below(path)?;
            files.retain(|file| !problem.languages.is_header(file) && !is_report(common, file));
            if files.is_empty() {
                refuse!("the folder {} holds no sources", path.display());
            }
            let found = |file: &PathBuf| Submission::new(file, self.source(file, problem), true);
            submissions.extend(files.iter().map(found));
        }
        Ok(submissions)
    }

    fn source(&self, path: &Path, problem: &Problem) -> Result<Source> {
        let language =
            self.language.as_ref().map(|name| problem.languages.named(name)).transpose()?;
        let source = Source::read(path, &problem.languages, language, Author::Contestant)?;
        if !self.function {
            return Ok(source);
        }
        let (id, language) = (&problem.id, &source.language.name);
        match problem.drivers.get(language) {
            Some(driver) => source.wrapped_in(driver),
            None => refuse!(
                "{id} has no driver for a function in {language}; add one under [problems.{id}.drivers], or leave out --function"
            ),
        }
    }

    /// The flags that a command must repeat to judge in the same way.
    fn flags(&self, common: &Common) -> Vec<String> {
        let valued = [
            ("-C", common.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned())),
            ("--time-limit", self.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
            ("--memory-limit", self.memory_limit.map(exact_size)),
            ("--output-limit", self.output_limit.map(exact_size)),
            ("--checker", self.checker.map(|checker| format!("{checker:?}").to_lowercase())),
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

impl BuiltInChecker {
    fn kind(self) -> CheckerKind {
        match self {
            Self::Lines => CheckerKind::Lines,
            Self::Exact => CheckerKind::Exact,
            Self::Tokens => CheckerKind::Tokens,
            Self::Float => CheckerKind::Float,
            Self::Spots => CheckerKind::Spots,
        }
    }
}
