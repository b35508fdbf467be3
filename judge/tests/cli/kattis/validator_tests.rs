//! The files with which a package tests its own validators.

use super::{NEW, package, program};

#[test]
fn each_file_must_be_as_valid_as_its_folder_declares() {
    let dir = package(NEW);
    dir.write(
        "p/input_validators/v.c",
        program("return a < (argc > 1 ? atoi(argv[1]) : 99) ? 42 : 43;"),
    );
    let sound = [
        ("invalid_input/1.in", "5 1"),
        ("invalid_input/1.yaml", "input_validator_args: [5]"),
        ("invalid_output/1.in", "1 1"),
        ("invalid_output/1.ans", "2"),
        ("invalid_output/1.out", "3"),
        ("valid_output/1.in", "1 1"),
        ("valid_output/1.ans", "two"),
        ("valid_output/1.out", " TWO"),
        ("sample/1.out", "3"),
    ];
    let write = |name: &str, text: &str| _ = dir.write(format!("p/data/{name}"), text);
    for (name, text, words) in [
        ("invalid_input/1.in", "4 1", "is declared invalid, but every validator accepts it"),
        ("invalid_output/1.in", "99 1", "is not a valid input"),
        ("invalid_output/1.out", "2", "is declared invalid, but is accepted"),
        ("valid_output/1.out", "2", "is declared valid, but is rejected"),
        ("sample/1.out", "4", "is declared valid, but is rejected"),
    ] {
        sound.iter().for_each(|(name, text)| write(name, text));
        dir.judge("check p").exits(0).never_says("warning");
        write(name, text);
        dir.judge("check p").exits(2).says(&format!("p/data/{name} {words}"));
    }
    dir.judge("run p sum.c").exits(0);
    write("valid_output/2.in", "1 1");
    dir.judge("check p").exits(2).says("2.out is missing");
}
