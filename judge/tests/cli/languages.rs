//! Each language in both sandbox tiers, and changes to the language table.

mod ordinary;
mod sanitizers;

use crate::test_dir::{TestDir, column, conda_prefix, has, repository, tiers};

/// The programs in `tests/programs/moods` read a word and do as it says. A right one prints 42.
const MOODS: [(&str, &str); 18] = [
    ("right", "AC"),
    ("wrong", "WA"),
    ("crash", "RE"),
    // Takes memory without end, and asks for more than any machine has.
    ("hog", "MLE"),
    ("vast", "MLE"),
    // Drops several times the limit, holds 70% of it in one array, and recurses at least
    // 100,000 deep.
    ("garbage", "AC"),
    ("array", "AC"),
    ("deep", "AC"),
    // Deep recursion beside a large heap, or beside much garbage.
    ("mixed", "AC"),
    // Much garbage, while over 60% of the limit is in use.
    ("crowded", "AC"),
    // A number of 5,000 digits, where the language has such numbers.
    ("bigint", "AC"),
    // A file where the language puts temporary ones, and one in /tmp by name.
    ("tempfile", "AC"),
    ("tmp", "AC"),
    // Copies, renames and lists files.
    ("files", "AC"),
    // Asks for the user's name.
    ("user", "AC"),
    // In a thread with a stack of its own size.
    ("thread", "AC"),
    // The language's usual tricks for input, files and limits, and ONLINE_JUDGE.
    ("idioms", "AC"),
    ("spin", "TLE"),
];

fn assert_moods(tool: &str, language: &str, file: &str, left_out: &[&str]) {
    if has(tool) {
        assert_moods_in(TestDir::new().with_users_path(), &tiers(), language, file, left_out);
    }
}

/// In the tier that most users have. Each tier would compile Go's library anew.
fn assert_moods_today(language: &str, file: &str, left_out: &[&str]) {
    if let Some(prefix) = conda_prefix() {
        let (dir, last_tier) = (TestDir::new().with_compilers_of(&prefix), tiers().pop());
        assert_moods_in(dir, last_tier.as_slice(), language, file, left_out);
    }
}

fn assert_moods_in(dir: TestDir, tiers: &[&str], language: &str, file: &str, left_out: &[&str]) {
    let text = std::fs::read_to_string(repository().join("judge/tests/programs/moods").join(file));
    // As an editor on Windows saves it.
    dir.write(file, format!("\u{feff}{}", text.unwrap().trim_end().replace('\n', "\r\n")));
    dir.write("broken.txt", "(( ] oops").manifest("");
    let moods: Vec<_> = MOODS.iter().filter(|(mood, _)| !left_out.contains(mood)).collect();
    for (mood, _) in &moods {
        let folder = if *mood == "spin" { "endless" } else { "cases" };
        dir.write(format!("{folder}/{mood}.in"), format!("{mood}\n"));
        dir.write(format!("{folder}/{mood}.out"), "42\n");
    }
    for tier in tiers {
        let flags = format!("--language {language} --sandbox {tier} --format json");
        let ran = dir.judge(&format!("run sum {file} --time-limit 10s {flags}"));
        let spun = dir.judge(&format!("run endless {file} --time-limit 0.3s {flags}"));
        let reports = [ran.json(), spun.json()];
        let cases = reports.iter().flat_map(|report| report["results"][0]["cases"].as_array());
        let cases: Vec<_> = cases.flatten().collect();
        assert_eq!(cases.len(), moods.len(), "{ran}");
        for case in cases {
            let verdict = moods.iter().find(|(mood, _)| case["name"] == *mood).unwrap().1;
            assert_eq!(case["verdict"], verdict, "{language} in {tier}: {case:#}");
        }
    }
    let broken =
        dir.result(&format!("run sum broken.txt --language {language} --sandbox {}", tiers[0]));
    assert_eq!(broken["verdict"], "CE", "{broken:#}");
}

#[test]
fn c() {
    assert_moods("gcc", "c", "moods.c", &["vast", "bigint"]);
}

#[test]
fn cpp() {
    assert_moods("g++", "cpp", "moods.cpp", &["bigint"]);
}

#[test]
fn rust() {
    assert_moods("rustc", "rust", "moods.rs", &["bigint"]);
}

#[test]
fn python() {
    assert_moods("python3", "python", "moods.py", &[]);
}

#[test]
fn pypy() {
    assert_moods("pypy3", "pypy", "moods.py", &[]);
}

#[test]
fn java() {
    assert_moods("javac", "java", "moods.java", &[]);
}

#[test]
fn javascript() {
    assert_moods("node", "javascript", "moods.js", &["thread"]);
}

#[test]
fn ruby() {
    assert_moods("ruby", "ruby", "moods.rb", &[]);
}

#[test]
fn pascal() {
    assert_moods("fpc", "pascal", "moods.pas", &["bigint"]);
}

#[test]
fn go() {
    assert_moods("go", "go", "moods.go", &[]);
}

#[test]
fn kotlin() {
    assert_moods("kotlinc", "kotlin", "moods.kt", &[]);
}

#[test]
fn mono() {
    assert_moods("mcs", "mono", "moods.cs", &[]);
}

#[test]
fn typescript() {
    assert_moods("tsc", "typescript", "moods.ts", &["mixed", "crowded", "thread"]);
}

#[test]
fn bash() {
    assert_moods("bash", "bash", "moods.sh", &["vast", "deep", "mixed", "crowded", "bigint"]);
}

#[test]
fn todays_csharp() {
    if let Some(prefix) = conda_prefix() {
        assert_moods_in(
            TestDir::new().with_compilers_of(&prefix),
            &tiers(),
            "csharp",
            "moods.cs",
            &[],
        );
    }
}

#[test]
fn todays_kotlin_and_java() {
    assert_moods_today("kotlin", "moods.kt", &[]);
    assert_moods_today("java", "moods.java", &[]);
}

#[test]
fn todays_go() {
    assert_moods_today("go", "moods.go", &[]);
    // Here, as it then finds Go's library compiled.
    ordinary::assert_modern_go();
}

#[test]
fn todays_typescript_and_javascript() {
    assert_moods_today("typescript", "moods.ts", &["mixed", "crowded", "thread"]);
    assert_moods_today("javascript", "moods.js", &["thread"]);
}

#[test]
fn right_programs_pass_the_shipped_problems_under_their_allowances() {
    let dir = TestDir::new();
    let tools =
        [("python3", "py"), ("javac", "java"), ("node", "js"), ("ruby", "rb"), ("fpc", "pas")];
    let endings: Vec<_> = tools.iter().filter(|(tool, _)| has(tool)).map(|tool| tool.1).collect();
    // The longest game, the largest board, and a trace of middling length.
    for (id, case) in [("joc14", "38"), ("leaper", "7-7"), ("i256", "03")] {
        let source = |ending: &&str| match *ending {
            "java" => format!("{}{}.java", id[..1].to_uppercase(), &id[1..]),
            _ => format!("{id}.{ending}"),
        };
        let run = |sources: String| {
            let line = format!("run {id} --case {case} {sources}");
            dir.judge_in("judge/tests/programs/right", &line).exits(0);
        };
        if !endings.is_empty() {
            run(endings.iter().map(source).collect::<Vec<_>>().join(" "));
        }
        if has("pypy3") {
            run(format!("{id}.py --language pypy"));
        }
    }
}

#[test]
fn pypy_is_chosen_by_a_flag_a_shebang_or_an_ending() {
    if !(has("pypy3") && has("python3")) {
        return;
    }
    let dir = TestDir::new();
    let tell = "import sys\nprint(sys.implementation.name)";
    dir.write("cases/1.in", "").write("cases/1.out", "pypy").write("a.py", tell).manifest("");
    dir.write("b.py", format!("\u{feff}#!/usr/bin/env pypy3\r\n{tell}")).write("c.pypy", tell);
    let verdicts = |line| column(&dir.report(line)["results"], "verdict");
    assert_eq!(verdicts("run sum a.py b.py c.pypy"), ["WA", "AC", "AC"]);
    assert_eq!(verdicts("run sum a.py --language pypy"), ["AC"]);
    dir.manifest("languages.pypy.extensions = ['py']");
    assert_eq!(verdicts("run sum a.py"), ["AC"]);
}

#[test]
fn a_manifest_adds_a_language_and_gives_it_an_allowance() {
    let dir = TestDir::with_sums();
    dir.write("a.awk", "{ print $1 + $2 }").manifest(
        "time_limit = 1\nmemory_limit = '8 MiB'\nlanguages.awk.extra_time = '0.5s'
         [languages.awk]
         extensions = ['awk']\nrun = 'awk -f {source}'\ntime_factor = 3\nextra_memory = '2 MiB'",
    );
    let result = dir.result("run sum a.awk");
    assert!(result["verdict"] == "AC" && result["time_limit_ms"] == 3500.0, "{result:#}");
    assert_eq!(result["memory_limit_kib"], 10 * 1024);
}

#[test]
fn a_row_that_cannot_work_is_refused() {
    let dir = TestDir::with_sums();
    for (row, words) in [
        ("pyton.time_factor = 2", "`python`"),
        ("c.time_factor = 0", "from 0.01"),
        ("c.run = '{binry}'", "`{binary}`"),
        ("c.extensions = []", "needs `extensions`"),
        ("c.compile = 'no-such-compiler {source}'", "`no-such-compiler` is not on the PATH"),
        ("c.compile = 'gcc --oops {source}'", "cannot compile an empty program"),
    ] {
        dir.manifest(&format!("languages.{row}")).judge("run sum sum.c").exits(2).says(words);
    }
}
