//! Checkers: an output in, an `Outcome` out. The rest of the judge sees only the `Checker` trait.

mod chance;
mod distribution;
pub mod external;
pub mod kattis_default;
mod open_case;
mod runner;
mod spots;
pub mod text;

use std::fs::File;

pub use open_case::OpenCase;
pub use runner::{Finished, Invocation, Runner, TakeFile};

use crate::error::Result;
use crate::model::{CheckerSpec, Outcome};

/// The checkers that problems.toml and `--checker` can name.
pub const KINDS: &[CheckerKind] = &[
    text::LINES,
    text::EXACT,
    text::TOKENS,
    text::TOKEN_LINES,
    text::FLOAT,
    text::numbers::KIND,
    text::patterns::KIND,
    text::json::KIND,
    external::TESTLIB,
    external::KATTIS,
    external::CMS,
    spots::KIND,
    distribution::KIND,
    kattis_default::KIND,
];

#[derive(Debug)]
pub struct CheckerKind {
    pub name: &'static str,
    /// One sentence, for the JSON Schema of problems.toml.
    pub about: &'static str,
    /// The keys that it takes beside `kind`. It cannot do without `source`.
    pub keys: &'static [&'static str],
    make: fn(&CheckerSpec) -> Box<dyn Checker>,
}

pub trait Checker: Send + Sync {
    /// Judges an output, or what `Sampling::to_store` gave. `runner` runs the spec's `source`.
    fn check(&self, case: &OpenCase, output: &File, runner: &dyn Runner) -> Result<Outcome>;

    fn needs_answer(&self) -> bool {
        true
    }

    /// Whether a right program may print something else each time.
    fn is_random(&self) -> bool {
        false
    }

    /// Whether the setter wrote its rules. It may then ignore the answer, or reject a copy of it.
    fn is_custom(&self) -> bool {
        false
    }

    /// Whether an expected output is written by hand, and is no copy of the reference's.
    fn has_written_answers(&self) -> bool {
        false
    }

    /// For a checker with a tolerance, on an expected output whose numbers are all integers: whether
    /// one of them could be wrong and pass.
    fn passes_wrong_integers(&self, _: &OpenCase) -> Result<Option<bool>> {
        Ok(None)
    }

    /// For a checker that judges several runs on a case together.
    fn sampling(&self) -> Option<&dyn Sampling> {
        None
    }
}

pub trait Sampling {
    fn runs(&self) -> u32;

    /// What to keep of one run, when `kept` bytes are kept already; or why it fails at once.
    fn draws(
        &self,
        case: &OpenCase,
        output: &File,
        kept: u64,
        runner: &dyn Runner,
    ) -> Result<Result<Vec<u8>, Outcome>>;

    fn check_runs(&self, case: &OpenCase, runs: &[Vec<u8>]) -> Result<Outcome>;

    /// The expected file for these runs of the reference.
    fn to_store(&self, case: &OpenCase, runs: &[Vec<u8>]) -> Result<Vec<u8>>;
}

pub fn kind(name: &str) -> Option<&'static CheckerKind> {
    KINDS.iter().find(|kind| kind.name == name)
}

pub fn of(spec: &CheckerSpec) -> Box<dyn Checker> {
    (kind(spec.kind).expect("a spec names a listed kind").make)(spec)
}

impl CheckerKind {
    /// Whether it works with no key given.
    pub fn is_built_in(&self) -> bool {
        !self.keys.contains(&"source")
    }
}
