//! What a person sees.

use std::io::Read;

use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};

use crate::test_dir::{Ran, TestDir};

#[test]
fn a_wrong_cell_of_a_grid_is_pointed_at_and_can_be_judged_again() {
    let dir = TestDir::new();
    dir.write("cases/a b.in", "")
        .write("cases/a b.out", "...\n.o.\n...\n")
        .write("cases/z.in", "")
        .write("cases/z.out", "...\n..o\n...\n");
    dir.write_c("a.c", "puts(\"...\\n..o\\n...\");");
    let ran = dir.judge("run cases a.c --time-limit 1.5s");
    ran.exits(1)
        .says("line 2, column 2: expected 'o', found '.'")
        .says("input: cases/a b.in")
        .never_says("z.in");
    let lines: Vec<&str> = ran.stdout.lines().collect();
    let found = lines.iter().position(|line| line.ends_with("found 2 | ..o")).unwrap();
    assert!(lines[found - 1].ends_with("expected 2 | .o."));
    assert_eq!(lines[found + 1].find('^'), Some(lines[found].len() - 2));
    let again = lines.iter().find_map(|line| line.trim().strip_prefix("again: judge ")).unwrap();
    dir.judge(again).exits(1).says("1 case, 1.5 s");
}

#[test]
fn the_command_to_judge_again_works_from_where_check_was_run() {
    let dir = TestDir::with_sums();
    dir.write_c("three.c", "puts(\"3\");").manifest("reference = 'three.c'");
    for (folder, line) in
        [("cases", "check"), ("..", "-C work check"), ("..", "-C work/cases check")]
    {
        let judge = |line: &str| Ran::of(dir.command(line).current_dir(dir.path(folder)));
        let ran = judge(line);
        let again = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("again: judge "));
        judge(again.unwrap()).exits(1).says("expected '-'");
    }
}

#[test]
fn a_contestant_cannot_send_the_terminal_a_command() {
    let dir = TestDir::with_sums();
    let escape = "\"\\033]0;title\\007\\r\\302\\233\"";
    dir.write_c("class/\x1b[2J.c", &format!("puts({escape});"));
    dir.write_c("class/stderr.c", &format!("fputs({escape}, stderr); return 1;"));
    dir.write("class/compiler.c", format!("#pragma message {escape}\n#error \x1b[2J"));
    let in_full = dir.judge("run cases class/\x1b[2J.c class/stderr.c class/compiler.c");
    in_full.says("\\x1b]0;title\\x07");
    for ran in [in_full, dir.judge("run cases class")] {
        ran.exits(1).says("\\x1b[2J.c");
        assert!(ran.stdout.chars().all(|sign| sign == '\n' || !sign.is_control()), "{ran}");
    }
    dir.judge("run cases \x1b[2J.c").exits(2).never_says("\x1b");
}

#[test]
fn colour_and_the_progress_bar_are_only_for_a_terminal_that_wants_them() {
    let dir = TestDir::with_sums();
    dir.write_c("slow.c", "usleep(150000);");
    let line = "run cases slow.c -j 1 --no-cache";
    dir.judge(line).never_says("\x1b");
    dir.judge(&format!("{line} --color always")).says("\x1b[");
    let on_terminal = |no_color: &str| {
        let master =
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        unlockpt(&master).unwrap();
        let name = ptsname(&master, Vec::new()).unwrap();
        let screen = || std::fs::File::options().write(true).open(name.to_str().unwrap()).unwrap();
        Ran::of(
            dir.command(line)
                .env("TERM", "xterm")
                .env("NO_COLOR", no_color)
                .stdout(screen())
                .stderr(screen()),
        )
        .exits(1);
        let mut shown = Vec::new();
        // Ends with an error once no one has the other side open.
        _ = std::fs::File::from(master).read_to_end(&mut shown);
        String::from_utf8(shown).unwrap()
    };
    let (coloured, plain) = (on_terminal(""), on_terminal("1"));
    assert!(coloured.contains("\x1b[") && coloured.contains("judging ["), "{coloured}");
    assert!(plain.contains("WA") && !plain.contains('\x1b'), "{plain}");
}
