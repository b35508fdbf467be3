use super::*;

const GEN: &str = "# a comment
#ST: 0
#COPY: testo/first.txt
#ST: 30
#STNAME: small
3 4 # and another
#ST: 70
#STNAME: large
#STDEP: small
30 4
";

const VALIDATOR: &str = "import sys
from limits import MOST
assert int(open(sys.argv[1]).read().split()[0]) <= MOST[int(sys.argv[2])]
";

pub fn task() -> Files {
    let small = format!("# @check-accepted: sm*\n# @check-wrong-answer: large\n{SMALL}");
    files([
        ("task.yaml", "name: sum\ntime_limit: 3\nmemory_limit: 128\ninfile: ''\noutfile:\n"),
        ("gen/GEN", GEN),
        ("gen/generatore.py", ECHO_ARGUMENTS),
        ("gen/valida.py", VALIDATOR),
        ("gen/limits.py", "MOST = {1: 1, 2: 9, 3: 99}"),
        ("testo/first.txt", "1 2\n"),
        ("sol/soluzione.py", SUM),
        ("sol/small.py", &small),
    ])
}

#[test]
fn a_task_is_built_from_gen_and_held_to_its_checks() {
    let dir = holding(&task());
    assert_eq!(scores(&dir, "check p"), [100.0, 30.0]);
    assert_eq!(file_count(&dir), task().len());
    // A subtask holds the tests of the one that it depends on.
    dir.write("large.py", SMALL.replace("a < 10", "a != 3"));
    assert_eq!(dir.result("run p.zip large.py")["score"], 0.0);
    dir.write("p/sol/small.py", format!("# @check-accepted: large\n{SMALL}"));
    dir.judge("check p").exits(1).says("group large");
}

#[test]
fn cases_gen_names_its_generators() {
    let dir = holding(&task());
    let script = ": GEN default gen/generatore.py\n: SUBTASK 25 small\n3 4\n: SUBTASK 75 large\n: RUN default 30 '4'\n";
    dir.write("p/gen/cases.gen", script);
    assert_eq!(scores(&dir, "check p"), [100.0, 25.0]);
}

#[test]
fn generators_and_solutions_may_be_shell_scripts() {
    let dir = holding(&task());
    for name in ["gen/generatore.py", "sol/soluzione.py"] {
        std::fs::remove_file(dir.path(format!("p/{name}"))).unwrap();
    }
    dir.write("p/gen/generatore.sh", "#!/bin/sh\necho \"$@\"\n");
    dir.write("p/sol/soluzione.sh", "#!/bin/bash\necho $(($(tr ' ' +)))\n");
    assert_eq!(scores(&dir, "check p"), [100.0, 30.0]);
}

#[test]
fn a_built_task_uses_files_and_compares_lines_of_tokens() {
    let dir = holding(&files([
        ("task.yaml", "timeout: 3\nmemlimit: 128\n"),
        ("input/input0.txt", " 1  2 \r\n3\n\n"),
        ("input/input1.txt", "1\n2 3\n"),
        ("input/input2.txt", "1 2\n\n3\n"),
        ("input/input3.txt", "1 2\n3"),
        ("output/output0.txt", "1 2\n3\n"),
        ("output/output1.txt", "1 2\n3\n"),
        ("output/output2.txt", "1 2\n3\n"),
        ("output/output3.txt", "1 2\n3\n"),
    ]));
    dir.write("copy.py", "import shutil\nshutil.copyfile('input.txt', 'output.txt')");
    assert_eq!(verdicts(&dir, "run p copy.py"), ["AC", "WA", "WA", "AC"]);
    std::fs::remove_file(dir.path("p/input/input1.txt")).unwrap();
    dir.judge("run p copy.py").exits(2).says("no file p/input/input1.txt");
}

#[test]
fn refuses_a_task_that_is_broken_or_would_be_misjudged() {
    refuses(
        &task(),
        &[
            ("task.yaml", "time_limit: 3\n", "", "p/task.yaml has no `time_limit`"),
            ("task.yaml", "128", "[", "p/task.yaml:"),
            ("task.yaml", "name: sum", "score_type: GroupMul", "`GroupMul` is not supported"),
            ("gen/GEN", "#ST: 30", "#ST: many", "p/gen/GEN:4"),
            ("gen/GEN", "testo/first.txt", "testo/none.txt", "no file p/testo/none.txt"),
            ("gen/GEN", "testo/first.txt", "../sum.py", "leads out of the package"),
            ("gen/GEN", "#STDEP: small", "#STDEP: tiny", "`tiny`"),
            ("gen/GEN", "3 4", "13 4", "not a valid input"),
        ],
    );
}
