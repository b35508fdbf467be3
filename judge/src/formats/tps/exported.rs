//! A task as TPS exports it for CMS, and as the IOI publishes it: with all its tests built.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::common::{self, MODEL, Parts, SETTINGS, json};
use crate::error::{Context, Result, refuse};
use crate::file::PathText;
use crate::formats::reader::{self, PackageReader, somewhere};
use crate::model::{Expectation, Verdict};

#[derive(Deserialize)]
struct Settings {
    code: String,
    name: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    task_type: String,
    /// A list, or more JSON in a string.
    #[serde(default)]
    task_type_params: Value,
}

#[derive(Deserialize)]
struct Subtask {
    score: f64,
    testcases: Vec<String>,
}

pub fn read(reader: &mut PackageReader) -> Result<()> {
    let (file, settings) = (reader.path(SETTINGS)?, json::<Settings>(reader, SETTINGS)?);
    let kind = &settings.task_type;
    let problem = &mut reader.problem;
    problem.title = settings.name.clone().unwrap_or(settings.code.clone());
    if !kind.eq_ignore_ascii_case("outputonly") {
        let (time, memory) = (settings.time_limit, settings.memory_limit);
        problem.time_limit = reader::time_limit(time.unwrap_or(0.0), "s", file.display())?;
        problem.memory_limit = reader::memory_limit(memory.unwrap_or(0.0), "B", file.display())?;
    }
    let place = format!("{}: task_type_params", file.display());
    let parameters = match settings.task_type_params.as_str() {
        Some("") => Value::Null,
        Some(text) => serde_json::from_str(text).at(&place)?,
        None => settings.task_type_params.clone(),
    };
    let cpp_graders = ["graders/stub.cpp", "graders/grader.cpp"].map(|name| reader.root.join(name));
    let parts = Parts {
        kind,
        checker: reader.program_named(&["checker"], &["checker"])?,
        manager: reader.program_named(&["graders"], &["manager"])?,
        processes: 1,
        user_io: None,
        grader: cpp_graders.into_iter().find(|file| file.is_file()),
        files: [None; 2],
    };
    let parts = parts.with_parameters(&parameters);
    reader.problem.task = common::task(reader, &parts)?;
    let compilations =
        [&parameters[0], &parameters[1], &parameters["task_type_parameters_Batch_compilation"]];
    if !compilations.contains(&&Value::from("alone")) {
        let files = reader.files_in("graders")?;
        let mut graders = files.clone();
        graders
            .retain(|path| path.file_stem().is_some_and(|stem| stem == "grader" || stem == "stub"));
        reader.add_graders(&graders, &files)?;
        reader.set_solution_name(&settings.code)?;
    }
    add_cases(reader)?;
    let main = add_solutions(reader)?;
    reader.answer_with(main.as_deref())?;
    common::finish_task(reader, &parts);
    Ok(())
}

fn add_cases(reader: &mut PackageReader) -> Result<()> {
    reader.problem.cases_folder = reader.path("tests")?;
    for input in reader.files_in("tests")? {
        if input.ending() == "in" {
            let name = input.stem().into_owned();
            let files = [reader.own(&input)?, reader.own(&input.with_extension("out"))?];
            reader.add_case(name, files, None);
        }
    }
    let known: HashSet<String> =
        reader.problem.cases.iter().map(|case| case.name.clone()).collect();
    let mut samples = HashSet::new();
    for file in reader.files_in("subtasks")? {
        let subtask: Subtask = json(reader, file.strip_prefix(&reader.root).reading(&file)?)?;
        if let Some(name) = subtask.testcases.iter().find(|name| !known.contains(*name)) {
            refuse!("{} names a test that is missing: there is no tests/{name}.in", file.display());
        }
        let name = file.stem();
        if name.ends_with("samples") {
            samples.extend(subtask.testcases.clone());
        }
        common::add_subtask(reader, &name, subtask.score, subtask.testcases, &file)?;
    }
    reader.problem.cases.iter_mut().for_each(|case| case.is_sample = samples.contains(&case.name));
    Ok(())
}

/// Each is in the folder of its verdict. Returns the model solution.
fn add_solutions(reader: &mut PackageReader) -> Result<Option<std::path::PathBuf>> {
    let (top, mut main) = (reader.path("solutions")?, None);
    if !top.is_dir() {
        return Ok(None);
    }
    for file in crate::file::files_below(&top)? {
        let folder = file.parent().and_then(|folder| folder.file_name()).unwrap_or_default();
        let word = folder.to_string_lossy();
        if word != MODEL && !reader.is_for_setter() {
            continue;
        }
        // The export drops the subtasks on which a solution's verdict is another.
        let verdicts = match &*word {
            "partially_correct" => Some(somewhere(&[Verdict::PA])),
            word => common::verdicts(word),
        };
        if verdicts.is_none() {
            reader.note_skipped(&file, &format!("the verdict `{word}` is unknown"));
            continue;
        }
        let expectation = Expectation { verdicts, ..Expectation::default() };
        reader.add_solution(&reader.own(&file)?, word == MODEL, expectation)?;
        main = main.or((word == MODEL).then(|| file.clone()));
    }
    Ok(main)
}
