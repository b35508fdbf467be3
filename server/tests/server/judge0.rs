//! Judge0's routes, by hand and through its own SDK.

use std::io::{Cursor, Write};
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::site::{SUM, Site, eventually, on_both_databases, with_fields, works};

fn zip_of(files: &[(&str, &str)]) -> String {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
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
            if (what == 'n') putchar(0);
            if (what == 'c') for (int count = 9000; count--;) fputs(count ? "汉" : "!!", stderr);
            if (what == 'd') for (volatile char *deep; number--; *deep = 1) deep = __builtin_alloca(1024);
            if (what == 'd') return 0;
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
        (json!({"stdin": "n", "expected_output": "out"}), 3, json!({"stdout": "out\n\0"})),
        (json!({"stdin": "c"}), 3, json!({"stdout": "out\n"})),
        (json!({"stdin": "d 4000"}), 3, json!({})),
        (json!({"stdin": "d 4000", "stack_limit": 2000}), 7, json!({"stack_limit": 2000})),
        (
            json!({"redirect_stderr_to_stdout": true}),
            3,
            json!({"stdout": "errout\n", "stderr": null}),
        ),
        (json!({"number_of_runs": 3, "expected_output": "out"}), 3, json!({"number_of_runs": 3})),
        (json!({"number_of_runs": 3, "expected_output": "in"}), 4, json!({"stdout": "out\n"})),
        (json!({"compiler_options": "--no-such-flag"}), 6, json!({})),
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
        let submission = with_fields(json!({"language_id": "50", "source_code": SOURCE}), &fields);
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
    assert_eq!(server.get("/languages/47").0, 404);
    assert_eq!(server.get("/statuses").1[12], json!({"id": 13, "description": "Internal Error"}));
}

#[test]
fn programs_are_built_and_run_as_judge0_does_it() {
    let site = Site::new();
    let server = site.start("");
    let c = |text: &str| format!("#include <stdio.h>\n#include <stdlib.h>\n{text}");
    let library = zip_of(&[
        ("n.c", "int n(void) { return 42; }"),
        ("other.c", "not C"),
        ("main.c", "not C either"),
        ("__MACOSX/._n.c", "\0"),
    ]);
    let uses_library = c("int n(void); int main() { printf(\"%d\", n()); }");
    let escape = format!("-DN=\"4 + 3\"; touch {}", site.path("escaped").display());
    let prints_n = c("#ifndef N\n#define N 1\n#endif\nint main() { printf(\"%d\", N); }");
    let scripts =
        |files: &[(&str, &str)]| json!({"additional_files": zip_of(files), "stdin": "20 22"});
    for (id, source, fields, status, shown) in [
        (103, &*uses_library, json!({"additional_files": library}), 6, "undefined reference"),
        (
            103,
            &uses_library,
            json!({"additional_files": library, "compiler_options": "n.c"}),
            3,
            "42",
        ),
        (
            48,
            &format!("#include \"n.c\"\n{uses_library}"),
            json!({"additional_files": library}),
            3,
            "42",
        ),
        (50, &prints_n, json!({"compiler_options": "-DN=\"4 + 3\""}), 3, "7"),
        (50, &prints_n, json!({"compiler_options": escape}), 6, "touch"),
        (50, &prints_n, json!({}), 3, "1"),
        (50, &c("int main() { return system(\"echo child\"); }"), json!({}), 3, "child"),
        (
            46,
            "printf '[%s]' \"$@\"",
            json!({"command_line_arguments": "a 'b c' $(d); *"}),
            3,
            "[a][b c][(d)][*]",
        ),
        (71, "print(", json!({}), 11, "SyntaxError"),
        (102, "console.log(", json!({}), 11, "SyntaxError"),
        (
            113,
            "import main; print(main.N, open('main.py').read())",
            json!({"additional_files": zip_of(&[("main.py", "N = 5")])}),
            3,
            "5 N = 5",
        ),
        (
            89,
            "",
            scripts(&[
                ("compile", "gcc -o sum src/a.c"),
                ("run", "./sum > out; cat out"),
                ("src/a.c", SUM),
            ]),
            3,
            "42",
        ),
        (
            89,
            "",
            scripts(&[
                ("run.sh", "echo b >> data; ./show"),
                ("data", "a"),
                ("show", "#!/bin/sh\ncat data"),
            ]),
            3,
            "ab",
        ),
        (89, "", scripts(&[("compile.sh", "echo no way; false"), ("run", "")]), 6, "no way"),
    ] {
        let submission = with_fields(json!({"language_id": id, "source_code": source}), &fields);
        let answer = server.post("/submissions?wait=true", &submission).1;
        let field = match status {
            3 => "stdout",
            6 => "compile_output",
            _ => "stderr",
        };
        assert_eq!(answer["status"]["id"], status, "{submission}: {answer}");
        assert!(answer[field].as_str().unwrap().contains(shown), "{submission}: {answer}");
    }
    assert!(!site.path("escaped").exists());
}

#[test]
fn the_requests_of_its_ide_and_other_clients_are_answered() {
    let site = Site::new();
    let server = site.start("--allow-origin http://ide.test");
    let ide = server.with("Origin", "http://ide.test");
    assert!(ide.get("/languages").1.as_array().unwrap().iter().any(|one| one["id"] == 105));
    assert_eq!(ide.get("/languages/105").1["source_file"], "main.cpp");
    let submission = json!({
        "source_code": STANDARD.encode(SUM),
        "language_id": 105,
        "stdin": STANDARD.encode("20 22"),
        "compiler_options": "-O3 --std=c++17 -Wall -Wextra -Werror -Wfatal-errors -pedantic",
        "command_line_arguments": "",
        "redirect_stderr_to_stdout": true,
    });
    let created = ide.post("/submissions?base64_encoded=true&wait=false", &submission).1;
    let path = format!("/submissions/{}?base64_encoded=true", created["token"].as_str().unwrap());
    let done = eventually("it is done", || {
        Some(ide.get(&path).1).filter(|one| one["status"]["id"].as_u64() > Some(2))
    });
    assert_eq!(done["stdout"], STANDARD.encode("42\n"), "{done}");

    let form = "language_id=46&source_code=echo+%24((6*7))&wait=true&enable_network=False";
    assert_eq!(server.send("POST", "/submissions", form).unwrap().1["stdout"], "42\n");
    let plain = json!({"language_id": 46, "source_code": "true", "own_key": [1]});
    assert_eq!(server.post("/submissions?wait=True", &plain).0, 201);
    let (status, tokens) =
        server.post("/submissions/batch?wait=true", &json!({"submissions": [plain], "a": 1}));
    assert_eq!(status, 201);
    let by_header = server.with("tokens", tokens[0]["token"].as_str().unwrap());
    let shown = by_header.get("/submissions/batch?fields=language_id,started_at").1;
    assert_eq!(shown, json!({"submissions": [{"language_id": 46, "started_at": null}]}));

    assert_eq!(server.send("POST", "/authenticate", "").unwrap().0, 200);
    assert_eq!(server.get("/version").1, "1.13.1");
    assert!(server.get("/workers").1[0]["available"].as_u64() > Some(0));
    assert!(server.get("/system_info").1["CPU(s)"].is_string());
    assert_eq!(server.get("/languages/all").1[0]["is_archived"], false);
}

#[test]
fn a_field_gets_422_only_where_judge0_refuses_it_or_it_cannot_be_honoured() {
    let site = Site::new();
    let server = site.start("--workers 0");
    let submit = |field: &str, value: Value| {
        let mut submission = json!({"language_id": 50, "source_code": SUM});
        submission[field] = value;
        server.post("/submissions", &submission)
    };
    let header = |bytes: usize| json!(zip_of(&[("a.h", &" ".repeat(bytes))]));
    for (field, taken, refused) in [
        ("enable_network", json!(false), json!(true)),
        ("number_of_runs", json!("20"), json!(21)),
        ("cpu_extra_time", json!(1), json!(5.5)),
        ("stack_limit", json!(64_000), json!(-1)),
        ("max_processes_and_or_threads", json!(60), json!(257)),
        ("compiler_options", json!("-O0"), json!("a".repeat(513))),
        ("command_line_arguments", json!("a"), json!("'a")),
        ("language_id", json!(74), json!(47)),
        ("cpu_time_limit", json!(0.5), json!("NaN")),
        ("additional_files", header(1), json!("bm8gemlw")),
        ("additional_files", json!(""), header((16 << 20) + 1)),
    ] {
        assert_eq!(submit(field, taken).0, 201, "{field}");
        let (status, answer) = submit(field, refused);
        assert!(status == 422 && answer[field].is_array(), "{field}: {answer}");
    }
    assert_eq!(submit("language_id", json!(89)).1, json!({"source_code": ["must be blank"]}));
    let (status, answer) = submit("additional_files", zip_of(&[("../up.h", "")]).into());
    assert!(status == 422 && answer.to_string().contains("program's folder"), "{answer}");
}
