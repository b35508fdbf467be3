use super::*;
use crate::test_dir::{Ran, repository};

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
fn an_output_that_beats_the_answer_still_earns_all() {
    let in_c = r#"#include <stdio.h>
        int main(int count, char **files) {
            double output = 0, answer = 1;
            fscanf(fopen(files[2], "r"), "%lf", &output);
            fscanf(fopen(files[3], "r"), "%lf", &answer);
            fprintf(stderr, "points %f\n", 10 * output / answer);
            return 7;
        }"#;
    let dir = holding(&polygon::scored_by_its_checker());
    dir.write("seventeen.py", "print(17)").write("p/files/check.c", in_c);
    for checker in ["check.py", "check.c"] {
        dir.write("p/problem.xml", dir.read("p/problem.xml").replace("check.py", checker));
        survives_export(&dir, "p", "seventeen.py", &[75.0]);
    }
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
fn an_interactor_and_the_checker_of_its_log_become_one_validator() {
    let interactor_c = r#"#include <stdio.h>
        int main(int count, char **files) {
            int a, b, sum;
            fscanf(fopen(files[1], "r"), "%d %d", &a, &b);
            printf("%d %d\n", a, b), fflush(stdout);
            return scanf("%d", &sum) != 1 || fprintf(fopen(files[2], "w"), "%d\n", sum) < 0;
        }"#;
    let interactor_py = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)
said = input()\nopen(sys.argv[2], 'w').write(said)\nsys.exit(said == 'no')";
    let checker = "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())";
    let dir = TestDir::with_sums();
    dir.write("talk.c", interactor_c).write("talk.py", interactor_py).write("check.py", checker);
    dir.write("small.py", SMALL).write("no.py", "print('no')");
    for interactor in ["talk.c", "talk.py"] {
        let interactor = format!("interactor = {{ kind = 'testlib', source = '{interactor}' }}");
        let keys = format!("reference = 'sum.c'\n{interactor}");
        dir.manifest(&format!("{keys}\nchecker = {{ kind = 'testlib', source = 'check.py' }}"));
        survives_export(&dir, "sum", "sum.c small.py no.py", &[100.0, 67.0, 0.0]);
        dir.manifest(&format!("{keys}\nchecker = 'tokens'"));
        dir.judge("export sum --to kattis none.zip").exits(2).says("built-in checker");
    }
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
    dir.manifest("");
    dir.judge("export cases --to kattis sum.c").exits(2).says("ending .zip");
    dir.judge("export cases --to kattis none/out.zip").exits(2).says("cannot write none/out.zip");
}

/// The files of out.zip, by name. A folder's name ends in `/`.
fn exported(dir: &TestDir) -> std::collections::BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(dir.path("out.zip")).unwrap()).unwrap();
    let count = zip.len();
    let entry = |place| {
        let file = zip.by_index(place).unwrap();
        (file.name().unwrap().to_string(), std::io::read_to_string(file).unwrap())
    };
    (0..count).map(entry).collect()
}

/// DOMjudge puts all of a validator's files in one folder, runs `build` there, and then `run`.
fn built_as_by_domjudge(dir: &TestDir) {
    let files = exported(dir);
    let folders =
        files.keys().filter(|name| name.starts_with("output_validators/") && name.ends_with('/'));
    assert_eq!(folders.count(), 2, "{:?}", files.keys());
    _ = std::fs::remove_dir_all(dir.path("flat"));
    for (name, text) in files.iter().filter(|(name, _)| name.starts_with("output_validators/")) {
        if let Some(own) = name.rsplit('/').next().filter(|own| !own.is_empty()) {
            assert!(!dir.path(format!("flat/{own}")).exists(), "two files are named {own}");
            dir.write(format!("flat/{own}"), text);
        }
    }
    dir.write("feedback/empty", "");
    Ran::of(&mut dir.command_of("sh", "-c 'cd flat && chmod +x build run && ./build'")).exits(0);
}

#[test]
fn domjudge_can_build_and_run_a_validator_from_its_flattened_files() {
    let checker = "#include <cstdio>\nint main(int, char **v) { int a = 0, b = 1;
        fscanf(fopen(v[2], \"r\"), \"%d\", &a); fscanf(fopen(v[3], \"r\"), \"%d\", &b); return a != b; }";
    let interactor =
        "#include <cstdio>\nint main(int, char **v) { int said = -1; puts(\"1 2\"); fflush(stdout);
        scanf(\"%d\", &said); fprintf(fopen(v[2], \"w\"), \"%d\\n\", said); }";
    let dir = TestDir::with_sums();
    dir.write("check/main.cpp", checker).write("talk/main.cpp", interactor);
    let keys = "reference = 'sum.c'\nchecker = { kind = 'testlib', source = 'check/main.cpp' }";
    for more in ["", "interactor = { kind = 'testlib', source = 'talk/main.cpp' }"] {
        dir.manifest(&format!("{keys}\n{more}"));
        dir.judge("export sum --to kattis --legacy out.zip").exits(0);
        built_as_by_domjudge(&dir);
        let settings = &exported(&dir)["problem.yaml"];
        let flags = settings.lines().find_map(|line| line.strip_prefix("validator_flags: "));
        let flags = flags.unwrap_or_default().trim_matches('"');
        for (output, code) in [(3, 42), (4, 43)] {
            let line =
                format!("-c 'echo {output} | flat/run cases/1.in cases/1.out feedback/ {flags}'");
            Ran::of(&mut dir.command_of("sh", &line)).exits(code);
        }
    }
}

#[test]
fn a_tolerance_stands_where_domjudge_reads_it_and_the_readme_is_the_statement() {
    let dir = TestDir::new();
    dir.judge("init sum").exits(0);
    let checker = "{ kind = 'float', tolerance = 1e-4 }";
    dir.write("problems.toml", dir.read("problems.toml").replace("\"lines\"", checker));
    dir.judge("export sum --to kattis --legacy out.zip").exits(0).never_says("no statement");
    assert!(exported(&dir)["problem.yaml"].contains("float_tolerance"));
    dir.write("task.md", "Add the two.\n");
    let named = dir
        .read("problems.toml")
        .replace("[problems.sum]", "[problems.sum]\nstatement = 'task.md'");
    dir.write("problems.toml", named).judge("export sum --to kattis out.zip").exits(0);
    assert!(exported(&dir)["statement/problem.en.md"].contains("Add the two."));
}

#[test]
fn partial_scores_are_never_lost_in_silence() {
    let dir = TestDir::with_sums();
    // No word in it shows that it gives points.
    dir.write("check.py", "import sys\nprint('poi' + 'nts 0.5', file=sys.stderr)\nsys.exit(3 + 4)");
    dir.manifest("checker = { kind = 'testlib', source = 'check.py' }");
    assert_eq!(score(&dir, "run sum sum.c"), 50.0);
    dir.judge("export sum --to kattis out.zip").exits(0);
    dir.judge("run out.zip sum.c").exits(3).says("partial");
}
