//! The problems and examples that come with the judge.

use crate::test_dir::{TestDir, column};

#[test]
fn the_three_problems_are_as_declared_and_up_to_date_and_give_no_warning() {
    let dir = TestDir::new();
    let report = dir.judge_in("", "check --format json").exits(0).json();
    assert_eq!(column(&report["problems"], "id"), ["joc14", "leaper", "i256"]);
    assert_eq!(report["warnings"], serde_json::json!([]));
    assert_eq!(report["margins"].as_array().map(Vec::len), Some(3));
    let verdicts = column(&report["results"], "verdict");
    for verdict in ["AC", "WA", "TLE", "MLE", "RE"] {
        assert!(verdicts.iter().any(|found| found == verdict), "{verdict} in {verdicts:?}");
    }
    dir.judge_in("", "regen --check").exits(0).says("leaper: 36 cases up to date");
}
