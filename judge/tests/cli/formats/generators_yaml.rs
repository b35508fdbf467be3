//! BAPCtools' generators/generators.yaml.

use super::*;

const LISTING: &str = "p/generators/generators.yaml";
const CASES: &str = "solution: /submissions/accepted/sum.py
data:
  sample:
    data:
      - typed: {in: 1 2}
  secret:
    data:
      - small:
          data:
            - seeded: echo.py {seed} 1
            - counted: {generate: 'echo.py {count} 5', count: 2}
            - copied: {copy: manual/a}
      - all:
          include: [small]
          data:
            - own_answer: files.py {name}
";

fn package() -> TestDir {
    holding(&files([
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 3}\n"),
        ("generators/generators.yaml", CASES),
        ("generators/echo.py", ECHO_ARGUMENTS),
        (
            "generators/files.py",
            "import sys\nfor ending, text in ('in', '2 2'), ('ans', ' 4'):\n  print(text, file=open(f'{sys.argv[1]}.{ending}', 'w'))",
        ),
        ("generators/manual/a.in", "30 4\n"),
        ("submissions/accepted/sum.py", SUM),
        ("submissions/wrong_answer/small.py", SMALL),
    ]))
}

/// The names and the bytes are those that `bt generate` gives.
#[test]
fn regen_writes_each_kind_of_case_and_check_fails_on_one_that_is_missing_or_stale() {
    let dir = package();
    dir.judge("regen p --check").exits(1).says("missing  p/data/secret/1-small/2-seeded.in");
    assert!(!dir.path("p/data").exists());
    dir.judge("regen p").exits(0);
    for (name, input, answer) in [
        ("sample/1-typed", "1 2\n", "3\n"),
        ("secret/1-small/2-seeded", "1868354790 1\n", "1868354791\n"),
        ("secret/1-small/3-counted-1", "1 5\n", "6\n"),
        ("secret/1-small/4-counted-2", "2 5\n", "7\n"),
        ("secret/1-small/5-copied", "30 4\n", "34\n"),
        ("secret/2-all/5-copied", "30 4\n", "34\n"),
        ("secret/2-all/6-own_answer", "2 2\n", " 4\n"),
    ] {
        let read = |ending| dir.read(format!("p/data/{name}.{ending}"));
        assert_eq!([read("in"), read("ans")], [input, answer], "{name}");
    }
    assert!(dir.path("p/data/secret/2-all/5-copied.in").is_symlink());
    dir.judge("regen p --check").exits(0).says("10 cases up to date");

    dir.write("p/data/secret/1-small/3-counted-1.ans", "5\n");
    dir.judge("regen p --check").exits(1).says("stale").says("3-counted-1.ans");
    // Renumbered, the old files go. One that the judge did not make stays.
    dir.write(LISTING, CASES.replace("            - seeded: echo.py {seed} 1\n", ""));
    dir.write("p/data/secret/mine.in", "8 9\n").judge("regen p").says("mine.in");
    assert!(!dir.path("p/data/secret/1-small/2-seeded.in").exists());
    assert_eq!(dir.read("p/data/secret/1-small/2-counted-1.ans"), "6\n");
    assert_eq!(dir.read("p/data/secret/mine.in"), "8 9\n");
}

#[test]
fn check_and_run_make_what_is_missing_in_the_cache() {
    let (dir, expected) = (package(), ["AC", "WA", "AC", "AC", "WA", "WA", "AC", "AC", "WA", "AC"]);
    let before = contents(&dir);
    dir.judge("check p").exits(0);
    for target in ["p", "p.zip"] {
        assert_eq!(verdicts(&dir, &format!("run {target} small.py")), expected);
    }
    assert_eq!(contents(&dir), before);
}

#[test]
fn only_what_an_edit_affects_is_made_again() {
    let dir = package();
    // Were it run again, it would give another input.
    dir.write("p/generators/clock.py", "import time\nprint(time.time_ns(), 0)");
    let listing = "data:\n  secret:\n    data:\n      a: clock.py\n      b: echo.py 1 2\n";
    dir.write("zero.py", "print(0)").write(LISTING, listing);
    let message = |case: usize| dir.result("run p zero.py")["cases"][case]["message"].to_string();
    let first = message(0);
    dir.write(LISTING, listing.replace("1 2", "5 2"));
    assert_eq!(message(0), first);
    assert!(message(1).contains("'7'"));
    dir.write("p/generators/clock.py", "import time\nprint(time.time_ns(), 1)");
    assert_ne!(message(0), first);
}

#[test]
fn a_generator_that_fails_is_tried_with_the_next_seeds() {
    let dir = package();
    dir.write("p/generators/fussy.py", "import sys\nassert int(sys.argv[1]) % 4 == 3\nprint(1, 1)");
    let case = "data:\n  secret:\n    data:\n      a: fussy.py {seed}\n";
    dir.write(LISTING, case).judge("regen p").exits(1).says("case secret/a");
    dir.write(LISTING, format!("retries: 4\n{case}")).judge("regen p").exits(0);
}

#[test]
fn answer_validators_run_on_what_is_made() {
    let dir = package();
    let validator = "import sys\nsys.exit(43 if input() == '34' else 42)";
    dir.write("p/answer_validators/small.py", validator);
    for command in ["regen p", "check p"] {
        dir.judge(command).exits(2).says("5-copied.ans is not a valid answer");
    }
    assert!(!dir.path("p/data").exists());
}

#[test]
fn bad_input_is_named_and_changes_no_file() {
    let dir = package();
    dir.judge("regen p").exits(0);
    dir.write("p/generators/fails.py", "exit('no such size')");
    dir.write("p/generators/clock.py", "import time\nprint(int(time.time()), 0)");
    dir.write("p/generators/hangs.py", "while True: pass");
    dir.write("p/problem.yaml", dir.read("p/problem.yaml").replace("3}", "3, generator_time: 1}"));
    for (old, new, code, words) in [
        ("echo.py {seed} 1", "fails.py", 1, ["secret/1-small/2-seeded", "no such size"]),
        ("echo.py {seed} 1", "clock.py", 1, ["secret/1-small/2-seeded", "is not repeatable"]),
        ("echo.py {seed} 1", "hangs.py", 1, ["secret/1-small/2-seeded", "hangs.py"]),
        ("echo.py {seed} 1", "none.py", 2, ["secret/1-small/2-seeded", "no such file"]),
        ("[small]", "[all]", 2, ["generators.yaml:14", "circle"]),
        ("manual/a", "../../../../etc/hosts", 2, ["5-copied", "leads out"]),
        ("count: 2", "cuont: 2", 2, ["generators.yaml:11", "unknown key `cuont`"]),
        ("{in: 1 2}", "{in: 12}", 2, ["generators.yaml:5", "in quotes"]),
    ] {
        dir.write(LISTING, CASES.replace(old, new).replace("1 2", "2 1"));
        let before = contents(&dir);
        dir.judge("regen p").exits(code).says(words[0]).says(words[1]);
        assert_eq!(contents(&dir), before, "{new}");
    }
}

#[test]
fn a_generator_that_is_a_folder_runs_under_that_name() {
    let dir = package();
    dir.write("p/generators/7/gen.py", "import sys\nprint(sys.argv[0].split('/')[-2], 1)");
    dir.write(LISTING, "data:\n  secret:\n    data:\n      a: '7'\n").judge("regen p").exits(0);
    assert_eq!(dir.read("p/data/secret/a.in"), "7 1\n");
}
