//! Each cap, at it and just past it.

use serde_json::{Value, json};

use crate::site::{SUM, Site, eventually, on_both_databases, sum_request, with_fields};

#[test]
fn limits_past_their_caps_get_422() {
    let site = Site::new();
    let server = site.start("--workers 0 --max-cases 2 --max-time-limit 3s --max-memory-mib 300");
    let source = |bytes: usize| json!(" ".repeat(bytes));
    for (field, most, over, cause) in [
        ("cases", json!([{}, {}]), json!([{}, {}, {}]), "3 cases"),
        ("time_limit", json!(3), json!("3001ms"), "cap is 3 s"),
        ("idle_limit", json!("10s"), json!("11s"), "cap is 10 s"),
        ("memory_limit", json!("300 MiB"), json!("301 MiB"), "cap is 300 MiB"),
        ("output_limit", json!("64 MiB"), json!("65 MiB"), "cap is 64 MiB"),
        ("source", source(1 << 20), source((1 << 20) + 1), "1 MiB"),
    ] {
        let mut request = sum_request();
        request[field] = most;
        server.submit(&request);
        request[field] = over;
        let (status, answer) = server.post("/v1/submissions", &request);
        assert_eq!(status, 422, "{field}");
        assert!(answer["error"]["message"].as_str().unwrap().contains(cause), "{answer}");
    }
    for (field, most) in [
        ("cpu_time_limit", 3),
        ("wall_time_limit", 10),
        ("memory_limit", 307_200),
        ("max_file_size", 16_384),
    ] {
        let submit = |value: u32| {
            server
                .post("/submissions", &json!({"language_id": 50, "source_code": SUM, field: value}))
        };
        assert_eq!(submit(most).0, 201, "{field}");
        let (status, answer) = submit(most + 1);
        assert!(status == 422 && answer[field].is_array(), "{answer}");
    }
}

#[test]
fn a_request_past_its_size_gets_413() {
    let site = Site::new();
    let server = site.start("--workers 0 --max-request-mib 1");
    let judge0 = json!({"language_id": 50, "source_code": SUM});
    for (path, request) in [("/v1/submissions", sum_request()), ("/submissions", judge0)] {
        let mut body = request.to_string();
        body += &" ".repeat((1 << 20) - body.len());
        assert_eq!(server.send("POST", path, &body).unwrap().0, 201);
        let (status, answer) = server.send("POST", path, &(body + " ")).unwrap();
        assert!(status == 413 && answer.to_string().contains("cap of 1 MiB"), "{answer}");
    }
}

#[test]
fn a_full_queue_gets_503_and_old_results_are_deleted() {
    on_both_databases(|site| {
        let server = site.start("--workers 0 --max-queue 3 --keep 1s");
        let batch = |count| {
            let submissions = vec![json!({"language_id": 50, "source_code": SUM}); count];
            server.post("/submissions/batch", &json!({ "submissions": submissions })).0
        };
        let token = server.submit(&sum_request());
        let later = format!("/v1/submissions/{}", server.submit(&sum_request()));
        assert_eq!(server.send("DELETE", &later, "").unwrap().0, 200);
        assert_eq!([batch(101), batch(3), batch(2)], [400, 503, 201]);
        let (status, answer) = server.post("/v1/submissions", &sum_request());
        assert!(status == 503 && answer.to_string().contains("cap is 3"), "{answer}");

        // What is unfinished stays, however old: it outlasts a later one that was cancelled.
        eventually("the later one is deleted", || (server.get(&later).0 == 404).then_some(()));
        let look = || server.get(&format!("/v1/submissions/{token}"));
        assert_eq!(look().1["status"], "queued");
        let worker = site.start("worker");
        let gone: Value =
            eventually("it is deleted", || Some(look()).filter(|seen| seen.0 == 404)).1;
        assert!(gone.to_string().contains("results stay for 1s"), "{gone}");
        assert!(worker.log().contains(&format!("{token} verdict=AC")));
        server.submit(&sum_request());
    });
}

#[test]
fn debug_and_unit_tests_stay_within_the_caps() {
    let site = Site::new();
    let server = site.start("--max-cases 2");
    for (fields, cause) in [
        (json!({"debug": true, "time_limit": 3}), "with `debug`, time_limit is 16 s"),
        (json!({"debug": true, "idle_limit": 10}), "with `debug`, idle_limit is 51 s"),
        (json!({"debug": true, "memory_limit": "513 MiB"}), "memory_limit is 1025 MiB"),
    ] {
        let (status, answer) = server.post("/v1/submissions", &with_fields(sum_request(), &fields));
        assert!(status == 422 && answer.to_string().contains(cause), "{answer}");
    }
    let test = |name| format!("  def test_{name}(self): pass\n");
    let tests = "import unittest\nclass T(unittest.TestCase):\n".to_owned()
        + &["a", "b", "c"].map(test).concat();
    let result = server.judge(&json!({"language": "python", "source": "", "tests": tests}));
    assert!(result["error"]["message"].as_str().unwrap().contains("make 3 cases"), "{result}");
}
