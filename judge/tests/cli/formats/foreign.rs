//! Folders whose checker would be passed over, were they judged as bare cases.

use super::*;

const ANY_ORDER: &str = "import sys\nsys.exit(len({str(sorted(open(name).read().split())) for name in sys.argv[2:4]}) - 1)";

fn with_case(folder: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write(format!("{folder}/1.in"), "").write(format!("{folder}/1.out"), "1 2\n");
    dir.write("other.py", "print(2, 1)").write("any_order.py", ANY_ORDER);
    dir
}

#[test]
fn a_format_that_is_not_read_is_refused_by_name_until_a_checker_is_given() {
    for (file, text, words) in [
        ("p/init.yml", "test_cases:\n- {in: 1.in, out: 1.out}", "DMOJ"),
        ("p/config.yml", "time_limit: 1000", "sinol"),
        ("p/problem.conf", "n_tests 1", "UOJ"),
        ("p/testdata/config.yaml", "checker_type: testlib", "Hydro"),
        ("p/testdata/chk.cc", "int main() {}", "chk.cc seems to be the checker"),
    ] {
        let dir = with_case("p/testdata");
        dir.write(file, text);
        for target in ["p", "p/testdata"] {
            dir.judge(&format!("run {target} other.py")).exits(2).says(words);
        }
        dir.judge("run p/testdata other.py --checker any_order.py").exits(0);
    }
    let dir = with_case("p/testdata");
    dir.write("p/problem.yaml", "title: Pair").write("p/testdata/config.yaml", "type: default");
    dir.judge("run p other.py").exits(2).says("Hydro");
}

#[test]
fn a_path_that_means_one_problem_of_a_manifest_is_that_problem() {
    let dir = with_case("testdata/pair");
    let problem = "checker = { kind = 'testlib', source = 'any_order.py' }";
    dir.write("problems.toml", format!("version = 1\n[problems.pair]\n{problem}\n"));
    for target in ["testdata/pair", "testdata", "."] {
        dir.judge(&format!("run {target} other.py")).exits(0);
        dir.judge(&format!("export {target} --to kattis out.zip")).exits(0);
        dir.judge("run out.zip other.py").exits(0);
    }
    dir.write("testdata/two/1.in", "").write("testdata/two/1.out", "");
    dir.write("problems.toml", dir.read("problems.toml") + "[problems.two]\n");
    dir.judge("run . other.py").exits(2).says("several problems").says("pair, two");
}
