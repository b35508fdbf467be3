//! Benchmarks: `cargo test --release -p judge-core --lib power -- --ignored --nocapture --test-threads 1`

use std::fs::{self, File};
use std::io::BufReader;
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use super::*;
use crate::checker::chance::tests::smallest_caught;
use crate::file::PathText;

static SHIPPED: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata/i256")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let inputs = paths.iter().filter(|path| path.ending() == "in");
    inputs.map(|path| Case::parse(&fs::read(path).unwrap()).unwrap()).collect()
});

/// Like a submission, a program is caught if any case rejects it.
fn caught(fault: Fault, seed: u64) -> bool {
    SHIPPED
        .iter()
        .zip(seed * 1000..)
        .any(|(&case, seed)| judge(case, &model::trace(case, fault, seed)).ruling == Ruling::Wrong)
}

#[test]
#[ignore = "a benchmark"]
fn smallest_faults_caught() {
    let shares = || (1..40).map(|rung| 0.5 + f64::from(rung) * 0.0005);
    let coin = smallest_caught(shares(), |share, seed| caught(Fault::Coin(share), seed));
    let pick = smallest_caught(shares(), |share, seed| caught(Fault::UpperHalf(share), seed));
    let rates = (1..40).map(|rung| f64::from(rung) * 1e-6);
    let slips = smallest_caught(rates, |rate, seed| caught(Fault::Slips(rate), seed));
    let one_step =
        (0..100).filter(|&seed| caught(Fault::WrongStep(seed as usize * 5000 + 1), seed));
    let one_step = one_step.count();
    println!("\nspots, caught 99 times in 100:");
    println!("  a coin that gives '#' {:.2}% of the time", coin * 100.0);
    println!("  picks in the upper half {:.2}% of the time", pick * 100.0);
    println!("  a wrong colour in {:.0} of a million steps", slips * 1e6);
    println!("  (a single wrong step: {one_step} times in 100)");
    assert!(coin <= 0.51 && one_step == 100);
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

#[test]
#[ignore = "a benchmark"]
fn time_against_the_reference() {
    let folder = tempfile::tempdir().unwrap();
    let [program, input, output] = ["i256", "in", "out"].map(|name| folder.path().join(name));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../solutions/i256/i256.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2021", "-O", source, "-o"]).arg(&program);
    assert!(rustc.status().unwrap().success());
    let case = b"500 3 500000\n";
    fs::write(&input, case).unwrap();

    let (mut producing, mut checking) = (Duration::MAX, Duration::MAX);
    for _ in 0..50 {
        let mut reference = Command::new(&program);
        reference.stdin(File::open(&input).unwrap()).stdout(File::create(&output).unwrap());
        producing = producing.min(timed(|| assert!(reference.status().unwrap().success())));
        checking = checking.min(timed(|| {
            let trace = BufReader::with_capacity(1 << 16, File::open(&output).unwrap());
            assert_eq!(check(case, trace).unwrap().ruling, Ruling::Accepted);
        }));
    }
    let ratio = checking.div_duration_f64(producing);
    println!("\n(500, 3, 500000): checked in {checking:.1?}, made in {producing:.1?}: {ratio:.2}");
}
