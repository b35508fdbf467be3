//! One tab of a headless Chromium, driven through its DevTools protocol on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::site::{Site, eventually, works};

pub struct Browser {
    child: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
    session: Option<Value>,
}

impl Browser {
    pub fn open(site: &Site) -> Option<Self> {
        if !works(Command::new("chromium").arg("--version")) {
            return None;
        }
        // It reads calls on descriptor 3, and answers on 4.
        let mut command = Command::new("sh");
        command.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 > /dev/null 2>&1", "sh"]);
        command.args([
            "--headless",
            "--remote-debugging-pipe",
            "--disable-gpu",
            "--no-proxy-server",
        ]);
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        command.arg(format!("--user-data-dir={}", site.path("browser").display()));
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, answers, calls: 0, session: None };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let target = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", target)["sessionId"].take());
        Some(browser)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{call}\0").unwrap();
        let messages = (&mut self.answers).split(0).map(Result::unwrap);
        let mut messages =
            messages.map(|message| serde_json::from_slice::<Value>(&message).unwrap());
        messages.find(|message| message["id"] == self.calls).expect("an answer")["result"].take()
    }

    /// The value of an expression in the page; null if it throws.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true});
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    pub fn wait_until(&mut self, expression: &str) {
        eventually(expression, || (self.evaluate(expression) == true).then_some(()));
    }

    pub fn fill(&mut self, id: &str, value: &str) {
        let script = format!(
            "{{ const field = document.getElementById('{id}'); field.value = {};
                for (const name of ['input', 'change']) field.dispatchEvent(new Event(name, {{bubbles: true}})); }}",
            json!(value)
        );
        self.evaluate(&script);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe closes.
        drop(self.child.stdin.take());
        _ = self.child.wait();
    }
}
