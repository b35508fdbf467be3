//! Many small cases of a Python program, forked from a started interpreter and not.

use std::fs::File;
use std::process::Stdio;

use crate::bench::{Bench, compare};

const CASES: usize = 200;

pub fn small_cases() {
    let bench = &Bench::new();
    bench.write_sums("cases", CASES);
    bench.write("sum.py", "print(sum(map(int, input().split())))\n");
    bench.write("cold/problems.toml", "version = 1\n[languages.python]\nwarm_start = false\n");
    // Past any shim, which would slow the bare loop.
    let mut ask = bench.command("python3", "-c 'import sys; print(sys.executable, end=\"\")'");
    let python = String::from_utf8(ask.stdout(Stdio::piped()).output().unwrap().stdout).unwrap();
    let bare_loop = || {
        for number in 0..CASES {
            let input = File::open(bench.path(format!("cases/{number}.in"))).unwrap();
            assert!(
                bench.command(&python, "-s -B sum.py").stdin(input).status().unwrap().success()
            );
        }
    };
    let judge = |line: &str| bench.judge(&format!("{line} -j 1 --no-cache"), 0);
    println!("{python}");
    compare(
        5,
        &[
            ("bare loop that starts the interpreter for each case", &bare_loop),
            ("judge -j 1, namespaces", &|| judge("run cases sum.py --sandbox namespaces")),
            ("judge -j 1, landlock", &|| judge("run cases sum.py --sandbox landlock")),
            ("judge -j 1, warm_start = false", &|| judge("-C cold run ../cases ../sum.py")),
        ],
    );
}
