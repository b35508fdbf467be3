//! The judge replaces a file only if it wrote that file itself.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::stress::program;
use crate::test_dir::{SUM_C, TestDir, zip_of};

fn contents(dir: &TestDir) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(dir.path("")).into_iter().flatten();
    entries
        .filter_map(|entry| Some((entry.path().into(), std::fs::read(entry.path()).ok()?)))
        .collect()
}

fn with_class() -> TestDir {
    let dir = TestDir::with_sums();
    let cases = zip_of([("1.in", "1 2"), ("1.out", "3")]);
    dir.write("class.zip", zip_of([("ana.c", SUM_C)]))
        .write("sum.zip", &cases)
        .write("max.zip", cases);
    dir.write("zero.c", program("puts(\"0\");")).write("generate.c", program("puts(\"1 2\");"));
    dir
}

const STRESS: &str = "stress zero.c --reference sum.c --generator generate.c --save";

#[test]
fn a_file_of_the_users_is_refused_whatever_it_is_called() {
    let dir = with_class();
    dir.write("roster.csv", "person,grade\nana,7\n")
        .write("notes", "mine")
        .write("page.html", "<!doctype html>");
    dir.write("empty.c", "").write("cases/3.in", "").write("cases/3.out", "");
    dir.write("package.zip", zip_of([("problem.yaml", "name: Mine")]));
    let before = contents(&dir);
    for line in [
        "grade class.zip --csv sum.zip max.zip",
        "grade class.zip sum.zip --csv class.zip",
        "grade class.zip cases --csv cases/1.out",
        "grade class.zip cases --csv cases/3.out",
        "grade class.zip cases --csv roster.csv",
        "run cases sum.c --html page.html",
        "run cases sum.c --html empty.c",
        "run cases sum.c --junit notes",
        "export cases --to kattis class.zip",
        "export cases --to kattis package.zip",
        &format!("{STRESS} sum.c"),
        &format!("{STRESS} cases/2.in"),
    ] {
        dir.judge(line).exits(2).says("looks like an input, or a file of your own");
        assert!(contents(&dir) == before, "{line}");
    }
}

#[test]
fn what_the_judge_wrote_and_a_blank_file_are_replaced() {
    let dir = with_class();
    dir.write("blank", "");
    for seed in ["1", "2"] {
        dir.judge("run cases sum.c --csv blank --html run.html --junit run.xml").exits(0);
        dir.judge("grade class.zip cases --csv marks.csv --html marks.html").exits(0);
        dir.judge("export cases --to kattis out.zip").exits(0);
        dir.write("generate.c", program(&format!("puts(\"{seed} 9\");")));
        dir.judge(&format!("{STRESS} found.in")).exits(1);
        assert_eq!(dir.read("found.in"), format!("{seed} 9\n"));
    }
    assert!(dir.read("blank").contains("sum.c,AC"));
}

#[test]
fn feedback_loses_its_stale_pages_and_replaces_no_other_file() {
    let dir = with_class();
    let long = "é".repeat(110);
    for name in ["ana", "o'neil & co", &long] {
        dir.write(format!("class/{name}.c"), SUM_C);
    }
    let grade = || dir.judge("grade class cases --feedback pages --reveal all");
    grade().exits(0);
    grade().exits(0).never_says("removed");
    dir.write("pages/ana, week 1.html", dir.read("pages/ana.html")).write("pages/bo.html", "mine");
    std::fs::remove_dir_all(dir.path("class")).unwrap();
    let before = contents(dir.write("class/bo.c", SUM_C));
    grade().exits(2).says("cannot write pages/bo.html");
    assert!(contents(&dir) == before);

    std::fs::rename(dir.path("class/bo.c"), dir.path("class/cy.c")).unwrap();
    grade().exits(0).says("removed pages/ana.html");
    let names = contents(&dir).into_keys().filter(|path| path.starts_with(dir.path("pages")));
    let names: Vec<_> = names.map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(names, ["ana, week 1.html", "bo.html", "cy.html"]);
}
