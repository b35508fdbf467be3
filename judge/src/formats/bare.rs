//! A problem that is only its cases, in a folder or a zip.

use std::path::{Path, PathBuf};

use super::manifest::{Manifest, languages_of};
use super::package::FORMATS;
use super::{Draft, folder};
use crate::archive::{self, Archive};
use crate::error::{Error, Result};
use crate::problem::{Copies, Problem};

/// False for a zip with a package's marker anywhere, as its checker and limits would be passed over.
pub fn is_zip_of_cases(path: &Path) -> bool {
    let markers = || FORMATS.iter().map(|format| format.marker).chain([Manifest::FILE_NAME]);
    let is_marker = |name: &PathBuf| markers().any(|marker| name.ends_with(marker));
    archive::is_zip(path) && Archive::open(path).is_ok_and(|zip| !zip.names().iter().any(is_marker))
}

/// Takes nothing from the manifest but its languages, and warns if that changes any.
pub fn load(target: &str, manifest: &Option<Manifest>) -> Result<Draft> {
    let (mut copies, mut root) = (Copies::default(), PathBuf::from(target));
    let mut find = || {
        if !root.is_dir() {
            let zip = Archive::open(&root)?;
            let top = zip.only_folder();
            root = copies.fresh_root(&root)?;
            zip.unpack(&top, &root)?;
        }
        folder::find(&root)
    };
    let (cases, warnings) = find().map_err(|error| match error {
        Error::Usage(why) => Error::Problem(copies.shown(&why)),
        other => other,
    })?;
    let mut warnings: Vec<String> = warnings.iter().map(|words| copies.shown(words)).collect();
    if let Some(manifest) = manifest.as_ref().filter(|own| !own.changed_languages().is_empty()) {
        let (path, names) = (manifest.path.display(), manifest.changed_languages().join(", "));
        warnings
            .push(format!("{target} is judged with the languages of {path}, which sets {names}"));
    }
    if has_problems_of_its_own(&root) {
        warnings.push(format!(
            "{target} is judged as a bare folder of cases, without the checkers and limits in its problems.toml; for those, write `-C {target}` and a problem's ID"
        ));
    }
    Ok(Problem { cases, warnings, copies, ..Problem::new(target, root, languages_of(manifest)?) }
        .into())
}

/// A manifest may be there only for its languages. One that cannot be read may have problems.
fn has_problems_of_its_own(folder: &Path) -> bool {
    let path = folder.join(Manifest::FILE_NAME);
    path.is_file() && !Manifest::read(path, |_| true).is_ok_and(|own| !own.has_problems())
}

/// An ID wins over a folder of the same name, which may not be what the user meant.
pub fn warn_of_namesake(mut draft: Draft) -> Draft {
    let problem = &mut draft.problem;
    let (id, real) = (problem.id.clone(), |path: &Path| path.canonicalize().ok());
    let namesake = Path::new(&id);
    let is_apart = real(namesake)
        .zip(real(&problem.cases_folder))
        .is_some_and(|(one, own)| !own.starts_with(one));
    if is_apart
        && folder::find(namesake).is_ok_and(|(cases, _)| cases.iter().any(|case| case.has_answer))
    {
        problem.warnings.push(format!(
            "`{id}` is the problem of that ID in problems.toml; for the cases in the folder, write ./{id}"
        ));
    }
    draft
}
