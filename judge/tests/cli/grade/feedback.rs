//! `--feedback`: a page for each person, with nothing secret and nothing of anyone else.

use super::with_two_problems;
use crate::test_dir::{SUM_C, TestDir, has};

/// Prints its input on both streams, and ends with the status that `END` gives.
const ECHO_C: &str = "#include <stdio.h>\nint main(void) { int first = getchar();
    for (int c = first; c != EOF; c = getchar()) putchar(c), fputc(c, stderr); return END; }";
/// A testlib checker that rejects all, quoting the answer.
const QUOTING_C: &str = "#include <stdio.h>\nint main(int n, char **args) {
    FILE *answer = fopen(args[3], \"r\"); for (int c; (c = fgetc(answer)) != EOF;) fputc(c, stderr); return END; }";

/// The pages of a class that prints its input, on problems whose one secret case is `secret`.
fn pages(dir: &TestDir, secret: &str, flags: &str) -> String {
    _ = std::fs::remove_dir_all(dir.path("cases/secret"));
    dir.write(format!("cases/secret/{secret}.in"), format!("{secret}-input\n"));
    dir.write(format!("cases/secret/{secret}.out"), format!("{secret}-answer\n"));
    dir.judge(&format!("grade class --feedback pages {flags}")).exits(3);
    ["echo", "crash", "include"].map(|name| dir.read(format!("pages/{name}.html"))).concat()
}

#[test]
fn no_byte_of_a_secret_case_reaches_a_page() {
    let dir = TestDir::new();
    dir.write("cases/sample/1.in", "open-input\n").write("cases/sample/1.out", "open-answer\n");
    dir.write("wrong.c", QUOTING_C.replace("END", "1"))
        .write("failing.c", QUOTING_C.replace("END", "3"));
    let mut manifest = String::new();
    for (id, checker) in [
        ("plain", "'lines'"),
        ("checked", "{ kind = 'testlib', source = 'wrong.c' }"),
        ("broken", "{ kind = 'testlib', source = 'failing.c' }"),
    ] {
        manifest += &format!(
            "[problems.{id}]\ncases = 'cases'\nsamples = ['sample']\nchecker = {checker}\n"
        );
        dir.write(format!("class/echo/{id}.c"), ECHO_C.replace("END", "0"));
        dir.write(format!("class/crash/{id}.c"), ECHO_C.replace("END", "first"));
    }
    let secret = dir.path("cases/secret/kumquat.in");
    dir.write("class/include/plain.c", format!("#include {secret:?}\n#error mine"));
    dir.write("problems.toml", manifest);

    // Two secrets that share no letter give the same pages, so the pages hold nothing of either.
    assert_eq!(pages(&dir, "kumquat", "--reveal none"), pages(&dir, "fig", "--reveal none"));
    let [one, other] = ["kumquat", "fig"].map(|secret| pages(&dir, secret, ""));
    // A sample's time may differ between runs, but here it is the stored one.
    assert_eq!(one, other);
    assert!(one.contains("open-input") && one.contains("open-answer") && !one.contains("kumquat-"));
    assert!(!pages(&dir, "fig", "--reveal none").contains("open-"));
    let all = pages(&dir, "kumquat", "--reveal all");
    assert!(all.contains("kumquat-input") && all.contains("kumquat-answer"));
}

#[test]
fn hints_come_with_compile_errors_and_with_samples() {
    if !has("python3") {
        return;
    }
    let dir = with_two_problems();
    let prompting = "print(sum(map(int, input(\"Two numbers: \").split())))";
    dir.write("class/ana/sum.py", prompting).write("class/ana/max.c", "#include <conio.h>");
    for (reveal, count) in [("none", 1), ("samples", 2), ("all", 4)] {
        dir.judge(&format!("grade class --feedback pages --reveal {reveal}")).exits(0);
        let page = dir.read("pages/ana.html");
        assert!(page.contains("exist only on Windows"));
        assert_eq!(page.matches("Hint:").count(), count, "{reveal}");
    }
}

#[test]
fn a_page_has_its_own_persons_work_as_text() {
    if !has("chromium") {
        return;
    }
    let dir = with_two_problems();
    dir.write("class/Ana <b>/sum.c", crate::reports::NOISY_C)
        .write("class/Ana <b>/max.c", "#error <img src=x>");
    dir.write("class/Ana <b>/essay.pdf", "")
        .write("class/Zebedee/sum.c", SUM_C)
        .write("class/nobodys.txt", "");
    dir.judge("grade class --feedback pages").exits(0);
    let page = dir.read("pages/Ana <b>.html");
    assert!(!page.contains("Zebedee") && !page.contains("nobodys"));
    assert!(dir.read("pages/Zebedee.html").contains("No program was found"));
    let page = crate::reports::html::in_browser(
        dir.write("report.html", page),
        "return {
            heading: shown('h1')[0],
            note: shown('.warning')[0],
            sample: shown('.panes pre').slice(0, 2),
            marks: all('mark').length > 1,
            secret: shown('.secret li'),
            compiler: shown('section > pre').at(-1).includes('#error <img src=x>'),
            elements: all('script, img, [src], [href]').length,
            fits: document.documentElement.scrollWidth <= innerWidth,
        };",
    );
    let expected = serde_json::json!({
        "heading": "Ana <b>: 0 of 100",
        "note": "Ana <b>/essay.pdf: not a source in a known language",
        "sample": ["1 2", "3"],
        "marks": true,
        "secret": ["2 WA", "3 WA"],
        "compiler": true,
        // The test's own script.
        "elements": 1,
        "fits": true,
    });
    assert_eq!(page, expected);
}
