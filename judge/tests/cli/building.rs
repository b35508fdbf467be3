//! Sources that are awkward to build or to start, and the shortcuts that make compiling faster.

use crate::test_dir::{SUM_C, TestDir, column, has};

/// A file name, its source, its verdict, and words of its result.
type Row<'a> = (&'a str, &'a str, &'a str, &'a str);

fn assert_results(dir: &TestDir, rows: &[Row]) {
    for (name, source, ..) in rows {
        dir.write(name, source);
    }
    let names: Vec<&str> = rows.iter().map(|row| row.0).collect();
    let line = format!("run cases {} --case 10 --time-limit 10 -j 1", names.join(" "));
    let report = dir.report(&line);
    for (place, (name, _, verdict, words)) in rows.iter().enumerate() {
        let result = &report["results"][place];
        assert!(result["solution"] == *name && result["verdict"] == *verdict, "{name}: {report:#}");
        assert!(result.to_string().contains(words), "no `{words}` in {result:#}");
    }
}

fn largest_entries(dir: &TestDir, bytes: u64) -> usize {
    let entries = walkdir::WalkDir::new(dir.cache()).into_iter().flatten();
    entries.filter(|entry| entry.metadata().unwrap().len() > bytes).count()
}

#[test]
fn the_class_that_starts_is_read_from_the_compiled_classes() {
    if !has("javac") {
        return;
    }
    let main = |body: &str| format!("public static void main(String... args) {{ {body} }}");
    let (right, wrong) = (main("System.out.println(42L + (long) 1e-9);"), main(""));
    let instance = "class Solver { void main() { System.out.println(42); } }";
    let dir = TestDir::with_sums().cold();
    #[rustfmt::skip]
    assert_results(&dir, &[
        ("a.java", &format!("class Pair {{ {wrong} }} class Main {{ {right} }}"), "AC", ""),
        ("b.java", &format!("{instance} class Start {{ {} }}", main("new Solver().main();")), "AC", ""),
        ("c.java", &format!("class Main {{ {wrong} }} public class Sum {{ {right} }}"), "AC", ""),
        ("Own.java", &format!("class A {{ {wrong} }} class Own {{ {right} }}"), "AC", ""),
        ("d.java", &format!("class A {{ {wrong} }} class B {{ {right} }}"), "CE", "such as A and B"),
        ("e.java", "public class Library {}", "CE", "no main function"),
        ("f.java", "class Broken { int }", "CE", "f.java:1: error"),
    ]);
    assert_eq!(largest_entries(&dir, 4 << 20), 1, "the classes of javac, for the third source on");
}

#[test]
fn a_compile_that_leaves_nothing_to_run_is_ce() {
    let rows = [
        ("rustc", ("a.rs", "#![crate_type = \"lib\"]\npub fn f() {}", "CE", "to a library")),
        ("fpc", ("a.pas", "unit main; interface implementation end.", "CE", "to a library")),
        ("gcc", ("a.c", "int f(void) { return 1; }", "CE", "main")),
        ("gcc", ("sum.c", SUM_C, "AC", "")),
    ];
    let rows: Vec<Row> = rows.into_iter().filter(|(tool, _)| has(tool)).map(|row| row.1).collect();
    assert_results(&TestDir::with_sums(), &rows);
}

#[test]
fn a_dpr_file_is_delphi() {
    if has("fpc") {
        let source = "{$APPTYPE CONSOLE} function F(a: Integer): Integer; \
                      begin Result := a * 100000 end; begin WriteLn(F(42) div 100000) end.";
        let rows = [("a.dpr", source, "AC", ""), ("a.pas", source, "CE", "Result")];
        assert_results(&TestDir::with_sums(), &rows);
    }
}

#[test]
fn python_has_long_integers_and_one_hash_seed_and_checks_its_encoding() {
    for (_, ending) in [("python3", "py"), ("pypy3", "pypy")].iter().filter(|(tool, _)| has(tool)) {
        let dir = TestDir::with_sums();
        let long = format!("print(len(str({})) - 4958)", "7".repeat(5000));
        dir.write(format!("1.{ending}"), long);
        dir.write(format!("2.{ending}"), b"# coding: latin-1\n# caf\xe9\nprint(42)");
        dir.write(format!("3.{ending}"), b"# decoding caf\xe9\nprint(42)");
        dir.write(format!("4.{ending}"), "print(hash('a'))");
        let line = format!("run cases 1.{ending} 2.{ending} 3.{ending} --case 10");
        assert_eq!(column(&dir.report(&line)["results"], "verdict"), ["AC", "AC", "CE"]);
        let cases = &dir.result(&format!("run cases 4.{ending}"))["cases"];
        assert_eq!(cases[0]["details"]["output_start"], cases[1]["details"]["output_start"]);
    }
}

#[test]
fn a_header_is_found_however_it_is_named() {
    let dir = TestDir::with_sums();
    dir.write("answer.h", "#define ANSWER 42").write("names.h", "#define NAME \"answer.h\"");
    dir.write("main.c", "#define ANSWER 42");
    let source = |start: &str| {
        format!("{start}\n#include <stdio.h>\nint main(void) {{ printf(\"%d\", ANSWER); }}\n")
    };
    let twice = "#ifdef ONCE\n#define ANSWER 42\n#else\n#define ONCE\n#include \"twice.c\"";
    #[rustfmt::skip]
    assert_results(&dir, &[
        ("macro.c", &source("#include \"names.h\"\n#include NAME"), "AC", ""),
        ("quoted.c", &source("#define Q(x) #x\n#define H(x) Q(x.h)\n#include H(answer)"), "AC", ""),
        ("comment.c", &source("#include /* mine */ \"answer.h\""), "AC", ""),
        ("twice.c", &(source(twice) + "#endif\n"), "AC", ""),
        // A neighbour's source is not a contestant's to include, by any spelling.
        ("neighbour.c", &source("#include \"main.c\""), "CE", "main.c: No such file"),
        ("by_macro.c", &source("#define N \"main.c\"\n#include N"), "CE", "main.c: No such file"),
    ]);
    dir.write("main.c", SUM_C).write("variant.c", "#include \"main.c\"\n");
    dir.manifest("reference = 'variant.c'").judge("check").exits(0);
}

#[test]
fn a_source_cannot_pass_for_a_killed_compiler() {
    let kill = "gcc: fatal error: Killed signal terminated program cc1";
    let dir = TestDir::with_sums().cold();
    #[rustfmt::skip]
    assert_results(&dir, &[
        ("a.c", &format!("#error {kill}\n"), "CE", ""),
        ("b.c", &format!("#line 1 \"x\"\n#pragma message \"\\n{kill}\\n\"\nint main() {{ asm(\"oops\"); }}"), "CE", ""),
    ]);
    dir.write("tool.sh", format!("echo '{kill}' >&2; exit 1"));
    let tool = dir.path("tool.sh");
    dir.manifest(&format!("[languages.c]\ncompile = 'sh {tool:?}'\nreadable = [{tool:?}]"));
    dir.judge("run sum sum.c").exits(3).says("something killed the compiler");
}

#[test]
fn a_precompiled_header_gives_a_source_only_what_it_includes() {
    if !has("g++") {
        return;
    }
    let dir = TestDir::with_sums().cold();
    let prints = |what: &str| format!("\nint main() {{ std::cout << {what}; }}");
    let own_map = "#include <iostream>\nusing namespace std; int map = 42;";
    #[rustfmt::skip]
    assert_results(&dir, &[
        ("1.cpp", &format!("#include <iostream>{}", prints("42")), "AC", ""),
        ("2.cpp", &format!("#include <cmath>\n#include <iostream>{}", prints("std::sqrt(1764)")), "AC", ""),
        ("own_map.cpp", &format!("{own_map}{}", prints("map")), "AC", ""),
        ("lacks_map.cpp", &format!("#include <iostream>{}", prints("std::map<int, int>().size()")), "CE", "lacks_map.cpp:2"),
        ("lacks_all.cpp", &format!("#include <cstdio>{}", prints("42")), "CE", "cout"),
    ]);
    assert_eq!(largest_entries(&dir, 10 << 20), 1);
}

#[test]
fn go_compiles_its_library_once_and_each_source_gets_a_copy() {
    if !has("go") {
        return;
    }
    let dir = TestDir::with_sums().cold();
    let prints = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(42) }";
    #[rustfmt::skip]
    assert_results(&dir, &[
        ("a.go", prints, "AC", ""),
        ("library.go", "package library", "CE", "to a library"),
        ("crash.go", "package main\nvar a []int\nfunc main() { a[1] = 1 }", "RE", "crash.go:3: panic: runtime error: index out of range"),
    ]);
    // This "compiler" is a script. The warm-up leaves a token, which each source prints and spoils.
    dir.manifest(
        "[languages.go]\ncompile = 'sh {source}'\nrun = 'cat {folder}/seen'\nempty_program = ''
         warm_up = { at_once = true, program = 'mkdir .cache; echo 42 > .cache/token' }",
    );
    for name in ["1", "2", "3"] {
        dir.write(
            format!("{name}.go"),
            format!("cp .cache/token seen; echo {name} > .cache/token"),
        );
    }
    dir.judge("run sum 1.go 2.go --case 10 -j 1").exits(0);
    dir.judge("run sum 3.go --case 10").exits(0);
}

#[test]
fn endless_recursion_overflows_in_time_however_large_the_memory_limit() {
    let tools = [("javac", "java"), ("node", "js"), ("ruby", "rb")];
    for (_, ending) in tools.iter().filter(|(tool, _)| has(tool)) {
        let dir = TestDir::new();
        let source = crate::test_dir::repository().join("judge/tests/programs/moods/moods");
        for mood in ["deep", "endless"] {
            dir.write(format!("cases/{mood}.in"), mood).write(format!("cases/{mood}.out"), "42");
        }
        let source = source.with_extension(ending);
        let line = format!("run cases {source:?} --time-limit 1s --memory-limit 2GiB --no-cache");
        let cases = dir.result(&line)["cases"].take();
        assert_eq!(column(&cases, "verdict"), ["AC", "RE"], "{cases:#}");
        assert!(cases[1]["hint"].as_str().unwrap().contains("stack overflowed"), "{cases:#}");
    }
}

#[test]
fn a_precompiled_header_that_runs_out_of_time_is_tried_again() {
    let dir = TestDir::with_sums().cold();
    let (busy, log, tool) = (dir.path("busy"), dir.path("log"), dir.path("compiler"));
    let script = format!(
        "#!/bin/sh\ncase $1 in
         *.hpp) echo tried >> {log:?}; while [ -e {busy:?} ]; do :; done; head -c 2000000 /dev/zero > main;;
         -include) echo used >> {log:?};;\nesac"
    );
    dir.write("busy", "").write("compiler", script);
    std::fs::set_permissions(&tool, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    dir.manifest(&format!(
        "[languages.mock]\nextensions = ['mock']\ncompile = '{} {{source}}'\nrun = 'echo 42'
         compile_time_limit = '300ms'\nprecompiled_header = ['iostream']",
        tool.display()
    ));
    for name in 1..=4 {
        dir.write(format!("{name}.mock"), format!("#include <iostream>\n{name}"));
    }
    dir.judge("run sum 1.mock 2.mock 3.mock --case 10 -j 1 --sandbox none").exits(0);
    assert_eq!(dir.read("log"), "tried\n");
    std::fs::remove_file(busy).unwrap();
    dir.judge("run sum 4.mock --case 10 --sandbox none").exits(0);
    assert_eq!(dir.read("log"), "tried\ntried\nused\n");
}

#[test]
fn a_script_with_a_syntax_error_is_ce_whatever_its_cases_would_take() {
    let dir = TestDir::new();
    // The case expects just what an interpreter does with such a script.
    dir.write("cases/1.in", "").write("cases/1.out", "").write("cases/1.exit", "1");
    dir.write("tests.py", "assert True")
        .write("problems.toml", "[problems.p]\ntests.python = 'tests.py'");
    for (tool, name) in [("python3", "a.py"), ("node", "a.js"), ("ruby", "a.rb")] {
        if has(tool) {
            let result = dir.write(name, "f(1, ]").result(&format!("run cases {name}"));
            assert_eq!(
                (&result["verdict"], &result["cases"]),
                (&"CE".into(), &serde_json::json!([])),
                "{result}"
            );
        }
    }
    if has("python3") {
        assert_eq!(dir.result("run p a.py")["verdict"], "CE");
        assert_eq!(dir.write("b.py", b"# \xe9\n").result("run p b.py")["verdict"], "CE");
    }
}
