use super::*;

const INFO: &str = r#"title = "A + B"
timelimit = 3.0
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "most.cpp"
number = 2
[[solutions]]
name = "wa.cpp"
expect = "WA"
[params]
MOST = 30
"#;

fn program(body: &str) -> String {
    format!("#include <cstdio>\n#include \"shared.h\"\nint main(int, char **v) {{ {body} }}")
}

/// The repository is the working folder, and `p` its one problem.
fn repository() -> TestDir {
    let read = "int a, b; scanf(\"%d %d\", &a, &b);";
    let checker = "int a = 0, b = 1; fscanf(fopen(v[2], \"r\"), \"%d\", &a); fscanf(fopen(v[3], \"r\"), \"%d\", &b); return a != b;";
    let with_params = |path: &str, body: &str| format!("#include \"{path}\"\n{}", program(body));
    let dir = holding(&files([
        ("info.toml", INFO),
        ("gen/example_00.in", "1 2\n"),
        ("gen/most.cpp", &with_params("../params.h", "printf(\"%lld %s\\n\", MOST, v[1]);")),
        ("verifier.cpp", &with_params("params.h", &format!("{read} return a > MOST;"))),
        ("checker.cpp", &program(checker)),
        ("sol/correct.cpp", &program(&format!("{read} printf(\"%d\\n\", a + b + ZERO);"))),
        ("sol/wa.cpp", &program("puts(\"3\");")),
    ]));
    std::fs::remove_file(dir.path("p.zip")).unwrap();
    dir.write("generate.py", "").write("common/shared.h", "#define ZERO 0\n");
    dir
}

#[test]
fn a_problem_is_made_checked_and_held_to_its_hashes() {
    let dir = repository();
    assert_eq!(verdicts(&dir, "run p small.py"), ["AC", "WA", "WA"]);
    dir.judge("check .").exits(0).says("no hash.json");
    dir.judge("regen p").exits(0);
    assert_eq!([dir.read("p/in/most_01.in"), dir.read("p/out/most_01.out")], ["30 1\n", "31\n"]);
    // From sha256sum, for a 3 and a newline.
    let hash = "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2";
    assert!(dir.read("p/hash.json").contains(&format!("\"example_00.out\": \"{hash}\"")));
    dir.judge("regen . --check").exits(0);

    dir.write("p/info.toml", INFO.replace("30", "31"));
    let before = contents(&dir);
    dir.judge("check p").exits(2).says("most_00.in has the SHA-256");
    dir.judge("regen p").exits(1).says("most_00.in has the SHA-256");
    assert_eq!(contents(&dir), before);
    dir.write("p/info.toml", format!("memory = 5\n{INFO}"));
    dir.judge("check p").exits(2).says("memory");
}
