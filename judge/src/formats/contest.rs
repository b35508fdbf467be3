//! Finds every package below a contest's folder, of any format.

use std::path::{Path, PathBuf};

use super::find::{self, package_around};
use super::manifest::{Manifest, languages_of};
use super::package;
use super::reader::Reading;
use crate::error::{Context, Result, refuse};
use crate::problem::Draft;

/// Files and folders outside packages. More means that this is no contest's folder.
const MAX_ENTRIES: usize = 100_000;

/// Each problem under its ID, or why it cannot be read.
pub type Contest = Vec<(String, Result<Draft>)>;

/// `None` unless one of `ids` is a folder with packages below it. No IDs mean the current folder, if
/// it belongs to no package and no problems.toml.
pub fn contest(ids: &[String], reading: Reading) -> Result<Option<Contest>> {
    let manifest = Manifest::find()?;
    let listed = || manifest.iter().flat_map(Manifest::ids);
    let mut named: Vec<&str> = ids.iter().map(String::as_str).collect();
    if ids.is_empty() && listed().next().is_none() && package_around()?.is_none() {
        named.push(".");
    }
    let mut below = Vec::new();
    for id in &named {
        let folder = Path::new(id);
        let is_plain =
            folder.is_dir() && !package::is_package(folder) && listed().all(|own| own != *id);
        below.push(if is_plain { packages_below(folder)? } else { Vec::new() });
    }
    if below.iter().all(Vec::is_empty) {
        return Ok(None);
    }
    let (mut problems, languages) = (indexmap::IndexMap::new(), languages_of(&manifest)?);
    for (id, packages) in named.into_iter().zip(below) {
        if packages.is_empty() {
            let alone = find::problems(&[id.to_owned()], reading);
            problems.insert(id.to_owned(), alone.map(|mut problems| problems.remove(0)));
        }
        for path in &packages {
            let path = path.strip_prefix(".").unwrap_or(path);
            let id = path.to_string_lossy().into_owned();
            let loaded = package::load(&id, path, languages.clone(), reading);
            problems.insert(id, loaded);
        }
    }
    Ok(Some(problems.into_iter().collect()))
}

/// In natural order. A folder that cannot be entered is listed, as it may hold one.
pub fn packages_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_hidden = |name: &[u8]| name.starts_with(b".") || name == b"__MACOSX";
    let mut walk = (walkdir::WalkDir::new(folder).min_depth(1).into_iter())
        .filter_entry(|entry| !is_hidden(entry.file_name().as_encoded_bytes()));
    let (mut packages, mut seen) = (Vec::new(), 0);
    while let Some(entry) = walk.next() {
        seen += 1;
        if seen > MAX_ENTRIES {
            let folder = folder.display();
            refuse!(
                "{folder} holds over {MAX_ENTRIES} files outside packages; name the contest's own folder"
            );
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => match error.path().filter(|path| *path != folder) {
                Some(path) => {
                    packages.push(path.to_owned());
                    continue;
                }
                None => return Err(error).reading(folder),
            },
        };
        let path = entry.path();
        // A zip beside a package of its name was made from that.
        let is_copy = || path.is_file() && package::is_package(&path.with_extension(""));
        if package::is_package(path) && !package::is_other_zip(path) && !is_copy() {
            packages.push(path.to_owned());
            if entry.file_type().is_dir() {
                walk.skip_current_dir();
            }
        }
    }
    packages.sort_by(|one, other| alphanumeric_sort::compare_path(one, other));
    Ok(packages)
}
