use super::*;

const XML: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
  <names><name language="english" value="A plus B"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>3000</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>5</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="generated" cmd="gen 3 4" group="each" points="10"/>
        <test method="generated" cmd="gen 30 4" group="each" points="20"/>
        <test method="generated" cmd="many" from-file="4" group="last" points="70"/>
        <test method="generated" cmd="many" from-file="5" group="last" points="0"/>
      </tests>
      <groups>
        <group name="last" points="70" points-policy="complete-group">
          <dependencies><dependency group="each"/></dependencies>
        </group>
        <group name="each" points-policy="each-test"/>
      </groups>
    </testset>
  </judging>
  <files><executables>
    <executable><source path="files/gen.py" type="python.3"/></executable>
    <executable><source path="files/many.py" type="python.3"/></executable>
  </executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
    <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
    <solutions>
      <solution tag="wrong-answer">
        <source path="solutions/small.py" type="python.3"/>
        <extra-tags><extra-tag group="last" tag="accepted"/></extra-tags>
      </solution>
      <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
      <solution tag="accepted"><source path="solutions/old.py" type="python.2"/></solution>
    </solutions>
  </assets>
</problem>"#;

const CHECKER: &str = "import sys
output, answer = (open(name).read().split() for name in sys.argv[2:4])
sys.exit(output != answer)
";

const VALIDATOR: &str = "import sys
assert sys.argv[1:4] == ['--testset', 'tests', '--group']
assert b'\\r' not in sys.stdin.buffer.read()
";

/// A standard package from Windows: it has no answers, and only the test that was typed.
pub fn standard() -> Files {
    files([
        ("problem.xml", XML),
        ("tests/01", "1 2\r\n"),
        ("files/gen.py", ECHO_ARGUMENTS),
        ("files/many.py", "for n in 4, 5:\n    with open(str(n), 'w') as f: print(n, n, file=f)\n"),
        ("files/check.py", CHECKER),
        ("files/val.py", VALIDATOR),
        ("solutions/sum.py", SUM),
        ("solutions/small.py", SMALL),
        ("solutions/old.py", "print 1"),
    ])
}

/// No test has points: the checker gives 10 for the answer's number, and more or less for another.
pub fn scored_by_its_checker() -> Files {
    let start = XML.find("<tests>").unwrap();
    let tests = r#"<tests>
        <test method="manual" points="0.0"/>
        <test method="generated" cmd="gen 30 4" points="0.0"/>
      </tests>"#;
    let xml = [&XML[..start], tests, &XML[XML.find("</testset>").unwrap()..]].concat();
    let xml = xml.replace(">5<", ">2<").replace("<extra-tag group=\"last\" tag=\"accepted\"/>", "");
    let checker = "import sys
output, answer = (float(open(name).read()) for name in sys.argv[2:4])
print('points', 10 * output / answer, file=sys.stderr)
sys.exit(7)";
    let mut files = standard();
    (files[0].1, files[4].1, files[5].1) = (xml, checker.into(), "pass".into());
    files
}

#[test]
fn a_test_with_no_points_is_worth_what_the_checker_gives_its_answer() {
    let dir = holding(&scored_by_its_checker());
    assert_eq!(scores(&dir, "check p"), [100.0, 50.0]);
    dir.judge("check p").never_says("unlike points");
    assert_eq!(verdicts(&dir, "run p small.py"), ["AC", "WA"]);
    dir.write("seventeen.py", "print(17)");
    let result = dir.result("run p seventeen.py");
    assert_eq!(column(&result["cases"], "verdict"), ["AC", "PA"]);
    assert_eq!(result["score"], 75.0);

    // An edit of the checker is seen, and a sample that earns nothing does not fail.
    let checker = dir.read("p/files/check.py");
    dir.write("p/files/check.py", checker.replace("10 *", "200 * (answer > 3) *"));
    assert_eq!(verdicts(&dir, "run p seventeen.py"), ["AC", "PA"]);
    dir.judge("run p sum.py").exits(0).says("each test counts the same");
}

#[test]
fn a_new_input_is_worth_what_its_own_answer_earns() {
    let dir = holding(&scored_by_its_checker());
    // The points are the number itself, so the last test is worth 34.
    let checker = dir.read("p/files/check.py").replace("10 * output / answer", "output");
    dir.write("p/files/check.py", &checker);
    dir.write("fifty.py", "print(50)");
    let stress = |input: &str| {
        dir.write("gen.py", format!("print('{input}')"));
        dir.judge("stress p fifty.py --generator gen.py --seconds 1 --shrink-seconds 0")
    };
    stress("1 2").exits(0);
    stress("100 200").exits(1).says("PA");

    // An answer that gets a plain `ok` leaves the points out of 100.
    let plain = "if output == answer == 3: sys.exit()\nprint(";
    dir.write("p/files/check.py", checker.replace("print(", plain));
    stress("1 2").exits(1).says("PA");
}

#[test]
fn a_standard_package_is_built_in_the_cache_and_scored_by_its_groups() {
    let dir = holding(&standard());
    assert_eq!(scores(&dir, "check p"), [100.0, 10.0]);
    assert_eq!(verdicts(&dir, "run p.zip small.py"), ["AC", "AC", "WA", "AC", "AC"]);
    dir.judge("check p.zip").exits(0).says("old.py is not run: Python 2");
    dir.judge("regen p").exits(2).says("made only in the cache");
    assert_eq!(file_count(&dir), standard().len());

    // An answer that the package holds is used as it is, and a tag is held to.
    dir.write("p/tests/01.a", "4\r\n");
    assert_eq!(verdicts(&dir, "run p sum.py --case 01"), ["WA"]);
    dir.judge("check p").exits(1).says("declared AC");
}

#[test]
fn a_solution_that_is_meant_for_pypy_runs_on_it() {
    if !crate::test_dir::has("pypy3") {
        return;
    }
    let mut files = standard();
    files[0].1 = XML.replace("small.py\" type=\"python.3", "small.py\" type=\"python.pypy3-64");
    let report = holding(&files).report("check p");
    assert_eq!(crate::test_dir::column(&report["results"], "language"), ["python", "pypy"]);
}

#[test]
fn a_test_is_made_once() {
    let mut files = standard();
    files[2].1 = "import time\nprint(time.time_ns() % 10**9, 1)".into();
    let dir = holding(&files);
    dir.write("zero.py", "print(0)");
    let message = |flags| {
        let result = dir.result(&format!("run p zero.py --case 02 --checker tokens {flags}"));
        result["cases"][0]["message"].as_str().unwrap().to_owned()
    };
    let first = message("");
    assert_eq!(message(""), first);
    assert_ne!(message("--no-cache"), first);
}

#[test]
fn refuses_a_package_that_is_broken_or_would_be_misjudged() {
    let (xml, deep) = ("problem.xml", "<a>".repeat(100_000));
    refuses(
        &standard(),
        &[
            (xml, "</problem>", "", "p/problem.xml is malformed or cut off"),
            (xml, "<problem ", "<!DOCTYPE a [<!ENTITY b \"c\">]><problem ", "DOCTYPE"),
            (xml, "<names>", &deep, "nested"),
            (xml, ">3000<", ">soon<", "p/problem.xml:6: the time limit"),
            (xml, ">5<", ">6<", "but 5 are listed"),
            (xml, "tests/%02d<", "tests/%03d<", "no file p/tests/001"),
            (xml, "tests/%02d<", "../%02d<", "leads out of the package"),
            (xml, "files/check.py", "../sum.py", "leads out of the package"),
            (xml, "gen 3 4", "other 3", "no executable of the package is `other`"),
            (xml, "from-file=\"5\"", "from-file=\"6\"", "wrote no file `6`"),
            (xml, "group=\"each\"/></dep", "group=\"last\"/></dep", "circle"),
            (xml, "<judging ", "<judging run-count=\"2\" ", "run-count"),
            (xml, "tag=\"main\"", "tag=\"accepted\"", "no main solution"),
            ("files/gen.py", "print", "exit(3); print", "the generator p/files/gen.py"),
            ("solutions/sum.py", "print", "exit(3); print", "gets RE on case 01"),
        ],
    );
}

/// The standard package, with this change to its problem.xml.
fn changed(old: &str, new: &str) -> TestDir {
    assert!(XML.contains(old));
    let dir = holding(&standard());
    dir.write("p/problem.xml", XML.replace(old, new));
    dir
}

#[test]
fn an_element_that_is_not_known_is_refused_by_name() {
    let scorer = r#"<assets><scorer><source path="files/gen.py" type="python.3"/></scorer>"#;
    changed("<assets>", scorer).judge("run p sum.py").exits(2).says("`scorer`");
}

#[test]
fn a_program_is_compiled_by_its_own_standard_and_with_the_resources_that_it_needs() {
    let dir = changed(r#"sum.py" type="python.3"#, r#"sum.cpp" type="cpp.gcc14-64-msys2-g++23"#);
    let newest = "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b + std::string().contains('x'); }";
    dir.write("p/solutions/sum.cpp", newest).judge("run p sum.py").exits(0);

    let resource = |name| {
        format!(
            r#"<file for-types="cpp.*" path="files/{name}.cpp" type="cpp.g++17"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#
        )
    };
    let dir = changed(
        "<files>",
        &format!("<files><resources>{}{}</resources>", resource("grader"), resource("io")),
    );
    dir.write(
        "p/files/io.cpp",
        "#include <cstdio>\nint next() { int n; scanf(\"%d\", &n); return n; }",
    );
    dir.write("p/files/grader.cpp", "#include <cstdio>\nint next(), sum(int, int);\nint main() { printf(\"%d\\n\", sum(next(), next())); }");
    dir.write("a.cpp", "int sum(int a, int b) { return a + b; }")
        .write("p/solutions/sum.cpp", dir.read("a.cpp"));
    dir.write(
        "p/problem.xml",
        dir.read("p/problem.xml")
            .replace(r#"sum.py" type="python.3"#, r#"sum.cpp" type="cpp.g++17"#),
    );
    dir.judge("run p a.cpp").exits(0);

    if crate::test_dir::has("fpc") {
        let dir = changed(r#"check.py" type="python.3"#, r#"check.dpr" type="pas.dpr"#);
        dir.write("p/files/check.dpr", "uses helper; begin halt(Code) end.");
        dir.write(
            "p/files/helper.pas",
            "unit helper; interface const Code = 1; implementation end.",
        );
        assert_eq!(verdicts(&dir, "run p sum.py"), ["WA"; 5]);
    }
}
