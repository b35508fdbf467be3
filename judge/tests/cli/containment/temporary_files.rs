//! What runtimes expect of the machine: /tmp, /dev/shm, and harmless calls about their threads.

use crate::test_dir::{Ran, TestDir, column, has, repository, skip, tiers};

fn with_programs(names: &[&str]) -> TestDir {
    let dir = TestDir::new();
    dir.write("cases/1.in", "1 2\n").write("cases/1.out", "3\n");
    for name in names {
        let path = repository().join("judge/tests/programs/runtimes").join(name);
        dir.write(format!("class/{name}"), std::fs::read(path).unwrap());
    }
    dir
}

fn with_cases(count: usize) -> TestDir {
    let dir = TestDir::new();
    for name in 0..count {
        dir.write(format!("cases/{name}.in"), "").write(format!("cases/{name}.out"), "ok");
    }
    dir
}

fn has_namespaces() -> bool {
    tiers().contains(&"namespaces")
}

#[test]
fn programs_that_need_tmp_or_dev_shm_are_right_or_told_why_not() {
    if !has("javac") || !has("python3") {
        return;
    }
    let dir = with_programs(&["temp_file.c", "temp_file.java", "thread_pool.py", "many_threads.c"]);
    dir.write("class/unrelated.c", "int main(void) { return 1; }");
    let sources =
        ["temp_file.c", "thread_pool.py", "temp_file.java", "many_threads.c", "unrelated.c"];
    let sources = sources.map(|name| format!("class/{name}")).join(" ");
    for tier in tiers() {
        let results = &dir.report(&format!("run cases {sources} --sandbox {tier}"))["results"];
        let (lacks, first_two) = if tier == "landlock" { (true, "RE") } else { (false, "AC") };
        assert_eq!(column(results, "verdict"), [first_two, first_two, "AC", "AC", "RE"], "{tier}");
        let is_told = |place: usize| {
            results[place]["cases"][0]["message"].to_string().contains("has no /tmp or /dev/shm")
        };
        assert_eq!([0, 1, 4].map(is_told), [lacks, lacks, false], "{tier}: {results}");
    }
}

#[test]
fn pascal_starts_threads() {
    if !has("fpc") {
        return;
    }
    let dir = with_programs(&["threads.pas"]);
    for tier in tiers() {
        dir.judge(&format!("run cases class --sandbox {tier}")).exits(0);
    }
}

#[test]
fn nothing_in_tmp_or_dev_shm_reaches_the_next_case_or_the_machine() {
    if !has_namespaces() {
        return;
    }
    let dir = with_cases(3);
    let name = format!("{}-left", dir.root().file_name().unwrap().display());
    for (program, folder) in [("tmp", "/tmp"), ("shm", "/dev/shm")] {
        for (way, make) in [("file", "creat(path, 0600) >= 0"), ("locked", "!mkdir(path, 0500)")] {
            dir.write_c(
                format!("class/{program}_{way}.c"),
                &format!(
                    "char *path = \"{folder}/{name}\"; if (access(path, F_OK) && {make}) right();"
                ),
            );
        }
    }
    for ran in dir.as_each_user("run cases class -j 1 --sandbox namespaces") {
        ran.exits(0);
    }
    for folder in ["/tmp", "/dev/shm"] {
        assert!(!std::path::Path::new(folder).join(&name).exists());
    }
}

#[test]
fn tmp_and_dev_shm_count_with_the_working_folder() {
    if !has_namespaces() {
        return;
    }
    let dir = with_cases(1);
    let fill = |paths: &[&str]| -> String {
        paths.iter().map(|path| format!("flood(creat(\"{path}\", 0600), 3 * MIB);")).collect()
    };
    let programs = [
        ("within.c", fill(&["/tmp/a"]), "AC"),
        ("tmp.c", fill(&["a", "/tmp/a"]), "OLE"),
        ("shm.c", fill(&["a", "/dev/shm/a"]), "OLE"),
        ("unnamed.c", "for (int i = 0; i < 2; i++) flood(fileno(tmpfile()), 3 * MIB); sleep(2);".into(), "OLE"),
        ("many.c", "char path[99]; for (int i = 0; i < 5000; i++) sprintf(path, \"/tmp/%d\", i), close(creat(path, 0600));".into(), "OLE"),
    ];
    for (name, body, _) in &programs {
        dir.write_c(name, &format!("{body} right();"));
    }
    dir.manifest("output_limit = '4 MiB'");
    let names = programs.each_ref().map(|program| program.0).join(" ");
    let report = dir.report(&format!("run sum {names} --sandbox namespaces"));
    assert_eq!(column(&report["results"], "verdict"), programs.map(|program| program.2));
}

#[test]
fn a_program_that_lies_below_tmp_or_dev_shm_cannot_move_or_change_itself() {
    if !has_namespaces() {
        return;
    }
    let dir = with_cases(2).cold();
    dir.write_c(
        "a.c",
        "char path[999] = {0}, moved[1010]; readlink(\"/proc/self/exe\", path, 900); int changed = 0;
         for (; strcmp(path, \"/tmp\") && strcmp(path, \"/dev/shm\"); *strrchr(path, '/') = 0) {
             sprintf(moved, \"%s.moved\", path); changed |= !rename(path, moved);
             sprintf(moved, \"%s/new\", path); changed |= creat(moved, 0600) >= 0;
         }
         if (!changed && creat(strcat(path, \"/new\"), 0600) >= 0) right();",
    );
    let mut parents = vec!["/tmp", "/dev/shm"];
    parents.retain(|parent| {
        let mount = rustix::fs::statvfs(*parent).unwrap().f_flag;
        !mount.contains(rustix::fs::StatVfsMountFlags::NOEXEC)
    });
    if parents.is_empty() {
        skip("no program can run below /tmp or /dev/shm");
    }
    for parent in parents {
        let temporary = tempfile::tempdir_in(parent).unwrap();
        let mut command = dir.command("run cases a.c -j 1 --no-cache --sandbox namespaces");
        Ran::of(command.env("TMPDIR", temporary.path())).exits(0);
    }
}
