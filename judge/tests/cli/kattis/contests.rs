//! `judge check` in a folder of packages.

use super::program;
use crate::test_dir::{SUM_C, TestDir, column};

fn contest(packages: &[&str]) -> TestDir {
    let dir = TestDir::new();
    for name in packages {
        for (file, text) in [
            ("problem.yaml", ""),
            (".timelimit", "1"),
            ("data/secret/1.in", "1 2\n"),
            ("data/secret/1.ans", "3\n"),
            ("submissions/accepted/sum.c", SUM_C),
        ] {
            dir.write(format!("contest/{name}/{file}"), text);
        }
    }
    dir
}

#[test]
fn every_package_below_is_checked_in_one_report() {
    let dir = contest(&["day10/a", "day2/b", "day2/b/attachments/inner", ".old/c"]);
    let ids = |line: &str| {
        column(&dir.judge(&format!("{line} --format json")).exits(0).json()["results"], "problem")
    };
    assert_eq!(ids("check -C contest"), ["day2/b", "day10/a"]);
    assert_eq!(ids("check contest"), ["contest/day2/b", "contest/day10/a"]);
    assert_eq!(ids("check -C contest day10 day2/b day2"), ["day10/a", "day2/b"]);
    assert_eq!(ids("check -C contest --solution day10"), ["day10/a"]);
    dir.write("contest/day2/b/submissions/accepted/sum.c", program(""));
    dir.judge("check -C contest").exits(1).says("1 of 2 solutions");
}

#[test]
fn a_package_that_cannot_be_checked_is_named_and_stops_no_other() {
    let dir = contest(&["bad-input", "bad-validator", "bad-yaml", "good", "no-answer"]);
    dir.write("contest/bad-input/input_validators/v.c", program("return 43;"));
    dir.write("contest/bad-validator/input_validators/v.c", "oops");
    dir.write("contest/bad-yaml/problem.yaml", "nme: a").write("contest/cut.zip", "PK");
    dir.write("contest/no-answer/data/secret/2.in", "");
    let ran = dir.judge("check -C contest");
    ran.exits(2).says("1 of 1 solution as declared; 5 packages not checked");
    ran.says("bad-yaml is not checked: bad-yaml/problem.yaml:1").says("not a valid input");
    for shard in 1..=2 {
        let report = dir.report(&format!("check -C contest --shard {shard}/2"));
        dir.write(format!("{shard}.json"), report.to_string());
    }
    let merged = dir.judge("merge 1.json 2.json --format json").exits(2).json();
    let unchecked = ["bad-input", "bad-validator", "bad-yaml", "cut.zip", "no-answer"];
    assert_eq!(merged["unchecked"], serde_json::json!(unchecked));
    std::fs::remove_dir_all(dir.path("contest/good")).unwrap();
    dir.judge("check -C contest").exits(2).says("cut.zip is not checked");
}

#[test]
fn the_example_is_as_declared() {
    let report =
        TestDir::new().judge_in(".", "check examples/contest --format json").exits(0).json();
    assert_eq!(column(&report["results"], "points"), ["5.0", "16.0", "100.0", "80.0"]);
    assert_eq!(report["warnings"], serde_json::json!([]));
}
