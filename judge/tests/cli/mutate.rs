//! `judge mutate`: survivors on weak data, the hunt for new cases, and what counts as a kill.

use serde_json::Value;

use crate::stress::{program, slow_once};
use crate::test_dir::{TestDir, column, has};

/// Says whether an age is under 18.
const MINOR_C: &str = "#include <stdio.h>\nint main(void) {\n    int age; // 1 < 2\n    scanf(\"%d\", &age);\n    puts(age < 18 ? \"<18\" : \"adult\");\n}\n";

/// The cases miss the ages 17 and 18.
fn problem(reference: &str, text: &str, more_keys: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write(reference, text).manifest(&format!("reference = '{reference}'\n{more_keys}"));
    dir.write("cases/child.in", "5\n").write("cases/child.out", "<18\n");
    dir.write("cases/old.in", "70\n").write("cases/old.out", "adult\n");
    dir
}

/// Each mutant as `original→replacement killer`.
fn fates(report: &Value) -> Vec<String> {
    let [originals, replacements, killers] =
        ["original", "replacement", "killed_by"].map(|field| column(&report["mutants"], field));
    let changes = originals.iter().zip(replacements).zip(killers);
    changes.map(|((original, new), killer)| format!("{original}→{new} {killer}")).collect()
}

#[test]
fn survivors_of_weak_data_die_once_the_hunted_cases_are_added() {
    let dir = problem("minor.c", MINOR_C, "generator = 'gen.c'\nvalidator = 'valid.c'");
    dir.write("gen.c", program("puts(argv[1]);")).write("valid.c", program(""));
    let ran = dir.judge("mutate sum");
    ran.exits(0).says("minor.c:5:14  survived").says("0 of 3 mutants killed (0%)");
    ran.says("- puts(age < 18 ?").says("+ puts(age <= 18 ?");

    let offered = dir.report("mutate sum --hunt --seconds 30");
    assert_eq!(fates(&offered), ["<→<= null", "18→19 null", "18→17 null"]);
    assert_eq!(column(&offered["mutants"], "line"), ["5"; 3]);
    assert_eq!(column(&offered["hunted"], "input"), ["18\n", "17\n"]);
    let [adult, minor] = &column(&offered["hunted"], "name")[..] else { panic!("{offered}") };
    assert_eq!(column(&offered["mutants"], "hunted_by"), [&**adult, adult, minor]);
    assert_eq!(std::fs::read_dir(dir.path("cases")).unwrap().count(), 4);

    dir.write(format!("taken/{adult}.in"), "mine");
    dir.judge("mutate sum --hunt --seconds 30 --save taken").exits(2).says("cannot write taken/");
    assert_eq!(dir.read(format!("taken/{adult}.in")), "mine");

    dir.judge("mutate sum --hunt --seconds 30 --save cases").exits(0).says("saved as cases/");
    dir.judge("check").exits(0).says("4 cases");
    let expected = [format!("<→<= {adult}"), format!("18→19 {adult}"), format!("18→17 {minor}")];
    assert_eq!(fates(&dir.report("mutate sum")), expected);
    assert_eq!(dir.read("minor.c"), MINOR_C);
}

#[test]
fn each_language_is_mutated_and_what_does_not_compile_is_left_out() {
    let cpp = "#include <cstdio>\ntemplate <class T> bool same(T a, T b) { return a == b; }\nint main() { char age[9]; puts(same<char>(*(age - !scanf(\"%s\", age)), '5') ? \"<18\" : \"adult\"); }";
    let rust = "fn main() { let age = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse::<u8>().unwrap();\n println!(\"{}\", if age / 64 == 0 { \"<18\" } else { \"adult\" }); }";
    let python = "\u{feff}'''1 < 2'''\r\nprint(f'<{9 + 9}' if input() == '5' else 'adult')";
    for (tool, file, text, expected, not_compiled) in [
        ("g++", "a.cpp", cpp, &["==→!= child", "9→10 null", "9→8 null", "-→+ null"][..], 0),
        ("rustc", "a.rs", rust, &["64→65 null", "64→63 null", "==→!= child", "0→1 child"], 1),
        ("python3", "a.py", python, &["==→!= child"], 0),
    ] {
        if has(tool) {
            let report = problem(file, text, "").report("mutate sum");
            assert_eq!(fates(&report), expected);
            assert_eq!(report["not_compiled"], not_compiled);
        }
    }
}

#[test]
fn the_case_that_killed_last_time_is_tried_first() {
    let text = program(
        r#"int age; scanf("%d", &age); puts(age >= 70 && age ? "adult" : "<18"); return 0;"#,
    );
    // Both cases kill the last two mutants.
    let report = problem("a.c", &text, "").report("mutate sum -j 1");
    let expected = [">=→> old", "70→71 old", "70→69 null", "&&→|| child", "0→1 old", "0→-1 old"];
    assert_eq!(fates(&report), expected);
}

#[test]
fn a_tle_kills_only_if_it_is_far_over_or_happens_again() {
    let dir = problem("a.c", "", "time_limit = '200ms'");
    dir.write("slow.h", format!("#define SLOW_ONCE {{ {} }}", slow_once(&dir, 240)));
    let body = r#"int age; scanf("%d", &age); if (age == 'x') SLOW_ONCE
        while (age == 'y') {} puts(age / 'A' ? "adult" : "<18");"#;
    dir.write("a.c", format!("#include \"slow.h\"\n{}", program(body)));
    let report = dir.report("mutate sum --sandbox none");
    assert_eq!(fates(&report), ["==→!= null", "==→!= child"]);
    assert_eq!(column(&report["mutants"], "verdict"), ["AC", "TLE"]);
    assert!(dir.path("mark").exists());
}

#[test]
fn a_checker_that_fails_kills_nothing() {
    let text = program(r#"puts(getchar() == '5' ? "<18" : "adult");"#);
    let dir = problem("a.c", &text, "checker = { kind = 'testlib', source = 'check.c' }");
    let check = r#"return getc(fopen(argv[2], "r")) == getc(fopen(argv[3], "r")) ? 0 : 3;"#;
    dir.write("check.c", program(check));
    dir.judge("mutate sum").exits(3).says("could not be judged").says("0 of 1 mutant killed");
}

#[test]
fn a_reference_that_cannot_be_mutated_is_refused() {
    let wrong = MINOR_C.replace("adult", "grown");
    for (file, text, flags, words) in [
        ("a.c", &*wrong, "", "the reference a.c gets WA on case old"),
        ("a.c", "no", "", "the reference a.c does not compile"),
        ("a.rb", "puts 1", "", "only Rust, C, C++ and Python"),
        ("a.c", MINOR_C, "--hunt", "sum has no generator"),
    ] {
        problem(file, text, "").judge(&format!("mutate sum {flags}")).exits(2).says(words);
    }
}
