//! A problem as contests have them, against BAPCtools; large inputs; and a full cache.

use std::fs::File;
use std::process::Stdio;

use crate::bench::{Bench, SUM, Work, compare};

const CASES: usize = 76;
/// Of the cases, those on which the slow submission passes the limit of 1 s.
const HARD_CASES: usize = 40;

/// Counts the pairs of equal numbers among n pseudo-random ones.
fn counting(body: &str) -> String {
    format!(
        "#include <algorithm>\n#include <iostream>\n#include <map>\n#include <unordered_map>\n#include <vector>
using namespace std;
int main() {{
    int n; unsigned seed; cin >> n >> seed;
    vector<int> v(n);
    for (int &x : v) x = (seed = seed * 1664525 + 1013904223) >> 15;
    long pairs = 0;
    {body}
    cout << pairs << endl;
}}"
    )
}

fn with_package() -> Bench {
    let bench = Bench::new();
    let by_table = |table: &str| counting(&format!("{table}; for (int x : v) pairs += seen[x]++;"));
    let sorted = "sort(v.begin(), v.end()); for (int i = 0, j = 0; i < n; i++) { while (v[j] != v[i]) j++; pairs += i - j; }";
    for (name, source) in [
        ("accepted/array.cpp", by_table("vector<int> seen(1 << 17)")),
        ("accepted/hash.cpp", by_table("unordered_map<int, int> seen")),
        ("accepted/tree.cpp", by_table("map<int, int> seen")),
        ("accepted/sorted.cpp", counting(sorted)),
        (
            "wrong_answer/neighbours.cpp",
            counting("for (int i = 1; i < n; i++) pairs += v[i] == v[i - 1];"),
        ),
        (
            "time_limit_exceeded/all_pairs.cpp",
            counting(
                "for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) pairs += v[i] == v[j];",
            ),
        ),
    ] {
        bench.write(format!("pairs/submissions/{name}"), source);
    }
    bench.write(
        "pairs/problem.yaml",
        "problem_format_version: 2025-09\nname: Pairs\nuuid: 3f1c2a9e-0000-4000-8000-000000000001\nlimits:\n  time_limit: 1.0\n",
    );
    // BAPCtools fails a package with no statement.
    bench.write("pairs/statement/problem.en.tex", "\\problemname{}\n");
    bench.write("pairs/input_validators/any.c", "int main(void) { return 42; }");
    bench.shell("g++ -O2 pairs/submissions/accepted/array.cpp -o answer", 0);
    for number in 0..CASES {
        let size = if number < CASES - HARD_CASES { 100 + 200 * number } else { 300_000 };
        let case =
            format!("pairs/data/{}/{number:02}", if number == 0 { "sample" } else { "secret" });
        bench.write(format!("{case}.in"), format!("{size} {number}\n"));
        bench.shell(&format!("./answer < {case}.in > {case}.ans"), 0);
    }
    bench
}

/// One round each, with nothing compiled: they take minutes.
pub fn contest_problem() {
    let bench = &with_package();
    let timed = |name: &str, work: &dyn Fn()| {
        let started = std::time::Instant::now();
        work();
        let seconds = started.elapsed().as_secs_f64();
        println!("{seconds:9.2} s  {name}");
        seconds
    };
    let judge = |flags: &str| {
        timed(&format!("judge check {flags}"), &|| {
            bench.judge(&format!("check pairs -j 2 {flags}"), 0)
        })
    };
    let (first, again) = (judge(""), judge(""));
    std::fs::remove_dir_all(bench.path("cache")).unwrap();
    let stopping = judge("--fail-fast");
    println!("{:9.3}x  the second run against the first", again / first);
    if which::which("bt").is_err() {
        return println!("BAPCtools is left out; get it with `pip install bapctools`");
    }
    let bt = |flags: &str| {
        let folder = tempfile::tempdir().unwrap();
        timed(&format!("bt run {flags}"), &|| {
            let mut bt = bench.command("bt", &format!("run -j 2 --no-generate {flags}"));
            bt.current_dir(bench.path("pairs")).env("TMPDIR", folder.path()).stderr(Stdio::null());
            // It also fails for its own warnings, which leave the time good.
            println!("{:11}  bt ended with {}", "", bt.status().unwrap());
        })
    };
    let (every_case, plain) = (bt("-aa"), bt(""));
    println!("{:9.2}x  check against bt run -aa", first / every_case);
    println!("{:9.2}x  check --fail-fast against bt run", stopping / plain);
}

/// The program reads one number, so nearly all of its cost is getting the input to it.
pub fn large_input() {
    let bench = &Bench::new();
    bench.write("sum.c", SUM);
    bench.write("cases/1.in", format!("1 2{}", " ".repeat(200_000_000)));
    bench.write("cases/1.out", "3\n");
    bench.write_sums("tiny", 1);
    // Until a file's times have settled, it is not shared.
    std::thread::sleep(std::time::Duration::from_secs(4));
    let judge = |cases: &str, count: usize| {
        bench.judge(&format!("run {cases} {} -j 1 --no-cache", "sum.c ".repeat(count)), 0)
    };
    let copy = || {
        let mut memory =
            File::from(rustix::fs::memfd_create("copy", rustix::fs::MemfdFlags::CLOEXEC).unwrap());
        std::io::copy(&mut File::open(bench.path("cases/1.in")).unwrap(), &mut memory).unwrap();
    };
    let works: [Work; 5] = [
        ("one copy of 200 MB into memory", &copy),
        ("judge run, 1 solution", &|| judge("cases", 1)),
        ("judge run, 21 solutions; each further one costs a twentieth of the difference", &|| {
            judge("cases", 21)
        }),
        ("1 solution on a tiny input", &|| judge("tiny", 1)),
        ("21 solutions on a tiny input", &|| judge("tiny", 21)),
    ];
    compare(7, &works);
}

pub fn full_cache() {
    let benches = [0, 40_000].map(|entries| {
        let bench = Bench::new();
        bench.write_sums("cases", 3);
        (0..entries)
            .for_each(|entry| bench.write(format!("cache/entries-1/{entry:064}"), "an entry"));
        bench
    });
    // It stores its results anew each time.
    let [empty, full] =
        benches.each_ref().map(|bench| move || bench.judge("run cases sum.c --no-cache", 0));
    compare(51, &[("judge run, an empty cache", &empty), ("the same, 40,000 entries", &full)]);
}
