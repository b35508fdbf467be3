//! `--shard` and `judge merge`.

use serde_json::{Value, json};

use crate::class::{THREE_C, unsigned_sum};
use crate::desk::{Desk, SUM_C, column};

/// The problem `sum`, with five cases and a warning, and a class for it.
fn desk_with(keys: &str) -> Desk {
    let desk = Desk::with_sums();
    desk.write("cases/3.in", "-1 -1").write("cases/3.out", "-2").write("cases/orphan.out", "");
    desk.write("cases/4.in", "2 1").write("cases/4.out", "3");
    desk.write("class/a.c", format!("{SUM_C}\n")).write("class/b.c", "int main( {");
    desk.write("class/c.c", unsigned_sum()).write("class/d.c", THREE_C).write("class/e.c", SUM_C);
    desk.manifest(&format!("reference = \"sum.c\"\n{keys}"));
    desk
}

/// Writes 1.json and so on, and returns their names, last first.
fn shard(desk: &Desk, line: &str, count: usize) -> String {
    let save = |index| {
        let ran = desk.judge(&format!("--shard {index}/{count} {line} --format json"));
        desk.write(format!("{index}.json"), ran.json().to_string());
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
fn merges_as_unsharded(desk: &Desk, line: &str, counts: &[usize], code: i32) {
    let whole =
        without_measurements(desk.judge(&format!("{line} --format json")).exits(code).json());
    for &count in counts {
        let merged = desk.judge(&format!("merge {} --format json", shard(desk, line, count)));
        assert_eq!(without_measurements(merged.exits(code).json()), whole, "{line} in {count}");
    }
}

#[test]
fn a_class_merges_into_the_report_of_one_run() {
    let desk = desk_with("");
    // Of 27 shards, two have no job.
    merges_as_unsharded(&desk, "run sum class", &[1, 2, 5, 27], 1);
    merges_as_unsharded(&desk, "run sum class --fail-fast", &[2, 3], 1);
    merges_as_unsharded(&desk, "run cases sum.c --case '1*'", &[3], 0);
    desk.judge(&format!("merge {}", shard(&desk, "run sum class", 2))).says("rank  verdict");
    desk.manifest("ranking = \"bytes\"");
    merges_as_unsharded(&desk, "run sum class", &[2], 1);
}

#[test]
fn groups_and_declared_verdicts_are_settled_by_the_merge() {
    let groups = "groups.a = { points = 30, cases = [\"1\", \"4\"] }\n\
        groups.b = { points = 70, cases = [\"2\", \"3\", \"10\"], scoring = \"sum\", depends_on = \"a\" }";
    let desk = desk_with(&format!("{groups}\nexpect = {{ \"class/c.c\" = \"WA\" }}"));
    merges_as_unsharded(&desk, "check", &[1, 4], 0);
    // No shard can know that the declared failure never happens.
    desk.write("class/c.c", SUM_C);
    merges_as_unsharded(&desk, "check", &[2], 1);
    for index in 1..=2 {
        desk.judge(&format!("check --shard {index}/2")).exits(0).says(&format!("shard {index}/2"));
    }
}

#[test]
fn a_missing_or_repeated_shard_is_refused() {
    let desk = desk_with("");
    shard(&desk, "check", 3);
    desk.write("whole.json", desk.report("check").to_string())
        .write("copy.json", desk.read("2.json"));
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
        desk.judge(&format!("merge {names} --csv out.csv")).exits(2).says(words);
    }
    assert!(!desk.path("out.csv").exists());
    for bad in ["0/2", "3/2", "1", "1/0", "a/b", "1/100001"] {
        desk.judge(&format!("check --shard {bad}")).exits(2).says("write K/N");
    }
}

#[test]
fn a_shard_of_another_run_is_refused() {
    let desk = desk_with("checker = { kind = \"testlib\", source = \"check.c\" }");
    desk.write("check.c", "int main(void) { return 0; }").write("sum.h", "");
    desk.write("sum.c", format!("#include \"sum.h\"\n{SUM_C}"));
    shard(&desk, "run sum sum.c", 2);
    let refuses = |line: &str, words: &str| {
        desk.write("other.json", desk.report(line).to_string());
        desk.judge("merge 1.json other.json").exits(2).says("a shard of another run").says(words);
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
        let before = desk.read(file);
        desk.write(file, format!("{before} "));
        refuses("run sum sum.c --shard 2/2", "the sources, the cases");
        desk.write(file, before);
    }
}

#[test]
fn shards_may_come_from_other_checkouts_and_sandboxes() {
    let (here, there) = (desk_with(""), desk_with(""));
    for (desk, flags, name) in [(&here, "1/2", "1.json"), (&there, "2/2 --sandbox none", "2.json")]
    {
        let [cases, class] = ["cases", "class"].map(|name| desk.path(name).display().to_string());
        let report = desk.report(&format!("run {cases} {class} --shard {flags}"));
        here.write(name, format!("\u{feff}{report:#}").replace('\n', "\r\n"));
    }
    let merged = here.report("merge 1.json 2.json");
    assert_eq!(column(&merged["results"], "verdict"), ["AC", "CE", "WA", "WA", "AC"]);
    assert_eq!(merged["sandbox"], "none");
}

/// Merges two shards, the second with the value at `pointer` replaced.
fn merge_edited(desk: &Desk, pointer: &str, value: Value) -> crate::desk::Ran {
    let mut report: Value = serde_json::from_str(&desk.read("2.json")).unwrap();
    *report.pointer_mut(pointer).unwrap() = value;
    desk.write("edited.json", report.to_string());
    desk.judge("merge 1.json edited.json --html /dev/null --junit /dev/null --csv /dev/null")
}

#[test]
fn what_compiles_on_one_machine_only_is_not_held_against_the_contestant() {
    let desk = desk_with("");
    shard(&desk, "run sum class/b.c", 2);
    let mut compiled = desk.result("run sum class/e.c --shard 2/2");
    compiled["solution"] = "class/b.c".into();
    merge_edited(&desk, "/results/0", compiled).exits(2).says("JE").says("toolchains disagree");
}

#[test]
fn damaged_json_gets_a_message() {
    let desk = desk_with("");
    shard(&desk, "run sum sum.c", 2);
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
        merge_edited(&desk, pointer, value).exits(2).says("edited.json").says(words);
    }
    let (whole, deep) = (desk.read("1.json"), "[".repeat(100_000));
    for (text, words) in [("", "is empty"), (&whole[..200], "EOF"), (&deep, "is not a report")] {
        desk.write("bad.json", text).judge("merge bad.json").exits(2).says(words);
    }
    desk.write("bad.json", b"\xff\xfe{\0")
        .judge("merge bad.json")
        .exits(2)
        .says("save the file as UTF-8");
    std::fs::File::create(desk.path("bad.json")).unwrap().set_len(2 << 30).unwrap();
    desk.judge("merge bad.json").exits(2).says("at most 1 GiB");
}

#[test]
fn no_text_in_the_json_reaches_a_terminal_raw() {
    let desk = desk_with("expect = { \"class/d.c\" = \"RE\" }");
    for line in ["check", "run sum class"] {
        let mut text = desk.report(line).to_string();
        for field in
            ["id", "problem", "title", "solution", "name", "message", "text", "input", "stderr"]
        {
            text = text.replace(&format!("\"{field}\":\""), &format!("\"{field}\":\"\\u0007"));
        }
        let ran = desk.write("rung.json", text).judge("merge rung.json --junit j --html h --csv c");
        ran.exits(1).says("\\x07").never_says("\x07");
        assert!(["j", "h", "c"].iter().all(|file| !desk.read(file).contains('\x07')));
    }
}
