//! Random problems, through the binary: real generators, real faults, and `regen` of draws.

use crate::test_dir::{TestDir, column, has, repository};

fn with_spots_cases(cases: &[&str]) -> TestDir {
    let dir = TestDir::new();
    for (name, case) in cases.iter().enumerate() {
        dir.write(format!("cases/{name}.in"), case);
    }
    dir.manifest("checker = 'spots'\ntime_limit = 20");
    dir
}

fn program(name: &str) -> String {
    std::fs::read_to_string(repository().join("judge/tests/programs/spots").join(name)).unwrap()
}

#[test]
fn each_fault_is_rejected_in_numbers() {
    let faults = [
        ("BIASED_COIN", "'#' in 250,000 cells"),
        ("BLANK_ROW", "of the starting grid has 0 '#'"),
        ("CLUMPS", "0 down and 1 right"),
        ("COPIED_ROW", "rows 1 and"),
        ("TRANSPOSED", "its transpose"),
        ("EDGE_UNPICKED", "was picked 0 times"),
        ("WALK", "jumped 1 down and 2 right"),
        ("NUMBER_REUSED", "row minus the column one pick earlier was 0"),
        ("SHUFFLED_ORDER", "distinct cells"),
        ("PEEKS", "steps changed a cell"),
        ("WRAPPED", "its neighbours are"),
        ("COUNTS_ITSELF", "its neighbours are"),
        ("IGNORES_K", "its neighbours are"),
        ("WRONG_TIE", "the tie leaves it"),
        ("ONE_WRONG_STEP", "step 1000:"),
    ];
    let dir = with_spots_cases(&["50 2 25000", "500 3 0"]);
    dir.write("right.c", program("faulty.c"))
        .judge("run sum right.c --format json")
        .exits(0)
        .says("closest");
    for (fault, words) in faults {
        dir.write("faulty.c", format!("#define {fault}\n{}", program("faulty.c")));
        let result = dir.result("run sum faulty.c --fail-fast");
        assert_eq!(result["verdict"], "WA", "{fault}");
        assert!(
            column(&result["cases"], "message").concat().contains(words),
            "{fault}: {:?}",
            column(&result["cases"], "message")
        );
    }
}

#[test]
fn ordinary_generators_are_accepted() {
    let dir = with_spots_cases(&["10 1 2000", "11 4 2000", "50 2 25000", "150 1 112500"]);
    for (name, tool) in
        [("right_rand.c", "gcc"), ("right_mt19937.cpp", "g++"), ("right_random.py", "python3")]
    {
        if has(tool) {
            dir.write(name, program(name)).judge(&format!("run sum {name}")).exits(0);
        }
    }
}

#[test]
fn a_trace_that_is_cut_short_is_wa_with_its_line() {
    let dir = with_spots_cases(&["10 1 5"]);
    dir.write_c("a.c", "for (int i = 0; i < 3; i++) puts(\".#.#.#.#.#\");");
    dir.judge("run sum a.c").exits(1).says("WA").says("line 4");
}

const DIE: &str = "srand(atoi(getenv(\"JUDGE_SEED\"))); for (int i = 0; i < 50; i++) printf(\"%d\\n\", rand() % 6);";

#[test]
fn draws_are_stored_compared_and_left_alone_while_they_pass() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "").write_c("die.c", DIE).write_c("five.c", &DIE.replace("% 6", "% 5"));
    dir.write_c("fixed.c", &DIE.replace("atoi(getenv(\"JUDGE_SEED\"))", "1"));
    dir.manifest("reference = 'die.c'\nchecker = { kind = 'distribution', runs = 100 }");
    dir.judge("regen").exits(0).says("created");
    let stored = dir.read("cases/1.out");
    assert_eq!(stored.lines().count(), 5000);
    dir.judge("regen").exits(0).says("up to date");
    assert_eq!(dir.read("cases/1.out"), stored);
    dir.judge("check").exits(0);
    dir.judge("run sum five.c").exits(1).says("WA");
    dir.judge("run sum fixed.c").exits(1).says("JUDGE_SEED");
    dir.write("cases/1.out", stored.replace('5', "4"))
        .judge("regen --check")
        .exits(1)
        .says("stale");
}

#[test]
fn too_few_draws_are_an_error_and_a_statistic_has_its_say() {
    let dir = TestDir::new();
    dir.write("cases/1.in", "limit").write_c("die.c", DIE).write_c("words.c", "puts(\"six\");");
    let total =
        "int sum = 0, roll, rolls = 0; while (scanf(\"%d\", &roll) == 1) sum += roll, rolls++;
        if (rolls != 50) return fputs(\"not 50 rolls\", stderr), 1; printf(\"%d\\n\", sum);";
    dir.write_c("total.c", total);
    let with_runs = |runs| {
        dir.manifest(&format!("reference = 'die.c'\nchecker = {{ kind = 'distribution', runs = {runs}, statistic = 'total.c' }}"))
    };
    with_runs(3).judge("regen").exits(2).says("19");
    assert!(!dir.path("cases/1.out").exists());
    with_runs(40).judge("regen").exits(0);
    dir.judge("run sum die.c").exits(0);
    dir.judge("run sum words.c").exits(1).says("WA").says("not 50 rolls");
    dir.write_c("total.c", "abort();").judge("run sum die.c").exits(3).says("JE");
}
