//! Tokens, and what stands in for them on loopback.

use serde_json::json;

use crate::site::{Site, sum_request};

#[test]
fn with_a_token_file_all_but_health_and_the_documents_need_a_token() {
    let site = Site::new();
    site.write("token", "\u{feff}first-token\r\nsecond-token \r\n\r\n");
    let server = site.start("--workers 0 --token-file token");
    let public = ["/", "/healthz", "/openapi.json", "/page.css", "/page.js"];
    let paths = server.get("/openapi.json").1["paths"].take();
    assert!(paths["/v1/submissions"]["post"].is_object(), "{paths}");
    for (path, methods) in paths.as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let answer = server.send(&method.to_uppercase(), &path.replace(['{', '}'], ""), "");
            let expected = if public.contains(&path.as_str()) { 200 } else { 401 };
            assert_eq!(answer.unwrap().0, expected, "{method} {path}");
        }
    }
    for (header, value, status) in [
        ("Authorization", "Bearer first-token", 201),
        ("Authorization", "bearer second-token", 201),
        ("X-Auth-Token", "first-token", 201),
        ("Authorization", "Bearer first-toke", 401),
        ("Authorization", "Bearer first-token2", 401),
        ("Authorization", "Basic first-token", 401),
        ("X-Auth-Token", "", 401),
    ] {
        let client = server.with(header, value).with("Host", "judge.example.test");
        assert_eq!(client.post("/v1/submissions", &sum_request()).0, status, "{header}: {value}");
    }
}

#[test]
fn with_no_token_a_foreign_host_or_origin_is_refused() {
    let site = Site::new();
    let server = site.start("--workers 0");
    for (header, value) in [("Host", "foreign.test:2358"), ("Origin", "http://foreign.test")] {
        let client = server.with(header, value);
        let (status, answer) = client.post("/v1/submissions", &sum_request());
        assert_eq!(status, 403);
        assert!(answer["error"]["message"].as_str().unwrap().ends_with(header), "{answer}");
        assert_eq!(client.post("/submissions", &json!({})).0, 403);
        assert_eq!(client.get("/").0, 403);
    }
    server.with("Origin", &server.url).submit(&sum_request());
}
