//! The server's own routes.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::site::{SUM, Site, on_both_databases, sum_request};

#[test]
fn a_submission_is_stored_judged_counted_and_logged() {
    on_both_databases(|site| {
        let server = site.start("");
        assert_eq!(server.get("/healthz"), (200, json!("ok\n")));
        let token = server.submit(&json!({
            "id": {"any": ["value", 7]}, "language": "c", "checker": "tokens",
            "source": "#include \"add.h\" // private words", "files": {"add.h": SUM},
            "cases": [
                {"input": "20 22", "expected": " 42 "},
                {"input": "1 1\u{0}", "expected": "3", "name": "off by one"},
                {"input": "2 2"},
            ],
        }));
        let result = server.get(&format!("/v1/submissions/{token}?wait=true")).1["result"].take();
        assert_eq!(result["id"], json!({"any": ["value", 7]}));
        assert_eq!(result["verdict"], "WA");
        let seen = |case: &Value| json!([case["name"], case["verdict"], case["stdout"]]);
        assert_eq!(
            result["cases"].as_array().unwrap().iter().map(seen).collect::<Value>(),
            json!([["1", "AC", null], ["off by one", "WA", null], ["3", "AC", "4\n"]])
        );
        let refused = server.judge(&json!({"language": "c", "source": "(", "cases": [{}]}));
        assert_eq!(refused["verdict"], "CE");
        assert!(refused["message"].as_str().unwrap().contains("error"), "{refused}");

        for unknown in ["00000000-0000-4000-8000-000000000000", "nonsense%00"] {
            assert_eq!(server.get(&format!("/v1/submissions/{unknown}")).0, 404);
        }
        assert_eq!(server.get(&format!("/submissions/{token}")).0, 404);
        let languages = server.get("/v1/languages").1;
        assert!(languages.as_array().unwrap().iter().any(|one| one["name"] == "c"), "{languages}");
        let metrics = server.get("/metrics").1;
        for line in ["judge_queued 0\n", "judge_results_total{verdict=\"WA\"} 1\n"] {
            assert!(metrics.as_str().unwrap().contains(line), "{metrics}");
        }
        let log = server.terminate();
        assert!(log.contains(&format!("submission {token} verdict=WA language=\"c\"")), "{log}");
        assert!(!log.contains("private words"), "{log}");
        assert_eq!(site.start("--workers 0").wait_for(&token, "done"), result);
    });
}

#[test]
fn a_request_that_cannot_be_judged_is_refused_with_its_id() {
    let site = Site::new().with_sums();
    let server = site.start("--workers 0");
    for (change, cause) in [
        (json!({"language": "pyton"}), "did you mean `python`?"),
        (json!({"cases": [], "problem": "../testdata/sum"}), "no problem"),
        (json!({"problem": "sum"}), "either `cases` or `problem`"),
        (json!({"time_limit": "soon"}), "is not a time"),
        (json!({"checker": {"kind": "testlib", "source": "check.cpp"}}), "testlib"),
        (json!({"timelimit": 1}), "unknown field `timelimit`"),
        (json!({"files": {"../up.h": ""}}), "program's folder"),
        (json!({"files": {"a/../../up.h": ""}}), "program's folder"),
        (json!({"files": {site.path("up.h").to_str().unwrap(): ""}}), "program's folder"),
    ] {
        let mut request = sum_request();
        request.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        request["id"] = 7.into();
        let (status, answer) = server.post("/v1/submissions", &request);
        assert_eq!((status, &answer["id"]), (422, &json!(7)), "{change}: {answer}");
        assert_eq!(answer["error"]["kind"], "usage");
        assert!(answer["error"]["message"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(server.send("POST", "/v1/submissions", "{").unwrap().0, 422);
    assert_eq!(server.post("/v1/submissions?wiat=true", &sum_request()).0, 422);
    assert!(server.get("/metrics").1.as_str().unwrap().contains("judge_queued 0\n"));
    let mode = site.path("data/judge/server.db").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn a_stored_problem_shows_the_data_of_its_samples_only() {
    let site = Site::new().with_sums();
    let server = site.start("");
    let problems = server.get("/v1/problems").1;
    assert_eq!((&problems[0]["id"], &problems[0]["case_count"]), (&json!("sum"), &json!(2)));
    let right = server.judge(&json!({"language": "c", "source": SUM, "problem": "sum"}));
    assert_eq!((&right["verdict"], &right["score"]), (&json!("AC"), &json!(100.0)));

    // It repeats its input wherever it can.
    for (ending, verdict) in [("0", "WA"), ("a % 100", "RE")] {
        let source = format!(
            "#include <stdio.h>\nint main() {{ int a; scanf(\"%d\", &a); printf(\"%d\", a); \
             fprintf(stderr, \"%d\", a); return {ending}; }}"
        );
        let request =
            json!({"language": "c", "source": source, "problem": "sum", "keep_output": true});
        let result = server.judge(&request);
        let (sample, secret) = (&result["cases"][0], &result["cases"][1]);
        assert_eq!(sample["details"]["input_start"], "20 22", "{result}");
        assert_eq!(sample["stdout"], "20");
        let harmless = json!({
            "name": "#2", "verdict": verdict, "score": 0.0, "hidden": true, "message": "",
            "cpu_ms": 0.0, "wall_ms": 0.0, "memory_kib": 0, "cached": false,
        });
        assert_eq!(secret, &harmless);
        for hidden in ["71717171", "83838383", "testdata", "secret/1"] {
            assert!(!result.to_string().contains(hidden), "{result}");
        }
    }
}

#[test]
fn a_faulty_problem_is_explained_in_the_log_and_not_to_the_client() {
    let site = Site::new().with_sums();
    site.write("problems.toml", "[problems.sum]\nchecker = { kind = 'cms', source = 'check.c' }");
    site.write("check.c", "the setter's secret");
    let server = site.start("");
    let result = server.judge(&json!({"language": "c", "source": SUM, "problem": "sum"}));
    assert_eq!(result["error"]["kind"], "problem", "{result}");
    assert!(!result.to_string().contains("secret"), "{result}");
    assert!(server.terminate().contains("does not compile"));
}

#[test]
fn openapi_describes_routes_that_answer_and_has_every_schema_that_it_names() {
    let site = Site::new();
    let server = site.start("--workers 0");
    let document = server.get("/openapi.json").1;
    let text = document.to_string();
    let references: Vec<&str> = text.split("\"$ref\":\"#").skip(1).collect();
    assert!(references.len() > 20);
    for rest in references {
        let pointer = rest.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
    let request = &document["components"]["schemas"]["Request"];
    assert_eq!(request["required"], json!(["language", "source"]));
    assert!(document["paths"]["/v1/submissions"]["post"].is_object());
    for (path, methods) in document["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let path = path.replace(['{', '}'], "");
            let (status, answer) = server.send(&method.to_uppercase(), &path, "").unwrap();
            assert!(status != 405 && !answer.to_string().contains("no such route"), "{path}");
        }
    }
    assert!(server.get("/nowhere").1.to_string().contains("no such route"));
}

#[test]
fn bad_flags_are_refused_with_the_cause() {
    let site = Site::new();
    site.write("empty", "\n");
    site.write("other.db", "this is no database, though it is long enough to be taken for one");
    for (flags, cause) in [
        ("--sandbox none", "invalid value 'none'"),
        ("--database mysql://u:hunter2@localhost/x", "sqlite:PATH or postgres://"),
        ("--database sqlite:other.db", "not a database"),
        ("--token-file empty", "must hold a token"),
        ("--token-file missing", "cannot read the token file"),
        ("-C missing", "missing"),
        ("worker --workers 0", "--workers above 0"),
    ] {
        let said = site.refusal(&format!("{flags} --listen 127.0.0.1:0"));
        assert!(said.contains(cause) && !said.contains("hunter2"), "{flags}: {said}");
    }
}

#[test]
fn an_id_comes_back_as_it_was_sent() {
    let site = Site::new();
    let server = site.start("");
    for source in [json!(SUM).to_string(), r#""\ud800""#.into()] {
        let request = format!(
            r#"{{"language": "c", "source": {source}, "cases": [{{}}], "id": 1180591620717411303425}}"#
        );
        let answer = server.text("POST", "/v1/submissions?wait=true", &request).unwrap().1;
        assert!(answer.contains(r#"{"id":1180591620717411303425,"#), "{answer}");
    }
}
