//! A `ulimit` that the judge inherits gives the right verdict or JE, and nothing that is stored.

use crate::test_dir::{JUDGE, Ran, TestDir, column, has};

const THREADS: &str = "in_threads(32, nap, 50); right();";

fn with_one_case() -> TestDir {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", "ok");
    dir
}

fn under(dir: &TestDir, limit: &str, line: &str) -> Ran {
    Ran::of(&mut dir.command_of("bash", &format!("-c 'ulimit {limit}; exec {JUDGE} {line}'")))
}

#[test]
fn a_hard_limit_that_fails_a_right_program_is_named_and_a_soft_one_is_lifted() {
    let padded = "right(); for (int i = 0; i < 3 * MIB; i++) putchar(' ');";
    for (flag, value, body) in [
        ("v", 6_000_000, THREADS),
        ("d", 6_000_000, THREADS),
        ("s", 8192, "if (recurse(1000000)) right();"),
        ("t", 1, "BURN(1200); right();"),
        ("f", 2048, padded),
        ("n", 64, "for (int i = 0; i < 100; i++) if (dup(0) < 0) return 1; right();"),
    ] {
        let dir = with_one_case();
        dir.write_c("a.c", body);
        let line = "run cases a.c --time-limit 5";
        under(&dir, &format!("-{flag} {value}"), line).exits(3).says(&format!("ulimit -H{flag}"));
        under(&dir, &format!("-S{flag} {value}"), line).exits(0);
    }
}

#[test]
fn a_compiler_that_a_limit_fails_gives_no_ce() {
    let dir = with_one_case().cold();
    // The compiler holds the whole string several times over.
    let tenfold =
        |pair: &[&str]| format!("#define {} {}\n", pair[1], format!("{} ", pair[0]).repeat(10));
    let text = format!("{:?}", "x".repeat(6000));
    let macros: String = [&text, "A", "B", "C", "D"].windows(2).map(tenfold).collect();
    dir.write_c("a.c", &format!("{macros}if (sizeof D) right();"));
    for (flag, value) in [("v", 160_000), ("f", 100), ("f", 0)] {
        let ran = under(&dir, &format!("-{flag} {value}"), "run cases a.c -j 1");
        ran.exits(3).says(&format!("ulimit -H{flag}")).never_says("CE");
    }
    dir.judge("run cases a.c").exits(0);
}

#[test]
fn an_input_that_the_judge_may_not_copy_names_the_limit() {
    let dir = with_one_case();
    dir.write("cases/1.in", " ".repeat(3 << 20)).write_c("class/a.c", "right();");
    under(&dir, "-f 2048", "run cases class").exits(3).says("ulimit -Hf");
    under(&dir, "-Sf 2048", "run cases class").exits(0);
}

#[test]
fn ruby_that_catches_the_end_of_a_short_stack_is_je() {
    if !has("ruby") {
        return;
    }
    let dir = with_one_case();
    dir.write("a.rb", "def f(n) = n == 0 ? 0 : [n].sum { |x| f(x - 1) }\nf(30000)\nputs 'ok'");
    under(&dir, "-s 8192", "run cases a.rb").exits(3).says("JE").says("ulimit -Hs");
    dir.judge("run cases a.rb").exits(0);
}

#[test]
fn a_failure_that_a_program_hides_is_not_reused_without_the_limit() {
    let dir = with_one_case();
    dir.write_c("a.c", "char *volatile spare = malloc(1500 * MIB); puts(spare ? \"ok\" : \"no\");");
    under(&dir, "-v 1400000", "run cases a.c -j 1").exits(1).says("WA");
    dir.judge("run cases a.c").exits(0);
}

#[test]
fn limits_that_a_program_did_not_meet_leave_its_verdict() {
    let dir = with_one_case();
    dir.write_c("ac.c", "right();").write_c("wa.c", "puts(\"no\");");
    dir.write_c("re.c", "touch(20 * MIB); return 1;").write("ce.c", "int main(");
    dir.write_c("tle.c", "BURN(5000);");
    let line = "run cases ac.c wa.c re.c ce.c tle.c --time-limit 0.2 --format json";
    let report = under(&dir, "-s 16384 -t 20 -f 20000", line).json();
    assert_eq!(column(&report["results"], "verdict"), ["AC", "WA", "RE", "CE", "TLE"]);
}

#[test]
fn doctor_names_the_hard_limits_that_matter() {
    let dir = TestDir::new();
    // With no tools to find, it tries no language.
    let line =
        "-c 'ulimit -t 100 -s 8192 -n 4096; ulimit -Sv 6000000; PATH= exec \"$0\" doctor $1'";
    let doctor = |format: &str| Ran::of(dir.command_of("bash", line).args([JUDGE, format]));
    let names = column(&doctor("--format json").exits(0).json()["limits"], "name");
    assert_eq!(names, ["ulimit -Ht", "ulimit -Hs"]);
    doctor("").exits(0).says("a stack may have only 8 MiB, so deep recursion fails");
}
