//! Loads a task of the IOI's Task Preparation System from its problem.json: either as TPS exports
//! it for CMS, or as its setters keep it.

mod data;
mod exported;
mod working;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::package::Opened;
use super::reader::{FAILURES, Reader, somewhere};
use super::{LoadedProblem, cms};
use crate::error::{Error, Result, refuse};
use crate::model::Verdict::{AC, MLE, PA, RE, TLE, WA};
use crate::model::{Batch, Group, OutputOnly, Scoring, Streams, Task, Verdicts};

pub const SETTINGS: &str = "problem.json";
const MODEL: &str = "model_solution";

pub fn load(opened: Opened) -> Result<LoadedProblem> {
    let mut reader = Reader::new(opened)?;
    reader.define_eval();
    let keys: serde_json::Map<String, serde_json::Value> = json(&reader, SETTINGS)?;
    match (keys.contains_key("task_type"), keys.contains_key("type")) {
        (true, _) => exported::read(&mut reader)?,
        (_, true) => working::read(&mut reader)?,
        _ => refuse!(
            "{} has no `task_type` or `type`, so it is not of TPS; to judge the folder's cases alone, move the file away",
            reader.path(SETTINGS)?.display()
        ),
    }
    reader.finish()
}

fn json<T: DeserializeOwned>(reader: &Reader, named: impl AsRef<Path>) -> Result<T> {
    let path = reader.path(&named)?;
    serde_json::from_str(&reader.text(named)?)
        .map_err(|why| Error::Usage(format!("{}: {why}", path.display())))
}

/// The parts that make up a task.
struct Parts<'a> {
    kind: &'a str,
    checker: Option<PathBuf>,
    manager: Option<PathBuf>,
    processes: u32,
}

/// The task in which programs run. That of an output-only task is a batch, until `finish_task`.
fn task(reader: &mut Reader, parts: &Parts) -> Result<Task> {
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

fn finish_task(reader: &mut Reader, parts: &Parts) {
    let checker = reader.problem.task.checker().cloned();
    if let Some(checker) = checker.filter(|_| parts.kind.eq_ignore_ascii_case("outputonly")) {
        reader.problem.task = Task::OutputOnly(OutputOnly { checker });
        reader.problem.setter.solutions.clear();
        reader.note_for_setter("its solutions are not judged, as the task takes outputs");
    }
}

/// A subtask earns its points times the lowest score of its tests.
fn subtask(name: &str, points: f64, cases: Vec<String>, file: &Path) -> Result<Group> {
    if points < 0.0 || (cases.is_empty() && points > 0.0) {
        refuse!("{}: the subtask {name} needs tests, and a score from 0", file.display());
    }
    Ok(Group { name: name.into(), points, scoring: Scoring::Min, depends_on: Vec::new(), cases })
}

/// What a verdict of TPS declares: the worst outcome among some tests.
fn verdicts(word: &str) -> Option<Verdicts> {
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
