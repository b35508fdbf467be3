//! Picks the hint of `hints.toml` that fits a failure.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Difference, Pattern};
use crate::file::holds;
use crate::language::Source;
use crate::model::Verdict;

/// What is known of a failure, beside the source.
pub struct Symptoms<'a> {
    pub verdict: Verdict,
    /// The message and standard error, or the compiler's words.
    pub said: &'a str,
    /// The start of the output.
    pub output: &'a [u8],
    pub difference: Option<Difference>,
    /// Whether the problem names files for its input or output.
    pub uses_files: bool,
}

/// `hints.toml` explains the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hint {
    languages: Option<Vec<String>>,
    verdicts: Vec<Verdict>,
    said: Option<Pattern>,
    source: Option<Pattern>,
    unless_source: Option<Pattern>,
    difference: Option<Difference>,
    #[serde(default)]
    standard_streams: bool,
    #[serde(default)]
    without_debug: bool,
    text: String,
}

#[derive(Deserialize)]
struct Table {
    hint: Vec<Hint>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("hints.toml")).expect("it is well formed"));

impl Source {
    /// The first hint that fits. Its text is the table's, with nothing of the program or the case.
    pub fn hint(&self, symptoms: &Symptoms) -> Option<String> {
        TABLE.hint.iter().find(|hint| hint.fits(self, symptoms)).map(|hint| hint.text.clone())
    }

    pub fn hint_at_compile_error(&self, said: &str) -> Option<String> {
        let verdict = Verdict::CE;
        self.hint(&Symptoms { verdict, said, output: b"", difference: None, uses_files: false })
    }
}

impl Hint {
    fn fits(&self, source: &Source, symptoms: &Symptoms) -> bool {
        let language = &source.language;
        let is_in_source = |pattern: &Pattern| {
            let texts = source.units.iter().map(|unit| &source.files[unit]);
            { texts }.any(|text| is_found(pattern, text, symptoms.output))
        };
        self.verdicts.contains(&symptoms.verdict)
            && self.languages.as_ref().is_none_or(|names| names.contains(&language.family))
            && self.difference.is_none_or(|wanted| symptoms.difference == Some(wanted))
            && !(self.standard_streams && symptoms.uses_files)
            && !(self.without_debug && language.checks().is_some())
            && self.said.as_ref().is_none_or(|said| said.regex().is_match(symptoms.said))
            && self.source.as_ref().is_none_or(is_in_source)
            && !self.unless_source.as_ref().is_some_and(is_in_source)
    }
}

/// What a group named `printed` matches must be in the output too.
fn is_found(pattern: &Pattern, text: &[u8], output: &[u8]) -> bool {
    pattern.regex().captures_iter(text).take(100).any(|found| {
        let printed = found.get_group_by_name("printed");
        printed.is_none_or(|printed| holds(output, &text[printed]))
    })
}

#[cfg(test)]
mod tests {
    use super::TABLE;
    use crate::language::Languages;

    #[test]
    fn every_pattern_compiles_and_every_language_exists() {
        let languages = Languages::built_in();
        for hint in &TABLE.hint {
            for pattern in [&hint.said, &hint.source, &hint.unless_source].into_iter().flatten() {
                assert!(!pattern.regex().is_match(""), "{} matches anything", pattern.text);
            }
            for name in hint.languages.iter().flatten() {
                assert!(languages.named(name).is_ok(), "{name}");
            }
        }
    }
}
