//! `judge run`: finds the sources that were named, and judges them on one problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Round;
use super::round::require_toolchain;
use crate::cache::Key;
use crate::engine::{Plan, Submission, Work};
use crate::error::{Error, Result, refuse};
use crate::file::{all_below, leaves};
use crate::formats::{LoadedProblem, Selection};
use crate::language::{Author, Source};
use crate::model::{Problem, Purpose};
use crate::printable::printable;

/// How to take a contestant's file.
pub struct Reader {
    /// In place of the one that its ending tells.
    pub language: Option<String>,
    /// It is a bare function, for the problem's driver to call.
    pub function: bool,
}

pub struct Sources {
    reader: Arc<Reader>,
    /// Each with its source if it was named. One found in a folder is read when its turn comes.
    files: Vec<(PathBuf, Option<Source>)>,
    /// Those found in a folder that are links out of it, perhaps to the reference.
    outward_links: HashSet<PathBuf>,
}

/// A file that was named must be a source. One found in a folder gets its own row if it is not.
pub fn find(
    problem: &LoadedProblem,
    paths: &[PathBuf],
    reader: Reader,
    is_left_out: impl Fn(&Path) -> bool,
) -> Result<Sources> {
    if let Some(name) = &reader.language {
        problem.languages.named(name)?;
    }
    let (mut files, mut outward_links) = (Vec::new(), HashSet::new());
    for path in paths {
        if !path.is_dir() {
            files.push((path.clone(), Some(reader.read(path, problem)?)));
            continue;
        }
        let mut found = all_below(path)?;
        found.retain(|file| !problem.languages.is_header(file) && !is_left_out(file));
        if found.is_empty() {
            refuse!("the folder {} holds no sources", path.display());
        }
        outward_links.extend(found.iter().filter(|file| leaves(file, path)).cloned());
        files.extend(found.into_iter().map(|file| (file, None)));
    }
    Ok(Sources { reader: Arc::new(reader), files, outward_links })
}

/// `cases` are globs, and none means all.
pub fn round(
    work: &Work,
    problem: LoadedProblem,
    cases: &[String],
    sources: Sources,
    plan: Plan,
) -> Result<Round> {
    let problem = narrowed(work, problem, cases)?;
    let prepared = work.prepare(problem)?;
    let is_class = sources.files.iter().any(|(_, named)| named.is_none());
    let mut submissions = Vec::new();
    for (path, named) in sources.files {
        let (label, reader, problem) = (label(&path), sources.reader.clone(), prepared.clone());
        submissions.push(match named {
            Some(source) => {
                require_toolchain(work, &label, &source)?;
                Submission::of(&prepared, label, source)
            }
            None => {
                let is_outward = sources.outward_links.contains(&path);
                let read = Box::new(move || match is_outward {
                    true => refuse!(Submission: "it is a link that leaves the folder, and is not followed"),
                    false => reader.read(&path, &problem.problem),
                });
                Submission { problem: prepared.clone(), label, read, expectation: None }
            }
        });
    }
    let mut round = Round::new(work, Purpose::Run, &[prepared], submissions, plan)?;
    round.report.class = is_class;
    Ok(round)
}

/// With only the cases that match one of the globs, if any is given. A time limit that is derived
/// still comes of all cases.
pub(super) fn narrowed(
    work: &Work,
    mut problem: LoadedProblem,
    globs: &[String],
) -> Result<LoadedProblem> {
    let mut whole = problem.time_limit_step.is_some().then(|| problem.clone());
    if !globs.is_empty() {
        keep_cases(&mut problem, globs)?;
    }
    problem.require_complete()?;
    if let Some(whole) = &mut whole {
        work.derive_time_limit(whole)?;
        (problem.time_limit, problem.time_limit_step) = (whole.time_limit, None);
        problem.warnings = std::mem::take(&mut whole.warnings);
    }
    Ok(problem)
}

fn keep_cases(problem: &mut Problem, globs: &[String]) -> Result<()> {
    let example = problem.cases[0].name.clone();
    Selection::new(globs).map_err(Error::Usage)?.narrow(problem);
    if problem.cases.is_empty() {
        let (id, globs) = (&problem.id, globs.join("`, `"));
        refuse!("no case of {id} matches `{globs}`; cases have names like `{example}`");
    }
    Ok(())
}

/// Escapes keep apart two names that differ only in bytes that are not UTF-8.
fn label(path: &Path) -> String {
    path.to_str().map_or_else(|| printable(path.as_os_str().as_encoded_bytes()), str::to_owned)
}

impl Sources {
    /// Changes whenever one of them does.
    pub fn content(&self, problem: &LoadedProblem) -> Key {
        let of = |(path, named): &(PathBuf, Option<Source>)| {
            let read = || self.reader.read(path, problem).ok().as_ref().map(Source::key);
            (label(path), named.as_ref().map(Source::key).or_else(read))
        };
        Key::of(&self.files.iter().map(of).collect::<Vec<_>>())
    }
}

impl Reader {
    pub fn read(&self, path: &Path, problem: &LoadedProblem) -> Result<Source> {
        let language =
            self.language.as_ref().map(|name| problem.languages.named(name)).transpose()?;
        let source = Source::read(path, &problem.languages, language, Author::Contestant)
            .map_err(|error| error.blaming(Error::Submission))?;
        if !self.function {
            return Ok(source);
        }
        let (id, language) = (&problem.id, &source.language.name);
        match problem.submission_rules.drivers.get(language) {
            Some(driver) => {
                source.wrapped_in(driver).map_err(|error| error.blaming(Error::Problem))
            }
            None => refuse!(
                Submission: "{id} has no driver for a function in {language}; add one under [problems.{id}.drivers], or leave out --function"
            ),
        }
    }
}
