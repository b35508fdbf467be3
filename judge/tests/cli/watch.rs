//! `--watch`, of `run` and `check`.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use crate::class::THREE_C;
use crate::coarse_times::{padded_input, with_coarse_times};
use crate::test_dir::{SUM_C, TestDir, column, wait_until, zip_of};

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
        Self::of(dir, &format!("run cases {sources}"))
    }

    fn of(dir: &TestDir, line: &str) -> Self {
        let mut command = with_coarse_times(dir, &format!("{line} --watch --format json"));
        let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = channel();
        forward(judge.stdout.take().unwrap(), sender.clone());
        forward(judge.stderr.take().unwrap(), sender);
        Self { judge, lines }
    }

    /// The verdicts of the next report, or else the next error. In a check, a `*` marks a
    /// solution of which some case was run.
    fn next(&self) -> String {
        let line = self.lines.recv_timeout(Duration::from_secs(60)).unwrap();
        match serde_json::from_str::<serde_json::Value>(&line) {
            Ok(report) => {
                let word = |result: &serde_json::Value| {
                    let was_run = column(&result["cases"], "cached").contains(&"false".into());
                    let mark = if was_run && report["command"] == "check" { "*" } else { "" };
                    format!("{}{mark}", result["verdict"].as_str().unwrap())
                };
                report["results"].as_array().unwrap().iter().map(word).collect::<Vec<_>>().join(" ")
            }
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

fn wait_for_reads(dir: &TestDir, name: &str, count: usize) {
    let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).unwrap();
    inotify::add_watch(&events, dir.path(name), WatchFlags::CLOSE_NOWRITE).unwrap();
    for _ in 0..count {
        wait_until("the file is read", 60, || rustix::io::read(&events, &mut [0; 999]).is_ok());
    }
}

#[test]
fn judges_each_save_and_outlives_a_broken_or_missing_source() {
    let dir = TestDir::with_sums();
    let watch = Watch::start(&dir, "sum.c");
    assert_eq!(watch.next(), "AC");
    // The same content again is no change, so the next report is that of the save after it.
    save(&dir, "sum.c", SUM_C);
    // Two polls decide on a change, and a third comes only after any report of it.
    wait_for_reads(&dir, "sum.c", 3);
    save(&dir, "sum.c", THREE_C);
    assert_eq!(watch.next(), "WA");
    save(&dir, "sum.c", &SUM_C[..40]);
    assert_eq!(watch.next(), "CE");
    std::fs::remove_file(dir.path("sum.c")).unwrap();
    assert!(watch.next().contains("sum.c does not exist"));
    save(&dir, "sum.c", SUM_C);
    assert_eq!(watch.next(), "AC");

    save(dir.write("cases/1.ok", "4"), "sum.c", THREE_C);
    assert!(watch.next().contains("either could be the expected output"));
    std::fs::remove_file(dir.path("cases/1.ok")).unwrap();
    save(&dir, "sum.c", SUM_C);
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
fn check_judges_again_only_what_an_edit_affects() {
    let dir = TestDir::with_sums();
    let manifest = |keys: &str| {
        let other = "[problems.other]\ncases = 'other'\nreference = 'sum.c'";
        let sum = "[problems.sum]\ncases = 'cases'\nreference = 'sum.c'\nexpect = { 'b.c' = 'WA' }";
        save(&dir, "problems.toml", &format!("{sum}\n{other}\n{keys}"));
    };
    dir.write("b.c", THREE_C).write("other/1.in", "1 1").write("other/1.out", "2");
    dir.write("valid.c", "int main(void) {}");
    manifest("validator = 'valid.c'");
    // With no cache, so that it is the watch that spares the runs.
    let watch = Watch::of(&dir, "check --no-cache");
    assert_eq!(watch.next(), "AC* WA* AC*");
    save(&dir, "b.c", SUM_C);
    assert_eq!(watch.next(), "AC AC* AC");
    save(&dir, "other/1.out", "3");
    assert_eq!(watch.next(), "AC AC WA*");
    save(&dir, "valid.c", "int main(void) { return 1; }");
    assert!(watch.next().contains("other/1.in is not a valid input"));
    manifest("time_limt = 1");
    assert!(watch.next().contains("time_limt"));
    manifest("time_limit = 3");
    assert_eq!(watch.next(), "AC AC WA*");
    save(&dir, "sum.c", THREE_C);
    assert_eq!(watch.next(), "WA* AC AC*");
}

#[test]
fn check_sees_a_new_zip_of_a_package() {
    let dir = TestDir::new();
    let save_with = |answer: &str| {
        let zip = zip_of([
            ("problem.yaml", "limits: {time_limit: 2}"),
            ("data/secret/1.in", "1 2\n"),
            ("data/secret/1.ans", answer),
            ("submissions/accepted/sum.c", SUM_C),
        ]);
        std::fs::rename(dir.write("draft", zip).path("draft"), dir.path("p.zip")).unwrap();
    };
    save_with("3\n");
    let watch = Watch::of(&dir, "check p.zip");
    assert_eq!(watch.next(), "AC*");
    save_with("4\n");
    assert_eq!(watch.next(), "WA*");
}

#[test]
fn a_mistyped_command_is_refused_at_once() {
    let dir = TestDir::with_sums();
    dir.judge("run cases missing.c --watch").exits(2).says("does not exist");
    dir.judge("run cases sum.c --watch --shard 1/2").exits(2).says("cannot go with --shard");
}

#[test]
fn an_edit_that_keeps_a_cases_size_and_time_is_noticed() {
    let dir = TestDir::with_sums();
    dir.manifest("reference = 'sum.c'").write("cases/1.in", padded_input(2));
    let watch = Watch::of(&dir, "check");
    assert_eq!(watch.next(), "AC*");
    for a in 3..7 {
        dir.write("cases/1.in", padded_input(a));
        assert_eq!(watch.next(), "WA*");
    }
}
