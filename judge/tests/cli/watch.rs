//! `judge run --watch`.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crate::class::THREE_C;
use crate::test_dir::{SUM_C, TestDir, column};

struct Watch {
    judge: Child,
    /// Of both streams.
    lines: Receiver<String>,
}

fn forward(stream: impl Read + Send + 'static, to: Sender<String>) {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    std::thread::spawn(move || lines.try_for_each(|line| to.send(line)));
}

impl Watch {
    fn start(dir: &TestDir, sources: &str) -> Self {
        let mut command = dir.command(&format!("run cases {sources} --watch --format json"));
        let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = channel();
        forward(judge.stdout.take().unwrap(), sender.clone());
        forward(judge.stderr.take().unwrap(), sender);
        Self { judge, lines }
    }

    /// The verdicts of the next report, or else the next error.
    fn next(&self) -> String {
        let line = self.lines.recv_timeout(Duration::from_secs(60)).unwrap();
        match serde_json::from_str::<serde_json::Value>(&line) {
            Ok(report) => column(&report["results"], "verdict").join(" "),
            Err(_) if line.starts_with("error:") => line,
            Err(_) => self.next(),
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.judge.kill();
        _ = self.judge.wait();
    }
}

/// As most editors do.
fn save(dir: &TestDir, name: &str, text: &str) {
    std::fs::rename(dir.write("draft", text).path("draft"), dir.path(name)).unwrap();
}

#[test]
fn judges_each_save_and_outlives_a_broken_or_missing_source() {
    let dir = TestDir::with_sums();
    let watch = Watch::start(&dir, "sum.c");
    assert_eq!(watch.next(), "AC");
    // The same content again is no change, so the next report is that of the save after it.
    save(&dir, "sum.c", SUM_C);
    std::thread::sleep(Duration::from_millis(500));
    save(&dir, "sum.c", THREE_C);
    assert_eq!(watch.next(), "WA");
    save(&dir, "sum.c", &SUM_C[..40]);
    assert_eq!(watch.next(), "CE");
    std::fs::remove_file(dir.path("sum.c")).unwrap();
    assert!(watch.next().contains("sum.c does not exist"));
    save(&dir, "sum.c", SUM_C);
    assert_eq!(watch.next(), "AC");

    std::fs::remove_file(dir.path("cases/1.out")).unwrap();
    save(&dir, "sum.c", THREE_C);
    assert!(watch.next().contains("has no expected output"));
    save(dir.write("cases/1.out", "3"), "sum.c", SUM_C);
    assert_eq!(watch.next(), "AC");
}

#[test]
fn sees_headers_and_new_files_in_a_folder() {
    let dir = TestDir::with_sums();
    dir.write("class/a.c", "#include \"a.h\"\n").write("class/a.h", SUM_C);
    let watch = Watch::start(&dir, "class --csv class/marks.csv");
    assert_eq!(watch.next(), "AC");
    save(&dir, "class/a.h", THREE_C);
    assert_eq!(watch.next(), "WA");
    save(&dir, "class/b.c", SUM_C);
    assert_eq!(watch.next(), "WA AC");
}

#[test]
fn a_mistyped_command_is_refused_at_once() {
    let dir = TestDir::with_sums();
    dir.judge("run cases missing.c --watch").exits(2).says("does not exist");
    dir.judge("run cases sum.c --watch --shard 1/2").exits(2).says("cannot go with --shard");
}
