//! Many tiny cases, and many small sources.

use std::cell::Cell;
use std::fs::File;
use std::process::{Command, Stdio};

use crate::bench::{Bench, compare};

const CASES: usize = 1000;

fn with_tiny_cases() -> Bench {
    let bench = Bench::new();
    bench.write_sums("cases", CASES);
    // `static` is built as the judge builds it.
    bench.shell("gcc -O2 -static -s sum.c -o static && gcc -O2 sum.c -o dynamic", 0);
    bench
}

/// `Command` uses `posix_spawn`. Nothing is limited, measured or compared.
fn spawn_loop(bench: &Bench, program: &str) {
    for number in 0..CASES {
        let input = File::open(bench.path(format!("cases/{number}.in"))).unwrap();
        assert!(
            Command::new(bench.path(program))
                .stdin(input)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    }
}

pub fn tiny_cases() {
    let bench = &with_tiny_cases();
    let judge = |flags: &str| bench.judge(&format!("run cases sum.c {flags}"), 0);
    compare(
        15,
        &[
            ("bare spawn loop of the same static program", &|| spawn_loop(bench, "static")),
            ("judge -j 1, namespaces", &|| judge("-j 1 --no-cache --sandbox namespaces")),
            ("judge -j 1, landlock", &|| judge("-j 1 --no-cache --sandbox landlock")),
            ("bare spawn loop of a plain `gcc -O2` build", &|| spawn_loop(bench, "dynamic")),
        ],
    );
    compare(
        15,
        &[
            ("judge -j 1", &|| judge("-j 1 --no-cache")),
            ("judge -j 2", &|| judge("-j 2 --no-cache")),
            ("judge -j 1 again, nothing changed", &|| judge("-j 1")),
        ],
    );
}

pub fn other_graders() {
    let bench = &with_tiny_cases();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    // A fresh entry keeps oj from asking the network for updates.
    let entry = format!("{{\"time\": {now}, \"version\": \"0.0.0\"}}");
    bench.write(
        "oj/online-judge-tools/pypi.json",
        format!("{{\"online-judge-tools\": {entry}, \"online-judge-api-client\": {entry}}}"),
    );
    let oj = || {
        let mut oj = bench.command("oj", "test --command ./static --directory cases");
        assert!(
            oj.env("XDG_CACHE_HOME", bench.path("oj"))
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    };
    let works: [crate::bench::Work; 4] = [
        ("bare spawn loop", &|| spawn_loop(bench, "static")),
        ("judge -j 1, sandbox on", &|| bench.judge("run cases sum.c -j 1 --no-cache", 0)),
        ("shell loop with cmp, no sandbox", &|| {
            bench.shell("for f in cases/*.in; do ./static < $f | cmp - ${f%in}out || exit; done", 0)
        }),
        ("oj test, no sandbox", &oj),
    ];
    let has_oj = which::which("oj").is_ok();
    compare(5, &works[..if has_oj { 4 } else { 3 }]);
    if !has_oj {
        println!("oj is left out; get it with `pip install online-judge-tools`");
    }
}

pub fn precompiled_header() {
    let bench = Bench::new();
    bench.write_sums("cases", 1);
    let edits = Cell::new(0);
    let edit = || {
        edits.set(edits.get() + 1);
        let body = "vector<long> v(2); for (auto &x : v) cin >> x; sort(v.begin(), v.end()); cout << accumulate(v.begin(), v.end(), 0L) << endl;";
        bench.write(
            "a.cpp",
            format!(
                "#include <bits/stdc++.h>\nusing namespace std;\nint main() {{ {body} }} // {}\n",
                edits.get()
            ),
        );
    };
    let judge = || {
        edit();
        bench.judge("run cases a.cpp", 0);
    };
    judge();
    compare(
        7,
        &[
            ("judge run of a new source: compile, link statically, one case", &judge),
            ("plain g++ -std=gnu++20 -O2", &|| bench.shell("g++ -std=gnu++20 -O2 a.cpp -o a", 0)),
        ],
    );
}
