//! An interactive problem that is nothing but round trips.

use crate::bench::{Bench, compare};

const ROUND_TRIPS: u32 = 20_000;

const ASK: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int count, heard;
    if (fscanf(fopen(argv[1], "r"), "%d", &count) != 1) return 1;
    while (count--) {
        printf("%d\n", count), fflush(stdout);
        if (scanf("%d", &heard) != 1 || heard != count) return 43;
    }
    return 42;
}"#;

const ECHO: &str = r#"#include <stdio.h>
int main(void) {
    for (int heard; scanf("%d", &heard) == 1;) printf("%d\n", heard), fflush(stdout);
}"#;

const MANIFEST: &str = "version = 1
[problems.echo]
cases = 'cases'
interactor = { kind = 'kattis', source = 'ask.c' }";

pub fn round_trips() {
    let bench = Bench::new();
    bench.write("ask.c", ASK);
    bench.write("echo.c", ECHO);
    bench.write("problems.toml", MANIFEST);
    for name in 1..=4 {
        bench.write(format!("cases/{name}.in"), ROUND_TRIPS.to_string());
    }
    bench.shell("gcc -O2 -static ask.c -o ask && gcc -O2 -static echo.c -o echo && mkfifo back", 0);
    let piped = "for case in cases/*.in; do ./ask $case < back | ./echo > back; done";
    let judge = |jobs: u32| format!("run echo echo.c --no-cache -j {jobs}");
    compare(
        5,
        &[
            ("the two programs, joined by pipes", &|| bench.shell(piped, 0)),
            ("judge -j 1", &|| bench.judge(&judge(1), 0)),
            ("judge -j 2", &|| bench.judge(&judge(2), 0)),
        ],
    );
    let cpu_ms = bench.report(&judge(1))["results"][0]["cases"][0]["cpu_ms"].as_f64().unwrap();
    let each = cpu_ms * 1000.0 / f64::from(ROUND_TRIPS);
    println!("a round trip costs the submission {each:.1} µs of CPU time");
}

/// A test in Python that is nothing but calls of the submission.
pub fn calls() {
    let bench = Bench::new();
    bench.write("add.py", "def add(a, b): return a + b");
    bench.write(
        "problems.toml",
        "version = 1\n[problems.p]\ntime_limit = '10s'\ntests.python = 'tests.py'",
    );
    let measure = |count: u32| {
        bench.write("tests.py", format!("for n in range({count}): assert add(n, 1) == n + 1"));
        let runs = (0..5).map(|_| {
            let report = bench.report("run p add.py --no-cache -j 1");
            ["wall_ms", "cpu_ms"].map(|key| report["results"][0]["cases"][0][key].as_f64().unwrap())
        });
        runs.min_by(|one, other| one[0].total_cmp(&other[0])).unwrap()
    };
    let (one, many) = (measure(1), measure(ROUND_TRIPS + 1));
    let [wall, cpu] = [0, 1].map(|at| (many[at] - one[at]) * 1000.0 / f64::from(ROUND_TRIPS));
    println!(
        "a call takes {wall:.1} µs on the clock, and costs the submission {cpu:.1} µs of CPU time"
    );
}
