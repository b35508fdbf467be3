//! Judge0's routes, by hand and through its own SDK.

use std::io::{Cursor, Write};
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::site::{SUM, Site, on_both_databases, works};

fn zip_of(name: &str, content: &[u8]) -> String {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(content).unwrap();
    STANDARD.encode(zip.finish().unwrap().into_inner())
}

#[test]
fn its_python_sdk_works_unchanged() {
    let python = std::env::var("JUDGE0_SDK_PYTHON").unwrap_or("python3".into());
    if !works(Command::new(&python).args(["-I", "-c", "import judge0"])) {
        return;
    }
    on_both_databases(|site| {
        site.write("token", "the-token");
        let server = site.start("--token-file token");
        let mut script = Command::new(&python);
        script.args(["-I", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/judge0_sdk.py")]);
        let ran = script.args([&server.url, "the-token"]).env("no_proxy", "*").output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    });
}

#[test]
fn each_ending_has_its_status() {
    const SOURCE: &str = r#"
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        int main() {
            int number = 0;
            char what = getchar();
            scanf("%d", &number);
            puts("out");
            fputs("err", stderr);
            if (what == 's') raise(number);
            if (what == 't') for (volatile int spin;; spin = 0);
            if (what == 'o') for (;;) puts("more and more and more and more");
            if (what == 'm') for (;;) *(volatile char *)malloc(4096) = 1;
            return number;
        }"#;
    let site = Site::new();
    let server = site.start("");
    for (fields, status, shown) in [
        (
            json!({}),
            3,
            json!({"stdout": "out\n", "stderr": "err", "message": null, "exit_code": 0}),
        ),
        (json!({"expected_output": "out  \n\n"}), 3, json!({"stdout": "out\n"})),
        (json!({"expected_output": "secret"}), 4, json!({"stdout": "out\n", "message": null})),
        (json!({"expected_output": ""}), 4, json!({})),
        (json!({"stdin": "t", "cpu_time_limit": "0.1"}), 5, json!({"cpu_time_limit": 0.1})),
        (json!({"source_code": "("}), 6, json!({"stdout": null, "time": null})),
        (json!({"stdin": "s 11"}), 7, json!({"exit_signal": 11, "stderr": "err"})),
        (json!({"stdin": "o", "max_file_size": 8}), 8, json!({})),
        (json!({"stdin": "s 8"}), 9, json!({})),
        (json!({"stdin": "s 6"}), 10, json!({})),
        (json!({"stdin": "e 3"}), 11, json!({"exit_code": 3, "exit_signal": null})),
        (json!({"stdin": "s 15"}), 12, json!({"exit_signal": 15})),
        (json!({"stdin": "m", "memory_limit": 8000}), 12, json!({})),
    ] {
        let mut submission = json!({"language_id": "50", "source_code": SOURCE});
        submission.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let (code, answer) = server.post("/submissions/?wait=true&fields=*", &submission);
        assert_eq!((code, &answer["status"]["id"]), (201, &json!(status)), "{fields}: {answer}");
        for (field, value) in shown.as_object().unwrap() {
            assert_eq!(&answer[field], value, "{fields}: {field}");
        }
        assert_eq!(answer["compile_output"].is_string(), status == 6);
        assert_eq!(answer["message"].is_string(), status == 5 || status > 6, "{answer}");
    }
}

#[test]
fn bytes_fields_and_batches_are_as_judge0_has_them() {
    let site = Site::new();
    let server = site.start("");
    let echo =
        "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) putchar(c); }";
    let mut source = STANDARD.encode(echo);
    source.insert(60, '\n');
    let submission = json!({"language_id": 50, "source_code": source, "stdin": "/wD+"});
    let answer = server.post("/submissions?wait=true&base64_encoded=true", &submission).1;
    assert_eq!(answer["stdout"], "/wD+");
    let fields: Vec<&String> = answer.as_object().unwrap().keys().collect();
    assert_eq!(
        fields,
        ["compile_output", "memory", "message", "status", "stderr", "stdout", "time", "token"]
    );
    let token = answer["token"].as_str().unwrap();
    let get = |query: &str| server.get(&format!("/submissions/{token}?{query}"));
    assert_eq!(get("").0, 400);
    assert_eq!(
        get("fields=source_code,status_id"),
        (200, json!({"source_code": echo, "status_id": 3}))
    );
    assert_eq!(get("fields=status,nope"), (400, json!({"error": "invalid fields: [nope]"})));

    let batch =
        json!({"submissions": [{"language_id": 50, "source_code": SUM}, {"language_id": 50}]});
    let (status, answers) = server.post("/submissions/batch", &batch);
    assert!(status == 201 && answers[0]["token"].is_string(), "{answers}");
    assert_eq!(answers[1], json!({"source_code": ["can't be blank"]}));
    let shown =
        server.get(&format!("/submissions/batch?tokens=unknown,{token}&fields=status_id")).1;
    assert_eq!(shown, json!({"submissions": [null, {"status_id": 3}]}));
    assert!(server.get("/languages/50").1["name"].as_str().unwrap().starts_with("C ("));
    assert_eq!(server.get("/languages/49").0, 404);
    assert_eq!(server.get("/statuses").1[12], json!({"id": 13, "description": "Internal Error"}));
}

#[test]
fn a_field_that_is_not_supported_gets_422_unless_it_asks_for_what_happens_anyway() {
    let site = Site::new();
    let server = site.start("--workers 0");
    let submit = |field: &str, value: Value| {
        let mut submission = json!({"language_id": 50, "source_code": SUM});
        submission[field] = value;
        server.post("/submissions", &submission)
    };
    let header = |bytes: usize| json!(zip_of("a.h", &vec![b' '; bytes]));
    for (field, harmless, refused) in [
        ("enable_network", json!(false), json!(true)),
        ("redirect_stderr_to_stdout", json!(null), json!("true")),
        ("number_of_runs", json!("1"), json!(2)),
        ("cpu_extra_time", json!(0), json!(0.5)),
        ("stack_limit", json!(128_000), json!(64_000)),
        ("max_processes_and_or_threads", json!(256), json!(60)),
        ("compiler_options", json!(""), json!("-O0")),
        ("command_line_arguments", json!(""), json!("a")),
        ("language_id", json!(54), json!(46)),
        ("cpu_time_limit", json!(0.5), json!("NaN")),
        ("additional_files", header(1), json!("bm8gemlw")),
        ("additional_files", json!(""), header((16 << 20) + 1)),
    ] {
        assert_eq!(submit(field, harmless).0, 201, "{field}");
        let (status, answer) = submit(field, refused);
        assert!(status == 422 && answer[field].is_array(), "{field}: {answer}");
    }
    assert_eq!(submit("expected", json!("42")).0, 422);
    let (status, answer) = submit("additional_files", zip_of("../up.h", b"").into());
    assert!(status == 422 && answer.to_string().contains("program's folder"), "{answer}");
}
