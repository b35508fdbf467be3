//! SandboxFusion's routes, with requests of the shape that verl sends.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::site::{Client, SUM, Site, eventually, on_both_databases, with_fields};

fn call(language: &str, code: &str) -> Value {
    json!({
        "compile_timeout": 10, "run_timeout": 10, "code": code, "stdin": "20 22",
        "memory_limit_MB": 1024, "language": language, "files": {}, "fetch_files": [],
    })
}

fn run(server: &Client, call: &Value) -> Value {
    let (status, answer) = server.post("/run_code", call);
    assert_eq!(status, 200, "{call}: {answer}");
    answer
}

#[test]
fn each_ending_is_told_as_sandbox_fusion_tells_it() {
    let site = Site::new();
    site.write("problems.toml", "[languages.python]\nextra_time = '600s'");
    let server = site.start("");
    assert_eq!(server.get("/v1/ping"), (200, json!("pong")));
    let python = |code: &str, fields: Value| with_fields(call("python", code), &fields);
    let asserts = "class Main { public static void main(String[] a) { assert false; } }";
    let junit = "class Sums { @org.junit.jupiter.api.Test void adds() { assert 1 + 1 == 3; } }";
    let hog = "b = b'a' * (200 << 20)";
    // The return codes of the compile and the run, and words that either prints.
    for (call, status, codes, words) in [
        (
            call("python", "print(sum(map(int, input().split())))"),
            "Success",
            json!([null, 0]),
            "42",
        ),
        (
            python("print(len(open(0).read()) + 77)", json!({"stdin": null, "run_timeout": 99})),
            "Success",
            json!([null, 0]),
            "77",
        ),
        (call("python", "print("), "Failed", json!([null, 1]), "SyntaxError"),
        (call("python", "import os; os.abort()"), "Failed", json!([null, -6]), "Finished"),
        (
            python("while 1: pass", json!({"run_timeout": 0.2})),
            "Failed",
            json!([null, null]),
            "TimeLimitExceeded",
        ),
        (python(hog, json!({"memory_limit_MB": 64})), "Failed", Value::Null, "of memory"),
        (call("bash", "sleep 1.7; cat"), "Success", json!([null, 0]), "20 22"),
        (call("cpp", SUM), "Success", json!([0, 0]), "42"),
        (call("cpp", "("), "Failed", json!([1, null]), "error"),
        (call("java", asserts), "Failed", json!([0, 1]), "AssertionError"),
        (call("junit", junit), "Failed", json!([0, 1]), "1 tests failed"),
    ] {
        let answer = run(&server, &call);
        let steps = [&answer["compile_result"], &answer["run_result"]];
        assert_eq!(answer["status"], status, "{call}: {answer}");
        assert!(
            codes.is_null() || json!(steps.map(|step| &step["return_code"])) == codes,
            "{call}: {answer}"
        );
        assert!(answer.to_string().contains(words), "{call}: {answer}");
    }
    assert_eq!(server.post("/run_code", &call("php", "")).0, 422);

    // Past a cap, it is not known how the program would have done.
    let capped = site.start("--max-time-limit 1s --max-memory-mib 64");
    server.terminate();
    for (code, flag) in
        [("import time; time.sleep(9)", "--max-time-limit"), (hog, "--max-memory-mib")]
    {
        let answer = run(&capped, &call("python", code));
        assert!(
            answer["status"] == "SandboxError" && answer.to_string().contains(flag),
            "{answer}"
        );
    }
}

#[test]
fn files_are_given_and_fetched_only_within_the_cases_own_folder() {
    let site = Site::new();
    site.write("private/secret", "secret");
    let server = site.start("");
    let private = site.path("private");
    let code =
        format!("cat in/a > b; ln -s {0}/secret file && ln -s {0} folder", private.display());
    let fetching = |names: Value| {
        let files = json!({"in/a": "/wD+", "none": null});
        with_fields(call("bash", &code), &json!({"files": files, "fetch_files": names}))
    };
    let answer = run(&server, &fetching(json!(["./b", "in", "none", "file", "folder/secret"])));
    assert_eq!((&answer["status"], &answer["files"]), (&json!("Success"), &json!({"./b": "/wD+"})));
    for outside in [json!("../b"), json!("in/../../b"), json!(private.join("secret"))] {
        assert_eq!(server.post("/run_code", &fetching(json!([outside]))).0, 422, "{outside}");
    }
}

#[test]
fn a_burst_waits_its_turn_and_a_client_that_leaves_stops_its_program() {
    on_both_databases(|site| {
        let server = site.start("--workers 2 --max-queue 8");
        std::thread::scope(|scope| {
            for number in 0..64 {
                let client = &server.client;
                scope.spawn(move || {
                    let answer = run(client, &call("bash", &format!("echo {number}")));
                    assert_eq!(answer["run_result"]["stdout"], format!("{number}\n"), "{answer}");
                });
            }
        });
        // Its trial is short, so the whole run is the one to leave.
        let body = call("bash", "sleep 9").to_string();
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let head = "POST /run_code HTTP/1.1\r\nHost: localhost\r\nContent-Length";
        write!(stream, "{head}: {}\r\n\r\n{body}", body.len()).unwrap();
        let is_held =
            || server.log().contains("verdict=TLE") && server.get("/workers").1[0]["working"] == 1;
        eventually("a worker holds it", || is_held().then_some(()));
        drop(stream);
        eventually("it is cancelled", || server.log().contains(" cancelled").then_some(()));
    });
}
