//! Packages of Polygon, CMS, TPS, BAPCtools and Library Checker, and `judge export`. Every problem is the sum of two numbers.

mod cms;
mod export;
mod foreign;
mod generators_yaml;
mod library_checker;
mod polygon;
mod tps;

use crate::test_dir::{TestDir, column, zip_of};

const SUM: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
/// Right only where the first number is below 10.
const SMALL: &str = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n";
const ECHO_ARGUMENTS: &str = "import sys\nprint(*sys.argv[1:])\n";

type Files = Vec<(&'static str, String)>;

fn files<const COUNT: usize>(files: [(&'static str, &str); COUNT]) -> Files {
    files.map(|(name, text)| (name, text.to_owned())).into()
}

/// With the files as the folder `p` and as `p.zip`.
fn holding(files: &Files) -> TestDir {
    let dir = TestDir::new();
    for (name, text) in files {
        dir.write(format!("p/{name}"), text);
    }
    dir.write("p.zip", zip_of(files.iter().map(|(name, text)| (format!("top/{name}"), text))));
    dir.write("sum.py", SUM).write("small.py", SMALL);
    dir
}

fn scores(dir: &TestDir, line: &str) -> Vec<f64> {
    let report = dir.judge(&format!("{line} --format json")).exits(0).json();
    report["results"].as_array().unwrap().iter().map(|it| it["score"].as_f64().unwrap()).collect()
}

fn verdicts(dir: &TestDir, line: &str) -> Vec<String> {
    column(&dir.result(line)["cases"], "verdict")
}

fn file_count(dir: &TestDir) -> usize {
    let entries = walkdir::WalkDir::new(dir.path("p")).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).count()
}

/// Each file below `p`, with its content.
fn contents(dir: &TestDir) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(dir.path("p")).sort_by_file_name().into_iter().flatten();
    let files = entries.map(|entry| entry.into_path()).filter(|path| !path.is_dir());
    files.map(|path| (path.clone(), std::fs::read(path).unwrap_or_default())).collect()
}

fn score(dir: &TestDir, line: &str) -> f64 {
    dir.judge(&format!("{line} --format json")).json()["results"][0]["score"].as_f64().unwrap()
}

/// Each row replaces some text in one file, and `check` must then refuse with these words.
fn refuses(files: &Files, rows: &[(&str, &str, &str, &str)]) {
    let dir = holding(files);
    for (name, old, new, words) in rows {
        let text = &files.iter().find(|file| file.0 == *name).unwrap().1;
        assert!(text.contains(old), "{old}");
        dir.write(format!("p/{name}"), text.replace(old, new));
        dir.judge("check p").exits(2).says(words);
        dir.write(format!("p/{name}"), text);
    }
}

#[test]
fn a_huge_descriptor_is_refused_by_its_size_before_it_is_parsed() {
    for (name, part, limit) in
        [("problem.json", "{\"\":0},", "1 MiB"), ("problem.xml", "<a/>", "4 MiB")]
    {
        let dir = TestDir::new();
        dir.write(format!("p/{name}"), part.repeat(16_000_000 / part.len()));
        dir.judge("check p").exits(2).says(name).says(&format!("may have at most {limit}"));
    }
}
