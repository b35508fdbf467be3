//! Loads every way of describing a problem into the same `Problem`.

mod cases;
mod manifest;
mod resolve;
pub mod schema;

use std::path::Path;

pub use cases::Selection;
pub use manifest::Manifest;

use crate::error::{Result, refuse, suggest};
use crate::language::Languages;
use crate::problem::Problem;

/// The problems of `check` and `regen`: those named, or all.
pub fn problems(ids: &[String]) -> Result<Vec<Problem>> {
    let Some(manifest) = Manifest::find()? else {
        refuse!(
            "there is no problems.toml here or in a folder above; `judge init ID` makes one, and `-C DIR` looks elsewhere"
        );
    };
    let mut ids: Vec<&str> = ids.iter().map(String::as_str).collect();
    if ids.is_empty() {
        ids = manifest.ids().collect();
    }
    if ids.is_empty() {
        refuse!("{} has no problems; `judge init ID` adds one", manifest.path.display());
    }
    let ids: indexmap::IndexSet<&str> = ids.into_iter().collect();
    ids.into_iter().map(|id| manifest.problem(id, true)).collect()
}

/// The problem of `run`: an ID, or else a folder of cases.
pub fn target(target: &str) -> Result<Problem> {
    let manifest = Manifest::find()?;
    let folder = Path::new(target);
    match &manifest {
        Some(manifest) if manifest.ids().any(|id| id == target) => manifest.problem(target, false),
        _ if folder.is_dir() => {
            let languages = manifest
                .map_or_else(|| Ok(Languages::built_in()), |manifest| manifest.languages())?;
            let (cases, warnings) = cases::find(folder)?;
            Ok(Problem { warnings, ..Problem::new(target, folder.to_owned(), cases, languages) })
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

/// The language table, with the changes of the nearest manifest.
pub fn languages() -> Result<Languages> {
    Manifest::find()?.map_or_else(|| Ok(Languages::built_in()), |manifest| manifest.languages())
}
