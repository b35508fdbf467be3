//! How a package's programs are built and started: languages, scripts, and their own files.

use super::{NEW, package, program, surprises, verdicts};
use crate::test_dir::{Ran, SUM_C, TestDir, column, has};

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

/// With only these tools on the PATH, and those in the test's own bin/.
fn with_tools(dir: &TestDir, tools: &[&str], line: &str) -> Ran {
    std::fs::create_dir_all(dir.path("bin")).unwrap();
    for tool in tools {
        _ = std::os::unix::fs::symlink(format!("/usr/bin/{tool}"), dir.path(format!("bin/{tool}")));
    }
    Ran::of(dir.command(line).env("PATH", dir.path("bin")))
}

#[test]
fn python_is_pypy_and_cpp_is_of_2023() {
    if !has("pypy3") || !has("python3") || !has("g++") {
        return;
    }
    let dir = package("");
    let newer = "static_assert(__cplusplus > 202002L);\nextern \"C\" int puts(const char *);\nint main() { puts(\"3\"); }";
    dir.write("a.cpp", newer).judge("run p a.cpp --case sample").exits(0);
    dir.write("a.py", SUM_PY);
    assert_eq!(dir.result("run p a.py")["language"], "pypy");
    with_tools(&dir, &["python3"], "run p a.py").exits(0).says("`.py` runs on CPython");
    dir.write("problems.toml", "version = 1\n[languages.python]\nextensions = ['py']");
    assert_eq!(dir.result("run p a.py")["language"], "python");
}

#[test]
fn a_submission_whose_compiler_is_broken_is_skipped_with_a_warning() {
    let dir = package("");
    dir.write("p/submissions/wrong_answer/a.rs", "fn main() {}")
        .write("bin/rustc", "#!/bin/sh\nexit 1");
    let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(dir.path("bin/rustc"), runnable).unwrap();
    let ran = with_tools(&dir, &["gcc"], "check p");
    ran.exits(0).says("a solution is not run").says("wrong_answer/a.rs").says("`rustc` failed");
}

#[test]
fn a_declared_language_and_entry_point_are_used() {
    if !has("python3") {
        return;
    }
    let dir = package(NEW);
    let write = |name: &str, text: &str| _ = dir.write(format!("p/submissions/{name}"), text);
    write("accepted/two/main.py", "print(0)");
    write("accepted/two/other.py", SUM_PY);
    write("accepted/wrong.py", "print(41)");
    write("accepted/shell.sh", "read a b; expr $a + $b");
    write(
        "submissions.yaml",
        "accepted/two: {entrypoint: other.py}\naccepted/wrong.py: {language: python3numpy}",
    );
    assert_eq!(surprises(&dir), ["accepted/wrong.py"]);
    dir.judge("check p").exits(1).says("3 of 4");
    write("submissions.yaml", "accepted/two: {entrypoint: absent.py}");
    dir.judge("check p").exits(2).says("no file for its entry point `absent.py`");
    write("submissions.yaml", "accepted: {language: cobol}");
    dir.judge("check p").exits(2).says("none can be run here").says("no language `cobol`");
}

#[test]
fn build_and_run_scripts_work_in_the_sandbox() {
    let dir = package(NEW);
    let secret = dir.path("p/data/secret/1.ans");
    let build = format!("#!/bin/sh\n! cat {} && cc -o same same.c\n", secret.display());
    dir.write("p/output_validator/build", build);
    dir.write("p/output_validator/same.c", program("return a == atoi(argv[1]) ? 42 : 43;"));
    dir.write("p/output_validator/run", "#!/bin/sh\n./same \"$(cat \"$2\")\"\n");
    dir.write(
        "p/input_validators/made/build",
        "echo 'read a b; exit $((a < 99 ? 42 : 43))' > run; chmod +x run",
    );
    dir.judge("check p").exits(0).never_says("warning");
    dir.write("three.c", program("puts(\"3\");"));
    assert_eq!(verdicts(&dir, "run p three.c"), ["AC", "WA"]);
    dir.write("p/data/secret/1.in", "99 1").judge("check p").exits(2).says("not a valid input");
    dir.write("p/output_validator/same.c", "oops").judge("run p sum.c").exits(2).says("oops");
}

#[test]
fn a_programs_own_files_are_in_its_working_folder() {
    let dir = package(NEW);
    let read = "long n = 0; fscanf(fopen(\"more/n.txt\", \"r\"), \"%ld\", &n);";
    for (folder, ending) in [
        ("submissions/accepted/table", "printf(\"%ld\", a + b + n - 42);"),
        ("input_validators/v", "return n;"),
        ("output_validator", "return a == 3 || a == n ? n : 43;"),
    ] {
        dir.write(format!("p/{folder}/main.c"), program(&format!("{read} {ending}")));
        dir.write(format!("p/{folder}/more/n.txt"), "42").write(format!("p/{folder}/plot.py"), "");
    }
    dir.judge("check p").exits(0).says("2 of 2");
}

#[test]
fn a_grammar_is_checked_by_its_tool_or_says_how_to_get_that() {
    let dir = package("");
    dir.write("p/input_validators/format.ctd", "1 2\n").write("p/input_validators/format.viva", "");
    dir.write("p/data/testdata.yaml", "input_validator_flags: not for a grammar");
    let check = || with_tools(&dir, &["gcc"], "check p");
    check().exits(0).says("pip install checktestdata").says("viva.jar");
    // Stands in for the tool: an input is valid if it equals the grammar.
    let tool = "#!/bin/sh\n[ $# = 1 ] && exec cmp - \"$1\"\n";
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(dir.write("bin/checktestdata", tool).path("bin/checktestdata"), mode)
        .unwrap();
    check().exits(2).says("secret/1.in is not a valid input").never_says("sample/1.in");
}

#[test]
fn a_validator_has_its_validation_time_and_both_ends_of_its_message_are_shown() {
    let dir = package(&format!("{NEW}limits: {{validation_time: 0.1}}"));
    dir.write(
        "p/output_validator/v.c",
        program("while (clock() < CLOCKS_PER_SEC / 2); return 42;"),
    );
    dir.judge("run p sum.c").exits(3).says("the checker used more than the limit of 100 ms");
    let log = r#"FILE *f = fopen("feedback/judgemessage.txt", "w");
        for (a = 0; a < 2000; a++) fprintf(f, "step %ld of a long and very full account\n", a);
        fputs("the reason", f); return 43;"#;
    dir.write("p/output_validator/v.c", program(log)).write("p/problem.yaml", NEW);
    dir.judge("run p sum.c").exits(1).says("step 1 of").says("the reason").never_says("step 500 ");
}

#[test]
fn expected_results_in_a_source_are_held_to() {
    let dir = package("");
    for (name, tag) in [
        ("accepted/tagged.c", "TIMELIMIT"),
        ("mixed/either.c", "CORRECT, wrong_answer"),
        ("mixed/no.c", "RUN-ERROR"),
    ] {
        dir.write(
            format!("p/submissions/{name}"),
            format!("/* @EXPECTED_RESULTS@: {tag} */\n{SUM_C}"),
        );
    }
    dir.write("p/submissions/mixed/broken.c", "@EXPECTED_RESULTS@: COMPILER-ERROR");
    assert_eq!(surprises(&dir), ["mixed/no.c"]);
    let report = dir.report("check p");
    assert_eq!(column(&report["results"], "verdict"), ["AC", "AC", "CE", "AC", "AC"]);
    assert!(report["warnings"].to_string().contains("tagged.c is ignored"));
}
