//! Folders of cases as contest sites hand them out.

use crate::test_dir::{SUM_C, TestDir, column, zip_of};

/// The cases 1 and 2, with `#` in each pattern for the number. The second fails `three.c`.
fn write_cases(dir: &TestDir, folder: &str, input: &str, answer: &str) {
    for (number, numbers, sum) in [("1", "1 2\n", "3\n"), ("2", "2 2\n", "4\n")] {
        dir.write(format!("{folder}/{}", input.replace('#', number)), numbers);
        dir.write(format!("{folder}/{}", answer.replace('#', number)), sum);
    }
}

#[test]
fn the_layouts_of_other_sites_are_judged() {
    let dir = TestDir::new();
    dir.write("three.c", crate::class::THREE_C);
    for (site, input, answer, name) in [
        ("usaco", "I.#", "O.#", "#"),
        ("hackerrank", "input/input0#.txt", "output/output0#.txt", "0#"),
        ("atcoder", "in/0#.txt", "out/0#.txt", "0#"),
        ("coci", "task.in.#a", "task.out.#a", "task.#a"),
        ("school", "#.dat", "#.ans", "#"),
        ("other-school", "#.in", "#.sol", "#"),
        ("cf-tool", "in#.txt", "ans#.txt", "#"),
        ("cpbooster", "A.in#", "A.ans#", "A.#"),
        ("split", "in/#.in", "out/#.out", "#"),
    ] {
        write_cases(&dir, site, input, answer);
        dir.write(format!("{site}/I.cpp"), "").write(format!("{site}/O.cpp"), "");
        let report = dir.report(&format!("run {site} three.c"));
        let cases = &report["results"][0]["cases"];
        assert_eq!(column(cases, "name"), ["1", "2"].map(|number| name.replace('#', number)));
        assert_eq!(column(cases, "verdict"), ["AC", "WA"], "{site}");
        assert_eq!(report["warnings"], serde_json::json!([]), "{site}");
    }
}

#[test]
fn files_left_over_get_one_warning() {
    let dir = TestDir::with_sums();
    write_cases(&dir, "cases", "in#.txt", "ans#.txt");
    dir.write("cases/7.out", "").write("cases/a.out", "").write("cases/sol.cpp", "");
    let report = dir.report("run cases sum.c");
    assert_eq!(column(&report["results"][0]["cases"], "name"), ["1", "2", "10"]);
    let [warning] = &report["warnings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert!(warning.as_str().unwrap().starts_with("5 files are in no case"), "{warning}");

    write_cases(&dir, "site", "I.#", "O.#");
    dir.write("site/notes.txt", "")
        .judge("run site sum.c")
        .exits(0)
        .says("site/notes.txt is in no");
}

#[test]
fn an_input_with_no_answer_or_with_two_is_an_error() {
    let dir = TestDir::new();
    dir.write("sum.c", SUM_C);
    for (folder, input, answer, extra, words) in [
        ("tests", "#.in", "#.out", "01", "tests/01 has no expected output; add tests/01.a"),
        ("polygon", "0#", "0#.a", "03", "add polygon/03.a"),
        ("named", "big-#", "big-#.a", "big-3", "add named/big-3.a"),
        (
            "rank",
            "input/input#.txt",
            "output/output#.txt",
            "input/input3.txt",
            "output/output3.txt",
        ),
        ("coci", "t.in.#a", "t.out.#a", "t.in.3b", "add coci/t.out.3b"),
        ("school", "#.in", "#.sol", "3.in", "school/3.in has no expected output"),
        ("two", "#.dat", "#.ans", "1.sol", "either could be the expected output"),
    ] {
        write_cases(&dir, folder, input, answer);
        dir.write(format!("{folder}/{extra}"), "5 5\n");
        dir.write("class/ana.c", "").judge(&format!("grade class {folder}")).exits(2).says(words);
        dir.judge(&format!("run {folder} sum.c")).says(if folder == "two" {
            words
        } else {
            "1 case not checked"
        });
    }
}

#[test]
fn a_zip_of_cases_works_as_its_folder_does() {
    let dir = TestDir::new();
    dir.write("three.c", crate::class::THREE_C);
    let files = [("in/1.txt", "1 2"), ("out/1.txt", "3"), ("in/2.txt", "2 2"), ("out/2.txt", "4")];
    for top in ["", "tests/"] {
        let files = files.iter().map(|(name, text)| (format!("{top}{name}"), *text));
        dir.write("p.zip", zip_of(files.chain([("__MACOSX/._1.txt".into(), "")])));
        let cases = &dir.result("run p.zip three.c")["cases"];
        assert_eq!([column(cases, "name"), column(cases, "verdict")], [["1", "2"], ["AC", "WA"]]);
        assert_eq!(cases[1]["input"], "p.zip/in/2.txt");
    }
    dir.write("p.zip", zip_of([("1.in", "")]))
        .judge("run p.zip three.c")
        .says("such as p.zip/1.out");
    assert_eq!(dir.root().join("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_folder_takes_only_its_languages_from_a_manifest_above_and_says_so() {
    let dir = TestDir::with_sums();
    write_cases(&dir, "below/sum", "#.in", "#.out");
    let run = |target: &str| dir.judge(&format!("-C below run {target} ../sum.c"));
    dir.manifest("time_limt = 1");
    run("./sum").exits(0).never_says("warning");
    run("sum").exits(2).says("time_limit");
    dir.manifest("[languages.c]\ntime_factor = 2");
    run("./sum").exits(0).says("with the languages of ../problems.toml, which sets c");
    run("sum").exits(0).says("3 cases").says("write ./sum");
}

#[test]
fn a_folder_is_its_manifests_problem_unless_a_checker_is_given() {
    let dir = TestDir::with_sums();
    dir.manifest("time_limit = \"1s\"");
    dir.judge("run . sum.c").exits(0).says("1 s").never_says("warning");
    let warning = "without the limits, files and groups in ./problems.toml";
    dir.judge("run . sum.c --checker tokens").exits(0).says("2 s").says(warning);
    dir.manifest("time_limt = 1").judge("run . sum.c").exits(2).says("time_limt");
    dir.write("problems.toml", "version = 1").judge("run . sum.c").exits(0).never_says("warning");
}
