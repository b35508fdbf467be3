//! `check --solution`, `--case` and `--fail-fast`, and the table of solutions by groups.

use crate::class::THREE_C;
use crate::test_dir::{SUM_C, TestDir, column};

/// `three.c` passes case 1 only. `positive.c` fails case 2 only.
fn with_wrong_solutions(keys: &str) -> TestDir {
    let dir = TestDir::with_sums();
    dir.write("wrong/three.c", THREE_C);
    dir.write("wrong/positive.c", SUM_C.replace("a + b", "b < 0 ? 0 : a + b"));
    dir.manifest(&format!("reference = 'sum.c'\n{keys}"));
    dir
}

const BOTH_WRONG: &str =
    "expect = { 'wrong/three.c' = 'WA', 'wrong/positive.c' = { score = 66.67 } }";

#[test]
fn a_part_is_checked_and_said_to_be_one() {
    let dir = with_wrong_solutions(BOTH_WRONG);
    for (flags, solutions, cases, is_partial) in [
        ("", "sum.c wrong/three.c wrong/positive.c", 9, false),
        ("--case '*' --solution '*.c'", "sum.c wrong/three.c wrong/positive.c", 9, false),
        ("--solution wrong/", "wrong/three.c wrong/positive.c", 6, true),
        ("--solution three.c --solution ./sum.c", "sum.c wrong/three.c", 6, true),
        ("--solution '*pos*' --case '1*'", "wrong/positive.c", 2, true),
        ("--case 1", "sum.c wrong/three.c wrong/positive.c", 3, true),
        ("--fail-fast", "sum.c wrong/three.c wrong/positive.c", 7, true),
    ] {
        let report = dir.judge(&format!("check {flags} --format json")).exits(0).json();
        assert_eq!(column(&report["results"], "solution").join(" "), solutions, "{flags}");
        let results = report["results"].as_array().unwrap().iter();
        assert_eq!(results.map(|one| one["cases"].as_array().unwrap().len()).sum::<usize>(), cases);
        assert_eq!(report["partial"] == true, is_partial, "{flags}");
        assert_eq!(report["margins"].is_null(), is_partial, "{flags}");
    }
    let ran = dir.judge("check --case 1 --solution wrong");
    ran.says("2 cases and 1 solution left out").says("as declared, in a partial check");
    for shard in 1..=2 {
        let ran = dir.judge(&format!("check --case 1 --shard {shard}/2 --format json"));
        dir.write(format!("{shard}.json"), &ran.exits(0).stdout);
    }
    dir.judge("merge 1.json 2.json").exits(0).says("in a partial check");
}

#[test]
fn a_part_still_fails_on_what_it_can_see() {
    let dir = with_wrong_solutions("expect = { 'wrong/three.c' = 'AC', 'copy.c' = 'WA' }");
    dir.write("copy.c", SUM_C);
    dir.judge("check --solution three.c --case 2").exits(1).says("declared AC, but case 2 is WA");
    for flags in ["", "--fail-fast"] {
        dir.judge(&format!("check --solution copy.c {flags}")).exits(1).says("but no case is");
    }
}

#[test]
fn every_glob_must_match_and_a_problem_with_no_match_is_left_out() {
    let other = "[problems.other]\ncases = 'other'\nreference = 'sum.c'";
    let dir = with_wrong_solutions(&format!("{BOTH_WRONG}\n{other}"));
    dir.write("other/x.in", "1 1").write("other/x.out", "2");
    let report = dir.report("check --case x");
    assert_eq!(column(&report["results"], "problem"), ["other"]);
    assert_eq!(report["partial"], true);
    for (flags, words) in [
        ("--solution sum.c --solution slow", "no declared solution matches `slow`; give a path"),
        ("--case 1 --case 7", "matches `7`; cases have names like `1`"),
        ("--solution '['", "`[` is not a glob"),
        ("--solution wrong --case x", "match in different problems"),
    ] {
        dir.judge(&format!("check {flags}")).exits(2).says(words);
    }
}

#[test]
fn groups_get_a_table_and_a_warning_where_no_solution_tells_them_apart() {
    let groups = "[problems.sum.groups]
        sample = { points = 0, cases = '1' }
        small = { points = 20, cases = '1' }
        signed = { points = 30, cases = '2' }
        full = { points = 50, cases = ['2', '10'], scoring = 'sum' }";
    let dir = with_wrong_solutions(&format!("expect = {{ 'wrong/three.c' = 'WA' }}\n{groups}"));
    let ran = dir.judge("check");
    ran.exits(0)
        .says("tells group signed apart from full")
        .never_says("group sample")
        .never_says("group small");
    dir.judge("check --solution sum.c").exits(0).never_says("apart");

    dir.manifest(&format!("reference = 'sum.c'\n{}\n{groups}", BOTH_WRONG.replace("66.67", "45")));
    let ran = dir.judge("check");
    ran.exits(0).never_says("apart").says(
        "
       group             sample (0)  small (20)  signed (30)  full (50)
       sum.c             AC          AC          AC           AC
       wrong/three.c     AC          AC          WA           WA
       wrong/positive.c  AC          AC          WA           WA 25
",
    );
}

#[test]
fn the_table_of_groups_keeps_its_columns_under_long_names() {
    let (folder, long) = ("contest/".repeat(8), format!("{}.c", "w".repeat(62)));
    let dir = with_wrong_solutions("");
    dir.write(format!("{folder}sum.c"), dir.read("sum.c"));
    dir.write(format!("{folder}{long}"), dir.read("wrong/three.c"));
    dir.manifest(&format!(
        "reference = '{folder}sum.c'
        expect = {{ '{folder}{long}' = 'WA' }}
        [problems.sum.groups]
        all = {{ points = 100, cases = '*' }}"
    ));
    let table =
        format!("{:64}  all (100)\n       {:64}  AC\n       {long}  WA\n", "group", "sum.c");
    dir.judge("check").exits(0).says(&table);
}
