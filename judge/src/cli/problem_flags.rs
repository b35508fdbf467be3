//! The flags that change a problem's limits, checker and files for one command.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::checker;
use crate::error::{Result, refuse};
use crate::formats::LoadedProblem;
use crate::model::CheckerSpec;
use crate::units::{parse_size_limit, parse_time_limit};

#[derive(clap::Args)]
pub struct ProblemFlags {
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
}

impl ProblemFlags {
    pub fn apply(&self, problem: &mut LoadedProblem) -> Result<()> {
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
        Ok(())
    }

    /// Each flag, with its value if it was given.
    pub fn given(&self) -> Vec<(&'static str, Option<String>)> {
        vec![
            ("--time-limit", self.time_limit.map(|time| format!("{}s", time.as_secs_f64()))),
            ("--memory-limit", self.memory_limit.map(exact_size)),
            ("--output-limit", self.output_limit.map(exact_size)),
            ("--checker", self.checker.map(str::to_owned)),
            ("--input-file", self.input_file.clone()),
            ("--output-file", self.output_file.clone()),
        ]
    }
}

fn checker_names() -> impl TypedValueParser<Value = &'static str> {
    let names = checker::KINDS.iter().filter(|kind| kind.is_built_in()).map(|kind| kind.name);
    PossibleValuesParser::new(names).map(|name| checker::kind(&name).expect("it is listed").name)
}

fn exact_size(bytes: u64) -> String {
    let units = [(20, "MiB"), (10, "KiB"), (0, "B")];
    let (shift, unit) =
        units.into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift).expect("bytes fit");
    format!("{}{unit}", bytes >> shift)
}
