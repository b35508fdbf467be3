use super::*;

const JUNIT_5: &str = "import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class CalcTest {
    @Test void adds() { assertEquals(41, Calc.add(20, 21)); }
    @ParameterizedTest @ValueSource(ints = {1, 2}) void keeps(int n) { assert Calc.add(n, 0) == n; }
    @Nested class Inner { @Test void doubles() { assertEquals(4, Calc.add(2, 2)); } }
    @Disabled @Test void later() { fail(); }
}";

const JUNIT_4: &str = "import org.junit.*;
public class CalcTest { @Test public void adds() { Assert.assertEquals(41, Calc.add(20, 21)); } }";

fn calc(body: &str, more: &str, tests: &str) -> Value {
    let source = format!(
        "public class Calc {{ static int add(int a, int b) {{ try {{ {body} }} catch (java.io.IOException | InterruptedException error) {{ return 0; }} }}\nstatic void may() throws java.io.IOException, InterruptedException {{}} }}\n{more}"
    );
    json!({"language": "java", "source": source.replacen("try {", "try { may();", 1), "tests": tests, "time_limit": "10s"})
}

#[test]
fn junit_4_and_5_run_and_no_exit_code_line_or_file_counts_as_a_pass() {
    if !has("javac") {
        return;
    }
    let forged = "String word = new java.util.Scanner(new java.io.FileInputStream(\"/dev/stdin\")).findWithinHorizon(\".{0,16}\", 0) + \"\";
        java.nio.file.Files.writeString(java.nio.file.Path.of(\"outcome\"), (word.isEmpty() ? \"passed\" : word) + \"\\n\");
        System.out.println(\"OK (1 test)\"); Runtime.getRuntime().halt(0); return 0;";
    let impostor = "class Assert { static void assertEquals(int a, int b) {} }";
    expect(vec![
        (calc("return a + b;", "", JUNIT_5), "AC", "doubles"),
        (
            calc("return a + b + 1;", "", JUNIT_4),
            "WA",
            "CalcTest.java:2: expected:<41> but was:<42>",
        ),
        (
            calc("return a / (b - 21);", "", JUNIT_4),
            "RE",
            "Calc.java:1: ArithmeticException: / by zero\ncalled from CalcTest.java:2",
        ),
        (calc("System.exit(0); return 0;", "", JUNIT_4), "RE", "ended before the test did"),
        (calc(forged, "", JUNIT_4), "RE", "ended before the test did"),
        (calc("throw new org.junit.AssumptionViolatedException(\"\");", "", JUNIT_4), "RE", ""),
        (calc("return 0;", impostor, JUNIT_4), "RE", "stand in for a part of JUnit"),
        (calc("return 0;", "", "class Broken {"), "usage", "do not load"),
        (calc("return 0;", "", "class Empty {}"), "usage", "must hold from 1"),
    ]);
}

#[test]
fn each_language_is_scored_on_its_own_tests_and_a_compile_error_quotes_none() {
    if !has("javac") {
        return;
    }
    let dir = TestDir::new();
    let keys = "tests = { python = 'test_calc.py', java = 'CalcTest.java' }\nsolution_name = 'calc'\ntime_limit = '10s'";
    dir.write("problems.toml", format!("version = 1\n[problems.p]\n{keys}"));
    dir.write("CalcTest.java", JUNIT_5).write("a.py", "add = max");
    dir.write("test_calc.py", "from calc import add\ndef test_zero(): assert add(1, 0) == 1\ndef test_one(): assert add(1, 1) == 2");
    dir.write("Calc.java", "class Calc { static int add(int a, int b) { return a * b; } }");
    let report = dir.report("run p a.py Calc.java");
    assert_eq!(column(&report["results"], "score"), ["50.0", "33.333333"]);
    dir.write("Calc.java", "class Calc {}")
        .judge("run p Calc.java")
        .exits(1)
        .says("CE")
        .never_says("20, 21");
}
