//! `--junit`.

use super::{NOISY_C, declaring};
use crate::test_dir::TestDir;

/// Each test as `suite / name: outcome`, once the counts are seen to agree with them.
fn tests(dir: &TestDir) -> Vec<String> {
    let text = dir.read("junit.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let is_suite = |node: &roxmltree::Node| node.tag_name().name().starts_with("testsuite");
    let suites: Vec<_> = document.descendants().filter(is_suite).collect();
    assert!(!suites.is_empty(), "{text}");
    for parent in suites {
        for (count, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
            let found = parent.descendants().filter(|node| node.has_tag_name(tag)).count();
            assert_eq!(parent.attribute(count).unwrap(), found.to_string());
        }
    }
    let describe = |test: roxmltree::Node| {
        let outcome = test.children().find_map(|child| child.attribute("type")).unwrap_or("pass");
        let [suite, name] = ["classname", "name"].map(|key| test.attribute(key).unwrap());
        format!("{suite} / {name}: {outcome}")
    };
    document.descendants().filter(|node| node.has_tag_name("testcase")).map(describe).collect()
}

#[test]
fn is_valid_whatever_a_program_prints() {
    let dir = TestDir::with_sums();
    dir.write("<&\x01>.c", NOISY_C).write("broken.c", b"#error \x01\xff]]>\n");
    dir.judge("--junit junit.xml run cases sum.c '<&\x01>.c' broken.c --case 1 --case 10").exits(1);
    let expected = [
        "cases: sum.c / 1: pass",
        "cases: sum.c / 10: pass",
        "cases: <&\\x01>.c / 1: WA",
        "cases: <&\\x01>.c / 10: WA",
        "cases: broken.c / (compilation): CE",
    ];
    assert_eq!(tests(&dir), expected);
    let text = dir.read("junit.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains("]]><!--&amp;"), "{text}");
}

#[test]
fn a_declared_failure_passes_only_if_it_happens() {
    let dir = declaring("WA");
    dir.judge("check --junit junit.xml").exits(0);
    assert_eq!(tests(&dir).iter().filter(|test| test.ends_with(": pass")).count(), 6);

    dir.write("three.c", crate::test_dir::SUM_C).judge("check --junit junit.xml").exits(1);
    assert_eq!(
        tests(&dir)[5..],
        ["sum: three.c / 10: pass", "sum: three.c / (declared result): AC"]
    );

    let dir = declaring("RE");
    dir.judge("check --junit junit.xml").exits(1);
    assert_eq!(
        tests(&dir)[3..],
        ["sum: three.c / 1: pass", "sum: three.c / 2: WA", "sum: three.c / 10: WA"]
    );
}

#[test]
fn a_failed_checker_is_an_error_not_a_failure() {
    let dir = TestDir::with_sums();
    dir.write("check.c", "int main(void) { return 3; }");
    dir.manifest("checker = { kind = \"testlib\", source = \"check.c\" }");
    dir.judge("run sum sum.c --case 1 --junit junit.xml").exits(3);
    assert_eq!(tests(&dir), ["sum: sum.c / 1: JE"]);
    assert!(dir.read("junit.xml").contains("<error "));
}
