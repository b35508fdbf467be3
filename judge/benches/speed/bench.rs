//! A temporary folder to measure in, and the measuring.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const SUM: &str = "#include <stdio.h>\nint main(void) { long a, b; if (scanf(\"%ld %ld\", &a, &b) != 2) return 1; printf(\"%ld\\n\", a + b); }\n";

pub struct Bench(tempfile::TempDir);

/// Something to time, with its name.
pub type Work<'a> = (&'a str, &'a dyn Fn());

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// `sum.c`, and `count` unlike cases for it.
    pub fn write_sums(&self, folder: &str, count: usize) {
        self.write("sum.c", SUM);
        for number in 0..count {
            self.write(format!("{folder}/{number}.in"), format!("{number} 7\n"));
            self.write(format!("{folder}/{number}.out"), format!("{}\n", number + 7));
        }
    }

    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shell_words::split(line).unwrap()).current_dir(self.0.path());
        command
            .env("JUDGE_CACHE_DIR", self.path("cache"))
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        command
    }

    pub fn judge_command(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_judge"), line)
    }

    pub fn judge(&self, line: &str, code: i32) {
        assert_eq!(self.judge_command(line).status().unwrap().code(), Some(code), "judge {line}");
    }

    pub fn report(&self, line: &str) -> serde_json::Value {
        let output =
            self.judge_command(&format!("{line} --format json")).stdout(Stdio::piped()).output();
        serde_json::from_slice(&output.unwrap().stdout).unwrap()
    }

    pub fn shell(&self, script: &str, code: i32) {
        assert_eq!(
            self.command("sh", "-c").arg(script).status().unwrap().code(),
            Some(code),
            "{script}"
        );
    }

    /// The judge's own peak in MiB, from the last look at it before it exits.
    pub fn peak_mib(&self, line: &str) -> f64 {
        let mut judge = self.judge_command(line).stderr(Stdio::null()).spawn().unwrap();
        let mut peak_kib: f64 = 0.0;
        while judge.try_wait().unwrap().is_none() {
            let status =
                std::fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap_or_default();
            let peak = status.lines().find_map(|line| {
                line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok()
            });
            peak_kib = peak.unwrap_or(peak_kib);
            std::thread::sleep(Duration::from_micros(200));
        }
        peak_kib / 1024.0
    }
}

/// Times each work in turn, for `rounds` after one to warm up, and prints the median of its times
/// and of its ratios to the first.
pub fn compare(rounds: usize, works: &[Work]) {
    let time = |(_, work): &Work| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64()
    };
    let times: Vec<Vec<f64>> = (0..=rounds).map(|_| works.iter().map(time).collect()).collect();
    for (place, (name, _)) in works.iter().enumerate() {
        let ms = median(times[1..].iter().map(|round| round[place] * 1000.0));
        let ratio = median(times[1..].iter().map(|round| round[place] / round[0]));
        println!("{ratio:7.2}x {ms:9.1} ms  {name}");
    }
    println!();
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
