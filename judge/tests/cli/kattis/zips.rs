//! Zipped packages: the same results as folders, within limits, and nothing left behind.

use std::io::{Cursor, Write};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::program;
use crate::test_dir::{SUM_C, TestDir, column};

/// A package below `top`, and more entries. Content that starts with `->` makes a link.
fn zipped(top: &str, more: &[(&str, &str)]) -> Vec<u8> {
    let own = [
        ("problem.yaml", "limits: {time_limit: 9}"),
        ("data/secret/1.in", "20 22\n"),
        ("data/secret/1.ans", "42\n"),
        ("submissions/accepted/sum.c", SUM_C),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let own = own.map(|(name, content)| (format!("{top}{name}"), content));
    for (name, content) in
        own.into_iter().chain(more.iter().map(|&(name, content)| (name.into(), content)))
    {
        let options = SimpleFileOptions::default();
        if let Some(target) = content.strip_prefix("->") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Changes the unpacked size that the list of entries gives for each of the last `count`.
fn declaring(mut zip: Vec<u8>, count: usize, size: u32) -> Vec<u8> {
    let headers: Vec<usize> = memchr::memmem::rfind_iter(&zip, b"PK\x01\x02").take(count).collect();
    for start in headers {
        zip[start + 24..start + 28].copy_from_slice(&size.to_le_bytes());
    }
    zip
}

fn leftovers(dir: &TestDir) -> usize {
    dir.root().join("tmp").read_dir().unwrap().count()
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never saw {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_zip_is_judged_like_its_folder() {
    let dir = TestDir::new();
    dir.write("wrong.c", program(""));
    for (name, top) in [("p.zip", ""), ("p.kpp", "p/"), ("P.ZIP", "other name/")] {
        let link = format!("{top}data/sample");
        dir.write(name, zipped(top, &[(&link, "->secret"), ("__MACOSX/._problem.yaml", "")]));
        dir.judge(&format!("check {name}"))
            .exits(0)
            .says(&format!("{name}/submissions/accepted/sum.c"));
        let inputs = column(&dir.result(&format!("run {name} wrong.c"))["cases"], "input");
        assert_eq!(inputs, ["sample", "secret"].map(|folder| format!("{name}/data/{folder}/1.in")));
        assert_eq!(leftovers(&dir), 0);
    }
    dir.judge("regen p.zip").exits(2).says("unpack it first");
}

#[test]
fn a_bad_zip_is_refused_and_writes_nothing_outside() {
    let dir = TestDir::new();
    dir.write("sum.c", SUM_C).write("outside/kept", "1 2\n");
    let outside = dir.path("outside").display().to_string();
    let (absolute, to_outside) = (format!("{outside}/new"), format!("->{outside}"));
    let (zeros, deep) = ("0".repeat(1 << 20), "a/".repeat(40) + "b");
    let tangle: Vec<(String, String)> =
        (0..40).map(|n| (format!("t{}/{n}", n / 2), format!("->../t{}", n / 2 + 1))).collect();
    let tangle = tangle.iter().map(|(name, to)| (&**name, &**to)).chain([("t20/end", "")]);
    let folders: Vec<String> = (0..4000).map(|n| format!("{n}/{}b", "a/".repeat(28))).collect();
    for (zip, words) in [
        (zipped("", &[("../../../../work/outside/new", "")]), "lies outside the zip"),
        (zipped("", &[(&absolute, "")]), "lies outside the zip"),
        (zipped("", &[("link", &to_outside), ("link/new", "")]), "p.zip/link"),
        (zipped("", &[("link", &to_outside), ("link/new", "->kept")]), "p.zip/link"),
        (zipped("", &[("data/secret/2.in", &format!("{to_outside}/kept"))]), "not in the zip"),
        (zipped("", &[("here", "->."), ("up", "->here/..")]), "not in the zip"),
        (zipped("", &[(&deep, "")]), "32 parts"),
        (zipped("", &tangle.collect::<Vec<_>>()), "more than 100000"),
        (
            zipped("", &folders.iter().map(|name| (&**name, "")).collect::<Vec<_>>()),
            "more than 100000",
        ),
        (declaring(zipped("", &[]), 2, 3 << 30), "more than 4 GiB"),
        (declaring(zipped("", &[("zeros", &zeros)]), 1, 10), "p.zip/zeros"),
        (zipped("a/", &[("b/problem.yaml", "")]), "several packages"),
        (zipped("a/b/", &[]), "no problem.yaml"),
        (zipped("", &[("data/testdata.yaml", "rang: 1")]), "p.zip/data/testdata.yaml:1:"),
        (zipped("", &[])[..200].to_vec(), "cannot read p.zip"),
    ] {
        dir.write("p.zip", zip).judge("run p.zip sum.c").exits(2).says(words);
        assert_eq!(dir.path("outside").read_dir().unwrap().count(), 1, "{words}");
        assert_eq!(leftovers(&dir), 0, "{words}");
    }
}

#[test]
fn the_unpacked_files_go_however_the_judge_ends() {
    let dir = TestDir::new();
    dir.write("p.zip", zipped("", &[]))
        .write("sleep.c", "int sleep(int); int main() { sleep(25); }");
    for signal in [Signal::INT, Signal::KILL] {
        let mut command = dir.command("run p.zip sleep.c");
        let mut judge = command.process_group(0).stderr(Stdio::null()).spawn().unwrap();
        let files = || walkdir::WalkDir::new(dir.root().join("tmp")).into_iter().flatten();
        wait_until("an unpacked file", || files().any(|file| file.file_name() == "1.ans"));
        kill_process_group(Pid::from_child(&judge), signal).unwrap();
        assert_eq!(judge.wait().unwrap().code(), None);
        wait_until("the files removed", || leftovers(&dir) == 0);
    }
}
