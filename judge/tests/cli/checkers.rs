//! The `float` checker, and checkers of the testlib, Kattis and CMS protocols.

use serde_json::Value;

use crate::test_dir::{TestDir, column, has};

const COPY_C: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";

/// Does as its case's input says: `CODE|STDOUT|STDERR|FEEDBACK FILE|ITS TEXT`. A negative code is
/// a signal.
const PUPPET_C: &str = r#"#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
    char orders[999] = "", *rest = orders, path[999];
    fread(orders, 1, 998, fopen(argv[1], "r"));
    int code = atoi(strsep(&rest, "|"));
    if (rest) fputs(strsep(&rest, "|"), stdout);
    if (rest) fputs(strsep(&rest, "|"), stderr);
    while (rest) {
        sprintf(path, "%s%s", argv[3], strsep(&rest, "|"));
        fputs(strsep(&rest, "|"), fopen(path, "w"));
    }
    if (code < 0) raise(-code);
    return code;
}"#;

/// An input, and its case's verdict, score and a part of its message.
type Row<'a> = (&'a str, &'a str, f64, &'a str);

fn problem_with(checker: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("copy.c", COPY_C).manifest(&format!("checker = {checker}"));
    dir
}

#[track_caller]
fn assert_rulings(keys: &str, rows: &[Row]) {
    let dir = problem_with(&format!("{{ source = 'check.c', {keys} }}"));
    dir.write("check.c", PUPPET_C);
    for (place, (orders, ..)) in rows.iter().enumerate() {
        dir.write(format!("cases/{place}.in"), orders).write(format!("cases/{place}.out"), "");
    }
    let report = dir.judge("run sum copy.c --format json").exits(3).json();
    for (place, &(orders, verdict, score, words)) in rows.iter().enumerate() {
        let case = &report["results"][0]["cases"][place];
        assert!(case["verdict"] == verdict && case["score"] == score, "{orders}: {case}");
        assert!(message(case).contains(words), "{orders}: {case}");
    }
}

fn message(case: &Value) -> &str {
    case["message"].as_str().unwrap()
}

#[test]
fn every_ending_of_a_testlib_checker() {
    assert_rulings(
        "kind = 'testlib', max_points = 20",
        &[
            ("0||ok 3 numbers", "AC", 100.0, "ok 3 numbers"),
            ("1||wrong answer 1st differs", "WA", 0.0, "1st differs"),
            ("1", "WA", 0.0, "no message"),
            ("2||wrong output format no integer", "WA", 0.0, "no integer"),
            ("4||wrong output format extra", "WA", 0.0, "extra"),
            ("8||unexpected eof here", "WA", 0.0, "eof here"),
            ("3||FAIL the jury is beaten", "JE", 0.0, "the jury is beaten"),
            ("7||points 5 a quarter", "PA", 25.0, "a quarter"),
            ("7||debugging\npoints 10", "PA", 50.0, "points 10"),
            ("7||points 20", "AC", 100.0, ""),
            ("7||points 0 nothing", "WA", 0.0, "nothing"),
            ("7||points 21", "JE", 0.0, "from 0 to 20"),
            ("7||points -1", "JE", 0.0, "`-1`"),
            ("7||points nan", "JE", 0.0, "`nan`"),
            ("7||five points", "JE", 0.0, "five points"),
            ("0||partially correct (0) none", "WA", 0.0, "none"),
            ("0||debugging\npartially correct (0) none", "WA", 0.0, "none"),
            ("1||partially correct (1) a bit", "PA", 1.0, "a bit"),
            ("3||partially correct (3) a bit", "PA", 3.0, "a bit"),
            ("90||partially correct (40) much", "PA", 40.0, "much"),
            ("100||partially correct (100) all", "AC", 100.0, "all"),
            ("150||partially correct (150)", "JE", 0.0, "from 0 to 100"),
            ("1||wrong answer found\npartially correct (100)", "WA", 0.0, "found"),
            ("1||wrong answer found\nException in thread x", "WA", 0.0, "found"),
            ("42|all good", "JE", 0.0, "all good"),
            ("-11||about to crash", "JE", 0.0, "about to crash"),
            ("1||\x1b[2Jgone", "WA", 0.0, "[2Jgone"),
        ],
    );
}

#[test]
fn every_ending_of_a_kattis_checker() {
    assert_rulings(
        "kind = 'kattis', max_points = 20",
        &[
            ("42", "AC", 100.0, ""),
            ("43||noise|judgemessage.txt|too long", "WA", 0.0, "too long"),
            ("43||only here", "WA", 0.0, "only here"),
            ("43|||score.txt|20", "WA", 0.0, ""),
            ("0|||judgemessage.txt|fine by me", "JE", 0.0, "fine by me"),
            ("1||no such file", "JE", 0.0, "no such file"),
            ("42|||score.txt|5\r\n", "PA", 25.0, "5 of 20"),
            ("42|||score.txt|20", "AC", 100.0, ""),
            ("42|||score.txt|0", "PA", 0.0, "0 of 20"),
            ("42|||score_multiplier.txt|0.75", "PA", 75.0, ""),
            ("42|||score_multiplier.txt|2", "JE", 0.0, "from 0 to 1"),
            ("42|||score.txt|plenty", "JE", 0.0, "plenty"),
            ("42|||score.txt|", "JE", 0.0, "no number"),
            ("42|||score.txt|1|score_multiplier.txt|1", "JE", 0.0, "both"),
            ("-6||assertion failed", "JE", 0.0, "assertion failed"),
        ],
    );
}

#[test]
fn every_ending_of_a_cms_checker() {
    assert_rulings(
        "kind = 'cms'",
        &[
            ("0|1.0\n|translate:success\n", "AC", 100.0, "is correct"),
            ("0|0\n|translate:wrong\n", "WA", 0.0, "is not correct"),
            ("0|0.5\r\n|translate:partial\r\n", "PA", 50.0, "is partly correct"),
            ("0|0.25\n1\n|own words\ntranslate:success", "PA", 25.0, "own words"),
            ("0|1.5|generous", "JE", 0.0, "generous"),
            ("0|inf", "JE", 0.0, "`inf`"),
            ("0|correct", "JE", 0.0, "`correct`"),
            ("0", "JE", 0.0, "no number"),
            ("1|1|gave up", "JE", 0.0, "gave up"),
        ],
    );
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    let tell = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            char word[99];
            for (int i = 1; i < argc; i++) {
                FILE *file = fopen(argv[i], "r");
                fprintf(stderr, "%s ", file && fscanf(file, "%s", word) == 1 ? word : argv[i]);
            }
            fprintf(stderr, "< %s", scanf("%s", word) == 1 ? word : "nothing");
            puts("1");
            return argv[3][0] == 'f' ? 42 : 0;
        }"#;
    let dir = TestDir::new();
    dir.write("tell.c", tell).write("a.c", "int puts(); int main(void) { puts(\"OUT\"); }");
    dir.write("cases/1.in", "IN").write("cases/1.out", "\u{feff}ANS");
    for (kind, told) in [
        ("testlib", "IN OUT ANS -x y z < nothing"),
        ("kattis", "IN ANS feedback/ -x y z < OUT"),
        ("cms", "IN ANS OUT -x y z < nothing"),
    ] {
        dir.manifest(&format!(
            "checker = {{ kind = '{kind}', source = 'tell.c', args = ['-x', 'y z'] }}"
        ));
        assert_eq!(message(&dir.result("run sum a.c")["cases"][0]), told);
    }
}

#[test]
fn a_checker_that_hangs_is_a_judge_error_with_its_words() {
    let dir = TestDir::with_sums();
    let hang =
        "#include <stdio.h>\nint pause(); int main(void) { fputs(\"hm\", stderr); pause(); }";
    dir.write("check.c", hang);
    dir.manifest("time_limit = 0.1\nchecker = { kind = 'testlib', source = 'check.c' }");
    dir.judge("run sum sum.c --case 1").exits(3).says("JE").says("checker was idle").says("hm");
}

#[test]
fn a_script_that_crashes_with_the_code_of_a_wrong_answer_is_a_judge_error() {
    for (tool, file, text) in [
        ("python3", "check.py", "int('oops')"),
        ("node", "check.js", "oops()"),
        ("ruby", "check.rb", "oops"),
    ] {
        if has(tool) {
            let dir = TestDir::with_sums();
            dir.manifest(&format!("checker = {{ kind = 'testlib', source = '{file}' }}"));
            dir.write(file, text).judge("run sum sum.c --case 1").exits(3).says("oops");
        }
    }
}

#[test]
fn a_header_beside_a_checker_is_found_and_is_in_the_cache_key() {
    let dir = TestDir::with_sums();
    dir.manifest("checker = { kind = 'testlib', source = 'jury/check.c' }");
    let check = "#include <rules.h>\n#include \"../more.c\"\nint main(void) { return A + B; }";
    dir.write("jury/check.c", check).write("more.c", "#define B 0");
    dir.write("jury/rules.h", "#define A 0").judge("run sum sum.c").exits(0);
    dir.write("jury/rules.h", "#define A 1").judge("run sum sum.c").exits(1);
    dir.write("more.c", "#define B 2").judge("run sum sum.c").exits(3);
    dir.write("more.c", "").judge("run sum sum.c").exits(2).says("jury/check.c does not compile");
}

#[test]
fn float_takes_its_tolerance_from_the_manifest() {
    let dir = problem_with("{ kind = 'float', tolerance = 1e-3 }");
    let rows = [
        ("0.001", "0", "AC"),
        ("0.0011", "0", "WA"),
        ("1001", "1e3", "AC"),
        ("1001.1", "1e3", "WA"),
        ("yes 1.0\r\n", "\u{feff}yes\n1", "AC"),
        ("nan", "nan", "AC"),
        ("nan", "1", "WA"),
        ("1", "nan", "WA"),
        ("inf", "inf", "AC"),
        ("1e999", "inf", "WA"),
        ("-inf", "inf", "WA"),
    ];
    for (place, (found, expected, _)) in rows.iter().enumerate() {
        dir.write(format!("cases/{place}.in"), found);
        dir.write(format!("cases/{place}.out"), expected);
    }
    let verdicts = || column(&dir.result("run sum copy.c")["cases"], "verdict");
    assert_eq!(verdicts(), rows.map(|row| row.2));
    dir.manifest("checker = 'float'");
    assert_eq!(verdicts()[..5], ["WA", "WA", "WA", "WA", "AC"]);
}

#[test]
fn a_checker_that_is_declared_wrongly_is_refused_at_its_line() {
    let dir = TestDir::with_sums();
    for (checker, words) in [
        ("'testlib'", "needs its program"),
        ("'testlb'", "did you mean `testlib`"),
        ("{ kind = 'cms', source = 'gone.c' }", "`gone.c` does not exist"),
        ("{ kind = 'lines', tolerance = 1 }", "takes no `tolerance`"),
        ("“lines”", "curly quote"),
        ("\u{a0}'lines'", "no-break space"),
        ("{ kind = 'float', tolerance = '0.1' }", "a number, with no quotes"),
        ("{ kind = 'float', tolerance = nan }", "from 0 up"),
        ("{ kind = 'cms', source = 'sum.c', max_points = 0 }", "above zero"),
    ] {
        dir.manifest(&format!("checker = {checker}"));
        dir.judge("run sum sum.c").exits(2).says(words).says("problems.toml:4");
    }
}
