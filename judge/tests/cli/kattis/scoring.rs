//! Scoring problems: each score here is worked out by hand from the format's rules.

use super::{NEW, case, package, program};
use crate::test_dir::{TestDir, column};

/// An output validator that accepts anything, and writes `a` to this file.
fn giving_a(file: &str) -> String {
    let open = format!("fopen(strcat(strcpy(malloc(999), argv[3]), \"{file}\"), \"w\")");
    program(&format!("fprintf({open}, \"%ld\", a); return 42;"))
}

/// With the groups secret/a and secret/b of two cases each. `a.c` fails only secret/a/2.
fn grouped(problem_yaml: &str) -> TestDir {
    let dir = package(&format!("type: scoring\n{problem_yaml}"));
    std::fs::remove_dir_all(dir.path("p/data/secret")).unwrap();
    for (name, a) in [("a/1", 2), ("a/2", 3), ("b/1", 4), ("b/2", 5)] {
        case(&dir, &format!("secret/{name}"), a, 1);
    }
    dir.write("a.c", program("printf(\"%ld\", a + b + (a == 3));"));
    dir
}

fn settings(dir: &TestDir, file: &str, texts: [&str; 3]) {
    for (folder, text) in ["secret", "secret/a", "secret/b"].iter().zip(texts) {
        dir.write(format!("p/data/{folder}/{file}"), text.replace("; ", "\n"));
    }
}

#[test]
fn groups_of_2025_are_aggregated_as_declared() {
    let dir = grouped(NEW);
    for (texts, score) in [
        (["", "max_score: 30", "max_score: 70"], 70.0),
        (["", "max_score: 30; score_aggregation: sum", "max_score: 70"], 85.0),
        (["", "max_score: 30; score_aggregation: min", "max_score: 70"], 70.0),
        (["", "max_score: 30", "max_score: 70; require_pass: [sample, secret/a]"], 0.0),
        (["require_pass: sample; max_score: 10", "max_score: 6", "max_score: 4"], 40.0),
        (["score_aggregation: pass-fail", "max_score: 30", "max_score: 70"], 0.0),
    ] {
        settings(&dir, "test_group.yaml", texts);
        assert_eq!(dir.result("run p a.c")["score"], score, "{texts:?}");
    }
    settings(&dir, "test_group.yaml", ["", "max_score: 1; require_pass: secret/b", "max_score: 1"]);
    dir.judge("run p a.c").exits(2).says("a/test_group.yaml:2: no earlier group");
    settings(&dir, "test_group.yaml", ["", "max_score: 1", ""]);
    dir.judge("run p a.c").exits(2).says("secret/b needs a `max_score`");

    settings(&dir, "test_group.yaml", ["max_score: 10", "max_score: 6", "max_score: 4"]);
    dir.write("p/submissions/rejected/a.c", dir.read("a.c"));
    for (rule, code) in [
        ("score: 4", 0),
        ("score: [5, 9]", 1),
        ("secret/b: {score: 4}", 0),
        ("secret/a: {score: 6}", 1),
    ] {
        dir.write("p/submissions/submissions.yaml", format!("rejected/a.c: {{{rule}}}"));
        dir.judge("check p").exits(code);
    }
}

#[test]
fn a_validators_score_is_out_of_the_cases_share_and_ignored_on_samples() {
    let dir = grouped(NEW);
    let give_ten = "FILE *f = fopen(strcat(strcpy(malloc(999), argv[3]), \"score.txt\"), \"w\"); fputs(\"10\", f); return 42;";
    dir.write("p/output_validator/v.c", program(give_ten));
    let texts =
        ["", "max_score: 20; score_aggregation: sum", "max_score: 80; score_aggregation: min"];
    settings(&dir, "test_group.yaml", texts);
    let result = dir.result("run p sum.c");
    assert_eq!(column(&result["cases"], "verdict"), ["AC", "AC", "AC", "PA", "PA"]);
    assert_eq!(result["score"], 30.0);
    dir.judge("check p").exits(0);
    let texts = ["max_score: unbounded", "score_aggregation: sum", "score_aggregation: sum"];
    settings(&dir, "test_group.yaml", texts);
    assert_eq!(
        dir.judge("run p sum.c --format json").exits(0).json()["results"][0]["points"],
        40.0
    );
    dir.judge("run p sum.c").says("40 points");
    dir.write("p/output_validator/v.c", program("return 42;"));
    dir.judge("run p sum.c").exits(3).says("wrote no score.txt");
}

#[test]
fn a_score_file_is_a_judge_error_where_the_format_forbids_it() {
    let dir = grouped(NEW);
    settings(
        &dir,
        "test_group.yaml",
        ["", "max_score: 30", "max_score: 70; score_aggregation: min"],
    );
    dir.write("p/output_validator/v.c", giving_a("score_multiplier.txt").replace("%ld", "0.%ld"));
    let result = dir.result("run p sum.c");
    assert_eq!(column(&result["cases"], "verdict"), ["AC", "JE", "JE", "PA", "PA"]);
    dir.write("p/output_validator/v.c", giving_a("score.txt").replace("42", "43"));
    dir.judge("run p sum.c --case secret/b")
        .exits(3)
        .says("rejected the output, but wrote score.txt");
}

#[test]
fn the_legacy_grader_is_followed() {
    let dir = grouped("");
    // By default one rejected case rejects all.
    assert_eq!(dir.result("run p a.c")["score"], 0.0);
    dir.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    let (any, least) =
        ("grader_flags: accept_if_any_accepted", "grader_flags: min; accept_score: 60");
    for (texts, score) in [
        ([any, "grader_flags: min; accept_score: 40", least], 60.0),
        ([any, "accept_score: 20", least], 80.0),
        ([any, "grader_flags: sum; accept_score: 20", least], 60.0),
        (["grader_flags: sum", "accept_score: 20", least], 0.0),
        (["grader_flags: always_accept; on_reject: break", "grader_flags: min", least], 0.0),
    ] {
        settings(&dir, "testdata.yaml", texts);
        let report = dir.report("run p a.c");
        assert_eq!(report["results"][0]["score"], score, "{texts:?}");
        assert_eq!(report["warnings"], serde_json::json!([]));
    }
    settings(&dir, "testdata.yaml", [any, least, least]);
    dir.write("p/submissions/partially_accepted/a.c", dir.read("a.c"));
    dir.judge("check p").exits(0);
    for all_or_nothing in [dir.read("sum.c"), program("")] {
        dir.write("p/submissions/partially_accepted/a.c", all_or_nothing);
        dir.judge("check p").exits(1).says("declared a score");
    }
    settings(&dir, "testdata.yaml", ["grader_flags: max always_accept", least, least]);
    assert_eq!(dir.result("run p a.c")["score"], 100.0);
}

#[test]
fn an_ignored_sample_and_the_cases_after_a_break_do_not_count() {
    let dir = grouped("");
    dir.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    settings(&dir, "testdata.yaml", ["grader_flags: sum", "on_reject: break", ""]);
    dir.write("p/submissions/accepted/sum.c", program("printf(\"%ld\", a + b + (a == 1));"));
    dir.write("p/submissions/wrong_answer/a.c", program("if (a == 3) abort();"));
    let report = dir.judge("check p -j 1 --format json").exits(0).json();
    assert_eq!(column(&report["results"], "verdict"), ["AC", "WA"]);
    let judged = column(&report["results"][1]["cases"], "name");
    assert_eq!(judged, ["sample/1", "secret/a/1", "secret/b/1", "secret/b/2"]);
    // A scoring package has margins as any other does.
    assert_eq!(
        report["margins"][0]["slowest_accepted"]["solution"],
        "p/submissions/accepted/sum.c"
    );
    dir.judge("run p p/submissions/accepted/sum.c").exits(0);
    dir.judge("run p p/submissions/accepted/sum.c --fail-fast").exits(1);
}

#[test]
fn a_legacy_validators_scores_are_added_up_ranked_and_merged() {
    let dir = grouped("validation: custom score\ngrading: {objective: min}");
    dir.write("p/output_validators/v.c", giving_a("score.txt"));
    settings(&dir, "testdata.yaml", ["", "", "grader_flags: avg"]);
    // The sums are 3, then 3 and 4, then 5 and 6.
    assert_eq!(dir.result("run p sum.c")["points"], 15.5);
    dir.write("class/a.c", dir.read("a.c")).write("class/sum.c", dir.read("sum.c"));
    let table = dir.judge("run p class").exits(0).stdout.clone();
    assert!(table.find("sum.c").unwrap() < table.find("a.c").unwrap(), "fewer points win: {table}");
    dir.write("p/data/testdata.yaml", "range: 0 31");
    let whole = dir.result("run p sum.c");
    assert!(whole["score"] == 50.0 && whole["verdict"] == "PA", "{whole}");
    for shard in 1..=2 {
        let report = dir.report(&format!("run p sum.c --shard {shard}/2"));
        dir.write(format!("{shard}.json"), report.to_string());
    }
    assert_eq!(dir.result("merge 1.json 2.json")["grades"], whole["grades"]);
    dir.write("p/data/testdata.yaml", "range: 0 15");
    dir.judge("run p sum.c").exits(3).says("group data earns 15.5 points, but may earn at most 15");
}

#[test]
fn a_custom_grader_gives_a_groups_verdict_and_points() {
    let dir = grouped("");
    dir.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: always_accept\nrange: 0 50",
    );
    let custom = "grading: custom; grader_flags: 10; range: 0 20";
    settings(&dir, "testdata.yaml", ["", custom, custom]);
    let grader = |ending: &str| {
        let count =
            "char word[9]; double x; while (scanf(\"%8s %lf\", word, &x) == 2) a += *word == 'A';";
        dir.write("p/graders/g.c", program(&format!("{count} {ending}")));
    };
    grader("printf(\"AC %ld\", a * atoi(argv[1]));");
    let report = dir.report("run p a.c");
    assert_eq!(column(&report["results"][0]["groups"], "points"), ["1.0", "10.0", "20.0"]);
    assert_eq!(report["results"][0]["points"], 31.0);
    dir.write("whole.json", report.to_string());
    assert_eq!(dir.result("merge whole.json")["points"], 31.0);
    dir.judge("run p a.c --shard 1/2").exits(2).says("p has a custom grader");
    dir.write("p/data/testdata.yaml", "");
    for (ending, code, words) in [
        ("puts(\"WA 0\");", 1, "but it is graded WA"),
        ("puts(\"fine\");", 3, "on group secret/a, printed `fine`"),
        ("return 5;", 3, "exit code 5"),
        ("oops", 2, "the grader p/graders/g.c does not compile"),
    ] {
        grader(ending);
        dir.judge("check p").exits(code).says(words);
    }
}
