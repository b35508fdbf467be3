//! The stored cases are what problems.toml says they are, and seeds give valid and varied inputs.

use crate::leaper;
use crate::program::{I256, JOC14, LEAPER, root, run};
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

#[test]
fn the_stored_cases_are_valid_and_reproducible() {
    let manifest: toml::Table =
        fs::read_to_string(root().join("problems.toml")).unwrap().parse().unwrap();
    for problem in [JOC14, LEAPER, I256] {
        let listed = manifest["problems"][problem.id]["generate"].as_table().unwrap();
        let cases = problem.cases();
        assert_eq!(cases.len(), listed.len(), "{}", problem.id);
        for case in cases {
            let name = format!("{}/{}", problem.id, case.name);
            assert_eq!(
                problem.generate(listed[&case.name].as_str().unwrap()),
                case.input,
                "{name}"
            );
            assert!(problem.validate(&case.input).status.success(), "{name}");
            assert_eq!(
                case.expected,
                (problem.id != I256.id).then(|| problem.solve(&case.input)),
                "{name}"
            );
        }
    }
}

#[test]
fn seeds_give_valid_varied_and_repeatable_inputs() {
    let every_pair = leaper::pairs().map(|(a, b)| format!("{a},{b},")).collect();
    let owned = |starts: &[&str]| starts.iter().map(|start| start.to_string()).collect::<Vec<_>>();
    for (problem, wanted_starts) in [
        (JOC14, owned(&["5\n1\n", "5\n2\n", "50\n1\n", "50\n2\n"])),
        (LEAPER, every_pair),
        (I256, owned(&["10 1 ", "10 4 ", "500 "])),
    ] {
        let inputs: BTreeSet<String> =
            (1..=250).map(|seed| problem.generate(&seed.to_string())).collect();
        assert!(inputs.len() > 200, "{} has only {} different inputs", problem.id, inputs.len());
        for input in &inputs {
            assert!(problem.validate(input).status.success(), "{input:?}");
        }
        for start in wanted_starts {
            assert!(
                inputs.iter().any(|input| input.starts_with(&start)),
                "no input starts with {start:?}"
            );
        }
        let largest_seed = u64::MAX.to_string();
        assert_eq!(problem.generate(&largest_seed), problem.generate(&largest_seed));
    }
}

#[test]
fn bad_arguments_get_a_usage_line() {
    for problem in [JOC14, LEAPER, I256] {
        for arguments in [&[][..], &["seed"], &["1", "2"]] {
            let output = run(Command::new(problem.generator).args(arguments), "");
            assert_eq!(output.status.code(), Some(2));
            assert!(output.stderr.starts_with(b"usage: "));
        }
    }
}
