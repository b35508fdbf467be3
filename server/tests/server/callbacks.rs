//! Judge0's `callback_url`, against listeners of the test's own.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::site::{SUM, Site, eventually, on_both_databases};

struct Listener(TcpListener);

impl Listener {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    fn address(&self) -> String {
        self.0.local_addr().unwrap().to_string()
    }

    fn submission(&self) -> Value {
        let url = format!("http://{}/done", self.address());
        json!({"language_id": 50, "source_code": SUM, "stdin": "20 22", "callback_url": url})
    }

    /// The first line and the body of the next request.
    fn answer(&self, status: &str) -> (String, Value) {
        let mut stream = BufReader::new(eventually("a callback", || self.0.accept().ok()).0);
        let lines = stream.by_ref().lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let body = serde_json::Deserializer::from_reader(&mut stream).into_iter().next();
        write!(
            stream.get_mut(),
            "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        (head[0].clone(), body.unwrap().unwrap())
    }

    fn assert_never_called(&self) {
        assert_eq!(self.0.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

#[test]
fn a_callback_outlasts_a_restart_is_tried_again_and_follows_no_redirect() {
    on_both_databases(|site| {
        let (allowed, other) = (Listener::new(), Listener::new());
        let flags = format!("--workers 0 --allow-callback {}", allowed.address());
        let token =
            site.start(&flags).post("/submissions", &allowed.submission()).1["token"].take();
        let (_worker, server) = (site.start("worker"), site.start(&flags));
        allowed.answer(&format!("302 Found\r\nLocation: http://{}/", other.address()));
        let (line, body) = allowed.answer("200 OK");
        assert_eq!(line, "PUT /done HTTP/1.1");
        assert_eq!((&body["token"], &body["stdout"]), (&token, &json!("NDIK")));
        assert_eq!(body["status"], json!({"id": 3, "description": "Accepted"}));
        assert!(server.terminate().contains("on try 1 of 3"));
        other.assert_never_called();
    });
}

#[test]
fn a_callback_to_a_host_that_is_not_allowed_is_refused() {
    let (site, allowed, other) = (Site::new(), Listener::new(), Listener::new());
    for flags in [String::new(), format!("--allow-callback {}", allowed.address())] {
        let (status, answer) =
            site.start(&flags).post("/submissions?wait=true", &other.submission());
        assert_eq!(status, 422);
        assert!(answer["callback_url"][0].as_str().unwrap().contains("--allow-callback"));
    }
    other.assert_never_called();
}
