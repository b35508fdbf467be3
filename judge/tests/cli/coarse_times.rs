//! File times that move in long steps, as before Linux 6.13 or on FAT: no edit may go unnoticed.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::test_dir::{Ran, SUM_C, TestDir};

/// Rounds what the judge learns of a file's times down to 2 s.
const ROUNDING_C: &str = r#"#define _GNU_SOURCE
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
int statx(int folder, const char *path, int flags, unsigned mask, struct statx *about) {
    if (syscall(SYS_statx, folder, path, flags, mask, about)) return -1;
    about->stx_mtime = (struct statx_timestamp){about->stx_mtime.tv_sec & ~1};
    about->stx_ctime = (struct statx_timestamp){about->stx_ctime.tv_sec & ~1};
    return 0;
}"#;

pub fn with_coarse_times(dir: &TestDir, line: &str) -> Command {
    dir.write("rounding.c", ROUNDING_C);
    Ran::of(&mut dir.command_of("gcc", "-shared -fPIC rounding.c -o rounding.so")).exits(0);
    let mut command = dir.command(line);
    command.env("LD_PRELOAD", dir.path("rounding.so"));
    command
}

/// `a + 1`, long enough for its digest to be remembered.
pub fn padded_input(a: usize) -> String {
    format!("{a} 1{}", " ".repeat(70_000))
}

#[test]
fn no_request_gets_the_verdict_of_another_and_an_edited_case_is_judged_anew() {
    let dir = TestDir::with_sums().cold();
    dir.manifest("").write("cases/1.out", "2");
    let mut command = with_coarse_times(&dir, "batch -j 1");
    let mut judge = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut results = BufReader::new(judge.stdout.take().unwrap()).lines();
    for round in 0..30 {
        let (input, verdict) = (padded_input(1 + round % 2), ["AC", "WA"][round % 2]);
        dir.write("cases/1.in", &input);
        for request in [
            json!({"language": "c", "source": SUM_C, "cases": [{"input": input, "expected": "2"}]}),
            json!({"language": "c", "source": SUM_C, "problem": "sum"}),
        ] {
            writeln!(judge.stdin.as_ref().unwrap(), "{request}").unwrap();
            let result: Value = serde_json::from_str(&results.next().unwrap().unwrap()).unwrap();
            assert_eq!(result["verdict"], verdict, "round {round}");
        }
    }
    assert!(judge.wait().unwrap().success());
}

#[test]
fn an_interpreter_that_is_replaced_at_once_is_another() {
    let dir = TestDir::with_sums().cold();
    let tool = dir.write("a.mock", "").write("tool", "").path("tool");
    std::fs::set_permissions(&tool, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    dir.manifest(&format!("[languages.mock]\nextensions = ['mock']\nrun = '{}'", tool.display()));
    let mut run = with_coarse_times(&dir, "run sum a.mock --case 1");
    for round in 0..6 {
        dir.write("tool", format!("#!/bin/sh\ncase $1 in '') echo {};; esac", 3 + round % 2));
        Ran::of(&mut run).exits(round % 2);
    }
}
