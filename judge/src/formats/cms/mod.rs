//! Loads a task in the Italian format of CMS, as task-maker extends it.
//!
//! Where the two differ, a task is read as CMS reads it, unless it has a file that only task-maker knows.

mod gen_toml;
mod plan;
mod scoring;
mod solutions;

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::Draft;
use super::reader::{self, PackageReader};
use crate::checker::{external, text};
use crate::error::{Context, Error, Result, refuse};
use crate::file::read_text;
use crate::model::{
    Batch, CheckerSpec, Communication, Controlled, Group, JuryProgram, Protocol, Recipe, Scoring,
    Streams, Task, Validator, ValidatorRun,
};
use crate::problem::Problem;
use crate::units::KIB;
use plan::Plan;

pub const SETTINGS: &str = "task.yaml";
/// What task-maker writes task.yaml from. Its defaults differ.
pub const ORIGINAL_SETTINGS: &str = "task.yaml.orig";
/// The same in task-maker's newer format, whose tests are in gen/gen.toml.
pub const TOML_SETTINGS: &str = "task.toml";
/// All that CMS or task-maker reads. Those that `Settings` lacks are for the contest's site.
const KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit infile outfile
    output_only output_only_testcases output_optional_testcases num_processes user_io n_input score_type
    score_type_parameters total_value controller_process_limit interactive_concurrent
    controller_time_limit controller_wall_time_limit controller_memory_limit primary_language version
    feedback_level score_mode score_precision public_testcases risultati difficulty syllabuslevel
    token_mode token_max_number token_min_interval token_gen_initial token_gen_number token_gen_interval
    token_gen_max token_initial token_gen_time token_total token_max max_submission_number
    max_user_test_number min_submission_interval min_user_test_interval allowed_languages tags author";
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
    output_only_testcases: Option<Value>,
    #[serde(flatten)]
    scoring: scoring::Settings,
}

/// `infile:` with no value means standard input, where no key at all means input.txt.
fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    let has = |name: &str| reader.root.join(name).exists();
    let is_toml = has(TOML_SETTINGS);
    let is_original = is_toml || has(ORIGINAL_SETTINGS);
    let is_task_makers = is_original || has("gen/cases.gen");
    let file = [TOML_SETTINGS, ORIGINAL_SETTINGS].into_iter().find(|name| has(name));
    let file = reader.path(file.unwrap_or(SETTINGS))?;
    let text = read_text(&file, 256 * KIB, "settings file")?;
    let keys: IndexMap<String, IgnoredAny> = parse(&file, &text, is_toml)?;
    reader::require_known(keys.keys().map(String::as_str), KEYS, file.display())?;
    let settings: Settings = parse(&file, &text, is_toml)?;
    if settings.output_only_testcases.as_ref().is_some_and(|listed| listed != "") {
        refuse!(
            "{}: `output_only_testcases` is not supported, as a submission is a program or outputs, not both",
            file.display()
        );
    }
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
    reader.problem.task = task(&mut reader, &file, &settings, [is_original, is_task_makers])?;
    reader.define_eval();

    let folder = reader.root.join(".").canonicalize().reading(&reader.root)?;
    let folder = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = settings.name.as_deref().filter(|_| !is_original).unwrap_or(&folder);
    let mut plan = match is_toml {
        true => gen_toml::read(&reader, name)?,
        false => Plan::read(&reader, settings.n_input, is_task_makers)?,
    };
    add_cases(&mut reader, &plan)?;
    let scoring = scoring::apply(&settings.scoring, &mut plan, is_task_makers && !is_toml)
        .at(file.display())?;
    add_groups(&mut reader, &plan, scoring)?;
    add_validator(&mut reader, &plan)?;
    let main = solutions::add(&mut reader, settings.name.as_deref().unwrap_or(name))?;
    reader.answer_with(main.as_deref())?;
    if is_output_only && reader.problem.task.checker().is_some() {
        reader.take_outputs();
        reader.problem.setter.solutions.clear();
        reader.note_for_setter("the programs in sol/ are not judged, as the task takes outputs");
    }
    give_constraints(&mut reader)?;
    reader.finish()
}

fn parse<T: DeserializeOwned>(file: &Path, text: &str, is_toml: bool) -> Result<T> {
    if is_toml {
        return toml::from_str(text).at(file.display());
    }
    serde_saphyr::from_str(text).map_err(|why| {
        let line = why.location().map_or(1, |place| place.line());
        Error::Usage(format!("{}:{line}: {}", file.display(), why.without_snippet()))
    })
}

/// task-maker puts these files where its generators and validators run.
fn give_constraints(reader: &mut PackageReader) -> Result<()> {
    let mut files = ["gen/limiti.yaml", "gen/constraints.yaml", gen_toml::SCRIPT]
        .map(|name| reader.path(name))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.is_file());
    let Problem { setter, cases, .. } = &mut reader.problem;
    setter
        .program_files
        .extend(setter.validators.iter().map(|own| (own.source.clone(), files.clone())));
    files.retain(|file| !file.ends_with(gen_toml::SCRIPT));
    for recipe in cases.iter().filter_map(|case| case.recipe.as_deref()) {
        if let Recipe::Generated(call, _) = recipe {
            setter.program_files.entry(call.generator.clone()).or_insert_with(|| files.clone());
        }
    }
    Ok(())
}

fn task(
    reader: &mut PackageReader,
    file: &Path,
    settings: &Settings,
    [is_original, is_task_makers]: [bool; 2],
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
        let has_stub = reader.program_named(&["sol"], &["stub", "grader"])?.is_some();
        let streams = match settings.user_io.as_deref() {
            Some("std_io") => Streams::Stdio,
            None if is_original || !has_stub && !is_task_makers => Streams::Stdio,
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
    if plan.script.is_some() {
        reader.allow_regen(&["input", "output"]);
    }
    let is_remade = reader.remakes && plan.script.is_some();
    let is_built = !is_remade && files.iter().all(|(input, _)| input.is_file());
    let next = reader.path(format!("input/input{}.txt", files.len()))?;
    if is_built && next.is_file() {
        reader.note(format_args!(
            "{} is not judged, as the task lists {} tests",
            next.display(),
            files.len()
        ));
    }
    if is_built && let Some(script) = &plan.script {
        let script = script.display();
        reader.note_for_setter(format!("input/ holds every test, so {script} is not run"));
    }
    for (number, ((input, answer), test)) in files.into_iter().zip(&plan.tests).enumerate() {
        let recipe = (!is_built).then(|| test.recipe(reader, &input)).transpose()?;
        let case = reader.add_case(number.to_string(), [input, answer], recipe);
        // An answer in output/ may be that of an earlier input.
        (case.has_answer, case.is_sample) =
            (case.has_answer && is_built, test.is_in_statement() || number < plan.sample_count);
    }
    Ok(())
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
    let mut validators = IndexMap::new();
    for (index, subtask) in plan.subtasks.iter().enumerate() {
        let Some(call) = subtask.validator.as_ref().or(plan.validator.as_ref()) else { continue };
        let Some(source) = reader.optional(&call.program)? else { continue };
        let (name, group) =
            (source.file_name().unwrap_or_default().to_string_lossy(), subtask.shown_name(index));
        let args = call.args(index, &group);
        let run = ValidatorRun {
            validator: Some(name.to_string()),
            group: Some(group),
            args: args.clone(),
        };
        for test in &subtask.tests {
            let runs = reader.problem.cases[*test].input_runs.get_or_insert_default();
            // Under gen/GEN, a test that several subtasks share is held only to the one it was made for.
            runs.extend((runs.is_empty() || subtask.validator.is_some()).then(|| run.clone()));
        }
        // Any other input, such as one of `stress`, is held to the last subtask.
        validators.insert(source.clone(), Validator { source, args, valid: &[0] });
    }
    if validators.len() > 1 || plan.validator.is_none() {
        reader
            .problem
            .cases
            .iter_mut()
            .for_each(|case| _ = case.input_runs.get_or_insert_default());
    }
    reader.problem.setter.validators = validators.into_values().collect();
    Ok(())
}
