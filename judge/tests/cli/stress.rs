//! `judge stress`: what counts as a find, whose fault a failure is, and shrinking.

use serde_json::Value;

use crate::test_dir::{TestDir, repository};

/// A C program with these statements.
pub fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{\n{body}\n}}\n"
    )
}

/// Prints the largest of n numbers and `start`, after `then`.
fn largest(start: &str, then: &str) -> String {
    program(&format!(
        r#"int n, x, best = {start}; scanf("%d", &n);
        for (int i = 0; i < n; i++) {{ scanf("%d", &x); if (x > best) best = x; }}
        {then}; printf("%d\n", best);"#
    ))
}

/// All the numbers are negative for the seeds 7, 14, 21…
const GENERATOR: &str = r#"int seed = atoi(argv[1]), n = 20 + seed % 9; srand(seed); printf("%d\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", (seed % 7 ? 1 : -1) * (5 + rand() % 900), i < n ? ' ' : '\n');"#;

/// Crashes on an empty list, as validators may.
const VALIDATOR: &str = r#"int n, x; if (scanf("%d", &n) != 1) return 1; if (n < 1) *(volatile int *)0 = 0;
    while (n--) if (scanf("%d", &x) != 1 || abs(x) > 1000) { puts("a bad number"); return 1; }
    return scanf("%d", &x) != EOF;"#;

const KEYS: &str = "reference = 'right.c'\ngenerator = 'gen.c'\nvalidator = 'valid.c'\n";

/// "Largest of n numbers", whose `zero.c` starts its running best at 0.
fn problem(more_keys: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("right.c", largest("-1000", "")).write("zero.c", largest("0", ""));
    dir.write("gen.c", program(GENERATOR)).write("valid.c", program(VALIDATOR));
    dir.write("cases/1.in", "1\n1\n").write("cases/1.out", "1\n");
    dir.manifest(&format!("{KEYS}{more_keys}"));
    dir
}

#[track_caller]
fn found(dir: &TestDir, arguments: &str) -> Value {
    // The work ends long before these times, however busy the machine is.
    let shrinking = if arguments.contains("--shrink") { "" } else { "--shrink-seconds 600" };
    dir.judge(&format!("stress sum {arguments} --seconds 600 {shrinking} --format json"))
        .exits(1)
        .json()["found"]
        .clone()
}

#[track_caller]
fn assert_is_one_negative_number(find: &Value, verdict: &str) {
    assert_eq!((&find["seed"], &find["input"]), (&7.into(), &"1\n-1\n".into()), "{find}");
    assert_eq!(find["result"]["verdict"], verdict);
}

#[test]
fn a_best_that_starts_at_zero_shrinks_to_one_negative_number_whatever_the_jobs() {
    let dir = problem("");
    for jobs in [1, 5] {
        assert_is_one_negative_number(&found(&dir, &format!("zero.c -j {jobs}")), "WA");
    }
    let ran = dir.judge("stress sum zero.c --save small.in --seconds 600 --shrink-seconds 600");
    ran.exits(1).says("zero.c fails on seed 7").says("| 1\n  | -1\n").says("expected 1 | -1");
    assert_eq!(dir.read("small.in"), "1\n-1\n");
    dir.judge("stress sum zero.c --save no/such.in --seconds 600 --shrink-seconds 600")
        .exits(2)
        .says("| -1")
        .says("no/such.in");

    let report = dir.judge("stress sum right.c --seconds 0.3 --format json").exits(0).json();
    assert!(report["found"].is_null() && report["seeds_passed"].as_u64() > Some(0), "{report}");
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn shrinking_keeps_the_verdict_and_the_reference_passing() {
    let dir = problem("");
    dir.write("crash.c", largest("-1000", "if (best < 0 && n > 2) return 1; if (n < 3) best++"));
    let find = found(&dir, "crash.c");
    assert_eq!(
        (&find["input"], &find["result"]["verdict"]),
        (&"3\n-1 -1 -1\n".into(), &"RE".into())
    );
    dir.write("right.c", largest("-1000", "if (n < 2) return 1"));
    assert_eq!(found(&dir, "zero.c")["input"], "2\n-1 -1\n");
}

#[test]
fn with_no_validator_the_very_bytes_are_saved_unshrunk() {
    let dir = problem("");
    dir.manifest("reference = 'right.c'");
    dir.judge("stress sum zero.c").exits(2).says("--generator FILE");
    dir.write("odd.c", program(r#"printf("2\r\n-3 -4 \x1b\xff");"#));
    let ran = dir.judge("stress sum zero.c --generator odd.c --save odd.in");
    ran.exits(1).says("not shrunk: with no validator").says("-4 \\x1b\\xff");
    assert_eq!(std::fs::read(dir.path("odd.in")).unwrap(), b"2\r\n-3 -4 \x1b\xff");
}

#[test]
fn a_failure_of_the_setters_programs_is_never_a_find() {
    let dir = problem("checker = { kind = 'testlib', source = 'check.c' }");
    let checker = |then: &str| {
        program(&format!(
            r#"int a, b; fscanf(fopen(argv[2], "r"), "%d", &a); fscanf(fopen(argv[3], "r"), "%d", &b); {then}; return a != b;"#
        ))
    };
    dir.write("check.c", checker(""));
    assert_is_one_negative_number(&found(&dir, "zero.c"), "WA");
    let on_seed_3 = |then| program(&format!("if (atoi(argv[1]) == 3) {{ {then}; }} {GENERATOR}"));
    for (file, text, code, words) in [
        (
            "gen.c",
            on_seed_3("return 9"),
            2,
            "the generator gen.c, given `3`, ended with exit code 9",
        ),
        (
            "gen.c",
            on_seed_3("puts(\"1 5000\"); return 0"),
            2,
            "invalid input for seed 3: a bad number",
        ),
        ("gen.c", "no".into(), 2, "the generator gen.c does not compile"),
        (
            "right.c",
            largest("-1000", "if (best < 0) abort()"),
            2,
            "the reference right.c gets RE on seed 7",
        ),
        ("check.c", checker("if (b < 0) return 1"), 2, "the reference right.c gets WA on seed 7"),
        ("check.c", checker("if (a != b) return 3"), 3, "zero.c could not be judged on seed 7"),
        ("zero.c", "no".into(), 2, "zero.c does not compile"),
    ] {
        let sound = dir.read(file);
        dir.write(file, text);
        let ran = dir.judge("stress sum zero.c --save found.in");
        assert_eq!(ran.exits(code).says(words).stdout, "");
        assert!(!dir.path("found.in").exists());
        dir.write(file, sound);
    }
}

#[test]
fn an_endless_loop_is_found_and_shrunk() {
    let dir = problem("time_limit = '30ms'");
    dir.write("loop.c", largest("-1000", "for (volatile int on = best < 0; on;)"));
    assert_is_one_negative_number(&found(&dir, "loop.c"), "TLE");
    assert_eq!(found(&dir, "loop.c --shrink-seconds 0.001")["note"], "shrinking ran out of time");
}

/// Statements that use up `ms` of CPU time, but only the first time that any program runs them.
/// They need `--sandbox none`, to leave their mark.
pub fn slow_once(dir: &TestDir, ms: u32) -> String {
    let mark = dir.path("mark");
    format!("long clock(void); if (fopen({mark:?}, \"wx\")) while (clock() < {ms}000) {{}}")
}

#[test]
fn a_tle_that_does_not_happen_again_is_no_find() {
    let dir = problem("time_limit = '100ms'");
    dir.write("zero.c", largest("0", &slow_once(&dir, 110)));
    assert_is_one_negative_number(&found(&dir, "zero.c --sandbox none"), "WA");
    assert!(dir.path("mark").exists());
}

#[test]
fn an_interactive_problem_is_judged_by_its_interactor() {
    let dir = problem("interactor = { kind = 'kattis', source = 'talk.c' }");
    let talk = r#"FILE *in = fopen(argv[1], "r"); int n, x, best = -1000; fscanf(in, "%d", &n); printf("%d\n", n);
        while (n--) { fscanf(in, "%d", &x); printf("%d\n", x); if (x > best) best = x; }
        fflush(stdout); return scanf("%d", &x) == 1 && x == best ? 42 : 43;"#;
    dir.write("talk.c", program(talk));
    assert_is_one_negative_number(&found(&dir, "zero.c"), "WA");
    dir.write("right.c", largest("0", ""));
    dir.judge("stress sum zero.c").exits(2).says("the reference right.c gets WA on seed 7");
}

#[test]
fn a_generator_that_ignores_its_seed_is_pointed_out() {
    let dir = problem("");
    dir.write("same.c", program(r#"puts(atoi(argv[1]) < 30 ? "1 1" : "1 -1");"#));
    dir.judge("stress sum zero.c --generator same.c --seconds 600")
        .exits(1)
        .never_says("same input");
    dir.write("same.c", program(r#"puts("1 1");"#));
    // It takes two seeds to see a repeat, and a busy machine may need longer for them.
    let hunt =
        |seconds| dir.report(&format!("stress sum zero.c --generator same.c --seconds {seconds}"));
    let mut reports = [0.2, 2.0, 60.0].into_iter().map(hunt);
    let report = reports.find(|report| report["seeds_passed"].as_u64() > Some(1)).unwrap();
    assert!(report["warnings"].to_string().contains("every seed gave the same input"), "{report}");
}

#[test]
fn every_shipped_wrong_answer_is_found() {
    let dir = TestDir::new();
    let manifest: toml::Table =
        std::fs::read_to_string(repository().join("problems.toml")).unwrap().parse().unwrap();
    let mut count = 0;
    for id in ["joc14", "leaper", "i256"] {
        let declared = manifest["problems"][id]["expect"].as_table().unwrap();
        let wrong = declared.iter().filter(|(_, verdict)| verdict.as_str() == Some("WA"));
        for (source, _) in wrong.take(if id == "i256" { 1 } else { usize::MAX }) {
            let line =
                format!("stress {id} {source} --seconds 600 --shrink-seconds 0.3 --format json");
            let ran = dir.judge_in("", &line);
            assert_eq!(ran.exits(1).json()["found"]["result"]["verdict"], "WA", "{source}");
            count += 1;
        }
    }
    assert!(count >= 7);
}

#[test]
fn a_problem_needs_no_cases_to_be_stressed() {
    let dir = problem("");
    std::fs::remove_dir_all(dir.path("cases")).unwrap();
    dir.judge("stress sum zero.c").exits(1).says("fails on seed 7");
    for line in ["run sum zero.c", "mutate sum", "check"] {
        dir.judge(line).exits(2).says("has no cases");
    }
}
