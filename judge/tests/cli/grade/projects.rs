//! Projects as pupils hand them in, by each way that takes several files.

use serde_json::json;

use super::{marks, with_one_problem};
use crate::test_dir::{SUM_C, TestDir, column, has};

/// Each project is a folder of `class`, named for its language. Those of missing tools are left out.
fn with_projects() -> (TestDir, Vec<&'static str>) {
    let (dir, mut names) = (with_one_problem(), Vec::new());
    let tools = [("java-", "javac"), ("go-", "go"), ("csharp-", "mcs"), ("javascript-", "node")];
    for file in include_str!("projects.txt").split("\n== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        if tools.iter().all(|(start, tool)| !path.starts_with(start) || has(tool)) {
            dir.write(format!("class/{path}"), format!("{text}\n"));
            names.push(path.split('/').next().unwrap());
        }
    }
    names.dedup();
    (dir, names)
}

#[test]
fn each_project_gets_100_under_grade_and_under_run() {
    let (dir, mut names) = with_projects();
    dir.judge("grade class --csv marks.csv").exits(0);
    names.sort();
    let mut found = marks(&dir).split_off(1);
    found.sort();
    assert_eq!(found, Vec::from_iter(names.iter().map(|name| format!("{name},100,100"))));
    let programs: String = names.iter().map(|name| format!(" --program class/{name}")).collect();
    let report = dir.report(&format!("run sum{programs}"));
    assert_eq!(column(&report["results"], "verdict"), vec!["AC"; names.len()], "{report}");
}

#[test]
fn data_that_nothing_names_is_noted_and_still_there_to_read() {
    let dir = with_one_problem();
    let reads = "print(sum(map(int, input().split())) + int(open('level%d.txt' % 1).read()))";
    dir.write("class/a/sum.py", reads).write("class/a/level1.txt", "0");
    dir.write("class/a/package.json", "{}");
    dir.judge("grade class --csv marks.csv")
        .exits(0)
        .says("a/sum.py + a/package.json\n  not graded: a/level1.txt: not a source");
    assert_eq!(marks(&dir)[1..], ["a,100,100"]);
}

#[test]
fn a_needed_file_that_does_not_compile_is_named() {
    let dir = with_one_problem();
    dir.write("class/a/sum.c", "long add();\nint main(void) { return add(); }");
    dir.write("class/a/add.c", "long add() { return oops; }");
    let result = dir.result("grade class");
    assert_eq!(result["verdict"], "CE");
    assert!(result["message"].as_str().unwrap().contains("oops"), "{result}");
}

#[test]
fn files_of_the_authors_last_run_are_neither_input_nor_output() {
    let dir = with_one_problem();
    dir.manifest("input_file = 'in.txt'\noutput_file = 'out.txt'");
    let right = "print(sum(map(int, open('in.txt').read().split())), file=open('out.txt', 'x'))";
    for (person, text) in [("idle", ""), ("right", right)] {
        dir.write(format!("class/{person}/sum.py"), text);
        dir.write(format!("class/{person}/in.txt"), "1 2")
            .write(format!("class/{person}/out.txt"), "3");
    }
    dir.judge("grade class --csv marks.csv").exits(0);
    assert_eq!(marks(&dir)[1..], ["idle,0,0", "right,100,100"]);
}

#[test]
fn a_requests_files_are_a_project_too() {
    let dir = with_one_problem();
    let source = format!("#include \"zero.c\"\n#include \"one.h\"\n{SUM_C}");
    let files =
        json!({ "zero.c": "int zero = 0;", "include/one.h": "", "__MACOSX/._zero.c": "\u{5}" });
    let request = json!({ "problem": "sum", "language": "c", "source": source, "files": files });
    dir.write("request", request.to_string());
    let requests = std::fs::File::open(dir.path("request")).unwrap();
    crate::test_dir::Ran::of(dir.command("batch").stdin(requests))
        .says(r#""score":100"#)
        .never_says("CE");
}
