//! What the two forms of a TPS task share: its kinds, its subtasks and its verdicts.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::error::{Context, Result, refuse};
use crate::formats::cms;
use crate::formats::reader::{FAILURES, PackageReader, somewhere};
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
}

/// The task in which programs run. That of an output-only task is a batch, until `finish_task`.
pub fn task(reader: &mut PackageReader, parts: &Parts) -> Result<Task> {
    let file = reader.path(SETTINGS)?;
    match (&*parts.kind.to_lowercase(), &parts.manager) {
        ("batch" | "outputonly", _) => {
            Ok(Task::Batch(Batch::checked_by(cms::checker_of(reader, parts.checker.clone())?)))
        }
        ("communication", Some(manager)) => {
            let mut task =
                cms::communication(reader, manager, parts.processes, Streams::Stdio, &file)?;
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
