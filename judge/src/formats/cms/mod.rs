//! Loads a task in the Italian format of CMS, as task-maker extends it.
//!
//! Where the two differ, a task is read as CMS reads it, unless it has a file that only task-maker knows.

mod gen_toml;
mod plan;
mod scoring;
mod solutions;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::reader::{self, PackageReader, Reading};
use crate::checker::text;
use crate::error::{Context, Error, Result, refuse};
use crate::file::{PathText, real_folder};
use crate::formats::yaml::{self, Node};
use crate::model::{
    Batch, CheckerSpec, Communication, Controlled, Group, JuryProgram, Protocol, Recipe, Scoring,
    Streams, Task, ValidatorRun,
};
use crate::problem::{Draft, Problem};
use plan::Plan;

pub const SETTINGS: &str = "task.yaml";
/// What task-maker writes task.yaml from. Its defaults differ.
pub const ORIGINAL_SETTINGS: &str = "task.yaml.orig";
/// The same in task-maker's newer format, whose tests are in gen/gen.toml.
pub const TOML_SETTINGS: &str = "task.toml";
/// All that CMS or task-maker reads. Most are only for the contest's site.
const KEYS: &str = "name|nome_breve title|nome time_limit|timeout memory_limit|memlimit infile outfile
    output_only output_only_testcases output_optional_testcases num_processes user_io n_input score_type
    score_type_parameters total_value controller_process_limit interactive_concurrent
    controller_time_limit controller_wall_time_limit controller_memory_limit primary_language version
    feedback_level score_mode score_precision public_testcases risultati difficulty syllabuslevel
    token_mode token_max_number token_min_interval token_gen_initial token_gen_number token_gen_interval
    token_gen_max token_initial token_gen_time token_total token_max max_submission_number
    max_user_test_number min_submission_interval min_user_test_interval allowed_languages tags author";
const JURY_FOLDERS: &[&str] = &["check", "cor"];

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    let has = |name: &str| reader.root.join(name).exists();
    let is_toml = has(TOML_SETTINGS);
    let is_original = is_toml || has(ORIGINAL_SETTINGS);
    let is_task_makers = is_original || has("gen/cases.gen");
    let file = [TOML_SETTINGS, ORIGINAL_SETTINGS].into_iter().find(|name| has(name));
    let file = reader.path(file.unwrap_or(SETTINGS))?;
    let text = yaml::text(&file)?;
    let settings = match is_toml {
        true => Node::from(toml::from_str::<toml::Value>(&text).at(file.display())?)
            .read_from(&file, ""),
        false => yaml::parse(&file, &text)?,
    };
    let keys = settings.map()?.iter().map(|(key, _)| key.as_str());
    reader::require_known(keys, &KEYS.replace('|', " "), file.display())?;
    settings.require_one_name_each(KEYS)?;
    if settings.given("output_only_testcases").is_some_and(|listed| listed.text() != Some("")) {
        refuse!(
            "{}: `output_only_testcases` is not supported, as a submission is a program or outputs, not both",
            file.display()
        );
    }
    let is_output_only = settings.truth_at("output_only")? == Some(true);

    let problem = &mut reader.problem;
    problem.title = settings.word_at("title|nome")?.unwrap_or(&problem.id).to_owned();
    match settings.given("time_limit|timeout") {
        Some(time) => problem.time_limit = reader::time_limit(time.word()?, "s", time.place())?,
        None if is_output_only => {}
        None => refuse!("{} has no `time_limit`; give it in seconds", file.display()),
    }
    match settings.given("memory_limit|memlimit") {
        Some(size) => {
            problem.memory_limit = reader::memory_limit(size.word()?, "MiB", size.place())?
        }
        None if is_output_only => {}
        None => refuse!("{} has no `memory_limit`; give it in MiB", file.display()),
    }
    reader.problem.task = task(&mut reader, &file, &settings, [is_original, is_task_makers])?;
    reader.define_eval();

    let folder = real_folder(&reader.root)?;
    let folder = folder.name();
    let own_name = settings.word_at("name|nome_breve")?;
    let name = own_name.filter(|_| !is_original).unwrap_or(&folder);
    let count = settings.count_at("n_input", 0..=u32::MAX)?.map(|own| own as usize);
    let mut plan = match is_toml {
        true => gen_toml::read(&reader, name)?,
        false => Plan::read(&reader, count, is_task_makers)?,
    };
    add_cases(&mut reader, &plan)?;
    let scoring = scoring::apply(&settings, &mut plan, is_task_makers && !is_toml)?;
    add_groups(&mut reader, &plan, scoring)?;
    add_validator(&mut reader, &plan)?;
    let main = solutions::add(&mut reader, own_name.unwrap_or(name))?;
    reader.answer_with(main.as_deref())?;
    if is_output_only && reader.problem.task.checker().is_some() {
        reader.take_outputs();
        reader.problem.setter.solutions.clear();
        reader.note_for_setter("the programs in sol/ are not judged, as the task takes outputs");
    }
    give_constraints(&mut reader)?;
    reader.finish()
}

/// task-maker puts these files where its generators and validators run.
fn give_constraints(reader: &mut PackageReader) -> Result<()> {
    let names = ["gen/limiti.yaml", "gen/constraints.yaml", gen_toml::SCRIPT];
    let mut files = names.iter().map(|name| reader.path(name)).collect::<Result<Vec<_>>>()?;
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
    settings: &Node,
    [is_original, is_task_makers]: [bool; 2],
) -> Result<Task> {
    let manager = reader.program_named(JURY_FOLDERS, &["manager"])?;
    if let Some(controller) = reader.program_named(JURY_FOLDERS, &["controller"])? {
        if let Some(manager) = manager {
            let (controller, manager) = (controller.display(), manager.display());
            refuse!("a task has a controller or a manager; remove {controller} or {manager}");
        }
        let most = Controlled::MOST_PROCESSES;
        let limit = settings.count_at("controller_process_limit", 1..=most)?;
        let controller = reader.required(&controller, "controller")?;
        return Ok(Task::Controlled(Controlled {
            controller: JuryProgram::new(Protocol::Cms, controller),
            most_processes: limit.unwrap_or(most),
            shares_memory: settings.truth_at("interactive_concurrent")?.unwrap_or(true),
        }));
    }
    if let Some(manager) = manager {
        let has_stub = reader.program_named(&["sol"], &["stub", "grader"])?.is_some();
        let usual = if is_original || !has_stub && !is_task_makers {
            Streams::Stdio
        } else {
            Streams::Fifo
        };
        let streams = streams(settings.word_at("user_io")?).at(file.display())?.unwrap_or(usual);
        let processes =
            settings.count_at("num_processes", 1..=Communication::MOST_PROCESSES)?.unwrap_or(1);
        return communication(reader, &manager, processes, streams, file).map(Task::Communication);
    }
    let checker = reader.program_named(JURY_FOLDERS, &["checker", "correttore"])?;
    let mut task = Task::Batch(Batch::checked_by(checker_of(reader, checker)?));
    // `infile:` with no value means standard input, where no key at all means input.txt.
    let name = |key, usual| match settings.get(key) {
        Some(name) => name.text().filter(|name| !name.is_empty()),
        None => (!is_original).then_some(usual),
    };
    task.set_files(name("infile", "input.txt"), name("outfile", "output.txt"))
        .map_err(|(_, why)| Error::Usage(format!("{}: infile, outfile: {why}", file.display())))?;
    Ok(task)
}

/// With no checker of its own, CMS compares lines of tokens.
pub fn checker_of(reader: &mut PackageReader, program: Option<PathBuf>) -> Result<CheckerSpec> {
    let Some(program) = program else { return Ok(CheckerSpec::of(text::TOKEN_LINES.name)) };
    Ok(CheckerSpec::of_program(Protocol::Cms, reader.required(&program, "checker")?))
}

pub fn streams(user_io: Option<&str>) -> Result<Option<Streams>> {
    match user_io {
        Some("std_io") => Ok(Some(Streams::Stdio)),
        Some("fifo_io") => Ok(Some(Streams::Fifo)),
        Some(other) => refuse!("`user_io` is `std_io` or `fifo_io`, not `{other}`"),
        None => Ok(None),
    }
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
    let is_remade = reader.reading == Reading::Regenerating && plan.script.is_some();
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
    for (index, subtask) in plan.subtasks.iter().enumerate() {
        let Some(call) = subtask.validator.as_ref().or(plan.validator.as_ref()) else { continue };
        let group = subtask.shown_name(index);
        let args = call.args(index, &group);
        let Some(name) = reader.add_validator(&call.program, args.clone())? else { continue };
        let run = ValidatorRun { validator: Some(name), group: Some(group), args };
        for test in &subtask.tests {
            let runs = reader.problem.cases[*test].input_runs.get_or_insert_default();
            // Under gen/GEN, a test that several subtasks share is held only to the one it was made for.
            runs.extend((runs.is_empty() || subtask.validator.is_some()).then(|| run.clone()));
        }
    }
    let Problem { setter, cases, .. } = &mut reader.problem;
    if setter.validators.len() > 1 || plan.validator.is_none() {
        cases.iter_mut().for_each(|case| _ = case.input_runs.get_or_insert_default());
    }
    Ok(())
}
