//! `grade --person`, alone, on GitHub and under Gradescope's scripts.

use std::os::unix::fs::symlink;

use crate::test_dir::{Ran, SUM_C, TestDir, repository};

const SECRET: &str = "73917391";

/// It is right on the sample, and elsewhere tells its input in each way that it can.
const LEAKING: &str =
    "import sys\nline = input()\nif line == '1 2': print(3)\nelse: print(line); sys.exit(line)";

fn with_secret_case() -> TestDir {
    let dir = TestDir::with_sums();
    dir.write(format!("cases/x{SECRET}.in"), format!("{SECRET} 0\n"));
    dir.write(format!("cases/x{SECRET}.out"), format!("{SECRET}\n"));
    dir.manifest("samples = ['1']\nreference = 'sum.c'");
    dir
}

#[test]
fn no_byte_of_a_secret_case_reaches_the_person() {
    let dir = with_secret_case();
    dir.write("work/main.py", LEAKING);
    let all_that_is_shown = |flags: &str| {
        let mut command =
            dir.command(&format!("grade work --person Ana --gradescope results.json {flags}"));
        let ran = Ran::of(
            command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", dir.path("summary")),
        );
        [ran.stdout, ran.stderr, dir.read("summary"), dir.read("results.json")]
    };
    let shown = all_that_is_shown("");
    assert!(shown[0].contains("secret cases: 2 RE, 3 RE, 4 RE"), "{shown:?}");
    assert!(shown[1].contains("::error file=work/main.py,title=sum"), "{shown:?}");
    assert!(shown[2].contains("25 of 100") && shown[3].contains(r#""score":25"#), "{shown:?}");
    assert!(
        !shown.concat().contains(SECRET)
            && !all_that_is_shown("--format json").concat().contains(SECRET)
    );
    assert!(all_that_is_shown("--reveal all")[0].contains(SECRET));

    // A checker that fails may quote the case, and gives no 0.
    dir.write(
        "check.py",
        "import sys\nprint(open(sys.argv[1]).read(), file=sys.stderr)\nsys.exit(3)",
    );
    let shown = dir
        .write("work/main.py", "print(1)")
        .judge("grade work --person Ana --checker check.py --gradescope results.json");
    shown.exits(3).says("could not be graded").never_says(SECRET);
    assert!(!dir.read("results.json").contains("score"));
    dir.judge("grade work --person Ana --html -").exits(2).says("for the teacher");
}

#[test]
fn the_problems_own_files_in_a_repository_are_no_part_of_the_program() {
    let dir = with_secret_case();
    dir.write(
        "main.py",
        "import glob\nprint(3 if not glob.glob('**/*.out', recursive=True) else 'seen')",
    );
    dir.judge("grade . --person Ana").exits(1).says("25 of 100").never_says(SECRET);
}

#[test]
fn gradescopes_scripts_write_its_results() {
    let (dir, example) = (TestDir::new(), repository().join("examples/classroom"));
    dir.write("source/problems.toml", "[problems.sum]\nsamples = ['1']\n");
    dir.write("source/testdata/sum/1.in", "1 2\n").write("source/testdata/sum/1.out", "3\n");
    dir.write("results/.keep", "");
    for script in ["setup.sh", "run_autograder"] {
        dir.write(format!("source/{script}"), std::fs::read(example.join(script)).unwrap());
    }
    symlink(env!("CARGO_BIN_EXE_judge"), dir.path("source/judge")).unwrap();
    Ran::of(&mut dir.command_of("sh", "source/setup.sh")).exits(0);
    dir.write("run_autograder", dir.read("source/run_autograder"));
    for (text, score, status) in [(SUM_C, 100.0, "passed"), ("int main(void) {}", 0.0, "failed")] {
        dir.write("submission/homework.c", text);
        Ran::of(&mut dir.command_of("sh", "run_autograder")).exits(0);
        let results: serde_json::Value =
            serde_json::from_str(&dir.read("results/results.json")).unwrap();
        assert_eq!(
            (&results["score"], &results["tests"][0]["status"]),
            (&score.into(), &status.into())
        );
    }
}
