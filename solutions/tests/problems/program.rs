//! Runs the crate's programs and finds the stored cases.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Problem {
    pub id: &'static str,
    pub reference: &'static str,
    pub validator: &'static str,
    pub generator: &'static str,
}

macro_rules! problem {
    ($id:literal) => {
        Problem {
            id: $id,
            reference: env!(concat!("CARGO_BIN_EXE_", $id)),
            validator: env!(concat!("CARGO_BIN_EXE_", $id, "-validate")),
            generator: env!(concat!("CARGO_BIN_EXE_", $id, "-generate")),
        }
    };
}

pub const JOC14: Problem = problem!("joc14");
pub const LEAPER: Problem = problem!("leaper");
pub const I256: Problem = problem!("i256");

pub struct Case {
    pub name: String,
    pub input: String,
    pub expected: Option<String>,
}

impl Problem {
    pub fn cases(&self) -> Vec<Case> {
        let files = fs::read_dir(root().join("testdata").join(self.id))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let inputs = files.filter(|path| path.extension().is_some_and(|ending| ending == "in"));
        inputs
            .map(|path| Case {
                name: path.file_stem().unwrap().to_str().unwrap().to_string(),
                input: fs::read_to_string(&path).unwrap(),
                expected: fs::read_to_string(path.with_extension("out")).ok(),
            })
            .collect()
    }

    pub fn validate(&self, input: impl AsRef<[u8]>) -> Output {
        run(&mut Command::new(self.validator), input)
    }

    pub fn generate(&self, arguments: &str) -> String {
        printed(run(Command::new(self.generator).args(shell_words::split(arguments).unwrap()), ""))
    }

    /// The reference's output.
    pub fn solve(&self, input: &str) -> String {
        if self.id != JOC14.id {
            return printed(run(Command::new(self.reference).env("JUDGE_SEED", "1"), input));
        }
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("joc14.in"), input).unwrap();
        assert_eq!(printed(run(Command::new(self.reference).current_dir(&folder), "")), "");
        fs::read_to_string(folder.path().join("joc14.out")).unwrap()
    }
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    command.stdin(file).output().unwrap()
}

/// The standard output of a program that must have succeeded.
pub fn printed(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

pub fn numbers(text: &str) -> Vec<i32> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}
