//! Grading a folder of submissions.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::test_dir::{Ran, SUM_C, TestDir, column};

/// Wrong where the sum is negative, which is case 2 alone.
pub fn unsigned_sum() -> String {
    SUM_C.replace("a + b", "a + b < 0 ? 0 : a + b")
}

/// Right only on case 1.
pub const THREE_C: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }\n";

/// The rank, verdict, score and name in each row of the table.
fn table(ran: &Ran) -> Vec<String> {
    let row = |line: &str| {
        let cells: Vec<&str> = line.split_whitespace().collect();
        cells.first()?.parse::<usize>().ok()?;
        let name = cells.iter().find_map(|cell| cell.strip_prefix("class/"))?;
        Some(format!("{} {name}", cells[..3].join(" ")))
    };
    ran.stdout.lines().filter_map(row).collect()
}

#[test]
fn every_file_gets_a_row_and_the_best_come_first() {
    let dir = TestDir::with_sums();
    dir.write("class/a-broken.c", "int main( {").write("class/b-empty.c", "");
    dir.write("class/c-notes.docx", b"PK\x03\x04\xff").write("class/d-three.c", THREE_C);
    dir.write("class/e/nested.c", unsigned_sum()).write("class/f.c", SUM_C);
    dir.write("class/g.c", format!("\u{feff}{}", SUM_C.replace('\n', "\r\n")));
    dir.write("class/h-huge.c", vec![b' '; 2 << 20]).write("class/.DS_Store", "");
    std::os::unix::fs::symlink("nowhere", dir.path("class/i-link.c")).unwrap();

    let ran = dir.judge("run cases class");
    ran.exits(1).says("2 of 9 solutions accepted").says("case 2: line 1").says("1:11: error");
    let best_first = [
        "1 AC 100 f.c",
        "1 AC 100 g.c",
        "3 WA 66.67 e/nested.c",
        "4 WA 33.33 d-three.c",
        "5 CE 0 a-broken.c",
        "5 CE 0 b-empty.c",
        "5 CE 0 c-notes.docx",
        "5 CE 0 h-huge.c",
        "5 CE 0 i-link.c",
    ];
    assert_eq!(table(&ran), best_first, "{ran}");
    // Scripts get the folder's own order.
    assert_eq!(dir.result("run cases class")["solution"], "class/a-broken.c");
}

#[test]
fn golf_ranks_the_shortest_accepted_source_first() {
    let dir = TestDir::with_sums();
    dir.manifest("ranking = \"bytes\"").write("class/long.c", format!("{SUM_C}\n\n"));
    dir.write("class/short.c", SUM_C).write("class/cheat.c", THREE_C);
    let ran = dir.judge("run sum class");
    assert_eq!(table(&ran), ["1 AC 100 short.c", "2 AC 100 long.c", "3 WA 33.33 cheat.c"]);
    ran.says("bytes").says(&format!(" {}  class/short.c", SUM_C.len()));
}

#[test]
fn a_missing_toolchain_is_no_pupils_fault_and_stops_no_other() {
    let dir = TestDir::with_sums();
    dir.manifest("[languages.rare]\nextensions = [\"rare\"]\nrun = \"no-such-runtime {source}\"");
    dir.write("class/a.rare", "1").write("class/b.c", SUM_C);
    let ran = dir.judge("run sum class");
    assert_eq!(table(ran.exits(2)), ["1 AC 100 b.c", "2 JE 0 a.rare"]);
}

#[test]
fn odd_names_stay_text_and_stay_apart() {
    let dir = TestDir::with_sums();
    for name in [&b"class/\x1b[2J\n.c"[..], b"class/Jos\xe8.c", b"class/Jos\xe9.c"] {
        dir.write(OsStr::from_bytes(name), SUM_C);
    }
    let ran = dir.judge("run cases class --color never");
    assert_eq!(
        table(ran.exits(0)),
        ["1 AC 100 \\x1b[2J\\n.c", "1 AC 100 Jos\\xe8.c", "1 AC 100 Jos\\xe9.c"]
    );
    let names = column(&dir.report("run cases class")["results"], "solution");
    assert_eq!(names, ["class/\x1b[2J\n.c", "class/Jos\\xe8.c", "class/Jos\\xe9.c"]);
}

#[test]
fn a_report_saved_in_the_folder_is_no_submission() {
    let dir = TestDir::with_sums();
    dir.write("class/a.c", SUM_C);
    for _ in 0..2 {
        dir.judge("run cases class --csv ./class/marks.csv").exits(0).says("1 of 1 solution");
    }
}

#[test]
fn a_slip_in_the_command_fails_nobody() {
    let dir = TestDir::with_sums();
    dir.write("class/a.c", SUM_C).write("nobody/.keep", "");
    dir.judge("run cases class --language pyton").exits(2).says("python").never_says("CE");
    dir.judge("run cases nobody").exits(2).says("holds no sources");
}
