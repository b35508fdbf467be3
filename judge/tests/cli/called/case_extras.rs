use super::*;

const COUNT: &str = "import sys
if len(sys.argv) != 2:
    print('usage: count FILE')
    sys.exit(1)
print(len(open(sys.argv[1]).read().split()))
";

#[test]
fn a_case_may_have_arguments_an_exit_code_and_files() {
    let dir = TestDir::new();
    dir.write("count.py", COUNT)
        .write("quiet.py", COUNT.replace("exit(1)", "exit(0)"))
        .write("shared.txt", "a b c");
    for (name, text) in [
        ("1.argv", "\u{feff}'my words.in'\r\n"),
        ("1.files/my words.in", "a b"),
        ("1.out", "2\n"),
        ("2.exit", "1\r\n"),
        ("2.out", "usage: count FILE\n"),
        ("3.argv", "shared.txt"),
        ("3.out", "3\n"),
    ] {
        dir.write(format!("cases/{name}"), text).write(format!("cases/{}.in", &name[..1]), "");
    }
    dir.manifest("files = ['shared.txt']\nreference = 'count.py'");
    dir.judge("check").exits(0).says("3/3").never_says("warning");
    dir.judge("regen --check").exits(0);
    dir.judge("run sum quiet.py").exits(1).says("WA   2  ended with exit code 0; expected 1");
    dir.write("shared.txt", "a").judge("check").exits(1);
    dir.write("cases/2.exit", "one").judge("check").exits(2).says("2.exit must hold an exit code");
    dir.write("cases/2.exit", "1")
        .write("cases/4.argv", "")
        .judge("check")
        .exits(2)
        .says("belongs to no case");
}

#[test]
fn a_request_takes_them_too_and_flags_and_debug() {
    let python = |source: &str, case: Value| json!({"language": "python", "source": source, "cases": [case]});
    let c = |key: &str, value: Value| {
        let source = "#include <stdio.h>\n#ifndef N\n#define N 2147483647\n#endif\nint main(int count, char **_) { printf(\"%d\", N + count); }";
        json!({"language": "c", "source": source, "cases": [{"expected": "2"}], key: value})
    };
    expect(vec![
        (python(COUNT, json!({"exit_code": 1, "expected": "usage: count FILE"})), "AC", ""),
        (
            python(COUNT, json!({"exit_code": 2})),
            "RE",
            "ended with exit code 1; expected exit code 2",
        ),
        (
            python(
                "import sys\nprint(sys.argv[1:])",
                json!({"argv": ["a b", "$x"], "expected": "['a b', '$x']"}),
            ),
            "AC",
            "",
        ),
        (python("", json!({"args": [1]})), "usage", "need the request's `function`"),
        (c("flags", json!("-DN=1")), "AC", ""),
        (c("debug", json!(true)), "RE", "overflow"),
    ]);
}

#[test]
fn numbers_regex_and_token_lines_pass_over_what_does_not_matter() {
    let checked = |checker: Value, printed: &str, expected: &str| {
        let source = format!("print({})", json!(printed));
        json!({"language": "python", "source": source, "checker": checker, "cases": [{"expected": expected}]})
    };
    let within = |kind: &str, tolerance: f64| json!({"kind": kind, "tolerance": tolerance});
    expect(vec![
        (checked(json!("numbers"), "Celsius: That is -40.0 F.", "-40"), "AC", ""),
        (
            checked(json!("numbers"), "It is 40", "-40"),
            "WA",
            "number 1 of the output: expected -40, found 40",
        ),
        (checked(json!("numbers"), "1 or 2", "1"), "WA", "expected no more, found 2"),
        (checked(within("numbers", 0.01), "about 3.14", "3.14159"), "AC", ""),
        (
            checked(json!("regex"), "Name: Hello, Zoë!\nBye", "Hello, \\w+!$\r\n\r\n(?i)^bye\r\n"),
            "AC",
            "",
        ),
        (checked(json!("regex"), "b a", "a\nb"), "WA", "nothing in the output matches `b` after"),
        (checked(json!("regex"), "", "a("), "usage", "line 1 of the expected output"),
        (checked(within("token-lines", 0.0), "1.50 2\n3", "1.5 2.0\n3"), "AC", ""),
        (checked(within("token-lines", 0.0), "0.10000000000000001", "0.1"), "WA", ""),
        (checked(within("token-lines", 0.1), "1.5\n2 3", "1.5 2\n3"), "WA", ""),
    ]);
}

#[test]
fn regen_never_replaces_a_pattern() {
    let dir = TestDir::with_sums();
    dir.manifest("reference = 'sum.c'\nchecker = 'regex'").write("cases/1.out", "^[4-9]$\n");
    dir.judge("regen").exits(1).says("nothing in the output matches");
    assert_eq!(dir.read("cases/1.out"), "^[4-9]$\n");
}

#[test]
fn a_case_of_a_bare_folder_with_no_expected_output_is_shown_and_earns_nothing() {
    let dir = TestDir::with_sums();
    dir.write("cases/3.in", "100 23\n").write("cases/2.out", "0\n");
    dir.judge("run cases sum.c")
        .exits(1)
        .says("2/3")
        .says("3  not checked")
        .says("| 123")
        .says("1 case not checked");
    let result = dir.result("run cases sum.c");
    assert_eq!(
        (&result["score"], &result["cases"][2]["unchecked"]),
        (&json!(66.666667), &json!(true))
    );
    dir.write("class/ana.c", "").judge("grade class cases").exits(2).says("no expected output");
}
