//! The JSON is a released contract. The stored reports are never to be made again: they are what
//! users have on their disks.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::test_dir::{TestDir, column, repository};

const STORED: &str = "judge/tests/reports/version-1";

/// Each path in a value, with its type.
fn shape(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(key, field)| shape(field, &format!("{path}.{key}"), paths));
        }
        Value::Array(items) => {
            return items.iter().for_each(|item| shape(item, &format!("{path}[]"), paths));
        }
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Bool(_) => "boolean",
        Value::Null => return,
    };
    paths.insert(format!("{path}: {kind}"));
}

#[test]
fn every_field_keeps_its_name_and_type_and_is_documented() {
    let dir = TestDir::new();
    let mut paths = BTreeSet::new();
    for line in ["check", "check --shard 1/2", "run sum wrong --time-limit 1s"] {
        shape(&dir.judge_in(STORED, &format!("{line} --format json")).json(), "", &mut paths);
    }
    shape(
        &dir.judge_in("", "run i256 solutions/i256/wrong/wraps_around.c --case 09 --format json")
            .json(),
        "",
        &mut paths,
    );
    let pinned = std::fs::read_to_string(repository().join(STORED).join("shape.txt")).unwrap();
    let found: Vec<String> = paths.into_iter().collect();
    assert!(
        pinned.lines().eq(&found),
        "shape.txt may only gain lines; found:\n{}",
        found.join("\n")
    );
    let manual = std::fs::read_to_string(repository().join("docs/reports.md")).unwrap();
    for key in found.iter().flat_map(|path| path.split(':').next().unwrap().split('.').skip(1)) {
        let key = key.trim_end_matches("[]");
        let is_a_name = ["small", "large"].contains(&key);
        assert!(is_a_name || manual.contains(&format!("`{key}`")), "docs/reports.md lacks `{key}`");
    }
}

#[test]
fn stored_reports_of_version_1_still_open() {
    let dir = TestDir::new();
    let files =
        ["junit", "html", "csv"].map(|kind| format!("--{kind} {}", dir.path(kind).display()));
    for names in ["whole.json", "shard-1.json shard-2.json"] {
        let line = format!("merge {names} --format json {}", files.join(" "));
        let results = &dir.judge_in(STORED, &line).exits(1).json()["results"];
        assert_eq!(column(results, "verdict"), ["AC", "WA", "WA", "CE"]);
        assert_eq!(column(results, "score"), ["100.0", "40.0", "0.0", "0.0"]);
        assert_eq!(column(&results[1]["cases"], "name"), ["large/1", "small/1", "small/2"]);
        assert_eq!(results[3]["surprise"], "it does not compile");
    }
}
