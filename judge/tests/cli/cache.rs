//! What is reused, and each change that must make a case run again.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use crate::test_dir::{JUDGE, Ran, SUM_C, TestDir, column, has, tiers};

fn cached_in(command: &mut Command) -> Vec<String> {
    column(&Ran::of(command.args(["--format", "json"])).json()["results"][0]["cases"], "cached")
}

fn cached(dir: &TestDir, line: &str) -> Vec<String> {
    cached_in(&mut dir.command(line))
}

fn entries(dir: &TestDir) -> Vec<PathBuf> {
    fs::read_dir(dir.cache().join("entries-1"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

const FRESH: [&str; 3] = ["false"; 3];
const REUSED: [&str; 3] = ["true"; 3];

#[test]
fn each_part_of_the_key_makes_the_cases_run_again() {
    let dir = TestDir::with_sums().cold();
    dir.write("sum.c", format!("#include \"lib/a.h\"\n{SUM_C}"))
        .write("lib/a.h", "#include \"b.h\"")
        .write("lib/b.h", "");
    dir.write_c("check.c", "").manifest("");
    let external = "checker = { kind = 'testlib', source = 'check.c'";
    let changes: &[(&str, &dyn Fn() -> String)] = &[
        ("nothing", &String::new),
        ("source", &|| (dir.write("sum.c", dir.read("sum.c") + "\n"), String::new()).1),
        ("included file", &|| (dir.write("lib/b.h", "/* new */"), String::new()).1),
        ("time limit", &|| "--time-limit 3".into()),
        ("memory limit", &|| "--memory-limit 100MiB".into()),
        ("output limit", &|| "--output-limit 1MiB".into()),
        ("checker", &|| "--checker tokens".into()),
        ("input file", &|| "--input-file a".into()),
        ("output file", &|| "--output-file a".into()),
        ("allowance", &|| (dir.manifest("[languages.c]\nextra_time = 2"), String::new()).1),
        ("flags", &|| {
            (dir.manifest("[languages.c]\ncompile = 'gcc -O1 {source} -o {binary}'"), String::new())
                .1
        }),
        ("external checker", &|| (dir.manifest(&format!("{external} }}")), String::new()).1),
        ("its source", &|| (dir.write_c("check.c", "return 0;"), String::new()).1),
        ("its arguments", &|| {
            (dir.manifest(&format!("{external}, args = 'x' }}")), String::new()).1
        }),
    ];
    for (part, change) in changes {
        let line = format!("run sum sum.c {}", change());
        assert_eq!(cached(&dir, &line), FRESH, "{part}");
        assert_eq!(cached(&dir, &line), REUSED, "{part}");
    }
    assert_eq!(cached(&dir, "run sum sum.c --no-cache"), FRESH);
    dir.judge("run sum sum.c").says("cached");
}

#[test]
fn so_does_another_tier_and_another_build_of_the_judge() {
    let dir = TestDir::with_sums().cold();
    for tier in ["none"].into_iter().chain(tiers()) {
        assert_eq!(cached(&dir, &format!("run cases sum.c --sandbox {tier}")), FRESH, "{tier}");
    }
    Ran::of(
        &mut dir
            .command_of("sh", &format!("-c 'cp {JUDGE} same; cp {JUDGE} newer; echo >> newer'")),
    )
    .exits(0);
    assert_eq!(cached_in(&mut dir.command_of(dir.path("same"), "run cases sum.c")), REUSED);
    assert_eq!(cached_in(&mut dir.command_of(dir.path("newer"), "run cases sum.c")), FRESH);
}

#[test]
fn so_does_an_edit_that_keeps_the_size_and_the_modification_time() {
    let dir = TestDir::with_sums().cold();
    let edit = |name: &str, from: &str, to: &str| {
        let modified = dir.path(name).metadata().unwrap().modified().unwrap();
        dir.write(name, dir.read(name).replace(from, to));
        File::open(dir.path(name)).unwrap().set_modified(modified).unwrap();
        let cases = &dir.result("run cases sum.c")["cases"];
        (column(cases, "verdict").join(" "), column(cases, "cached").join(" "))
    };
    dir.judge("run cases sum.c").exits(0);
    assert_eq!(edit("cases/1.in", "1", "2"), ("WA AC AC".into(), "false true true".into()));
    assert_eq!(edit("cases/10.out", "42", "43"), ("WA AC WA".into(), "true true false".into()));
    assert_eq!(edit("sum.c", "a + b", "a * b"), ("WA WA WA".into(), "false false false".into()));
}

#[test]
fn a_toolchain_is_asked_once_and_a_new_one_compiles_again() {
    let dir = TestDir::with_sums().cold();
    let (log, gcc) = (dir.path("log"), which::which("gcc").unwrap());
    let install = |version: &str| {
        let script = format!(
            "#!/bin/sh\necho \"$1\" >> {log:?}\n[ \"$1\" = --version ] && exec echo {version}\nexec {gcc:?} \"$@\"\n"
        );
        Ran::of(&mut dir.command_of(
            "sh",
            &format!(
                "-c 'mkdir -p tool; printf %s \"$0\" > tool/gcc' {}",
                shell_words::quote(&script)
            ),
        ))
        .exits(0);
        fs::set_permissions(dir.path("tool/gcc"), fs::Permissions::from_mode(0o755)).unwrap();
    };
    let run = |flags: &str| {
        dir.write("log", "");
        let path = format!("{}:{}", dir.path("tool").display(), std::env::var("PATH").unwrap());
        let cached = cached_in(
            dir.command(&format!("run cases sum.c --sandbox none {flags}")).env("PATH", path),
        );
        (cached[0].clone(), dir.read("log").lines().count())
    };
    install("1");
    assert_eq!(run(""), ("false".into(), 2));
    assert_eq!(run(""), ("true".into(), 0));
    assert_eq!(run("--no-cache"), ("false".into(), 0));
    install("2");
    assert_eq!(run(""), ("false".into(), 2));
}

#[test]
fn doubtful_results_are_never_reused() {
    let dir = TestDir::with_sums().cold();
    let twice = |line: &str| (dir.judge(line), cached(&dir, line)).1;
    dir.write_c("spin.c", "BURN(5000);").write_c("near.c", "BURN(35);");
    assert_eq!(twice("run cases spin.c --time-limit 30ms"), REUSED, "a plain TLE");
    assert_eq!(twice("run cases near.c --time-limit 30ms"), FRESH, "a close call");
    dir.write(
        "slow.c",
        format!("{}{}", crate::test_dir::PRELUDE, SUM_C.replace("printf", "BURN(70); printf")),
    );
    assert_eq!(twice("run cases slow.c --time-limit 0.1"), FRESH);
    assert_eq!(twice("run cases slow.c --time-limit 1"), REUSED);
    dir.write(
        "big.c",
        format!(
            "{}{}",
            crate::test_dir::PRELUDE,
            SUM_C.replace("printf", "touch(60 * MIB); printf")
        ),
    );
    assert_eq!(twice("run cases big.c --memory-limit 64MiB"), FRESH);
    dir.write_c("check.c", "return 3;")
        .manifest("checker = { kind = 'testlib', source = 'check.c' }");
    assert_eq!(twice("run sum sum.c"), FRESH, "JE");
    dir.write("spots/1.in", "10 1 0");
    assert_eq!(twice("run spots sum.c --checker spots"), ["false"]);
}

#[test]
fn a_damaged_or_deleted_cache_is_only_a_miss() {
    let dir = TestDir::with_sums().cold();
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.iter_mut().nth_back(40).unwrap() ^= 1,
    ];
    for damage in damages {
        dir.judge("run cases sum.c").exits(0);
        for entry in entries(&dir) {
            let mut bytes = fs::read(&entry).unwrap();
            damage(&mut bytes);
            fs::write(entry, bytes).unwrap();
        }
        dir.judge("run cases sum.c").exits(0).never_says("cached");
    }
    fs::remove_dir_all(dir.cache()).unwrap();
    dir.judge("run cases sum.c").exits(0).never_says("cached");
    // A cache that cannot be written is an empty one.
    Ran::of(dir.command("run cases sum.c").env("JUDGE_CACHE_DIR", dir.path("sum.c"))).exits(0);
}

#[test]
fn the_cache_keeps_to_its_cap_by_dropping_what_was_used_least_lately() {
    let dir = TestDir::with_sums().cold();
    let size = || entries(&dir).iter().map(|entry| entry.metadata().unwrap().len()).sum::<u64>();
    dir.judge("run cases sum.c").exits(0);
    let cap = size() * 5 / 2;
    let run = |source: &str| {
        cached_in(
            dir.command(&format!("run cases {source}")).env("JUDGE_CACHE_SIZE", format!("{cap}B")),
        )
    };
    for number in 0..4 {
        dir.write(format!("{number}.c"), format!("{SUM_C}// {number}"));
        assert_eq!(run(&format!("{number}.c")), FRESH);
        assert_eq!(run("sum.c"), REUSED);
        assert!(size() <= cap);
    }
    assert_eq!(run("0.c"), FRESH);
}

#[test]
fn a_precompiled_header_is_made_for_the_second_source_and_changes_nothing() {
    if !has("g++") {
        return;
    }
    let dir = TestDir::with_sums().cold();
    let has_header =
        || entries(&dir).iter().any(|entry| entry.metadata().unwrap().len() > 20 << 20);
    let sum = "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b; }";
    dir.write("1.cpp", sum).judge("run cases 1.cpp").exits(0);
    assert!(!has_header());
    dir.write("2.cpp", format!("// another\n{sum}")).judge("run cases 2.cpp").exits(0);
    assert!(has_header());
    dir.write(
        "macro.cpp",
        format!("#define NDEBUG\n{}", sum.replace("long a", "assert(false); long a")),
    );
    dir.write("broken.cpp", sum.replace("a + b", "undeclared"));
    let ran = dir.judge("run cases macro.cpp broken.cpp --format json");
    assert_eq!(column(&ran.says("broken.cpp:2").json()["results"], "verdict"), ["AC", "CE"]);
}

#[test]
fn cases_that_are_links_to_the_same_files_are_run_once() {
    let dir = TestDir::with_sums().cold();
    // 20 is 2 again, 21 has its input but another answer, and 22 is a copy.
    for (name, target) in [("20.in", "2.in"), ("20.out", "2.out"), ("21.in", "2.in")] {
        std::os::unix::fs::symlink(target, dir.path("cases").join(name)).unwrap();
    }
    dir.write("cases/21.out", "9\n");
    dir.write("cases/22.in", dir.read("cases/2.in")).write("cases/22.out", dir.read("cases/2.out"));
    for (flags, twin_is_reused) in [("", "true"), ("--no-cache", "false")] {
        let cases = &dir.result(&format!("run cases sum.c -j 1 {flags}"))["cases"];
        assert_eq!(column(cases, "name"), ["1", "2", "10", "20", "21", "22"]);
        assert_eq!(column(cases, "verdict"), ["AC", "AC", "AC", "AC", "WA", "AC"]);
        assert_eq!(column(cases, "cached")[3..], [twin_is_reused, "false", "false"]);
    }

    // A twin's failure names its own input.
    dir.write_c("silent.c", "");
    let twin = &dir.result("run cases silent.c -j 1")["cases"][3];
    assert_eq!((&twin["verdict"], &twin["cached"]), (&"WA".into(), &true.into()));
    assert!(twin["input"].as_str().unwrap().ends_with("20.in"), "{twin}");
}
