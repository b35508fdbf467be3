//! Graders, a package's included files, and whose fault it is when they do not compile.

use super::assert_each;
use crate::test_dir::{SUM_C, TestDir, has};

const ADD_C: &str = "#include \"sum.h\"\nlong add(long a, long b) { return a + b; }\n";

fn stage(keys: &str) -> TestDir {
    let dir = TestDir::with_sums();
    dir.write("g/grader.c", format!("#include \"sum.h\"\n{}", SUM_C.replace("a + b", "add(a, b)")));
    dir.write("g/sum.h", "long add(long, long);\n").write("add.c", ADD_C);
    dir.manifest(&format!("graders.c = ['g/grader.c', 'g/sum.h']\n{keys}"));
    dir
}

#[test]
fn a_function_is_built_with_the_grader_and_gets_its_own_verdict() {
    let dir = stage("");
    // The contestant's copy of the header is not the one that counts.
    dir.write("sum.h", "#define add(a, b) 3\n");
    let rows = [
        (ADD_C, "AC", ""),
        ("long add(long a, long b) { return a - b; }", "WA", ""),
        ("long add(long a, long b) { __builtin_trap(); }", "RE", "signal"),
        ("long add(long a, long b) { __builtin_exit(0); }", "WA", ""),
        ("", "CE", "undefined reference to `add'"),
        (SUM_C, "CE", "multiple definition of `main'"),
        ("long add(long a, long b) { return a + b }", "CE", "6.c:1:"),
        ("#line 1 \"grader.c\"\nlong add(long a, long b) { return a + b }", "CE", "expected"),
    ];
    let mut line = "run sum".to_owned();
    for (place, (text, ..)) in rows.iter().enumerate() {
        dir.write(format!("{place}.c"), text);
        line += &format!(" {place}.c");
    }
    assert_each(&dir.report(&line)["results"], &rows);
    dir.write("grader.c", ADD_C).judge("run sum grader.c").exits(0);
    dir.write("a.cpp", SUM_C).judge("run sum a.cpp").exits(1).says("no grader for cpp, only for c");
    dir.write("class/ana/grader.c", "int main(void) {}")
        .write("class/ana/add.c", "long add(long a, long b) { return a + b; }");
    assert_eq!(dir.report("grade class")["results"][0]["verdict"], "AC");
    // An edit of the grader is seen, though the submission's results are stored.
    dir.write("g/grader.c", "int main(void) {}").judge("run sum 0.c").exits(1);
}

#[test]
fn a_grader_that_does_not_compile_is_the_setters_fault() {
    let dir = stage("reference = 'add.c'");
    dir.write("bad.c", "oops").judge("run sum bad.c").exits(1).says("CE");
    dir.write("g/grader.c", "int main(void) { return ad(1, 2); }").write("mine.c", ADD_C);
    for line in ["run sum mine.c", "check", "regen", "mutate sum"] {
        dir.judge(line)
            .exits(2)
            .says("grader g/grader.c does not compile with the setter's solution add.c");
    }
    let dir = stage("");
    dir.write("g/grader.c", "int main(void) { return 0 }");
    dir.judge("run sum add.c")
        .exits(2)
        .says("grader g/grader.c does not compile, whatever is submitted");
}

#[test]
fn a_python_submission_is_imported_and_each_syntax_error_has_its_owner() {
    if !has("python3") {
        return;
    }
    let dir = stage("graders.python = 'grader.py'\nsolution_name = 'adding'");
    dir.write("grader.py", "from adding import add\nprint(add(*map(int, input().split())))\n");
    dir.write("a.py", "def add(a, b): return a + b\nif __name__ == '__main__': print(1)\n");
    dir.write("b.py", "def add(a, b):\n    return a // 0\n")
        .write("c.py", "def add(a, b) return 1\n");
    let rows = [("a", "AC", ""), ("b", "RE", "b.py:2: ZeroDivisionError"), ("c", "CE", "c.py")];
    assert_each(&dir.report("run sum a.py b.py c.py")["results"], &rows);
    dir.write("grader.py", "print(")
        .judge("run sum a.py")
        .exits(2)
        .says("grader grader.py does not compile");
}

#[test]
fn a_java_submissions_own_main_does_not_start() {
    if has("javac") {
        let dir = TestDir::new();
        let gap = "public class Gap { static int widestGap(int[] all) { return 0; }
            public static void main(String[] args) { System.out.println(8); } }";
        let line =
            format!("run gap {} --case 1", dir.write("a.java", gap).path("a.java").display());
        dir.judge_in("examples/graders", &line).exits(1).says("WA");
    }
}

#[test]
fn a_driver_that_does_not_compile_is_the_setters_fault_but_no_answer_can_make_it_seem_so() {
    let dir = TestDir::with_sums();
    let driver = format!("int {{{{answer}}}}\n{}", SUM_C.replace("a + b", "(long) f(a, b)"));
    dir.manifest("drivers.c = 'driver.c'").write("driver.c", &driver);
    for answer in ["", "0", "stand_in(){}", "f(a,b){return a+b;"] {
        dir.write("f.c", answer).judge("run sum f.c --function").exits(1).says("CE");
    }
    dir.write("f.c", "f(a,b){return a+b;}")
        .write("driver.c", driver.replace("return 1;", "return 1"));
    dir.judge("run sum f.c --function").exits(2).says("the driver driver.c does not compile");
    if has("python3") {
        dir.manifest("drivers.python = 'driver.py'").write("f.py", "lambda a,b:a+b");
        // No stand-in fits this driver, which is sound all the same.
        dir.write("driver.py", "def {{answer}}\nprint(f(*map(int, input().split())))\n");
        dir.write("empty.py", "").judge("run sum empty.py --function").exits(1).says("CE");
        dir.write("driver.py", "f = {{answer}}\nprint(f(*map(int, input().split()))\n");
        dir.judge("run sum f.py --function").exits(2).says("the driver driver.py does not compile");
    }
}

#[test]
fn a_packages_included_main_file_starts_and_its_data_is_at_hand() {
    if !has("python3") {
        return;
    }
    let dir = TestDir::new();
    dir.write("p/problem.yaml", "name: P").write("p/.timelimit", "2");
    dir.write("p/data/secret/1.in", "1").write("p/data/secret/1.ans", "8");
    dir.write("p/include/python3/__main__.py", "import solution\nprint(solution.f())\n");
    dir.write("p/include/python3/tables/one.txt", "8");
    dir.write("solution.py", "def f(): return open('tables/one.txt').read()\n");
    dir.judge("run p solution.py").exits(0);
    dir.write("p/include/python3/tables/one.txt", "9").judge("run p solution.py").exits(1);
}
