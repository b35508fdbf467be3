//! What `judge check` says of the test data: time margins, identical inputs and forgotten sources.

use serde_json::Value;

use crate::test_dir::{SUM_C, TestDir};

/// Milliseconds that no limit here allows.
const ENDLESS: u32 = 9000;

/// Adds right, but on case 10 only after it has used this much CPU time.
fn taking(ms: u32) -> String {
    let wait = format!("while (a == 20 && clock() < {ms}000) {{}} printf");
    format!("#include <time.h>\n{}", SUM_C.replace("printf", &wait))
}

/// `slow.c` is declared as `declared`.
fn problem(keys: &str, reference_ms: u32, slow_ms: u32, declared: &str) -> TestDir {
    let dir = TestDir::with_sums();
    dir.write("sum.c", taking(reference_ms)).write("slow.c", taking(slow_ms));
    dir.manifest(&format!("reference = 'sum.c'\nexpect = {{ 'slow.c' = {declared} }}\n{keys}"));
    dir
}

fn warnings(report: &Value) -> Vec<&str> {
    report["warnings"].as_array().unwrap().iter().filter_map(Value::as_str).collect()
}

#[track_caller]
fn assert_none_is_too_slow(report: &Value) {
    assert_eq!(report["margins"][0].get("fastest_too_slow"), Some(&Value::Null), "{report}");
    assert_eq!(warnings(report), [""; 0]);
}

/// Writes the shards 1.json and 2.json of a check, with exactly these times on case 10. Margins
/// follow from a report alone, so `merge` then shows them with no clock involved.
fn timed_shards(keys: &str, reference_ms: u32, slow_ms: u32, declared: &str) -> TestDir {
    let dir = problem(keys, 0, ENDLESS, declared);
    for shard in [1, 2] {
        let ran = dir.judge(&format!("check --shard {shard}/2 --format json"));
        let mut report = ran.exits(0).json();
        let results = report["results"].as_array_mut().unwrap();
        for (result, ms) in results.iter_mut().zip([reference_ms, slow_ms]) {
            for case in result["cases"].as_array_mut().unwrap() {
                case["cpu_ms"] = if case["name"] == "10" { ms } else { 0 }.into();
            }
        }
        dir.write(format!("{shard}.json"), report.to_string());
    }
    dir
}

#[test]
fn check_times_a_too_slow_solution_up_to_twice_the_limit() {
    // Load cannot make a program use less CPU time, and each upper bound is 290 ms away.
    let report = problem("time_limit = '600ms'", 310, 610, "'TLE'").report("check");
    let margins = &report["margins"][0];
    for (side, least_ms) in [("slowest_accepted", 310.0), ("fastest_too_slow", 610.0)] {
        assert!(margins[side]["cpu_ms"].as_f64() >= Some(least_ms), "{margins}");
        assert_eq!(margins[side]["stopped"], false, "{margins}");
    }
    assert_eq!(warnings(&report).len(), 2, "{report}");

    let report = problem("time_limit = '200ms'", 0, ENDLESS, "'TLE'").report("check");
    let too_slow = &report["margins"][0]["fastest_too_slow"];
    assert!(too_slow["stopped"] == true && too_slow["cpu_ms"].as_f64() >= Some(400.0), "{report}");
}

#[test]
fn narrow_margins_are_warned_of_with_a_better_limit() {
    for (reference_ms, slow_ms, suggested, expected) in [
        (1, 401, Some(200.0), &[][..]),
        (125, 401, Some(300.0), &["sum.c is declared accepted with a margin under 2×: case 10"]),
        (1, 240, Some(100.0), &["slow.c is declared too slow with a margin under 1.5×: case 10"]),
        (125, 240, None, &["no limit keeps both margins"; 2]),
    ] {
        let dir = timed_shards("time_limit = '200ms'", reference_ms, slow_ms, "'TLE'");
        let report = dir.judge("merge 1.json 2.json --format json").exits(0).json();
        let margins = &report["margins"][0];
        assert_eq!(margins["suggested_limit_ms"].as_f64(), suggested, "{margins}");
        assert_eq!(margins["fastest_too_slow"]["stopped"], slow_ms > 400);
        let warnings = warnings(&report);
        assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
        for (warning, words) in warnings.iter().zip(expected) {
            assert!(warning.contains(words), "{warning}");
        }
    }
}

#[test]
fn a_languages_allowance_counts_in_the_margin_and_in_the_suggestion() {
    // 200 ms in all. Twice 125 ms needs (250 - 160) / 2 = 45 ms.
    let keys = "time_limit = '20ms'\nlanguages.c = { time_factor = 2, extra_time = '160ms' }";
    let ran = timed_shards(keys, 125, 401, "'TLE'").judge("merge 1.json 2.json");
    ran.exits(0).says("margins: slowest accepted 125 ms").says("over 2× the 200 ms allowed");
    ran.says("suggested limit 50 ms").says("try time_limit = \"0.05s\"");
}

#[test]
fn only_what_is_declared_of_a_case_makes_a_margin() {
    let groups = "time_limit = '200ms'\ngroups.small = { points = 1, cases = ['1', '2'] }\ngroups.large = { points = 1, cases = '10' }";
    let report = timed_shards(groups, 1, 240, "{ groups = { small = 'AC', large = 'TLE' } }")
        .report("merge 1.json 2.json");
    assert_eq!(report["margins"][0]["fastest_too_slow"]["case"], "10");
    assert_eq!(warnings(&report).len(), 1, "{report}");

    let report =
        timed_shards("time_limit = '200ms'", 1, 240, "['AC', 'TLE']").report("merge 1.json 2.json");
    assert_none_is_too_slow(&report);

    let dir = problem("time_limit = '50ms'", 0, 0, "'TLE'");
    dir.write(
        "slow.c",
        format!("#include <unistd.h>\n{}", SUM_C.replace("printf", "if (a == 20) pause(); printf")),
    );
    let report = dir.judge("check --format json").exits(0).json();
    assert_none_is_too_slow(&report);
}

#[test]
fn shards_leave_margins_to_merge() {
    let dir = timed_shards("time_limit = '200ms'", 1, 240, "'TLE'");
    assert!(["1.json", "2.json"].iter().all(|shard| !dir.read(shard).contains("margin")));
    let merged = dir.report("merge 1.json 2.json");
    assert_eq!(merged["margins"][0]["suggested_limit_ms"], 100.0);
    assert_eq!(warnings(&merged).len(), 1, "{merged}");
}

#[test]
fn identical_inputs_are_named_but_links_are_meant() {
    let dir = TestDir::with_sums();
    dir.manifest("reference = 'sum.c'");
    dir.write("cases/3.in", "2 1\n").write("cases/3.out", "3\n").write("cases/4.out", "3\n");
    std::os::unix::fs::symlink("1.in", dir.path("cases/4.in")).unwrap();
    dir.judge("check").exits(0).never_says("warning");
    dir.write("cases/3.in", "1 2\n");
    dir.judge("check").exits(0).says("warning: sum: cases 1 and 3 have identical inputs");
}

#[test]
fn a_source_that_nothing_mentions_is_named() {
    let dir = TestDir::with_sums();
    for file in [
        "sum/a.c",
        "sum/a.h",
        "sum/README.md",
        "sum/gen.c",
        "b.c",
        "other/c.c",
        "tests/t.rs",
        "Cargo.toml",
    ] {
        dir.write(format!("solutions/{file}"), SUM_C);
    }
    dir.manifest(
        "reference = './solutions/sum/a.c'\ngenerator = 'solutions/sum/gen.c'\n\
         [problems.other]\ncases = 'cases'\nreference = 'solutions/b.c'",
    );
    dir.judge("check sum").exits(0).never_says("warning");
    dir.write("solutions/sum/wrong/forgotten.py", "");
    let report = dir.judge("-C cases check --format json").exits(0).json();
    let named: Vec<_> = warnings(&report)
        .iter()
        .filter_map(|warning| warning.split_once(" is not mentioned"))
        .map(|parts| parts.0)
        .collect();
    assert_eq!(named, ["../solutions/other/c.c", "../solutions/sum/wrong/forgotten.py"]);
}
