//! Programs as people write them, which a sandbox or a compiler's flags could reject. Each reads `20 22`.

use serde_json::Value;

use crate::test_dir::{Ran, TestDir, column, conda_prefix, has, tiers};

/// A file name, its verdict and its text.
type Row = (&'static str, &'static str, &'static [u8]);

#[rustfmt::skip]
const PYTHON: &[Row] = &[
    ("anonymous_map.py", "AC", b"import mmap\nshared = mmap.mmap(-1, 4096)\nshared[:2] = b'42'\nprint(shared[:2].decode())"),
    ("lock.py", "AC", b"import multiprocessing\nwith multiprocessing.Lock(): print(42)"),
    ("thread_pool.py", "AC", b"from multiprocessing.pool import ThreadPool\nprint(sum(ThreadPool(2).map(int, input().split())))"),
    ("shared_value.py", "AC", b"import multiprocessing\nprint(multiprocessing.Value('i', 42).value)"),
    ("event_loop.py", "AC", b"import asyncio\nprint(asyncio.run(asyncio.sleep(0.01, 42)))"),
    ("database.py", "AC", b"import sqlite3\nbase = sqlite3.connect('/tmp/a.db')\nbase.execute('create table a as select 42')\nprint(*base.execute('select * from a').fetchone())"),
    ("file_lock.py", "AC", b"import fcntl\none, other = open('a', 'w'), open('a')\nfcntl.flock(one, fcntl.LOCK_EX)\ntry: fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)\nexcept BlockingIOError: print(42)"),
    ("in_tmp.py", "AC", b"import os, pathlib, tempfile\nwith tempfile.TemporaryDirectory(dir='/tmp') as folder:\n os.chdir(folder); pathlib.Path('a').touch()\n if os.getcwd() == folder and os.listdir(folder) == ['a']: print(42)"),
    ("looks_around.py", "AC", b"import os, pathlib, platform, shutil, time\nplatform.uname().system, time.localtime(), os.nice(1), os.sync(), shutil.disk_usage('.'), os.cpu_count()\nif pathlib.Path.home().resolve() == pathlib.Path.cwd() and 'usr' in os.listdir('/') and os.listdir('..'): print(42)"),
    ("zeros.py", "AC", b"print(open('/dev/zero', 'rb').read(42).count(0))"),
    ("thread_out_of_heap.py", "MLE", b"import threading\nthreading.Thread(target=lambda: print(len([1] * 2**47))).start()"),
    ("survives_it.py", "AC", b"import traceback\ntry: [1] * 2**47\nexcept MemoryError: traceback.print_exc()\nprint(42)"),
];

#[rustfmt::skip]
const JAVA: &[Row] = &[
    ("legacy_comment.java", "AC", b"// Gr\xfc\xdfe\npublic class Sum { public static void main(String[] a) { System.out.println(42); } }"),
    ("legacy_string.java", "CE", b"class Sum { public static void main(String[] a) { System.out.println(\"\xfc\".length() + 41); } }"),
    ("old_mac.java", "AC", b"// sum\rpublic class Sum {\rpublic static void main(String[] a) { System.out.println(42); } }"),
    ("escape.java", "AC", br"public class Z\u00e4hler { public static void main(String[] a) { System.out.println(42); } }"),
];

#[rustfmt::skip]
const NODE: &[Row] = &[
    ("module.js", "AC", b"import { readFileSync } from 'fs';\nconsole.log(await readFileSync(0, 'utf8').length + 36);"),
    ("bad_module.js", "CE", b"import { readFileSync } from 'fs';\nconsole.log(42"),
    ("sloppy.js", "AC", b"#!/usr/bin/env node\nanswer = 052; console.log(answer); return;"),
    ("bad_script.js", "CE", b"console.log(42"),
    ("import_in_script.cjs", "CE", b"import 'fs';\nconsole.log(42);"),
    ("awaits.ts", "AC", b"import { stdout } from 'node:process';\nconst name: number = await Promise.resolve(42);\nstdout.write(`${name}`);"),
    ("declares.ts", "AC", b"declare const require: any;\nconst fs = require('fs');\nlet rl: NodeJS.ReadableStream = process.stdin;\nsetTimeout(() => console.log(42), 0);"),
    ("wrong_type.ts", "CE", b"const answer: string = 42;\nconsole.log(answer);"),
    ("misspelt.ts", "CE", b"const answer = 42;\nconsole.log(answer);\nif (!answer) consol.log(anwser);"),
];

#[rustfmt::skip]
const CSHARP: &[Row] = &[
    ("utf8.cs", "AC", b"using System;\nclass A { static void Main() { Console.OutputEncoding = System.Text.Encoding.UTF8; Console.WriteLine(42); } }"),
    ("utf8_fails.cs", "RE", b"using System;\nclass A { static int Main() { Console.OutputEncoding = System.Text.Encoding.UTF8; Console.WriteLine(42); return 3; } }"),
    ("unused.cs", "AC", b"using System.Data; using System.Xml.Linq; using System.Runtime.Remoting.Messaging;\nclass A { static void Main() { System.Console.WriteLine(42); } }"),
    ("own_timer.cs", "AC", b"using System.Timers;\nclass A { static void Main() { System.Console.WriteLine(new Timer(42).Interval); } }"),
];

/// Each is AC with today's compiler. With Debian 12's it is CE, with a hint.
#[rustfmt::skip]
const MODERN: &[Row] = &[
    ("top_level.cs", "AC", b"Console.WriteLine(Console.ReadLine()!.Split().Select(int.Parse).Sum());"),
    ("new_syntax.cs", "AC", b"namespace Homework;\nrecord Pair(int A, int B);\nclass A { static void Main() { int[] all = [20, 22]; int Add(Pair p) => p switch { (var a, var b) => a + b }; System.Console.WriteLine(Add(new(all[0], all[^1]))); } }"),
    ("readln.kt", "AC", b"fun main() = println(readln().split(' ').sumOf { it.toInt() })"),
    ("slices.go", "AC", b"package main\nimport (\"fmt\"; \"slices\")\nfunc main() { fmt.Println(slices.Max([]int{42, min(1, 2)})) }"),
];

fn results(dir: &TestDir, rows: &[Row], flags: &str) -> Value {
    dir.write("cases/1.in", "20 22\n").write("cases/1.out", "42\n");
    rows.iter().for_each(|(name, _, text)| _ = dir.write(name, text));
    let names: Vec<&str> = rows.iter().map(|row| row.0).collect();
    dir.report(&format!("run cases {} --time-limit 10 {flags}", names.join(" ")))["results"].take()
}

fn assert_rows(dir: &TestDir, rows: &[Row], flags: &str) {
    for tier in tiers() {
        let results = results(dir, rows, &format!("--sandbox {tier} {flags}"));
        for (place, (_, verdict, _)) in rows.iter().enumerate() {
            assert_eq!(results[place]["verdict"], *verdict, "{tier}: {:#}", results[place]);
        }
    }
}

#[test]
fn python() {
    if has("python3") {
        assert_rows(&TestDir::new(), PYTHON, "");
    }
}

#[test]
fn java() {
    if has("javac") {
        assert_rows(&TestDir::new(), JAVA, "");
    }
}

#[test]
fn javascript_and_typescript() {
    if has("tsc") {
        assert_rows(&TestDir::new(), NODE, "");
    }
}

#[test]
fn mono() {
    if has("mcs") {
        assert_rows(&TestDir::new(), CSHARP, "--language mono");
    }
}

#[test]
fn rust_of_either_edition() {
    let rows: &[Row] = &[
        ("old.rs", "AC", b"fn main() { let gen = 42; println!(\"{gen}\"); }"),
        (
            "new.rs",
            "AC",
            b"fn main() { if let Some(n) = Some(42) && n > 0 { println!(\"{n}\"); } }",
        ),
    ];
    assert_rows(&TestDir::new(), rows, "");
}

fn is_go(row: &Row) -> bool {
    row.0.ends_with(".go")
}

pub fn assert_modern_go() {
    let Some((prefix, tier)) = conda_prefix().zip(tiers().pop()) else { return };
    let (dir, rows) =
        (TestDir::new().with_compilers_of(&prefix), MODERN.iter().copied().filter(is_go));
    let results = results(&dir, &Vec::from_iter(rows), &format!("--sandbox {tier}"));
    assert_eq!(column(&results, "verdict"), ["AC"], "{results:#}");
}

#[test]
fn modern_programs_pass_with_todays_compilers() {
    let Some(prefix) = conda_prefix() else { return };
    let dir = TestDir::new().with_compilers_of(&prefix);
    let rows = Vec::from_iter([MODERN, CSHARP].concat().into_iter().filter(|row| !is_go(row)));
    let (results, wanted) =
        (results(&dir, &rows, ""), Vec::from_iter(rows.iter().map(|row| row.1)));
    assert_eq!(column(&results, "verdict"), wanted, "{results:#}");
    let crash =
        dir.write("crash.cs", "Console.ReadLine();\nint.Parse(\"x\");").judge("run cases crash.cs");
    crash.says("crash.cs:2: FormatException").never_says("workspace");
    // A manifest that was written for Mono still gets it.
    if has("mcs") {
        dir.manifest("languages.csharp.compile = 'mcs -out:{binary}.exe {sources}'");
        dir.judge("run sum own_timer.cs").exits(0);
    }
}

#[test]
fn an_old_compiler_is_named_by_doctor_and_in_a_hint() {
    if !["mcs", "kotlinc", "go"].into_iter().all(has) {
        return;
    }
    let dir = TestDir::new();
    let (results, diagnosis) = (results(&dir, MODERN, ""), dir.report("doctor"));
    let found = diagnosis["languages"].as_array().unwrap();
    let is_old =
        |name: &Value| found.iter().any(|it| it["name"] == *name && it["too_old"].is_string());
    // Whichever compilers this machine has, the two must agree.
    for result in results.as_array().unwrap() {
        match is_old(&result["language"]) {
            true => assert!(result["hint"].to_string().contains("too old"), "{result:#}"),
            false => assert_eq!(result["verdict"], "AC", "{result:#}"),
        }
    }
    assert!(is_old(&"mono".into()) && !is_old(&"c".into()), "{diagnosis:#}");
}

#[test]
fn include_takes_jars() {
    if !has("javac") || !has("jar") {
        return;
    }
    let dir = TestDir::with_sums();
    let run = |program, line| _ = Ran::of(&mut dir.command_of(program, line)).exits(0);
    dir.write(
        "src/Mine.java",
        "package mine; public class Mine { public static int answer = 42; }",
    );
    dir.write(
        "a.java",
        "class A { public static void main(String[] a) { System.out.println(mine.Mine.answer); } }",
    );
    dir.write("lib/.keep", "");
    run("javac", "-d classes src/Mine.java");
    run("jar", "cf lib/mine.jar -C classes .");
    dir.manifest("").judge("run sum a.java --case 10").exits(1).says("CE");
    let by_variable =
        format!("readable = ['lib']\nenvironment.CLASSPATH = {:?}", dir.path("lib/mine.jar"));
    for keys in ["include = ['lib/mine.jar']", "include = ['lib']", &by_variable] {
        dir.manifest(&format!("[languages.java]\n{keys}"))
            .judge("run sum a.java --case 10")
            .exits(0);
    }
}

#[test]
fn a_shell_script_beside_a_source_is_not_the_program() {
    let dir = TestDir::with_sums();
    dir.write("class/ann/build.sh", "gcc sum.c").write("class/ann/sum.c", dir.read("sum.c"));
    dir.write("class/bob/sum.sh", "read -r a b; echo $((a + b))").manifest("");
    dir.write("mine/a.sh", "main() { python3 sum.py; }").write("mine/sum.c", dir.read("sum.c"));
    dir.judge("run sum --program mine").exits(0);
    let report = dir.report("grade class");
    assert_eq!(column(&report["results"], "verdict"), ["AC", "AC"], "{report:#}");
}
