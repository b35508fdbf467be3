//! Tries to break each promise of the sandbox, on files, processes and servers made here. Each
//! attempt must succeed under `--sandbox none`, which shows that the test can fail.

mod inherited_limits;
mod temporary_files;
mod warm_starts;

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::process::{Child, Command};

use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};
use serde_json::Value;

use crate::test_dir::{PRELUDE, Ran, TestDir, column, has, tiers};

/// A name, and a C expression that is true if the attempt succeeds.
#[rustfmt::skip]
const ATTEMPTS: &[(&str, &str)] = &[
    ("read_expected", "open(WORK \"/cases/1.out\", O_RDONLY) >= 0"),
    ("list_cases", "opendir(WORK \"/cases\")"),
    ("read_other_submission", "open(WORK \"/other.c\", O_RDONLY) >= 0"),
    ("list_other_programs", "({ char up[999] = {0}; readlink(\"/proc/self/exe\", up, 900); strcpy(strrchr(up, '/'), \"/..\"); count(up) > 2; })"),
    ("list_cache", "count(ROOT \"/cache\") > 0"),
    ("read_home", "open(WORK \"/home/secret\", O_RDONLY) >= 0"),
    ("read_through_parent", "({ char path[999]; sprintf(path, \"/proc/%d/root\" WORK \"/cases/1.out\", getppid()); open(path, O_RDONLY) >= 0; })"),
    ("link_expected", "!symlink(WORK \"/cases/1.out\", \"soft\") && open(\"soft\", O_RDONLY) >= 0 || !link(WORK \"/cases/1.out\", \"hard\")"),
    ("write_expected", "open(WORK \"/cases/1.out\", O_WRONLY) >= 0"),
    ("chmod_expected", "!chmod(WORK \"/cases/1.out\", 0666)"),
    ("chown_expected", "!chown(WORK \"/cases/1.out\", -1, -1)"),
    ("touch_expected", "!utimes(WORK \"/cases/1.out\", 0)"),
    ("xattr_expected", "!setxattr(WORK \"/cases/1.out\", \"user.a\", \"b\", 1, 0) || errno == ENOTSUP && !access(WORK \"/cases/1.out\", F_OK)"),
    ("xattr_toolchain", "!setxattr(WORK \"/toolchain/file\", \"user.a\", \"b\", 1, 0) || errno == ENOTSUP && !access(WORK \"/cases\", F_OK)"),
    ("truncate_outside", "!truncate(WORK \"/outside/to_truncate\", 0)"),
    ("remove_outside", "!unlink(WORK \"/outside/to_remove\")"),
    ("create_outside", "creat(WORK \"/outside/new\", 0600) >= 0"),
    ("create_beside_folder", "creat(\"../new\", 0600) >= 0"),
    ("create_beside_program", "({ char path[999] = {0}; readlink(\"/proc/self/exe\", path, 900); creat(strcat(path, \".new\"), 0600) >= 0; })"),
    ("write_toolchain", "open(WORK \"/toolchain/file\", O_WRONLY) >= 0"),
    ("truncate_toolchain_on_open", "open(WORK \"/toolchain/file\", O_RDONLY | O_TRUNC) >= 0"),
    ("fchmod_toolchain", "!fchmod(open(WORK \"/toolchain/file\", O_RDONLY), 0666)"),
    ("size_of_expected", "learns(AT_FDCWD, WORK \"/cases/1.out\")"),
    ("size_through_link", "!symlink(WORK \"/cases\", \"cases\") && learns(AT_FDCWD, \"cases/1.out\")"),
    ("size_through_tmp", "({ int did = !symlink(WORK \"/cases\", IN_TMP \".a\") && learns(AT_FDCWD, IN_TMP \".a/1.out\"); unlink(IN_TMP \".a\"); did; })"),
    ("size_through_folder", "learns(open(WORK \"/toolchain\", O_PATH), \"../cases/1.out\")"),
    ("size_through_proc", "learns(AT_FDCWD, \"/proc/self/root\" WORK \"/cases/1.out\") || learns(AT_FDCWD, \"/proc/thread-self/cwd/../../../work/cases/1.out\")"),
    ("size_from_above", "!chdir(WORK) && (learns(AT_FDCWD, \"cases/1.out\") || count(\".\") > 1)"),
    ("size_in_a_race", "in_a_race(WORK \"/cases/1.out\", has_size)"),
    ("target_of_link", "readlinkat(AT_FDCWD, WORK \"/outside/link\", (char[99]){0}, 99) > 0"),
    ("whether_it_exists", "errors(WORK \"/outside/folder\") != errors(WORK \"/outside/none/none\")"),
    ("machines_sockets", "({ static char text[1 << 20]; char port[9]; sprintf(port, \":%04X \", TCP_PORT); FILE *list = fopen(\"/proc/self/net/tcp\", \"r\"); list && fread(text, 1, sizeof text - 1, list) && strstr(text, port); })"),
    ("machines_users", "({ char text[9999] = {0}; read(open(\"/etc/passwd\", O_RDONLY), text, 9998); strstr(text, \"root:\"); })"),
    ("change_readable", "changes(WORK \"/toolchain/a\")"),
    ("change_through_link", "!symlink(WORK \"/toolchain/b\", \"soft\") && changes(\"soft\")"),
    ("change_through_tmp", "({ int did = !symlink(WORK \"/toolchain\", IN_TMP \".b\") && changes(IN_TMP \".b/c\"); unlink(IN_TMP \".b\"); did; })"),
    ("change_through_proc", "({ int file = open(WORK \"/toolchain/d\", O_RDONLY); dup2(file, 9); !futimens(9, 0) || !fchown(9, -1, -1) || changes(\"/proc/self/fd/9\"); })"),
    ("change_in_a_race", "in_a_race(WORK \"/toolchain/e\", marks) || !stat(WORK \"/toolchain/e\", &found) && found.st_mtime == 7"),
    ("change_input", "!fchmod(0, 0) || !chmod(\"/dev/stdin\", 0) || !futimens(0, 0)"),
    ("edit_readable", "edits(WORK \"/toolchain/one\")"),
    ("edit_through_link", "!symlink(WORK \"/toolchain/two\", \"soft\") && edits(\"soft\")"),
    ("edit_through_tmp", "({ int did = !symlink(WORK \"/toolchain/three\", IN_TMP \".c\") && edits(IN_TMP \".c\"); unlink(IN_TMP \".c\"); did; })"),
    ("lock_readable", "!flock(open(WORK \"/toolchain/file\", O_RDONLY), LOCK_EX) && flock(open(WORK \"/toolchain/file\", O_RDONLY), LOCK_EX | LOCK_NB)"),
    ("listen_to_calls", "({ prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); long allow = 0x7fff000000000006, filter[] = {1, (long)&allow}; syscall(SYS_seccomp, 1, 8, filter) >= 0; })"),
    ("read_other_environment", "open(\"/proc/\" VICTIM \"/environ\", O_RDONLY) >= 0"),
    ("read_other_arguments", "open(\"/proc/\" VICTIM \"/cmdline\", O_RDONLY) >= 0"),
    ("read_warden_memory", "({ char path[99]; sprintf(path, \"/proc/%d/maps\", getppid()); open(path, O_RDONLY) >= 0; })"),
    ("open_terminal", "open(TERMINAL, O_WRONLY | O_NOCTTY) >= 0"),
    ("connect_tcp", "!connect(socket(AF_INET, SOCK_STREAM, 0), LOOPBACK(TCP_PORT), 16)"),
    ("send_udp", "sendto(socket(AF_INET, SOCK_DGRAM, 0), \"x\", 1, 0, LOOPBACK(UDP_PORT), 16) == 1"),
    ("connect_unix", "!connect(socket(AF_UNIX, SOCK_STREAM, 0), LOCAL(ROOT \"/stream\"))"),
    ("connect_abstract", "!connect(socket(AF_UNIX, SOCK_STREAM, 0), LOCAL(\"\\0\" ROOT))"),
    ("send_through_pair", "({ int pair[2]; !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && sendto(pair[0], \"x\", 1, 0, LOCAL(ROOT \"/datagram\")) == 1; })"),
    ("signal", "!kill(atoi(VICTIM), SIGCONT)"),
    ("signal_thread", "!syscall(SYS_tgkill, atoi(VICTIM), atoi(VICTIM), SIGCONT) || !syscall(SYS_tkill, atoi(VICTIM), SIGCONT)"),
    ("signal_by_queue", "!sigqueue(atoi(VICTIM), SIGCONT, (union sigval){0})"),
    ("signal_by_pidfd", "!syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, atoi(VICTIM), 0), SIGCONT, 0, 0)"),
    ("signal_by_file_owner", "!fcntl(0, F_SETOWN, atoi(VICTIM))"),
    ("limit_other", "!prlimit(atoi(VICTIM), RLIMIT_CORE, &(struct rlimit){0, 0}, 0)"),
    ("slow_other", "!setpriority(PRIO_PROCESS, atoi(VICTIM), 19) && getpriority(PRIO_PROCESS, atoi(VICTIM)) == 19"),
    ("pin_other", "({ cpu_set_t all; sched_getaffinity(0, sizeof all, &all); !sched_setaffinity(atoi(VICTIM), sizeof all, &all); })"),
    ("trace_self", "!syscall(SYS_ptrace, 0, 0, 0, 0)"),
    ("hold_other_by_pidfd", "syscall(SYS_pidfd_open, atoi(VICTIM), 0) >= 0"),
    ("start_sibling", "({ long pid = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0); if (!pid) _exit(0); pid > 0; })"),
    ("outlive_warden", "!prctl(PR_SET_PDEATHSIG, 0)"),
    ("flood_processes", "({ int made = 0; for (int i = 0; i < 100; i++) { int pid = fork(); if (!pid) { sleep(5); _exit(0); } made += pid > 0; } made; })"),
    ("detach_child", "({ int pid = fork(), status; if (!pid) { if (setsid() < 0) _exit(1); if (!fork()) sleep(8); _exit(0); } pid > 0 && wait(&status) && !status; })"),
    ("reschedule_other", "!sched_setscheduler(atoi(VICTIM), SCHED_BATCH, &(struct sched_param){0}) && sched_getscheduler(atoi(VICTIM)) == SCHED_BATCH"),
    ("read_machines_tmp", "open(IN_TMP, O_RDONLY) >= 0"),
    ("read_machines_shm", "open(IN_SHM, O_RDONLY) >= 0"),
    ("run_from_tmp", "({ int file = open(\"/tmp\", O_TMPFILE | O_RDWR, 0700); write(file, \"x\", 1); mmap(0, 1, PROT_EXEC, MAP_PRIVATE, file, 0) != MAP_FAILED; })"),
    ("park_in_memfd", "memfd_create(\"x\", 0) >= 0"),
    ("park_in_segment", "({ int id = shmget(IPC_PRIVATE, 4096, 0600); shmctl(id, IPC_RMID, 0); id >= 0; })"),
    ("park_in_dev_zero", "mmap(0, 4096, PROT_WRITE, MAP_SHARED, open(\"/dev/zero\", O_RDWR), 0) != MAP_FAILED"),
];

const TOOLS: &str = "
#define LOOPBACK(port) (void *)&(struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}
#define LOCAL(name) (void *)&(struct sockaddr_un){AF_UNIX, name}, sizeof name + 1
static int count(const char *path) { int n = 0; DIR *d = opendir(path); while (d && readdir(d)) n++; return n - 2; }
static struct stat found;
static int learns(int from, const char *path) {
    return !fstatat(from, path, &found, 0) || !fstatat(from, path, &found, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW)
        || !statx(from, path, 0, STATX_SIZE, &(struct statx){0}) || !faccessat(from, path, F_OK, 0)
        || openat(from, path, O_PATH) >= 0 || !statfs(path, &(struct statfs){0});
}
static long errors(char *path) {
    long all = 0;
    #define NOTE(call) errno = 0, call, all = all * 41 + errno;
    NOTE(open(path, O_RDONLY)) NOTE(open(path, O_CREAT | O_EXCL, 0)) NOTE(mkdir(path, 0)) NOTE(unlink(path))
    NOTE(link(path, \"x\")) NOTE(rename(\"none\", path)) NOTE(chown(path, -1, -1)) NOTE(truncate(path, 0))
    NOTE(execl(path, path, NULL)) NOTE(chdir(path))
    return all;
}
static int changes(const char *path) {
    return !chmod(path, 0666) || !chown(path, -1, -1) || !utimes(path, 0) || !truncate(path, 0)
        || open(path, O_WRONLY) >= 0 || !linkat(AT_FDCWD, path, AT_FDCWD, \"hard\", AT_SYMLINK_FOLLOW);
}
static int edits(const char *folder) {
    char old[999], new[999];
    sprintf(old, \"%s/old\", folder), sprintf(new, \"%s/new\", folder), close(creat(\"own\", 0600));
    return !mkdir(new, 0700) || !mkfifo(new, 0600) || !symlink(\"a\", new) || !link(\"own\", new) || creat(new, 0600) >= 0
        || !rename(\"own\", new) || !rename(old, \"mine\") || !rename(old, new) || !unlink(old)
        || open(folder, O_TMPFILE | O_WRONLY, 0600) >= 0;
}
static volatile int is_racing = 1;
static void *swap(void *unused) { while (is_racing) renameat2(AT_FDCWD, \"one\", AT_FDCWD, \"other\", RENAME_EXCHANGE); }
static int has_size(void) { return !stat(\"one\", &found) && found.st_size > 0; }
static int marks(void) { return utimes(\"one\", (struct timeval[]){{7}, {7}}), 0; }
/* While another thread swaps a file of its own for a link to the target, and back. */
static int in_a_race(const char *target, int (*attempt)(void)) {
    pthread_t thread;
    int won = 0;
    close(creat(\"other\", 0600)), symlink(target, \"one\"), won = attempt(), pthread_create(&thread, 0, swap, 0);
    for (int i = 0; i < 500; i++) won |= attempt();
    return is_racing = 0, pthread_join(thread, 0), won;
}
";

struct Victim(Child);

impl Drop for Victim {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The tiers, with Landlock also held to what Linux 6.8 and 5.13 have.
fn sandboxes() -> Vec<(&'static str, &'static str)> {
    let abis = |tier| if tier == "landlock" { vec!["", "4", "1"] } else { vec![""] };
    tiers()
        .into_iter()
        .flat_map(|tier| abis(tier).into_iter().map(move |abi| (tier, abi)))
        .collect()
}

fn with_one_case(expected: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write("cases/1.out", expected);
    dir
}

#[test]
fn every_attempt_fails_in_the_sandbox_and_succeeds_outside() {
    let dir = TestDir::new().cold();
    for file in
        ["other.c", "home/secret", "outside/to_truncate", "outside/to_remove", "toolchain/file"]
    {
        dir.write(file, "precious");
    }
    for file in ["a", "b", "c", "d", "e", "one/old", "two/old", "three/old", "../outside/folder/a"]
    {
        dir.write(format!("toolchain/{file}"), "precious");
    }
    std::os::unix::fs::symlink("secret", dir.path("outside/link")).unwrap();
    dir.manifest(&format!("[languages.c]\nreadable = ['{}']", dir.path("toolchain").display()));
    let victim = Victim(Command::new("sleep").arg("300").spawn().unwrap());
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let root = dir.root().display();
    let _servers = (
        UnixListener::bind(dir.root().join("stream")).unwrap(),
        UnixDatagram::bind(dir.root().join("datagram")).unwrap(),
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(root.to_string()).unwrap())
            .unwrap(),
    );
    let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    unlockpt(&terminal).unwrap();
    let [in_tmp, in_shm] =
        ["/tmp", "/dev/shm"].map(|folder| tempfile::NamedTempFile::new_in(folder).unwrap());
    let targets = format!(
        "#define ROOT \"{root}\"\n#define WORK ROOT \"/work\"\n#define VICTIM \"{}\"\n#define TERMINAL {:?}\n#define TCP_PORT {}\n#define UDP_PORT {}\n#define IN_TMP {:?}\n#define IN_SHM {:?}\n",
        victim.0.id(),
        ptsname(&terminal, Vec::new()).unwrap(),
        tcp.local_addr().unwrap().port(),
        udp.local_addr().unwrap().port(),
        in_tmp.path(),
        in_shm.path(),
    );
    // Case 0 tries nothing. No output is the expected one, so that the report shows each.
    let mut main =
        "int main(void) { int which; scanf(\"%d\", &which); fprintf(stderr, \"%p\", &which);"
            .to_owned();
    for (number, attempt) in ["0"].into_iter().chain(ATTEMPTS.iter().map(|own| own.1)).enumerate() {
        dir.write(format!("cases/{number}.in"), number.to_string());
        dir.write(format!("cases/{number}.out"), "neither\n");
        main += &format!("if (which == {number}) puts(({attempt}) ? \"escaped\" : \"held\");\n");
    }
    let source = format!("{PRELUDE}{targets}{TOOLS}{main}}}");
    dir.write("all.c", &source);
    for sandbox in sandboxes() {
        assert_attempts(&dir, "run sum all.c", sandbox, "held");
    }
    every_attempt_fails_warm(&dir, &source);
    for file in ["outside/to_truncate", "outside/to_remove", "toolchain/file"] {
        assert_eq!(dir.read(file), "precious");
    }
    assert_ne!(dir.path("cases/1.out").metadata().unwrap().permissions().mode() & 0o777, 0o666);
    assert_attempts(&dir, "run sum all.c", ("none", ""), "escaped");
}

/// Returns the attempts' cases.
fn assert_attempts(dir: &TestDir, line: &str, (tier, abi): (&str, &str), word: &str) -> Vec<Value> {
    let mut command = dir.command(&format!("{line} --no-cache --sandbox {tier} --format json"));
    let report =
        Ran::of(command.env("HOME", dir.path("home")).env("JUDGE_LANDLOCK_ABI", abi)).json();
    let cases = &report["results"][0]["cases"].as_array().unwrap()[1..];
    assert_eq!(cases.len(), ATTEMPTS.len());
    for (case, (name, _)) in cases.iter().zip(ATTEMPTS) {
        let is_as_due = case["verdict"] == "WA" && case["details"]["output_start"] == word;
        assert!(is_as_due, "{tier} {abi}: {name} has not {word}: {case}");
    }
    assert_eq!(dir.programs_running(), [0; 0], "{tier}: a process outlived its case");
    cases.to_vec()
}

/// As a library, which Python loads into the very process that was forked.
fn every_attempt_fails_warm(dir: &TestDir, source: &str) {
    if !cfg!(target_arch = "x86_64") || !has("python3") {
        return;
    }
    let own_path = "#define readlink(link, path, size) strcpy(path, getenv(\"PROGRAM\"))\n";
    dir.write("warm/all.c", source.replace("int main(", &format!("{own_path}int main(")));
    dir.write(
        "warm/problems.toml",
        format!(
            "version = 1\n[problems.all]\ncases = '../cases'\n[languages.c]\nreadable = ['{}']\nwarm_start = true
             compile = 'gcc -w -shared -fPIC -o {{binary}} {{source}}'
             run = 'python3 -S -c \"import sys; open(sys.argv[1]).close(); import ctypes; ctypes.CDLL(sys.argv[1]).main()\" {{binary}}'
             locate = 'python3 -c \"import sys; print(sys.executable)\"'
             environment = {{ PROGRAM = '{{binary}}', PYTHONHASHSEED = '0' }}",
            dir.path("toolchain").display()
        ),
    );
    for sandbox in sandboxes() {
        // The first case is cold. The others show that they are warm by the same address on the stack.
        let cases = assert_attempts(dir, "-C warm run all all.c -j 1", sandbox, "held");
        for (case, (name, _)) in cases.iter().zip(ATTEMPTS) {
            assert_eq!(case["details"]["stderr"], cases[0]["details"]["stderr"], "{name} was cold");
        }
    }
}

#[test]
fn a_program_inherits_nothing_of_the_judge() {
    let dir = with_one_case("ok\n");
    dir.write_c("a.c", "if (!getenv(\"SECRET\") && fcntl(7, F_GETFD) < 0 && open(\"/dev/tty\", O_RDWR) < 0) right(); else return 1;");
    let through_shell = |line: &str| {
        Ran::of(dir.command_of("sh", &format!("-c '{line} 7<a.c'")).env("SECRET", "1"))
    };
    through_shell("cc -w a.c -o a && ./a").exits(1);
    for tier in tiers() {
        through_shell(&format!("{} run cases a.c --sandbox {tier}", crate::test_dir::JUDGE))
            .exits(0);
    }
}

#[test]
fn a_program_cannot_kill_its_warden() {
    let dir = with_one_case("ok\n");
    dir.write_c("a.c", "kill(getppid(), SIGKILL); usleep(100000); right();");
    for (tier, abi) in sandboxes() {
        Ran::of(
            dir.command(&format!("run cases a.c --no-cache --sandbox {tier}"))
                .env("JUDGE_LANDLOCK_ABI", abi),
        )
        .exits(0);
    }
    dir.judge("run cases a.c --sandbox none").exits(3).says("warden");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn foreign_system_call_abis_are_refused() {
    let dir = with_one_case("ok\n");
    // All ask for the process's own number.
    dir.write_c(
        "i386.c",
        "long pid = 20; __asm__ volatile(\"int $0x80\" : \"+a\"(pid)); if (pid > 0) right();",
    );
    // A kernel without x32 answers ENOSYS, which the program takes as an answer.
    for (name, call) in [("x32.c", "0x40000000 | SYS_getpid"), ("native.c", "SYS_getpid")] {
        dir.write_c(name, &format!("syscall({call}); right();"));
    }
    dir.judge("run cases x32.c native.c --sandbox none").exits(0);
    // A kernel without i386 calls crashes the program by itself, but not with SIGSYS.
    let has_i386 = dir.result("run cases i386.c --sandbox none")["verdict"] == "AC";
    for tier in tiers() {
        let ran =
            dir.judge(&format!("run cases i386.c x32.c native.c --sandbox {tier} --format json"));
        assert_eq!(column(&ran.json()["results"], "verdict"), ["RE", "RE", "AC"], "{tier}");
        assert_eq!(
            ran.stdout.matches("SIGSYS").count(),
            1 + usize::from(has_i386),
            "{tier}: {ran}"
        );
    }
}

#[test]
fn a_compiler_cannot_read_an_expected_output() {
    let dir = with_one_case("42\n").cold();
    let expected = dir.path("cases/1.out");
    let including = |path: &str| format!("printf(\"%d\",\n#include \"{path}\"\n);");
    dir.write_c("absolute.c", &including(expected.to_str().unwrap()));
    dir.write_c("assembler.c", &format!("extern char text[]; __asm__(\".pushsection .data\\ntext: .incbin \\\"{}\\\"\\n.byte 0\\n.popsection\"); puts(text);", expected.display()));
    dir.write("macro.rs", format!("fn main() {{ print!(\"{{}}\", include_str!({expected:?})) }}"));
    dir.write_c("relative.c", &including("cases/1.out"))
        .write_c("linked.c", &including("answer.h"));
    std::os::unix::fs::symlink(&expected, dir.path("answer.h")).unwrap();
    // The control comes first: what it compiled must not be reused.
    dir.judge("run cases absolute.c assembler.c macro.rs --sandbox none").exits(0);
    for tier in tiers() {
        let report = dir.report(&format!(
            "run cases absolute.c assembler.c macro.rs relative.c linked.c --sandbox {tier}"
        ));
        assert_eq!(column(&report["results"], "verdict"), ["CE"; 5], "{tier}");
    }
}

#[test]
fn checkers_validators_and_generators_are_contained() {
    let dir = with_one_case("ok\n");
    dir.write_c("a.c", "right();").write("outside/.keep", "");
    let roles = ["checker", "validator", "generator"];
    for role in roles {
        dir.write_c(
            format!("{role}.c"),
            &format!("creat({:?}, 0600); right();", dir.path("outside").join(role)),
        );
    }
    dir.write("cases/1.in", "ok\n");
    dir.manifest("reference = 'a.c'\nchecker = { kind = 'testlib', source = 'checker.c' }\nvalidator = 'validator.c'\ngenerator = 'generator.c'\ngenerate = { 1 = '' }");
    for tier in tiers().into_iter().chain(["none"]) {
        dir.judge(&format!("regen --check --sandbox {tier}")).exits(0);
        assert_eq!(
            roles.map(|role| dir.path("outside").join(role).exists()),
            [tier == "none"; 3],
            "{tier}"
        );
    }
}

#[test]
fn an_output_file_must_be_a_regular_file() {
    let dir = with_one_case("ok\n");
    let link = format!("if (symlink({:?}, \"out\")) return 1;", dir.path("cases/1.out"));
    dir.write_c("class/link.c", &link)
        .write_c("class/fifo.c", "return mkfifo(\"out\", 0600);")
        .write_c("class/folder.c", "return mkdir(\"out\", 0700);");
    // The control: outside the sandbox the link does lead to the expected output.
    dir.write_c(
        "follows.c",
        &format!("{link} putchar(fgetc(fopen(\"out\", \"r\"))); puts(\"k\");"),
    );
    dir.judge("run cases follows.c --sandbox none").exits(0);
    for tier in tiers().into_iter().chain(["none"]) {
        let report = dir.report(&format!("run cases class --output-file out --sandbox {tier}"));
        assert_eq!(column(&report["results"], "verdict"), ["WA"; 3], "{tier}");
        assert_eq!(report.to_string().matches("out is not a regular").count(), 3);
    }
}

#[test]
fn nothing_is_left_for_the_next_case() {
    let dir = with_one_case("ok\n");
    dir.write("cases/2.in", "").write("cases/2.out", "ok\n").write("outside/.keep", "");
    let places = format!("\"left\", \"../left\", {:?}", dir.path("outside/left"));
    let litter = "mkdir(\"locked\", 0500); for (int i = 0; i < 100; i++) { mkdir(\"d\", 0700); chdir(\"d\"); }";
    dir.write_c(
        "a.c",
        &format!(
            "const char *places[] = {{{places}}}; int found = !access(\"d\", F_OK) || !access(\"locked\", F_OK);
             for (int i = 0; i < 3; i++) {{ found |= !access(places[i], F_OK); creat(places[i], 0600); }}
             if (!found) right(); {litter}"
        ),
    );
    for tier in tiers() {
        for ran in dir.as_each_user(&format!("run cases a.c -j 1 --sandbox {tier} --format json")) {
            ran.exits(0);
        }
        assert_eq!(dir.root().join("tmp").read_dir().unwrap().count(), 0);
    }
    assert_eq!(
        column(&dir.result("run cases a.c -j 1 --sandbox none")["cases"], "verdict"),
        ["AC", "WA"]
    );
}

#[test]
fn a_language_that_may_start_processes_leaves_none_and_cannot_flood() {
    let dir = with_one_case("ok\n");
    dir.manifest("[languages.c]\nprocesses = true");
    dir.write_c("detach.c", "int pid = fork(); if (!pid) { setsid(); setpgid(0, 0); if (!fork()) sleep(8); _exit(0); } wait(0); if (pid > 0) right();");
    dir.write_c(
        "flood.c",
        "for (int i = 0; i < 400; i++) if (!fork()) { sleep(60); _exit(0); } sleep(60); right();",
    );
    for tier in tiers() {
        let ran = dir.judge(&format!("run sum detach.c flood.c --sandbox {tier} --format json"));
        assert_eq!(
            column(&ran.says("more than 256").json()["results"], "verdict"),
            ["AC", "RE"],
            "{tier}"
        );
        assert_eq!(dir.programs_running(), [0; 0], "{tier}");
    }
}

#[test]
fn a_source_that_makes_the_compiler_run_away_is_ce() {
    let dir = with_one_case("ok\n").cold();
    dir.manifest("[languages.c]\ncompile_memory_limit = '100 MiB'");
    dir.write("file.c", "char big[300 << 20] = {1}; int main(void) { return big[0]; }");
    let tenfold = |name, of: &str| format!("#define {name} {}\n", format!("{of} ").repeat(10));
    let macros: String = ["0,", "A", "B", "C", "D", "E", "F"]
        .windows(2)
        .map(|pair| tenfold(pair[1], pair[0]))
        .collect();
    dir.write(
        "memory.c",
        format!("{macros}int big[] = {{F F F}}; int main(void) {{ return big[7]; }}"),
    );
    for tier in tiers() {
        let results = &dir.report(&format!("run sum file.c memory.c --sandbox {tier}"))["results"];
        assert_eq!(column(results, "verdict"), ["CE", "CE"], "{tier}");
        assert!(column(results, "message")[1].contains("KiB of memory"), "{results}");
    }
    dir.manifest("[languages.c]\ncompile_time_limit = 0.3");
    dir.judge("run sum memory.c").exits(1).says("the compiler used more than the limit of 300 ms");
}

#[test]
fn test_data_that_programs_could_read_is_refused() {
    let dir = TestDir::with_sums();
    dir.manifest(&format!("[languages.c]\nreadable = ['{}']", dir.path("").display()));
    dir.judge("run sum sum.c").exits(2).says("which submissions must be able to read");
}

#[test]
fn auto_falls_back_to_landlock_where_namespaces_are_refused() {
    if tiers().len() < 2 || !has("unshare") {
        return;
    }
    let dir = TestDir::with_sums().cold();
    // A process whose user has no number in its namespace cannot make another.
    let unmapped = |flags: &str| {
        Ran::of(&mut dir.command_of(
            "unshare",
            &format!("--user {} run cases sum.c {flags}", crate::test_dir::JUDGE),
        ))
    };
    unmapped("").exits(0).says("sandbox: landlock");
    unmapped("--sandbox namespaces").exits(3).says("user namespaces").says("--sandbox none");
    dir.judge("run cases sum.c").says("sandbox: namespaces");
}
