//! Stored problems: packages under `--problems`, and what becomes of an edit.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::site::{SUM, Site, with_fields};

/// A Kattis package, with a sample and a secret case.
fn write_package(site: &Site, folder: &str) {
    for (name, text) in [
        ("problem.yaml", "name: Sums"),
        (".timelimit", "1"),
        ("statement/problem.en.md", "Add *two* numbers.\n\n## Approach\n\nUse `+`."),
        ("data/sample/1.in", "20 22\n"),
        ("data/sample/1.ans", "42\n"),
        ("data/secret/1.in", "7171 1212\n"),
        ("data/secret/1.ans", "8383\n"),
    ] {
        site.write(&format!("{folder}/{name}"), text);
    }
}

fn request(problem: &str) -> Value {
    json!({"language": "c", "source": SUM, "problem": problem})
}

#[test]
fn packages_are_served_by_their_folders_names_and_follow_their_files() {
    let site = Site::new().with_sums();
    write_package(&site, "contest/day1/add");
    let server = site.start("--problems contest");
    let listed = server.get("/v1/problems").1;
    assert_eq!((&listed[0]["id"], &listed[1]["id"]), (&json!("sum"), &json!("add")));
    let shown = server.get("/v1/problems/add").1;
    assert_eq!(shown["statement_html"], "<p>Add <em>two</em> numbers.</p>\n");
    assert_eq!(
        shown["samples"],
        json!([{"name": "sample/1", "input": "20 22\n", "expected": "42\n"}])
    );
    assert_eq!(server.get("/v1/problems/other").0, 404);
    assert_eq!(server.judge(&request("add"))["verdict"], "AC");
    let limited = with_fields(request("add"), &json!({"time_limit": 3}));
    assert_eq!(server.judge(&limited)["time_limit_ms"], 3000.0);
    assert_eq!(server.judge(&request("add"))["time_limit_ms"], 1000.0);

    site.write("contest/day1/add/.timelimit", "2");
    assert_eq!(server.judge(&request("add"))["time_limit_ms"], 2000.0);
    site.write("contest/day1/add/data/secret/2.in", "1 1\n");
    site.write("contest/day1/add/data/secret/2.ans", "3\n");
    assert_eq!(server.judge(&request("add"))["cases"][2]["verdict"], "WA");
    site.write("contest/day1/add/problem.yaml", "name: [the setter's secret");
    assert_eq!(server.judge(&request("add"))["error"]["kind"], "problem");
    let (status, answer) = server.get("/v1/problems/add");
    assert!(status == 503 && !answer.to_string().contains("secret"), "{answer}");
    assert_eq!(server.get("/v1/problems").1.as_array().unwrap().len(), 1);

    write_package(&site, "contest/day2/add");
    assert!(site.refusal("--problems contest").contains("two problems are named `add`"));
    assert!(site.refusal("--problems testdata").contains("no package"));
}

#[test]
fn a_checker_is_built_once_and_again_when_its_header_changes() {
    let site = Site::new().with_sums();
    site.write(
        "problems.toml",
        "[problems.sum]\nsamples = 'sample'\nchecker = { kind = 'cms', source = 'check.c' }",
    );

    site.write("check.c", "#include <stdio.h>\n#include \"score.h\"\nint main() { puts(SCORE); }");
    site.write("score.h", "#define SCORE \"1\"");
    let server = site.start("");
    // Each preparation unpacks the checker in a folder of its own, which lasts as long as that does.
    // A warden has links to the same files.
    let checkers = || {
        let scratch = std::fs::read_dir(site.path("tmp")).unwrap().flatten();
        let folders = scratch.flat_map(|own| std::fs::read_dir(own.path())).flatten().flatten();
        let headers = folders.flat_map(|own| own.path().join("score.h").metadata());
        BTreeSet::from_iter(headers.map(|own| (own.ino(), own.mtime(), own.mtime_nsec())))
    };
    assert_eq!(server.judge(&request("sum"))["verdict"], "AC");
    let first = checkers();
    assert_eq!(server.judge(&request("sum"))["verdict"], "AC");
    assert_eq!((first.len(), &checkers()), (1, &first));
    site.write("score.h", "#define SCORE \"0\"");
    assert_eq!(server.judge(&request("sum"))["verdict"], "WA");
}
