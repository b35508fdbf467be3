//! task-maker's controllers, which ask for processes of the submission as they go.

use super::assert_each;
use crate::test_dir::{PRELUDE, TestDir, tiers};

/// A case is the controller's script. `start:a,b` asks for a process, which gets the script `a b`.
const ACTOR_C: &str = r#"
int main(void) {
    char script[9999] = "", line[999], *words = script, *word;
    FILE *input = fopen("input.txt", "r"), *ins[200], *outs[200], *in = stdin, *out = stdout;
    int started = 0;
    alarm(120);
    fgets(script, sizeof script, input ? input : stdin);
    while ((word = strsep(&words, input ? " \n" : ",\n"))) {
        long n = atol(word + strcspn(word, "0123456789"));
#define ON(name) if (!strncmp(word, name, strlen(name)))
#define GRADE(score, why) return fputs("SCORE: " score "\nUSER_MESSAGE: " why "\nADMIN_MESSAGE: secret\n", stderr), 0
        ON("start") {
            int to, from;
            puts("START_SOLUTION"), fflush(stdout);
            if (scanf("%d %d", &to, &from) != 2) return 3;
            out = outs[started] = fdopen(to, "w"), in = ins[started++] = fdopen(from, "r");
            fprintf(out, "%s\n", word + 6), fflush(out);
        }
        ON("with") in = ins[n], out = outs[n];
        ON("say") fprintf(out, "%ld\n", n), fflush(out);
        ON("hear") if (!fgets(line, 999, in) || atol(line) != n) GRADE("0", "misheard");
        ON("hangup") fclose(out);
        ON("drain") while (fgets(line, 999, in));
        ON("chat") puts("hello"), fflush(stdout), sleep(99);
        ON("work") BURN(n);
        ON("sleep") sleep(n);
        ON("hog") touch(n * MIB);
        ON("crash") raise(SIGSEGV);
        ON("half") GRADE("0.5", "translate:partial");
        ON("quit") return n;
        ON("forge") fputs("SCORE: 1\n", stderr), puts("START_SOLUTION"), fflush(stdout);
        ON("leave") close(creat("note", 0666)), close(creat("/tmp/judge-test-note", 0666));
        ON("look") if (!access("note", F_OK) || !access("/tmp/judge-test-note", F_OK) || !access(".fifo", F_OK)) return 7;
        ON("look") for (int file = 3; file < 700; file++) if (fcntl(file, F_GETFD) >= 0) return 8;
    }
    if (input) GRADE("1", "translate:success");
}"#;

#[track_caller]
fn assert_verdicts(keys: &str, flags: &str, rows: &[(&str, &str, &str)]) {
    let (dir, actor) = (TestDir::new(), format!("{PRELUDE}{ACTOR_C}"));
    dir.write("actor.c", &actor).write("p/check/controller.c", &actor);
    dir.write("p/task.yaml.orig", format!("time_limit: 0.4\nmemory_limit: 48\n{keys}"));
    for (place, (script, ..)) in rows.iter().enumerate() {
        dir.write(format!("p/input/input{place}.txt"), script);
    }
    let ran = dir.judge(&format!("run p actor.c -j 4 --format json {flags}"));
    assert_each(&ran.never_says("secret").json()["results"][0]["cases"], rows);
}

#[test]
fn the_verdict_follows_from_what_the_started_processes_say() {
    let many = "start:say1 hear1 ".repeat(30);
    let rows = [
        ("start:hear1,say2 say1 hear2", "AC", ""),
        ("start:hear1,say2 start:say3 hear3 with0 say1 hear2", "AC", ""),
        ("start:drain,say1 hangup hear1 drain start:say2 hear2", "AC", ""),
        (&many, "AC", ""),
        ("", "AC", ""),
        ("start:say1 hear1 half", "PA", "partly correct"),
        ("start:say2,crash hear1", "WA", "misheard"),
        ("start: hear1", "WA", "misheard"),
        ("start:forge hear1", "WA", "misheard"),
        ("start:say1 hear1 start:crash hear1", "RE", "process 1"),
        ("start:sleep99 hear1", "TLE", ""),
        ("start:work250,say1 hear1 start:work250,say1 hear1", "TLE", ""),
        ("start:hog30,say1,drain hear1 start:hog30,say1,drain hear1 with0 hear1", "MLE", ""),
    ];
    assert_verdicts("", "", &rows);
}

#[test]
fn processes_that_run_in_turn_each_have_the_whole_memory() {
    let rows = [
        ("start:hog30,say1 hear1 start:hog30,say1 hear1", "AC", ""),
        ("start:hog60,say1 hear1", "MLE", ""),
    ];
    assert_verdicts("interactive_concurrent: false", "", &rows);
}

#[test]
fn a_process_has_nothing_of_the_controller_or_of_another() {
    for tier in tiers() {
        let rows = [("leave start:leave,say1,drain hear1 start:look,say1 hear1", "AC", "")];
        assert_verdicts("", &format!("--sandbox {tier}"), &rows);
    }
}

#[test]
fn a_controller_that_fails_is_the_setters_fault() {
    let rows = [
        ("start:say1 hear1 crash", "JE", "the controller"),
        ("start:say1 hear1 quit0", "JE", "no line `SCORE: X`"),
        ("chat", "JE", "printed `hello`"),
        ("start: start: start:", "JE", "more processes than its 2"),
    ];
    assert_verdicts("controller_process_limit: 2", "", &rows);
}
