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
