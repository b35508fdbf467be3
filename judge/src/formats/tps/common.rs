//! What the two forms of a TPS task share: its kinds, its subtasks and its verdicts.

use std::path::{Path, PathBuf};

use regex_automata::meta::Regex;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Context, Result, refuse};
use crate::formats::cms;
use crate::formats::reader::{FAILURES, PackageReader, somewhere};
use crate::language::read_source;
use crate::model::Verdict::{AC, MLE, PA, RE, TLE, WA};
use crate::model::{Batch, Group, Scoring, Streams, Task, Verdicts};

pub const SETTINGS: &str = "problem.json";
pub const MODEL: &str = "model_solution";

pub fn json<T: DeserializeOwned>(reader: &PackageReader, named: impl AsRef<Path>) -> Result<T> {
    let path = reader.path(&named)?;
    serde_json::from_str(&reader.text(named)?).at(path.display())
}

/// The parts that make up a task.
pub struct Parts<'a> {
    pub kind: &'a str,
    pub checker: Option<PathBuf>,
    pub manager: Option<PathBuf>,
    pub processes: u32,
    /// `std_io` or `fifo_io`, where the task says.
    pub user_io: Option<&'a str>,
    /// The grader for C++, if any.
    pub grader: Option<PathBuf>,
    /// The files of a batch task, in place of the standard streams.
    pub files: [Option<&'a str>; 2],
}

impl<'a> Parts<'a> {
    /// Takes in CMS's parameters: a list since TPS's second protocol, and named ones before it.
    pub fn with_parameters(mut self, parameters: &'a Value) -> Self {
        let named = |name: &str| &parameters[format!("task_type_parameters_{name}")];
        let text = |one: &'a Value, other: &'a Value| {
            one.as_str().or(other.as_str()).filter(|own| !own.is_empty())
        };
        if self.kind.eq_ignore_ascii_case("communication") {
            let count = [&parameters[0], named("Communication_num_processes")]
                .into_iter()
                .find(|own| !own.is_null());
            let count = count.map(|count| count.to_string().trim_matches('"').parse().unwrap_or(0));
            self.processes = count.unwrap_or(self.processes);
            self.user_io = text(&parameters[2], named("Communication_user_io")).or(self.user_io);
        } else {
            self.files = [(0, "Batch_io_0_inputfile"), (1, "Batch_io_1_outputfile")]
                .map(|(place, name)| text(&parameters[1][place], named(name)));
        }
        self
    }

    /// TPS gives FIFOs as arguments, but the IOI has since changed its copy to use the standard streams.
    /// So unless the task says which, that shows in whether its grader opens its first argument.
    fn streams(&self) -> Result<Streams> {
        let grader = self.grader.as_ref().map(|file| read_source(file)).transpose()?;
        let opens_argument =
            Regex::new(r"(open|fstream)[\x00-:<-\x7f]*\[ *[12] *\]").expect("it is well formed");
        let opens = grader.is_some_and(|text| opens_argument.is_match(&text));
        Ok(cms::streams(self.user_io)?.unwrap_or(if opens {
            Streams::Fifo
        } else {
            Streams::Stdio
        }))
    }
}

/// The task in which programs run. That of an output-only task is a batch, until `finish_task`.
pub fn task(reader: &mut PackageReader, parts: &Parts) -> Result<Task> {
    let file = reader.path(SETTINGS)?;
    match (&*parts.kind.to_lowercase(), &parts.manager) {
        ("batch" | "outputonly", _) => {
            let mut task =
                Task::Batch(Batch::checked_by(cms::checker_of(reader, parts.checker.clone())?));
            task.set_files(parts.files[0], parts.files[1])
                .map_err(|(_, why)| why)
                .at(file.display())?;
            Ok(task)
        }
        ("communication", Some(manager)) => {
            let streams = parts.streams().at(file.display())?;
            let mut task = cms::communication(reader, manager, parts.processes, streams, &file)?;
            if parts.checker.is_some() {
                task.checker = Some(cms::checker_of(reader, parts.checker.clone())?);
            }
            Ok(Task::Communication(task))
        }
        ("communication", None) => refuse!("{}: the task has no manager.cpp", file.display()),
        _ => refuse!("{}: the task type `{}` is not supported", file.display(), parts.kind),
    }
}

pub fn finish_task(reader: &mut PackageReader, parts: &Parts) {
    if parts.kind.eq_ignore_ascii_case("outputonly") {
        reader.take_outputs();
        reader.problem.setter.solutions.clear();
        reader.note_for_setter("its solutions are not judged, as the task takes outputs");
    }
}

/// A subtask earns its points times the lowest score of its tests.
pub fn add_subtask(
    reader: &mut PackageReader,
    name: &str,
    points: f64,
    cases: Vec<String>,
    file: &Path,
) -> Result<()> {
    if points < 0.0 || (cases.is_empty() && points > 0.0) {
        refuse!("{}: the subtask {name} needs tests, and a score from 0", file.display());
    }
    if !cases.is_empty() {
        reader.problem.groups.push(Group::new(name.into(), points, Scoring::Min, cases));
    }
    Ok(())
}

/// What a verdict of TPS declares: the worst outcome among some tests.
pub fn verdicts(word: &str) -> Option<Verdicts> {
    Some(match word {
        MODEL | "correct" => Verdicts::declared(&[AC]),
        "partially_correct" => Verdicts::declared(&[PA]),
        // A broken protocol is a score of 0 from the manager, as any wrong answer is.
        "incorrect" | "protocol_violation" => somewhere(&[WA]),
        "time_limit" => somewhere(&[TLE]),
        // TPS cannot tell these two apart.
        "memory_limit" | "runtime_error" => somewhere(&[MLE, RE]),
        "time_limit_and_runtime_error" => somewhere(&[TLE, MLE, RE]),
        "failed" => Verdicts::declared(FAILURES),
        _ => return None,
    })
}
