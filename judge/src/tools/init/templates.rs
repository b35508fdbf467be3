//! The problems that `judge init` writes. In all paths and texts, `{id}` stands for the ID.

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Kind {
    /// It reads an input and prints an output
    #[default]
    Program,
    /// It is called with a case's arguments
    Function,
    /// Unit tests call it
    Tests,
}

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/", $name))
    };
}

const PROGRAM: &str = r#"[problems.{key}]
title = "Sum of two numbers"
time_limit = "1s"  # CPU time for each case
memory_limit = "256 MiB"
checker = "lines"  # or "tokens", "exact", "float", or a program
reference = "solutions/{id}/{id}.c"  # `judge regen` writes the .out files with it
validator = "testdata/{id}/validate.c"  # exits with 0 if an input is valid
generator = "testdata/{id}/generate.c"  # makes an input from a seed, for `judge stress`

# `judge check` fails unless each of these gets its verdict.
[problems.{key}.expect]
"solutions/{id}/wrong/overflow.c" = "WA"
"#;

const FUNCTION: &str = r#"[problems.{key}]
title = "Halves"
function = "halves"  # at the top level, or a method of Solution
checker = { kind = "json", tolerance = 1e-9 }
reference = "solutions/{id}/right.py"  # `judge regen` writes the .out files with it
generator = "testdata/{id}/generate.py"  # makes an input from a seed, for `judge stress`
samples = "1"

# `judge check` fails unless each of these gets its verdict.
[problems.{key}.expect]
"solutions/{id}/wrong/rounds.py" = "WA"
"#;

const TESTS: &str = r#"[problems.{key}]
title = "A stack"
solution_name = "stack"  # what the tests import
tests = { python = "testdata/{id}/test_stack.py" }  # pytest, unittest or plain asserts; JUnit for java
reference = "solutions/{id}/right.py"
samples = "test_starts_empty"  # of any other test, its author sees only the verdict

# `judge check` fails unless each of these gets its verdict.
[problems.{key}.expect]
"solutions/{id}/wrong/queue_order.py" = "WA"
"#;

impl Kind {
    /// Its part of problems.toml, where `{key}` stands for the ID as a key.
    pub(super) fn keys(self) -> &'static str {
        match self {
            Self::Program => PROGRAM,
            Self::Function => FUNCTION,
            Self::Tests => TESTS,
        }
    }

    pub(super) fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Program => &[
                ("solutions/{id}/README.md", template!("problem/README.md")),
                ("solutions/{id}/{id}.c", template!("problem/reference.c")),
                ("solutions/{id}/wrong/overflow.c", template!("problem/overflow.c")),
                ("testdata/{id}/validate.c", template!("problem/validate.c")),
                ("testdata/{id}/generate.c", template!("problem/generate.c")),
                ("testdata/{id}/1.in", "1 2\n"),
                ("testdata/{id}/1.out", "3\n"),
                ("testdata/{id}/2.in", "-1000000000000 5\n"),
                ("testdata/{id}/2.out", "-999999999995\n"),
                ("testdata/{id}/3.in", "1000000000000 1000000000000\n"),
                ("testdata/{id}/3.out", "2000000000000\n"),
            ],
            Self::Function => &[
                ("solutions/{id}/README.md", template!("function/README.md")),
                ("solutions/{id}/right.py", template!("function/right.py")),
                ("solutions/{id}/wrong/rounds.py", template!("function/rounds.py")),
                ("testdata/{id}/generate.py", template!("function/generate.py")),
                ("testdata/{id}/1.in", "[2, 5]\n"),
                ("testdata/{id}/1.out", "[1, 2.5]\n"),
                ("testdata/{id}/2.in", "[]\n"),
                ("testdata/{id}/2.out", "[]\n"),
            ],
            Self::Tests => &[
                ("solutions/{id}/README.md", template!("tests/README.md")),
                ("solutions/{id}/right.py", template!("tests/right.py")),
                ("solutions/{id}/wrong/queue_order.py", template!("tests/queue_order.py")),
                ("testdata/{id}/test_stack.py", template!("tests/test_stack.py")),
            ],
        }
    }
}
