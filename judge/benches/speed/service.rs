//! `judge batch` and `judge-server`: what a request costs, and what 10,000 of them leave behind.

use std::fs::File;
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::bench::{Bench, SUM, compare};
use crate::steady::SPIN;

const CASES: usize = 20;
const CLIENTS: usize = 16;

/// The cases are those of `write_sums`.
fn request(source: &str, cases: usize) -> String {
    let case = |n: usize| json!({"input": format!("{n} 7\n"), "expected": format!("{}\n", n + 7)});
    let cases: Vec<Value> = (0..cases).map(case).collect();
    json!({"language": "c", "source": source, "cases": cases}).to_string()
}

fn assert_accepted(result: &Value) {
    assert_eq!(result["verdict"], "AC", "{result}");
}

/// A whole `judge batch`, from its start to its end.
fn batch(bench: &Bench, requests: &[String]) {
    results(bench, "", requests).iter().for_each(assert_accepted);
}

fn results(bench: &Bench, flags: &str, requests: &[String]) -> Vec<Value> {
    bench.write("requests", requests.join("\n"));
    let mut command = bench.judge_command(&format!("batch --no-cache {flags}"));
    command.stdin(File::open(bench.path("requests")).unwrap()).stdout(Stdio::piped());
    let output = command.output().unwrap().stdout;
    let results = output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
    let results: Vec<Value> = results.collect();
    assert_eq!(results.len(), requests.len());
    results
}

pub fn batch_request() {
    let bench = &Bench::new();
    bench.write_sums("cases", CASES);
    let line = request(SUM, CASES);
    let running = RunningBatch::start(bench);
    compare(
        101,
        &[
            ("judge run, 20 cases", &|| bench.judge("run cases sum.c --no-cache", 0)),
            ("one request to a running judge batch", &|| running.judge(&line)),
            ("a whole judge batch of one request", &|| batch(bench, std::slice::from_ref(&line))),
        ],
    );
}

/// The server is to take at most 1.2 times as long.
pub fn stored_problem() {
    let bench = &Bench::new();
    bench.write_sums("testdata/sum", 100);
    bench.write("problems.toml", "[problems.sum]");
    let line = json!({"language": "c", "source": SUM, "problem": "sum"}).to_string();
    let (running, server) = (RunningBatch::start(bench), Server::start(bench, ""));
    compare(
        51,
        &[
            ("a stored problem of 100 cases, by a running judge batch", &|| running.judge(&line)),
            ("the same by the server on SQLite", &|| _ = server.judge(&line)),
        ],
    );
}

pub fn server_throughput() {
    const SUBMISSIONS: usize = 96;
    let (bench, rounds) = (&Bench::new(), AtomicUsize::new(0));
    let server = Server::start(bench, "");
    // Neither has compiled any of them before.
    let new_requests = || -> Vec<String> {
        let round = rounds.fetch_add(1, Ordering::Relaxed);
        (0..SUBMISSIONS).map(|n| request(&format!("{SUM}// {round} {n}\n"), CASES)).collect()
    };
    let waits = Mutex::new(Vec::new());
    compare(
        3,
        &[
            ("judge batch, 96 new C programs of 20 cases", &|| batch(bench, &new_requests())),
            ("the server on SQLite, 16 clients; its throughput is 1 over this", &|| {
                waits.lock().unwrap().extend(server.judge_all(&new_requests()))
            }),
        ],
    );
    println!("{}", percentiles(waits.into_inner().unwrap().split_off(SUBMISSIONS)));
}

/// The ideal runs each program once and stops it at the limit, with both slots always in use.
pub fn looping_programs() {
    const REQUESTS: usize = 100;
    let bench = &Bench::new();
    let looping =
        json!({"language": "c", "source": SPIN, "cases": [{}], "time_limit": 1}).to_string();
    let requests: Vec<String> =
        (0..REQUESTS).map(|n| if n % 5 == 0 { looping.clone() } else { request(SUM, 1) }).collect();
    let quick: Vec<String> = requests.iter().filter(|one| **one != looping).cloned().collect();
    let ideal = || {
        batch(bench, &quick);
        std::thread::sleep(Duration::from_secs((REQUESTS - quick.len()) as u64) / 2);
    };
    let judged = || {
        let timeouts =
            results(bench, "-j 2", &requests).into_iter().filter(|one| one["verdict"] == "TLE");
        assert_eq!(timeouts.count(), REQUESTS - quick.len());
    };
    compare(
        3,
        &[("the ideal", &ideal), ("judge batch -j 2, where 20 of 100 programs loop", &judged)],
    );
}

/// How long a new C program of one case takes on a server with two workers.
pub fn beside_long_submissions() {
    const SLEEP: &str = "#include <unistd.h>\nint main(void) { pause(); }";
    for (neighbours, count, source, cases, limit) in [
        ("nothing", 0, SPIN, 1, 5),
        ("one that spins on 10 cases under a limit of 5 s", 1, SPIN, 10, 5),
        ("one that sleeps on 1,000 cases", 1, SLEEP, 1000, 2),
        ("four that sleep for 4 s on each of 1,000 cases", 4, SLEEP, 1000, 1),
    ] {
        let bench = &Bench::new();
        let server = Server::start(bench, "--workers 2");
        let long = json!({"language": "c", "source": source, "cases": vec![json!({}); cases], "time_limit": limit});
        (0..count).for_each(|_| _ = server.post("", &long.to_string()));
        let wait = |number| {
            std::thread::sleep(Duration::from_secs(1));
            server.judge(&request(&format!("{SUM}// {number}\n"), 1))
        };
        println!("beside {neighbours}: {}", percentiles((0..15).map(wait).collect()));
    }
}

pub fn server_endurance() {
    let bench = &Bench::new();
    let server = Server::start(bench, "--keep 2s");
    let requests = vec![request(SUM, 1); 2000];
    for done in (2000..=10_000).step_by(2000) {
        let waits = server.judge_all(&requests);
        let process = PathBuf::from(format!("/proc/{}", server.child.id()));
        let status = std::fs::read_to_string(process.join("status")).unwrap();
        let memory = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap().trim();
        let open_files = std::fs::read_dir(process.join("fd")).unwrap().count();
        let [tmp, cache, database] =
            ["tmp", "cache", "data"].map(|name| contents(&bench.path(name)));
        println!("after {done}: memory {memory}, {open_files} open files; {}", percentiles(waits));
        println!("    TMPDIR {tmp}; cache {cache}; database {database}");
    }
}

fn contents(folder: &Path) -> String {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter().flatten();
    let sizes: Vec<u64> = entries.map(|entry| entry.metadata().map_or(0, |it| it.len())).collect();
    format!("{} entries, {} KiB", sizes.len(), sizes.iter().sum::<u64>() / 1024)
}

fn percentiles(mut waits: Vec<Duration>) -> String {
    waits.sort();
    let [median, high] = [50, 99].map(|percent| waits[waits.len() * percent / 100].as_millis());
    format!("a client waits {median} ms (median), {high} ms (99th percentile)")
}

struct RunningBatch {
    child: Child,
    results: Mutex<Lines<BufReader<ChildStdout>>>,
}

impl RunningBatch {
    fn start(bench: &Bench) -> Self {
        let mut command = bench.judge_command("batch --no-cache");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let results = Mutex::new(BufReader::new(child.stdout.take().unwrap()).lines());
        Self { child, results }
    }

    fn judge(&self, request: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{request}").unwrap();
        let result = self.results.lock().unwrap().next().unwrap().unwrap();
        assert_accepted(&serde_json::from_str(&result).unwrap());
    }
}

impl Drop for RunningBatch {
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

pub struct Server {
    child: Child,
    address: String,
}

impl Server {
    pub fn start(bench: &Bench, flags: &str) -> Self {
        std::fs::create_dir(bench.path("tmp")).unwrap();
        let flags = format!("--listen 127.0.0.1:0 --database sqlite:data/server.db {flags}");
        let mut command = bench.command(built_server(), &flags);
        command.env("TMPDIR", bench.path("tmp")).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let address =
            log.find_map(|line| Some(line.strip_prefix("listening on http://")?.to_owned()));
        std::thread::spawn(|| log.count());
        Self { child, address: address.expect("the server starts") }
    }

    /// Each client sends its next request when it has the last one's result. Gives their waits.
    fn judge_all(&self, requests: &[String]) -> Vec<Duration> {
        let next = AtomicUsize::new(0);
        let client = || -> Vec<Duration> {
            let taken = std::iter::from_fn(|| requests.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.map(|request| self.judge(request)).collect()
        };
        std::thread::scope(|scope| {
            let clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(client)).collect();
            clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
        })
    }

    fn judge(&self, request: &str) -> Duration {
        let started = Instant::now();
        assert_accepted(&self.post("?wait=true", request)["result"]);
        started.elapsed()
    }

    fn post(&self, query: &str, request: &str) -> Value {
        self.post_to(&format!("/v1/submissions{query}"), request)
    }

    pub fn post_to(&self, path: &str, request: &str) -> Value {
        let (length, mut answer) = (request.len(), String::new());
        let head = format!(
            "POST {path} HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length"
        );
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(format!("{head}: {length}\r\n\r\n{request}").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// `JUDGE_SERVER`, or else a release build: Cargo builds only this package's binary for a benchmark.
fn built_server() -> PathBuf {
    if let Some(path) = std::env::var_os("JUDGE_SERVER") {
        return path.into();
    }
    let mut cargo = Command::new(env!("CARGO"));
    assert!(cargo.args(["build", "--release", "-p", "judge-server"]).status().unwrap().success());
    Path::new(env!("CARGO_BIN_EXE_judge")).with_file_name("judge-server")
}
