//! Test data and checkers that would give wrong verdicts in silence, and the options of checkers.

use serde_json::Value;

use crate::test_dir::{Ran, SUM_C, TestDir, column};

fn warnings(report: &Value) -> String {
    report["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect::<Vec<_>>()
        .join("\n")
}

fn printing(text: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ fputs({text:?}, stdout); }}")
}

#[test]
fn ignore_case_goes_with_lines_tokens_and_float() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", "YES  No\n1.5E3\n");
    dir.write("case.c", printing("yes  nO \n1.5e3")).write("spaces.c", printing("yes no 1.5e3"));
    dir.write("wrong.c", printing("yes  ne\n1.5e3"));
    for (checker, expected) in [
        ("'lines'", "WA WA WA"),
        ("{ kind = 'lines', ignore_case = true }", "AC WA WA"),
        ("{ kind = 'tokens', ignore_case = false }", "WA WA WA"),
        ("{ kind = 'tokens', ignore_case = true }", "AC AC WA"),
        ("{ kind = 'float', ignore_case = true }", "AC AC WA"),
    ] {
        let report =
            dir.manifest(&format!("checker = {checker}")).report("run sum case.c spaces.c wrong.c");
        assert_eq!(column(&report["results"], "verdict").join(" "), expected, "{checker}");
    }
    dir.manifest("checker = { kind = 'lines', ignore_case = true }");
    dir.judge("run sum wrong.c").says("line 1, column 7");
    dir.manifest("checker = { kind = 'exact', ignore_case = true }");
    dir.judge("run sum case.c").exits(2).says("takes no `ignore_case`");
}

#[test]
fn the_idle_limit_ends_a_sleeper_and_no_program_that_works() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", "ok");
    dir.write_c("naps.c", "usleep(1500000); right();").write_c("works.c", "BURN(400); right();");
    dir.judge("run cases naps.c --time-limit 0.1").exits(1).says("was idle");
    dir.judge("run cases naps.c --time-limit 0.1 --idle-limit 60").exits(0);
    dir.manifest("time_limit = '60s'\nidle_limit = '20ms'");
    dir.judge("run sum naps.c").exits(1).says("was idle");
    dir.judge("run sum works.c").exits(0);
    dir.judge("run cases naps.c --idle-limit 20ms").exits(1).says("--idle-limit 0.02s");
    dir.manifest("idle_limit = 0").judge("run sum naps.c").exits(2).says("at least `1ms`");
}

#[test]
fn a_tolerance_that_passes_wrong_integers_or_is_used_up_is_warned_of() {
    for (tolerance, stored, printed, warning) in [
        ("1e-6", "25000000", "25000000", "only integers"),
        ("1e-6", "999999", "999999", ""),
        ("1e-6", "25000000 0.5", "25000000 0.5", ""),
        ("1e-3", "0.3342", "0.333333", "87% of the tolerance"),
        ("1e-3", "0.333", "0.333333", ""),
    ] {
        let dir = TestDir::new();
        dir.write("cases/1.in", "").write("cases/1.out", stored).write("a.c", printing(printed));
        dir.manifest(&format!(
            "reference = 'a.c'\nchecker = {{ kind = 'float', tolerance = {tolerance} }}"
        ));
        // The second time from the cache.
        for _ in 0..2 {
            let said = warnings(&dir.judge("check --format json").exits(0).json());
            assert!(
                said.contains(warning) && said.is_empty() == warning.is_empty(),
                "{stored}: {said}"
            );
        }
        dir.judge("run sum a.c").exits(0).never_says("warning");
    }
}

/// A testlib interactor that passes the input on, and logs the reply for a checker.
fn with_logging_interactor() -> TestDir {
    let dir = TestDir::with_sums();
    let talk = "#include <stdio.h>\nint main(int n, char **v) { long a, b; fscanf(fopen(v[1], \"r\"), \"%ld %ld\", &a, &b);
        printf(\"%ld %ld\\n\", a, b); fflush(stdout); scanf(\"%ld\", &a); fprintf(fopen(v[2], \"w\"), \"%ld\\n\", a); }";
    dir.write("talk.c", talk).write("wrong.c", SUM_C.replace("a + b", "a + b + (a > 2)"));
    dir
}

const INTERACTOR: &str = "interactor = { kind = 'testlib', source = 'talk.c' }";

#[test]
fn a_log_that_nothing_checks_is_refused_or_warned_of() {
    let dir = with_logging_interactor();
    dir.manifest(INTERACTOR).judge("run sum wrong.c").exits(2).says("add the `checker`");
    dir.manifest(&format!("{INTERACTOR}\nchecker = 'tokens'")).judge("run sum wrong.c").exits(1);
    for case in [1, 2, 10] {
        std::fs::remove_file(dir.path(format!("cases/{case}.out"))).unwrap();
    }
    dir.manifest(INTERACTOR)
        .judge("run sum wrong.c")
        .exits(0)
        .says("warning: sum: the interactor writes a log");
}

#[test]
fn stress_gives_an_interactors_checker_the_references_log() {
    let dir = with_logging_interactor();
    let check = "#include <stdio.h>\nint main(int n, char **v) { long a = 0, b = 1; fscanf(fopen(v[2], \"r\"), \"%ld\", &a);
        if (fscanf(fopen(v[3], \"r\"), \"%ld\", &b) != 1) return 3; return a != b; }";
    dir.write("check.c", check);
    dir.write(
        "seed.c",
        "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s 1\\n\", v[1]); }",
    );
    for checker in ["'tokens'", "{ kind = 'testlib', source = 'check.c' }"] {
        dir.manifest(&format!(
            "{INTERACTOR}\nchecker = {checker}\nreference = 'sum.c'\ngenerator = 'seed.c'"
        ));
        dir.judge("stress sum wrong.c --seconds 600").exits(1).says("fails on seed 3");
    }
}

#[test]
fn arguments_that_testlib_would_take_for_a_result_file_are_refused() {
    let dir = TestDir::with_sums();
    dir.write("testlib.h", "").write("check.c", "#include \"testlib.h\"\nint main(void) {}");
    dir.write("own.c", "int main(void) {}");
    for (key, source, args, code) in [
        ("checker", "check.c", "--strict", 2),
        ("checker", "check.c", "--group", 2),
        ("checker", "check.c", "--testset tests --group large", 0),
        ("checker", "own.c", "--strict", 0),
        ("interactor", "check.c", "--group large", 2),
    ] {
        dir.manifest(&format!(
            "{key} = {{ kind = 'testlib', source = '{source}', args = '{args}' }}"
        ));
        let ran = dir.judge("run sum sum.c");
        assert_eq!(ran.exits(code).stderr.contains("result file"), code == 2, "{ran}");
    }
}

fn generating(dir: &TestDir, recipes: &str) {
    let echo =
        "#include <stdio.h>\nint main(int n, char **v) { if (n > 1) printf(\"%s 1\\n\", v[1]); }";
    dir.write("echo.c", echo).write("sum.c", SUM_C);
    dir.manifest(&format!(
        "reference = 'sum.c'\ngenerator = 'echo.c'\n[problems.sum.generate]\n{recipes}"
    ));
}

#[test]
fn a_generator_that_prints_nothing_makes_no_case() {
    let dir = TestDir::new();
    generating(&dir, "1 = ''");
    dir.judge("regen").exits(1).says("printed nothing");
    assert!(!dir.path("cases/1.in").exists());
}

#[test]
fn check_warns_of_a_generated_input_that_was_edited_or_lost_its_line() {
    let dir = TestDir::new();
    generating(&dir, "1 = '1'\n2 = '2'");
    dir.write("cases/by-hand.in", "7 7\n").judge("regen").exits(0);
    dir.judge("check").exits(0).never_says("warning");
    dir.write("cases/1.in", "0 2\n");
    dir.judge("check")
        .exits(0)
        .says("cases/1.in is not what its generator prints")
        .never_says("2.in");

    generating(&dir, "1 = '1'");
    dir.judge("regen").exits(0);
    dir.judge("check")
        .exits(0)
        .says("cases/2.in was generated, but has no line")
        .never_says("1.in");
    dir.write("cases/.generated", dir.read("cases/.generated").replace("2\n", ""));
    dir.judge("check").exits(0).never_says("warning");
}

#[test]
fn regen_clears_the_drafts_of_a_run_that_was_killed() {
    let dir = TestDir::with_sums();
    dir.manifest("reference = 'sum.c'")
        .write("cases/deep/.regen-a1B2c3", "")
        .write("cases/.regen-notes.txt", "");
    dir.judge("regen --check").exits(0);
    assert!(dir.path("cases/deep/.regen-a1B2c3").exists());
    dir.judge("regen").exits(0);
    assert!(
        !dir.path("cases/deep/.regen-a1B2c3").exists()
            && dir.path("cases/.regen-notes.txt").exists()
    );
}

#[test]
fn a_renamed_validator_that_gets_other_arguments_validates_again() {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 2}");
    dir.write("p/data/secret/1.in", "1 2\n").write("p/data/secret/1.ans", "3\n");
    dir.write("p/data/secret/test_group.yaml", "input_validator_args: {strict: [--reject]}");
    dir.write("p/submissions/accepted/sum.c", SUM_C);
    dir.write("p/input_validators/lax.c", "int main(int n, char **v) { return n > 1 ? 43 : 42; }");
    dir.judge("check p").exits(0);
    std::fs::rename(dir.path("p/input_validators/lax.c"), dir.path("p/input_validators/strict.c"))
        .unwrap();
    dir.judge("check p").exits(2).says("is not a valid input");
}

#[test]
fn points_too_large_to_add_up_are_refused() {
    let dir = TestDir::with_sums();
    dir.manifest(
        "groups.a = { points = 1e308, cases = '1' }\ngroups.b = { points = 1e308, cases = '2' }",
    );
    dir.judge("run sum sum.c").exits(2).says("problems.toml:4").says("from 0 up to 1e100");
}

#[test]
fn a_huge_manifest_gets_a_short_message() {
    let dir = TestDir::with_sums();
    let long = "é".repeat(7 << 20);
    for (keys, words) in [
        (format!("title = '{long}' ="), "problems.toml:4"),
        (format!("'{long}' = 1"), "unknown key"),
        (format!("time_limit = '{long}'"), "problems.toml:4"),
        (format!("validator = [{}]]", "1,".repeat(7 << 20)), "keys and values"),
    ] {
        let ran = dir.manifest(&keys).judge("run sum sum.c");
        assert!(ran.stderr.len() < 3000, "{} bytes for `{words}`", ran.stderr.len());
        ran.exits(2).says(words);
    }
}

#[test]
fn an_error_is_json_too_where_json_was_asked_for() {
    let dir = TestDir::with_sums();
    dir.write("a.none", "").write("b.lost", "").write("broken/problems.toml", "[");
    dir.manifest("[languages.lost]\nextensions = ['lost']\nrun = 'no-such-tool {source}'");
    for (line, kind) in [
        ("run sum sum.c --no-such-flag --format json", "usage"),
        ("--format=json frobnicate", "usage"),
        ("run other sum.c --format json", "usage"),
        ("-C broken check --format json", "problem"),
        ("run sum a.none --format json", "submission"),
        ("run sum b.lost --format json", "toolchain"),
    ] {
        let ran = dir.judge(line);
        let json = ran.exits(2).json();
        assert_eq!((&json["version"], &json["error"]["kind"]), (&1.into(), &kind.into()), "{line}");
        let message = json["error"]["message"].as_str().unwrap().lines().next().unwrap();
        assert!(message.len() > 5 && ran.stderr.contains(message), "{ran}");
    }
}

#[test]
fn github_obeys_nothing_that_a_program_prints_under_any_command() {
    let dir = TestDir::with_sums();
    dir.write_c("evil.c", "fputs(\"x\\n::error::x\\n##[error]x\\n\", stderr); return 1;");
    dir.write("seed.c", printing("1 2\n")).write("bad.c", "#error ##[error]x");
    for (reference, line) in [
        ("evil.c", "regen"),
        ("evil.c", "regen --format json"),
        ("evil.c", "stress sum sum.c"),
        ("sum.c", "stress sum evil.c"),
        ("sum.c", "stress sum evil.c --format json"),
        ("sum.c", "run sum evil.c bad.c --junit -"),
        ("sum.c", "run sum evil.c bad.c --csv -"),
        ("sum.c", "run sum evil.c bad.c --html -"),
    ] {
        dir.manifest(&format!("reference = '{reference}'\ngenerator = 'seed.c'"));
        let ran = Ran::of(dir.command(line).env("GITHUB_ACTIONS", "true"));
        ran.says("[error]x");
        for stream in [&ran.stdout, &ran.stderr] {
            let mut resume: Option<String> = None;
            for text in stream.lines().map(str::trim_start) {
                if let Some(token) = &resume {
                    resume = Some(token.clone()).filter(|token| text != token);
                } else if let Some(token) = text.strip_prefix("::stop-commands::") {
                    resume = Some(format!("::{token}::"));
                } else if !text.starts_with("::error file=")
                    && !text.starts_with("::error title=judge::")
                {
                    assert!(
                        !text.starts_with("::error") && !text.contains("##["),
                        "{line}: {text}"
                    );
                }
            }
            assert_eq!(resume, None, "{line}");
        }
    }
}

#[test]
fn programs_share_a_large_input_and_none_can_change_it_for_another() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "x".repeat(3 << 20)).write("cases/1.out", format!("{}", 3 << 20));
    let count = "long n = 0; while (getchar_unlocked() == 'x') n++; printf(\"%ld\", n);";
    let spoil = "int again = open(\"/proc/self/fd/0\", O_RDWR); write(again, \"y\", 1); ftruncate(again, 1);
        fchmod(0, 0); write(0, \"y\", 1); lseek(0, 5, SEEK_SET); fcntl(0, F_SETFL, O_APPEND);";
    dir.write_c("count.c", count).write_c("spoil.c", spoil);
    dir.write_c("inode.c", "struct stat about; fstat(0, &about); printf(\"%lu\", about.st_ino);");
    // A file is known by its times, and so shared, only once they can no longer repeat.
    std::thread::sleep(std::time::Duration::from_secs(3));
    let report = dir.report("run cases count.c spoil.c count.c inode.c ./inode.c -j 1 --no-cache");
    assert_eq!(column(&report["results"], "verdict"), ["AC", "WA", "AC", "WA", "WA"]);
    let [one, other] =
        [3, 4].map(|place| &report["results"][place]["cases"][0]["details"]["output_start"]);
    assert_eq!(one, other);
}
