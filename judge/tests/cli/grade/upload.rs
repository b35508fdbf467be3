//! From a platform's download and roster to its upload, with marks that the teacher sets.

use std::io::Read;

use super::{MAX_C, marks, with_one_problem, with_two_problems};
use crate::class::unsigned_sum;
use crate::test_dir::{SUM_C, TestDir, zip_of};

/// `GRADE` with a number stands for that row's cell.
const WORKSHEET: &str = "\
Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\"Grade can be changed\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 11\",\"Ana Pop\",ana@school.test,\"Submitted for grading\",GRADE11,20.00,Yes,-,\"=Good, \"\"very\"\"\"
\"Participant 12\",\"Ana Pop\",ap@school.test,\"Submitted for grading - 2 hours late\",GRADE12,20.00,Yes,-,
\"Participant 13\",\"Ștefan Roe\",sr@school.test,\"No submission - Assignment is overdue by: 1 day\",GRADE13,20.00,Yes,-,
\"Participant 14\",\"Dan_Li\",dl@school.test,\"Submitted for grading\",GRADE14,20.00,Yes,-,
\"Participant 15\",\"Eve Ng\",en@school.test,\"Submitted for grading\",GRADE15,20.00,Yes,-,
";

fn worksheet(grades: [&str; 5]) -> String {
    let fill = |text: String, (id, grade)| text.replace(&format!("GRADE{id}"), grade);
    (11..).zip(grades).fold(WORKSHEET.into(), fill)
}

fn cells(text: &str, separator: u8) -> Vec<Vec<String>> {
    let mut builder = csv::ReaderBuilder::new();
    let mut sheet = builder.has_headers(false).delimiter(separator).from_reader(text.as_bytes());
    sheet.deserialize().map(Result::unwrap).collect()
}

/// Two Anas, of whom the second is late; Dan, whose sum is in doubt; Eve, who has no max; and Zed,
/// who is not on the worksheet.
fn with_moodle_download() -> TestDir {
    let (dir, wrong) = (with_two_problems(), unsigned_sum());
    let files = [
        ("Ana Pop_11", "sum.c", &*wrong),
        ("Ana Pop_11", "max.c", MAX_C),
        ("Ana Pop_12", "sum.c", SUM_C),
        ("Ana Pop_12", "max.c", MAX_C),
        ("Dan Li_14", "sum.c", SUM_C),
        ("Dan Li_14", "sum_final.c", SUM_C),
        ("Dan Li_14", "max.c", MAX_C),
        ("Eve Ng_15", "sum.c", SUM_C),
        ("Zed_99", "sum.c", SUM_C),
    ];
    let entries =
        files.map(|(owner, name, text)| (format!("{owner}_assignsubmission_file/{name}"), text));
    dir.write("class.zip", zip_of(entries))
        .write("roster.csv", worksheet(["", "1.00", "7.50", "", ""]));
    dir
}

#[test]
fn moodles_worksheet_comes_back_with_marks_and_a_page_for_each() {
    let dir = with_moodle_download();
    let line = "grade class.zip --roster roster.csv --upload up --late-penalty 10 --csv marks.csv";
    let ran = dir.judge(line);
    ran.exits(0).says("Zed matches no row").says("Dan_Li has work that got no mark").says("3 of 5");
    let expected = worksheet(["18.33", "18.00", "7.50", "", "5.00"]);
    assert_eq!(cells(&dir.read("up/marks.csv"), b','), cells(&expected, b','));
    assert!(marks(&dir).contains(&"Ștefan Roe,,,0".into()));

    dir.write(
        "set.csv",
        "\u{feff}Person;Problem;Score;Reason\r\ndan li;sum;87,5;Took <the> final\r\n;;;\r\n",
    );
    for _ in 0..2 {
        dir.judge(&format!("{line} --adjust set.csv --feedback pages --html marks.html")).exits(0);
        assert_eq!(cells(&dir.read("up/marks.csv"), b',')[4][4], "19.38");
        assert!(marks(&dir).contains(&"Dan_Li,87.5,100,96.88".into()));
    }
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(dir.path("up/feedback.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 4);
    let mut page = String::new();
    zip.by_name("Dan Li_14_assignsubmission_file_feedback.html")
        .unwrap()
        .read_to_string(&mut page)
        .unwrap();
    assert!(page.contains("the teacher set sum to 87.5: Took &#60;the&#62; final"), "{page}");
    assert_eq!(page, dir.read("pages/Dan_Li.html"));
    assert!(dir.read("pages/Ana Pop (12).html").contains("late, and loses 10%"));

    dir.write("set.csv", "person,problem,score,reason\nAna Pop (11),sum,90,\n");
    let result = dir.result("grade class.zip --adjust set.csv");
    assert_eq!(
        (result["score"].as_f64(), result["judged_score"].as_f64().map(f64::round)),
        (Some(90.0), Some(67.0))
    );
}

#[test]
fn a_worksheet_in_another_language_and_saved_by_a_spreadsheet_gives_the_same_marks() {
    let dir = with_moodle_download();
    let saved = "\u{feff}sep=;\r\nID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar\r\n\
                 Teilnehmer/in11;Ana Pop;Abgegeben;;20,00;Ja\r\nTeilnehmer/in13;Ștefan Roe;Keine Abgabe;;20,00;Ja\r\n";
    dir.write("roster.csv", saved)
        .judge("grade class.zip --roster roster.csv --upload up")
        .exits(0);
    let rows = cells(&dir.read("up/marks.csv"), b',');
    assert_eq!([&rows[1][3], &rows[2][3]], ["18,33", ""]);
    dir.judge("grade class.zip --roster roster.csv --late-penalty 5")
        .exits(2)
        .says("not in English");
    dir.write("roster.csv", b"Identifier,Full name\nParticipant 1,Jos\xe9\n");
    dir.judge("grade class.zip --roster roster.csv")
        .exits(2)
        .says("roster.csv:2: the text is not UTF-8");
    dir.write("roster.csv", "name,mark\nAna,\n")
        .judge("grade class.zip --roster roster.csv")
        .exits(2)
        .says("neither");
}

#[test]
fn canvass_export_comes_back_with_only_the_marks_changed() {
    let dir = with_two_problems();
    dir.write("class/popana_7_1_sum.c", SUM_C).write("class/popana_7_2_max.c", MAX_C);
    dir.write("class/libo_LATE_8_3_sum.c", SUM_C).write("class/libo_8_4_max.zz", "");
    dir.write("class/roecy_9_5_sum.c", SUM_C);
    let manifest = dir.read("problems.toml")
        + "\n[languages.zz]\nextensions = ['zz']\nrun = 'no-such-tool {source}'\n";
    dir.write("problems.toml", manifest);
    let export = |[ana, bo]: [&str; 2]| {
        format!(
            "Student,ID,SIS Login ID,Section,Quiz (40),Sum (41),max (42),Current Score\n\
             ,,,,Manual Posting,,,\n    Points Possible,,,,5.00,10.00,30.00,(read only)\n\
             \"Pop, Ana\",7,apop,A,4.00,{ana},80.00\n\"Li, Bo\",8,bli,A,EX,{bo},\n\"Roe, Cy\",10,croe,A,,,,\n"
        )
    };
    dir.write("roster.csv", export([","; 2]));
    let line = "grade class --roster roster.csv --upload up --late-penalty 25";
    // Another Cy Roe, with another number, gets nobody's row. Bo's max cannot be judged.
    dir.judge(line).exits(2).says("roecy matches no row").says("Li, Bo has work that got no mark");
    assert_eq!(
        cells(&dir.read("up/marks.csv"), b','),
        cells(&export(["10.00,30.00", "7.50,"]), b',')
    );
    assert!(!dir.path("up/feedback.zip").exists());

    dir.write(
        "roster.csv",
        "Student;ID;Section;Week 3 (5)\nPoints Possible;;;2,50\nPop, Ana;7;A;\nLi, Bo;8;A;\n",
    );
    dir.judge(line).exits(2);
    let rows = cells(&dir.read("up/marks.csv"), b';');
    assert_eq!([&rows[2][3], &rows[3][3]], ["2,50", ""]);
    dir.write("roster.csv", "Student,ID,Section,A (5),B (6)\nPoints Possible,,,1,1\nAna,7,A,,\n");
    dir.judge(line).exits(2).says("2 assignments, such as A and B");
}

#[test]
fn whoever_fits_two_rows_or_shares_one_gets_no_mark() {
    let dir = with_one_problem();
    for person in ["pop-ana", "en", "Eve Ng", "sr"] {
        dir.write(format!("class/{person}/sum.c"), SUM_C);
    }
    dir.write("roster.csv", worksheet([""; 5]));
    let ran = dir.judge("grade class --roster roster.csv --upload up");
    ran.exits(0)
        .says("pop-ana could be Ana Pop (11) or Ana Pop (12)")
        .says("en is not the only one");
    assert_eq!(
        cells(&dir.read("up/marks.csv"), b','),
        cells(&worksheet(["", "", "20.00", "", ""]), b',')
    );
    dir.judge("grade class --roster roster.csv --upload testdata")
        .exits(2)
        .says("holds other files");
    dir.judge("grade class --late-penalty 5").exits(2).says("nothing says who was late");
}

#[test]
fn a_slip_in_the_adjustments_is_named_before_anything_is_judged() {
    let dir = with_moodle_download();
    for (rows, words) in [
        ("Ana Pop,sum,5,", "set.csv:2: `Ana Pop` could be Ana Pop (11) or Ana Pop (12)"),
        ("Zed,sum,5,\nZoe,sum,5,", "set.csv:3: nobody is called `Zoe`"),
        ("Zed,min,5,", "no problem `min`"),
        ("Zed,sum,101,", "no score from 0 to 100"),
        ("Zed,sum,87,5,why", "more cells than headings"),
        ("Zed,sum,5,\nzed,Sum,6,", "an earlier row"),
    ] {
        dir.write("set.csv", format!("person,problem,score,reason\n{rows}\n"));
        dir.judge("grade class.zip --adjust set.csv").exits(2).says(words).never_says("matched");
    }
    dir.write("set.csv", "Nume;Problemă;Notă;Motiv\n");
    dir.judge("grade class.zip --adjust set.csv")
        .exits(2)
        .says("needs the headings person, problem");
}

#[test]
fn sources_holds_each_graded_program_and_nothing_stale() {
    let dir = with_moodle_download();
    dir.judge("grade class.zip --sources src").exits(0);
    assert_eq!(dir.read("src/max/Ana Pop (11)/max.c"), MAX_C);
    assert!(!dir.path("src/sum/Dan Li").exists());
    dir.write("other/Bo/sum.c", SUM_C).judge("grade other --sources src").exits(0);
    assert_eq!(dir.path("src/sum").read_dir().unwrap().count(), 1);
}

#[test]
fn a_zips_legacy_names_need_their_encoding() {
    let dir = with_one_problem();
    // In Shift-JIS these end in a backslash and in a letter: ソ and ア.
    let mut zip = zip_of([("@1/sum.c", SUM_C), ("@2/sum.c", SUM_C)]);
    for (old, new) in [(b"@1/", b"\x83\x5c/"), (b"@2/", b"\x83\x41/")] {
        for place in Vec::from_iter(memchr::memmem::find_iter(&zip, old)) {
            zip[place..place + 3].copy_from_slice(new);
        }
    }
    dir.write("class.zip", zip)
        .judge("grade class.zip")
        .exits(2)
        .says("not UTF-8")
        .says("--zip-encoding");
    dir.judge("grade class.zip --zip-encoding shift_jis --csv marks.csv").exits(0);
    assert_eq!(marks(&dir)[1..], ["ア,100,100", "ソ,100,100"]);
}

#[test]
fn names_that_differ_only_by_a_date_get_a_warning() {
    let dir = with_one_problem();
    dir.write("class/ana 5.10.2026/sum.c", SUM_C).write("class/ana 6.10.2026/sum.c", SUM_C);
    dir.judge("grade class --dry-run").exits(0).says("differ only by a date or a number");
}
