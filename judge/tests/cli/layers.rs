//! Imports go one way: a module names only those before it in `LAYERS`, and the files of some
//! modules do not import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex_automata::meta::Regex;

use crate::test_dir::repository;

/// May be named by all, and name only each other.
const LEAVES: [&str; 10] = [
    "archive",
    "atomic_file",
    "error",
    "file",
    "interruption",
    "lists",
    "parallel",
    "printable",
    "spelling",
    "units",
];
const LAYERS: [&str; 15] = [
    "model", "sandbox", "cache", "language", "cases", "checker", "problem", "build", "execute",
    "engine", "formats", "tools", "report", "api", "cli",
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
    let mut found = Vec::new();
    for source in ["core/src", "judge/src"].map(|own| repository().join(own)) {
        for entry in walkdir::WalkDir::new(&source) {
            let file = entry.unwrap().into_path();
            let path = file.strip_prefix(&source).unwrap();
            if path.extension() == Some("rs".as_ref()) && path != "lib.rs" && path != "main.rs" {
                found.extend(offences(path, &std::fs::read_to_string(&file).unwrap()));
            }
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

/// The file of the module at `path`, such as `formats/kattis`.
fn file_of(path: &Path) -> Option<PathBuf> {
    [path.with_extension("rs"), path.join("mod.rs")].into_iter().find(|file| file.is_file())
}

fn code_of(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    let lines = text.split("mod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The file that defines a name of `module`, which may only hand it on from a file below it.
fn home_of(module: &Path, name: &str) -> Option<PathBuf> {
    let own = file_of(module)?;
    let code = code_of(&own);
    let mut imports =
        code.split("use ").filter_map(|rest| rest.split(';').next()?.split_once("::"));
    let from_below = imports.find_map(|(child, names)| {
        file_of(&module.join(child)).filter(|_| words(names).any(|own| own == name))
    });
    file_of(&module.join(name)).or(from_below).or(Some(own))
}

/// The files whose names a file uses. To hand a name on with `pub use` is not to use it.
fn files_used_by(source: &Path, file: &Path) -> BTreeSet<PathBuf> {
    let own = if file.ends_with("mod.rs") {
        file.parent().unwrap().into()
    } else {
        file.with_extension("")
    };
    let paths = Regex::new(r"(pub use )?((?:[[:word:]]+::)+)(\{[^}]*\}|[[:word:]]+)").unwrap();
    let (code, mut used) = (code_of(file), BTreeSet::new());
    for found in paths.captures_iter(&code).filter(|found| found.get_group(1).is_none()) {
        let [way, end] = [2, 3].map(|group| &code[found.get_group(group).unwrap().range()]);
        let (mut module, mut parts) = (own.clone(), words(way).peekable());
        while let Some(part) = parts.next_if(|part| {
            ["crate", "super"].contains(part) || file_of(&module.join(part)).is_some()
        }) {
            module = match part {
                "crate" => source.to_owned(),
                "super" => module.parent().unwrap().to_owned(),
                _ => module.join(part),
            };
        }
        let names: Vec<&str> = parts.next().map_or_else(|| words(end).collect(), |item| vec![item]);
        used.extend(
            names.into_iter().filter(|_| module != own).filter_map(|name| home_of(&module, name)),
        );
    }
    used.remove(file);
    used
}

/// The files of a module that are in a circle of imports, or that import one which is.
fn files_in_circles(source: &Path, module: &str) -> Vec<PathBuf> {
    let files =
        walkdir::WalkDir::new(source.join(module)).into_iter().map(|it| it.unwrap().into_path());
    let files =
        files.filter(|it| it.extension() == Some("rs".as_ref()) && !it.ends_with("tests.rs"));
    let mut left: BTreeMap<_, _> =
        files.map(|it| (it.clone(), files_used_by(source, &it))).collect();
    let is_free = |left: &BTreeMap<PathBuf, BTreeSet<PathBuf>>, file: &PathBuf| {
        !left[file].iter().any(|used| left.contains_key(used))
    };
    while let Some(free) = left.keys().find(|file| is_free(&left, file)).cloned() {
        left.remove(&free);
    }
    left.into_keys().collect()
}

#[test]
fn the_files_of_a_large_module_import_in_no_circle() {
    for (source, module) in
        [("judge/src", "formats"), ("judge/src", "report"), ("core/src", "sandbox")]
    {
        let files = files_in_circles(&repository().join(source), module);
        assert!(files.is_empty(), "{files:#?}");
    }
}

#[test]
fn a_circle_is_found_through_the_names_that_a_module_hands_on() {
    let source = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(source.path().join(name), text).unwrap();
    std::fs::create_dir(source.path().join("top")).unwrap();
    write("top/mod.rs", "pub use one::One;");
    write("top/one.rs", "use super::other::{Other, more};");
    write("top/other.rs", "");
    assert_eq!(files_in_circles(source.path(), "top").len(), 0);
    write("top/other.rs", "fn more() -> crate::top::One {}");
    assert_eq!(files_in_circles(source.path(), "top").len(), 2);
}
