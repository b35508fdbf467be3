//! Finds what a name on the command line stands for: a problem of problems.toml, a package, or a bare
//! folder of cases.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::manifest::{Manifest, languages_of};
use super::reader::Reading;
use super::{bare, package};
use crate::error::{Context, Error, Result, refuse, suggest};
use crate::language::Languages;
use crate::problem::{Draft, Problem};

/// The problems of `check` and `regen`: those named, or all.
pub fn problems(ids: &[String], reading: Reading) -> Result<Vec<Draft>> {
    let (manifest, around) = (Manifest::find()?, package_around()?);
    let mut ids: IndexSet<&str> = ids.iter().map(String::as_str).collect();
    let package =
        |id: &str, path: &Path| package::load(id, path, languages_of(&manifest)?, reading);
    if ids.is_empty() {
        // The nearer of the two wins, and a manifest may be there only for its languages.
        let depth = |path: &Path| path.components().count();
        match (&around, manifest.as_ref().filter(|manifest| manifest.has_problems())) {
            (Some((id, folder)), listing)
                if listing.is_none_or(|own| depth(folder) + 1 < depth(&own.path)) =>
            {
                return Ok(vec![package(id, folder)?]);
            }
            (_, Some(listing)) => ids.extend(listing.ids()),
            _ => return Err(no_problems(&manifest)),
        }
    }
    let load = |id: &str| match (&manifest, package_named(id, &around)) {
        (Some(manifest), path) if path.is_none() || manifest.lists(id) => {
            manifest.problem(id, true)
        }
        (_, Some(path)) => package(id, path),
        _ => Err(no_problems(&manifest)),
    };
    ids.into_iter().map(load).collect()
}

fn no_problems(manifest: &Option<Manifest>) -> Error {
    Error::Usage(match manifest {
        Some(own) => format!("{} has no problems; `judge init ID` adds one", own.path.display()),
        None => format!(
            "there is no problems.toml here or in a folder above, nor a package's {}; `judge init ID` makes one, and `-C DIR` looks elsewhere",
            package::markers()
        ),
    })
}

/// The name and the folder of the package that the current folder is in.
pub(super) fn package_around() -> Result<Option<(String, PathBuf)>> {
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
pub fn target(target: &str) -> Result<Draft> {
    target_with(target, false)
}

/// Where the user `gives_checker`, a folder stands for its cases alone, and not for a manifest's problem.
pub fn target_with(target: &str, gives_checker: bool) -> Result<Draft> {
    // A slip in a problem of the manifest is nothing to a folder or a package.
    let manifest = Manifest::find().or_else(|error| {
        let lenient = Manifest::find_for(target).ok().filter(|_| Path::new(target).exists());
        lenient.filter(|found| !found.iter().any(Manifest::has_problems)).ok_or(error)
    })?;
    let folder = Path::new(target);
    let is_listed = manifest.as_ref().is_some_and(|manifest| manifest.lists(target));
    if !is_listed && bare::is_zip_of_cases(folder) {
        return bare::load(target, &manifest);
    }
    if !is_listed && let Some(path) = package_named(target, &package_around()?) {
        return package::load(target, path, languages_of(&manifest)?, Reading::Judging);
    }
    match &manifest {
        Some(manifest) if is_listed => manifest.problem(target, false).map(bare::warn_of_namesake),
        _ if folder.is_dir() && gives_checker => bare::load(target, &manifest),
        _ if folder.is_dir() => {
            bare::of_manifest(target, false)?.map_or_else(|| bare::load(target, &manifest), Ok)
        }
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
pub fn whole_target(name: &str) -> Result<Draft> {
    let (path, is_listed) = (Path::new(name), listed_ids().iter().any(|id| id == name));
    let is_package =
        package_named(name, &package_around()?).is_some() && !bare::is_zip_of_cases(path);
    if is_listed || is_package {
        return Ok(problems(&[name.to_owned()], Reading::Checking)?.remove(0));
    }
    bare::of_manifest(name, true)?.map_or_else(|| target(name), Ok)
}

/// The problems of `grade`: those named, or all of the manifest.
pub fn targets(names: &[String]) -> Result<Vec<Draft>> {
    if names.is_empty() {
        return match Manifest::find()?.filter(Manifest::has_problems) {
            Some(manifest) => manifest.ids().map(|id| manifest.problem(id, false)).collect(),
            None => problems(&[], Reading::Checking),
        };
    }
    let names: IndexSet<&str> = names.iter().map(String::as_str).collect();
    let load = |name: &&str| {
        let mut draft = target(name)?;
        // A shell ends a folder's name with `/`, which is no part of a column's heading.
        if let Some(plain) =
            name.strip_suffix('/').filter(|own| !own.is_empty() && !names.contains(own))
        {
            let Problem { id, title, .. } = &mut draft.problem;
            [id, title].into_iter().filter(|own| own == name).for_each(|own| *own = plain.into());
        }
        Ok(draft)
    };
    names.iter().map(load).collect()
}

/// The IDs in the nearest manifest, if it can be read.
pub fn listed_ids() -> Vec<String> {
    Manifest::find().iter().flatten().flat_map(Manifest::ids).map(str::to_owned).collect()
}

/// For a command that names no problem: no cases, the default limits and the nearest manifest's languages.
pub fn blank(id: &str) -> Result<Draft> {
    Ok(Problem::new(id, PathBuf::new(), languages()?).into())
}

/// The language table, with the changes of the nearest manifest.
pub fn languages() -> Result<Languages> {
    languages_of(&Manifest::find()?)
}
