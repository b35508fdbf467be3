use std::time::Duration;

use super::*;
use crate::language::Languages;
use crate::model::{CaseKind, CheckerSpec, ScoreFile};
use crate::problem::Problem;

#[test]
fn a_problems_key_has_what_can_change_a_case_and_nothing_else() {
    let usual = Problem::new("sum", "cases".into(), Languages::built_in());
    let changes: [(fn(&mut Problem), _); 7] = [
        (|problem| problem.time_limit *= 2, true),
        (|problem| problem.idle_limit = Some(Duration::ZERO), true),
        (|problem| problem.jury_time = Some(Duration::ZERO), true),
        (|problem| problem.task.set_checker(CheckerSpec::of("tokens")), true),
        (|problem| problem.task.set_files(Some("a.in"), None).unwrap(), true),
        (|problem| problem.cases_folder = "elsewhere".into(), false),
        (|problem| problem.weight = 2.0, false),
    ];
    for (number, (change, differs)) in changes.into_iter().enumerate() {
        let mut changed = usual.clone();
        change(&mut changed);
        assert_eq!(Key::of(&changed) != Key::of(&usual), differs, "change {number}");
    }
}

#[test]
fn a_cases_key_has_its_content_and_options_and_links_share_a_run() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("1.in", "1"), ("copy.in", "1"), ("2.in", "2")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    std::os::unix::fs::symlink("1.in", folder.path().join("link.in")).unwrap();
    let usual = Case::new("1".into(), folder.path().join("1.in"), None);
    let key = |case: &Case| CaseKey::of(&Digests::default(), &case.open().unwrap()).unwrap();
    // Whether the stored result still serves, and whether one run serves both cases.
    let changes: [(fn(&mut Case), _); 9] = [
        (|case| case.input.set_file_name("link.in"), [true, true]),
        (|case| case.input_runs = Some(Vec::new()), [true, true]),
        (|case| case.input.set_file_name("copy.in"), [true, false]),
        (|case| case.name = "other".into(), [false, true]),
        (|case| case.input.set_file_name("2.in"), [false, false]),
        (|case| (case.answer, case.has_answer) = (case.input.clone(), true), [false, false]),
        (
            |case| case.options_mut().files_folder = case.input.parent().map(Into::into),
            [false, false],
        ),
        (|case| case.options_mut().kind = CaseKind::Unchecked, [false, false]),
        (|case| case.options_mut().checking.score_file = ScoreFile::Free, [false, false]),
    ];
    for (number, (change, expected)) in changes.into_iter().enumerate() {
        let mut changed = usual.clone();
        change(&mut changed);
        let (one, other) = (key(&usual), key(&changed));
        assert_eq!(
            [one.named == other.named, one.linked() == other.linked()],
            expected,
            "change {number}"
        );
    }
}
