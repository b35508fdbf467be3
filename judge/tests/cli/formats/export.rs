use super::*;
use crate::test_dir::repository;

/// The verdict and score of each source.
fn outcomes(dir: &TestDir, target: &str, sources: &str) -> Vec<(bool, f64)> {
    let report = dir.report(&format!("run {target} {sources}"));
    let outcome =
        |it: &serde_json::Value| (it["verdict"] == "AC", it["score"].as_f64().unwrap().round());
    report["results"].as_array().unwrap().iter().map(outcome).collect()
}

/// In both versions, the package passes `check` and gives each source what the problem gives it.
fn survives_export(dir: &TestDir, target: &str, sources: &str, scores: &[f64]) {
    let before = outcomes(dir, target, sources);
    assert_eq!(before.iter().map(|(_, score)| *score).collect::<Vec<_>>(), scores);
    for flags in ["", "--legacy"] {
        dir.judge(&format!("export {target} --to kattis out.zip {flags}")).exits(0);
        dir.judge("check out.zip").exits(0);
        assert_eq!(outcomes(dir, "out.zip", sources), before, "{target} {flags}");
    }
}

fn with_example(name: &str) -> TestDir {
    let (dir, example) = (TestDir::new(), repository().join("examples").join(name));
    for entry in walkdir::WalkDir::new(&example).into_iter().flatten() {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&example).unwrap();
            dir.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    dir
}

#[test]
fn a_testlib_checker_keeps_its_partial_scores() {
    let sources = "closest.c wrong/only_decides.c";
    survives_export(&with_example("checker"), "factors", sources, &[100.0, 70.0]);
}

#[test]
fn groups_keep_their_points_and_dependencies() {
    let sources = "formula.c wrong/narrow.c";
    survives_export(&with_example("subtasks"), "range", sources, &[100.0, 45.0]);
    survives_export(&holding(&polygon::standard()), "p", "sum.py small.py", &[100.0, 10.0]);
}

#[test]
fn a_cms_checker_in_cpp_gets_an_adapter() {
    let dir = holding(&cms::task());
    // It has a global to construct, and no `return`.
    let checker = "#include <cstdio>
        int unit = printf(\"%s\", \"\") + 1;
        int main(int count, char **files) {
            int answer = 0, output = -1;
            fscanf(fopen(files[2], \"r\"), \"%d\", &answer);
            fscanf(fopen(files[3], \"r\"), \"%d\", &output);
            printf(\"%f\\n\", count != 4 ? -1 : output == answer ? unit : output == 0 ? 0.5 : 0);
        }";
    dir.write("p/check/checker.cpp", checker).write("p/sol/small.py", SMALL);
    survives_export(&dir, "p", "sum.py small.py", &[100.0, 65.0]);
}

#[test]
fn lines_are_still_compared_as_lines() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", "a b\n");
    dir.write("same.py", "print('a b  \\n')").write("broken.py", "print('a\\nb')");
    dir.judge("export cases --to kattis out.zip").exits(0).says("minimal one");
    assert_eq!(outcomes(&dir, "out.zip", "same.py broken.py"), [(true, 100.0), (false, 0.0)]);
}

#[test]
fn refuses_by_name_what_the_format_cannot_express_and_leaves_no_file() {
    let dir = TestDir::with_sums();
    for (keys, words) in
        [("input_file = \"sum.in\"", "the file sum.in"), ("output_only = true", "output-only")]
    {
        dir.write("problems.toml", format!("version = 1\n[problems.p]\ncases = \"cases\"\n{keys}"));
        dir.judge("export p --to kattis out.zip").exits(2).says(words);
        assert!(!dir.path("out.zip").exists());
    }
    dir.judge("export cases --to kattis sum.c").exits(2).says("ending .zip");
    dir.judge("export cases --to kattis none/out.zip").exits(2).says("cannot write none/out.zip");
}
