//! Loads every way of describing a problem into the same `Problem`.

pub mod archive;
mod bare;
mod cms;
mod contest;
mod copies;
pub mod export;
mod folder;
mod kattis;
mod loaded;
mod manifest;
mod outputs;
mod package;
mod pairing;
pub mod pending;
mod polygon;
mod reader;
mod shell;
mod submission_rules;
mod tps;

use std::path::{Path, PathBuf};

pub use contest::{Contest, contest};
pub use copies::Copies;
pub use folder::Selection;
pub use loaded::LoadedProblem;
pub use manifest::{Manifest, schema};

use crate::error::{Context, Result, refuse, suggest};
use crate::language::Languages;
use crate::model::Problem;
use package::Errand;

/// The problems of `check` and `regen`: those named, or all.
pub fn problems(ids: &[String]) -> Result<Vec<LoadedProblem>> {
    let manifest = Manifest::find()?;
    let mut ids: indexmap::IndexSet<&str> = ids.iter().map(String::as_str).collect();
    let around = package_around()?;
    if ids.is_empty() {
        // The nearer of the two wins, and a manifest may be there only for its languages.
        let depth = |path: &Path| path.components().count();
        let listing = manifest.as_ref().filter(|manifest| manifest.ids().next().is_some());
        match (&around, listing) {
            (Some((id, folder)), _)
                if listing.is_none_or(|listing| depth(folder) + 1 < depth(&listing.path)) =>
            {
                return Ok(vec![package::load(
                    id,
                    folder,
                    languages_of(&manifest)?,
                    Errand::Check,
                )?]);
            }
            (_, Some(listing)) => ids.extend(listing.ids()),
            _ => {}
        }
    }
    let none = || -> Result<LoadedProblem> {
        match &manifest {
            Some(manifest) => {
                refuse!("{} has no problems; `judge init ID` adds one", manifest.path.display())
            }
            None => refuse!(
                "there is no problems.toml here or in a folder above, nor a package's {}; `judge init ID` makes one, and `-C DIR` looks elsewhere",
                package::markers()
            ),
        }
    };
    if ids.is_empty() {
        none()?;
    }
    let load = |id: &str| match (&manifest, package_named(id, &around)) {
        (Some(manifest), package) if package.is_none() || manifest.ids().any(|own| own == id) => {
            manifest.problem(id, true)
        }
        (_, Some(path)) => package::load(id, path, languages_of(&manifest)?, Errand::Check),
        _ => none(),
    };
    ids.into_iter().map(load).collect()
}

/// The name and the folder of the package that the current folder is in.
fn package_around() -> Result<Option<(String, PathBuf)>> {
    let here = std::env::current_dir().reading(Path::new("the current folder"))?;
    let found = here.ancestors().enumerate().find(|(_, folder)| package::is_package(folder));
    Ok(found.map(|(depth, folder)| {
        let name = folder.file_name().unwrap_or(folder.as_os_str());
        (name.to_string_lossy().into_owned(), std::iter::repeat_n("..", depth).collect())
    }))
}

/// A package goes by its path, and from inside it by its name too.
fn package_named<'a>(id: &'a str, around: &'a Option<(String, PathBuf)>) -> Option<&'a Path> {
    match around {
        Some((name, folder)) if name == id => Some(folder),
        _ => Some(Path::new(id)).filter(|path| !id.is_empty() && package::is_package(path)),
    }
}

/// The problem of `run`: an ID, or else a package, or else a folder of cases.
pub fn target(target: &str) -> Result<LoadedProblem> {
    // A slip in a problem of the manifest is nothing to a folder or a package.
    let manifest = Manifest::find().or_else(|error| {
        let lenient = Manifest::find_for(target).ok().filter(|_| Path::new(target).exists());
        lenient.filter(|found| found.iter().all(|own| own.ids().next().is_none())).ok_or(error)
    })?;
    let folder = Path::new(target);
    let is_listed = manifest.iter().flat_map(Manifest::ids).any(|id| id == target);
    if !is_listed && bare::is_zip_of_cases(folder) {
        return bare::load(target, &manifest);
    }
    if !is_listed && let Some(path) = package_named(target, &package_around()?) {
        return package::load(target, path, languages_of(&manifest)?, Errand::Run);
    }
    match &manifest {
        Some(manifest) if is_listed => manifest.problem(target, false).map(bare::warn_of_namesake),
        _ if folder.is_dir() => bare::load(target, &manifest),
        _ if folder.is_file() => refuse!(
            "{target} is a file; name the problem or the folder of cases first, then the sources"
        ),
        Some(manifest) => refuse!(
            "`{target}` is neither a folder nor a problem in {}; {}",
            manifest.path.display(),
            suggest(target, manifest.ids())
        ),
        None => refuse!(
            "`{target}` is not a folder, and there is no problems.toml here or in a folder above to look it up in"
        ),
    }
}

/// The problem of `export`: like that of `run`, but with all of the setter's programs.
pub fn whole_target(name: &str) -> Result<LoadedProblem> {
    let (path, is_listed) = (Path::new(name), listed_ids().iter().any(|id| id == name));
    let is_package =
        package_named(name, &package_around()?).is_some() && !bare::is_zip_of_cases(path);
    if is_listed || is_package { Ok(problems(&[name.to_owned()])?.remove(0)) } else { target(name) }
}

/// The problems of `grade`: those named, or all of the manifest.
pub fn targets(names: &[String]) -> Result<Vec<LoadedProblem>> {
    if !names.is_empty() {
        let names: indexmap::IndexSet<&String> = names.iter().collect();
        // A shell ends a folder's name with `/`, which is no part of a column's heading.
        let load = |name: &String| {
            let mut problem = target(name)?;
            if let Some(plain) = name
                .strip_suffix('/')
                .filter(|plain| !plain.is_empty() && !names.contains(&plain.to_string()))
            {
                problem.title =
                    if problem.title == *name { plain.into() } else { problem.title.clone() };
                problem.id = plain.into();
            }
            Ok(problem)
        };
        return names.iter().copied().map(load).collect();
    }
    match Manifest::find()?.filter(|manifest| manifest.ids().next().is_some()) {
        Some(manifest) => manifest.ids().map(|id| manifest.problem(id, false)).collect(),
        None => problems(&[]),
    }
}

/// The IDs in the nearest manifest, if it can be read.
pub fn listed_ids() -> Vec<String> {
    Manifest::find().iter().flatten().flat_map(Manifest::ids).map(str::to_owned).collect()
}

/// For a command that names no problem: no cases, the default limits and the nearest manifest's languages.
pub fn blank(id: &str) -> Result<LoadedProblem> {
    Ok(LoadedProblem::new(Problem::new(id, PathBuf::new(), Vec::new()), languages()?))
}

/// The language table, with the changes of the nearest manifest.
pub fn languages() -> Result<Languages> {
    languages_of(&Manifest::find()?)
}

fn languages_of(manifest: &Option<Manifest>) -> Result<Languages> {
    manifest.as_ref().map_or_else(|| Ok(Languages::built_in()), Manifest::languages)
}
