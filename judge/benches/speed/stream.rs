//! A stream of new, small programs with one case each, as a site or a training run sends.

use std::cell::Cell;
use std::fs::File;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::bench::{Bench, compare};
use crate::service::Server;

const CLIENTS: usize = 32;

/// Gives `count` programs that nothing has seen before.
struct Programs {
    template: &'static str,
    count: usize,
    made: Cell<usize>,
}

impl Programs {
    fn python() -> Self {
        let template = "print(sum(map(int, input().split())))  # NUMBER";
        Self { template, count: 200, made: Cell::new(0) }
    }

    fn javascript() -> Self {
        let template = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' '); console.log(+a + +b); // NUMBER";
        Self { template, count: 100, made: Cell::new(0) }
    }

    fn next(&self) -> Vec<String> {
        let first = self.made.replace(self.made.get() + self.count);
        (first..first + self.count)
            .map(|own| self.template.replace("NUMBER", &own.to_string()))
            .collect()
    }

    /// Through `judge batch -j 2`.
    fn judge(&self, bench: &Bench, language: &str, flags: &str) {
        let cases = json!([{ "input": "1 2\n", "expected": "3\n" }]);
        let request = |source| {
            format!("{}\n", json!({ "language": language, "source": source, "cases": cases }))
        };
        bench.write("requests", self.next().into_iter().map(request).collect::<String>());
        let mut batch = bench.judge_command(&format!("batch -j 2 {flags}"));
        let output = batch
            .stdin(File::open(bench.path("requests")).unwrap())
            .stdout(Stdio::piped())
            .output();
        let replies = String::from_utf8(output.unwrap().stdout).unwrap();
        let is_accepted =
            |line: &&str| serde_json::from_str::<Value>(line).unwrap()["verdict"] == "AC";
        assert_eq!(replies.lines().filter(is_accepted).count(), self.count);
    }

    /// Starts the interpreter for each, two at a time.
    fn run_bare(&self, bench: &Bench, words: [&str; 2]) {
        bench.write("input", "1 2\n");
        let run = |source: &String| {
            let mut command = bench.command(words[0], words[1]);
            // As under the judge. `NODE_EXTRA_CA_CERTS` alone would double the time of `node`.
            command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
            let status =
                command.arg(source).stdin(File::open(bench.path("input")).unwrap()).status();
            assert!(status.unwrap().success());
        };
        let mut sources = self.next();
        // `node -e` loads much more than a script does.
        for (number, source) in sources.iter_mut().enumerate().filter(|_| words[1].is_empty()) {
            bench.write(number.to_string(), std::mem::replace(source, number.to_string()));
        }
        std::thread::scope(|scope| {
            for half in sources.chunks(self.count / 2) {
                scope.spawn(move || half.iter().for_each(run));
            }
        });
    }
}

pub fn new_programs() {
    let bench = &Bench::new();
    let rows = [
        ("python", Programs::python(), ["python3", "-c"]),
        ("javascript", Programs::javascript(), ["node", ""]),
    ];
    for (language, programs, words) in &rows {
        compare(
            5,
            &[
                (&format!("`{}` for each, two at a time", words.join(" ").trim()), &|| {
                    programs.run_bare(bench, *words)
                }),
                ("judge batch -j 2, namespaces", &|| {
                    programs.judge(bench, language, "--sandbox namespaces")
                }),
                ("judge batch -j 2, landlock", &|| {
                    programs.judge(bench, language, "--sandbox landlock")
                }),
            ],
        );
    }
}

pub fn through_run_code() {
    let (bench, programs) = (&Bench::new(), Programs::python());
    let server = &Server::start(bench, "--workers 2");
    let call = |source: &String| {
        let call = json!({ "language": "python", "code": source, "stdin": "1 2\n" });
        assert_eq!(server.post_to("/run_code", &call.to_string())["run_result"]["stdout"], "3\n");
    };
    let by_server = || {
        let sources = programs.next();
        std::thread::scope(|scope| {
            for client in 0..CLIENTS {
                let own = sources.iter().skip(client).step_by(CLIENTS);
                scope.spawn(move || own.for_each(call));
            }
        });
    };
    compare(
        5,
        &[
            ("200 new Python programs by judge batch -j 2", &|| {
                programs.judge(bench, "python", "")
            }),
            ("the same through /run_code, from 32 clients", &by_server),
        ],
    );
}
