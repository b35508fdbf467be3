//! `judge regen` on expected outputs: what it finds, what it writes, and what it leaves alone.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::test_dir::{JUDGE, PRELUDE, Ran, SUM_C, TestDir, wait_until};

fn sums(keys: &str) -> TestDir {
    let dir = TestDir::with_sums();
    dir.manifest(&format!("reference = 'sum.c'\n{keys}"));
    dir
}

/// Each file among the cases, with its inode and its text.
fn files(dir: &TestDir) -> Vec<(String, u64, String)> {
    let describe = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        (name, entry.metadata().unwrap().ino(), dir.read(entry.path()))
    };
    let mut files: Vec<_> =
        fs::read_dir(dir.path("cases")).unwrap().flatten().map(describe).collect();
    files.sort();
    files
}

#[test]
fn stale_and_missing_outputs_are_found_and_only_they_are_written() {
    let dir = sums("");
    dir.write("cases/2.out", "0\n").write("cases/30.in", "1 1");
    let before = files(&dir);
    let changes = json!([
        {"file": "cases/2.out", "was": "stale"},
        {"file": "cases/30.out", "was": "missing"},
    ]);
    let report = |written| {
        let problem = json!({"problem": "sum", "case_count": 4, "changes": changes});
        json!({"version": 1, "written": written, "problems": [problem]})
    };
    assert_eq!(dir.judge("regen --check --format json").exits(1).json(), report(false));
    dir.judge("regen --check").exits(1).says("stale    cases/2.out").says("missing  cases/30.out");
    assert_eq!(files(&dir), before);

    assert_eq!(dir.judge("regen --format json").exits(0).json(), report(true));
    let written = files(&dir).into_iter().filter(|file| !before.contains(file));
    let written: Vec<_> = written.map(|(name, _, text)| format!("{name} {text}")).collect();
    assert_eq!(written, ["2.out -2\n", "30.out 2\n"]);
    dir.judge("regen --check").exits(0).says("4 cases up to date");
}

#[test]
fn outputs_as_editors_save_them_are_kept() {
    let dir = sums("");
    dir.write("cases/1.out", "3\r\n")
        .write("cases/2.out", "\u{feff}-2\n")
        .write("cases/10.out", "42");
    let before = files(&dir);
    dir.judge("regen").exits(0).says("up to date");
    assert_eq!(files(&dir), before);
    dir.manifest("reference = 'sum.c'\nchecker = 'exact'");
    dir.judge("regen --check").exits(1).says("1.out: only its CRLF").never_says("2.out");
}

#[test]
fn a_file_keeps_its_ending_its_permissions_and_its_link() {
    let dir = sums("");
    dir.write("cases/3.in", "3 3").write("cases/3.ans", "0").write("cases/4.in", "4 4");
    fs::set_permissions(dir.path("cases/3.ans"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("../elsewhere", dir.write("elsewhere", "0").path("cases/4.out")).unwrap();
    dir.judge("regen").exits(0).says("updated  cases/3.ans");
    assert_eq!([dir.read("cases/3.ans"), dir.read("elsewhere")], ["6\n", "8\n"]);
    assert_eq!(dir.path("cases/3.ans").metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn nothing_changes_if_the_reference_or_the_validator_fails_on_any_case() {
    let dir = sums("");
    dir.write("cases/1.out", "0\n").write("cases/99.in", "words").write("cases/99.out", "");
    let before = files(&dir);
    dir.judge("regen").exits(1).says("gets RE on case 99").says("its files are as they were");
    dir.manifest("reference = 'sum.c'\nvalidator = 'sum.c'");
    dir.judge("regen").exits(2).says("cases/99.in is not a valid input");
    dir.write("sum.c", "int main(").judge("regen").exits(2).says("does not compile");
    dir.manifest("").judge("regen").exits(2).says("no reference solution");
    assert_eq!(files(&dir), before);
}

#[test]
fn nothing_changes_if_the_run_is_interrupted() {
    let dir = sums("time_limit = 100");
    let stall = "if (a == 9) prctl(PR_SET_NAME, \"stalled\"), sleep(100); printf";
    dir.write("sum.c", format!("{PRELUDE}{}", SUM_C.replace("printf", stall)));
    dir.write("cases/1.out", "0\n").write("cases/99.in", "9 9");
    let before = files(&dir);
    let is_stalled =
        |pid: &u32| fs::read(format!("/proc/{pid}/comm")).is_ok_and(|name| name == b"stalled\n");
    for signal in [Signal::INT, Signal::TERM] {
        // A shell's background job would pass on an ignored SIGINT.
        let mut command = dir.command_of("env", "--default-signal");
        let mut judge = command.args([JUDGE, "regen", "-j1"]).spawn().unwrap();
        // One case runs at a time, so the new output of case 1 is known by then.
        wait_until("the last case runs", 60, || dir.programs_running().iter().any(is_stalled));
        kill_process(Pid::from_child(&judge), signal).unwrap();
        assert_eq!(judge.wait().unwrap().signal(), Some(signal.as_raw()));
        wait_until("the reference is gone", 60, || dir.programs_running().is_empty());
        assert_eq!(files(&dir), before);
    }
    dir.write("cases/99.in", "8 8").judge("regen").exits(0).says("updated  cases/1.out");
}

#[test]
fn a_signal_while_files_are_replaced_leaves_all_old_or_all_new() {
    // With dnotify, the kernel signals the judge within the very call that first changes the folder.
    let launcher = r#"int main(int argc, char **argv) {
        int folder = open("cases", O_RDONLY), number = atoi(argv[2]);
        int event = strcmp(argv[1], "create") ? DN_RENAME : DN_CREATE;
        signal(number, SIG_DFL);
        if (fcntl(folder, F_SETSIG, number) || fcntl(folder, F_NOTIFY, event)) return perror("dnotify"), 99;
        execv(argv[3], argv + 3);
    }"#;
    let dir = sums("");
    dir.write("launcher.c", format!("{PRELUDE}{launcher}"));
    Ran::of(&mut dir.command_of("cc", "-w launcher.c -o launcher")).exits(0);
    let outputs = ["cases/1.out", "cases/2.out", "cases/10.out"];
    for (event, expected) in [("create", ["0\n"; 3]), ("rename", ["3\n", "-2\n", "42\n"])] {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP].map(Signal::as_raw) {
            for output in outputs {
                dir.write(output, "0\n");
            }
            let mut command = dir.command_of(dir.path("launcher"), &format!("{event} {signal}"));
            let ended = command.args([JUDGE, "regen"]).output().unwrap();
            assert_eq!(ended.status.signal(), Some(signal), "{event}: {ended:?}");
            assert_eq!(outputs.map(|output| dir.read(output)), expected, "{event}");
            assert_eq!(files(&dir).len(), 6, "{event}: a temporary file is left");
        }
    }
}

#[test]
fn a_custom_checker_keeps_an_output_that_is_still_right() {
    // Any multiple of the sum is right. Like many checkers, it never reads the answer.
    let check = r#"#include <stdio.h>
        int main(int n, char **v) {
            long a, b, found = 1;
            fscanf(fopen(v[1], "r"), "%ld %ld", &a, &b), fscanf(fopen(v[2], "r"), "%ld", &found);
            return found % (a + b) ? fputs("no multiple", stderr), 1 : 0;
        }"#;
    let dir = sums("checker = { kind = 'testlib', source = 'check.c' }");
    dir.write("check.c", check).write("cases/1.out", "\u{feff}9\r\n").write("cases/2.out", "7\n");
    dir.judge("regen").exits(0).says("wrote 1 file");
    assert_eq!([dir.read("cases/1.out"), dir.read("cases/2.out")], ["\u{feff}9\r\n", "-2\n"]);
    dir.write("sum.c", SUM_C.replace("a + b", "a + b + 1"));
    dir.judge("regen").exits(1).says("gets WA on case 1: no multiple");
}

#[test]
fn a_graders_data_file_is_in_the_working_folder() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("words.txt", "three little words");
    dir.write("grader.py", "import wc\nprint(wc.count('words.txt'))");
    dir.write("wc.py", "def count(name): return len(open(name).read().split())");
    dir.manifest(
        "reference = 'wc.py'\nsolution_name = 'wc'\ngraders.python = ['grader.py', 'words.txt']",
    );
    dir.judge("regen").exits(0);
    assert_eq!(dir.read("cases/1.out"), "3\n");
}
