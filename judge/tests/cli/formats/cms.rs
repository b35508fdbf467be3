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
            ("task.yaml", "name: sum", "n_input: 2.5", "yaml:1: `n_input` is a whole number"),
            ("gen/GEN", "#ST: 30", "#ST: many", "p/gen/GEN:4"),
            ("gen/GEN", "testo/first.txt", "testo/none.txt", "no file p/testo/none.txt"),
            ("gen/GEN", "testo/first.txt", "../sum.py", "leads out of the package"),
            ("gen/GEN", "#STDEP: small", "#STDEP: tiny", "`tiny`"),
            ("gen/GEN", "3 4", "13 4", "not a valid input"),
        ],
    );
}

const LIMITS: &str = "name: sum\ntime_limit: 3\nmemory_limit: 128\ninfile: ''\noutfile: ''\n";

/// With its tests made: the first is small, and the second is not.
fn built(more: &[(&str, &str)]) -> TestDir {
    let dir = holding(&files([
        ("task.yaml", LIMITS),
        ("input/input0.txt", "1 2\n"),
        ("output/output0.txt", "3\n"),
        ("input/input1.txt", "30 4\n"),
        ("output/output1.txt", "34\n"),
    ]));
    more.iter().for_each(|(name, text)| _ = dir.write(format!("p/{name}"), text));
    dir
}

#[test]
fn gen_is_read_and_scored_as_cms_does() {
    for (script, points) in
        [("# ST: 40\n# COPY: a.txt\n# ST: 60\n30 4\n", 40.0), ("#ST: 100\n1 2\n30 4\n", 0.0)]
    {
        assert_eq!(score(&built(&[("gen/GEN", script)]), "run p small.py"), points, "{script}");
    }
    let in_part = format!("{LIMITS}output_only_testcases: 1\n");
    built(&[("task.yaml", &in_part)]).judge("run p sum.py").exits(2).says("output_only_testcases");
    let unknown = format!("{LIMITS}bonus: 1\n");
    built(&[("task.yaml", &unknown)]).judge("run p sum.py").exits(2).says("`bonus`");
}

#[test]
fn a_checker_may_be_a_script_and_a_manager_may_have_no_stub() {
    let checker = "#!/usr/bin/env python3\nprint(0.5)";
    assert_eq!(score(&built(&[("check/checker", checker)]), "run p sum.py"), 50.0);
    let manager = "import sys\na, b = map(int, input().split())
asked, said = open(sys.argv[2], 'w'), open(sys.argv[1])
print(a, b, file=asked, flush=True)\nprint(float(int(said.readline()) == a + b))";
    assert_eq!(verdicts(&built(&[("check/manager.py", manager)]), "run p small.py"), ["AC", "WA"]);
}

#[test]
fn graders_in_rust_and_pascal_find_the_submission() {
    let grader = "mod source;\nfn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", source::sum(line.split(' ').map(|word| word.parse().unwrap()).collect())); }";
    let dir = built(&[("sol/grader.rs", grader)]);
    dir.write("a.rs", "pub fn sum(all: Vec<i64>) -> i64 { all.iter().sum() }");
    dir.judge("run p a.rs").exits(0);
    if crate::test_dir::has("fpc") {
        let unit = |name: &str, head: &str, body: &str| {
            format!(
                "unit {name}; interface function {head}; implementation function {head}; {body} end."
            )
        };
        let library = unit("sumlib", "next: longint", "begin read(next) end;");
        let grader = "uses sum, sumlib; begin writeln(add(next, next)) end.";
        let dir = built(&[("sol/sumlib.pas", &library), ("sol/grader.pas", grader)]);
        dir.write("a.pas", unit("sum", "add(a, b: longint): longint", "begin add := a + b end;"));
        dir.judge("run p a.pas").exits(0);
    }
}

#[test]
fn a_generator_reads_constraints_yaml() {
    let dir = holding(&task());
    dir.write("p/gen/constraints.yaml", "MOST: 7").write("p/gen/GEN", "#ST: 100\nany\n");
    dir.write("p/gen/generatore.py", "print(0, open('constraints.yaml').read().split()[1])");
    dir.write("seven.py", "print(7)").judge("run p seven.py").exits(0);
}

#[test]
fn task_toml_and_gen_toml_give_the_tests_made_or_not() {
    let listing = "samples = 1\nMOST = 30\n[subtask.tiny]\nscore = 30\ntestcases = ['3 4']
[subtask.all]\nscore = 70\ninclude = ['tiny']\ntestcases = ['$MOST 4']\n";
    let task = files([
        ("task.toml", "title = 'Sum'\ntime_limit = 3.0\nmemory_limit = 128\n"),
        ("gen/gen.toml", listing),
        ("gen/generator.py", ECHO_ARGUMENTS),
        ("gen/validator.py", "import sys\nassert sys.argv[2] in ('samples', 'tiny', 'all')"),
        ("statement/p.input0.txt", "1 2\n"),
        ("statement/p.output0.txt", "3\n"),
        ("sol/solution.py", SUM),
        ("sol/small.py", SMALL),
    ]);
    let dir = holding(&task);
    assert_eq!(score(&dir, "run p small.py"), 30.0);
    dir.judge("regen p").exits(0);
    assert_eq!(
        [dir.read("p/input/input2.txt"), dir.read("p/output/output2.txt")],
        ["30 4\n", "34\n"]
    );
    assert_eq!(scores(&dir, "check p"), [100.0, 30.0]);
    refuses(
        &task,
        &[
            ("gen/gen.toml", "score = 30", "points = 30", "needs a `score`"),
            ("gen/gen.toml", "['tiny']", "['huge']", "`huge`"),
            ("gen/gen.toml", "$MOST", "$LEAST", "`$LEAST`"),
        ],
    );
}
