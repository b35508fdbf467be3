//! Communication tasks: one or several processes and a CMS manager, on FIFOs and standard streams.

use super::assert_each;
use crate::test_dir::{PRELUDE, TestDir, tiers};

/// A case is `MANAGER'S SCRIPT/FIRST PROCESS'S/SECOND'S`. The manager sends each process its script.
/// `with1` turns the manager to that process. Each side opens the FIFO that it reads first, which
/// would block both if the FIFOs were shared.
const ACTOR_C: &str = r#"#include <sys/file.h>
int main(int argc, char **argv) {
    char script[999] = "", line[999], *rest = script;
    FILE *ins[2] = {stdin}, *outs[2] = {stdout}, *input = fopen("input.txt", "r");
    alarm(120);
    for (int i = 0; 2 * i + 2 < argc; i++) ins[i] = fopen(argv[2 * i + 1], "r"), outs[i] = fopen(argv[2 * i + 2], "w");
    FILE *in = ins[0], *out = outs[0];
    fgets(script, 999, input ? stdin : in);
    if (input) for (int i = 0; i <= argc / 2; i++) {
        char *part = strsep(&rest, "/");
        if (i) fprintf(outs[i - 1], "%s\n", part), fflush(outs[i - 1]);
    }
    for (char *word = strtok(script, " \n"); word; word = strtok(0, " \n")) {
        long n = atol(word + strcspn(word, "0123456789"));
#define ON(name) if (!strncmp(word, name, strlen(name)))
        ON("with") in = ins[n], out = outs[n];
        ON("say") fprintf(out, "%ld\n", n), fflush(out);
        ON("index") fprintf(out, "%s\n", argc % 2 ? "9" : argv[argc - 1]), fflush(out);
        ON("hear") if (!fgets(line, 999, in) || atol(line) != n) return fputs("misheard", stderr), puts("0"), !input;
        ON("drain") while (fgets(line, 999, in));
        ON("flood") while (n--) fprintf(out, "%1023d\n", 0);
        ON("mute") fclose(out);
        ON("work") BURN(n);
        ON("sleep") sleep(n);
        ON("hog") touch(n * MIB);
        ON("crash") raise(SIGSEGV);
        ON("half") return puts("0.5"), 0;
        ON("quit") return n;
        char *places[] = {"note", "../note", "/tmp/judge-test-note", "/dev/shm/judge-test-note", ".fifo/from_process_0"};
        struct flock lock = {F_RDLCK};
        ON("leave") flock(open(argv[0], O_RDONLY), LOCK_EX), fcntl(open(argv[0], O_RDONLY), F_SETLK, &lock);
        ON("look") if (lock.l_type = F_WRLCK, fcntl(open(argv[0], O_RDONLY), F_GETLK, &lock) || lock.l_type != F_UNLCK) return 8;
        ON("look") if (flock(open(argv[0], O_RDONLY), LOCK_EX | LOCK_NB)) return 9;
        ON("leave") for (int i = 0; i < 4; i++) close(creat(places[i], 0666));
        ON("look") for (int i = 0; i < 5; i++) if (open(places[i], O_RDONLY | O_NONBLOCK) >= 0) return 7;
    }
    if (input) puts("1");
}"#;

#[track_caller]
fn assert_verdicts(keys: &str, flags: &str, rows: &[(&str, &str, &str)]) {
    let dir = TestDir::new();
    dir.write("actor.c", format!("{PRELUDE}{ACTOR_C}")).manifest(&format!(
        "interactor = {{ kind = 'cms', source = 'actor.c', {keys} }}
        time_limit = 0.2\nmemory_limit = '16 MiB'\noutput_limit = '4 MiB'"
    ));
    for (place, (scripts, ..)) in rows.iter().enumerate() {
        dir.write(format!("cases/{place}.in"), scripts);
    }
    assert_each(&dir.result(&format!("run sum actor.c -j 4 {flags}"))["cases"], rows);
}

#[test]
fn the_verdict_follows_from_what_two_processes_say() {
    let rows = [
        ("hear0 with1 hear1/index/index", "AC", ""),
        ("say5 hear6 with1 say6 hear5/hear5 say6/hear6 say5", "AC", ""),
        ("mute with1 mute/drain/drain", "AC", ""),
        ("drain with1 drain/flood2000/flood2000", "AC", ""),
        ("flood2000 with1 hear1//say1", "AC", ""),
        ("hear1 half/say1/", "PA", "0.5 of 1"),
        ("hear1/say2 crash/sleep99", "WA", "misheard"),
        ("with1 hear1//", "WA", "misheard"),
        ("hear1/mute drain/drain", "WA", "misheard"),
        ("hear1 with1 hear1/say1/crash", "RE", "process 1: "),
        ("hear1/say1/drain quit3", "RE", "process 1: ended with exit code 3"),
        ("hear1/hog32/drain", "MLE", "process 0: "),
        ("drain/flood5000/", "OLE", "process 0: "),
        ("hear1 with1 hear1/work120 say1/work120 say1", "TLE", "CPU time"),
        // The manager has words to read, but rightly waits for the other process.
        ("hear1/drain/say1", "TLE", "idle"),
        ("hear1 crash/say1/", "JE", "the manager ended by signal"),
        ("quit0/drain/drain", "JE", "no number"),
    ];
    std::thread::scope(|scope| {
        scope.spawn(|| assert_verdicts("processes = 2, streams = 'stdio'", "", &rows));
        assert_verdicts("processes = 2", "", &rows);
    });
}

#[test]
fn a_lone_process_gets_no_index() {
    let rows = [("hear9/index", "AC", ""), ("hear1/", "WA", ""), ("hear1/crash", "RE", "signal")];
    assert_verdicts("streams = 'stdio'", "", &rows);
    assert_verdicts("streams = 'fifo'", "", &rows);
}

#[test]
fn a_process_finds_no_file_or_lock_of_another() {
    let rows = [
        ("hear1 with1 say1 hear2/leave say1 drain/hear1 look say2", "AC", ""),
        ("with1 hear2//leave look say2", "RE", "exit code 7"),
    ];
    for tier in tiers() {
        assert_verdicts("processes = 2", &format!("--sandbox {tier}"), &rows);
    }
}

#[test]
fn a_fifo_that_is_opened_late_or_never_blocks_nobody() {
    let dir = TestDir::new();
    let program =
        |body: &str| format!("{PRELUDE}int main(int argc, char **argv) {{ alarm(120); {body} }}");
    let manager = r#"FILE *to = fopen(argv[2], "w"); fputs("41", to); fclose(to); usleep(300000);
        int got = 0; fscanf(fopen(argv[1], "r"), "%d", &got); printf("%d", got == 42);"#;
    let late = r#"usleep(150000); int n; fscanf(fopen(argv[1], "r"), "%d", &n); fprintf(fopen(argv[2], "w"), "%d", n + 1);"#;
    dir.write("manager.c", program(manager)).write("late.c", program(late));
    dir.write("never.c", program("")).write("cases/1.in", "");
    dir.manifest("interactor = { kind = 'cms', source = 'manager.c' }");
    let rows = [("late", "AC", ""), ("never", "WA", "")];
    assert_each(&dir.report("run sum late.c never.c")["results"], &rows);
    dir.judge("run sum late.c --checker tokens").exits(2).says("manager");
}

#[test]
fn stress_and_mutate_work_with_a_manager_and_a_stub() {
    let dir = TestDir::new();
    dir.write("generate.c", "#include <stdio.h>\nint main(int n, char **seed) { puts(seed[1]); }");
    let generator = dir.path("generate.c");
    let stress = format!("stress telegram wrong/global.c --generator {}", generator.display());
    let ran = dir.judge_in("examples/communication", &format!("{stress} --format json"));
    assert_eq!(ran.exits(1).json()["found"]["input"], "1\n", "{ran}");
    let ran = dir.judge_in("examples/communication", "mutate telegram --format json");
    let mutants = crate::test_dir::column(&ran.json()["mutants"], "verdict");
    assert!(mutants.contains(&"WA".into()) && !mutants.contains(&"JE".into()), "{ran}");
}
