//! `judge init`.

use crate::test_dir::{TestDir, column};

#[test]
fn a_new_problem_passes_every_command_at_once() {
    let dir = TestDir::new();
    dir.judge("init sum").exits(0).says("next: judge check sum");
    let report = dir.judge("check --format json").exits(0).json();
    assert_eq!(column(&report["results"], "verdict"), ["AC", "WA"]);
    assert_eq!(report["warnings"], serde_json::json!([]));
    dir.judge("regen --check").exits(0);
    let manifest = dir.read("problems.toml");
    let recipes: String = (0..20).map(|seed| format!("random-{seed} = \"{seed}\"\n")).collect();
    dir.write("problems.toml", format!("{manifest}[problems.sum.generate]\n{recipes}"));
    dir.judge("regen").exits(0);
    dir.judge("check").exits(0).says("23 cases");
    dir.write("testdata/sum/1.in", "1 1000000000001\n").judge("check").says("A and B must be");
}

#[test]
fn keeps_every_byte_of_a_manifest_in_any_style() {
    let dir = TestDir::with_sums();
    for (number, (before, after)) in [
        ("", ""),
        ("# only a comment, with no line end", ""),
        ("\u{feff}# mine\r\nversion = 1\r\n[problems.old] # why\r\ncases = 'cases'", ""),
        ("[problems]\nold = { cases = 'cases' }\n[languages.c]\ntime_factor = 2\n", ""),
        ("problems.old.cases = 'cases'\n", ""),
        ("problems = {", "} # none yet\n"),
        ("\u{feff}problems = { old = { cases = 'cases' }", " }\nversion = 1\n"),
        ("problems = {\n  old.cases = 'cases'", ", # }\n}\n"),
    ]
    .into_iter()
    .enumerate()
    {
        dir.write("problems.toml", format!("{before}{after}"));
        dir.judge(&format!("init new{number}")).exits(0);
        let text = dir.read("problems.toml");
        assert!(text.starts_with(before) && text.ends_with(after), "{text}");
        if before.contains('\r') {
            assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
        }
        dir.judge(&format!("check new{number}")).exits(0).says("2 of 2");
        if before.contains("old") {
            dir.judge("run old sum.c").exits(0);
        }
    }
}

#[test]
fn adds_to_the_manifest_of_a_folder_above() {
    let dir = TestDir::with_sums();
    let added = dir.manifest("").report("-C cases init new");
    assert_eq!(
        [&added["manifest"], &added["files"][1]],
        ["../problems.toml", "../solutions/new/new.c"]
    );
    dir.judge("check new").exits(0);
}

#[test]
fn an_odd_id_works_or_is_refused() {
    let dir = TestDir::new();
    for id in ["1.2", "sumă", "1", "wrong", "A_b-c"] {
        dir.judge(&format!("init {id}")).exits(0);
    }
    dir.judge("check").exits(0).says("10 of 10");
    let before = dir.read("problems.toml");
    for id in ["", ".", "..", "../up", "a/b", "a b", "a\"b", "-a", "{id}", "a\x1b", &"a".repeat(65)]
    {
        dir.judge(&format!("init -- '{id}'")).exits(2).says("cannot be an ID").never_says("\x1b");
    }
    assert_eq!(dir.read("problems.toml"), before);
}

#[test]
fn overwrites_nothing_and_leaves_nothing_half_made() {
    let dir = TestDir::with_sums();
    let before = dir.manifest("").read("problems.toml");
    dir.judge("init sum").exits(2).says("already has a problem `sum`");
    dir.write("testdata/mine/7.in", "mine")
        .judge("init mine")
        .exits(2)
        .says("testdata/mine exists");
    dir.write("testdata/file", "mine").judge("init file").exits(2).says("nothing was added");
    assert_eq!(dir.read("problems.toml"), before);
    dir.write("problems.toml", "[problems").judge("init new").exits(2).says("problems.toml:1");
    assert!(!dir.path("solutions").exists());
}

#[test]
fn several_at_once_lose_none() {
    let dir = TestDir::new();
    std::thread::scope(|scope| {
        for line in (0..6).map(|number| format!("init p{number}")) {
            let dir = &dir;
            scope.spawn(move || _ = dir.judge(&line).exits(0));
        }
    });
    assert_eq!(dir.read("problems.toml").matches(".expect]").count(), 6);
}
