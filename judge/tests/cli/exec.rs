//! `judge exec`.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::test_dir::{Ran, TestDir, has, tiers};

const ECHO: &str = "int c; while ((c = getchar()) != EOF) putchar(c); fputs(\"done\", stderr);";

#[test]
fn output_and_errors_pass_through_byte_for_byte() {
    let dir = TestDir::new();
    let input = [b"\x1b[2J\xff\r\n\t".repeat(50_000), b"end".to_vec()].concat();
    dir.write_c("echo.c", ECHO).write("in", &input);
    let from_file = dir.command("exec echo.c --input in").output().unwrap();
    let redirected = dir.command("exec echo.c").stdin(File::open(dir.path("in")).unwrap()).output();
    for output in [from_file, redirected.unwrap()] {
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && output.stdout == input, "{errors}");
        assert!(errors.starts_with("done\ntime ") && errors.contains(", memory "), "{errors}");
    }
    dir.write("in", "a\n").write("problems.toml", "version = 1");
    let json = dir.judge("exec echo.c --input in --format json").exits(0).json();
    assert_eq!([&json["verdict"], &json["stdout"], &json["stderr"]], ["AC", "a\n", "done"]);
    assert!(json["exit_code"] == 0 && json["memory_kib"].as_u64() > Some(0));
}

#[test]
fn long_errors_come_whole_up_to_the_output_limit() {
    let dir = TestDir::new();
    dir.write_c("a.c", "for (int i = 0; i < 20000; i++) fprintf(stderr, \"%d\\n\", i);");
    let all: String = (0..20000).map(|number| format!("{number}\n")).collect();
    for tier in tiers() {
        let ran = dir.judge(&format!("exec a.c --sandbox {tier}"));
        assert!(ran.exits(0).stderr.starts_with(&format!("{all}time ")));
    }
    let ran = dir.judge("exec a.c --output-limit 1KiB");
    assert!(
        ran.exits(0)
            .stderr
            .starts_with(&format!("{}\nwarning: standard error was cut", &all[..1024])),
        "{ran}"
    );
}

#[test]
fn each_bad_ending_is_named_and_exits_with_1() {
    let dir = TestDir::new();
    dir.write_c(
        "a.c",
        "puts(\"began\"); fflush(stdout);
        switch (getchar()) {
        case 'x': return 7;
        case 's': abort();
        case 't': for (volatile int i;; i++);
        case 'o': for (;;) puts(\"more\");
        case 'm': for (;;) { volatile char *p = malloc(4096); *p = 1; }
        }",
    );
    for (input, flags, words) in [
        ("x", "", "RE  ended with exit code 7"),
        ("s", "", "RE  ended by signal 6"),
        ("t", "--time-limit 50ms", "TLE  used more than the limit of 50 ms"),
        ("o", "--output-limit 1KiB", "OLE  wrote more than the limit of 1 KiB"),
        ("m", "--memory-limit 8MiB", "MLE  used"),
        ("", "--output-file a.out", "WA  printed to standard output, but"),
    ] {
        let ran = dir.write("in", input).judge(&format!("exec a.c --input in {flags}"));
        assert!(ran.exits(1).stdout.starts_with("began\n") && ran.stdout.len() <= 1024, "{ran}");
        assert!(ran.stderr.contains(words), "{ran}");
    }
    let json = dir.write("in", "s").report("exec a.c --input in");
    assert!(json["signal"] == 6 && json["exit_code"].is_null(), "{json}");
    dir.write("bad.c", "int main(").judge("exec bad.c").exits(1).says("bad.c:1").says("CE");
    dir.judge("exec a.c --input none").exits(2).says("cannot read none");
    dir.judge("exec a.c --input .").exits(2).says("is a folder");
    File::create(dir.path("huge")).unwrap().set_len(2 << 30).unwrap();
    dir.judge("exec a.c --input huge").exits(2).says("at most 1 GiB");
}

#[test]
fn named_files_stand_in_for_the_streams_and_a_traceback_names_the_source() {
    if !has("python3") {
        return;
    }
    let dir = TestDir::new();
    dir.write("in", "0")
        .write("a.py", "n = open('a.in').read()\nprint(n, file=open('a.out', 'w'))\n1 / int(n)");
    let ran = dir.judge("exec a.py --input in --input-file a.in --output-file a.out");
    assert_eq!(ran.exits(1).says("  File \"a.py\", line 3").says("RE  a.py:3: Zero").stdout, "0\n");
}

#[test]
fn on_a_terminal_it_answers_each_typed_line_and_obeys_no_escape() {
    let dir = TestDir::new();
    dir.write_c(
        "a.c",
        "int n; while (scanf(\"%d\", &n) == 1) { printf(\"\\033[2J%d\\n\", 2 * n); fflush(stdout); }
        fputs(\"\\033]0;title\\007\", stderr); return isatty(0) || isatty(1) || isatty(2);",
    );
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    unlockpt(&master).unwrap();
    let name = ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
    let screen = || Stdio::from(File::options().read(true).write(true).open(&name).unwrap());
    let mut command = dir.command("exec a.c --color never --time-limit 50ms");
    let judge = command.stdin(screen()).stdout(screen()).stderr(screen()).spawn().unwrap();
    drop(command);
    let (mut terminal, mut shown) = (File::from(master), String::new());
    let mut await_then_type = |words: &str, keys: &str| {
        while !shown.contains(words) {
            let mut piece = [0; 999];
            let length = terminal.read(&mut piece).unwrap_or_else(|_| panic!("{words}: {shown}"));
            shown += str::from_utf8(&piece[..length]).unwrap();
        }
        terminal.write_all(keys.as_bytes()).unwrap();
    };
    await_then_type("waiting for typed input; Ctrl-D", "21\n");
    await_then_type("\\x1b[2J42", "");
    // Longer than the limit on the clock, which a person is not held to.
    std::thread::sleep(std::time::Duration::from_millis(1400));
    await_then_type("", "50\n\x04");
    await_then_type("\\x1b[2J100", "");
    await_then_type("\\x1b]0;title\\x07\r\ntime ", "");
    assert!(!shown.contains('\x1b'), "{shown}");
    Ran::from(judge.wait_with_output().unwrap()).exits(0);
}
