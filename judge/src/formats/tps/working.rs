//! A task as its setters keep it for TPS: with generators, validators and solutions.json, and with
//! no tests built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use super::common::{self, MODEL, Parts, SETTINGS, json};
use super::data::{self, Data};
use crate::error::{Result, refuse};
use crate::file::read_limited;
use crate::formats::reader::{self, PackageReader};
use crate::model::{Expectation, Framing, ValidatorRun};
use crate::problem::{CaseLister, ListingRun, Problem};
use crate::units::MIB;

const SUBTASKS: &str = "subtasks.json";
const CHECKER: &str = "checker/checker.cpp";
const SOLUTIONS: &str = "solutions.json";

#[derive(Deserialize)]
struct Settings {
    name: String,
    title: Option<String>,
    time_limit: f64,
    /// In MiB.
    memory_limit: f64,
    #[serde(rename = "type")]
    kind: String,
    has_grader: Option<bool>,
    has_checker: Option<bool>,
    grader_name: Option<String>,
    has_manager: Option<bool>,
    num_processes: Option<u32>,
    user_io: Option<String>,
    /// What its export is to tell CMS.
    #[serde(default, alias = "type_params")]
    task_type_parameters: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Subtasks {
    #[serde(default)]
    global_validators: Vec<String>,
    #[serde(default)]
    subtask_sensitive_validators: Vec<String>,
    subtasks: IndexMap<String, Subtask>,
}

#[derive(Deserialize)]
struct Subtask {
    index: u32,
    score: f64,
    #[serde(default)]
    validators: Vec<String>,
}

#[derive(Deserialize)]
struct Declaration {
    verdict: String,
    /// By subtask.
    #[serde(default)]
    except: BTreeMap<String, String>,
}

pub fn read(reader: &mut PackageReader) -> Result<()> {
    let (file, settings) = (reader.path(SETTINGS)?, json::<Settings>(reader, SETTINGS)?);
    let problem = &mut reader.problem;
    problem.title = settings.title.clone().unwrap_or(settings.name.clone());
    problem.time_limit = reader::time_limit(settings.time_limit, "s", file.display())?;
    problem.memory_limit = reader::memory_limit(settings.memory_limit, "MiB", file.display())?;
    let is = |kind: &str| settings.kind.eq_ignore_ascii_case(kind);
    if settings.has_manager.is_some_and(|has| has != is("communication")) {
        refuse!("{}: `has_manager` is supported only with the type Communication", file.display());
    }
    let grader_name = settings.grader_name.as_deref().unwrap_or("grader");
    let has_checker =
        settings.has_checker.unwrap_or(!is("communication") || reader.path(CHECKER)?.is_file());
    let parts = Parts {
        kind: &settings.kind,
        checker: has_checker.then(|| reader.file(CHECKER, "the checker")).transpose()?,
        manager: reader.program_named(&["grader"], &["manager"])?,
        processes: settings.num_processes.unwrap_or(1),
        user_io: settings.user_io.as_deref(),
        grader: reader.program_named(&["grader/cpp"], &[grader_name])?,
        files: [None; 2],
    };
    let parts = parts.with_parameters(&settings.task_type_parameters);
    reader.problem.task = common::task(reader, &parts)?;
    if settings.has_grader.unwrap_or(!is("outputonly")) {
        add_graders(reader, grader_name)?;
        reader.set_solution_name(&settings.name)?;
    }
    let mut subtasks: Subtasks = json(reader, SUBTASKS)?;
    subtasks.subtasks.sort_by(|_, a, _, b| a.index.cmp(&b.index));
    let main = add_solutions(reader, &subtasks)?;
    add_tests(reader, subtasks, is("outputonly"))?;
    reader.allow_regen(&["tests"]);
    reader.answer_with(main.as_deref())?;
    common::finish_task(reader, &parts);
    Ok(())
}

fn add_graders(reader: &mut PackageReader, name: &str) -> Result<()> {
    for folder in ["grader/cpp", "grader/java", "grader/py", "grader/pas"] {
        let mut grader = Vec::from_iter(reader.program_named(&[folder], &[name])?);
        grader.extend(reader.program_named(&[folder], &[&format!("{name}lib")])?);
        reader.add_graders(&grader, &reader.files_in(folder)?)?;
    }
    if reader.problem.submission_rules.graders.is_empty() {
        reader.file(format!("grader/cpp/{name}.cpp"), "the grader")?;
    }
    Ok(())
}

/// Returns the model solution. A verdict is declared of each subtask, but for the exceptions.
fn add_solutions(reader: &mut PackageReader, subtasks: &Subtasks) -> Result<Option<PathBuf>> {
    let (listing, mut main) = (reader.path(SOLUTIONS)?, None);
    for (name, declared) in json::<IndexMap<String, Declaration>>(reader, SOLUTIONS)? {
        let is_main = declared.verdict == MODEL;
        if !is_main && !reader.is_for_setter() {
            continue;
        }
        let place = format!("{}: {name}", listing.display());
        if let Some(other) =
            declared.except.keys().find(|key| !subtasks.subtasks.contains_key(*key))
        {
            reader.note_for_setter(format!(
                "{place} has an exception for `{other}`, which is no subtask"
            ));
        }
        let mut expectation =
            if is_main { Expectation::accepted() } else { Expectation::default() };
        for subtask in subtasks.subtasks.keys() {
            let word = declared.except.get(subtask).unwrap_or(&declared.verdict);
            let Some(verdicts) = common::verdicts(word) else {
                refuse!("{place} has the verdict `{word}`, which TPS does not define");
            };
            expectation.groups.insert(subtask.clone(), verdicts);
        }
        let file = reader.file(Path::new("solution").join(&name), "a solution")?;
        reader.add_solution(&file, is_main, expectation)?;
        main = main.or(is_main.then_some(file));
    }
    Ok(main)
}

/// gen/data lists the tests. The IOI of 2022 has gen/data.py print it.
fn add_tests(reader: &mut PackageReader, subtasks: Subtasks, is_output_only: bool) -> Result<()> {
    reader.problem.cases_folder = reader.path("tests")?;
    let wrapping = |name: &str| match reader.path(name)? {
        file if file.exists() => read_limited(&file, MIB, "file"),
        _ => Ok(Vec::new()),
    };
    let (header, footer) = (wrapping("gen/input.header")?, wrapping("gen/input.footer")?);
    reader.problem.setter.input_framing = Framing { header, footer, has_unix_lines: true };
    let script = reader.path("gen/data.py")?;
    if !script.is_file() {
        let file = reader.file("gen/data", "the list of tests")?;
        let data =
            data::parse(&reader.text("gen/data")?, &file.display().to_string(), is_output_only)?;
        return add_listed(reader, &data, &subtasks);
    }
    let (root, reading) = (reader.root.clone(), reader.reading);
    let place = format!("what {} prints", script.display());
    let add_cases = Arc::new(move |printed: &[String], problem: Problem| {
        let fixed_answers = problem.setter.fixed_answers;
        let mut reader = PackageReader::new(problem, root.clone(), reading)?;
        reader.problem.setter.fixed_answers = fixed_answers;
        add_listed(&mut reader, &data::parse(&printed[0], &place, is_output_only)?, &subtasks)?;
        Ok(reader.finish()?.problem)
    });
    let program = reader.required(&script, "script")?;
    let (source, failure) =
        (reader.problem.setters_source(&program)?, format!("{} lists no tests", script.display()));
    let runs = vec![ListingRun { source, args: Vec::new(), files: BTreeMap::new(), failure }];
    reader.pending.case_lister = Some(CaseLister { runs, add_cases });
    Ok(())
}

fn add_listed(reader: &mut PackageReader, data: &Data, subtasks: &Subtasks) -> Result<()> {
    data.add_cases(reader)?;
    let file = reader.path(SUBTASKS)?;
    if let Some(name) = data.subtasks().find(|name| !subtasks.subtasks.contains_key(*name)) {
        refuse!("{} lacks the subtask `{name}`, which has tests", file.display());
    }
    // For each command, the tests that it validates, with the subtask that asks for it.
    let mut runs: IndexMap<String, Vec<(&str, usize)>> = IndexMap::new();
    for command in &subtasks.global_validators {
        let all = (0..reader.problem.cases.len()).map(|test| ("", test));
        runs.entry(command.clone()).or_default().extend(all);
    }
    for (name, subtask) in &subtasks.subtasks {
        let tests = data.tests_of(name);
        for command in subtasks.subtask_sensitive_validators.iter().chain(&subtask.validators) {
            let run = runs.entry(command.replace("{subtask}", name)).or_default();
            run.extend(tests.iter().map(|test| (&**name, *test)));
        }
        let cases = &mut reader.problem.cases;
        tests.iter().for_each(|test| cases[*test].is_sample |= name == "samples");
        let names = tests.iter().map(|test| cases[*test].name.clone()).collect();
        common::add_subtask(reader, name, subtask.score, names, &file)?;
    }
    add_validators(reader, runs)
}

fn add_validators(
    reader: &mut PackageReader,
    runs: IndexMap<String, Vec<(&str, usize)>>,
) -> Result<()> {
    for case in &mut reader.problem.cases {
        case.input_runs = Some(Vec::new());
    }
    for (command, tests) in runs {
        let mut words = command.split_whitespace().map(str::to_owned);
        let (name, args) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
        let file = reader.file(Path::new("validator").join(&name), "a validator")?;
        let validator @ Some(_) = reader.add_validator(&file, args.clone())? else { continue };
        for (subtask, test) in tests {
            let group = Some(subtask.to_owned()).filter(|name| !name.is_empty());
            let run = ValidatorRun { validator: validator.clone(), group, args: args.clone() };
            reader.problem.cases[test].input_runs.get_or_insert_default().push(run);
        }
    }
    Ok(())
}
