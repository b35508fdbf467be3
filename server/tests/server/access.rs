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

#[test]
fn only_the_pages_of_an_allowed_origin_may_read_answers() {
    let site = Site::new();
    site.write("token", "the-token");
    assert!(site.refusal("--allow-origin *").contains("needs --token-file"));
    assert!(site.refusal("--allow-origin site.test").contains("https://example.org"));
    for (flags, own_status, foreign_status) in [("", 200, 403), ("--token-file token", 401, 401)] {
        let server = site.start(&format!("--workers 0 --allow-origin https://Site.test/ {flags}"));
        let ask = |origin, method| {
            let client =
                server.with("Origin", origin).with("Access-Control-Request-Headers", "x-own");
            let answer = client.response(method, "/statuses", "").unwrap();
            let allowed = ["origin", "headers"].map(|what| {
                let header = answer.headers().get(format!("access-control-allow-{what}"));
                header.map_or("", |value| value.to_str().unwrap())
            });
            (answer.status().as_u16(), allowed.join(" ").trim().to_owned())
        };
        assert_eq!(ask("https://site.test", "OPTIONS"), (204, "https://site.test x-own".into()));
        assert_eq!(ask("https://site.test", "GET"), (own_status, "https://site.test".into()));
        for foreign in ["http://site.test", "https://site.test.foreign.test", "null"] {
            for method in ["OPTIONS", "GET"] {
                assert_eq!(ask(foreign, method), (foreign_status, String::new()), "{foreign}");
            }
        }
        assert_eq!(server.get("/statuses?X-Auth-Token=the-token").0, 200);
    }
}
