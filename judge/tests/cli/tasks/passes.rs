//! Several passes, with a Kattis checker and with a Kattis interactor.

use super::assert_each;
use crate::test_dir::{PRELUDE, TestDir, tiers};

/// An input has a word for each pass. The jury expects the submission to repeat the first, and passes
/// the rest on. Its message counts the passes, in a file that it only appends to.
const JURY_C: &str = r#"
int main(int argc, char **argv) {
    char word[99], rest[99] = "", said[99] = "";
    fscanf(fopen(argv[1], "r"), "%s %[^\n]", word, rest);
    printf("%s\n", word), fflush(stdout), scanf("%s", said);
    fputs("x", fopen("feedback/judgemessage.txt", "a"));
    if (!strcmp(word, "break")) abort();
    int is_right = !strcmp(word, said);
    if (*rest && (is_right || !strcmp(word, "wrong!"))) fputs(rest, fopen("feedback/nextpass.in", "w"));
    return is_right ? 42 : 43;
}"#;

const SUBMISSION: &str = r#"
    char word[99], *places[] = {"note", "../note", "/tmp/judge-test-note", "/dev/shm/judge-test-note", "feedback"};
    scanf("%s", word);
#define ON(name) if (!strncmp(word, name, strlen(name)))
    ON("wrong") word[0] = 'W';
    ON("crash") abort();
    ON("silent") return 0;
    ON("work") BURN(300);
    ON("leave") for (int i = 0; i < 4; i++) close(creat(places[i], 0666));
    ON("look") for (int i = 0; i < 5; i++) if (open(places[i], O_RDONLY) >= 0) return 7;
    ON("forge") mkdir("feedback", 0777), fputs("wrong", fopen("feedback/nextpass.in", "w"));
    puts(word);"#;

fn stage(role: &str, passes: u32, inputs: &[&str]) -> TestDir {
    let dir = TestDir::new();
    dir.write("jury.c", format!("{PRELUDE}{JURY_C}")).write_c("a.c", SUBMISSION);
    let jury = format!("{role} = {{ kind = 'kattis', source = 'jury.c' }}");
    dir.manifest(&format!("{jury}\npasses = {passes}\ntime_limit = 0.5\nreference = 'a.c'"));
    inputs
        .iter()
        .enumerate()
        .for_each(|(place, input)| _ = dir.write(format!("cases/{place}.in"), input));
    dir
}

#[test]
fn each_pass_starts_anew_and_the_first_that_fails_gives_the_verdict() {
    let rows = [
        ("one", "AC", "x"),
        ("one two three", "AC", "xxx"),
        ("work work one", "AC", "xxx"),
        ("leave look", "AC", "xx"),
        ("forge", "AC", "x"),
        ("wrong two", "WA", "pass 1: x"),
        ("one wrong", "WA", "pass 2: xx"),
        ("one silent", "WA", "pass 2"),
        ("one crash three", "RE", "pass 2"),
        ("one break", "JE", "SIGABRT"),
        ("wrong! two", "JE", "but also wrote nextpass.in"),
        ("one two three four", "JE", "ask for pass 4, but the problem allows 3"),
    ];
    for (role, tier) in ["checker", "interactor"].into_iter().zip(tiers().into_iter().cycle()) {
        let dir = stage(role, 3, &rows.map(|row| row.0));
        let cases = &dir.result(&format!("run sum a.c --sandbox {tier}"))["cases"];
        assert_each(cases, &rows);
        assert!(cases[2]["cpu_ms"].as_f64().unwrap() >= 300.0, "{}", cases[2]);
    }
}

#[test]
fn a_pass_that_the_problem_does_not_allow_is_never_skipped_in_silence() {
    let dir = stage("checker", 1, &["one wrong"]);
    dir.write("cases/0.out", "");
    dir.judge("run sum a.c").exits(3).says("raise `passes`");
    dir.manifest("passes = 2").judge("run sum a.c").exits(2).says("only a kattis checker");
}

#[test]
fn the_setters_tools_run_every_pass_and_store_no_output() {
    let dir = stage("checker", 2, &["one two"]);
    dir.judge("regen").exits(0);
    assert!(!dir.path("cases/0.out").exists());
    dir.write_c("generate.c", "puts(\"one two\");");
    dir.write_c("first.c", "puts(\"one\");");
    dir.judge("stress sum first.c --generator generate.c").exits(1).says("pass 2");
    dir.judge("run sum a.c --checker tokens").exits(2).says("passes");
}
