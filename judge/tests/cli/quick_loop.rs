//! `--debug`, `--flags`, `--stderr` and `--program`, and `stress` with no problems.toml.

use crate::test_dir::{Ran, SUM_C, TestDir, column, has, tiers};

/// Runs the first `again:` line.
fn again(dir: &TestDir, ran: &Ran) -> Ran {
    let line = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("again: judge "));
    dir.judge(line.unwrap_or_else(|| panic!("no command in {ran}")))
}

const FAULTS_CPP: &str = "#include <cstdio>
#include <vector>
int main() {
    int which, n = 2147483647;
    if (scanf(\"%d\", &which) != 1) return 1;
    std::vector<int> v(3);
    int *p = new int(1);
    delete p;
    if (which == 1) n = v[which + 2];
    if (which == 2) n += which;
    if (which == 3) n = *p;
    printf(\"%d\\n\", n > 5 ? 0 : n);
}
";

#[test]
fn debug_finds_each_fault_with_its_line_in_each_tier_and_command() {
    if !has("g++") {
        return;
    }
    let dir = TestDir::new();
    dir.write("a.cpp", FAULTS_CPP).write_c("zero.c", "puts(\"0\");");
    dir.write("gen.c", "#include <stdio.h>\nint main(int n, char **v) { puts(v[1]); }");
    for which in 0..4 {
        dir.write(format!("cases/{which}.in"), which.to_string());
        dir.write(format!("cases/{which}.out"), "0");
    }
    let note = "its limits are relaxed to 11 s and 768 MiB";
    for tier in tiers() {
        let report = dir.report(&format!("run cases a.cpp --debug --sandbox {tier}"));
        let cases = &report["results"][0]["cases"];
        assert_eq!(column(cases, "verdict"), ["AC", "RE", "RE", "RE"], "{report}");
        let found =
            [("9", "past the end"), ("10", "signed integer overflow"), ("11", "use-after-free")];
        for (message, (line, words)) in column(cases, "message")[1..].iter().zip(found) {
            assert!(message.starts_with(&format!("a.cpp:{line}: ")), "{message}");
            assert!(message.contains(words), "{message}");
        }
        assert!(report["warnings"][0].as_str().unwrap().contains(note), "{report}");
    }
    let ran = dir.judge("run cases a.cpp --debug");
    again(&dir, ran.says(note)).exits(1).says("1 case").says("a.cpp:9: ");
    let ran = dir.judge("exec a.cpp --debug --input cases/3.in");
    ran.exits(1).says("RE  a.cpp:11: ").says(note).never_says("libc").never_says("Shadow bytes");
    let ran = dir.judge("stress a.cpp --reference zero.c --generator gen.c --debug");
    ran.exits(1).says("RE   seed 1  a.cpp:9: ").says(note);
}

#[test]
fn debug_says_what_to_install_or_that_it_changes_nothing() {
    let dir = TestDir::with_sums();
    dir.write("problems.toml", "[languages.c.debug]\nflags = '-lno_such_sanitizer'\ninstall = 'apt install libasan8'\n[languages.bare]\nextensions = ['bare']\ncompile = 'gcc -x c {source} -o {binary}'\nrun = '{binary}'");
    for command in
        ["run cases sum.c", "exec sum.c", "stress sum.c --reference sum.c --generator sum.c"]
    {
        let ran = dir.judge(&format!("{command} --debug"));
        ran.exits(2).says("lacks what `--debug` needs").says("apt install libasan8");
    }
    let ran = dir.write("a.bare", SUM_C).judge("run cases a.bare --debug");
    ran.exits(0).says("--debug changes nothing for bare");
}

#[test]
fn flags_reach_the_compiler_the_cache_and_the_command_to_judge_again() {
    let dir = TestDir::with_sums();
    dir.write("a.c", SUM_C.replace("a + b", "a + b + EXTRA"));
    dir.judge("run cases a.c --flags -DEXTRA=0").exits(0);
    let ran = dir.judge("run cases a.c --flags \"-w '-DEXTRA=(1 + 1)'\" --flags=-O0");
    again(&dir, ran.exits(1)).exits(1).says("found '5'");
    dir.judge("run cases a.c").exits(1).says("CE");
    let ran = dir.judge("exec a.c --input cases/1.in --flags '-DEXTRA=4'");
    assert_eq!(ran.exits(0).stdout, "7\n");
    dir.judge("run cases sum.c --flags --no-such-flag").exits(2).says("`--flags` --no-such-flag");
    dir.judge("run cases sum.c --flags \"'\"").exits(2).says("missing closing quote");
    for shard in 1..=2 {
        let line = format!("run cases a.c --flags -DEXTRA={shard} --shard {shard}/2 --format json");
        dir.write(format!("{shard}.json"), dir.judge(&line).stdout);
    }
    dir.judge("merge 1.json 2.json").exits(2);
}

#[test]
fn stderr_is_shown_whole_for_every_case_even_after_a_cached_run() {
    let dir = TestDir::with_sums();
    let talk = "for (int i = 0; i < 30; i++) fprintf(stderr, \"\\033%ld:%d\\n\", a, i); printf";
    let talking = SUM_C.replace("printf", talk);
    dir.write("a.c", &talking).write("class/b.c", talking.replace("a + b", "a + 2"));
    dir.judge("run cases a.c").exits(0).never_says("1:0");
    for (source, code) in [("a.c", 0), ("class", 1)] {
        let ran = dir.judge(&format!("run cases {source} --stderr"));
        for first in [1, 5, 20] {
            ran.exits(code).says(&format!("| \\x1b{first}:0\n")).says(&format!("{first}:29\n"));
        }
    }
    again(&dir, &dir.judge("run cases class/b.c --stderr")).says("x1b5:0\n");
    let said = column(&dir.result("run cases a.c --stderr")["cases"], "stderr");
    assert!(said[2].starts_with("\\x1b20:0\n"), "{said:?}");
    assert!(dir.result("run cases a.c")["cases"][0]["stderr"].is_null());
}

#[test]
fn a_file_that_is_named_like_a_placeholder_keeps_its_name() {
    let dir = TestDir::with_sums();
    dir.write("src/{class}.py", "print(sum(map(int, input().split())))");
    dir.judge("run cases --program src").exits(0);
}

#[test]
fn a_folder_is_one_program_if_it_has_one_main_file() {
    let dir = TestDir::with_sums();
    dir.write(
        "src/sum.c",
        format!("#include \"lib/add.h\"\n{}", SUM_C.replace("a + b", "add(a, b)")),
    );
    dir.write("src/lib/add.h", "long add(long, long);").write("src/notes.txt", "int main()");
    dir.write("src/lib/add.c", "long add(long a, long b) { return a + (b < 0 ? 0 : b); }");
    let ran = dir.judge("run cases sum.c --program src");
    again(&dir, ran.exits(1).says("1 of 2 solutions")).exits(1).says("0 of 1 solution ").says("WA");
    assert_eq!(dir.judge("exec src --input cases/1.in").exits(0).stdout, "3\n");
    let ran = dir.manifest("reference = 'src'").judge("check");
    again(&dir, ran.exits(1)).exits(1).says("0 of 1 solution ").says("WA");

    dir.judge("run cases --program src/lib").exits(2).says("src/lib has no main file; give one");
    let ran = dir.write("src/old.c", SUM_C).judge("run cases --program src");
    ran.exits(2).says("more than one main file, such as old.c and sum.c");
    dir.judge("run cases --program sum.c").exits(2).says("give a file as SOURCE");
    dir.judge("run cases sum.c --case 1 --case 7").exits(2).says("matches `7`");
}

#[test]
fn two_programs_are_stressed_with_no_manifest() {
    let dir = TestDir::with_sums();
    dir.write("a.c", SUM_C.replace("a + b", "a > 20 ? 0 : a + b"));
    dir.write("padded.c", SUM_C.replace("%ld\\n", " %ld\\n"));
    dir.write("gen.c", "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s %s\\n\", v[1], n > 2 ? v[2] : \"1\"); }");
    dir.write_c("valid.c", "long a, b; return scanf(\"%ld %ld\", &a, &b) != 2 || b < 1;");
    dir.write("any.c", "#include <stdio.h>\nint main(void) { fputs(\"ok\", stderr); }");
    let stress =
        |words: &str| dir.judge(&format!("stress {words} --reference sum.c --generator gen.c"));
    stress("a.c").exits(1).says("on seed 21").says("--validator FILE");
    let ran = stress("a.c --generator-args '{seed}0 77' --validator valid.c --save small.in");
    ran.exits(1).says("on seed 3");
    assert_eq!(dir.read("small.in"), "21 1\n");
    stress("cases padded.c").exits(1);
    stress("padded.c --checker tokens --seconds 0.1").exits(0);
    stress("a.c --checker any.c --generator-args '9{seed}' --seconds 0.1").exits(0);
    stress("a.c --output-limit 1B").exits(2).says("gets OLE");
    dir.judge("stress a.c --generator gen.c").exits(2).says("--reference FILE");
    dir.judge("stress a.c --reference none.c --generator gen.c")
        .exits(2)
        .says("none.c does not exist");
}

#[test]
fn count_makes_numbered_cases() {
    let dir = TestDir::with_sums();
    dir.write(
        "gen.c",
        "#include <stdio.h>\nint main(int n, char **v) { printf(\"%s %s\\n\", v[1], v[2]); }",
    );
    let declare = |lines: &str| {
        dir.manifest(&format!(
            "reference = 'sum.c'\ngenerator = 'gen.c'\n[problems.sum.generate]\n{lines}"
        ))
    };
    declare("'random/{n}' = { args = '{n} {n}00', count = 11 }").judge("regen").exits(0);
    assert_eq!(
        [dir.read("cases/random/1.in"), dir.read("cases/random/11.out")],
        ["1 100\n", "1111\n"]
    );
    dir.judge("check").exits(0).says("14 cases");
    for (lines, words) in [
        ("'r{n}' = '{n} 1'", "`{n}` needs a count"),
        ("r = { args = '{n} 1', count = 2 }", "the name needs `{n}`"),
        ("'r{n}' = { args = '1 1', count = 2 }", "put `{n}` in `args`"),
        ("'r{n}' = { args = '{n} 1', count = 0 }", "`count` is from 1 up"),
        ("r = '1 1'\n'r{n}' = { args = '{n} 1', count = 100000 }", "at most 100000"),
        ("r2 = '1 1'\n'r{n}' = { args = '{n} 1', count = 2 }", "`r2` makes the case r2 too"),
    ] {
        declare(lines).judge("regen").exits(2).says(words).says("problems.toml:");
    }
}
