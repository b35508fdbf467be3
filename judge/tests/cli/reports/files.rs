//! Where report files may go, and when a path is refused.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::test_dir::{Ran, SUM_C, TestDir};

#[test]
fn a_path_that_cannot_work_is_refused_before_anything_is_judged() {
    let dir = TestDir::with_sums().cold();
    for (flags, words) in [
        ("--csv missing/marks.csv", "its folder does not exist"),
        ("--csv missing/", "its folder does not exist"),
        ("--html cases", "it is a folder"),
        ("--junit sum.c/junit.xml", "cannot write sum.c/junit.xml"),
        ("--csv sum.c", "looks like an input"),
        ("--csv report --html ./report", "--html and --csv would both write"),
        ("--csv /dev/stdout --format json", "--format json and --csv would both write"),
    ] {
        dir.judge(&format!("run cases sum.c {flags}")).exits(2).says(words);
    }
    assert!(!dir.cache().exists());
    assert_eq!(dir.read("sum.c"), SUM_C);
    assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 2);
}

#[test]
fn commands_that_make_no_report_refuse_its_flags() {
    let dir = TestDir::new();
    for line in ["regen --junit x", "--html x doctor", "init a --csv x", "schema --csv x"] {
        dir.judge(line).exits(2).says("this command makes no report");
    }
    for line in ["regen --shard 1/2", "--shard 1/2 merge a.json"] {
        dir.judge(line).exits(2).says("--shard splits the work of `check` or `run`");
    }
}

#[test]
fn a_file_is_replaced_whole_and_keeps_its_link_and_permissions() {
    let dir = TestDir::with_sums();
    let old = "person,sum,total,notes\n";
    let real = dir.write("real.csv", old).path("real.csv");
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.csv", dir.path("link.csv")).unwrap();
    let reader = File::open(&real).unwrap();
    dir.judge("run cases missing.c --csv link.csv").exits(2);
    assert_eq!(dir.read("real.csv"), old);
    dir.judge("run cases sum.c --csv link.csv").exits(0);
    assert!(dir.path("link.csv").is_symlink() && dir.read("real.csv").contains("sum.c,AC"));
    assert_eq!(real.metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(std::io::read_to_string(reader).unwrap(), old);
}

#[test]
fn a_report_on_standard_output_has_it_to_itself() {
    let dir = TestDir::with_sums();
    for path in ["/dev/stdout", "-"] {
        let ran = dir.judge(&format!("run cases sum.c --junit {path}"));
        roxmltree::Document::parse(&ran.exits(0).stdout).unwrap();
        assert!(ran.stderr.contains("1 of 1 solution accepted"), "{ran}");
    }
    let log = File::options().append(true).open(dir.write("log", "before\n").path("log")).unwrap();
    Ran::of(dir.command("run cases sum.c --csv /dev/stdout").stdout(log)).exits(0);
    assert!(dir.read("log").starts_with("before\n\u{feff}problem,"));
}

#[test]
fn a_fifo_gets_its_report() {
    let dir = TestDir::with_sums();
    Ran::of(&mut dir.command_of("mkfifo", "pipe")).exits(0);
    let pipe = dir.path("pipe");
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    dir.judge("run cases sum.c --csv pipe").exits(0);
    assert!(reader.join().unwrap().contains("sum.c,AC"));
}

#[test]
fn a_full_disk_is_said_and_costs_no_other_report() {
    let dir = TestDir::with_sums();
    let ran = dir.judge("run cases sum.c --junit /dev/full --csv marks.csv");
    ran.exits(3).says("cannot write /dev/full").says("1 of 1 solution accepted");
    assert!(dir.read("marks.csv").contains("sum.c,AC"));
}
