//! `judge batch`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::test_dir::{PRELUDE, Ran, SUM_C, TestDir};

/// The results, in the order of the lines.
fn batch(dir: &TestDir, lines: &[u8]) -> Vec<Value> {
    dir.write("requests", lines);
    let requests = std::fs::File::open(dir.path("requests")).unwrap();
    let ran = Ran::of(dir.command("batch -j 1").stdin(requests));
    ran.exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn results(dir: &TestDir, requests: &[Value]) -> Vec<Value> {
    let lines: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let results = batch(dir, lines.as_bytes());
    assert_eq!(results.len(), requests.len());
    results
}

/// A right request, but for these fields.
fn sum_with(fields: &Value) -> Value {
    let mut request =
        json!({"language": "c", "source": SUM_C, "cases": [{"input": "20 22", "expected": "42"}]});
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    request
}

fn c(body: &str) -> String {
    format!("{PRELUDE}int main(void) {{\n{body}\n}}\n")
}

#[test]
fn each_field_of_a_request_counts() {
    let dir = TestDir::with_sums();
    dir.manifest("");
    let near = json!([{"input": "20 22", "expected": "42.01"}]);
    let wrong_first = json!([{"input": "1 1", "expected": "3"}, {"input": "1 1", "expected": "2"}]);
    let files =
        json!({"lib/a.h": "int a(void);", "lib/a.c": "int a(void) { return 40; }", "n.txt": "2"});
    let with_files = format!(
        "#include \"lib/a.h\"\n{}",
        c(r#"int n; fscanf(fopen("n.txt", "r"), "%d", &n); printf("%d", a() + n);"#)
    );
    let table = [
        (json!({}), "AC", 1),
        (json!({"cases": near}), "WA", 1),
        (json!({"cases": near, "checker": "float"}), "WA", 1),
        (json!({"cases": near, "checker": {"kind": "float", "tolerance": 0.1}}), "AC", 1),
        (json!({"checker": "exact"}), "WA", 1),
        (json!({"cases": wrong_first}), "WA", 2),
        (json!({"cases": wrong_first, "fail_fast": true}), "WA", 1),
        (json!({"source": with_files, "files": files}), "AC", 1),
        (json!({"source": "("}), "CE", 0),
        (json!({"source": c("for (volatile int i;; i = 0);"), "time_limit": 0.05}), "TLE", 1),
        (json!({"source": c("sleep(4); puts(\"42\");"), "idle_limit": "50ms"}), "TLE", 1),
        (json!({"memory_limit": "16 KiB"}), "MLE", 1),
        (json!({"output_limit": "1 B"}), "OLE", 1),
    ];
    let requests: Vec<Value> = table.iter().map(|(fields, ..)| sum_with(fields)).collect();
    for ((fields, verdict, cases), result) in table.iter().zip(results(&dir, &requests)) {
        assert_eq!(result["verdict"], *verdict, "{fields}: {result}");
        assert_eq!(result["cases"].as_array().unwrap().len(), *cases, "{fields}");
        assert!(!result.to_string().contains(dir.root().to_str().unwrap()), "{result}");
    }

    let stored =
        results(&dir, &[sum_with(&json!({"cases": [], "problem": "sum", "id": [1, "a"]}))]);
    assert_eq!((&stored[0]["id"], &stored[0]["score"]), (&json!([1, "a"]), &json!(100.0)));
}

#[test]
fn a_case_with_no_expected_output_keeps_what_the_program_wrote() {
    let source = c(r#"int n; scanf("%d", &n);
        if (n == 9) for (int i = 0; i < 5 << 20; i++) putchar('x');
        fputs("out\t\xff\n", stdout); fflush(stdout); fputs("err\n", stderr);
        if (n == 6) abort();
        return n == 3 ? 3 : 0;"#);
    let cases = ["0", "3", "6", "9"].map(|input| json!({ "input": input }));
    let request = json!({"language": "c", "source": source, "cases": cases});
    // The second time, a stored result must not stand in.
    for result in results(&TestDir::new(), &[request.clone(), request]) {
        let seen = |place: usize| {
            let fields = ["verdict", "stdout", "stderr", "exit_code", "signal", "stdout_truncated"];
            json!(fields.map(|field| &result["cases"][place][field]))
        };
        assert_eq!(seen(0), json!(["AC", "out\t\u{fffd}\n", "err\n", 0, null, null]));
        assert_eq!(seen(1), json!(["RE", "out\t\u{fffd}\n", "err\n", 3, null, null]));
        assert_eq!(seen(2), json!(["RE", "out\t\u{fffd}\n", "err\n", null, 6, null]));
        assert!(seen(3) == json!(["AC", "x".repeat(4 << 20), "err\n", 0, null, true]));
    }
}

#[test]
fn a_request_that_cannot_be_judged_gives_an_error_and_the_rest_go_on() {
    let dir = TestDir::with_sums();
    dir.write(
        "problems.toml",
        "[problems.empty]\n[problems.outputs]\ncases = 'cases'\noutput_only = true\n\
         [languages.gone]\nextensions = ['gone']\nrun = 'no-such-tool {source}'",
    );
    let table = [
        (json!({"language": "pyton"}), "usage", "did you mean `python`?"),
        (json!({"cases": []}), "usage", "either `cases` or `problem`"),
        (json!({"cases": [], "problem": "."}), "usage", "there is no problem `.`"),
        (json!({"cases": [{}, {"name": "1"}]}), "usage", "two cases are named \"1\""),
        (json!({"cases": [{"output": "1"}]}), "usage", "unknown field `output`"),
        (json!({"files": {"../a.h": ""}}), "usage", "program's folder"),
        (json!({"time_limit": 0}), "usage", "time_limit: a time limit is at least"),
        (json!({"memory_limit": 256}), "usage", "with a unit"),
        (
            json!({"checker": {"kind": "cms", "source": "sum.c"}}),
            "usage",
            "only in a stored problem",
        ),
        (json!({"checker": {"kind": "distribution", "statistic": "sum.c"}}), "usage", "only in"),
        (json!({"checker": {"kind": "lines", "source": "sum.c"}}), "usage", "takes no `source`"),
        (json!({"cases": [], "problem": "empty"}), "problem", "has no cases"),
        (json!({"cases": [], "problem": "outputs"}), "usage", "takes outputs"),
        (json!({"language": "gone"}), "toolchain", "no-such-tool"),
    ];
    let mut requests: Vec<Value> = table.iter().map(|(fields, ..)| sum_with(fields)).collect();
    requests.iter_mut().for_each(|request| request["id"] = 7.into());
    for ((_, kind, words), result) in table.iter().zip(results(&dir, &requests)) {
        assert_eq!(
            (&result["id"], &result["error"]["kind"]),
            (&json!(7), &json!(kind)),
            "{result}"
        );
        assert!(result["error"]["message"].as_str().unwrap().contains(words), "{result}");
    }

    let array = results(&dir, &[json!([sum_with(&json!({}))])]).remove(0);
    assert!(array["id"].is_null() && array.to_string().contains("it is an array"), "{array}");

    let good = sum_with(&json!({})).to_string();
    let lines =
        [b"\xef\xbb\xbf", good.as_bytes(), b"\r\n\r\n{\n\xff\n7\n", good.as_bytes()].concat();
    let verdicts: Value = batch(&dir, &lines).iter().map(|one| one["verdict"].clone()).collect();
    assert_eq!(verdicts, json!(["AC", null, null, null, "AC"]));
}

#[test]
fn it_answers_before_the_end_of_input_and_leaves_no_files_behind() {
    let dir = TestDir::new();
    let mut command = dir.command("batch -j 2");
    let mut judge = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    for id in 0..3 {
        writeln!(judge.stdin.as_ref().unwrap(), "{}", sum_with(&json!({ "id": id }))).unwrap();
        let result: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        assert_eq!((&result["id"], &result["verdict"]), (&json!(id), &json!("AC")));
        let entries = walkdir::WalkDir::new(dir.root().join("tmp")).into_iter().flatten();
        let names: Vec<_> = entries.map(|entry| entry.file_name().display().to_string()).collect();
        assert!(names.iter().any(|name| name.starts_with("judge-")), "{names:?}");
        assert!(!names.iter().any(|name| name.starts_with("kept")), "{names:?}");
    }
    // With no one to read its results it ends, though its input is still open.
    drop(lines);
    let mut input = judge.stdin.take().unwrap();
    writeln!(input, "{{}}").unwrap();
    assert!(judge.wait().unwrap().success());
}

#[test]
fn an_id_comes_back_as_it_was_sent_whatever_else_is_wrong() {
    let dir = TestDir::new();
    let right = sum_with(&json!({})).to_string();
    for id in ["1180591620717411303425", "0.10", r#"{"b": 1e999, "a": "\ud800"}"#] {
        let id_field = format!("\"id\": {id}");
        let lines = [
            right.replacen('{', &format!("{{{id_field}, "), 1).into_bytes(),
            format!(r#"{{"source": "\ud800", "\udc00": 1, {id_field}}}"#).into(),
            [b"{\"source\": \"\xff\", ", id_field.as_bytes(), b"}"].concat(),
            format!("{{{id_field}, \"source\": \"cut off").into(),
        ];
        dir.write("requests", lines.join(&b'\n'));
        let ran =
            Ran::of(dir.command("batch").stdin(std::fs::File::open(dir.path("requests")).unwrap()));
        let has_id = |line: &&str| line.starts_with(&format!("{{\"id\":{id},"));
        assert_eq!(ran.stdout.lines().filter(has_id).count(), lines.len(), "{ran}");
    }
}

#[test]
fn packages_below_a_folder_are_problems_by_their_folders_names() {
    let dir = TestDir::with_sums();
    dir.write("contest/day1/add/problem.yaml", "name: Sums");
    dir.write("contest/day1/add/submissions/accepted/sum.c", SUM_C);
    dir.write("contest/day1/add/data/secret/1.in", "20 22\n");
    dir.write("contest/day1/add/data/secret/1.ans", "42\n");
    dir.write("requests", json!({"language": "c", "source": SUM_C, "problem": "add"}).to_string());
    let requests = std::fs::File::open(dir.path("requests")).unwrap();
    let ran = Ran::of(dir.command("batch --problems contest").stdin(requests));
    let result: Value = serde_json::from_str(&ran.exits(0).stdout).unwrap();
    // The limit is derived from the accepted submission.
    assert_eq!((&result["verdict"], &result["time_limit_ms"]), (&json!("AC"), &json!(1000.0)));
}
