//! Files as people really save them, and what the judge says of those it cannot use.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::test_dir::{Ran, SUM_C, TestDir, column};

#[test]
fn files_as_people_save_them_just_work() {
    let dir = TestDir::new();
    for (input, answer, expected) in [
        ("crlf.in", "crlf.out", "3\r\n"),
        ("no final newline.in", "no final newline.ans", "3"),
        ("mark.in", "mark.ok", "\u{feff}3\r\n"),
        ("LOUD.IN", "LOUD.OUT", "3\n"),
        ("hétvége/éa 1.2.in", "hétvége/éa 1.2.out", "3\n"),
        ("polygon/01", "polygon/01.a", "3\n"),
    ] {
        dir.write(format!("my cases/{input}"), "1 2\r\n")
            .write(format!("my cases/{answer}"), expected);
    }
    dir.write(OsStr::from_bytes(b"my cases/latin\xe9.in"), "1 2")
        .write(OsStr::from_bytes(b"my cases/latin\xe9.out"), "3");
    for litter in ["._1.in", ".DS_Store", ".git/2.in", "__MACOSX/3.in", "notes.txt", "crlf.in~"] {
        dir.write(format!("my cases/{litter}"), "\0\0");
    }
    dir.write("-é sum.c", format!("\u{feff}{}", SUM_C.replace('\n', "\r\n")));
    dir.write(
        "problems.toml",
        "\u{feff}version = 1\r\n[problems.sum]\r\ncases = \"my cases\"\r\nreference = \"-é sum.c\"",
    );
    let names = [
        "LOUD",
        "crlf",
        "hétvége/éa 1.2",
        "latin\u{fffd}",
        "mark",
        "no final newline",
        "polygon/01",
    ];
    for line in ["check", "run 'my cases' './-é sum.c'", "-C 'my cases/polygon' check"] {
        let report = dir.judge(&format!("{line} --format json")).exits(0).json();
        assert_eq!(column(&report["results"][0]["cases"], "name"), names, "{line}");
    }
    dir.judge("regen --check").exits(0);
}

#[test]
fn inputs_reach_the_program_byte_for_byte() {
    let dir = TestDir::new();
    dir.write("cases/1.in", b"\xef\xbb\xbfa\r\n\0\xff ")
        .write("cases/1.out", "ef bb bf 61 d a 0 ff 20");
    dir.write_c("a.c", "FILE *in = fopen(\"in\", \"r\"); for (int c; (c = fgetc(in ? in : stdin)) != EOF;) printf(\"%x \", c);");
    dir.judge("run cases a.c").exits(0);
    dir.judge("run cases a.c --input-file in").exits(0);
    dir.write("sum.c", SUM_C)
        .judge("run cases sum.c")
        .exits(1)
        .says("the input file starts with a byte order mark");
}

#[test]
fn an_expected_output_that_no_right_program_could_match_is_not_the_contestants_fault() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write_c("a.c", "puts(\"1\\n2\");").manifest("reference = 'a.c'");
    for (saved, cause) in [(&b"1\r2\r"[..], "bare CR"), (b"\xff\xfe1\0\n\x002\0", "UTF-16")] {
        dir.write("cases/1.out", saved).judge("run sum a.c").exits(3).says("JE").says(cause);
        dir.judge("regen").exits(0);
        assert_eq!(dir.read("cases/1.out"), "1\n2\n");
    }
}

#[test]
fn output_that_is_not_utf8_is_compared_as_bytes() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", b"\xe9\n");
    dir.write_c("same.c", "puts(\"\\xe9\");").write_c("other.c", "puts(\"\\xe8\");");
    dir.judge("run cases same.c").exits(0);
    dir.judge("run cases other.c").exits(1).says("\\xe8");
}

#[test]
fn a_bad_manifest_names_the_file_the_line_and_the_cure() {
    let dir = TestDir::with_sums();
    for (keys, line, words) in [
        ("time_limt = 1", 4, "did you mean `time_limit`?"),
        ("time_limit = 'fast'", 4, "like `2s`"),
        ("time_limit = 0", 4, "at least `1ms`"),
        ("memory_limit = 256", 4, "with a unit"),
        ("title = 'unclosed", 4, "expected `'`"),
        ("checker = 'line'", 4, "did you mean `lines`?"),
        ("checker = 'testlib'", 4, "needs its program"),
        ("checker = { kind = 'float', tolerence = 1 }", 4, "did you mean `tolerance`?"),
        ("checker = { kind = 'float', tolerance = -1 }", 4, "from 0 up"),
        ("reference = 'gone.c'", 4, "`gone.c` does not exist"),
        ("output_file = '../x'", 4, "plain file name"),
        ("reference = 'sum.c'\n[problems.sum.expect]\n'gone.c' = 'WA'", 6, "does not exist"),
        ("[problems.sum.expect]\n'sum.c' = 'wa'", 5, "did you mean `WA`?"),
        ("[languages.pyton]\ntime_factor = 2", 4, "did you mean `python`?"),
        ("[languages.python]\ntime_factor = -1", 4, "`time_factor` must be"),
    ] {
        dir.manifest(keys)
            .judge("check")
            .exits(2)
            .says(&format!("problems.toml:{line}"))
            .says(words);
    }
    dir.write("problems.toml", "version = 2\nnew_key = 1")
        .judge("check")
        .exits(2)
        .says("needs a newer judge");
    dir.write("problems.toml", b"# ok\n# caf\xe9")
        .judge("check")
        .exits(2)
        .says("problems.toml:2")
        .says("save the file as UTF-8");
    dir.write("problems.toml", "").judge("check").exits(2).says("has no problems");
}

#[test]
fn what_is_unknown_or_missing_is_named() {
    let dir = TestDir::with_sums();
    dir.judge("check").exits(2).says("no problems.toml");
    dir.judge("run sum sum.c").exits(2).says("`sum` is not a folder");
    dir.judge("run sum.c cases").exits(2).says("first, then the sources");
    dir.judge("-C nowhere check").exits(2).says("nowhere");
    dir.manifest("").write("a.xyz", "");
    dir.judge("check").exits(2).says("add `reference");
    dir.judge("check sun").exits(2).says("did you mean `sum`?");
    dir.judge("run sun sum.c").exits(2).says("did you mean `sum`?");
    dir.judge("run sum gone.c").exits(2).says("gone.c does not exist");
    dir.judge("run sum a.xyz").exits(2).says("a.xyz is in no known language");
    dir.judge("run sum sum.c --case 7").exits(2).says("no case of sum matches `7`");
    dir.judge("run sum sum.c -j 0").exits(2);
}

#[test]
fn a_missing_or_broken_toolchain_is_not_a_compile_error() {
    let dir = TestDir::with_sums();
    Ran::of(dir.command("run cases sum.c").env("PATH", "/nowhere"))
        .exits(2)
        .says("sum.c")
        .says("`gcc` is not on the PATH")
        .says("apt install gcc");
    dir.manifest("[languages.c]\ncompile = 'gcc {source} -lno_such_library'");
    dir.judge("run sum sum.c")
        .exits(2)
        .says("cannot compile an empty program")
        .says("no_such_library");
    // Without static libraries, programs are linked dynamically.
    dir.manifest("[languages.c]\nstatic_flags = '-static -lno_such_library'")
        .judge("run sum sum.c")
        .exits(0);
}

#[test]
fn test_data_that_cannot_give_a_verdict_is_refused() {
    let dir = TestDir::with_sums();
    dir.manifest("reference = 'sum.c'").write("cases/3.in", "1 1");
    for line in ["check", "run cases sum.c"] {
        dir.judge(line).exits(2).says("cases/3.in has no expected output; add cases/3.out");
    }
    dir.write("cases/3.out", "2")
        .write("cases/3.ok", "5")
        .judge("check")
        .exits(2)
        .says("either could be the expected output");
    dir.write("cases/3.ok", "2").judge("check").exits(0);
    std::os::unix::fs::symlink("gone", dir.path("cases/4.in")).unwrap();
    dir.write("cases/4.out", "").judge("check").exits(2).says("cases/4.in");
    std::fs::remove_dir_all(dir.path("cases")).unwrap();
    dir.judge("check").exits(2).says("has no cases");
    dir.write("cases/.hidden.in", "");
    for line in ["check", "regen", "regen --check", "run cases sum.c"] {
        dir.judge(line).exits(2).says("has no cases");
    }
}

#[test]
fn a_case_that_is_no_regular_file_is_refused() {
    let dir = TestDir::with_sums();
    rustix::fs::mkfifoat(rustix::fs::CWD, dir.path("cases/3.in"), rustix::fs::Mode::RWXU).unwrap();
    dir.write("cases/3.out", "")
        .judge("run cases sum.c")
        .exits(2)
        .says("cases/3.in is not a regular file");
}

#[test]
fn an_invalid_input_stops_check() {
    let dir = TestDir::with_sums();
    dir.write_c("valid.c", "int a, b; scanf(\"%d %d\", &a, &b); if (b < 0) return fputs(\"b is negative\", stderr), 1; return a == 1 ? 42 : 0;");
    dir.manifest("reference = 'sum.c'\nvalidator = 'valid.c'");
    dir.judge("check")
        .exits(2)
        .says("cases/2.in is not a valid input: b is negative")
        .never_says("cases/1.in");
    dir.write("cases/2.in", "-9 7").judge("check").exits(0);
    dir.write("cases/2.in", "0 -2").judge("check").exits(2);
    dir.write_c("valid.c", "raise(SIGSEGV);").judge("check").exits(3).says("the validator valid.c");
}

#[test]
fn sources_and_manifests_past_their_limits_are_refused_by_name() {
    let dir = TestDir::with_sums();
    let padded = |size: usize| format!("{SUM_C}{}", " ".repeat(size - SUM_C.len()));
    dir.write("big.c", padded(1 << 20)).judge("run cases big.c").exits(0);
    dir.write("big.c", padded((1 << 20) + 1))
        .judge("run cases big.c")
        .exits(2)
        .says("big.c has")
        .says("at most 1 MiB");
    std::fs::File::create(dir.path("problems.toml")).unwrap().set_len(1 << 36).unwrap();
    dir.judge("check").exits(2).says("problems.toml has").says("at most 16 MiB");
}

#[test]
fn an_unreadable_folder_stops_no_class_but_hides_no_case() {
    use std::os::unix::fs::PermissionsExt;
    let dir = TestDir::with_sums();
    dir.write("class/ana.c", SUM_C)
        .write("class/bo/bo.c", SUM_C)
        .write("cases/more/3.in", "1 1")
        .write("cases/more/3.out", "2");
    let with_locked = |folder: &str| {
        let set_mode = |mode| {
            std::fs::set_permissions(dir.path(folder), PermissionsExt::from_mode(mode)).unwrap()
        };
        set_mode(0);
        // Root reads anything, so only the last user counts.
        let ran = dir.as_each_user("run cases class --format json").pop().unwrap();
        set_mode(0o700);
        ran
    };
    assert_eq!(
        column(&with_locked("class/bo").exits(1).json()["results"], "verdict"),
        ["AC", "CE"]
    );
    with_locked("cases/more").exits(2).says("cases/more");
}
