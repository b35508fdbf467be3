//! Finds the cases in a folder, and picks among them by name.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::error::{Context, Result, refuse};
use crate::file::files_below;
use crate::problem::{Case, Problem};

const ANSWER_ENDINGS: [&str; 4] = ["out", "ans", "ok", "a"];

/// The cases in natural order, and warnings of answers that have no input.
pub fn find(folder: &Path) -> Result<(Vec<Case>, Vec<String>)> {
    let files = files_below(folder)?;
    let has_ending = |path: &Path, ending: &str| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
    };
    let mut answers: HashMap<&OsStr, &PathBuf> = HashMap::new();
    let mut rivals = Vec::new();
    for path in
        files.iter().filter(|path| ANSWER_ENDINGS.iter().any(|ending| has_ending(path, ending)))
    {
        if let Some(other) = answers.insert(without_ending(path), path) {
            rivals.push((other, path));
        }
    }
    let is_polygon = answers.values().any(|path| has_ending(path, "a"));
    let mut cases = Vec::new();
    let mut stems = HashSet::new();
    for input in &files {
        let is_numbered = || {
            input
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit))
        };
        let has_polygon_answer =
            || answers.get(input.as_os_str()).is_some_and(|answer| has_ending(answer, "a"));
        let (stem, usual_ending) = match has_ending(input, "in") {
            true => (without_ending(input), "out"),
            false if is_polygon && (is_numbered() || has_polygon_answer()) => {
                (input.as_os_str(), "a")
            }
            false => continue,
        };
        let name =
            Path::new(stem).strip_prefix(folder).reading(input)?.to_string_lossy().into_owned();
        if !stems.insert(stem) {
            refuse!(
                "{} is a second input for the case {name}; remove or rename one",
                input.display()
            );
        }
        let mut case =
            Case::new(name, input.clone(), answers.get(stem).map(|path| (*path).clone()));
        if !case.has_answer {
            case.answer = [stem, ".".as_ref(), usual_ending.as_ref()]
                .into_iter()
                .collect::<std::ffi::OsString>()
                .into();
        }
        cases.push(case);
    }
    for (one, other) in rivals.into_iter().filter(|(path, _)| stems.contains(without_ending(path)))
    {
        let digest = |path: &Path| {
            blake3::Hasher::new()
                .update_reader(std::fs::File::open(path)?)
                .map(|hasher| hasher.finalize())
        };
        if digest(one).reading(one)? != digest(other).reading(other)? {
            refuse!(
                "{} and {} differ, and either could be the expected output; remove one",
                one.display(),
                other.display()
            );
        }
    }
    // A compiler's a.out and a library's .a are no answers.
    let is_orphan = |path: &&PathBuf| {
        answers.get(without_ending(path)) == Some(path)
            && !stems.contains(without_ending(path))
            && !path.ends_with("a.out")
            && !has_ending(path, "a")
    };
    let warnings = files
        .iter()
        .filter(is_orphan)
        .take(5)
        .map(|path| format!("{} has no input beside it, so it is no case", path.display()));
    let warnings = warnings.collect();
    sort(&mut cases);
    Ok((cases, warnings))
}

pub fn sort(cases: &mut [Case]) {
    cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
}

fn without_ending(path: &Path) -> &OsStr {
    let bytes = path.as_os_str().as_encoded_bytes();
    let ending = path.extension().map_or(0, |ending| ending.len() + 1);
    std::os::unix::ffi::OsStrExt::from_bytes(&bytes[..bytes.len() - ending])
}

/// Globs over the names of cases. One that names a folder takes all below it.
pub struct Selection(GlobSet);

impl Selection {
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            for glob in [pattern, &format!("{pattern}/**")] {
                globs.add(
                    Glob::new(glob)
                        .map_err(|error| format!("`{pattern}` is not a glob: {}", error.kind()))?,
                );
            }
        }
        globs.build().map(Self).map_err(|error| error.to_string())
    }

    /// The input's own file name counts too, as people type `07.in`.
    pub fn holds(&self, case: &Case) -> bool {
        self.0.is_match(&case.name) || self.0.is_match(format!("{}.in", case.name))
    }

    /// Keeps only these cases of a problem, and the groups that still have some.
    pub fn narrow(&self, problem: &mut Problem) {
        problem.cases.retain(|case| self.holds(case));
        let kept: HashSet<&String> = problem.cases.iter().map(|case| &case.name).collect();
        problem.groups.retain_mut(|group| {
            group.cases.retain(|name| kept.contains(name));
            !group.cases.is_empty()
        });
    }
}
