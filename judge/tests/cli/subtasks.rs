//! Groups of cases: points, ways of scoring, dependencies, and what `expect` can declare of them.

use crate::test_dir::{TestDir, column};

/// A CMS checker that gives each case the score in its input.
const MARK_C: &str = "#include <stdio.h>\nint main(int n, char **v) { char s[9]; puts(fgets(s, 9, fopen(v[1], \"r\"))); }";

fn marked(groups: &str) -> TestDir {
    let dir = TestDir::new();
    for (name, mark) in
        [("a/1", "1"), ("a/2", "1"), ("b/1", "1"), ("b/2", "0"), ("c1", "0.5"), ("c2", "0.75")]
    {
        dir.write(format!("cases/{name}.in"), mark).write(format!("cases/{name}.out"), "");
    }
    dir.write("mark.c", MARK_C).write("any.c", "int main(void) {}");
    declare(&dir, groups);
    dir
}

fn declare(dir: &TestDir, groups: &str) {
    let checker = "checker = { kind = 'cms', source = 'mark.c' }";
    dir.manifest(&format!("{checker}\n[problems.sum.groups]\n{groups}"));
}

#[test]
fn groups_are_scored_as_they_say() {
    let dir = marked(
        "a = { points = 10 }
         b = { points = 10 }
         summed = { points = 20, cases = ['b', 'c*'], scoring = 'sum' }
         lowest = { points = 40, cases = 'c?', scoring = 'min' }
         whole = { points = 120, cases = 'c*' }",
    );
    let result = dir.result("run sum any.c");
    assert_eq!(column(&result["groups"], "points"), ["10.0", "0.0", "11.25", "20.0", "0.0"]);
    assert_eq!(column(&result["groups"], "verdict"), ["AC", "WA", "WA", "PA", "PA"]);
    assert_eq!(result["score"], 20.625);
    dir.judge("run sum any.c").exits(1).says("11.25 of 20");
}

#[test]
fn a_group_earns_nothing_unless_all_that_it_depends_on_are_passed() {
    let dir = marked(
        "a = { points = 1 }
         b = { points = 0 }
         after_a = { points = 2, cases = 'a', depends_on = 'a' }
         after_b = { points = 3, cases = 'a', depends_on = ['a', 'b'] }
         later = { points = 4, cases = 'a', depends_on = 'after_b' }",
    );
    let result = dir.result("run sum any.c");
    assert_eq!(column(&result["groups"], "blocked_by"), ["null", "null", "null", "b", "after_b"]);
    assert_eq!(result["score"], 30.0);
    dir.judge("run sum any.c").says("case c1 is in no group");
}

#[test]
fn check_holds_a_solution_to_its_declared_score_and_groups() {
    let dir = marked("");
    dir.write("cases/c1.in", "1").write("cases/c2.in", "1");
    dir.write("mark.c", "#include <stdio.h>\nint main(int n, char **v) { char s[9]; puts(getc(fopen(v[3], \"r\")) == '!' ? \"1\" : fgets(s, 9, fopen(v[1], \"r\"))); }");
    dir.write("best.c", "int puts(); int main(void) { puts(\"!\"); }");
    for (expected, code, words) in [
        ("{ score = 33.33, groups = { a = 'AC', b = 'WA' } }", 0, "as declared"),
        ("{ score = 34 }", 1, "declared a score of 34"),
        ("{ groups = { b = 'AC' } }", 1, "group b: declared AC, but case b/2 is WA"),
        ("{ groups = { a = 'WA' } }", 1, "group a: declared WA, but no case is"),
        ("{ groups = { d = 'WA' } }", 2, "there is no group `d`"),
        ("{ score = 101 }", 2, "from 0 to 100"),
        ("{}", 2, "declare a"),
    ] {
        dir.manifest(&format!(
            "checker = {{ kind = 'cms', source = 'mark.c' }}
             reference = 'best.c'
             groups = {{ a = {{ points = 1 }}, b = {{ points = 2, cases = ['b', 'c*'] }} }}
             expect.'any.c' = {expected}"
        ));
        dir.judge("check").exits(code).says(words);
    }
}

#[test]
fn a_group_that_cannot_be_scored_is_refused_at_its_line() {
    let dir = marked("");
    for (group, words) in [
        ("d = { points = 1 }", "no case is named `d`"),
        ("a = { points = -1 }", "from 0 up"),
        ("a = { points = 1, cases = [] }", "needs cases"),
        ("a = { points = 1, cases = '[' }", "not a glob"),
        ("a = { points = 1, depends_on = 'a' }", "no group above"),
        ("a = { points = 1, scoring = 'summ' }", "did you mean `sum`"),
        ("a = {}", "missing key `points`"),
    ] {
        declare(&dir, group);
        dir.judge("run sum any.c").exits(2).says(words).says("problems.toml:6");
    }
    let astray = "[problems.p]\ngenerator = 'any.c'\ngenerate.1 = ''\ngroups.a.points = 1";
    dir.write("problems.toml", astray).judge("regen").exits(2).says("testdata/p, does not exist");
}
