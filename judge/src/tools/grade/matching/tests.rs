use super::*;

const MAIN: &str = "int main() {}";

/// Matches files, written `PATH` or `PATH=TEXT` and parted by `|`, to the first `graded` of the
/// problems `sum`, `max`, `lab-1` and the output-only `tiles`.
/// Each line is a person, their programs, and their notes.
fn matched(graded: usize, files: &str) -> Vec<String> {
    let entries: Vec<_> =
        files.split('|').map(|entry| entry.split_once('=').unwrap_or((entry, MAIN))).collect();
    let languages = crate::language::Languages::built_in();
    let file = |&(path, _): &(&str, &str)| {
        let kind = match path.rsplit('.').next().unwrap() {
            "c" | "java" | "py" => Kind::Source(languages.of_file(path.as_ref()).unwrap().clone()),
            "txt" => Kind::Data,
            "h" => Kind::Header,
            "out" => Kind::Output,
            "git" => Kind::Repository,
            _ if path.ends_with('/') => Kind::EmptyFolder,
            _ => Kind::Unusable("no source".into()),
        };
        let parts = path.split_terminator('/').map(|part| part.trim_end_matches(".zip").into());
        File { shown: path.into(), parts: parts.collect(), kind, bytes: 0 }
    };
    let files: Vec<File> = entries.iter().map(file).collect();
    let problems = ["sum", "max", "lab-1", "tiles"].map(|id| Target {
        id: id.into(),
        names: vec![id.into()],
        takes_outputs: id == "tiles",
        given_files: vec!["grader.c".into()],
    });
    let assignment = Assignment::new(problems.into(), graded);
    let class = match_files(&files, &assignment, &|index| entries[index].1.to_owned());
    let line = |person: &Person| {
        let programs = assignment.graded().zip(&person.programs);
        let programs = programs.filter_map(|(Target { id, .. }, program)| {
            let Program { files, is_late } = program.as_ref()?;
            let names: Vec<&str> = files.iter().map(|(_, name)| name.to_str().unwrap()).collect();
            Some(format!(" {id}={}{}", names.join("+"), if *is_late { " late" } else { "" }))
        });
        let notes = person.notes.iter().map(|note| format!(" [{note}]"));
        format!("{}:{}", person.name, programs.chain(notes).collect::<String>())
    };
    let notes = class.notes.iter().map(|note| format!("[{note}]"));
    class.people.iter().map(line).chain(notes).collect()
}

#[test]
fn every_shape_gives_the_person_and_the_problem() {
    for (path, found) in [
        ("ana/sum.c", "ana: sum=sum.c"),
        ("ana/sum/Main.java", "ana: sum=Main.java"),
        ("ana/Week 2/src/MySum.java", "ana: sum=MySum.java"),
        ("sum/ana.c", "ana: sum=main.c"),
        ("sum/Max Pop.c", "Max Pop: sum=main.c"),
        ("sum/ana/main.c", "ana: sum=main.c"),
        ("sum/ana_sum.c", "ana: sum=sum.c"),
        ("ana_pop_sum.c", "ana_pop: sum=sum.c"),
        ("max_sum.c", "max: sum=sum.c"),
        ("sum-ana.c", "ana: sum=sum.c"),
        ("Ana Pop - Lab1.c", "Ana Pop: lab-1=Lab1.c"),
        ("ana.zip/ana/SUM.c", "ana: sum=SUM.c"),
        ("ana_sum.zip/main.c", "ana: sum=main.c"),
        ("week 1/ana/sum.c", "ana: sum=sum.c"),
        ("max_pop/sum.c", "max_pop: sum=sum.c"),
        ("Ana Pop_12345_assignsubmission_file/sum.c", "Ana Pop: sum=sum.c"),
        ("Ana Pop_12345_assignsubmission_file_/sum.c", "Ana Pop: sum=sum.c"),
        ("Ana Pop_12345_assignsubmission_file_sum.c", "Ana Pop: sum=sum.c"),
        ("sum.zip/Ana_1_assignsubmission_file/a.c", "Ana: sum=a.c"),
        ("popana_123_4567_sum-1.c", "popana: sum=sum.c"),
        ("popana_LATE_123_4567_lab-1.c", "popana: lab-1=lab-1.c late"),
        ("popana_123_4567_lab-1-2.c", "popana: lab-1=lab-1.c"),
        ("popana_1_4_Sum-0f8fad5b-d9cb-469f-a165-70867728950e.java", "popana: sum=Sum.java"),
        ("20261234_4_14_sum.c", "20261234: sum=sum.c"),
        ("LATE_anon_k2LmN_9004_sum.c", "anon_k2LmN: sum=sum.c late"),
        ("Week_3_apop_attempt_2026-10-05-14-30-00_sum.c", "apop: sum=sum.c"),
        ("sum_apop_Versuch_2026-10-05-14-30-00_a.c", "apop: sum=a.c"),
        ("12-345 - Ana Pop - Oct 5, 2026 230 PM/sum.c", "Ana Pop: sum=sum.c"),
        ("12-345 - Ana Pop - 5 oct. 2026 14h30 - sum.c", "Ana Pop: sum=sum.c"),
        ("Pop Ana 12 apop/2026-10-05-14-30-00/sum.c", "Pop Ana: sum=sum.c"),
        ("download/popana_123_4567_work.zip/sum.c", "popana: sum=sum.c"),
    ] {
        assert_eq!(matched(3, path), [found], "{path}");
    }
}

#[test]
fn with_one_problem_a_file_need_not_name_it() {
    let found = matched(1, "class/ana.c|class/bo/homework.py|class/cy/max.c|class/README.md");
    let cy = "cy: [class/cy/max.c: for max, which is not being graded]";
    assert_eq!(
        found,
        ["ana: sum=main.c", "bo: sum=homework.py", cy, "[class/README.md: no source]"]
    );
    assert_eq!(matched(1, "ana.c|ana_maria.c"), ["ana: sum=main.c", "ana_maria: sum=main.c"]);
    assert_eq!(
        matched(1, "student-1/a.c|student-2/a.c"),
        ["student-1: sum=a.c", "student-2: sum=a.c"]
    );
}

#[test]
fn classroom_repositories_lose_the_assignments_name() {
    let found =
        matched(2, "hw-2-ana/.git|hw-2-ana/sum.c|hw-2-bo-x/.git|hw-2-bo-x/README.md|cy/max.c");
    assert_eq!(
        found,
        ["ana: sum=sum.c", "bo-x: [hw-2-bo-x/README.md: no source]", "cy: max=max.c"]
    );
}

#[test]
fn namesakes_stay_apart_and_one_person_stays_one() {
    let moodle = |folder: &str, id: u32| format!("{folder}/Ana_{id}_assignsubmission_file/a.c");
    let found = matched(2, &[moodle("sum", 1), moodle("sum", 2)].join("|"));
    assert_eq!(found, ["Ana (1): sum=a.c", "Ana (2): sum=a.c"]);
    assert_eq!(
        matched(2, &[moodle("sum", 1), moodle("max", 2)].join("|")),
        ["Ana: sum=a.c max=a.c"]
    );
    assert_eq!(matched(2, "ana/sum.c|Max/sum.c"), ["ana: sum=sum.c", "Max: sum=sum.c"]);
    let note = "[sum/ana.c: an earlier attempt; the latest is sum/ana_v2.c]";
    assert_eq!(matched(2, "sum/ana.c|sum/ana_v2.c"), [format!("ana: sum=main.c {note}")]);
    assert_eq!(matched(1, "2024_01_15_ana.c"), ["2024_01_15_ana: sum=main.c"]);
    let blackboard = |user: &str| format!("W_3_{user}_attempt_2026-10-05-14-30-00_sum.c");
    let found = matched(1, &["ana_pop", "ana_roe", "ion_pop"].map(blackboard).join("|"));
    assert_eq!(found, ["ana_pop: sum=sum.c", "ana_roe: sum=sum.c", "ion_pop: sum=sum.c"]);
    assert_eq!(matched(1, "anon_abcde_1_sum.c|anon_ABCDE_2_sum.c").len(), 2);
    assert_eq!(matched(2, "Ana_sum.c|ana_max.c"), ["Ana: sum=sum.c max=max.c"]);
}

#[test]
fn the_files_of_one_program_are_joined() {
    for (files, found) in [
        (
            "a_1_7_sum-1.c=#include \"sum.h\"\nint main() {}|a_LATE_1_8_sum.h=",
            "a: sum=sum.c+sum.h late",
        ),
        ("a_sum.c=#include \"util.h\"\nint main() {}|a_util.h=", "a: sum=sum.c+util.h"),
        (
            "a/sum.c=int add();\nint main() { add(); }|a/x.c=int add() {\n}|a/max.c",
            "a: sum=sum.c+x.c max=max.c+x.c",
        ),
        ("a_sum.c=int main() { add(); }|a_util.c=int add() {}", "a: sum=sum.c+util.c"),
        ("a/sum.c=#include \"b_v2.h\"\nint main() {}|a/b_v2.h=", "a: sum=sum.c+b_v2.h"),
        ("a/sum.py=import max|a/max.py=def f(): pass", "a: sum=sum.py max=max.py"),
        ("a/sum.py=from max import f|a/max.py=def f(): pass", "a: sum=sum.py+max.py max=max.py"),
        ("a/main.c=int main() { add(); }|a/sum.c=int add() {}", "a: sum=main.c+sum.c"),
        (
            "a/sum/Main.java=void main() { new B(); }|a/sum/B.java=class B {}|a/max/B.java",
            "a: sum=Main.java+B.java max=B.java",
        ),
        ("a/sum/run.py=from lib import io|a/sum/lib/io.py=", "a: sum=run.py+lib/io.py"),
        (
            "a/sum.c=int f() {}\nint main() { f(); }|a/draft.c=int f() { oops",
            "a: sum=sum.c+draft.c",
        ),
        ("a/sum.py=|a/test_sum.py=import sum", "a: sum=sum.py+test_sum.py"),
        (
            "a/sum.c=int add() {}|a/grader.c=int main() { add(); }",
            "a: sum=sum.c [a/grader.c: the problem's own file of this name is used]",
        ),
        (
            "a/sum/main.py=open('data/w.txt')|a/sum/data/w.txt=|a/max/w.txt=",
            "a: sum=main.py+data/w.txt [a/max/w.txt: not a source in a known language]",
        ),
        (
            "a/sum.c|a/sorry.txt=",
            "a: sum=sum.c+sorry.txt [a/sorry.txt: not a source in a known language]",
        ),
        ("a/sum/calc/__main__.py=|a/sum/calc/ops.py=", "a: sum=calc/__main__.py+calc/ops.py"),
        ("a/sum.c=int mian() {}", "a: sum=sum.c"),
    ] {
        assert_eq!(matched(2, files), [found], "{files}");
    }
}

#[test]
fn the_latest_attempt_is_taken() {
    for (earlier, later) in [
        ("a_1_99_sum-1.c", "a_1_100_sum.c"),
        ("a_1_99_sum.py", "a_1_100_sum.c"),
        ("a/sum.c", "a (1)/sum.c"),
        ("a/sum.c", "a/sum (1).c"),
        ("a/sum-9.c", "a/sum-10.c"),
        ("a_sum.c", "a_sum_v2.c"),
        ("a/attempt 1/sum.c", "a/attempt 2/sum.c"),
        ("W_a_attempt_2026-10-05-14-30-00_sum.c", "W_a_attempt_2026-10-06-09-00-00_sum.c"),
        ("W_a_attempt_2026-10-05-14-30-00_sum_x.py", "W_a_attempt_2026-10-06-09-00-00_sum.c"),
        ("1-2 - a - Oct 5, 2026 1159 AM/sum.c", "1-2 - a - Oct 5, 2026 1201 PM/sum.c"),
        ("1-2 - a - Oct 9, 2026 230 PM/sum.c", "1-2 - a - 10 October 2026 0900/sum.c"),
        ("a 7/2026-10-05-14-30-00/sum.c", "a 7/2026-10-06-09-00-00/sum.c"),
        ("a_1_5_work.zip/sum.c", "a_1_6_work-1.zip/sum.c"),
    ] {
        let found = format!("a: sum=sum.c [{earlier}: an earlier attempt; the latest is {later}]");
        assert_eq!(matched(2, &format!("{later}|{earlier}")), [found]);
    }
}

#[test]
fn nothing_is_guessed() {
    for (graded, files, reason) in [
        (2, "a/sum.c|a/sum.py", "each could be the program for sum"),
        (2, "a/sum.c|a/sum_final.c", "each could be the program for sum"),
        (1, "a/ex_1.c|a/ex_2.c|b/", "each could be the program for sum"),
        (2, "9A/ana/sum.c|9A/bo/sum.c|9B/cy/x.c", "each could be the program for sum"),
        (2, "a/sum_max.c", "names both sum and max"),
        (2, "a/sum/max.c", "names both sum and max"),
        (2, "a/checksum.c", "names no problem"),
        (2, "ana.c", "names no problem"),
        (2, "max/sum.c", "no person's name"),
        (1, "sum.c", "no person's name"),
    ] {
        let found = matched(graded, files).join("\n");
        assert!(found.contains(reason) && !found.contains('='), "{files}: {found}");
    }
}

#[test]
fn a_person_with_no_program_still_has_a_row() {
    let found = matched(2, "ana/|bo_sum.pdf|cy_7_text.html|dan_sum.c|dan.pdf");
    let expected = [
        "ana: [ana/: it is empty]",
        "bo: [bo_sum.pdf: no source]",
        "cy: [cy_7_text.html: no source]",
        "dan: sum=sum.c [dan.pdf: no source]",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_outputs_for_an_output_only_problem_are_one_submission() {
    let found =
        matched(4, "all/a/tiles/1.out|all/a/tiles/2.out|all/b_tiles.zip/x/tiles-1.out|all/b/3.out");
    let unplaced = "[all/b/3.out: its path names no problem, and no graded program uses it]";
    assert_eq!(found, ["a: tiles=1.out+2.out".into(), format!("b: tiles=tiles-1.out {unplaced}")]);
}
