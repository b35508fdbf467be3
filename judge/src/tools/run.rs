//! `judge run`: finds the sources that were named, and judges them on one problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use super::round::require_toolchain;
use super::{Part, Round, SourceReader};
use crate::cache::Key;
use crate::engine::{Plan, Submission, Work};
use crate::error::{Result, refuse};
use crate::file::{all_below, leaves};
use crate::language::Source;
use crate::model::Purpose;
use crate::printable::printable;
use crate::problem::{Draft, Problem};

pub struct Sources {
    reader: Arc<SourceReader>,
    /// Each with its source if it was named. One found in a folder is read when its turn comes.
    files: Vec<(PathBuf, Option<Source>)>,
    /// Those found in a folder that are links out of it, perhaps to the reference.
    outward_links: HashSet<PathBuf>,
}

/// A file that was named must be a source. One found in a folder gets its own row if it is not.
/// Each of `programs` is a folder that is one source.
pub fn find(
    problem: &Problem,
    paths: &[PathBuf],
    programs: &[PathBuf],
    reader: SourceReader,
    is_left_out: impl Fn(&Path) -> bool,
) -> Result<Sources> {
    reader.named_language(problem)?;
    let (mut files, mut outward_links) = (Vec::new(), HashSet::new());
    for path in paths {
        if !path.is_dir() || problem.takes_outputs() {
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
    for folder in programs {
        if !folder.is_dir() {
            refuse!(
                "--program takes a folder, and {} is none; give a file as SOURCE",
                folder.display()
            );
        }
        files.push((folder.clone(), Some(reader.read_program(folder, problem)?)));
    }
    Ok(Sources { reader: Arc::new(reader), files, outward_links })
}

pub fn round(
    work: &Work,
    mut draft: Draft,
    part: &Part,
    sources: Sources,
    plan: Plan,
) -> Result<Round> {
    work.list_cases(&mut draft)?;
    draft.show_unanswered();
    part.require_matches(std::slice::from_ref(&draft))?;
    part.of(&draft)?.map_or(Ok(()), |narrowed| narrowed.require_complete())?;
    // A time limit that is derived comes of all the cases.
    work.derive_time_limit(&mut draft)?;
    let problem = &mut draft.problem;
    part.narrow(problem)?;
    problem.warnings.extend(sources.notes(problem));
    let programs = sources.files.iter().filter(|(path, named)| {
        named.as_ref().is_some_and(|source| source.outputs.is_none()) && path.is_dir()
    });
    let programs = programs.map(|(path, _)| label(path)).collect();
    // The table of a class has no room for what each case said.
    let is_class = !problem.shows_stderr && sources.files.iter().any(|(_, named)| named.is_none());
    let prepared = work.prepare(draft)?;
    let mut submissions = Vec::new();
    for (path, named) in sources.files {
        let (label, reader) = (label(&path), sources.reader.clone());
        let is_outward = sources.outward_links.contains(&path);
        submissions.push(match named {
            Some(source) => {
                require_toolchain(work, &label, &source)?;
                Submission::of(&prepared, label, source)
            }
            None => Submission::read_later(&prepared, label, move |prepared| match is_outward {
                true => {
                    refuse!(Submission: "it is a link that leaves the folder, and is not followed")
                }
                false => reader.read(&path, &prepared.problem),
            }),
        });
    }
    let mut round = Round::new(work, Purpose::Run, &[prepared], submissions, plan)?;
    round.report.class = is_class;
    round.report.problems[0].programs = programs;
    // Shards that were compiled with unlike flags must not be merged.
    if let Some(plan) = round.report.plan.as_mut().filter(|_| !sources.reader.flags.is_empty()) {
        plan.digest = Key::of(&(&plan.digest, &sources.reader.flags)).to_string();
    }
    Ok(round)
}

/// Escapes keep apart two names that differ only in bytes that are not UTF-8.
fn label(path: &Path) -> String {
    path.to_str().map_or_else(|| printable(path.as_os_str().as_encoded_bytes()), str::to_owned)
}

impl Sources {
    /// What `--debug` does to each of their languages.
    fn notes(&self, problem: &Problem) -> IndexSet<String> {
        let chosen = self.reader.named_language(problem).ok().flatten();
        let languages = self.files.iter().filter_map(|(path, named)| match named {
            Some(source) => Some(&source.language),
            None => chosen.or_else(|| problem.languages.of_file(path)),
        });
        languages.filter_map(|language| self.reader.note(language, problem)).collect()
    }

    /// Changes whenever one of them does.
    pub fn content(&self, problem: &Problem) -> Key {
        let of = |(path, named): &(PathBuf, Option<Source>)| {
            let read = || self.reader.read(path, problem).ok().as_ref().map(Source::key);
            (label(path), named.as_ref().map(Source::key).or_else(read))
        };
        Key::of(&self.files.iter().map(of).collect::<Vec<_>>())
    }
}
