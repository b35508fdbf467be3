//! Which TLEs are run again, which are stored, and that no program holds up the judge or its
//! neighbours. A program that is to act differently from run to run needs `--sandbox none`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::engine::adding_after;
use crate::test_dir::{SUM_C, TestDir, column, has, tiers, wait_until};

/// Adds right, after `before`. That sees the input's first number as `a`, and `is_first` on the
/// first run with that input. Each run writes `a` to the file `log`.
fn logging(dir: &TestDir, before: &str) -> String {
    let (log, marks) = (dir.path("log"), dir.write("marks/.keep", "").path("marks"));
    adding_after(&format!(
        "alarm(200); dprintf(open({log:?}, O_WRONLY | O_APPEND | O_CREAT, 0600), \"%ld \", a);
         char mark[999]; sprintf(mark, \"%s/%ld\", {marks:?}, a); int is_first = !mkdir(mark, 0700);
         {before}"
    ))
}

const RUN: &str = "run sum a.c -j 1 --sandbox none";

#[test]
fn a_plain_timeout_is_run_once_and_stored_and_a_close_call_is_run_twice_and_is_not() {
    let dir = TestDir::with_sums();
    // Overtime ends at 600 ms. Case 10 is slow only the first time, as on a busy machine.
    let slow = "if (a == 1) BURN(9000); if (a == 5 || is_first) BURN(410)";
    dir.manifest("time_limit = '400ms'").write("a.c", logging(&dir, slow));
    assert_eq!(column(&dir.result(RUN)["cases"], "verdict"), ["TLE", "TLE", "AC"]);
    assert_eq!(dir.read("log"), "1 5 20 5 20 ");
    dir.write("log", "");
    assert_eq!(column(&dir.result(RUN)["cases"], "cached"), ["true", "false", "true"]);
    assert_eq!(dir.read("log"), "5 5 ");
}

#[test]
fn a_close_call_is_run_again_only_where_it_costs_points_and_lets_fail_fast_go_on() {
    let groups =
        "groups.a = { points = 30, cases = ['1', '2'] }\ngroups.b = { points = 70, cases = '10' }";
    for (slow, flag, verdicts, log) in [
        ("a != 20 || is_first", "", ["TLE", "TLE", "AC"], "1 5 20 1 20 "),
        ("a == 20 || is_first", "--fail-fast", ["AC", "AC", "TLE"], "1 1 5 5 20 20 "),
    ] {
        let dir = TestDir::with_sums();
        dir.manifest(&format!("time_limit = '400ms'\n{groups}"));
        dir.write("a.c", logging(&dir, &format!("if ({slow}) BURN(410)")));
        assert_eq!(column(&dir.result(&format!("{RUN} {flag}"))["cases"], "verdict"), verdicts);
        assert_eq!(dir.read("log"), log);
    }
}

#[test]
fn a_program_that_is_plainly_asleep_is_run_once() {
    let dir = TestDir::with_sums();
    dir.manifest("idle_limit = '2s'").write("a.c", logging(&dir, "pause()"));
    for cached in [false, true] {
        let case = &dir.result(&format!("{RUN} --case 1"))["cases"][0];
        assert!(case["verdict"] == "TLE" && case["cached"] == cached, "{case}");
    }
    assert_eq!(dir.read("log"), "1 ");
}

#[test]
fn a_mark_from_a_slow_spell_is_not_kept() {
    let dir = TestDir::new();
    for a in 1..=5 {
        dir.write(format!("cases/{a}.in"), format!("{a} 0"))
            .write(format!("cases/{a}.out"), a.to_string());
    }
    let spell = dir.write("spell", "").path("spell");
    let slow = format!("BURN(a == 1 ? 9000L : access({spell:?}, F_OK) ? 280 : 480)");
    dir.manifest("time_limit = '400ms'").write("class/ana.c", adding_after(&slow));
    let total = || dir.report("grade class --sandbox none")["people"][0]["total"].as_f64();
    assert_eq!(total(), Some(0.0));
    std::fs::remove_file(spell).unwrap();
    assert_eq!(total(), Some(80.0));
}

#[test]
fn in_batch_neither_many_cases_nor_a_second_run_take_every_slot() {
    for (cases, before) in [(4, ""), (1, "if (is_first) return BURN(410), 0;")] {
        let dir = TestDir::new();
        let (begun, go) = (dir.path("begun"), dir.path("go"));
        let waits =
            format!("{before} creat({begun:?}, 0600); while (access({go:?}, F_OK)) usleep(50000)");
        let request = |id: &str, source: &str, cases: usize| {
            let cases = vec![json!({"input": "1 2", "expected": "3"}); cases];
            json!({"id": id, "language": "c", "source": source, "cases": cases, "time_limit": 0.4, "idle_limit": 150})
        };
        let mut command = dir.command("batch -j 2 --sandbox none");
        let mut judge = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, output) = (judge.stdin.take().unwrap(), judge.stdout.take().unwrap());
        let mut results = BufReader::new(output).lines().map(|line| {
            let result: Value = serde_json::from_str(&line.unwrap()).unwrap();
            json!([result["id"], result["verdict"]])
        });
        writeln!(input, "{}", request("long", &logging(&dir, &waits), cases)).unwrap();
        wait_until("the long one waits", 100, || begun.exists());
        writeln!(input, "{}", request("quick", SUM_C, 2)).unwrap();
        assert_eq!(results.next(), Some(json!(["quick", "AC"])));
        dir.write("go", "");
        assert_eq!(results.next(), Some(json!(["long", "AC"])));
        drop(input);
        assert!(judge.wait().unwrap().success());
    }
}

#[test]
fn a_stack_overflow_is_re_however_slowly_the_machine_unwinds_it() {
    if !has("javac") {
        return;
    }
    let dir = TestDir::with_sums();
    // The report comes at 2 s of CPU time, well after the usual overtime.
    dir.write(
        "Slow.java",
        "class Slow { static int deep() { return 1 + deep(); }
         public static void main(String[] args) { try { deep(); } finally {
             var clock = java.lang.management.ManagementFactory.getThreadMXBean();
             while (clock.getCurrentThreadCpuTime() < 2e9) for (int i = 0; i < 9999; i++) args = args.clone();
         } } }",
    );
    let case = &dir.result("run cases Slow.java --case 1 --time-limit 1s")["cases"][0];
    assert!(case["verdict"] == "RE" && case["cpu_ms"].as_f64() > Some(2000.0), "{case}");
}

#[test]
fn a_case_ends_with_its_processes_though_its_streams_are_left_in_flight() {
    let dir = TestDir::new();
    // Each end of the pair holds the other, so only the kernel's garbage collector frees them.
    dir.write_c(
        "a.c",
        r#"int pair[2], stream; scanf("%d", &stream); socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
        for (int end = 0; end < 2; end++) {
            struct { struct cmsghdr head; int files[2]; } rights =
                {{CMSG_LEN(8), SOL_SOCKET, SCM_RIGHTS}, {stream, pair[!end]}};
            struct msghdr message = {0, 0, &(struct iovec){"x", 1}, 1, &rights, sizeof rights};
            if (sendmsg(pair[end], &message, 0) != 1) return 1;
        }
        right();"#,
    );
    for name in 0..12 {
        dir.write(format!("cases/{name}.in"), (name % 3).to_string())
            .write(format!("cases/{name}.out"), "ok");
    }
    for tier in tiers() {
        let mut judge = dir.command(&format!("run cases a.c -j 1 --sandbox {tier}"));
        let mut judge = judge.stdout(Stdio::null()).spawn().unwrap();
        wait_until("the judge ends", 60, || judge.try_wait().unwrap().is_some());
        assert!(judge.wait().unwrap().success(), "{tier}");
    }
}

#[test]
fn a_warden_that_stops_answering_is_one_submissions_je() {
    let dir = TestDir::with_sums();
    dir.write_c("stops.c", "kill(getppid(), SIGSTOP);");
    let report =
        dir.judge("run cases stops.c sum.c --case 1 --sandbox none --format json").exits(3).json();
    assert_eq!(column(&report["results"], "verdict"), ["JE", "AC"]);
    assert!(report.to_string().contains("stopped answering"), "{report}");
}
