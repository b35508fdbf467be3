//! Finds sources under solutions/ that problems.toml does not mention, and so nothing ever judges.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::{Context, Result, first_few};
use crate::file::{files_below, read_text};
use crate::formats::Manifest;
use crate::problem::Problem;

/// Where solutions/ is also a Rust crate, these hold no solutions.
const CARGO_FOLDERS: [&str; 3] = ["tests", "benches", "target"];

pub fn warnings(checked: &[Problem]) -> Result<Vec<String>> {
    let is_checked = |id: &str| checked.iter().any(|problem| problem.id == id);
    // A package is checked without a manifest, even if there is one nearby.
    let manifest = Manifest::find().ok().flatten().filter(|found| found.ids().any(is_checked));
    let Some(manifest) = manifest else { return Ok(Vec::new()) };
    let folder = manifest.resolve("solutions");
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let of_cargo = CARGO_FOLDERS.into_iter().filter(|_| folder.join("Cargo.toml").exists());
    let others = manifest.ids().chain(of_cargo).filter(|name| !is_checked(name));
    let others: Vec<PathBuf> = others.map(|name| folder.join(name)).collect();
    let mentioned = mentioned(&manifest)?;
    let is_stray = |file: &&PathBuf| {
        checked.iter().any(|problem| problem.languages.of_file(file).is_some())
            && !others.iter().any(|other| file.starts_with(other))
            && file
                .canonicalize()
                .is_ok_and(|real| !real.ancestors().any(|path| mentioned.contains(path)))
    };
    // A folder that cannot be listed is no reason to stop a check.
    let files = files_below(&folder).unwrap_or_default();
    let warnings = files.iter().filter(is_stray).map(|file| {
        format!(
            "{} is not mentioned in {}, so nothing judges it; declare its verdict under [problems.ID.expect]",
            file.display(),
            Manifest::FILE_NAME
        )
    });
    Ok(first_few(warnings, |more| format!("{more} more sources are not mentioned")))
}

/// Every key and string that is a path, so that a checker or a driver counts as well as a solution.
fn mentioned(manifest: &Manifest) -> Result<HashSet<PathBuf>> {
    let text = read_text(&manifest.path, u64::MAX, "manifest")?;
    let root = toml::Value::Table(text.parse::<toml::Table>().reading(&manifest.path)?);
    let (mut unread, mut words) = (vec![&root], Vec::new());
    while let Some(value) = unread.pop() {
        match value {
            toml::Value::String(word) => words.push(word),
            toml::Value::Array(items) => unread.extend(items),
            toml::Value::Table(table) => {
                words.extend(table.keys());
                // A folder of cases may hold solutions too, without judging them.
                unread.extend(table.iter().filter(|(key, _)| *key != "cases").map(|entry| entry.1));
            }
            _ => {}
        }
    }
    let paths = words.into_iter().filter(|word| Path::new(word).components().count() > 1);
    Ok(paths.filter_map(|path| manifest.resolve(path).canonicalize().ok()).collect())
}
