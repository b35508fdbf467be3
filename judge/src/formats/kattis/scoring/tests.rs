//! The format's graders, with no process and no clock. Each score is worked out from the
//! format's text.

use std::path::PathBuf;

use super::super::data::Folder;
use super::super::legacy_scoring::LegacyScoring;
use super::super::metadata::Version;
use crate::error::Result;
use crate::formats::yaml;
use crate::model::Verdict::{self, AC, RE, TLE, WA};
use crate::model::{Case, CaseResult, Grade, ScoreFile, ScoreTree};

const CASES: [&str; 5] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"];

/// With the settings of data/, secret/, secret/a and secret/b, whose lines are parted by `; `.
fn data(file: &str, [root, secret, a, b]: [&str; 4]) -> Folder {
    let folder = |name: &str, text: &str, folders| {
        let file = PathBuf::from(name).join(file);
        let own = CASES.iter().filter(|case| case.rsplit_once('/').unwrap().0 == name);
        Folder {
            name: name.into(),
            settings: yaml::parse(&file, &text.replace("; ", "\n")).unwrap(),
            file: (!text.is_empty()).then_some(file),
            cases: own.map(|name| Case::new((*name).into(), name.into(), None)).collect(),
            folders,
        }
    };
    let groups = vec![folder("secret/a", a, vec![]), folder("secret/b", b, vec![])];
    folder("", root, vec![folder("sample", "", vec![]), folder("secret", secret, groups)])
}

fn legacy(texts: [&str; 4]) -> ScoreTree {
    let root = LegacyScoring::new(false, false).group(&mut data("testdata.yaml", texts)).unwrap();
    ScoreTree { root, ..ScoreTree::default() }
}

fn newer(data: &mut Folder, version: Version) -> Result<ScoreTree> {
    Ok(ScoreTree { root: super::tree(data, version)?, ..ScoreTree::default() })
}

/// A sign for each of `CASES`: `.` is AC, a digit is AC with so many points, and a letter rejects.
fn results(signs: &str) -> Vec<CaseResult> {
    let result = |(name, sign): (&&str, char)| {
        let verdict = [('w', WA), ('t', TLE), ('r', RE)].into_iter().find(|own| own.0 == sign);
        let case = CaseResult::unmeasured(name, verdict.map_or(AC, |own| own.1), "");
        CaseResult { points: sign.to_digit(10).map(f64::from), ..case }
    };
    CASES.iter().zip(signs.chars()).map(result).collect()
}

fn grade(tree: &ScoreTree, signs: &str) -> (Verdict, f64) {
    let whole = tree.grade(&results(signs), &mut |_, _, _| None).grades["data"];
    (whole.verdict, whole.points)
}

#[test]
fn the_default_grader_follows_its_flags_at_every_level() {
    let (go_on, any) = ("on_reject: continue", "grader_flags: accept_if_any_accepted");
    let ignoring = "on_reject: continue; grader_flags: ignore_sample";
    let flags = |flags: &str| format!("on_reject: continue; grader_flags: {flags}");
    for (texts, signs, expected) in [
        (["", "", "", ""], ".....", (AC, 5.0)),
        (["", "", "", ""], "..wr.", (WA, 0.0)),
        ([go_on, "", "", ""], ".wtr.", (RE, 0.0)),
        ([go_on, "", "", ""], ".wt..", (TLE, 0.0)),
        ([&flags("no_errors"), "", "", ""], ".wt..", (TLE, 0.0)),
        ([&flags("first_error"), "", "", ""], ".wtr.", (WA, 0.0)),
        ([&flags("always_accept"), "", "", ""], "ww.w.", (AC, 2.0)),
        (["grader_flags: always_accept", "", "", ""], "..w..", (AC, 4.0)),
        ([&flags("avg"), "", "", ""], "92448", (AC, 6.75)),
        ([&flags("min max"), "", "", ""], "12748", (AC, 8.0)),
        ([&flags("max min"), "", "", ""], "32748", (AC, 2.0)),
        ([ignoring, "", "", ""], "w....", (AC, 4.0)),
        (["grader_flags: ignore_sample", "", "", ""], "w....", (WA, 0.0)),
        ([ignoring, any, "accept_score: 20", "accept_score: 5"], "..w..", (AC, 30.0)),
        ([ignoring, any, "", ""], ".wwtt", (TLE, 0.0)),
        // A rejected group's score is void, whatever its parts earned.
        ([ignoring, any, "grader_flags: sum; accept_score: 20", ""], "..w..", (AC, 2.0)),
        ([ignoring, any, "reject_score: -3", ""], "..w..", (AC, 0.0)),
    ] {
        assert_eq!(grade(&legacy(texts), signs), expected, "{texts:?} on {signs}");
    }
}

#[test]
fn cases_after_a_break_and_ignored_samples_do_not_count() {
    let root = "on_reject: continue; grader_flags: ignore_sample";
    let tree = legacy([root, "", "on_reject: break", ""]);
    let graded = tree.grade(&results("wwt.."), &mut |_, _, _| None);
    assert_eq!(graded.counted, [CASES[1], CASES[3], CASES[4]].into());
    assert_eq!(tree.ignored_cases(), [CASES[0]].into());
    assert_eq!(tree.stopping_groups(), [&CASES[1..3]]);
}

#[test]
fn a_range_is_inherited_and_bounds_both_the_points_and_the_percentage() {
    let mut folders = data("testdata.yaml", ["range: 0 20", "", "grader_flags: min", "range: 1 9"]);
    let root = LegacyScoring::new(true, false).group(&mut folders).unwrap();
    let most: Vec<_> =
        folders.into_cases().iter().map(|case| case.options.checking.max_points).collect();
    assert_eq!(most, [Some(20.0), Some(20.0), Some(20.0), None, None]);
    let mut tree = ScoreTree { root, ..ScoreTree::default() };
    let fault = |signs| tree.grade(&results(signs), &mut |_, _, _| None).fault;
    assert_eq!(fault("01245"), None);
    assert_eq!(fault("01255").unwrap(), "group secret/b earns 10 points, but may earn at most 9");
    assert!(fault("01200").unwrap().ends_with("at least 1"));
    let five = Grade { verdict: AC, points: 5.0 };
    assert_eq!(tree.percentage(five), Some(25.0));
    tree.minimizes = true;
    assert_eq!(tree.percentage(five), Some(75.0));
    tree.root.highest = None;
    assert_eq!(tree.percentage(five), None);
}

#[test]
fn a_custom_grader_gets_its_flags_and_the_parts_that_were_reached() {
    let tree = legacy([
        "on_reject: continue",
        "",
        "grading: custom; grader_flags: x 1; on_reject: break",
        "",
    ]);
    let mut asked = Vec::new();
    let graded = tree.grade(&results(".w7.."), &mut |group, args, parts| {
        asked.push(format!("{group} {args:?} {}", parts.len()));
        Some(Grade { verdict: AC, points: 10.0 })
    });
    assert_eq!(asked, [r#"secret/a ["x", "1"] 1"#]);
    assert_eq!(graded.grades["data"], Grade { verdict: AC, points: 13.0 });
}

#[test]
fn groups_of_2025_are_aggregated_as_declared() {
    let (sum, least) = ("score_aggregation: sum", "score_aggregation: min");
    let with = |points: u32, more: &str| format!("max_score: {points}; {more}");
    for (texts, signs, points) in [
        (["", &with(30, ""), &with(70, "")], "w.w..", 70.0),
        (["", &with(30, sum), &with(70, "")], "..w..", 85.0),
        (["", &with(30, least), &with(70, "")], ".47w.", 4.0),
        (["", &with(30, ""), &with(70, "require_pass: secret/a")], "..w..", 0.0),
        (["require_pass: sample", &with(30, ""), &with(70, "")], "w....", 0.0),
        (["score_aggregation: pass-fail", &with(30, ""), &with(70, "")], "..w..", 0.0),
        ([least, &with(30, sum), &with(70, "")], "..w..", 15.0),
        (["max_score: unbounded", sum, least], "99937", 21.0),
        (["", "", ""], "..w..", 75.0),
    ] {
        let mut folders = data("test_group.yaml", ["", texts[0], texts[1], texts[2]]);
        let tree = newer(&mut folders, Version::Of2025).unwrap();
        assert_eq!(grade(&tree, signs).1, points, "{texts:?} on {signs}");
    }
}

#[test]
fn the_drafts_infer_scores_and_nest_groups() {
    let texts = ["", "", "scoring: {score: 20, aggregation: sum}", ""];
    let mut folders = data("testdata.yaml", texts);
    let tree = newer(&mut folders, Version::Draft).unwrap();
    assert_eq!([grade(&tree, "..w..").1, grade(&tree, "...w.").1], [90.0, 20.0]);
    let rules: Vec<_> =
        folders.into_cases().iter().map(|case| case.options.checking.score_file).collect();
    assert_eq!(rules[2..4], [ScoreFile::Share, ScoreFile::Forbidden]);

    let texts = ["", "", "scoring: {score: 20}", "scoring: {require-pass: secret/a/1}"];
    let tree = newer(&mut data("testdata.yaml", texts), Version::Draft).unwrap();
    assert_eq!([grade(&tree, "..w..").1, grade(&tree, ".w...").1], [80.0, 0.0]);

    let nested = || {
        let mut folders = data(
            "test_group.yaml",
            ["", "", "max_score: 40; score_aggregation: sum", "max_score: 10"],
        );
        let inner = folders.folders[1].folders.pop().unwrap();
        folders.folders[1].folders[0].folders.push(inner);
        folders
    };
    assert_eq!(grade(&newer(&mut nested(), Version::Draft).unwrap(), "..w..").1, 25.0);
    let refusal = newer(&mut nested(), Version::Of2025).unwrap_err().to_string();
    assert!(refusal.contains("only the folders right below data/secret"), "{refusal}");
}
