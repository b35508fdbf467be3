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

impl Kind {
    /// Its part of problems.toml, where `{key}` stands for the ID as a key.
    pub(super) fn keys(self) -> &'static str {
        match self {
            Self::Program => template!("problem/keys.toml.in"),
            Self::Function => template!("function/keys.toml.in"),
            Self::Tests => template!("tests/keys.toml.in"),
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
