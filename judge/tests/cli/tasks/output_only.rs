//! Output-only tasks: folders, zips and lone files of outputs.

use std::io::Write;

use crate::test_dir::{TestDir, column};

fn stage(keys: &str) -> TestDir {
    let dir = TestDir::with_sums();
    dir.manifest(&format!("output_only = true\noutput_limit = '1 KiB'\n{keys}"));
    dir.write("all/1.out", "\u{feff}3\r\n")
        .write("all/output_02.txt", "-2")
        .write("all/10.ans", "42\n");
    dir
}

fn verdicts(dir: &TestDir, path: &str) -> String {
    column(&dir.result(&format!("run sum {path}"))["cases"], "verdict").join(" ")
}

#[test]
fn each_file_is_checked_for_the_case_that_it_is_named_for() {
    let dir = stage("");
    assert_eq!(verdicts(&dir, "all"), "AC AC AC");
    assert_eq!(verdicts(&dir, "all/10.ans"), "WA WA AC");
    dir.write("all/1.out", "4")
        .write("all/output_02.txt", "")
        .write("all/10.ans", "4".repeat(1025));
    assert_eq!(verdicts(&dir, "all"), "WA WA OLE");

    let mut zip = zip::ZipWriter::new(std::fs::File::create(dir.path("a.zip")).unwrap());
    for (name, text) in [("mine/1.in", "1 2"), ("mine/1.out", "3"), ("__MACOSX/mine/2.out", "")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    assert_eq!(verdicts(&dir, "a.zip"), "AC WA WA");
    dir.judge("run sum a.zip").exits(1).says("no output was handed in; name it 2.out");
}

#[test]
fn what_is_no_set_of_outputs_is_refused_with_the_reason() {
    let dir = stage("");
    dir.judge("run sum sum.c").exits(2).says("sum is output-only, and sum.c holds no output");
    dir.write("broken.zip", "PK").judge("run sum broken.zip").exits(2).says("broken.zip");
    dir.write("all/01.txt", "5").judge("run sum all").exits(2).says("both named for case 1");
    dir.write("cheat/2.out", "-2");
    std::os::unix::fs::symlink("../cases/1.out", dir.path("cheat/1.out")).unwrap();
    dir.judge("run sum cheat").exits(2).says("a link that leaves the folder");
}

#[test]
fn a_checker_scores_the_outputs_and_may_fail() {
    let dir = stage("checker = { kind = 'cms', source = 'check.c' }");
    dir.write_c("check.c", r#"int n; fscanf(fopen("output", "r"), "%d", &n); if (n < 0) abort(); puts(n > 9 ? "0.5" : "1");"#);
    assert_eq!(verdicts(&dir, "all"), "AC JE PA");
}

#[test]
fn the_setters_solutions_are_programs_or_outputs() {
    let dir = stage("reference = 'sum.c'\nexpect = { all = 'AC', 'all/1.out' = 'WA' }");
    dir.judge("check").exits(0);
    dir.judge("stress sum sum.c --generator sum.c").exits(2).says("is output-only");
    dir.judge("mutate sum").exits(2).says("is output-only");
    for reference in ["sum.c", "all"] {
        dir.manifest(&format!("output_only = true\nreference = '{reference}'"));
        dir.write("cases/10.out", "0").judge("regen").exits(0);
        assert_eq!(dir.read("cases/10.out"), "42\n");
    }
}
