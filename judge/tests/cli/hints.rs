//! The reason for an RE, and the hints under a failure: for each, a program that gets it and one that
//! is near but does not.

use serde_json::Value;

use crate::test_dir::{TestDir, has};

/// A file name, its source, its verdict, and words of its hint, or "" where it must have none.
type Row = (&'static str, &'static str, &'static str, &'static str);

const FILE: &str = "opens a file";
const PROCESS: &str = "may not start a process";

#[rustfmt::skip]
const C: &[Row] = &[
    ("i64.c", r#"int main() { printf("Sum %I64d\n", 5000000000); }"#, "WA", "write %lld"),
    ("i64_in_comment.c", "int main() { puts(\"no\"); // not %I64d\n}", "WA", ""),
    ("void.c", r#"void main() { printf("Sum 42\n"); }"#, "RE", "write `int main`"),
    ("void.cpp", "void main() {}", "CE", "write `int main`"),
    ("exits.c", "int main() { return 3; }", "RE", ""),
    ("conio.c", "#include <conio.h>\nint main() {}", "CE", "only on Windows"),
    ("other_header.c", "#include <nonesuch.h>\nint main() {}", "CE", ""),
    ("pause.c", r#"int main() { puts("Sum 42"); return system("pause") != 0; }"#, "RE", "press a key"),
    ("harmless_pause.c", r#"int main() { puts("Sum 42"); system("pause"); }"#, "AC", ""),
    ("file.c", r#"int main() { freopen("output.txt", "w", stdout); puts("Sum 42"); }"#, "WA", FILE),
    ("file_at_home.c", "int main() {\n#ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n#endif\n}", "WA", ""),
    ("divides.c", "int main(int one, char **_) { return 7 % (one - 1); }", "RE", "divided by zero"),
    ("forks.c", r#"int main() { return system("expr 20 + 22") != 0; }"#, "RE", PROCESS),
    ("null.c", "int main() { *(volatile int *)0 = 1; }", "RE", "--debug"),
    ("case.c", r#"int main() { puts("SUM 42"); }"#, "WA", "letter case"),
    ("space.c", r#"int main() { puts("Sum\n42"); }"#, "WA", "spaces or line breaks"),
    ("case_and_more.c", r#"int main() { puts("SUM 41"); }"#, "WA", ""),
];

#[rustfmt::skip]
const PYTHON: &[Row] = &[
    ("prompt.py", "input('Two numbers: ')\nprint('Sum 42')", "WA", "prints its prompt"),
    ("unused_prompt.py", "if 0: input('Two numbers: ')\nprint('Sum 41')", "WA", ""),
    ("two.py", "print 'Sum 42'", "CE", "Python 2"),
    ("two_input.py", "raw_input()", "RE", "Python 2"),
    ("syntax.py", "print('Sum 42'", "CE", ""),
    ("file.py", "open('input.txt')", "RE", FILE),
    ("deep.py", "f = lambda: f()\nf()", "RE", "setrecursionlimit"),
    ("divides.py", "1 // 0", "RE", "divided by zero"),
    ("process.py", "import subprocess\nsubprocess.run(['true'])", "RE", PROCESS),
    ("no_process.py", "import subprocess\n{}[1]", "RE", ""),
    ("reads_on.py", "input()\ninput()", "RE", "past the end"),
    ("thread.py", "import threading\nthreading.Thread(target=[].pop).start()", "WA", "a thread ended"),
];

fn with_a_case() -> TestDir {
    let dir = TestDir::new();
    dir.write("cases/1.in", "20 22\n").write("cases/1.out", "Sum 42\n");
    dir
}

fn hint_of(result: &Value) -> &str {
    result["hint"].as_str().or(result["cases"][0]["hint"].as_str()).unwrap_or("")
}

fn assert_hints(rows: &[Row], prelude: &str) {
    let dir = with_a_case();
    for (name, source, ..) in rows {
        dir.write(name, format!("{prelude}{source}\n"));
    }
    let names: Vec<&str> = rows.iter().map(|row| row.0).collect();
    let report = dir.report(&format!("run cases {}", names.join(" ")));
    for (place, (name, _, verdict, words)) in rows.iter().enumerate() {
        let result = &report["results"][place];
        assert!(result["solution"] == *name && result["verdict"] == *verdict, "{result:#}");
        let hint = hint_of(result);
        assert!(hint.contains(words) && hint.is_empty() == words.is_empty(), "{result:#}");
    }
}

#[test]
fn c_and_cpp() {
    if has("g++") {
        assert_hints(C, "#include <stdio.h>\n#include <stdlib.h>\n");
    }
}

#[test]
fn python() {
    if has("python3") {
        assert_hints(PYTHON, "");
        let dir = with_a_case();
        dir.write("a.py", b"# caf\xe9\n").judge("run cases a.py").says("hint: save the source");
    }
}

#[test]
fn a_file_is_not_blamed_where_the_problem_names_one() {
    let dir = with_a_case();
    dir.write_c("a.c", r#"fputs("Sum 41", fopen("out", "w"));"#);
    assert_eq!(hint_of(&dir.result("run cases a.c --output-file out")), "");
}

#[test]
fn a_row_of_ones_own_gets_the_hints_of_the_language_whose_ending_it_takes() {
    let dir = with_a_case();
    dir.write("a.c", "#include <conio.h>\n");
    dir.manifest("[languages.c99]\nextensions = ['c']\ncompile = 'gcc -o {binary} {source}'");
    let result = dir.result("run sum a.c");
    assert!(result["language"] == "c99" && hint_of(&result).contains("Windows"), "{result:#}");
}

#[test]
fn hints_and_reasons_reach_each_report_and_are_stored() {
    if !has("python3") {
        return;
    }
    let dir = with_a_case();
    dir.write("class/ann.py", "a = 0\n\nprint(1 // a)").write("class/bob.py", "print 1");
    let reason = "ann.py:3: ZeroDivisionError";
    for _ in ["fresh", "stored"] {
        dir.judge("run cases class/ann.py class/bob.py")
            .says(reason)
            .says("hint: the program divided")
            .says("hint: this is Python 2")
            .never_says("exit code");
    }
    dir.judge("run cases class --csv out.csv --html out.html").says(reason);
    assert!(dir.read("out.csv").contains(reason));
    for words in [reason, "the program divided", "this is Python 2"] {
        assert!(dir.read("out.html").contains(words), "{words}");
    }
}

/// A tool, a file name, a source that reads a word, and for each word the reason and the hint.
type Crashes = (&'static str, &'static str, &'static str, &'static [[&'static str; 3]]);

#[rustfmt::skip]
const CRASHES: &[Crashes] = &[
    ("g++", "a.cpp", "#include <cassert>\n#include <cstdio>\n#include <vector>\nint main() {\nassert(getchar() != 'a');\nstd::vector<int>().at(1); }", &[
        ["a", "a.cpp:5: Assertion `getchar() != 'a'' failed", ""],
        ["b", "std::out_of_range: vector::_M_range_check", ""],
    ]),
    ("rustc", "a.rs", "fn f(n: u64) -> u64 { f(std::hint::black_box(n)) ^ f(n) }\nfn main() { let word = std::io::stdin().lines().next().unwrap().unwrap();\nif word == \"a\" { print!(\"{}\", 1 / (word.len() - 1)); }\nstd::thread::spawn(|| f(1)).join().unwrap(); }", &[
        ["a", "a.rs:3: panicked: attempt to divide by zero", "divided by zero"],
        ["b", "stack overflow", "stack overflowed"],
    ]),
    ("pypy3", "a.pypy", "def f():\n    int(input())\nf()", &[["a", "a.pypy:2: ValueError: invalid literal", ""]]),
    ("javac", "a.java", "class Main { static int f() { return f() + 1; }\npublic static void main(String[] a) throws Exception { switch (System.in.read()) {\ncase 'a': a[0] = null;\ncase 'b': new Thread(null, Main::f, \"t\", 1 << 20).start(); return;\ncase 'c': new java.io.FileReader(\"input.txt\");\ncase 'd': new ProcessBuilder(\"true\").start();\ncase 'e': new java.util.Scanner(System.in).nextInt(); } } }", &[
        ["a", "a.java:3: ArrayIndexOutOfBoundsException: Index 0", ""],
        ["b", "the output is empty", "a thread ended"],
        ["c", "a.java:5: FileNotFoundException", FILE],
        ["d", "a.java:6: IOException", PROCESS],
        ["e", "a.java:7: NoSuchElementException", "past the end"],
    ]),
    ("mcs", "a.cs", "class A { static void Main() {\nint c = System.Console.Read();\nSystem.Console.Write(1 / (c - 'a'));\nSystem.IO.File.ReadAllText(\"input.txt\"); } }", &[
        ["a", "a.cs:3: DivideByZeroException", "divided by zero"],
        ["b", "a.cs:4: FileNotFoundException", FILE],
    ]),
    ("node", "a.js", "const fs = require('fs');\nif (fs.readFileSync(0, 'utf8') < 'b') null.x;\nfs.readFileSync('input.txt');", &[
        ["a", "a.js:2: TypeError: Cannot read", ""],
        ["b", "a.js:3: Error: ENOENT", FILE],
    ]),
    ("ruby", "a.rb", "word = gets\n1 / 0 if word < 'b'\nnil.size", &[
        ["a", "a.rb:2: divided by 0 (ZeroDivisionError)", "divided by zero"],
        ["b", "a.rb:3: undefined method", ""],
    ]),
    ("fpc", "a.pas", "var c: char;\nbegin read(c);\nwriteln(1 div (ord(c) - 97));\nend.", &[["a", "a.pas:3: Runtime error 200", "divided by zero"]]),
];

#[test]
fn the_reason_for_an_re_is_the_exception_and_its_line() {
    for (_, name, source, cases) in CRASHES.iter().filter(|(tool, ..)| has(tool)) {
        let dir = TestDir::new();
        for [word, ..] in *cases {
            dir.write(format!("cases/{word}.in"), format!("{word}\n"));
            dir.write(format!("cases/{word}.out"), "42");
        }
        let result = dir.write(name, source).result(&format!("run cases {name} --time-limit 10"));
        for (place, [_, reason, words]) in cases.iter().enumerate() {
            let case = &result["cases"][place];
            let hint = case["hint"].as_str().unwrap_or("");
            assert!(case["message"].as_str().unwrap_or("").starts_with(reason), "{result:#}");
            assert!(hint.contains(words) && hint.is_empty() == words.is_empty(), "{case:#}");
        }
    }
}
