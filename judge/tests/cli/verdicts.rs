//! Small real programs and the verdict each must get, in each tier and as each user.

use serde_json::Value;

use crate::test_dir::{TestDir, column, tiers};

/// A name, the body of `main`, the verdict, and words of the message or of standard error.
type Row = (&'static str, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const UNDER_JOC14_LIMITS: &[Row] = &[
    ("right", "right();", "AC", ""),
    ("wrong", "puts(\"no\");", "WA", "line 1, column 1"),
    ("silent", "", "WA", "the output is empty"),
    ("touches_4_mib", "touch(4 * MIB); right();", "AC", ""),
    ("touches_8_mib", "touch(8 * MIB); right();", "MLE", "the limit is 6144 KiB"),
    ("touches_900_mib", "touch(900 * MIB); right();", "MLE", ""),
    ("untouched_array", "static volatile char big[200 * MIB]; big[7] = 1; right();", "AC", ""),
    ("untouched_heap", "volatile char *big = malloc(900 * MIB); big[0] = 1; right();", "AC", ""),
    ("frees_its_peak", "free(touch(8 * MIB)); right();", "MLE", ""),
    ("peak_then_crash", "touch(8 * MIB); abort();", "MLE", ""),
    ("peak_then_spin", "touch(8 * MIB); BURN(5000);", "MLE", ""),
    ("endless_recursion", "return recurse(5000000);", "MLE", ""),
    ("memory_after_main_exits", "pthread_t t; pthread_create(&t, 0, touch_and_nap, (void *)(64 * MIB)); pthread_exit(0);", "MLE", ""),
    ("uses_a_third_of_its_time", "BURN(30); right();", "AC", ""),
    ("spins", "BURN(5000);", "TLE", "CPU time"),
    ("right_then_spins", "right(); BURN(5000);", "TLE", ""),
    ("a_little_too_slow", "BURN(103); right();", "TLE", ""),
    ("ignores_signals", "for (int s = 1; s < 32; s++) if (s != SIGALRM) signal(s, SIG_IGN); BURN(5000);", "TLE", ""),
    ("threads", "in_threads(8, burn, 1); right();", "AC", ""),
    ("time_in_threads", "in_threads(4, burn, 50); right();", "TLE", ""),
    ("time_in_children", "for (int i = 0; i < 4; i++) { int pid = fork(); if (pid <= 0) BURN(pid ? 200 : 50); if (!pid) _exit(0); wait(0); } right();", "TLE", ""),
    ("calls_system", "(void)!system(\"pause 2>/dev/null\"); right();", "AC", ""),
    ("naps", "usleep(300000); right();", "AC", ""),
    ("sleeps", "sleep(8); right();", "TLE", "was idle"),
    ("right_then_crashes", "right(); *(volatile int *)0 = 1;", "RE", "SIGSEGV): segmentation fault"),
    ("aborts", "fputs(\"last words\\n\", stderr); abort();", "RE", "last words"),
    ("exits_with_3", "right(); return 3;", "RE", "exit code 3"),
    ("exits_with_127", "return 127;", "RE", "exit code 127"),
    ("raises_sigfpe", "raise(SIGFPE);", "RE", "division by zero"),
    ("raises_sigxcpu", "raise(SIGXCPU);", "RE", "SIGXCPU"),
    ("raises_sigxfsz", "raise(SIGXFSZ);", "RE", "SIGXFSZ"),
    ("raises_sigkill", "raise(SIGKILL);", "RE", "SIGKILL"),
    ("raises_sigpipe", "raise(SIGPIPE); right();", "RE", "SIGPIPE"),
    ("closes_its_streams", "right(); close(0); close(1); close(2); BURN(10);", "AC", ""),
];

#[rustfmt::skip]
const UNDER_USUAL_LIMITS: &[Row] = &[
    ("reads_none_of_its_input", "right();", "AC", ""),
    ("maps_its_input", "struct stat s; fstat(0, &s); char *in = mmap(0, s.st_size, PROT_READ, MAP_SHARED, 0, 0); if (in[s.st_size - 1] == '7') right();", "AC", ""),
    ("reopens_its_streams", "if (fgetc(fopen(\"/dev/stdin\", \"r\")) == '7') fputs(\"ok\", fopen(\"/dev/stdout\", \"w\"));", "AC", ""),
    ("cannot_change_its_input", "if (write(0, \"x\", 1) < 0 && write(open(\"/dev/stdin\", O_WRONLY), \"x\", 1) < 0) right();", "AC", ""),
    ("recurses_a_million_deep", "if (recurse(1000000) == 1000000) right();", "AC", ""),
    ("uses_a_scratch_file", "FILE *f = fopen(\"notes\", \"w+\"); fputs(\"k\", f); rewind(f); if (fgetc(f) == 'k' && !remove(\"notes\")) right();", "AC", ""),
    ("prints_up_to_the_limit", "right(); for (long i = 3; i < MIB; i++) putchar(' ');", "AC", ""),
    ("prints_one_byte_more", "right(); for (long i = 3; i <= MIB; i++) putchar(' ');", "OLE", "1 MiB"),
    ("floods_stdout", "flood(1, 900 * MIB);", "OLE", ""),
    ("floods_and_ignores_sigxfsz", "signal(SIGXFSZ, SIG_IGN); flood(1, 2 * MIB); BURN(5000);", "OLE", ""),
    ("floods_a_file", "flood(creat(\"big\", 0600), 900 * MIB);", "OLE", ""),
    ("fills_its_folder", "char name[9]; for (int i = 0; i < 60; i++) { sprintf(name, \"%d\", i); flood(creat(name, 0600), MIB / 2); } right();", "OLE", ""),
    ("fills_deleted_files", "for (int i = 0; i < 60; i++) { int f = creat(\"gone\", 0600); unlink(\"gone\"); flood(f, MIB / 2); } sleep(60); right();", "OLE", ""),
    ("floods_stderr", "flood(2, 50 * MIB); right();", "AC", ""),
    ("floods_stderr_then_fails", "flood(2, 50 * MIB); fputs(\"\\nthe cause\\n\", stderr); return 1;", "RE", "the cause"),
    ("floods_threads", "in_threads(400, nap, 60000); right();", "RE", "more than 256 threads"),
];

/// Each row is a case of `all.c`, which knows it by how much longer than `input` its input is.
/// The case 0 has none, and is right.
fn with_table(rows: &[Row], input: &[u8]) -> TestDir {
    let dir = TestDir::new();
    dir.write("cases/0.in", "").write("cases/0.out", "ok\n");
    let mut main = "struct stat given; fstat(0, &given); if (!given.st_size) right();\n".to_owned();
    for (place, (name, body, ..)) in rows.iter().enumerate() {
        let input = [input, &vec![b'7'; place]].concat();
        main += &format!("if (given.st_size == {}) {{ {body} }}\n", input.len());
        dir.write(format!("cases/{name}.in"), input).write(format!("cases/{name}.out"), "ok\n");
    }
    dir.write_c("all.c", &main).write_c("not_c.c", "right(;");
    dir
}

fn assert_row(report: &Value, (name, _, verdict, words): &Row) {
    let (tier, mut cases) =
        (&report["sandbox"], report["results"][0]["cases"].as_array().unwrap().iter());
    let case = cases.find(|case| case["name"] == *name).unwrap_or_else(|| panic!("{report}"));
    assert_eq!(case["verdict"], *verdict, "{tier}: {case}");
    assert!(case.to_string().contains(words), "{tier}: no `{words}` in {case}");
    assert!(case["memory_kib"].as_u64().unwrap() < 300 * 1024, "{tier}: stopped late: {case}");
}

fn assert_is_not_c(result: &Value) {
    assert_eq!(result["verdict"], "CE", "{result}");
    assert!(result["message"].to_string().contains("not_c.c:"), "{result}");
}

fn assert_verdicts(rows: &[Row], input: &[u8], limits: &str) {
    let dir = with_table(rows, input);
    for tier in tiers() {
        let line = format!("run cases all.c not_c.c {limits} --sandbox {tier} --format json");
        for ran in dir.as_each_user(&line) {
            let report = ran.exits(1).json();
            assert_eq!(report["sandbox"], tier);
            rows.iter().for_each(|row| assert_row(&report, row));
            assert_is_not_c(&report["results"][1]);
        }
    }
}

/// The same, where each row is forked from a started `env`. It is the second case of a judge of its
/// own, as a warm start that is given up makes the next cases start cold.
fn assert_verdicts_warm(rows: &[Row], input: &[u8], limits: &str) {
    let dir = with_table(rows, input);
    dir.manifest("[languages.c]\nrun = 'env {binary}'\nwarm_start = true");
    for tier in tiers() {
        for row in rows {
            let flags =
                format!("--case 0 --case {} {limits} -j 1 --no-cache --sandbox {tier}", row.0);
            assert_row(&dir.report(&format!("run sum all.c {flags}")), row);
        }
        assert_is_not_c(&dir.result(&format!("run sum not_c.c {limits} --sandbox {tier}")));
    }
}

#[test]
fn the_tables_hold_for_warm_starts() {
    assert_verdicts_warm(UNDER_JOC14_LIMITS, b"1\n", "--time-limit 0.1s --memory-limit 6144KB");
    assert_verdicts_warm(UNDER_USUAL_LIMITS, &vec![b'7'; 8 << 20], "--output-limit 1MiB");
}

#[test]
fn under_the_limits_of_joc14() {
    assert_verdicts(UNDER_JOC14_LIMITS, b"1\n", "--time-limit 0.1s --memory-limit 6144KB");
}

#[test]
fn under_usual_limits_with_a_large_input() {
    assert_verdicts(UNDER_USUAL_LIMITS, &vec![b'7'; 8 << 20], "--output-limit 1MiB");
}

#[test]
fn the_time_of_children_counts_where_a_language_may_have_them() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", "ok\n");
    dir.manifest("time_limit = 0.1\n[languages.c]\nprocesses = true");
    let child = |work| {
        format!("int pid = fork(); if (pid < 0) return 1; if (!pid) {{ {work}; _exit(0); }}")
    };
    dir.write_c("1.c", &format!("{} wait(0); right();", child("BURN(5)")));
    dir.write_c(
        "2.c",
        &format!("for (int i = 0; i < 4; i++) {{ {} wait(0); }} right();", child("BURN(50)")),
    );
    dir.write_c("3.c", &format!("{} sleep(5); right();", child("BURN(5000)")));
    dir.write_c("4.c", &format!("{} wait(0); right();", child("touch(900 * MIB)")));
    for tier in tiers().into_iter().chain(["none"]) {
        let results = &dir
            .report(&format!("run sum 1.c 2.c 3.c 4.c --memory-limit 16MiB --sandbox {tier}"))["results"];
        assert_eq!(column(results, "verdict"), ["AC", "TLE", "TLE", "MLE"], "{tier}");
        assert!(results[2]["cases"][0]["message"].as_str().unwrap().contains("CPU time"));
    }
}

#[test]
fn the_verdict_is_that_of_the_first_failing_case_in_natural_order() {
    let dir = TestDir::with_sums();
    // Case 10 fails at once, and case 2 only after a while.
    dir.write_c("a.c", "int a, b; scanf(\"%d %d\", &a, &b); if (a == 20) abort(); if (a == 5) usleep(200000); puts(\"3\");");
    let result = dir.result("run cases a.c -j 3");
    assert_eq!(column(&result["cases"], "name"), ["1", "2", "10"]);
    assert_eq!(column(&result["cases"], "verdict"), ["AC", "WA", "RE"]);
    assert_eq!(result["verdict"], "WA");
    assert_eq!(result["score"], 33.333333);
    assert_eq!(
        column(&dir.result("run cases a.c -j 3 --fail-fast --no-cache")["cases"], "name"),
        ["1", "2"]
    );
    assert_eq!(column(&dir.result("run cases a.c --case '1*'")["cases"], "name"), ["1", "10"]);
}

#[test]
fn named_files_replace_the_standard_streams() {
    let dir = TestDir::with_sums();
    let reads = "int a, b; if (fscanf(fopen(\"s.in\", \"r\"), \"%d %d\", &a, &b) != 2) return 1;";
    dir.write_c("files.c", &format!("{reads} fprintf(fopen(\"s.out\", \"w\"), \"%d\", a + b);"));
    dir.write_c("prints.c", &format!("{reads} printf(\"%d\", a + b);"));
    dir.manifest("input_file = 's.in'\noutput_file = 's.out'");
    dir.judge("run sum files.c").exits(0);
    dir.judge("run cases files.c --input-file s.in --output-file s.out").exits(0);
    dir.judge("run sum prints.c")
        .exits(1)
        .says("WA")
        .says("printed to standard output, but this problem reads s.in and writes s.out");
    dir.judge("run sum sum.c").exits(1).says("RE").says("this problem reads s.in");
}

#[test]
fn each_text_checker_forgives_only_what_it_should() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", "1 2\n3\n");
    for (name, output) in [
        ("1", "1 2\\n3\\n"),
        ("2", "1 2 \\r\\n3\\n\\n"),
        ("3", "1\\n2  3"),
        ("4", "1 2\\n3.0\\n"),
        ("5", "1 2\\n3\\xff\\n"),
    ] {
        dir.write_c(format!("class/{name}.c"), &format!("printf(\"{output}\");"));
    }
    for (checker, accepted) in [("exact", 1), ("lines", 2), ("tokens", 3), ("float", 4)] {
        let report = dir.report(&format!("run cases class --checker {checker}"));
        let expected: Vec<&str> =
            (1..=5).map(|number| if number <= accepted { "AC" } else { "WA" }).collect();
        assert_eq!(column(&report["results"], "verdict"), expected, "{checker}");
    }
}

#[test]
fn check_fails_when_a_solution_is_not_as_declared() {
    let dir = TestDir::with_sums();
    dir.write("twin.c", dir.read("sum.c"))
        .write_c("three.c", "puts(\"3\");")
        .write_c("crash.c", "abort();");
    for (declared, code, words) in [
        (
            "'three.c' = 'WA'\n'crash.c' = ['WA', 'RE']\n'twin.c' = 'AC'",
            0,
            "4 of 4 solutions as declared",
        ),
        ("'twin.c' = 'WA'", 1, "declared WA, but no case is"),
        ("'three.c' = 'TLE'", 1, "declared TLE, but case 2 is WA"),
        ("'crash.c' = 'AC'", 1, "declared AC, but case 1 is RE"),
    ] {
        dir.manifest(&format!("reference = 'sum.c'\n[problems.sum.expect]\n{declared}"));
        dir.judge("check").exits(code).says(words);
    }
    dir.manifest("reference = 'three.c'").judge("check").exits(1).says("case 2 is WA");
}
