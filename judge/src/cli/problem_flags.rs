//! The flags that change a problem's limits, checker and files for one command.

use std::ffi::OsStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::checker;
use crate::error::{Result, refuse};
use crate::model::{CheckerSpec, Protocol};
use crate::problem::Draft;
use crate::units::{parse_size_limit, parse_time_limit};

#[derive(clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    limits: LimitFlags,
    /// How to compare outputs, or the source of a testlib checker [default: the problem's, or lines]
    #[arg(long, value_name = "NAME|FILE", value_parser = NameOrSource)]
    checker: Option<CheckerSpec>,
}

#[derive(clap::Args)]
pub struct LimitFlags {
    /// CPU time for each case, such as 1s or 500ms [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// Time on the clock for a program that sleeps or waits [default: the problem's, or 3 times the time limit plus 1s]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit)]
    idle_limit: Option<Duration>,
    /// Peak memory, such as 64MiB or 6144KB [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    memory_limit: Option<u64>,
    /// The most a program may write [default: the problem's, or 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit)]
    output_limit: Option<u64>,
    /// The file that programs read, in place of standard input
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// The file that programs write, in place of standard output
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
}

impl ProblemFlags {
    pub fn apply(&self, draft: &mut Draft) -> Result<()> {
        if let Some(checker) = &self.checker {
            if let Err((_, why)) = draft.problem.task.replace_checker(checker.clone()) {
                refuse!("--checker: {why}");
            }
            draft.pending.unknown_checker = None;
            // What was meant for the setter's checker goes with it.
            for case in &mut draft.problem.cases {
                case.options_mut().checking = Default::default();
            }
        }
        self.limits.apply(draft)
    }

    pub fn gives_checker(&self) -> bool {
        self.checker.is_some()
    }

    /// As a command must repeat them.
    pub fn given(&self) -> Vec<String> {
        let word = |checker: &CheckerSpec| {
            checker.source.as_ref().map_or(checker.kind.into(), |path| path.display().to_string())
        };
        let limits = &self.limits;
        let flags = [
            ("--time-limit", limits.time_limit.map(seconds)),
            ("--idle-limit", limits.idle_limit.map(seconds)),
            ("--memory-limit", limits.memory_limit.map(exact_size)),
            ("--output-limit", limits.output_limit.map(exact_size)),
            ("--checker", self.checker.as_ref().map(word)),
            ("--input-file", limits.input_file.clone()),
            ("--output-file", limits.output_file.clone()),
        ];
        let pairs = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        pairs.flatten().collect()
    }
}

impl LimitFlags {
    pub fn apply(&self, draft: &mut Draft) -> Result<()> {
        let sizes = [self.memory_limit, self.output_limit];
        draft.change_limits([self.time_limit, self.idle_limit], sizes);
        let files =
            draft.problem.set_files(self.input_file.as_deref(), self.output_file.as_deref());
        if let Err((key, why)) = files {
            refuse!("--{}: {why}", key.replace('_', "-"));
        }
        Ok(())
    }
}

/// Reads `--checker`. A word with a dot or a slash is a path.
#[derive(Clone)]
struct NameOrSource;

impl TypedValueParser for NameOrSource {
    type Value = CheckerSpec;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<CheckerSpec, clap::Error> {
        if word.to_string_lossy().contains(['.', '/']) {
            return Ok(CheckerSpec::of_program(Protocol::Testlib, word.into()));
        }
        let name = PossibleValuesParser::new(checker_names()).parse_ref(command, flag, word)?;
        Ok(CheckerSpec::of(checker::kind(&name).expect("it is listed").name))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(checker_names().map(PossibleValue::new)))
    }
}

fn checker_names() -> impl Iterator<Item = &'static str> {
    checker::KINDS.iter().filter(|kind| kind.is_built_in()).map(|kind| kind.name)
}

fn seconds(time: Duration) -> String {
    format!("{}s", time.as_secs_f64())
}

fn exact_size(bytes: u64) -> String {
    let units = [(20, "MiB"), (10, "KiB"), (0, "B")];
    let (shift, unit) =
        units.into_iter().find(|(shift, _)| bytes.trailing_zeros() >= *shift).expect("bytes fit");
    format!("{}{unit}", bytes >> shift)
}
