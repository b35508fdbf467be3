//! Scoring problems: each score here is worked out by hand from the format's rules.

use super::{NEW, case, package, program};
use crate::test_dir::{TestDir, column};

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
    dir.judge("run p sum.c").exits(0).says("`unbounded` score is not supported");
}

#[test]
fn the_legacy_grader_is_followed_or_noted() {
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
    dir.judge("run p a.c").exits(1).says("data/secret (`max always_accept`) is not supported");
}
