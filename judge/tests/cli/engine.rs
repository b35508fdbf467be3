//! What the engine gives a run of many solutions: results that come early and last, one
//! submission's trouble kept to itself, and a TMPDIR that stays small.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::test_dir::{PRELUDE, SUM_C, TestDir, column, has, wait_until};

/// Adds right, after `before`, which sees the input as `a` and `b`.
pub fn adding_after(before: &str) -> String {
    format!("{PRELUDE}{}", SUM_C.replace("printf", &format!("{before}; printf")))
}

/// On the last case, tells that it has begun and waits to be let go. It needs `--sandbox none`.
fn waiting(dir: &TestDir) -> String {
    let (begun, go) = (dir.path("begun"), dir.path("go"));
    adding_after(&format!(
        "if (a == 20) {{ alarm(200); creat({begun:?}, 0600); while (access({go:?}, F_OK)) usleep(5000); }}"
    ))
}

#[test]
fn a_killed_run_has_stored_what_it_finished_and_shown_each_finished_solution() {
    let dir = TestDir::with_sums();
    dir.write("waits.c", waiting(&dir));
    let line = "run cases sum.c waits.c -j 1 --time-limit 100 --sandbox none";
    let mut judge = dir.command(line).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.nth(1).unwrap();
    assert!(first.contains("AC") && first.contains("sum.c"), "{first}");
    wait_until("the last case runs", 100, || dir.path("begun").exists());
    assert!(judge.try_wait().unwrap().is_none(), "the line came only at the end");
    judge.kill().unwrap();
    judge.wait().unwrap();

    dir.write("go", "");
    let results = &dir.report(line)["results"];
    assert_eq!(column(&results[0]["cases"], "cached"), ["true"; 3]);
    assert_eq!(column(&results[1]["cases"], "cached"), ["true", "true", "false"]);
}

#[test]
fn results_come_in_the_order_given_whichever_ends_first() {
    let dir = TestDir::with_sums();
    dir.write("a.c", adding_after("usleep(100000); a++")).write("b.c", "broken");
    let ran = dir.judge("run cases a.c b.c sum.c -j 4");
    let verdicts =
        ran.stdout.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   "));
    assert_eq!(verdicts.map(|line| &line[2..4]).collect::<Vec<_>>(), ["WA", "CE", "AC"], "{ran}");
}

#[test]
fn no_submission_ends_the_run() {
    if !has("rustc") {
        return;
    }
    let dir = TestDir::with_sums();
    dir.write("class/a.rs", "#![crate_type = \"lib\"]\npub fn sum() {}\n")
        .write("class/c.c", SUM_C);
    // Its compiler leaves a script whose interpreter does not exist.
    dir.write("class/b.lost", "#!/no/such/interpreter\n");
    dir.manifest("[languages.lost]\nextensions = ['lost']\ncompile = 'cp {source} {binary}'");
    for sources in ["class", "class/a.rs class/b.lost class/c.c"] {
        let report = dir.judge(&format!("run sum {sources} --format json")).exits(3).json();
        assert_eq!(column(&report["results"], "verdict"), ["CE", "JE", "AC"]);
    }
}

#[test]
fn a_solution_declared_too_slow_shows_its_margin_once_and_is_not_run_again() {
    let dir = TestDir::with_sums();
    dir.write("slow.c", adding_after("BURN(5000)"));
    dir.manifest("time_limit = '100ms'\nreference = 'sum.c'\nexpect = { 'slow.c' = 'TLE' }");
    let [first, again] = [(); 2].map(|()| dir.report("check -j 1"));
    for report in [&first, &again] {
        assert_eq!(report["margins"][0]["fastest_too_slow"]["stopped"], true);
        assert_eq!(column(&report["results"][1]["cases"], "verdict"), ["TLE"; 3]);
    }
    assert_eq!(column(&again["results"][1]["cases"], "cached"), ["true"; 3]);
    // As a contestant's, where every TLE costs points, none is taken on trust.
    assert_eq!(column(&dir.result("run sum slow.c")["cases"], "cached"), ["false"; 3]);
}

#[test]
fn the_programs_of_a_class_do_not_pile_up_in_tmpdir() {
    let dir = TestDir::with_sums();
    // Each prints how many things lie beside its working folder.
    let count = "int n = 0; DIR *up = opendir(\"..\"); while (readdir(up)) n++; printf(\"%d\", n);";
    dir.write_c("count.c", count).write("one/1.in", "").write("one/1.out", "x");
    for number in 0..60 {
        dir.write(format!("class/{number}.c"), dir.read("count.c"));
    }
    let report = dir.report("run one class -j 1 --sandbox none");
    let printed = |result: &serde_json::Value| -> u32 {
        result["cases"][0]["details"]["output_start"].as_str().unwrap().parse().unwrap()
    };
    let counts: Vec<u32> = report["results"].as_array().unwrap().iter().map(printed).collect();
    assert!(counts.len() == 60 && counts.iter().all(|count| (4..20).contains(count)), "{counts:?}");
}
