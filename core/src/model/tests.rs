//! Scoring and expectations, on results that no program made.

use std::collections::BTreeMap;

use super::Verdict::{AC, CE, JE, PA, RE, TLE, WA};
use super::*;

/// Case `N` is the Nth letter: `.` AC, `w` WA, `t` TLE, `r` RE, `j` JE, a digit so many tenths of
/// the points, and `-` not judged.
fn cases(letters: &str) -> Vec<CaseResult> {
    let case = |(place, letter): (usize, char)| {
        let verdict = match letter {
            '-' => return None,
            '.' => AC,
            'w' => WA,
            't' => TLE,
            'r' => RE,
            'j' => JE,
            _ => PA,
        };
        let case = CaseResult::unmeasured(&place.to_string(), verdict, "said");
        let score = letter.to_digit(10).map_or(case.score, |tenths| f64::from(tenths * 10));
        Some(CaseResult { score, ..case })
    };
    letters.chars().enumerate().filter_map(case).collect()
}

fn group(name: &str, points: f64, scoring: Scoring, cases: &str, depends_on: &str) -> Group {
    let each = |letters: &str| letters.chars().map(String::from).collect();
    Group { name: name.into(), points, scoring, depends_on: each(depends_on), cases: each(cases) }
}

fn halves() -> [Group; 2] {
    [group("a", 1.0, Scoring::All, "01", ""), group("b", 3.0, Scoring::All, "23", "")]
}

fn scored(
    letters: &str,
    groups: &[Group],
    expected: Option<&Expectation>,
    complete: bool,
) -> SolutionResult {
    let result = serde_json::json!({
        "problem": "p", "solution": "s", "verdict": verdict_of(&cases(letters)), "score": 0,
        "source_bytes": 0, "time_limit_ms": 1, "memory_limit_kib": 1,
        "expected": expected, "cases": cases(letters),
    });
    let (case_count, groups) = (letters.len(), groups.to_vec());
    let problem = ProblemSummary { case_count, groups, ..ProblemSummary::default() };
    serde_json::from_value::<SolutionResult>(result).unwrap().scored(&problem, complete)
}

fn judged(letters: &str, expected: &Expectation, complete: bool) -> SolutionResult {
    scored(letters, &halves(), Some(expected), complete)
}

fn declared(verdicts: &[Verdict]) -> Expectation {
    Expectation { verdicts: Some(Verdicts::declared(verdicts)), ..Expectation::default() }
}

#[test]
fn with_no_groups_each_case_earns_an_equal_share() {
    for (letters, expected) in [("....", 100.0), (".w5t", 37.5), (".---", 25.0), ("----", 0.0)] {
        assert_eq!(scored(letters, &[], None, true).score, expected, "{letters}");
    }
}

#[test]
fn a_group_earns_by_its_kind_of_scoring() {
    for (letters, expected) in [
        ("..", [40.0, 40.0, 40.0]),
        (".5", [0.0, 30.0, 20.0]),
        ("w.", [0.0, 20.0, 0.0]),
        (".-", [0.0, 20.0, 0.0]),
    ] {
        let points = [Scoring::All, Scoring::Sum, Scoring::Min].map(|scoring| {
            scored(letters, &[group("0", 40.0, scoring, "01", "")], None, true).groups[0].points
        });
        assert_eq!(points, expected, "{letters}");
    }
}

#[test]
fn a_failed_group_blocks_all_that_depend_on_it_however_far() {
    let groups = [("a", "0", ""), ("b", "1", "a"), ("c", "2", "b"), ("d", "3", "")]
        .map(|(name, cases, needs)| group(name, 5.0, Scoring::All, cases, needs));
    for letters in ["w...", "5..."] {
        let SolutionResult { score, groups, .. } = scored(letters, &groups, None, true);
        let blocked: Vec<_> = groups.iter().map(|group| group.blocked_by.as_deref()).collect();
        assert_eq!((score, blocked), (25.0, vec![None, Some("a"), Some("b"), None]));
    }
}

#[test]
fn the_verdict_is_that_of_the_first_failing_case() {
    assert_eq!(["..", ".tw", "5r"].map(|letters| verdict_of(&cases(letters))), [AC, TLE, PA]);
}

#[test]
fn a_declared_verdict_must_occur_and_no_other_may() {
    for (verdicts, letters, mismatch) in [
        (&[WA][..], ".w..", None),
        (&[WA], "....", Some("declared WA, but no case is")),
        (&[WA], ".wt.", Some("declared WA, but case 2 is TLE")),
        (&[WA, TLE], "..t.", None),
        (&[AC, TLE], "....", None),
        (&[WA], "wj..", Some("case 1 could not be judged")),
        (&[CE], "....", Some("declared CE, but no case is")),
    ] {
        assert_eq!(judged(letters, &declared(verdicts), true).mismatch.as_deref(), mismatch);
    }
}

#[test]
fn a_part_of_the_cases_can_show_only_a_verdict_that_is_not_permitted() {
    let expected = Expectation { score: Some((25.0, 25.0)), ..declared(&[WA]) };
    assert_eq!(judged("--..", &expected, false).mismatch, None);
    assert!(judged("--r.", &expected, false).mismatch.is_some());
}

#[test]
fn groups_scores_and_demands_are_each_held_to_their_own_cases() {
    let of = |verdict| Verdicts::declared(&[verdict]);
    let groups = BTreeMap::from([("a".into(), of(AC)), ("b".into(), of(TLE))]);
    let by_group = Expectation { groups, ..Expectation::default() };
    let by_score = Expectation { score: Some((25.0, 25.0)), ..Expectation::default() };
    let by_points =
        Expectation { points: [("b".into(), (1.0, 3.0))].into(), ..Expectation::default() };
    let demand = |message: &str| {
        let (cases, message) = (Some(["3".into()].into()), Some(message.into()));
        let demand = Demand { scope: "last".into(), cases, verdicts: Some(of(WA)), message };
        Expectation { demands: vec![demand], ..Expectation::default() }
    };
    for (expected, letters, mismatch) in [
        (&by_group, "..t.", None),
        (&by_group, "t.t.", Some("group a: declared AC, but case 0 is TLE")),
        (&by_score, "..w.", None),
        (&by_score, "w...", Some("declared a score of 25, but it is 75")),
        (&by_points, "w...", None),
        (&by_points, "...w", Some("group b: declared 1 to 3 points, but it earns 0")),
        (&demand("said"), "t..w", None),
        (&demand("said"), "w...", Some("last: declared WA, but no case is")),
        (&demand("other"), "...w", Some("last: declared the message `other`, but no case has it")),
    ] {
        assert_eq!(judged(letters, expected, true).mismatch.as_deref(), mismatch, "{letters}");
    }
    let unwanted: Vec<bool> =
        judged("t.tw", &by_group, true).cases.iter().map(|case| case.is_unwanted).collect();
    assert_eq!(unwanted, [true, false, false, true]);
}
