//! Clients that send much, send slowly or do not read: memory stays capped, and others are served.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;

use crate::site::{Process, SUM, Site, eventually, sum_request};

/// What docs/server.md allows for all clients together.
const CAP_MIB: u64 = 512;

fn connect(server: &Process, sent: &str) -> TcpStream {
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream.write_all(sent.as_bytes()).unwrap();
    stream
}

fn rest_of(mut stream: TcpStream) -> String {
    let mut rest = String::new();
    stream.read_to_string(&mut rest).expect("the server closes it");
    rest
}

#[test]
fn clients_that_stop_sending_or_reading_are_closed_and_hold_little_memory() {
    let site = Site::new();
    let server = site.start("");
    let source = "#include <stdio.h>\nchar nuls[16 << 20];\nint main() { fwrite(nuls, 1, sizeof nuls, stdout); }";
    let token = server.submit(&json!({"language": "c", "source": source, "cases": [{}]}));
    let path = format!("/v1/submissions/{token}");
    let case = server.get(&format!("{path}?wait=true")).1["result"]["cases"][0].take();
    assert_eq!(case["stdout_truncated"], true);
    assert_eq!(case["stdout"].as_str().unwrap().len(), (16 << 20) / 6);

    let post = "POST /v1/submissions HTTP/1.1\r\nHost: localhost\r\n";
    let stalled = ["", post, &format!("{post}Content-Length: 100\r\n\r\n{{")]
        .map(|sent| connect(&server, sent));
    let deaf = [(); 40]
        .map(|()| connect(&server, &format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n")));
    assert_eq!(server.judge(&sum_request())["verdict"], "AC");
    let [idle, half_head, half_body] = stalled.map(rest_of);
    assert!(idle.is_empty() && !half_head.contains("201") && half_body.starts_with("HTTP/1.1 408"));

    // Five answers fit at once, so a sixth begins only when a client has been given up on.
    let has_answer = |stream: &&TcpStream| {
        stream.set_nonblocking(true).unwrap();
        stream.peek(&mut [0]).is_ok()
    };
    eventually("more are answered", || (deaf.iter().filter(has_answer).count() > 5).then_some(()));
    assert!(server.peak_mib() < CAP_MIB, "{} MiB", server.peak_mib());
}

#[test]
fn thirty_large_requests_at_once_stay_within_the_cap() {
    let site = Site::new();
    let server = site.start("--workers 0");
    let input = "7".repeat(15 << 20);
    let request =
        json!({"language": "c", "source": SUM, "cases": [{ "input": input }]}).to_string();
    let many_values = format!(r#"{{"id": [{}0]}}"#, r#"{"":0},"#.repeat(2_000_000));
    std::thread::scope(|scope| {
        for _ in 0..30 {
            scope.spawn(|| {
                // A slow machine may keep it waiting for too long, and then says to try again.
                let sent = || {
                    server
                        .send("POST", "/v1/submissions", &request)
                        .filter(|(status, _)| *status != 503)
                };
                assert_eq!(eventually("it is answered", sent).0, 201);
            });
        }
    });
    let (status, answer) = server.send("POST", "/v1/submissions", &many_values).unwrap();
    assert!(status == 422 && answer.to_string().contains("JSON values"), "{status}");
    assert!(server.peak_mib() < CAP_MIB, "{} MiB", server.peak_mib());
}
