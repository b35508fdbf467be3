//! Libraries and variables that a manifest or a virtual environment adds to a language.

use crate::test_dir::{Ran, TestDir, has, tiers};

const PRINTS_ANSWER: &str =
    "#include <stdio.h>\n#include <mine/answer>\nint main(void) { printf(\"%d\", ANSWER); }";

#[test]
fn a_library_for_c_is_one_line_and_an_edit_to_it_is_judged_again() {
    let dir = TestDir::with_sums();
    dir.write("class/a.c", PRINTS_ANSWER).manifest("[languages.c]\ninclude = ['library']");
    dir.judge("run sum class/a.c").exits(2).says("library, which is not a folder");
    for tier in tiers() {
        // From another folder, as the path is relative to problems.toml.
        let line = format!("-C class run sum a.c --case 10 --sandbox {tier}");
        dir.write("library/mine/answer", "#define ANSWER 42").judge(&line).exits(0);
        dir.judge(&line).says("cached");
        dir.write("library/mine/answer", "#define ANSWER 41").judge(&line).exits(1).says("WA");
    }
    dir.manifest("[languages.c]\ninclude = ['.']").judge("run sum class/a.c").exits(2);
}

#[test]
fn an_edit_to_a_readable_library_is_judged_again_and_variables_are_merged() {
    if !has("python3") {
        return;
    }
    let dir = TestDir::with_sums();
    dir.write("a.py", "from mine.deep import answer\nstr(10**5000)\nprint(answer)");
    dir.manifest(&format!(
        "[languages.python]\nreadable = ['lib']\nenvironment.PYTHONPATH = {:?}",
        dir.path("lib")
    ));
    for (answer, code) in [(42, 0), (41, 1), (42, 0)] {
        dir.write("lib/mine/deep.py", format!("answer = {answer}"));
        dir.judge("run sum a.py --case 10").exits(code);
    }
}

#[test]
fn python_finds_the_packages_of_an_active_virtual_environment() {
    if !has("python3") {
        return;
    }
    let dir = TestDir::with_sums();
    // In the project's own folder, which must stay hidden all the same.
    Ran::of(&mut dir.command_of("python3", "-m venv --without-pip .")).exits(0);
    let lib = std::fs::read_dir(dir.path("lib")).unwrap().next().unwrap().unwrap().path();
    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    let run = |line: &str| Ran::of(dir.command(line).env("PATH", &path));
    dir.write("a.py", "import installed\nprint(installed.answer)");
    dir.write("peeks.py", format!("print(open({:?}).read())", dir.path("cases/10.out")));
    run("run cases a.py --case 10").exits(1).says("ModuleNotFoundError");
    dir.write(lib.join("site-packages/installed/__init__.py"), "answer = 42");
    for tier in tiers() {
        run(&format!("run cases a.py --case 10 --sandbox {tier}")).exits(0);
        run(&format!("run cases peeks.py --case 10 --sandbox {tier}")).exits(1).says("RE");
    }
    dir.judge("run cases a.py --case 10").exits(1);
}
