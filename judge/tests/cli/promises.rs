//! The two promises: a program written against a release keeps working, and what users stored with
//! a release opens whole. tests/releases/ holds what each release did. Additions pass.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::test_dir::{Ran, TestDir, repository};

/// The ends of the paths whose values depend on the machine or the moment, or are worded for
/// people. Only their types are promised.
const FREE_VALUES: &[&str] = &[
    ".cpu_ms",
    ".wall_ms",
    ".memory_kib",
    ".cached",
    ".sandbox",
    ".works",
    ".cache",
    ".seeds_passed",
    ".slowest_accepted.solution",
    ".slowest_accepted.case",
    ".digest",
    ".message",
    ".failure",
    ".note",
    ".closest",
    // Where a submission speaks without reading, either side may come first.
    ".dialogue",
    ".warnings[]",
];

/// The ends of the paths of the lists that may gain items.
const GROWING_LISTS: &[&str] =
    &[".warnings", ".tiers", ".languages", ".files", ".mutants", ".hunted", ".spots.margins"];

/// The ends of the paths that a release wrongly left null: scoring packages had no margins.
const CORRECTED_NULLS: &[&str] = &[".slowest_accepted", ".fastest_too_slow"];

pub fn releases() -> Vec<PathBuf> {
    let entries = repository().join("judge/tests/releases").read_dir().unwrap();
    let folders: Vec<PathBuf> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    folders
}

fn rows(release: &Path, table: &str) -> Vec<String> {
    let text = std::fs::read_to_string(release.join(table)).unwrap();
    let rows: Vec<String> =
        text.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect();
    assert!(!rows.is_empty(), "{table} of {release:?}");
    rows
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// Fails with the first thing in `old` that `new` lacks or has changed.
fn keeps(old: &Value, new: &Value, path: &str, free: &[&str]) -> Result<(), String> {
    let is_among = |ends: &[&str]| ends.iter().any(|end| path.ends_with(end));
    let is_kept = match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            return old.iter().try_for_each(|(key, old)| {
                let path = format!("{path}.{key}");
                keeps(old, new.get(key).ok_or(format!("{path} is gone"))?, &path, free)
            });
        }
        (Value::Array(old), Value::Array(new)) => {
            let path = format!("{path}[]");
            if old.len() == new.len() {
                return old.iter().zip(new).try_for_each(|(old, new)| keeps(old, new, &path, free));
            }
            let mut rest = new.iter();
            is_among(GROWING_LISTS)
                && old.iter().all(|old| rest.any(|new| keeps(old, new, &path, free).is_ok()))
        }
        (Value::Null, Value::Object(_)) => is_among(CORRECTED_NULLS),
        _ if !is_among(free) => old == new,
        (Value::Number(old), Value::Number(new)) => old.is_f64() == new.is_f64(),
        _ => std::mem::discriminant(old) == std::mem::discriminant(new),
    };
    if is_kept { Ok(()) } else { Err(format!("{path} was {old}, and is {new}")) }
}

#[test]
fn the_comparison_allows_additions_and_nothing_else() {
    for (old, new, is_kept) in [
        (json!({"a": [{"b": 1}]}), json!({"a": [{"b": 1, "c": 2}], "d": 3}), true),
        (json!({"cpu_ms": 1.0}), json!({"cpu_ms": 2.5}), true),
        (json!({"files": ["a", "c"]}), json!({"files": ["a", "b", "c"]}), true),
        (json!({"a": [{"b": 1}]}), json!({"a": [{"c": 1}]}), false),
        (json!({"a": null}), json!({}), false),
        (json!({"a": "AC"}), json!({"a": "OK"}), false),
        (json!({"a": [1]}), json!({"a": [1, 2]}), false),
        (json!({"cpu_ms": 1.0}), json!({"cpu_ms": 1}), false),
        (json!({"message": ""}), json!({"message": null}), false),
        (json!({"files": ["a", "c"]}), json!({"files": ["a", "b", "d"]}), false),
    ] {
        assert_eq!(keeps(&old, &new, "", FREE_VALUES).is_ok(), is_kept, "{old} to {new}");
    }
}

#[test]
fn every_command_still_takes_each_of_its_flags() {
    let dir = TestDir::new();
    // A last `--help` stops the command from running, but only after what is before it is parsed.
    let parse = |words: &str| dir.judge(&format!("{words} --help"));
    for wrong in ["walk", "run --slow", "run --checker=none", "run --watch=1", "regen --watch"] {
        parse(wrong).exits(2);
    }
    let mut tried = HashSet::new();
    for row in releases().iter().flat_map(|release| rows(release, "flags.txt")) {
        let (commands, flags) = row.split_once(": ").unwrap();
        for command in commands.split(' ') {
            for flag in flags.split(' ') {
                let words = format!("{command} {flag}");
                if tried.insert(words.clone()) {
                    parse(&words).exits(0).says(&format!("judge {command}"));
                }
            }
        }
    }
}

#[test]
fn a_stored_problem_set_gives_the_same_exit_codes_and_json() {
    for release in releases() {
        let dir = TestDir::new();
        Ran::of(dir.command_of("cp", "-R").arg(release.join(".")).arg(".")).exits(0);
        for row in rows(&release, "commands.txt") {
            let [code, printed, line] = row.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                panic!("`{row}` lacks a column");
            };
            let format = if printed == "-" { "" } else { "--format json" };
            let (arguments, input) = line.split_once(" < ").unwrap_or((line, "/dev/null"));
            let folder = dir.path("problems");
            let mut command = dir.command(&format!("{arguments} {format}"));
            command.stdin(std::fs::File::open(folder.join(input)).unwrap());
            let ran = Ran::of(command.current_dir(folder));
            assert_eq!(ran.code, code.parse().ok(), "judge {line}: {ran}");
            if printed != "-" {
                let old = read_json(&release.join("printed").join(printed));
                assert_eq!(keeps(&old, &ran.json(), "", FREE_VALUES), Ok(()), "judge {line}");
            }
        }
    }
}

fn merge(reports: &[PathBuf]) -> Value {
    Ran::of(TestDir::new().command("merge --format json").args(reports)).json()
}

/// Every release's `merge` reads a report of `grade` as one of `run`, which has no people.
fn as_run(mut report: Value) -> Value {
    let fields = report.as_object_mut().unwrap();
    if fields.remove("people").is_some() {
        fields.remove("notes");
        for result in fields["results"].as_array_mut().unwrap() {
            result.as_object_mut().unwrap().remove("person");
        }
    }
    report
}

#[test]
fn stored_reports_open_with_every_value() {
    for release in releases() {
        let files = release.join("printed").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let reports: Vec<_> = files
            .map(|file| (read_json(&file), file))
            .filter(|(json, _)| json["results"].is_array() && json["shard"].is_null())
            .collect();
        assert!(!reports.is_empty());
        for (old, file) in reports {
            assert_eq!(
                keeps(&as_run(old), &merge(std::slice::from_ref(&file)), "", &[]),
                Ok(()),
                "{file:?}"
            );
        }
    }
}

#[test]
fn stored_shards_merge_with_every_case() {
    let items = |list: &Value| list.as_array().unwrap().clone();
    for release in releases() {
        let shards = [1, 2].map(|index| release.join(format!("printed/shard-{index}.json")));
        let merged = merge(&shards);
        let whole = read_json(&release.join("printed/check.json"));
        assert_eq!(keeps(&whole, &merged, "", FREE_VALUES), Ok(()));
        let mut compared = 0_usize;
        for shard in shards.map(|shard| read_json(&shard)) {
            assert_eq!(items(&shard["results"]).len(), items(&merged["results"]).len());
            for (old, new) in items(&shard["results"]).iter().zip(items(&merged["results"])) {
                for case in items(&old["cases"]) {
                    let is_same = |new: &Value| keeps(&case, new, "", &[]).is_ok();
                    assert!(items(&new["cases"]).iter().any(is_same), "{case} is not in {new}");
                    compared += 1;
                }
            }
        }
        let case_count = |result: &Value| items(&result["cases"]).len();
        assert_eq!(compared, items(&whole["results"]).iter().map(case_count).sum::<usize>());
        assert!(compared > 0);
    }
}
