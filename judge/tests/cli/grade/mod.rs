//! `judge grade`: from a class's download to the gradebook.

mod feedback;
mod page;
mod person;
mod projects;
mod upload;

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::class::unsigned_sum;
use crate::test_dir::{SUM_C, TestDir, column, has, zip_of};

const MAX_C: &str = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a > b ? a : b); }\n";
/// With `ADD_H`, a right `sum` of two files.
const USES_ADD_C: &str = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }\n";
const ADD_H: &str = "static long add(long a, long b) { return a + b; }\n";

fn with_one_problem() -> TestDir {
    let dir = TestDir::with_sums();
    dir.manifest("");
    dir
}

/// The problems `sum`, whose case 1 is a sample, and `max`, which weighs three times as much.
fn with_two_problems() -> TestDir {
    let dir = TestDir::with_sums();
    dir.write("testdata/max/1.in", "4 9\n").write("testdata/max/1.out", "9\n");
    dir.manifest("samples = ['1']\n[problems.max]\nweight = 3");
    dir
}

fn read_csv(dir: &TestDir) -> Vec<Vec<String>> {
    let text = dir.read("marks.csv");
    let mut sheet = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    sheet.deserialize().map(Result::unwrap).collect()
}

/// Each row but for its notes.
fn marks(dir: &TestDir) -> Vec<String> {
    read_csv(dir).iter().map(|row| row[..row.len() - 1].join(",")).collect()
}

#[test]
fn a_zip_of_each_shape_gives_the_same_marks() {
    let dir = with_two_problems();
    let wrong = unsigned_sum();
    let inner = zip_of([("work/sum.c", SUM_C), ("work/max.c", MAX_C), ("__MACOSX/._sum.c", "")]);
    // Ana's sum has a header, Bo has no max but a PDF, Ștefan has a zip, and Dan has nothing.
    let contents: [&[u8]; 7] = [
        USES_ADD_C.as_bytes(),
        ADD_H.as_bytes(),
        MAX_C.as_bytes(),
        wrong.as_bytes(),
        b"%PDF-1.7",
        &inner,
        b"",
    ];
    let files = ["sum.c", "add.h", "max.c", "sum.c", "max.pdf", "all.zip", ""];
    // A Mac writes the comma below the S as a character of its own.
    let people = ["Ana Pop", "Ana Pop", "Ana Pop", "Bo", "Bo", "S\u{326}tefan", "Dan"];
    let shaped = |shape: &dyn Fn(&str, &str) -> String| -> Vec<String> {
        people.iter().zip(files).map(|(person, file)| shape(person, file)).collect()
    };
    let listed = |paths: &str| paths.split('|').map(str::to_owned).collect::<Vec<_>>();
    for (shape, paths) in [
        ("folders", shaped(&|person, file| format!("week 1/{person}/{file}"))),
        ("classroom", shaped(&|person, file| format!("hw-1-{person}/{file}"))),
        (
            "moodle",
            shaped(&|person, file| {
                format!("{person}_{}_assignsubmission_file/{file}", person.len())
            }),
        ),
        (
            "flat",
            listed("Ana Pop_sum.c|Ana Pop_add.h|Ana Pop_max.c|Bo_sum.c|Bo_max.pdf|Ștefan.zip|Dan/"),
        ),
        (
            "by-problem",
            listed(
                "sum/Ana Pop/main.c|sum/Ana Pop/add.h|max/Ana Pop.c|sum/Bo.c|max/Bo.pdf|Ștefan.zip|sum/Dan/",
            ),
        ),
        (
            "canvas",
            listed(
                "Ana Pop_123_4567_sum-1.c|Ana Pop_LATE_123_4568_add-2.h|Ana Pop_123_4569_max.c|\
                Bo_124_4570_sum.c|Bo_124_4571_max.pdf|Ștefan_125_4572_all.zip|Dan/",
            ),
        ),
    ] {
        dir.write(format!("{shape}.zip"), zip_of(paths.iter().zip(contents)));
        let ran = dir.judge(&format!("grade {shape}.zip --csv marks.csv"));
        ran.exits(0).says(&format!("{}: not a source in a known language", paths[4]));
        ran.says("4 people, 5 programs, 2 files not graded").says("sum: most failed: 2 (1 of 3)");
        let expected = [
            "person,sum,max,total",
            "Ana Pop,100,100,100",
            "Bo,66.67,,16.67",
            "Dan,,,0",
            "Ștefan,100,100,100",
        ];
        assert_eq!(marks(&dir), expected, "{shape}: {ran}");
        let notes: Vec<String> = read_csv(&dir).into_iter().map(|row| row[4].clone()).collect();
        assert_eq!(notes[1], if shape == "canvas" { "sum was handed in late" } else { "" });
        assert!(notes[2].contains(&paths[4]) && notes[3].ends_with("it is empty"), "{notes:?}");
        assert_eq!(dir.root().join("tmp").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn programs_of_several_files_are_joined_in_each_language() {
    if !has("python3") || !has("javac") {
        return;
    }
    let dir = with_two_problems();
    let add_c = "long add(long a, long b) { return a + b; }\n";
    let main_java = "public class Main { public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Adder.add(in.nextLong(), in.nextLong())); } }";
    for (path, text) in [
        ("linked/sum.c", USES_ADD_C),
        ("linked/add.h", "long add(long, long);"),
        ("linked/add.c", add_c),
        ("linked/draft.c", "long unfinished( {"),
        ("included/sum/main.c", &USES_ADD_C.replace("add.h", "lib/add.c")),
        ("included/sum/lib/add.c", add_c),
        ("java_1_10_Main-1.java", main_java),
        (
            "java_1_11_Adder-1.java",
            "public class Adder { static long add(long a, long b) { return a + b; } }",
        ),
        ("python/.git/config", ""),
        ("python/sum.py", "from adder import add\nprint(add(*map(int, input().split())))"),
        ("python/adder.py", "def add(a, b): return a + b"),
        ("python/test_sum.py", "import sum"),
    ] {
        dir.write(format!("class/{path}"), text);
    }
    let ran = dir.judge("grade class sum --csv marks.csv");
    ran.exits(0).says("linked/add.h + linked/draft.c");
    let people = ["included", "java", "linked", "python"];
    assert_eq!(marks(&dir)[1..], people.map(|person| format!("{person},100,100")), "{ran}");
}

#[test]
fn outputs_and_functions_for_a_grader_are_graded_too() {
    let dir = TestDir::with_sums();
    dir.manifest(
        "graders.c = ['grader.c', 'add.h']\n[problems.tiles]\ncases = 'cases'\noutput_only = true",
    );
    dir.write("grader.c", USES_ADD_C).write("add.h", "long add(long, long);");
    dir.write("class/ana/sum.c", ADD_H.replace("static ", ""));
    dir.write("class/ana/grader.c", USES_ADD_C.replace("add(a, b)", "add(a, a)"));
    dir.write("class/ana/tiles/1.out", "3").write("class/ana/tiles/output_02.txt", "-2");
    dir.write("class/bo_tiles.zip", zip_of([("1.out", "3"), ("2.out", "0"), ("10.out", "0")]));
    let ran = dir.judge("grade class --csv marks.csv");
    ran.exits(0).says("ana/grader.c: the problem's own file of this name is used");
    assert_eq!(marks(&dir)[1..], ["ana,100,66.67,83.33", "bo,,33.33,16.67"], "{ran}");
    dir.write("class/ana/tiles/1.out", "4").judge("grade class --csv marks.csv").exits(0);
    assert_eq!(marks(&dir)[1], "ana,100,33.33,66.67");
}

#[test]
fn a_dry_run_lists_every_file_and_judges_nothing() {
    let dir = with_two_problems().cold();
    dir.write("class/ana/sum.c", "").write("class/ana/sum (2).c", "").write("class/README", "");
    dir.write("class/bo/sum.c", SUM_C).write("class/bo/sum.py", "").write("class/bo/code.rar", "");
    dir.write("class/cy.zip", "no zip").write("class/dan/max.c", vec![b' '; 2 << 20]);
    dir.write("class/eva.zip", zip_of([("../../sum.c", SUM_C)]));
    let nested = (0..5).fold(zip_of([("sum.c", SUM_C)]), |inner, _| zip_of([("a.zip", inner)]));
    dir.write("class/fay.zip", nested).write("class/gus/venv/lib/sum.py", "");
    let ran = dir.judge("grade class --dry-run --csv marks.csv --feedback pages");
    for words in [
        "  sum  ana/sum (2).c\n  max  nothing",
        "ana/sum.c: an earlier attempt; the latest is ana/sum (2).c",
        "bo/sum.c, bo/sum.py: each could be the program for sum, so none is graded",
        "bo/code.rar: only a zip can be opened",
        "cy\n  sum  nothing\n  max  nothing\n  not graded: cy.zip: cannot be unpacked",
        "dan/max.c: a source may have at most 1 MiB",
        "`../../sum.c` lies outside the zip",
        "it lies in 4 other zips",
        "gus/venv: a tool made this folder",
        "nobody's: README: not a source",
        "7 people, 1 program, 10 files not graded",
    ] {
        ran.exits(0).says(words);
    }
    assert!(["marks.csv", "pages"].iter().all(|made| !dir.path(made).exists()));
    assert!(!dir.cache().exists());
    let ana = &dir.report("grade class --dry-run")["people"][0];
    assert_eq!(ana["programs"], json!({ "sum": { "files": ["ana/sum (2).c"], "late": false } }));

    dir.judge("grade class --csv marks.csv").exits(0);
    assert_eq!(read_csv(&dir)[8], ["", "", "", "", "README: not a source in a known language"]);
}

#[test]
fn a_link_is_not_followed_and_its_row_says_so() {
    let dir = with_two_problems();
    dir.write("class/ana/sum.c", SUM_C).write("class/bo/.keep", "").write("theirs/sum.c", SUM_C);
    symlink("../../sum.c", dir.path("class/bo/sum.c")).unwrap();
    symlink("../theirs", dir.path("class/cy")).unwrap();
    dir.judge("grade class sum --csv marks.csv").exits(0);
    assert_eq!(marks(&dir)[1..], ["ana,100,100", "bo,,0", "cy,,0"]);
    assert!(read_csv(&dir)[2..].iter().all(|row| row[3].contains("links are not followed")));

    symlink("ana/sum.c", dir.path("class/inside.c")).unwrap();
    let results = &dir.report("run sum class")["results"];
    let names = ["ana/sum.c", "bo/sum.c", "cy", "inside.c"].map(|name| format!("class/{name}"));
    assert_eq!(column(results, "solution"), names);
    assert_eq!(column(results, "verdict"), ["AC", "CE", "CE", "AC"]);
    assert!(column(results, "message")[1..3].iter().all(|why| why.contains("leaves the folder")));
}

#[test]
fn the_json_is_that_of_run_and_a_late_submission_alone_is_judged_again() {
    let dir = with_two_problems();
    dir.write("class/ana/sum.c", SUM_C).write("class/ana/max.c", MAX_C);
    let line = "grade class --csv class/marks.csv --feedback class/pages";
    dir.judge(line).exits(0);
    let report = dir.write("class/bo/sum.c", unsigned_sum()).report(line);
    let results = &report["results"];
    assert_eq!(column(results, "person"), ["ana", "bo", "ana"]);
    assert_eq!(column(results, "problem"), ["sum", "sum", "max"]);
    assert_eq!([0, 1, 2].map(|place| &results[place]["cases"][0]["cached"]), [true, false, true]);
    assert_eq!(column(&report["people"], "total"), ["100.0", "16.666667"]);
    assert_eq!(report["notes"], json!([]));
    dir.write("class.json", report.to_string()).judge("merge class.json").exits(1).says("2 of 3");
}

#[test]
fn grading_again_needs_no_program_until_something_changes() {
    let dir = TestDir::with_sums().cold();
    dir.manifest("time_limit = '50ms'").write("class/ana/sum.c", USES_ADD_C);
    dir.write("class/ana/add.h", ADD_H).write_c("class/bo/sum.c", "for (;;);");
    let ana = |flags: &str| {
        let result = dir.result(&format!("grade class {flags}"));
        format!("{} {}", result["verdict"].as_str().unwrap(), result["cases"][1]["cached"])
    };
    assert_eq!(ana(""), "AC false");
    // As when a large class's programs are trimmed from the cache.
    let programs = || {
        let entries = walkdir::WalkDir::new(dir.cache()).into_iter().flatten();
        entries.filter(|entry| entry.metadata().unwrap().len() > 100_000).collect::<Vec<_>>()
    };
    assert!(programs().len() >= 2);
    programs().iter().for_each(|entry| std::fs::remove_file(entry.path()).unwrap());
    let report = dir.report("grade class");
    let bo = &report["results"][1]["cases"];
    // On a busy machine a run may pass the limit on the clock first, and then it is not kept.
    if column(bo, "cached") == ["true"; 3] {
        assert!(programs().is_empty());
    }
    assert_eq!(column(bo, "verdict"), ["TLE"; 3]);
    assert!(programs().len() <= 1 && report["results"][0]["cases"][0]["cached"] == true);

    assert_eq!(ana("--no-cache"), "AC false");
    assert_eq!(ana("--checker exact"), "AC false");
    assert_eq!(ana("--output-limit 1B"), "OLE false");
    dir.write("cases/2.out", "7\n");
    assert_eq!(ana(""), "WA false");
    dir.write("cases/2.out", "-2\n").write("class/ana/add.h", ADD_H.replace('+', "-"));
    assert_eq!(ana(""), "WA false");
}

#[test]
fn a_missing_toolchain_gives_no_mark_and_stops_no_other() {
    let dir = TestDir::with_sums();
    dir.manifest("[languages.rare]\nextensions = [\"rare\"]\nrun = \"no-such-runtime {source}\"");
    dir.write("class/=ana.rare", "1").write("class/李明.c", SUM_C);
    let ran = dir.judge("grade class --csv marks.csv");
    ran.exits(2).says("=ana: sum could not be judged").says("\n=ana     JE").says("\n李明    100");
    assert_eq!(marks(&dir)[1..], ["'=ana,,", "李明,100,100"]);
}

#[test]
fn a_folder_of_cases_is_a_problem_and_a_slip_is_named() {
    let dir = TestDir::with_sums();
    dir.write("class/ana.c", SUM_C.replace("%ld\\n", " %ld\\n")).write("empty/.keep", "");
    dir.judge("grade class cases/ --checker tokens --csv marks.csv").exits(0);
    assert_eq!(marks(&dir), ["person,cases,total", "ana,100,100"]);
    for (line, words) in [
        ("grade class", "no problems.toml"),
        ("grade sum.c cases", "neither a folder nor a zip"),
        ("grade cases cases", "holds no files but the problem's own"),
        ("grade empty cases", "holds no files"),
        ("grade class cases --junit a.xml", "no other report"),
        ("grade class cases --feedback sum.c", "--feedback: cannot write in sum.c"),
    ] {
        dir.judge(line).exits(2).says(words);
    }
    dir.manifest("weight = -1").judge("grade class").exits(2).says("problems.toml:4");
}
