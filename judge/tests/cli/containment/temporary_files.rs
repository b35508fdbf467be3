//! What runtimes expect of the machine: /tmp, /dev/shm, shared memory, and harmless calls about
//! their files and threads.

use super::sandboxes;
use crate::test_dir::{JUDGE, PRELUDE, Ran, TestDir, column, has, repository, skip, tiers};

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

#[test]
fn c_starts_many_threads() {
    let dir = with_programs(&["many_threads.c"]);
    for tier in tiers() {
        dir.judge(&format!("run cases class --sandbox {tier}")).exits(0);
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
    for tier in tiers() {
        for ran in dir.as_each_user(&format!("run cases class -j 1 --sandbox {tier}")) {
            ran.exits(0);
        }
    }
    for folder in ["/tmp", "/dev/shm"] {
        assert!(!std::path::Path::new(folder).join(&name).exists());
    }
}

#[test]
fn tmp_and_dev_shm_count_with_the_working_folder() {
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
    for tier in tiers() {
        let report = dir.report(&format!("run sum {names} --sandbox {tier}"));
        let wanted = programs.each_ref().map(|program| program.2);
        assert_eq!(column(&report["results"], "verdict"), wanted, "{tier}");
    }
}

#[test]
fn a_program_that_lies_below_tmp_or_dev_shm_cannot_move_or_change_itself() {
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
        for tier in tiers() {
            let mut command =
                dir.command(&format!("run cases a.c -j 1 --no-cache --sandbox {tier}"));
            Ran::of(command.env("TMPDIR", temporary.path())).exits(0);
        }
    }
}

#[test]
fn each_call_about_files_works_in_each_of_a_programs_folders() {
    let dir = TestDir::new();
    for (name, folder) in [".", "/tmp", "/dev/shm"].iter().enumerate() {
        dir.write(format!("cases/{name}.in"), folder).write(format!("cases/{name}.out"), "ok");
    }
    dir.write("a.c", [PRELUDE, include_str!("../../programs/runtimes/file_calls.c")].concat());
    // The kernel's own answers show that the program asks for nothing else.
    dir.judge("run cases a.c --case 0 --sandbox none").exits(0);
    for (tier, abi) in sandboxes() {
        let line = format!("run cases a.c --no-cache --sandbox {tier}");
        Ran::of(dir.command(&line).env("JUDGE_LANDLOCK_ABI", abi)).exits(0);
    }
    for tier in tiers() {
        dir.as_each_user(&format!("run cases a.c --sandbox {tier}"))
            .iter()
            .for_each(|ran| _ = ran.exits(0));
    }
}

#[test]
fn shared_pages_count_though_they_are_resident_in_no_process() {
    let dir = with_cases(1);
    let map = |mib| {
        format!(
            "char *map = mmap(0, {mib} * MIB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0); memset(map, 1, {mib} * MIB);"
        )
    };
    let twenty = |then| format!("for (int i = 0; i < 20; i++) {{ {} {then}; }}", map(10));
    let programs = [
        ("fits.c", map(50), "AC"),
        ("frees.c", twenty("munmap(map, 10 * MIB)"), "AC"),
        ("forgets.c", twenty("madvise(map, 10 * MIB, MADV_DONTNEED)"), "MLE"),
        ("keeps_a_page.c", twenty("munmap(map + 4096, 10 * MIB - 4096)"), "MLE"),
        (
            "with_private.c",
            map(40) + "madvise(map, 40 * MIB, MADV_DONTNEED); touch(40 * MIB); sleep(2);",
            "MLE",
        ),
    ];
    for (name, body, _) in &programs {
        dir.write_c(name, &format!("{body} right();"));
    }
    let names = programs.each_ref().map(|program| program.0).join(" ");
    for tier in tiers() {
        let report =
            dir.report(&format!("run cases {names} --memory-limit 64MiB --sandbox {tier}"));
        let wanted = programs.each_ref().map(|program| program.2);
        assert_eq!(column(&report["results"], "verdict"), wanted, "{tier}");
    }
}

#[test]
fn a_fifo_that_never_opens_holds_up_nothing() {
    let dir = with_cases(2);
    dir.write_c("a.c", "mkfifo(\"/tmp/f\", 0600); open(\"/tmp/f\", O_RDONLY); right();");
    for tier in tiers() {
        let result = dir.result(&format!("run cases a.c -j 1 --time-limit 0.1 --sandbox {tier}"));
        assert_eq!(column(&result["cases"], "verdict"), ["TLE"; 2], "{tier}");
    }
}

/// WSL 2 and some containers have a seccomp listener, and the kernel allows no second.
#[test]
fn under_another_listener_namespaces_still_copy_files_and_landlock_is_refused() {
    if tiers().len() < 2 {
        return;
    }
    let dir = with_cases(1);
    dir.write_c("a.c", "if (!fchmod(creat(\"a\", 0600), 0644) && !flock(0, LOCK_EX)) right();");
    let wrapper = "#include <linux/filter.h>\n#include <linux/seccomp.h>\nint main(int count, char **words) {
        struct sock_filter allow = BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
        int status;
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &(struct sock_fprog){1, &allow});
        if (!fork()) execv(words[1], words + 1);
        return wait(&status), WEXITSTATUS(status);
    }";
    dir.write("listens.c", [PRELUDE, wrapper].concat());
    Ran::of(&mut dir.command_of("cc", "listens.c -o listens")).exits(0);
    let run =
        |tier| {
            Ran::of(&mut dir.command_of(
                dir.path("listens"),
                &format!("{JUDGE} run cases a.c --sandbox {tier}"),
            ))
        };
    run("namespaces").exits(0);
    run("landlock").exits(3).says("seccomp listener");
}
