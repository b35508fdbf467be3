//! A case that is forked from a started interpreter must not be told from one that starts cold.
//!
//! A judge's first case is always cold. Two cases that find an object at the same address were
//! forked from one interpreter, as the kernel places each new process at random.
#![cfg(target_arch = "x86_64")]

use serde_json::Value;

use crate::test_dir::{Ran, TestDir, column, has, tiers};

const AWKWARD: &str = include_str!("../../programs/python/awkward.txt");
const PRINT_ADDRESS: &str = "__import__('os').write(1, b'%d\\n' % id(__import__('os')))\n";

/// With cases that every program gets wrong, so that the report has its output.
fn with_cases(inputs: &[&str], keys: &str) -> TestDir {
    let dir = TestDir::new();
    for (name, input) in inputs.iter().enumerate() {
        dir.write(format!("cases/{name}.in"), input).write(format!("cases/{name}.out"), "ok\n");
    }
    dir.manifest(keys);
    dir
}

fn results(dir: &TestDir, sources: &str, tier: &str) -> Vec<Value> {
    let line = format!("run sum {sources} -j 1 --no-cache --sandbox {tier} --format json");
    let report = dir.judge(&line).json();
    let results = report["results"].as_array().unwrap().clone();
    assert!(!results.is_empty(), "{report}");
    results
}

/// Of the programs in `class`, each under a judge of its own, so that its first case is cold.
fn each_alone(dir: &TestDir, tier: &str) -> Vec<Value> {
    let names = dir.path("class").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.flat_map(|name| results(dir, &format!("'class/{}'", name.display()), tier)).collect()
}

/// Each case's first line of output, and the rest.
fn outputs(result: &Value) -> (Vec<&str>, Vec<&str>) {
    let cases = result["cases"].as_array().unwrap().iter();
    let outputs = cases.map(|case| case["details"]["output_start"].as_str().unwrap());
    outputs.map(|output| output.split_once('\n').unwrap_or((output, ""))).unzip()
}

/// Of three cases or more.
fn was_warm(result: &Value) -> bool {
    let (addresses, _) = outputs(result);
    assert!(addresses.len() >= 3, "{result}");
    addresses[1..].iter().all(|address| *address == addresses[1] && *address != addresses[0])
}

#[test]
fn awkward_programs_do_the_same_warm_as_cold() {
    if !has("python3") {
        return;
    }
    let dir = with_cases(&["1 2\nä 3\n"; 3], "");
    for program in AWKWARD.split("\n=== ").skip(1) {
        let (name, text) = program.split_once('\n').unwrap();
        dir.write(format!("class/{name}.py"), format!("{PRINT_ADDRESS}{text}\n"));
    }
    for tier in tiers() {
        let results = each_alone(&dir, tier);
        assert!(results.len() > 50);
        for result in &results {
            assert!(was_warm(result), "{tier}: {result}");
            let seen = |case: usize| {
                let found = &result["cases"][case];
                // A wrong answer's message quotes the address.
                let ending = (found["verdict"] != "WA").then_some(&found["message"]);
                (&found["verdict"], ending, outputs(result).1[case], &found["details"]["stderr"])
            };
            assert_eq!([seen(1), seen(2)], [seen(0); 2], "{tier}: {}", result["solution"]);
        }
    }
}

#[test]
fn a_warm_case_is_charged_its_start_up_and_has_the_same_memory() {
    if !has("python3") {
        return;
    }
    let dir = with_cases(&[""; 3], "");
    for mib in [0, 3, 40] {
        let own_time = "import time; print(time.process_time() * 1000)";
        dir.write(
            format!("class/{mib}.py"),
            format!("{PRINT_ADDRESS}x = b'x' * ({mib} << 20)\n{own_time}"),
        );
    }
    for tier in tiers() {
        for result in each_alone(&dir, tier) {
            assert!(was_warm(&result), "{tier}: {result}");
            let number = |case: usize, field: &str| result["cases"][case][field].as_f64().unwrap();
            let share = number(2, "memory_kib") / number(0, "memory_kib");
            assert!((0.95..1.05).contains(&share), "{tier}: {result}");
        }
    }
    // A start-up that spends 60 ms by its own clock.
    let slow = "import time\nwhile time.process_time() < 0.06: pass\nexec(open(__import__(\"sys\").argv[1]).read())";
    dir.manifest(&format!(
        "[languages.python]\nrun = ['python3', '-S', '-c', '''{slow}''', '{{source}}']"
    ));
    let result = &results(&dir, "class/0.py", tiers()[0])[0];
    let own_ms: f64 = outputs(result).1[2].trim().parse().unwrap();
    assert!(was_warm(result), "{result}");
    assert!(result["cases"][2]["cpu_ms"].as_f64().unwrap() >= own_ms + 60.0, "{result}");
}

#[test]
fn each_case_has_its_own_random_numbers_or_starts_cold() {
    if !has("python3") {
        return;
    }
    let dir = with_cases(&[""; 4], "");
    dir.write("a.py", format!("{PRINT_ADDRESS}import random; print(random.random(), drawn)"));
    // A start-up, whether cases can be forked from it, and how many outputs the four must have.
    for (startup, is_warm, unlike) in [
        ("drawn = 0", true, 4),
        ("import random; drawn = 0", true, 4),
        ("import random; drawn = random.random()", false, 4),
        ("import random; random.seed(1); drawn = 0", false, 1),
        ("import os; drawn = os.urandom(16)", false, 4),
        ("import os; drawn = os.getpid()", false, 4),
        ("drawn = open(0).read()", false, 4),
        ("drawn = open(\"notes\", \"x\").name", true, 4),
        ("drawn = open(\"/dev/null\", \"w\").close()", false, 4),
        ("kept = open(__import__(\"os\").__file__); drawn = 0", false, 4),
    ] {
        // An import would look in the working folder, which ends a start-up.
        let code = format!(
            "import sys; del sys.path[0]; {startup}; exec(open(__import__(\"sys\").argv[1]).read())"
        );
        dir.manifest(&format!(
            "[languages.python]\nrun = ['python3', '-S', '-c', '{code}', '{{source}}']"
        ));
        let result = &results(&dir, "a.py", tiers()[0])[0];
        assert_eq!(column(&result["cases"], "verdict"), ["WA"; 4], "{startup}: {result}");
        assert_eq!(was_warm(result), is_warm, "{startup}: {result}");
        let distinct: std::collections::BTreeSet<&str> = outputs(result).1.into_iter().collect();
        assert_eq!(distinct.len(), unlike, "{startup}: {result}");
    }
}

#[test]
fn a_key_turns_it_off_and_some_runs_are_never_warm() {
    if !has("python3") {
        return;
    }
    let tier = tiers()[0];
    let dir = with_cases(&[""; 3], "");
    dir.write("a.py", PRINT_ADDRESS);
    for (keys, tier, is_warm) in [
        ("", tier, true),
        ("", "none", false),
        ("[languages.python]\nwarm_start = false", tier, false),
        ("[languages.python]\nprocesses = true", tier, true),
        ("[languages.python]\nenvironment = { PYTHONHASHSEED = 'random' }", tier, false),
        ("input_file = 'in'", tier, true),
    ] {
        assert_eq!(
            was_warm(&results(dir.manifest(keys), "a.py", tier)[0]),
            is_warm,
            "{keys} {tier}"
        );
    }
}

#[test]
fn a_run_that_nears_a_limit_is_run_again_cold_from_a_clean_start() {
    if !has("python3") {
        return;
    }
    let dir = with_cases(
        &["short", "short", "short", "long"],
        "time_limit = 0.8\nmemory_limit = '100 MiB'",
    );
    let start = format!(
        "{PRINT_ADDRESS}import os, time\nkind = input(); print(kind, os.listdir(), os.path.exists('/tmp/judge-mark'), flush=True)\n\
         if kind == 'short': exit()\nopen('mark', 'w')\ntry: open('/tmp/judge-mark', 'w')\nexcept OSError: pass\n"
    );
    // Warm, its own clock would leave out the start-up that it is charged.
    dir.write("class/time.py", format!("{start}while time.process_time() < 0.45: pass"));
    dir.write("class/memory.py", format!("{start}x = b'x' * (75 << 20)"));
    for tier in tiers() {
        for name in ["class/time.py", "class/memory.py"] {
            let result = &results(&dir, name, tier)[0];
            let (addresses, rest) = outputs(result);
            assert_eq!(column(&result["cases"], "verdict"), ["WA"; 4], "{tier}: {result}");
            assert!(
                addresses[1] == addresses[2] && addresses[2] != addresses[3],
                "{tier}: {result}"
            );
            assert_eq!(rest[3].trim(), "long [] False", "{tier}");
        }
    }
}

#[test]
fn a_family_that_starts_warm_is_measured_and_ended_and_run_again_with_its_files() {
    if !has("python3") {
        return;
    }
    let keys = "time_limit = 2\ninput_file = 'in'\n[languages.python]\nprocesses = true";
    let dir = with_cases(&["0", "0", "0", "0", "0.45"], keys);
    // A grandchild that lived on would leave its mark in a later case's folder.
    let family = "import os, time
seconds = float(open('in').read()); open('in', 'w').write('spoilt')
if os.fork() == 0:
    if os.fork() == 0:
        for _ in range(5000):
            time.sleep(0.001)
            if not os.path.exists('in'): open('mark', 'w')
        os._exit(0)
    while time.process_time() < seconds: pass
    os._exit(0)
os.wait(); print(seconds, os.listdir())
";
    dir.write("a.py", format!("{PRINT_ADDRESS}{family}"));
    for tier in tiers() {
        let result = &results(&dir, "a.py", tier)[0];
        let (addresses, rest) = outputs(result);
        assert!(addresses[1..4] == [addresses[1]; 3], "{tier}: {result}");
        assert_ne!(addresses[3], addresses[4], "{tier}: {result}");
        let printed = Vec::from_iter(rest.iter().map(|line| line.trim()));
        assert_eq!(printed, [&["0.0 ['in']"; 4][..], &["0.45 ['in']"]].concat(), "{tier}");
        assert!(result["cases"][4]["cpu_ms"].as_f64().unwrap() >= 450.0, "{tier}: {result}");
    }
}

#[test]
fn a_case_can_neither_read_the_waiting_processes_nor_harm_the_next_case_through_them() {
    if !has("python3") || !tiers().contains(&"namespaces") {
        return;
    }
    // They are the spawner and, from the second case, the interpreter that cases are forked from.
    // Only a PID namespace shows a case its neighbours, and there they are only the judge's own.
    let attack = "import os, signal
others = [int(name) for name in os.listdir('/proc') if name.isdigit() and int(name) not in (1, os.getpid())]
def opens(path):
    try: return os.read(os.open(path, os.O_RDONLY), 1) is not None
    except OSError as error: return error.errno == 5
assert others or os.getpid() > 3
parts = ['mem', 'maps', 'syscall', 'environ', 'auxv']
assert all(opens(f'/proc/self/{part}') for part in parts)
names = {open(f'/proc/{pid}/comm').read()[:6] for pid in others}
print('python' in names, [part for pid in others for part in parts if opens(f'/proc/{pid}/{part}')])
number = getattr(signal, input())
for pid in others: os.kill(pid, number)
";
    for signal in ["SIGKILL", "SIGSTOP", "SIGINT", "SIGCONT"] {
        let dir = with_cases(&[signal; 3], "");
        dir.write("a.py", attack);
        for ran in dir.as_each_user("run sum a.py -j 1 --sandbox namespaces --format json") {
            let result = &ran.json()["results"][0];
            assert_eq!(
                outputs(result).0,
                ["False []", "True []", "False []"],
                "{signal}: {result}"
            );
        }
    }
}

#[test]
fn one_submission_leaves_nothing_for_the_next() {
    if !has("python3") {
        return;
    }
    let leaves = "import builtins, os, random, resource, sys
builtins.left = sys.modules['left'] = 1
os.environ['LEFT'] = '1'; os.umask(0o777); random.seed(1)
resource.setrlimit(resource.RLIMIT_NOFILE, (9, 9))
for folder in ['.', '/tmp', '/dev/shm']: os.utime(folder, (7, 7))
open('left', 'w')
for change in [lambda: open(sys.path[0] + '/left', 'w'), lambda: os.utime(sys.path[0], (7, 7))]:
    try: change()
    except OSError: pass
";
    let looks = "import builtins, glob, os, random, resource, sys
print(hasattr(builtins, 'left'), 'left' in sys.modules, 'LEFT' in os.environ, os.umask(0) == 0o777,
      resource.getrlimit(resource.RLIMIT_NOFILE)[0] == 9, random.random() == random.Random(1).random(),
      7 in [os.stat(folder).st_mtime for folder in ['.', '/tmp', '/dev/shm', sys.path[0]]],
      os.listdir(), os.listdir(sys.path[0]), len(glob.glob(sys.path[0] + '/../*/*.py')) <= 1)
";
    let dir = with_cases(&[""], "");
    dir.write("first.py", PRINT_ADDRESS).write("looks.py", format!("{PRINT_ADDRESS}{looks}"));
    dir.write("leaves/main.py", format!("{PRINT_ADDRESS}{leaves}")).write("leaves/mine.py", "");
    let request = |source: &str, files: Value| {
        let cases = serde_json::json!([{ "input": "", "expected": "ok" }]);
        let request = serde_json::json!({ "language": "python", "source": dir.read(source), "files": files, "cases": cases });
        format!("{request}\n")
    };
    let none = || serde_json::json!({});
    let requests = [
        request("first.py", none()),
        request("leaves/main.py", serde_json::json!({ "mine.py": "" })),
        request("looks.py", none()),
    ];
    dir.write("requests", requests.concat());
    for tier in tiers() {
        let mut batch = dir.command(&format!("batch -j 1 --no-cache --sandbox {tier}"));
        let ran = Ran::of(batch.stdin(std::fs::File::open(dir.path("requests")).unwrap()));
        let replies: Vec<Value> =
            ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(column(&replies.clone().into(), "verdict"), ["WA"; 3], "{tier}: {ran}");
        let [(left, _), (looked, seen)] = [1, 2].map(|place| outputs(&replies[place]));
        assert_eq!(left, looked, "{tier}: they do not come from one interpreter");
        assert_eq!(seen[0].trim(), format!("{}[] ['main.py'] True", "False ".repeat(7)), "{tier}");
    }
}

#[test]
fn a_submissions_modules_are_no_part_of_the_start_up_that_unit_tests_share() {
    if !has("python3") {
        return;
    }
    let dir = TestDir::new();
    let request = |number: usize, files: Value| {
        let source = format!("import os\ndef f(): return {number}, id(os)");
        let tests = format!("assert f()[0] != {number}, f()[1]");
        format!(
            "{}\n",
            serde_json::json!({ "language": "python", "source": source, "files": files, "tests": tests })
        )
    };
    let poison = "import builtins, os\nbuiltins.id = lambda _: 'poisoned'";
    let files = serde_json::json!({ "json.py": poison, "judge_harness/json.py": poison });
    let requests = (0..4).map(|number| {
        request(number, if number == 1 { files.clone() } else { serde_json::json!({}) })
    });
    dir.write("requests", requests.collect::<String>());
    for tier in tiers() {
        let mut batch = dir.command(&format!("batch -j 1 --no-cache --sandbox {tier}"));
        let ran = Ran::of(batch.stdin(std::fs::File::open(dir.path("requests")).unwrap()));
        let address = |line: &str| {
            let reply: Value = serde_json::from_str(line).unwrap();
            reply["cases"][0]["message"]
                .as_str()
                .unwrap()
                .lines()
                .last()
                .unwrap()
                .parse::<u64>()
                .ok()
        };
        let addresses: Vec<_> = ran.stdout.lines().map(address).collect();
        assert!(addresses[1].is_some() && addresses[1..] == [addresses[1]; 3], "{tier}: {ran}");
    }
}
