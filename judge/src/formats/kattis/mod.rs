//! Loads a Kattis problem package, legacy or 2025-09, from a folder or a zip.
//!
//! What the judge cannot do is refused if it would change a verdict, and noted otherwise.

mod data;
mod domjudge;
mod generators;
mod languages;
mod legacy_scoring;
mod metadata;
mod package;
mod programs;
mod rules;
mod scoring;
mod settings;
mod submissions;
mod validator_tests;

pub use metadata::METADATA;

use std::collections::HashMap;

use super::reader::{PackageReader, change_language};
use crate::checker::kattis_default;
use crate::error::{Result, refuse};
use crate::file::PathText;
use crate::model::{
    Aggregate, Case, CheckerSpec, GroupNode, Interactive, JuryProgram, Protocol, ScoreTree, Task,
};
use crate::problem::{Draft, Problem};
use data::Folder;
use generators::Generators;
use legacy_scoring::LegacyScoring;
use metadata::{Metadata, Version};
use package::Package;
use settings::Flags;

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    reader.problem.setter.no_reference =
        Some("submissions/accepted/ holds nothing that can be run here");
    reader.allow_regen(&[]);
    let mut package = Package::new(reader)?;
    set_limits(&mut package);
    let is_custom = set_task(&mut package)?;
    let all_validators_run = package.add_validators()?;
    let flags = Flags::new(&package, is_custom)?;
    let mut generators = Generators::lay_out(&mut package)?;
    let inherited = add_cases(&mut package, &flags)?;
    if let Some(generators) = &mut generators {
        let mut cases = std::mem::take(&mut package.reader.problem.cases);
        cases.iter_mut().try_for_each(|case| generators.complete(&mut package, case))?;
        package.reader.problem.cases = cases;
    }
    set_submission_rules(&mut package)?;
    match package.reader.is_for_setter() {
        true => validator_tests::add(&mut package, &flags, all_validators_run)?,
        // The source to judge may be Python.
        false => package.note_of_pypy(),
    }
    submissions::add(&mut package)?;
    generators.map_or(Ok(()), |generators| generators.finish(&mut package, inherited))?;
    let Package { mut reader, metadata, .. } = package;
    reader.notes.extend(metadata.unmet);
    for part in ["input_visualizer", "output_visualizer"].map(|name| reader.root.join(name)) {
        if part.exists() {
            reader.note_skipped(&part, "the judge draws no pictures");
        }
    }
    reader.finish()
}

fn set_limits(Package { reader, metadata, .. }: &mut Package) {
    let problem = &mut reader.problem;
    problem.title = metadata.title.clone().unwrap_or(problem.id.clone());
    problem.time_limit = metadata.time_limit.unwrap_or(Problem::LONGEST_DERIVED);
    (problem.memory_limit, problem.output_limit) = (metadata.memory_limit, metadata.output_limit);
    (problem.margin_rule, problem.jury_time) = (metadata.margin_rule, metadata.validation_time);
    problem.setter.generator_time = metadata.generator_time;
    let is_derived = metadata.time_limit.is_none() && !metadata.is_submit_answer;
    reader.pending.time_limit_step = is_derived.then_some(metadata.time_resolution);
}

/// Returns whether the package has an output validator of its own.
fn set_task(package: &mut Package) -> Result<bool> {
    let (validator, Package { reader, metadata, .. }) = (package.output_validator()?, package);
    let (is_custom, problem) = (validator.is_some(), &mut reader.problem);
    reader.notes.extend(domjudge::special_programs(&reader.root, is_custom)?);
    match validator {
        None => problem.task.set_checker(CheckerSpec::of(kattis_default::KIND.name)),
        Some(source) if metadata.is_interactive => {
            problem.task =
                Task::Interactive(Interactive::with(JuryProgram::new(Protocol::Kattis, source)));
        }
        Some(source) => problem.task.set_checker(CheckerSpec::of_program(Protocol::Kattis, source)),
    }
    if is_custom {
        problem.setter.fixed_answers =
            Some("its .ans files are for its own output validator, and need not be outputs");
    }
    if metadata.is_submit_answer {
        reader.take_outputs();
    }
    if let Err((_, why)) = reader.problem.set_passes(metadata.passes) {
        refuse!("{}: {why}", reader.problem.id);
    }
    Ok(is_custom)
}

/// Returns the flags that each case inherits, if it has no settings of its own and some are to be made.
fn add_cases(package: &mut Package, flags: &Flags) -> Result<HashMap<String, Flags>> {
    let (mut data, inherited) = data::read(package, flags, &data::JUDGED)?;
    let (score_tree, reader) = (score_tree(package, &mut data)?, &mut package.reader);
    if data.folders.iter().map(|folder| &folder.name).eq(["sample"]) {
        reader.note("data/secret holds no case, so only the samples are judged");
    }
    let problem = &mut reader.problem;
    problem.groups = score_tree.iter().flat_map(|tree| scoring::listed(&tree.root)).collect();
    (problem.score_tree, problem.cases) = (score_tree, data.into_cases());
    problem.cases_folder = reader.root.join("data");
    if problem.cases.is_empty() {
        Draft::from(problem.clone()).require_cases()?;
    }
    Ok(inherited)
}

fn score_tree(package: &mut Package, data: &mut Folder) -> Result<Option<ScoreTree>> {
    let Metadata { version, minimizes, validator_scores, is_scoring, .. } = package.metadata;
    if !is_scoring {
        let grading =
            |folder: &Folder| Some(folder.settings.given("grading")?.text() != Some("default"));
        let is_custom = |folder: &&Folder| grading(folder) == Some(true);
        if let Some(file) = data.all().into_iter().find(is_custom).and_then(|own| own.file.as_ref())
        {
            refuse!("{}: custom graders need `type: scoring` in problem.yaml", file.display());
        }
        return Ok(None);
    }
    let root = match version == Version::Legacy || legacy_scoring::is_configured(data) {
        true => LegacyScoring::new(validator_scores, minimizes).group(data)?,
        false => scoring::tree(data, version)?,
    };
    let is_custom = |group: &&GroupNode| matches!(group.aggregate, Aggregate::Program(_));
    let scorer = root.groups().iter().any(is_custom).then(|| package.scorer()).transpose()?;
    Ok(Some(ScoreTree { root, minimizes, scorer, is_flat: false }))
}

fn set_submission_rules(package: &mut Package) -> Result<()> {
    let names =
        |code: &str| Vec::from_iter(languages::languages_of(code).into_iter().map(str::to_owned));
    let include = package.reader.root.join("include");
    for folder in package.entries(&include)?.iter().filter(|path| path.is_dir()) {
        let (filled, problem) = (package.filled_in(folder)?, &mut package.reader.problem);
        for language in names(&folder.name()) {
            // A driver may run the submission in processes of its own, to keep their memories apart.
            if problem.languages.named(&language).is_ok() {
                change_language(
                    &mut problem.languages,
                    &language,
                    serde_json::json!({ "processes": true }),
                );
            }
            problem.submission_rules.included.insert(language, filled.clone());
        }
    }
    let has_reviews = package.reader.problem.cases.iter().any(Case::reviews_source);
    let source_checker = package.static_validator(has_reviews)?;
    let (Problem { submission_rules: rules, setter, .. }, metadata) =
        (&mut package.reader.problem, &package.metadata);
    rules.languages = metadata
        .languages
        .as_ref()
        .map(|codes| codes.iter().flat_map(|code| names(code)).collect());
    (rules.max_bytes, rules.source_checker) = (metadata.code_limit, source_checker);
    if has_reviews {
        setter.fixed_answers = Some("its static validations have no answers");
    }
    Ok(())
}
