//! Explains a failure to a beginner: the exception and its line, and a hint at the usual cause.
//! The knowledge is data, in `reasons.toml` and `hints.toml`. Nothing here changes a verdict.

mod difference;
mod hint;
mod reason;

use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde::Deserialize;

pub use difference::Difference;
pub use hint::Symptoms;

/// A regular expression over bytes, where `^` and `$` match at each line. It is compiled when first
/// used, so a run pays only for the languages that failed.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| regex(&self.text))
    }
}

/// Of a pattern that the judge itself holds, with the syntax of a `Pattern`.
pub(super) fn regex(pattern: &str) -> Regex {
    let syntax = syntax::Config::new().unicode(false).utf8(false).multi_line(true);
    Regex::builder().syntax(syntax).build(pattern).expect("the patterns are tested")
}
