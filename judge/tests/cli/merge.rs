//! `--shard` and `judge merge`.

use serde_json::{Value, json};

use crate::class::{THREE_C, unsigned_sum};
use crate::test_dir::{SUM_C, TestDir, column};

/// The problem `sum`, with five cases and a warning, and a class for it.
fn problem_with(keys: &str) -> TestDir {
    let dir = TestDir::with_sums();
    dir.write("cases/3.in", "-1 -1").write("cases/3.out", "-2").write("cases/orphan.out", "");
    dir.write("cases/4.in", "2 1").write("cases/4.out", "3");
    dir.write("class/a.c", format!("{SUM_C}\n")).write("class/b.c", "int main( {");
    dir.write("class/c.c", unsigned_sum()).write("class/d.c", THREE_C).write("class/e.c", SUM_C);
    dir.manifest(&format!("reference = \"sum.c\"\n{keys}"));
    dir
}

/// Writes 1.json and so on, and returns their names, last first.
fn shard(dir: &TestDir, line: &str, count: usize) -> String {
    let save = |index| {
        let ran = dir.judge(&format!("--shard {index}/{count} {line} --format json"));
        dir.write(format!("{index}.json"), ran.json().to_string());
        format!("{index}.json")
    };
    (1..=count).rev().map(save).collect::<Vec<_>>().join(" ")
}

fn without_measurements(mut report: Value) -> Value {
    for result in report["results"].as_array_mut().unwrap() {
        for case in result["cases"].as_array_mut().unwrap() {
            for field in ["cpu_ms", "wall_ms", "memory_kib", "cached"] {
                case[field].take();
            }
        }
    }
    report
}

#[track_caller]
fn merges_as_unsharded(dir: &TestDir, line: &str, counts: &[usize], code: i32) {
    let whole =
        without_measurements(dir.judge(&format!("{line} --format json")).exits(code).json());
    for &count in counts {
        let merged = dir.judge(&format!("merge {} --format json", shard(dir, line, count)));
        assert_eq!(without_measurements(merged.exits(code).json()), whole, "{line} in {count}");
    }
}

#[test]
fn a_class_merges_into_the_report_of_one_run() {
    let dir = problem_with("");
    // Of 27 shards, two have no job.
    merges_as_unsharded(&dir, "run sum class", &[1, 2, 5, 27], 1);
    merges_as_unsharded(&dir, "run sum class --fail-fast", &[2, 3], 1);
    merges_as_unsharded(&dir, "run cases sum.c --case '1*'", &[3], 0);
    dir.judge(&format!("merge {}", shard(&dir, "run sum class", 2))).says("rank  verdict");
    dir.manifest("ranking = \"bytes\"");
    merges_as_unsharded(&dir, "run sum class", &[2], 1);
}

#[test]
fn groups_and_declared_verdicts_are_settled_by_the_merge() {
    let groups = "groups.a = { points = 30, cases = [\"1\", \"4\"] }\n\
        groups.b = { points = 70, cases = [\"2\", \"3\", \"10\"], scoring = \"sum\", depends_on = \"a\" }";
    let dir = problem_with(&format!("{groups}\nexpect = {{ \"class/c.c\" = \"WA\" }}"));
    merges_as_unsharded(&dir, "check", &[1, 4], 0);
    // No shard can know that the declared failure never happens.
    dir.write("class/c.c", SUM_C);
    merges_as_unsharded(&dir, "check", &[2], 1);
    for index in 1..=2 {
        dir.judge(&format!("check --shard {index}/2")).exits(0).says(&format!("shard {index}/2"));
    }
}

#[test]
fn a_report_of_grade_is_said_to_lose_its_people() {
    let dir = TestDir::with_sums();
    dir.write("class/ana/sum.c", SUM_C);
    for (line, is_warned) in [("grade class cases", true), ("run cases class", false)] {
        dir.write("saved.json", dir.report(line).to_string());
        let warnings = dir.report("merge saved.json")["warnings"].to_string();
        assert_eq!(warnings.contains("its people, notes, adjustments"), is_warned, "{warnings}");
    }
}

#[test]
fn a_missing_or_repeated_shard_is_refused() {
    let dir = problem_with("");
    shard(&dir, "check", 3);
    dir.write("whole.json", dir.report("check").to_string()).write("copy.json", dir.read("2.json"));
    for (names, words) in [
        ("1.json 3.json", "shard 2/3 is missing;"),
        ("2.json", "shard 1/3 is missing, as are 1 more"),
        (
            "1.json 2.json copy.json 3.json",
            "shard 2/3 is repeated: it is in 2.json and in copy.json",
        ),
        ("1.json 2.json 3.json whole.json", "whole.json is a whole report"),
        ("whole.json whole.json", "whole.json is a whole report"),
    ] {
        dir.judge(&format!("merge {names} --csv out.csv")).exits(2).says(words);
    }
    assert!(!dir.path("out.csv").exists());
    for bad in ["0/2", "3/2", "1", "1/0", "a/b", "1/100001"] {
        dir.judge(&format!("check --shard {bad}")).exits(2).says("write K/N");
    }
}

#[test]
fn a_shard_of_another_run_is_refused() {
    let dir = problem_with("checker = { kind = \"testlib\", source = \"check.c\" }");
    dir.write("check.c", "int main(void) { return 0; }").write("sum.h", "");
    dir.write("sum.c", format!("#include \"sum.h\"\n{SUM_C}"));
    shard(&dir, "run sum sum.c", 2);
    let refuses = |line: &str, words: &str| {
        dir.write("other.json", dir.report(line).to_string());
        dir.judge("merge 1.json other.json").exits(2).says("a shard of another run").says(words);
    };
    refuses("check --shard 2/2", "the command");
    refuses("run sum sum.c --shard 2/3", "the number of shards");
    for (flags, words) in [
        ("--fail-fast", "--fail-fast"),
        ("--time-limit 3s", "the limits"),
        ("--case 1", "the number of"),
        ("--checker tokens", "the checker"),
    ] {
        refuses(&format!("run sum sum.c --shard 2/2 {flags}"), words);
    }
    for file in ["sum.c", "sum.h", "check.c", "cases/1.in", "cases/2.out"] {
        let before = dir.read(file);
        dir.write(file, format!("{before} "));
        refuses("run sum sum.c --shard 2/2", "the sources, the cases");
        dir.write(file, before);
    }
}

#[test]
fn shards_may_come_from_other_checkouts_and_sandboxes() {
    let (here, there) = (problem_with(""), problem_with(""));
    for (dir, flags, name) in [(&here, "1/2", "1.json"), (&there, "2/2 --sandbox none", "2.json")] {
        let [cases, class] = ["cases", "class"].map(|name| dir.path(name).display().to_string());
        let report = dir.report(&format!("run {cases} {class} --shard {flags}"));
        here.write(name, format!("\u{feff}{report:#}").replace('\n', "\r\n"));
    }
    let merged = here.report("merge 1.json 2.json");
    assert_eq!(column(&merged["results"], "verdict"), ["AC", "CE", "WA", "WA", "AC"]);
    assert_eq!(merged["sandbox"], "none");
}

/// Merges two shards, the second with the value at `pointer` replaced.
fn merge_edited(dir: &TestDir, pointer: &str, value: Value) -> crate::test_dir::Ran {
    let mut report: Value = serde_json::from_str(&dir.read("2.json")).unwrap();
    *report.pointer_mut(pointer).unwrap() = value;
    dir.write("edited.json", report.to_string());
    dir.judge("merge 1.json edited.json --html /dev/null --junit /dev/null --csv /dev/null")
}

#[test]
fn what_compiles_on_one_machine_only_is_not_held_against_the_contestant() {
    let dir = problem_with("");
    shard(&dir, "run sum class/b.c", 2);
    let mut compiled = dir.result("run sum class/e.c --shard 2/2");
    compiled["solution"] = "class/b.c".into();
    merge_edited(&dir, "/results/0", compiled).exits(2).says("JE").says("toolchains disagree");
}

#[test]
fn damaged_json_gets_a_message() {
    let dir = problem_with("");
    shard(&dir, "run sum sum.c", 2);
    for (pointer, value, words) in [
        ("/version", json!(2), "of version 2"),
        ("/shard/count", json!(0), "damaged"),
        ("/plan", json!(null), "damaged"),
        ("/results", json!([]), "damaged"),
        ("/results/0/cases", json!([]), "its share of the cases"),
        ("/results/0/problem", json!("other"), "damaged"),
        ("/results/0/time_limit_ms", json!(0), "out of range"),
        ("/results/0/cases/0/cpu_ms", json!(-1), "out of range"),
        ("/results/0/cases/0/memory_kib", json!(u64::MAX), "out of range"),
        ("/results/0/cases/0/verdict", json!("OK"), "is not a report"),
        ("/problems/0/case_count", json!(u64::MAX), "out of range"),
    ] {
        merge_edited(&dir, pointer, value).exits(2).says("edited.json").says(words);
    }
    let (whole, deep) = (dir.read("1.json"), "[".repeat(100_000));
    for (text, words) in [("", "is empty"), (&whole[..200], "EOF"), (&deep, "is not a report")] {
        dir.write("bad.json", text).judge("merge bad.json").exits(2).says(words);
    }
    dir.write("bad.json", b"\xff\xfe{\0")
        .judge("merge bad.json")
        .exits(2)
        .says("save the file as UTF-8");
    std::fs::File::create(dir.path("bad.json")).unwrap().set_len(2 << 30).unwrap();
    dir.judge("merge bad.json").exits(2).says("at most 1 GiB");
}

#[test]
fn no_text_in_the_json_reaches_a_terminal_raw() {
    let dir = problem_with("expect = { \"class/d.c\" = \"RE\" }");
    for line in ["check", "run sum class"] {
        let mut text = dir.report(line).to_string();
        for field in
            ["id", "problem", "title", "solution", "name", "message", "text", "input", "stderr"]
        {
            text = text.replace(&format!("\"{field}\":\""), &format!("\"{field}\":\"\\u0007"));
        }
        let ran = dir.write("rung.json", text).judge("merge rung.json --junit j --html h --csv c");
        ran.exits(1).says("\\x07").never_says("\x07");
        assert!(["j", "h", "c"].iter().all(|file| !dir.read(file).contains('\x07')));
    }
}
