//! The checker `regex`: each line of the expected output is a regular expression to find, in order.

use std::fs::File;

use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use crate::checker::{Checker, CheckerKind, OpenCase, Runner};
use crate::error::{Result, refuse};
use crate::file::count_of;
use crate::model::Outcome;
use crate::printable::{printable, shortened};
use crate::units::unless_none;

pub const KIND: CheckerKind = CheckerKind {
    name: "regex",
    about: "Output in which each line of the expected output, as a regular expression, is found in order.",
    keys: &["ignore_case"],
    make: |spec| Box::new(Patterns { ignore_case: spec.ignore_case }),
};

struct Patterns {
    ignore_case: bool,
}

impl Checker for Patterns {
    fn check(&self, case: &OpenCase, output: &File, _: &dyn Runner) -> Result<Outcome> {
        let [expected, found] = case.both_whole(output)?;
        let syntax =
            syntax::Config::new().multi_line(true).crlf(true).case_insensitive(self.ignore_case);
        let expected = String::from_utf8_lossy(&expected);
        let mut patterns = Vec::new();
        for (line, number) in
            expected.lines().map(str::trim_end).zip(1..).filter(|(own, _)| !own.is_empty())
        {
            match Regex::builder().syntax(syntax).build(line) {
                Ok(regex) => patterns.push((line, regex)),
                Err(error) => {
                    let why = error.syntax_error().map_or(error.to_string(), ToString::to_string);
                    refuse!(Problem: "case {}: line {number} of the expected output: {why}", case.case.name);
                }
            }
        }
        let mut from = 0;
        for (line, regex) in patterns {
            let Some(place) = regex.find(Input::new(&found).range(from..)) else {
                let line_number = 1 + count_of(&found[..from], b"\n");
                let start =
                    unless_none(from, |_| format!(" after the last match, on line {line_number}"));
                let line = printable(shortened(line, 100));
                return Ok(Outcome::wrong(format!(
                    "nothing in the output matches `{line}`{start}"
                )));
            };
            from = place.end();
        }
        Ok(Outcome::accepted())
    }

    fn has_written_answers(&self) -> bool {
        true
    }
}
