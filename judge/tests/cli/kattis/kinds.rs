//! A package's kinds of task beyond input and output: passes, answers, static validation, and a
//! case's own arguments and files.

use super::{NEW, package, program, verdicts};
use crate::test_dir::column;

#[test]
fn a_multi_pass_package_has_its_validation_passes() {
    let dir = package(&format!("{NEW}type: multi-pass"));
    // Asks for a pass with the last sum plus one, until that is 5 or more.
    let again = r#"if (a < 5) fprintf(fopen("feedback/nextpass.in", "w"), "%ld 1", a); return 42;"#;
    dir.write("p/output_validator/v.c", program(again));
    assert_eq!(verdicts(&dir, "run p sum.c"), ["JE", "AC"]);
    dir.write("p/problem.yaml", format!("{NEW}type: multi-pass\nlimits: {{validation_passes: 3}}"));
    assert_eq!(verdicts(&dir, "run p sum.c"), ["AC", "AC"]);
    dir.write(
        "p/problem.yaml",
        format!("{NEW}type: multi-pass\nlimits: {{validation_passes: 2.5}}"),
    );
    dir.judge("run p sum.c").exits(2).says("`validation_passes` is a whole number");
}

#[test]
fn a_submit_answer_package_takes_folders_of_outputs() {
    let dir = package(&format!("{NEW}type: submit-answer"));
    std::fs::remove_file(dir.path("p/submissions/accepted/sum.c")).unwrap();
    std::fs::remove_file(dir.path("p/.timelimit")).unwrap();
    for (folder, answer) in [("accepted/all", "42"), ("wrong_answer/one", "41")] {
        dir.write(format!("p/submissions/{folder}/sample/1.out"), "3");
        dir.write(format!("p/submissions/{folder}/secret/1.out"), answer);
    }
    dir.judge("check p").exits(0).says("2 of 2");
    assert_eq!(verdicts(&dir, "run p p/submissions/wrong_answer/one"), ["AC", "WA"]);
}

#[test]
fn a_case_has_its_own_arguments_and_files_and_so_has_its_input_validator() {
    let dir = package(NEW);
    dir.write("p/data/secret/test_group.yaml", "args: [n]\ninput_validator_args: [first]");
    dir.write("p/data/secret/1.files/n", "42");
    let read = "if (argc > 1) fscanf(fopen(argv[argc - 1], \"r\"), \"%ld\", &a); else a = 3;";
    dir.write("p/submissions/accepted/sum.c", program(&format!("{read} printf(\"%ld\", a);")));
    let valid = "return argc == 1 || (argc == 3 && a == 42) ? 42 : 43;";
    dir.write("p/input_validators/v.c", program(&format!("{read} {valid}")));
    dir.judge("check p").exits(0);
    dir.write("p/data/secret/1.files/n", "41").judge("check p").exits(2).says("not a valid input");
}

#[test]
fn a_static_validator_reads_the_source_and_earns_its_points() {
    let dir = package(&format!("{NEW}type: scoring"));
    dir.write(
        "p/data/secret/test_group.yaml",
        "static_validation_score: 30\nstatic_validator_args: [goto]",
    );
    let forbid = r#"char text[9999] = ""; fread(text, 1, 9998, fopen(argv[2], "r"));
        if (strstr(text, "crash")) abort();
        if (strstr(text, "half")) fputs("15", fopen("feedback/score.txt", "w"));
        return !strcmp(argv[1], "c") && !strstr(text, argv[4]) ? 42 : 43;"#;
    dir.write("p/static_validator/v.c", program(forbid));
    dir.write("p/input_validators/v.c", program("return b ? 42 : 43;"));
    dir.judge("check p").exits(0).never_says("warning");
    for (word, verdict, score) in
        [("half", "PA", 85.0), ("goto", "WA", 70.0), ("crash", "JE", 70.0)]
    {
        dir.write("a.c", format!("// {word}\n{}", dir.read("sum.c")));
        let result = dir.result("run p a.c");
        assert_eq!(column(&result["cases"], "verdict"), ["AC", "AC", verdict]);
        assert_eq!(result["cases"][2]["name"], "secret/static_validation");
        assert_eq!(result["score"], score);
    }
}
