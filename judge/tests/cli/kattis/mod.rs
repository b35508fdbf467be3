//! Kattis packages: finding them, their validators, their submissions and their time limits.

mod contests;
mod kinds;
mod programs;
mod refusals;
mod scoring;
mod validator_tests;
mod zips;

use crate::test_dir::{SUM_C, TestDir, column, has};

const NEW: &str = "problem_format_version: 2025-09\n";

/// A C program that reads `a` and `b`, and then does this.
fn program(body: &str) -> String {
    let headers =
        ["stdio", "stdlib", "string", "time"].map(|name| format!("#include <{name}.h>\n"));
    let start = "int main(int argc, char **argv) { long a = 0, b = 0; scanf(\"%ld %ld\", &a, &b);";
    format!("{}{start} {body} }}\n", headers.concat())
}

/// The package `p` with a limit of one second and the cases sample/1 and secret/1, and `sum.c`.
fn package(problem_yaml: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", problem_yaml).write("p/.timelimit", "1\n");
    dir.write("sum.c", SUM_C).write("p/submissions/accepted/sum.c", SUM_C);
    case(&dir, "sample/1", 1, 2);
    case(&dir, "secret/1", 20, 22);
    dir
}

fn case(dir: &TestDir, name: &str, a: i32, b: i32) {
    dir.write(format!("p/data/{name}.in"), format!("{a} {b}\n"));
    dir.write(format!("p/data/{name}.ans"), format!("{}\n", a + b));
}

fn verdicts(dir: &TestDir, line: &str) -> Vec<String> {
    column(&dir.result(line)["cases"], "verdict")
}

/// The solutions of `p` that are not as declared.
fn surprises(dir: &TestDir) -> Vec<String> {
    let report = dir.report("check -C p");
    let results = report["results"].as_array().unwrap().iter();
    let surprising = results.filter(|result| result["surprise"].is_string());
    surprising
        .map(|result| result["solution"].as_str().unwrap().replace("submissions/", ""))
        .collect()
}

#[test]
fn the_example_is_as_declared() {
    let report = TestDir::new().judge_in("examples/kattis", "check --format json").exits(0).json();
    assert_eq!(column(&report["results"], "verdict"), ["AC", "AC", "WA", "RE", "WA"]);
    assert_eq!(column(&report["results"], "score"), ["100.0", "100.0", "40.0", "0.0", "0.0"]);
    assert_eq!(report["problems"][0]["title"], "Two Factors");
}

#[test]
fn a_package_is_found_from_inside_and_by_its_path() {
    let dir = package("");
    for line in [
        "check -C p",
        "check -C p/data/secret",
        "check p",
        "check -C p/data p",
        "run p sum.c",
        "run -C p . ../sum.c",
    ] {
        let result = &dir.judge(&format!("{line} --format json")).exits(0).json()["results"][0];
        assert_eq!(column(&result["cases"], "name"), ["sample/1", "secret/1"], "{line}");
    }
    dir.write("cases/1.in", "1 1\n").write("cases/1.out", "2\n").manifest("reference = 'sum.c'");
    assert_eq!(dir.result("check")["problem"], "sum");
    assert_eq!(dir.result("check -C p")["problem"], "p");
}

#[test]
fn problem_yaml_is_read_as_people_save_it() {
    let dir = package("");
    for (text, mib) in [
        ("", 2048),
        ("# nothing\n---\n", 2048),
        ("limits:\n#  memory: 64\nname:\n", 2048),
        ("\u{feff}name: 2048\r\nlimits:\r\n  memory: 64\r\n", 64),
        ("limits: {code: &n 64, memory: *n}", 64),
    ] {
        dir.write("p/problem.yaml", text);
        assert_eq!(dir.result("run p sum.c")["memory_limit_kib"], mib * 1024, "{text:?}");
    }
}

#[test]
fn the_default_validator_heeds_its_flags() {
    let dir = package("");
    dir.write("p/data/sample/1.ans", "Yes 100\n").write("p/data/secret/1.ans", "Yes 100\n");
    dir.write("a.c", program(r#"puts(a == 1 ? "yes  100" : "Yes 100.5");"#));
    for (flags, expected) in [
        ("", ["AC", "WA"]),
        ("float_tolerance 1e-2", ["AC", "AC"]),
        ("float_absolute_tolerance 1e-2", ["AC", "WA"]),
        ("float_relative_tolerance 1e-2 case_sensitive", ["WA", "AC"]),
        ("float_absolute_tolerance 1 space_change_sensitive", ["WA", "AC"]),
    ] {
        dir.write("p/problem.yaml", format!("validator_flags: {flags}\n"));
        assert_eq!(verdicts(&dir, "run p a.c"), expected, "{flags}");
    }
    dir.write("p/problem.yaml", "validator_flags: case_sensitive");
    dir.write("p/data/testdata.yaml", "output_validator_flags: float_tolerance 0.01");
    assert_eq!(verdicts(&dir, "run p a.c"), ["WA", "AC"]);

    std::fs::remove_file(dir.path("p/data/testdata.yaml")).unwrap();
    dir.write("p/problem.yaml", NEW);
    dir.write("p/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, 1e-2]");
    assert_eq!(verdicts(&dir, "run p a.c"), ["AC", "AC"]);
    dir.write("p/data/secret/1.yaml", "output_validator_args: []");
    assert_eq!(verdicts(&dir, "run p a.c"), ["AC", "WA"]);
}

#[test]
fn an_interactive_validator_gets_its_arguments_and_constants() {
    let dir = package(&format!("{NEW}type: interactive\nconstants: {{second: 5}}"));
    let talk = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int argc, char **argv) { int sum; printf("7 %d\n", {{second}}); fflush(stdout);
            return scanf("%d", &sum) == 1 && argc == 5 && sum == atoi(argv[4]) ? 42 : 43; }"#;
    dir.write("p/output_validator/talk.c", talk);
    dir.write("p/data/secret/test_group.yaml", "output_validator_args: [12]");
    assert_eq!(verdicts(&dir, "run p sum.c"), ["WA", "AC"]);
}

#[test]
fn each_input_validator_gets_its_own_arguments_and_must_exit_with_42() {
    let dir = package(NEW);
    dir.write(
        "p/input_validators/bound.c",
        program("return argc < 2 || a <= atoi(argv[1]) ? 42 : 0;"),
    );
    dir.write("p/input_validators/plain/main.c", program("return argc == 1 ? 42 : 43;"));
    dir.write("p/data/secret/test_group.yaml", "input_validator_args: {bound: [20]}");
    dir.judge("check p").exits(0);
    dir.write("p/data/secret/test_group.yaml", "input_validator_args: {bound: [19]}");
    dir.judge("check p").exits(2).says("p/data/secret/1.in is not a valid").never_says("sample");
}

#[test]
fn each_version_has_its_own_sets_of_verdicts() {
    let dir = package("");
    dir.write("p/.timelimit", "0.05");
    let wrong_then = |rest: &str| program(&format!("if (a == 1) return puts(\"0\") < 0; {rest}"));
    for (name, source) in [
        ("accepted/wrong.c", program("puts(\"3\");")),
        ("run_time_error/also_wrong.c", wrong_then("abort();")),
        ("run_time_error/prints_too_much.c", program("for (;;) printf(\"%99999d\", 1);")),
        ("time_limit_exceeded/also_wrong.c", wrong_then("for (;;);")),
        ("wrong_answer/also_crashes.c", wrong_then("abort();")),
        ("wrong_answer/right.c", SUM_C.into()),
    ] {
        dir.write(format!("p/submissions/{name}"), source);
    }
    let limits = "limits: {output: 1}";
    dir.write("p/problem.yaml", limits);
    let always = ["accepted/wrong.c", "wrong_answer/also_crashes.c", "wrong_answer/right.c"];
    assert_eq!(surprises(&dir), always);
    dir.write("p/problem.yaml", format!("{NEW}{limits}"));
    let stricter = ["run_time_error/also_wrong.c", "time_limit_exceeded/also_wrong.c"];
    assert_eq!(surprises(&dir), [&always[..1], &stricter, &always[1..]].concat());
    // A folder's name replaces its default, and a glob only adds to it.
    let rules =
        "run_time_error: {permitted: [WA, RTE]}\ntime_limit_exceeded/*: {permitted: [WA, TLE]}";
    dir.write("p/submissions/submissions.yaml", rules);
    assert_eq!(surprises(&dir), [&always[..1], &stricter[1..], &always[1..]].concat());
}

#[test]
fn submissions_yaml_declares_verdicts_and_messages_for_some_cases() {
    let dir = package(NEW);
    dir.write("p/submissions/rejected/three.c", program("puts(\"3\");"));
    for (rule, code) in [
        ("{sample: {permitted: [AC]}, secret/*: {required: [WA]}}", 0),
        ("{secret: {permitted: [AC]}}", 1),
        ("{sample: {required: [WA]}}", 1),
        ("{message: '42'}", 0),
        ("{sample: {message: '42'}}", 1),
    ] {
        dir.write("p/submissions/submissions.yaml", format!("'*/{{two,three}}.c': {rule}"));
        dir.judge("check p").exits(code);
    }
}

#[test]
fn a_print_statement_marks_python_2_in_a_legacy_package_only() {
    let old = "a, b = map(int, raw_input().split())\nprint a + b\n";
    let new = "'''\nprint the sum\n'''\nprint (sum(map(int, input().split())))\n";
    let dir = package("");
    dir.write("p/submissions/accepted/old.py", old).write("p/submissions/accepted/new.py", new);
    dir.judge("check p").exits(0).says("old.py is not run: Python 2").says("2 of 2");
    dir.write("p/submissions/accepted/old.py", format!("#!/usr/bin/env python3\n{old}"));
    dir.judge("check p").exits(1).says("CE");
    dir.write("p/submissions/accepted/old.py", old).write("p/problem.yaml", NEW);
    dir.judge("check p").exits(1).says("CE");
}

#[test]
fn a_program_that_cannot_be_run_here_is_noted_and_skipped() {
    let dir = package("");
    dir.write("problems.toml", "version = 1\n[languages.absent]\nextensions = ['abs']\nrun = 'no-such-interpreter {source}'");
    dir.write("p/submissions/accepted/a.hs", "").write("p/submissions/accepted/a.abs", "");
    dir.write("p/submissions/accepted/old.py", "#!/usr/bin/env python2\nprint 3\n");
    dir.write("p/data/secret/copy of 1.in", "").write("p/submissions/accepted/a.c.template", "");
    let ran = dir.judge("check -C p");
    for words in [
        "a.hs is not run",
        "no-such-interpreter",
        "Python 2",
        "no language for `.template`",
        "copy of 1.in is ignored",
        "1 of 1",
    ] {
        ran.exits(0).says(words);
    }
    dir.judge("run p sum.c").exits(0).never_says("a.hs");
    std::fs::remove_file(dir.path("p/submissions/accepted/sum.c")).unwrap();
    dir.write("p/submissions/wrong_answer/right.c", SUM_C);
    assert_eq!(surprises(&dir), ["wrong_answer/right.c"]);
    std::fs::remove_file(dir.path("p/.timelimit")).unwrap();
    dir.judge("check p").exits(2).says("no submission of p can be checked").says("a.hs is not run");
    dir.judge("run p sum.c").exits(2).says("--time-limit");
    dir.judge("run p sum.c --time-limit 1").exits(0);
}

#[test]
fn the_time_limit_is_given_or_derived() {
    let dir = package("");
    let limit = |line: &str| dir.result(line)["time_limit_ms"].as_f64().unwrap();
    dir.write("p/.timelimit", "\u{feff}2.5\r\n");
    assert_eq!(limit("run p sum.c"), 2500.0);
    dir.write("p/problem.yaml", format!("{NEW}limits: {{time_limit: 3}}"));
    assert_eq!(limit("run p sum.c"), 3000.0);
    std::fs::remove_file(dir.path("p/.timelimit")).unwrap();

    // It goes by its own CPU clock, so a busy machine does not change its time.
    let spin = "while (a == 20 && clock() < CLOCKS_PER_SEC / 1000 * 210); printf(\"%ld\", a + b);";
    dir.write("p/submissions/accepted/slow.c", program(spin));
    for (yaml, expected) in [
        (String::new(), 2000.0),
        ("limits: {time_multiplier: 10}".into(), 3000.0),
        (NEW.into(), 1000.0),
        (format!("{NEW}limits: {{time_resolution: 0.4}}"), 800.0),
        (format!("{NEW}limits: {{time_multipliers: {{ac_to_time_limit: 5}}}}"), 2000.0),
    ] {
        dir.write("p/problem.yaml", &yaml);
        assert_eq!(limit("run p sum.c --case sample"), expected, "{yaml}");
    }
    for way in ["lower", "Lower"] {
        let own = format!("accepted/sum.c: {{use_for_time_limit: {way}}}");
        let rules = format!("accepted: {{use_for_time_limit: false}}\n{own}");
        dir.write("p/submissions/submissions.yaml", rules);
        assert_eq!(limit("run p sum.c"), 1000.0);
    }

    std::fs::remove_file(dir.path("p/submissions/submissions.yaml")).unwrap();
    let margins = "time_multipliers: {ac_to_time_limit: 10, time_limit_to_tle: 20}";
    dir.write("p/problem.yaml", format!("{NEW}limits: {{time_limit: 0.1, {margins}}}"));
    dir.write("p/submissions/time_limit_exceeded/near.c", program(spin));
    dir.judge("check p").exits(1).says("near.c is declared too slow with a margin under 20×");
    dir.judge("check p").exits(1).says("slow.c is declared accepted with a margin under 10×");
}

#[test]
fn no_time_limit_is_derived_from_a_run_that_failed() {
    let dir = package("");
    std::fs::remove_file(dir.path("p/.timelimit")).unwrap();
    dir.write(
        "p/submissions/accepted/late.c",
        program("while (clock() < CLOCKS_PER_SEC / 4); abort();"),
    );
    let ran = dir.judge("run p sum.c");
    ran.exits(0)
        .says("time limit of 1 s")
        .says("late.c gets RE on case sample/1, so it has no part");
    std::fs::remove_file(dir.path("p/submissions/accepted/sum.c")).unwrap();
    dir.judge("run p sum.c").exits(2).says("late.c gets RE").says("--time-limit");
}

#[test]
fn a_source_must_fit_the_package_and_gets_its_included_files() {
    let dir = package(&format!("{NEW}languages: [c, python3]\nlimits: {{code: 1}}"));
    dir.write("p/include/c/main.c", program("long add(long, long); printf(\"%ld\", add(a, b));"));
    dir.write("add.c", "long add(long a, long b) { return a + b; }");
    dir.judge("run p add.c").exits(0);
    // The reference gets them too.
    std::fs::remove_dir_all(dir.path("p/submissions")).ok();
    dir.write("p/submissions/accepted/add.c", dir.read("add.c"));
    dir.judge("regen -C p --check").exits(0);
    dir.write("long.c", dir.read("add.c") + &" ".repeat(1024)).write("a.rs", "fn main() {}");
    dir.judge("run p long.c").exits(1).says("CE").says("allows 1 KiB");
    dir.judge("run p a.rs").exits(1).says("does not allow rust");
    dir.write("a.py", "import adding\nprint(adding.add(*map(int, input().split())))\n");
    dir.write("p/include/default/table.txt", "");
    if has("python3") {
        dir.judge("run p a.py").exits(1).says("No module named 'adding'");
        dir.write("p/include/python3/adding.py", "def add(a, b): return a + b\n");
        dir.judge("run p a.py").exits(0);
    }
}

#[test]
fn regen_writes_ans_files_unless_they_are_a_validators() {
    let dir = package("");
    dir.write("p/data/secret/2.in", "4 5\n");
    dir.judge("check p").exits(2).says("add p/data/secret/2.ans");
    dir.judge("regen -C p").exits(0);
    assert_eq!(dir.read("p/data/secret/2.ans"), "9\n");
    dir.write("p/problem.yaml", "validation: custom").write("p/output_validators/v.c", SUM_C);
    dir.judge("regen -C p").exits(2).says("its own output validator");
}

#[test]
fn a_file_in_no_language_is_no_validator() {
    let dir = package("validation: custom\n");
    dir.write("p/output_validators/check.c", program("return 43;"));
    dir.write("p/output_validators/check.c.template", "");
    assert_eq!(verdicts(&dir, "run p sum.c"), ["WA", "WA"]);
}

#[test]
fn code_jams_archive_opens_with_its_tolerance_unless_its_validator_is_python_2() {
    let dir = package("output_validator_flags: float_tolerance 0.1\n");
    dir.write("near.c", program("printf(\"%f\", a + b + 0.01);")).judge("run p near.c").exits(0);
    dir.write("p/problem.yaml", "validation: custom\n");
    dir.write("p/output_validators/validator/custom_judge.py", "#!/usr/bin/env python2\nprint 1\n");
    dir.judge("run p sum.c").exits(2).says("Python 2");
}
