//! Loads a package of Codeforces' Polygon, standard or full, from its problem.xml.

mod groups;
mod solutions;
mod testset;
mod xml;

use std::path::PathBuf;

use super::reader::{self, PackageReader};
use crate::error::Result;
use crate::file::holds;
use crate::language::read_source;
use crate::model::{Batch, CheckerSpec, Interactive, JuryProgram, Protocol, Task};
use crate::problem::Draft;
use xml::Element;

pub const DESCRIPTOR: &str = "problem.xml";

/// By path: the elements and attributes that it may have. Any other could change a result.
#[rustfmt::skip]
const KNOWN: [(&str, &str); 8] = [
    ("judging", "testset cpu-name cpu-speed input-file output-file run-count treat-points-from-checker-as-percent"),
    ("judging/testset", "name time-limit memory-limit test-count input-path-pattern output-path-pattern answer-path-pattern tests groups"),
    ("judging/testset/tests/test", "method cmd from-file sample group points description"),
    ("judging/testset/groups/group", "name points points-policy feedback-policy dependencies"),
    ("assets", "checker interactor validator validators solutions"),
    ("assets/checker", "name type source binary copy testset"),
    ("assets/interactor", "source binary copy runs"),
    ("assets/solutions/solution", "tag note source binary extra-tags"),
];

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    let (file, text) = (reader.path(DESCRIPTOR)?, reader.text(DESCRIPTOR)?);
    let document = xml::parse(&file, &text)?;
    let top = Element::root(&file, &document);
    for (path, known) in KNOWN {
        top.all(path).into_iter().try_for_each(|element| element.require_known(known))?;
    }
    let judging = top.child("judging")?;
    let testset = main_testset(&mut reader, judging)?;

    let names = top.all("names/name");
    let name = names.iter().find(|name| name.is("language", "english")).or(names.first());
    let problem = &mut reader.problem;
    if let Some(title) = name.and_then(|name| name.get("value")) {
        problem.title = title.to_owned();
    }
    let (time, memory) = (testset.child("time-limit")?, testset.child("memory-limit")?);
    problem.time_limit = reader::time_limit(time.text(), "ms", time.place())?;
    problem.memory_limit = reader::memory_limit(memory.text(), "B", memory.place())?;
    reader.problem.include = vec![reader.path("files")?];

    set_task(&mut reader, top, judging)?;
    add_graders(&mut reader, top)?;
    let tests = testset::add_cases(&mut reader, top, testset)?;
    let is_percent = judging.is("treat-points-from-checker-as-percent", "true");
    groups::add(&mut reader.problem, testset, &tests, is_percent)?;
    add_validators(&mut reader, top, testset)?;
    let main = solutions::add(&mut reader, top, &tests)?;
    reader.answer_with(main.as_deref())?;
    reader.finish()
}

/// The one named `tests`, which a contest's results go by, or else the first.
fn main_testset<'a>(reader: &mut PackageReader, judging: Element<'a>) -> Result<Element<'a>> {
    let all = judging.all("testset");
    let main = all.iter().position(|testset| testset.is("name", "tests")).unwrap_or(0);
    for (_, other) in all.iter().enumerate().filter(|(index, _)| *index != main) {
        reader
            .note(format_args!("the testset `{}` is not judged", other.get("name").unwrap_or("")));
    }
    all.get(main).copied().map_or_else(|| judging.child("testset"), Ok)
}

fn set_task(reader: &mut PackageReader, top: Element, judging: Element) -> Result<()> {
    if let Some(count) = judging.get("run-count").filter(|count| *count != "1") {
        return Err(judging.fault(format!("a `run-count` of {count} is not supported")));
    }
    let checker = top.child("assets/checker")?;
    if let Some(kind) = checker.get("type").filter(|kind| *kind != "testlib") {
        return Err(checker.fault(format!("a checker of the type `{kind}` is not supported")));
    }
    let spec = CheckerSpec::of_program(Protocol::Testlib, checker.required(reader, "checker")?);
    let mut task = match top.first("assets/interactor") {
        Some(interactor) => {
            let interactor =
                JuryProgram::new(Protocol::Testlib, interactor.required(reader, "interactor")?);
            Task::Interactive(Interactive { checker: Some(spec), ..Interactive::with(interactor) })
        }
        None => Task::Batch(Batch::checked_by(spec)),
    };
    let file = |key, stream| judging.get(key).filter(|name| *name != stream);
    task.set_files(file("input-file", "stdin"), file("output-file", "stdout"))
        .map_err(|(key, why)| judging.fault(format!("{}: {why}", key.replace('_', "-"))))?;
    reader.problem.task = task;
    if checker.first("testset/tests/test").is_some() {
        reader.note_for_setter("the tests of the checker itself are not run");
    }
    Ok(())
}

/// A grader is a resource that is marked as part of each solution.
fn add_graders(reader: &mut PackageReader, top: Element) -> Result<()> {
    let mut files = Vec::new();
    for resource in top.all("files/resources/file") {
        if !resource.all("assets/asset").iter().any(|asset| asset.is("name", "solution")) {
            continue;
        }
        let file = reader.file(resource.attribute("path")?, "a grader's file")?;
        let languages = &reader.problem.languages;
        if languages.of_file(&file).is_none() && !languages.is_header(&file) {
            let why = "is to go with each solution, which only a source or a header can";
            return Err(resource.fault(format!("{} {why}", file.display())));
        }
        let holds_main = holds(&read_source(&file)?, b"main");
        files.push(((resource.is("main", "true"), holds_main), file));
    }
    // The one that starts the program comes first.
    files.sort_by_key(|(is_main, _)| std::cmp::Reverse(*is_main));
    let files: Vec<PathBuf> = files.into_iter().map(|(_, file)| file).collect();
    reader.add_graders(&files, &files)?;
    if !files.is_empty() {
        reader.problem.submission_rules.solution_name = Some("solution".into());
        if reader.problem.submission_rules.graders.is_empty() {
            return Err(top.fault("a header for solutions, with no grader, is not supported"));
        }
    }
    Ok(())
}

fn add_validators(reader: &mut PackageReader, top: Element, testset: Element) -> Result<()> {
    // Older packages have one, directly among the assets.
    for validator in [top.all("assets/validators/validator"), top.all("assets/validator")].concat()
    {
        let file = validator.source(reader, "validator")?;
        reader.add_validator(&file, testset::validator_args(testset))?;
        if validator.first("testset/tests/test").is_some() {
            reader.note_for_setter("the tests of the validator itself are not run");
        }
    }
    Ok(())
}
