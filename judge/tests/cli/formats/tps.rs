use super::*;

const GRADER: &str = "#include <cstdio>
#include \"sum.h\"
int main() { int a, b; scanf(\"secret %d %d\", &a, &b); printf(\"%d\\n\", sum(a, b)); }
";
const RIGHT: &str = "#ifdef EVAL\nint sum(int a, int b) { return a + b; }\n#endif\n";
const WRONG: &str = "int sum(int a, int b) { return a < 10 ? a + b : 0; }\n";

#[test]
fn an_export_has_graders_subtasks_and_verdicts() {
    let settings = r#"{"code": "sum", "name": "Sum", "time_limit": 3.0, "memory_limit": 134217728,
        "task_type": "Batch", "task_type_params": "{}"}"#;
    let files = files([
        ("problem.json", settings),
        ("graders/grader.cpp", GRADER),
        ("graders/sum.h", "int sum(int a, int b);"),
        ("tests/1-01.in", "secret 1 2\n"),
        ("tests/1-01.out", "3\n"),
        ("tests/2-01.in", "secret 30 4\n"),
        ("tests/2-01.out", "34\n"),
        ("subtasks/01-small.json", r#"{"score": 40, "testcases": ["1-01"]}"#),
        ("subtasks/02-full.json", r#"{"score": 60, "testcases": ["1-01", "2-01"]}"#),
        ("solutions/model_solution/right.cpp", RIGHT),
        ("solutions/incorrect/wrong.cpp", WRONG),
    ]);
    assert_eq!(scores(&holding(&files), "check p.zip"), [100.0, 40.0]);
    refuses(
        &files,
        &[
            ("problem.json", "Batch", "TwoSteps", "`TwoSteps` is not supported"),
            ("problem.json", "\"{}\"}", "", "p/problem.json: EOF"),
            ("problem.json", "\"task_type\"", "\"kind\"", "not of TPS"),
            ("subtasks/01-small.json", "1-01", "1-02", "no tests/1-02.in"),
        ],
    );
}

#[test]
fn a_working_folder_lists_makes_and_validates_its_tests() {
    let settings = r#"{"name": "sum", "type": "Batch", "time_limit": 3, "memory_limit": 128, "has_checker": false}"#;
    let subtasks = r#"{"subtask_sensitive_validators": ["valid.py {subtask}"],
        "subtasks": {"full": {"index": 1, "score": 60}, "small": {"index": 0, "score": 40}}}"#;
    let solutions = r#"{"right.cpp": {"verdict": "model_solution"},
        "wrong.cpp": {"verdict": "incorrect", "except": {"small": "correct"}}}"#;
    let data = "print('@subtask small\\nmanual a.in\\n@subtask full\\n@include small\\ngen 30')";
    let dir = holding(&files([
        ("problem.json", settings),
        ("subtasks.json", subtasks),
        ("solutions.json", solutions),
        ("gen/data.py", data),
        ("gen/input.header", "secret\n"),
        ("gen/manual/a.in", "1 2\n"),
        (
            "gen/gen.cpp",
            "#include <cstdio>\nint main(int, char **v) { printf(\"%s 4\\n\", v[1]); }",
        ),
        (
            "validator/valid.py",
            "import sys\nassert int(sys.stdin.read().split()[1]) < 10 or sys.argv[1] == 'full'",
        ),
        ("grader/cpp/grader.cpp", GRADER),
        ("grader/cpp/sum.h", "int sum(int a, int b);"),
        ("solution/right.cpp", RIGHT),
        ("solution/wrong.cpp", WRONG),
    ]));
    assert_eq!(scores(&dir, "check p"), [100.0, 40.0]);
    assert_eq!(verdicts(&dir, "run p p/solution/wrong.cpp --case 1-01"), ["WA"]);
    dir.write("class/ana.cpp", WRONG).judge("grade class p").says("most failed: 1-01 (1 of 1)");
    // Alone, and as one of a contest.
    for target in ["p", "."] {
        assert_eq!(verdicts(&dir, &format!("check {target} --case 1-01")), ["AC"]);
        dir.judge(&format!("check {target} --case 7")).exits(2).says("have names like `0-01`");
    }
    for (word, code) in [("time_limit", 1), ("wrong", 2), ("protocol_violation", 0)] {
        dir.write("p/solutions.json", solutions.replace("incorrect", word));
        dir.judge("check p").exits(code);
    }
    dir.write("p/gen/manual/a.in", "11 2\n").judge("check p").exits(2).says("for group small");

    // A clone without its submodule.
    dir.write("p/gen/gen.cpp", "#include \"testlib.h\"\n");
    std::os::unix::fs::symlink("../../tps/testlib.h", dir.path("p/gen/testlib.h")).unwrap();
    let cause = "testlib.h beside it is a link to ../../tps/testlib.h, which does not exist";
    dir.judge("check p").exits(2).says(cause);
    dir.write("p/gen/gen.cpp", "no C++").judge("check p").exits(2).never_says("is a link");
    dir.write("p/gen/data.py", "exit(3)").judge("check .").exits(2).says("p is not checked");
}

#[test]
fn a_checker_rules_on_what_a_manager_prints() {
    let settings = r#"{"code": "sum", "time_limit": 3, "memory_limit": 134217728, "task_type": "Communication"}"#;
    let manager = "import sys
with open(sys.argv[2], 'w') as asked: print(input(), file=asked)
print('said', open(sys.argv[1]).readline())
";
    let checker = "import sys\nprint(int(open(sys.argv[2]).read() == open(sys.argv[3]).read()))";
    let dir = holding(&files([
        ("problem.json", settings),
        ("graders/manager.py", manager),
        ("checker/checker.py", checker),
        ("tests/1.in", "1 2\n"),
        ("tests/2.in", "30 4\n"),
        ("solutions/model_solution/sum.py", SUM),
    ]));
    assert_eq!(verdicts(&dir, "run p small.py"), ["AC", "WA"]);
}

/// A working folder of this type, with the tests `1 2` and `30 4` in a subtask each.
fn working(kind: &str, more: &[(&str, &str)]) -> TestDir {
    let settings = format!(
        r#"{{"name": "sum", {kind}, "time_limit": 3, "memory_limit": 128, "has_checker": false}}"#
    );
    let subtasks =
        r#"{"subtasks": {"a": {"index": 0, "score": 40}, "b": {"index": 1, "score": 60}}}"#;
    let dir = holding(&files([
        ("problem.json", &settings),
        ("subtasks.json", subtasks),
        ("solutions.json", r#"{"sum.py": {"verdict": "model_solution"}}"#),
        ("solution/sum.py", SUM),
        ("gen/data", "@subtask a\nmanual a.in\n@subtask b\ncopy ../public/b.in\n"),
        ("gen/manual/a.in", "1 2\n"),
        ("public/b.in", "30 4\n"),
    ]));
    more.iter().for_each(|(name, text)| _ = dir.write(format!("p/{name}"), text));
    dir
}

#[test]
fn tests_may_be_copied_and_those_of_an_output_only_task_are_numbered_through() {
    let dir = working(r#""type": "Batch", "has_grader": false"#, &[]);
    assert_eq!(score(&dir, "run p small.py"), 40.0);
    let dir = working(r#""type": "OutputOnly""#, &[]);
    dir.write("outs/01.out", "3\n").write("outs/02.out", "34\n");
    assert_eq!(score(&dir, "run p outs"), 100.0);
}

#[test]
fn a_grader_that_opens_its_arguments_gets_fifos() {
    let manager = "import sys\na, b = map(int, input().split())
asked, said = open(sys.argv[2], 'w'), open(sys.argv[1])
print(a, b, file=asked, flush=True)\nprint(int(int(said.readline()) == a + b))";
    let grader = r#"#include <cstdio>
        int sum(int, int);
        int main(int, char **v) { FILE *in = fopen(v[1], "r"), *out = fopen(v[2], "a");
            int a, b; fscanf(in, "%d %d", &a, &b); fprintf(out, "%d\n", sum(a, b)); }"#;
    let dir = working(
        r#""type": "Communication""#,
        &[
            ("grader/manager.py", manager),
            ("grader/cpp/grader.cpp", grader),
            ("solutions.json", r#"{"right.cpp": {"verdict": "model_solution"}}"#),
            ("solution/right.cpp", RIGHT),
        ],
    );
    assert_eq!(scores(&dir, "check p"), [100.0]);
}

#[test]
fn an_export_of_the_second_protocol_opens() {
    let settings = r#"{"protocol_version": 2, "code": "sum", "time_limit": 3, "memory_limit": 134217728,
        "task_type": "Batch", "task_type_params": ["alone", ["", ""], "diff"]}"#;
    let export =
        files([("problem.json", settings), ("tests/1.in", "1 2\n"), ("tests/1.out", "3\n")]);
    assert_eq!(score(&holding(&export), "run p sum.py"), 100.0);
}
