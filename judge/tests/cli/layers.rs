//! Imports go one way: a module names only those before it in `LAYERS`.

use std::path::Path;

use crate::test_dir::repository;

/// May be named by all, and name only each other.
const LEAVES: [&str; 7] =
    ["atomic_file", "error", "file", "interruption", "printable", "spelling", "units"];
const LAYERS: [&str; 13] = [
    "model", "sandbox", "cache", "language", "checker", "formats", "build", "execute", "engine",
    "tools", "report", "api", "cli",
];

fn rank(module: &str) -> Option<usize> {
    let layer = LAYERS.iter().position(|layer| *layer == module).map(|place| place + 1);
    layer.or(LEAVES.contains(&module).then_some(0))
}

/// What the file at `path`, below src/, names but may not. A path through the crate's root that
/// does not go on with a module, such as `crate::{a, b}`, cannot be ranked and so is one.
fn offences(path: &Path, text: &str) -> Vec<String> {
    let top = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
    let Some(own) = rank(top) else { return vec![format!("{top} is in no layer")] };
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let (code, tests) = text.split_once("mod tests {").unwrap_or((text, ""));
    let mut named = Vec::new();
    for (part, depth) in [(code, depth), (tests, depth + 1)] {
        let lines = part.lines().filter(|line| !line.trim_start().starts_with("//"));
        for line in lines {
            for root in ["crate::".to_owned(), "super::".repeat(depth)] {
                let rests = line.split(&root).skip(1);
                named.extend(rests.filter_map(|rest| {
                    rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()
                }));
            }
        }
    }
    named.retain(|module| rank(module).is_none_or(|rank| rank > own));
    named.iter().map(|module| format!("{} names `{module}`", path.display())).collect()
}

#[test]
fn no_module_imports_one_below_it() {
    let source = repository().join("judge/src");
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(&source) {
        let file = entry.unwrap().into_path();
        let path = file.strip_prefix(&source).unwrap();
        if path.extension() == Some("rs".as_ref()) && path != "lib.rs" && path != "main.rs" {
            found.extend(offences(path, &std::fs::read_to_string(&file).unwrap()));
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn an_import_from_below_is_found_however_it_is_written() {
    for (path, text, count) in [
        ("engine/work.rs", "use crate::model::Case;\nuse super::Engine;", 0),
        ("model/case.rs", "use crate::sandbox::Tier;", 1),
        ("model/case.rs", "fn f() { crate::cli::main() }", 1),
        ("model/case.rs", "use crate::{cli, units};", 1),
        ("model/case.rs", "use super::super::report::FILES;", 1),
        ("model/mod.rs", "use super::report::FILES;", 1),
        ("units.rs", "use crate::model::Case;", 1),
        ("utils.rs", "", 1),
    ] {
        assert_eq!(offences(Path::new(path), text).len(), count, "{path}: {text}");
    }
}
