//! Loads a task in the Italian format of CMS, as task-maker extends it, from its task.yaml.

mod plan;
mod solutions;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::Value;

use super::Draft;
use super::reader::{self, PackageReader};
use crate::checker::{external, text};
use crate::error::{Error, Result, refuse};
use crate::file::read_text;
use crate::model::{
    Batch, CheckerSpec, Communication, Controlled, Group, JuryProgram, Protocol, Scoring, Streams,
    Task, Validator, ValidatorRun,
};
use crate::units::KIB;
use plan::{Plan, Subtask};

pub const SETTINGS: &str = "task.yaml";
/// What task-maker writes task.yaml from. Its defaults differ.
pub const ORIGINAL_SETTINGS: &str = "task.yaml.orig";
const JURY_FOLDERS: &[&str] = &["check", "cor"];

/// The keys that bear on judging. The rest are for the contest's site.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    #[serde(alias = "nome_breve")]
    name: Option<String>,
    #[serde(alias = "nome")]
    title: Option<String>,
    #[serde(alias = "timeout")]
    time_limit: Option<f64>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<f64>,
    #[serde(deserialize_with = "present")]
    infile: Option<Value>,
    #[serde(deserialize_with = "present")]
    outfile: Option<Value>,
    output_only: Option<Value>,
    num_processes: Option<u32>,
    user_io: Option<String>,
    controller_process_limit: Option<u32>,
    interactive_concurrent: Option<bool>,
    n_input: Option<usize>,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
}

/// `infile:` with no value means standard input, where no key at all means input.txt.
fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    let is_original = reader.path(ORIGINAL_SETTINGS)?.exists();
    let file = reader.path(if is_original { ORIGINAL_SETTINGS } else { SETTINGS })?;
    let settings: Settings = serde_saphyr::from_str(&read_text(&file, 256 * KIB, "YAML file")?)
        .map_err(|why| {
            let line = why.location().map_or(1, |place| place.line());
            Error::Usage(format!("{}:{line}: {}", file.display(), why.without_snippet()))
        })?;
    // Older tasks write `output_only: "True"`.
    let is_output_only = (settings.output_only.as_ref())
        .is_some_and(|word| word.to_string().trim_matches('"').eq_ignore_ascii_case("true"));

    let problem = &mut reader.problem;
    problem.title = settings.title.clone().unwrap_or(problem.id.clone());
    match settings.time_limit {
        Some(time) => problem.time_limit = reader::time_limit(time, "s", file.display())?,
        None if is_output_only => {}
        None => refuse!("{} has no `time_limit`; give it in seconds", file.display()),
    }
    match settings.memory_limit {
        Some(size) => problem.memory_limit = reader::memory_limit(size, "MiB", file.display())?,
        None if is_output_only => {}
        None => refuse!("{} has no `memory_limit`; give it in MiB", file.display()),
    }
    reader.problem.task = task(&mut reader, &file, &settings, is_original)?;
    reader.define_eval();

    let mut plan = Plan::read(&reader, settings.n_input)?;
    add_cases(&mut reader, &plan)?;
    let scoring = scoring(&file, &settings, &mut plan)?;
    add_groups(&mut reader, &plan, scoring)?;
    add_validator(&mut reader, &plan)?;
    let main = solutions::add(&mut reader, settings.name.as_deref())?;
    reader.answer_with(main.as_deref())?;
    if is_output_only && reader.problem.task.checker().is_some() {
        reader.take_outputs();
        reader.problem.setter.solutions.clear();
        reader.note_for_setter("the programs in sol/ are not judged, as the task takes outputs");
    }
    reader.finish()
}

fn task(
    reader: &mut PackageReader,
    file: &Path,
    settings: &Settings,
    is_original: bool,
) -> Result<Task> {
    let manager = reader.program_named(JURY_FOLDERS, &["manager"])?;
    if let Some(controller) = reader.program_named(JURY_FOLDERS, &["controller"])? {
        if let Some(manager) = manager {
            let (controller, manager) = (controller.display(), manager.display());
            refuse!("a task has a controller or a manager; remove {controller} or {manager}");
        }
        return controlled(reader, &controller, settings, file).map(Task::Controlled);
    }
    if let Some(manager) = manager {
        let streams = match settings.user_io.as_deref() {
            Some("std_io") => Streams::Stdio,
            None if is_original => Streams::Stdio,
            Some("fifo_io") | None => Streams::Fifo,
            Some(other) => {
                refuse!("{}: `user_io` is `std_io` or `fifo_io`, not `{other}`", file.display())
            }
        };
        let processes = settings.num_processes.unwrap_or(1);
        return communication(reader, &manager, processes, streams, file).map(Task::Communication);
    }
    let checker = reader.program_named(JURY_FOLDERS, &["checker", "correttore"])?;
    let mut task = Task::Batch(Batch::checked_by(checker_of(reader, checker)?));
    let name = |key: &Option<Value>, usual: &'static str| match key {
        Some(name) => name.as_str().filter(|name| !name.is_empty()).map(str::to_owned),
        None => (!is_original).then(|| usual.to_owned()),
    };
    let (input, output) =
        (name(&settings.infile, "input.txt"), name(&settings.outfile, "output.txt"));
    task.set_files(input.as_deref(), output.as_deref())
        .map_err(|(_, why)| Error::Usage(format!("{}: infile, outfile: {why}", file.display())))?;
    Ok(task)
}

/// With no checker of its own, CMS compares lines of tokens.
pub fn checker_of(reader: &mut PackageReader, program: Option<PathBuf>) -> Result<CheckerSpec> {
    let Some(program) = program else { return Ok(CheckerSpec::of(text::TOKEN_LINES.name)) };
    let source = Some(reader.required(&program, "checker")?);
    Ok(CheckerSpec { source, ..CheckerSpec::of(external::CMS.name) })
}

/// `file` is where the count of processes is written.
pub fn communication(
    reader: &mut PackageReader,
    manager: &Path,
    processes: u32,
    streams: Streams,
    file: &Path,
) -> Result<Communication> {
    let most = Communication::MOST_PROCESSES;
    if !(1..=most).contains(&processes) {
        refuse!("{}: `num_processes` is from 1 to {most}", file.display());
    }
    let manager = JuryProgram::new(Protocol::Cms, reader.required(manager, "manager")?);
    Ok(Communication { manager, processes, streams, checker: None })
}

fn controlled(
    reader: &mut PackageReader,
    controller: &Path,
    settings: &Settings,
    file: &Path,
) -> Result<Controlled> {
    let most = Controlled::MOST_PROCESSES;
    let most_processes = settings.controller_process_limit.unwrap_or(most);
    if !(1..=most).contains(&most_processes) {
        refuse!("{}: `controller_process_limit` is from 1 to {most}", file.display());
    }
    let controller = JuryProgram::new(Protocol::Cms, reader.required(controller, "controller")?);
    let shares_memory = settings.interactive_concurrent.unwrap_or(true);
    Ok(Controlled { controller, most_processes, shares_memory })
}

/// Tests that have been built into input/ are taken as they are, as CMS would take them.
fn add_cases(reader: &mut PackageReader, plan: &Plan) -> Result<()> {
    let mut files = Vec::new();
    for number in 0..plan.tests.len() {
        let input = reader.path(format!("input/input{number}.txt"))?;
        files.push((input, reader.path(format!("output/output{number}.txt"))?));
    }
    let is_built = files.iter().all(|(input, _)| input.is_file());
    if is_built && let Some(script) = &plan.script {
        let script = script.display();
        reader.note_for_setter(format!("input/ holds every test, so {script} is not run"));
    }
    for (number, ((input, answer), test)) in files.into_iter().zip(&plan.tests).enumerate() {
        let recipe = (!is_built).then(|| test.recipe(reader, &input)).transpose()?;
        let case = reader.add_case(number.to_string(), [input, answer], recipe);
        // An answer in output/ may be that of an earlier input.
        (case.has_answer, case.is_sample) = (case.has_answer && is_built, test.is_in_statement());
    }
    Ok(())
}

/// How a subtask scores. Parameters in task.yaml replace the subtasks of gen/GEN, as in CMS.
fn scoring(file: &Path, settings: &Settings, plan: &mut Plan) -> Result<Scoring> {
    let scoring = match settings.score_type.as_deref() {
        None if plan.subtasks.len() == 1 => Scoring::Sum,
        Some("Sum" | "sum") => Scoring::Sum,
        Some("GroupMin" | "min" | "Min") | None => Scoring::Min,
        Some(other) => refuse!("{}: the score type `{other}` is not supported", file.display()),
    };
    let Some(listed) = settings.score_type_parameters.as_ref().and_then(|given| given.as_array())
    else {
        return Ok(scoring);
    };
    let (count, mut next) = (plan.tests.len(), 0_usize);
    let mut subtask = |given: &Value| {
        let part = |index: usize, key| given.get(index).or(given.get(key));
        let tests: Vec<usize> = match part(1, "testcases")? {
            Value::Number(length) => {
                let start = next;
                next = start.checked_add(length.as_u64()? as usize).filter(|end| *end <= count)?;
                (start..next).collect()
            }
            Value::String(names) => {
                names.split('|').map(|name| name.parse().ok()).collect::<Option<_>>()?
            }
            names => (names.as_array()?.iter())
                .map(|name| name.as_str()?.parse().ok())
                .collect::<Option<_>>()?,
        };
        let points = part(0, "max_score")?.as_f64().filter(|points| *points >= 0.0)?;
        let are_known = tests.iter().all(|test| *test < count);
        are_known.then(|| Subtask { points, tests, ..Subtask::default() })
    };
    let Some(mut subtasks) = listed.iter().map(&mut subtask).collect::<Option<Vec<_>>>() else {
        refuse!(
            "{}: each of `score_type_parameters` must be points with a count of the {count} tests, or with their numbers such as `000|001`; other patterns are not supported",
            file.display()
        );
    };
    for (subtask, planned) in subtasks.iter_mut().zip(&plan.subtasks) {
        subtask.name = planned.name.clone();
    }
    plan.subtasks = subtasks;
    Ok(scoring)
}

/// A subtask holds the tests of those that it depends on, too.
fn add_groups(reader: &mut PackageReader, plan: &Plan, scoring: Scoring) -> Result<()> {
    let subtasks = &plan.subtasks;
    for (index, subtask) in subtasks.iter().enumerate() {
        let (mut members, mut seen) = (IndexSet::from([index]), 0);
        while let Some(member) = members.get_index(seen).copied() {
            for need in &subtasks[member].needs {
                let is_needed =
                    |other: &usize| need == "*" || subtasks[*other].name.as_ref() == Some(need);
                let mut needed = (0..subtasks.len()).filter(is_needed).peekable();
                if needed.peek().is_none() {
                    let script = plan.script.as_deref().unwrap_or(&reader.root).display();
                    refuse!("{script}: a subtask depends on `{need}`, which is no subtask's name");
                }
                members.extend(needed);
            }
            seen += 1;
        }
        let tests = members.iter().flat_map(|member| &subtasks[*member].tests);
        let cases: Vec<String> = tests.map(usize::to_string).collect();
        let name = subtask.shown_name(index);
        if cases.is_empty() && subtask.points > 0.0 {
            refuse!("the subtask {name} of {} has points but no tests", reader.problem.id);
        }
        for test in subtask.tests.iter().filter(|_| subtask.is_of_samples()) {
            reader.problem.cases[*test].is_sample = true;
        }
        if !cases.is_empty() {
            reader.problem.groups.push(Group::new(name, subtask.points, scoring, cases));
        }
    }
    Ok(())
}

/// The validator is called with the input's file and the number of the subtask.
fn add_validator(reader: &mut PackageReader, plan: &Plan) -> Result<()> {
    plan.skipped.iter().for_each(|skipped| reader.note_for_setter(skipped));
    let Some(validator) = &plan.validator else { return Ok(()) };
    let Some(source) = reader.optional(&validator.program)? else { return Ok(()) };
    let (name, mut args) = (source.file_name().unwrap_or_default().to_string_lossy(), Vec::new());
    for (index, subtask) in plan.subtasks.iter().enumerate() {
        let group = subtask.shown_name(index);
        args = validator.args(index, &group);
        let run = ValidatorRun {
            validator: Some(name.to_string()),
            group: Some(group),
            args: args.clone(),
        };
        for test in &subtask.tests {
            // A test that several subtasks share is validated for the first, which it was made for.
            let runs = &mut reader.problem.cases[*test].validator_runs;
            runs.get_or_insert_with(|| vec![run.clone()]);
        }
    }
    // Any other input, such as one of `stress`, is held to the last subtask.
    reader.problem.setter.validators.push(Validator { source, args, valid: &[0] });
    Ok(())
}
