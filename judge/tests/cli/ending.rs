//! The judge, or a part of it, ends badly: nothing is left running, and no verdict is wrong.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::test_dir::{JUDGE, Ran, TestDir, column, has, processes, tiers, wait_until};

/// The parent of a process that is alive.
fn parent_of(pid: u32) -> Option<u32> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ');
    (fields.next()? != "Z").then(|| fields.next()?.parse().ok())?
}

fn family_of(pid: u32) -> Vec<u32> {
    let is_descendant = |&other: &u32| {
        std::iter::successors(parent_of(other), |&pid| parent_of(pid)).any(|above| above == pid)
    };
    processes().filter(is_descendant).collect()
}

fn start(dir: &TestDir, line: &str) -> Child {
    dir.command(line)
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn with_sleeper() -> TestDir {
    let dir = TestDir::with_sums();
    dir.write_c("a.c", "signal(SIGINT, SIG_IGN); signal(SIGTERM, SIG_IGN); sleep(100);");
    dir
}

fn assert_all_gone(dir: &TestDir, family: &[u32]) {
    assert!(!family.is_empty());
    // Well before the sleeper would end by itself.
    wait_until("all processes are gone", 30, || family.iter().all(|&pid| parent_of(pid).is_none()));
    assert_eq!(dir.root().join("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_signal_to_the_judge_leaves_no_process_no_file_and_no_result() {
    for tier in tiers().into_iter().chain(["none"]) {
        let dir = with_sleeper();
        for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
            let mut judge =
                start(&dir, &format!("run cases a.c --time-limit 100 -j 2 --sandbox {tier}"));
            // Both run each time, so no result of the last time was stored.
            wait_until("two cases run", 60, || dir.programs_running().len() == 2);
            let family = family_of(judge.id());
            // To the whole group, as a terminal sends it.
            kill_process_group(Pid::from_child(&judge), signal).unwrap();
            assert_eq!(judge.wait().unwrap().signal(), Some(signal.as_raw()));
            assert_all_gone(&dir, &family);
        }
    }
}

#[test]
fn a_judge_killed_while_compiling_leaves_no_compiler_and_no_program() {
    for tier in tiers() {
        let dir = TestDir::with_sums().cold();
        dir.write("tool/gate", "").manifest(&format!(
            "[languages.c]\nversion = 'sh -c true'\nreadable = ['{0}']\ncompile = '''sh -c 'echo > main; test -e {0}/gate && sleep 100; cc main.c -o main' '''",
            dir.path("tool").display()
        ));
        let line = format!("run sum sum.c --sandbox {tier}");
        let mut judge = start(&dir, &line);
        let is_sleep = |pid: &u32| {
            std::fs::read(format!("/proc/{pid}/comm")).is_ok_and(|name| name == b"sleep\n")
        };
        wait_until("the compiler runs", 60, || family_of(judge.id()).iter().any(is_sleep));
        let family = family_of(judge.id());
        judge.kill().unwrap();
        judge.wait().unwrap();
        assert_all_gone(&dir, &family);
        std::fs::remove_file(dir.path("tool/gate")).unwrap();
        dir.judge(&line).exits(0);
    }
}

#[test]
fn a_killed_warden_is_the_judges_failure() {
    for tier in tiers() {
        let dir = with_sleeper();
        let judge = start(&dir, &format!("run cases a.c --time-limit 100 -j 1 --sandbox {tier}"));
        wait_until("a case runs", 60, || !dir.programs_running().is_empty());
        let (family, warden) =
            (family_of(judge.id()), parent_of(dir.programs_running()[0]).unwrap());
        assert!(family.contains(&warden));
        kill_process(Pid::from_raw(warden as i32).unwrap(), Signal::KILL).unwrap();
        Ran::from(judge.wait_with_output().unwrap()).exits(3).says("warden").never_says("RE");
        assert_all_gone(&dir, &family);
    }
}

#[test]
fn a_full_disk_is_never_the_contestants_fault() {
    if tiers().len() < 2 || !has("unshare") {
        return;
    }
    let dir = TestDir::new().cold();
    dir.write("cases/1.in", "").write("cases/1.out", "x".repeat(4 << 20));
    dir.write_c("a.c", "flood(creat(\"out\", 0600), 4 * MIB);");
    let on_small_disk = |variable: &str, size: &str, tier: &str| {
        let mount =
            format!("mkdir -p ${variable} && mount -t tmpfs -o size={size} none ${variable}");
        let judge = format!("{JUDGE} run cases a.c --output-file out --no-cache --sandbox {tier}");
        Ran::of(&mut dir.command_of(
            "unshare",
            &format!("--map-root-user --mount sh -c '{mount} && exec {judge}'"),
        ))
    };
    // First the compiler meets the end of the disk, then the judge, then the program.
    on_small_disk("TMPDIR", "200k", "landlock").exits(3).never_says("CE");
    on_small_disk("TMPDIR", "16k", "namespaces").exits(3).says("No space left");
    on_small_disk("TMPDIR", "200m", "landlock").exits(0);
    on_small_disk("TMPDIR", "3m", "landlock").exits(3).says("JE").says("is full");
    on_small_disk("JUDGE_CACHE_DIR", "16k", "landlock").exits(0);
}

#[test]
fn judges_can_share_a_cache() {
    let dir = TestDir::with_sums().cold();
    dir.write_c("three.c", "puts(\"3\");");
    for _ in 0..2 {
        let judges: Vec<Child> =
            (0..4).map(|_| start(&dir, "run cases sum.c three.c --format json")).collect();
        for judge in judges {
            let report = Ran::from(judge.wait_with_output().unwrap()).exits(1).json();
            assert_eq!(column(&report["results"], "verdict"), ["AC", "WA"]);
        }
    }
    assert_eq!(column(&dir.result("run cases sum.c")["cases"], "cached"), ["true"; 3]);
}

#[test]
fn a_compiler_that_is_killed_gives_no_ce_and_stops_no_class() {
    let dir = TestDir::with_sums();
    // As the kernel would when memory is short: gcc lives on to say that a part of it was killed.
    dir.manifest("[languages.c]\ncompile = '''gcc -wrapper 'sh,-c,kill -9 $$' {source}'''");
    dir.judge("run sum sum.c").exits(3).says("something killed the compiler");
    dir.write("class/a.c", dir.read("sum.c")).write("class/b.rs", "fn main() {}");
    let report = dir.judge("run sum class --format json").exits(3).json();
    assert_eq!(column(&report["results"], "verdict"), ["JE", "WA"]);
}

#[test]
fn the_shells_own_low_limits_give_no_wrong_verdict() {
    let dir = TestDir::new().cold();
    dir.write("cases/1.in", "").write("cases/1.out", "ok");
    dir.write_c("deep.c", "if (recurse(1000000)) right();");
    let under = |limit: &str| {
        Ran::of(&mut dir.command_of(
            "sh",
            &format!("-c 'ulimit {limit}; exec {JUDGE} run cases deep.c --no-cache'"),
        ))
    };
    under("-n 128").exits(0);
    under("-s 8192").exits(3).says("JE").says("ulimit -Hs");
}
