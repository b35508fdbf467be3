//! A package that is malformed, or that needs what the judge lacks, is refused by name.

use super::{NEW, package};

#[test]
fn a_bad_problem_yaml_gives_the_line_and_the_cure() {
    let dir = package("");
    let mut aliases = String::from("keywords:\n- &a0 [x, x, x, x, x, x, x, x, x]\n");
    for level in 1..10 {
        aliases += &format!("- &a{level} [{}]\n", vec![format!("*a{}", level - 1); 9].join(", "));
    }
    for (text, place, cure) in [
        ("name: a\nvalidaton: custom", ":2:", "did you mean `validation`?"),
        ("limits:\n  memory: 256 MB", ":2:", "no unit"),
        ("limits:\n  memory: -1", ":2:", "from 1 to"),
        ("limits:\n\n  time_limit: 1e99", ":3:", "in seconds"),
        ("name: a\nlimits:\n\tmemory: 1", ":3:", "indent with spaces"),
        ("name: a\nname: b", ":2:", "duplicate"),
        ("\nvalidator_flags: float_tolerence 1", ":2:", "did you mean `float_tolerance`?"),
        ("validator_flags: float_tolerance", ":1:", "needs a number"),
        ("problem_format_version: 2031-01", ":1:", "use `legacy` or `2025-09`"),
        ("type: [scoring, pass-fail]", ":1:", "keep only one"),
        (&format!("{NEW}type: [multi-pass, submit-answer]"), ":2:", "keep only one"),
        (&format!("{NEW}type: multipass"), ":2:", "did you mean `multi-pass`?"),
        (&format!("{NEW}validation: custom"), ":2:", "legacy format"),
        (&aliases, ":", "fewer aliases"),
        (&format!("keywords: {}{}", "[".repeat(200), "]".repeat(200)), ":1:", "less nesting"),
        (&"#".repeat(300_000), " has", "at most 256 KiB"),
    ] {
        dir.write("p/problem.yaml", text);
        dir.judge("run p sum.c").exits(2).says(&format!("p/problem.yaml{place}")).says(cure);
    }
}

#[test]
fn what_would_change_a_verdict_is_refused() {
    let (group, custom) = ("data/secret/test_group.yaml", "validation: custom");
    let table: [(&str, &[&str], &str, &str); 16] = [
        (NEW, &[group], "static_validator_args: [1]", "test_group.yaml:1: these need"),
        (NEW, &[group], "static_validation_score: pass-fail", "has no static validator"),
        (
            NEW,
            &[group],
            "output_validator_args: [float_tolerance, 1, float_tolerance, 2]",
            "second time",
        ),
        ("", &["domjudge-problem.ini"], "special_compare='float'", "ini:1: `special_compare`"),
        ("type: scoring", &["data/testdata.yaml"], "grading: custom", "add it to graders/"),
        (NEW, &["output_validator/build"], "", "left no file named run"),
        (NEW, &["output_validator/v.hs"], "", "no language for `.hs`"),
        (NEW, &["submissions/submissions.yaml"], "accepted:\n  permited: [AC]", "`permitted`?"),
        (
            NEW,
            &["submissions/submissions.yaml"],
            "a:\n  required: [MLE]",
            "yaml:2: unknown verdict",
        ),
        (
            NEW,
            &["submissions/submissions.yaml"],
            "wrong_answer:\n  required:",
            "yaml:2: give a list",
        ),
        (NEW, &["submissions/submissions.yaml"], "a:\n  use_for_time_limit:", "lower or upper"),
        ("", &[group], "", "add `problem_format_version"),
        ("", &["data/testdata.yaml"], "grading: custom", "custom graders need `type: scoring`"),
        ("", &["output_validators/v.c"], "", "add `validation: custom`"),
        (custom, &[], "", "needs an output validator"),
        (custom, &["output_validators/a.c", "output_validators/b.c"], "", "several output"),
    ];
    for (problem_yaml, files, content, words) in table {
        let dir = package(problem_yaml);
        files.iter().for_each(|file| _ = dir.write(format!("p/{file}"), content));
        dir.judge("run p sum.c").exits(2).says(words);
    }
}

#[test]
fn a_package_needs_cases_and_check_needs_an_accepted_submission() {
    let dir = package("");
    std::fs::remove_dir_all(dir.path("p/submissions")).unwrap();
    dir.judge("run p sum.c").exits(0);
    dir.judge("check p").exits(2).says("add one to submissions/accepted/");
    std::os::unix::fs::symlink("../secret", dir.path("p/data/secret/again")).unwrap();
    dir.judge("run p sum.c").exits(2).says("again is a link to a folder that holds it");
    std::fs::remove_dir_all(dir.path("p/data")).unwrap();
    dir.judge("run p sum.c").exits(2).says("no test data");
}
