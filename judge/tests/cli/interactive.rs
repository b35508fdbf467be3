//! Interactive problems: the verdict whichever side ends first, in both protocols.

use serde_json::Value;

use crate::test_dir::{PRELUDE, TestDir, tiers};

/// Both sides are this program, and each case's input holds a script for each. The interactor
/// reads `ITS SCRIPT/THE SUBMISSION'S`, and sends the second as its first line.
const ACTOR_C: &str = r#"#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char **argv) {
    char script[999] = "", line[999];
    int kattis = argc > 1 && argv[3][0] == 'f', right = kattis ? 42 : 0, wrong = kattis ? 43 : 1;
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    fgets(script, 999, argc > 1 ? fopen(argv[1], "r") : stdin);
    if (argc > 1) puts(strchr(script, '/') + 1), fflush(stdout), *strchr(script, '/') = 0;
    for (char *word = strtok(script, " \n"); word; word = strtok(0, " \n")) {
        long n = atol(word + strcspn(word, "0123456789"));
#define ON(name) if (!strncmp(word, name, strlen(name)))
        ON("say") printf("%ld\n", n), fflush(stdout);
        ON("mumble") printf("%ld\n", n);
        ON("hear") if (!fgets(line, 999, stdin) || atol(line) != n) return fputs("misheard", stderr), wrong;
        ON("ask") while (n--) printf("%ld\n", n), fflush(stdout), fgets(line, 999, stdin);
        ON("reply") while (n--) fputs(fgets(line, 999, stdin), stdout), fflush(stdout);
        ON("drain") while (fgets(line, 999, stdin));
        ON("flood") while (n--) printf("%1023d\n", 0);
        ON("work") for (clock_t from = clock(); clock() - from < n * 1000;);
        ON("sleep") usleep(n * 1000);
        ON("until") n = n * 1000000 + start.tv_nsec, clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){start.tv_sec + n / 1000000000, n % 1000000000}, 0);
        ON("hog") for (volatile char *heap = malloc(n <<= 20); n > 0;) heap[n -= 4096] = 1;
        ON("mute") fclose(stdout);
        ON("deaf") close(0);
        ON("log") fprintf(fopen(argv[2], "w"), "%ld\n", n);
        ON("half") return fputs(kattis ? "0.5" : "points 0.5", kattis ? fopen("feedback/score.txt", "w") : stderr), kattis ? 42 : 7;
        ON("crash") fputs("crashing", stderr), raise(SIGSEGV);
        ON("exit") return n;
        ON("reject") return wrong;
    }
    return right;
}"#;

fn stage(kind: &str, keys: &str) -> TestDir {
    let dir = TestDir::new();
    let interactor = format!("interactor = {{ kind = '{kind}', source = 'actor.c' }}");
    dir.write("actor.c", ACTOR_C).manifest(&format!("{interactor}\n{keys}"));
    dir
}

/// Each row is the two scripts, the verdict, and a part of the message.
#[track_caller]
fn assert_verdicts(rows: &[(&str, &str, &str)]) {
    let in_protocol = |kind| {
        let dir = stage(kind, "time_limit = 0.2\nmemory_limit = '16 MiB'\noutput_limit = '4 MiB'");
        for (place, (scripts, ..)) in rows.iter().enumerate() {
            dir.write(format!("cases/{place}.in"), scripts);
        }
        let result = dir.result("run sum actor.c -j 4");
        for (place, &(scripts, verdict, words)) in rows.iter().enumerate() {
            let case = &result["cases"][place];
            let has_words = case["message"].as_str().is_some_and(|said| said.contains(words));
            assert!(case["verdict"] == verdict && has_words, "{kind}, {scripts}: {case}");
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| in_protocol("testlib"));
        in_protocol("kattis");
    });
}

#[test]
fn the_interactor_rules_on_a_submission_that_ends_well() {
    assert_verdicts(&[
        ("say1 hear2/hear1 say2", "AC", ""),
        ("hear2 drain/mumble2", "AC", ""),
        ("hear2/say3", "WA", "misheard"),
        ("hear2/", "WA", "misheard"),
        ("hear2 say1 say1/say2", "AC", ""),
        ("hear2 half/say2", "PA", ""),
        ("hear2 crash/say2", "JE", "crashing"),
        ("crash/hear1", "JE", "crashing"),
        ("exit99/work9000", "JE", "exit code 99"),
        // It is said only in overtime.
        ("hear2/work250 say3", "TLE", "CPU time"),
    ]);
}

#[test]
fn a_rejection_stands_whatever_the_submission_does_next_and_however_slow_it_comes() {
    assert_verdicts(&[
        ("hear2/say3 hear1", "WA", "misheard"),
        ("hear2/say3 crash", "WA", "misheard"),
        ("hear2/say3 work9000", "WA", "misheard"),
        ("hear2/say3 sleep60000", "WA", "misheard"),
        ("hear2/say3 flood9000", "WA", "misheard"),
        ("hear3 work400 reject/say3 crash", "WA", ""),
        ("hear3 work400 reject/say3 work9000", "WA", ""),
        ("hear3 work400 reject/say3 hog64", "WA", ""),
        ("sleep500 hear2/say3 crash", "WA", "misheard"),
        ("mute work300 reject/hear1", "WA", ""),
    ]);
}

#[test]
fn a_rejection_stands_at_whatever_moment_the_last_words_are_read() {
    // The judge looks at both sides every 100 ms, and the interactor is slow to rule once it reads.
    // It sleeps until fixed moments: a wait for a processor must not push its sleep into a lull.
    let plans: Vec<String> = (100..200)
        .step_by(10)
        .map(|ms| format!("until{ms} hear3 until{} reject/say3 crash", ms + 40))
        .collect();
    assert_verdicts(&plans.iter().map(|plan| (plan.as_str(), "WA", "")).collect::<Vec<_>>());
}

#[test]
fn a_submission_that_fails_first_is_not_wrong_for_the_silence_that_follows() {
    assert_verdicts(&[
        ("hear2/crash", "RE", "SIGSEGV"),
        ("hear2 hear3/say2 exit5", "RE", "exit code 5"),
        ("sleep300 hear2 hear3/say2 crash", "RE", "SIGSEGV"),
        ("hear2/work9000 say3", "TLE", "CPU time"),
        ("hear2/hog256 sleep60000 say3", "MLE", ""),
        ("hear2/mute work100 crash", "RE", "SIGSEGV"),
        ("hear2/mute work9000", "TLE", "CPU time"),
        ("hear2/mute sleep600 crash", "RE", "SIGSEGV"),
        ("hear2/mute sleep60000", "TLE", "idle"),
    ]);
}

#[test]
fn an_accepted_submission_must_still_end_well() {
    assert_verdicts(&[
        ("hear2/say2 drain crash", "RE", "SIGSEGV"),
        ("hear2/say2 work9000", "TLE", "CPU time"),
        ("hear2/say2 sleep60000", "TLE", "idle"),
        ("hear2/say2 drain say3", "AC", ""),
    ]);
}

#[test]
fn both_waiting_is_a_timeout_with_a_hint() {
    assert_verdicts(&[("hear2 say1/mumble2 hear1", "TLE", "flush")]);
}

#[test]
fn an_interactor_that_sleeps_through_its_turn_is_a_judge_error() {
    assert_verdicts(&[("hear2 sleep60000/say2", "JE", "did nothing")]);
}

#[test]
fn the_interactors_time_is_not_the_contestants() {
    assert_verdicts(&[
        ("sleep2000 hear2 say1/say2 hear1", "AC", ""),
        ("reply1 sleep900 reply1 sleep900 reply1/ask3", "AC", ""),
    ]);
    let dir = stage("kattis", "time_limit = 0.1");
    dir.write("cases/1.in", "hear2 work1500 say1/say2 hear1");
    assert_eq!(dir.result("run sum actor.c")["verdict"], "AC");
}

#[test]
fn either_side_may_close_a_stream_early() {
    assert_verdicts(&[
        ("say1 mute hear2/drain say2", "AC", ""),
        ("drain say1/say2 mute hear1", "AC", ""),
        ("hear2/mute hear1", "WA", "misheard"),
        ("hear2/mute sleep600", "WA", "misheard"),
        ("drain say1 reject/mute hear1 crash", "WA", ""),
        ("drain/say2 mute drain", "AC", ""),
        ("deaf say1/hear1 say2 say2", "AC", ""),
        ("hear2 say1 say1 hear3/deaf say2 say3", "AC", ""),
    ]);
}

#[test]
fn floods_end_with_a_verdict() {
    assert_verdicts(&[
        ("drain/flood3000", "AC", ""),
        ("flood3000/drain", "AC", ""),
        ("flood3000/", "AC", ""),
        ("drain/flood9000", "OLE", "4 MiB"),
        ("/flood4097", "OLE", "4 MiB"),
        ("flood3000 drain/flood3000 drain", "TLE", "idle"),
    ]);
}

#[test]
fn a_long_dialogue_is_accepted() {
    let dir = stage("kattis", "time_limit = 10");
    dir.write("cases/1.in", "reply50000/ask50000").judge("run sum actor.c").exits(0);
}

#[test]
fn both_sides_share_one_processor_and_the_checker_is_free_again() {
    // As the submission it says where it may run, and as the interactor it compares that.
    let both_sides = r#"int main(int argc, char **argv) {
        cpu_set_t own; int other;
        sched_getaffinity(0, sizeof own, &own);
        int only = CPU_COUNT(&own) == 1 ? sched_getcpu() : -1;
        if (argc == 1) return printf("%d\n", only) < 0;
        return scanf("%d", &other) != 1 || only < 0 || other != only;
    }"#;
    let all = rustix::thread::sched_getaffinity(None).unwrap().count();
    let checker = "checker = { kind = 'testlib', source = 'check.c' }";
    let dir = stage("testlib", checker);
    dir.write("actor.c", format!("{PRELUDE}{both_sides}"));
    let count = "cpu_set_t own; sched_getaffinity(0, sizeof own, &own);";
    dir.write_c("check.c", &format!("{count} return CPU_COUNT(&own) != {all};"));
    for name in 0..8 {
        dir.write(format!("cases/{name}.in"), "");
    }
    for tier in tiers() {
        dir.judge(&format!("run sum actor.c -j 2 --sandbox {tier}")).exits(0);
    }
}

#[test]
fn a_failure_shows_the_start_of_the_dialogue() {
    let dir = stage("testlib", "");
    dir.write("cases/1.in", "reply30 reject/ask30");
    let ran = dir.judge("run sum actor.c");
    ran.exits(1).says("submission: 29").says("interactor: 29").says("…").never_says(": 15");
}

#[test]
fn a_checker_reads_the_log_of_a_testlib_interactor_and_regen_stores_it() {
    let dir = stage("testlib", "checker = 'tokens'\nreference = 'actor.c'");
    dir.write("cases/1.in", "hear2 log7/say2").write("cases/2.in", "log7 half/");
    dir.judge("run sum actor.c").exits(2).says("no expected output");
    dir.judge("regen").exits(0);
    assert_eq!(dir.read("cases/1.out"), "7\n");
    let scores = |result: Value| [0, 1].map(|place| result["cases"][place]["score"].clone());
    assert_eq!(scores(dir.result("run sum actor.c")), [100.0, 50.0]);
    dir.write("cases/1.out", "8").write("cases/2.out", "8");
    assert_eq!(scores(dir.result("run sum actor.c")), [0.0, 0.0]);
    dir.write("cases/1.in", "log7 reject/").judge("regen").exits(1).says("gets WA on case 1");
}

#[test]
fn a_checker_of_the_log_needs_no_expected_output() {
    let checker = "checker = { kind = 'testlib', source = 'check.c' }\nreference = 'actor.c'";
    let dir = stage("testlib", checker);
    let check =
        "#include <stdio.h>\nint main(int n, char **v) { return getc(fopen(v[2], \"r\")) != '7'; }";
    dir.write("check.c", check).write("cases/1.in", "log7/").judge("check").exits(0);
    dir.judge("regen --check").exits(0);
    dir.write("cases/1.in", "log8/").judge("run sum actor.c").exits(1).says("WA");
}

#[test]
fn what_cannot_work_with_an_interactor_is_refused() {
    for (kind, keys, words) in [
        ("kattis", "checker = 'lines'", "needs a testlib interactor"),
        ("testlib", "input_file = 'a.in'", "standard streams"),
    ] {
        stage(kind, keys).judge("run sum actor.c").exits(2).says(words).says("problems.toml:5");
    }
}
