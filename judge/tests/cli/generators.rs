//! Cases that `regen` makes from a generator and its arguments.

use crate::test_dir::{SUM_C, TestDir, column};

const ECHO_C: &str = "#include <stdio.h>\nint main(int n, char **v) { if (n < 3) return fputs(\"too few\", stderr), 1; printf(\"%s %s\\n\", v[1], v[2]); }";
const POSITIVE_C: &str =
    "#include <stdio.h>\nint main(void) { return getchar() == '-' ? puts(\"negative\"), 1 : 42; }";

fn generating(recipes: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("sum.c", SUM_C).write("echo.c", ECHO_C).write("valid.c", POSITIVE_C);
    declare(&dir, recipes);
    dir
}

fn declare(dir: &TestDir, recipes: &str) {
    let programs = "reference = 'sum.c'\ngenerator = 'echo.c'\nvalidator = 'valid.c'";
    dir.manifest(&format!("{programs}\n[problems.sum.generate]\n{recipes}"));
}

#[test]
fn regen_makes_inputs_then_outputs_and_notices_a_stale_input() {
    let dir = generating("1 = '1 2'\n'big/1.5' = [30, 40]\n2 = { generator = 'own.c' }");
    dir.write("own.c", "int puts(); int main(void) { puts(\"5 5\"); }");
    dir.judge("run sum sum.c").exits(2).says("judge regen sum");
    dir.judge("regen").exits(0).says("wrote 6 files");
    let made =
        ["1.in", "1.out", "2.out", "big/1.5.out"].map(|file| dir.read(format!("cases/{file}")));
    assert_eq!(made, ["1 2\n", "3\n", "10\n", "70\n"]);
    dir.judge("regen --check").exits(0).says("3 cases up to date");

    dir.write("cases/1.in", "2 1\n");
    let listed = dir.judge("regen --check --format json").exits(1).json();
    assert_eq!(column(&listed["problems"][0]["changes"], "file"), ["cases/1.in"]);
    assert_eq!(dir.read("cases/1.in"), "2 1\n");
}

#[test]
fn an_input_that_only_an_editor_changed_is_stale_and_the_cause_is_named() {
    let dir = generating("1 = '1 2'\n2 = '1 2'\n3 = '1 2'");
    dir.write("cases/1.in", "1 2\r\n")
        .write("cases/2.in", "\u{feff}1 2\n")
        .write("cases/3.in", "1 2");
    dir.judge("regen").exits(0).says("CRLF").says("byte order mark").says("final newline");
    assert_eq!(dir.read("cases/1.in"), "1 2\n");
}

#[test]
fn nothing_is_written_if_a_generator_fails_or_an_input_is_invalid() {
    let dir = generating("1 = '1 2'\n2 = '7'");
    dir.judge("regen").exits(1).says("case 2").says("given `7`").says("too few");
    declare(&dir, "1 = '1 2'\n2 = '-1 2'");
    dir.judge("regen").exits(2).says("cases/2.in is not a valid input: negative");
    assert!(!dir.path("cases").exists());
}

#[test]
fn a_generator_that_is_not_repeatable_is_refused() {
    let dir = generating("1 = ''");
    for seed in ["time(0)", "(getrandom(&n, 7, 0), n)"] {
        let headers = "#include <stdio.h>\n#include <sys/random.h>\n#include <time.h>";
        dir.write(
            "echo.c",
            format!("{headers}\nlong n; int main(void) {{ printf(\"%ld 1\\n\", {seed}); }}"),
        );
        dir.judge("regen").exits(1).says("echo.c is not repeatable");
    }
    assert!(!dir.path("cases").exists());
}

#[test]
fn a_recipe_that_cannot_work_is_refused_at_its_line() {
    for (recipe, words) in [
        ("'../1' = '1 2'", "a path in the cases folder"),
        ("'/1' = '1 2'", "a path in the cases folder"),
        ("'1.in' = '1 2'", "without `.in`"),
        ("1 = { generator = 'gone.c' }", "`gone.c` does not exist"),
        ("1 = '\"1 2'", "quote"),
    ] {
        generating(recipe).judge("regen").exits(2).says(words).says("problems.toml:8");
    }
}
