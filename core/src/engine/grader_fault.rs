//! Tells a grader or driver that does not compile from a submission that does not.
//!
//! A submission can make a compiler print anything, and break the code that follows it. So the setter
//! is blamed only on the evidence of builds in which no contestant has a part.

use std::path::Path;

use super::PreparedProblem;
use crate::error::{Error, Result, refuse};
use crate::language::{Grader, Source};
use crate::model::Verdict;

/// Answers for when the setter gives none. Wherever a driver puts its answer, one of them parses:
/// as declarations, as an expression, or after a type in C.
const STAND_INS: [&str; 3] = ["", "0", "stand_in(){}"];

/// How compilers report a fault that no missing function can cause.
const SYNTAX_ERRORS: [&str; 8] = [
    "expected",
    "syntax error",
    "syntaxerror",
    "no such file or directory",
    "missing terminating",
    "unclosed",
    "end of file",
    "#error",
];

impl PreparedProblem {
    /// Fails if the setter's code for this source is broken. `errors` are those of its build.
    pub(super) fn require_sound_graders(
        &self,
        source: &Source,
        errors: Option<&str>,
    ) -> Result<()> {
        if errors.is_none() && !source.is_interpreted() {
            return Ok(());
        }
        for grader in self.problem.graders_of(source)? {
            let fault = match errors {
                _ if source.is_interpreted() && grader.template.is_none() => {
                    self.fault_in_syntax(source, &grader)?
                }
                Some(errors) => self.fault_in_build(source, &grader, errors)?,
                None => None,
            };
            if let Some(fault) = fault {
                let (role, path) = (grader.role(), self.problem.shown(&grader.path));
                refuse!(Problem: "the {role} {path} does not compile{fault}");
            }
        }
        Ok(())
    }

    /// Checks an interpreted grader on its own, as the submission's build reads only the author's file.
    fn fault_in_syntax(&self, source: &Source, grader: &Grader) -> Result<Option<String>> {
        let Some(entry) = &grader.entry else { return Ok(None) };
        let alone = Source::from_text(entry, &source.language, &grader.files[entry]);
        Ok(self.engine.builder.build(&alone)?.err().map(|words| format!(":\n{words}")))
    }

    fn fault_in_build(
        &self,
        source: &Source,
        grader: &Grader,
        errors: &str,
    ) -> Result<Option<String>> {
        let is_built =
            |name: &std::path::PathBuf| source.is_code(name) || source.language.is_header(name);
        if grader.template.is_none() && !grader.files.keys().any(is_built) {
            return Ok(None);
        }
        let mut fault = None;
        for solution in self.solutions_like(source) {
            let Some(words) = self.errors_of(&solution)? else { return Ok(None) };
            let path = self.problem.shown(&solution.path);
            fault.get_or_insert(format!(" with the setter's solution {path}:\n{words}"));
        }
        if fault.is_some() {
            return Ok(fault);
        }
        self.fault_with_stand_ins(source, grader, errors)
    }

    /// Builds the setter's code with each of `STAND_INS` in place of the submission. The code is at
    /// fault if every build has a syntax error, and in one the first error is the submission's own.
    fn fault_with_stand_ins(
        &self,
        source: &Source,
        grader: &Grader,
        errors: &str,
    ) -> Result<Option<String>> {
        let Some(error) = first_error(errors).filter(|error| is_of_syntax(error)) else {
            return Ok(None);
        };
        let empty =
            Path::new("stand_in").with_extension(source.path.extension().unwrap_or_default());
        let (path, texts) = match grader.template {
            Some(_) => (&grader.path, &STAND_INS[..]),
            None => (&empty, &STAND_INS[..1]),
        };
        let is_of_own_code = |words: &str| match &grader.template {
            Some(template) => (template.lines().map(str::trim))
                .any(|line| line.len() > 3 && words.contains(line) && errors.contains(line)),
            // An empty file is itself an error in Go and Pascal.
            None => !words.contains("stand_in."),
        };
        let mut fault = None;
        for text in texts {
            let plain = Source::from_text(path, &source.language, text.as_bytes());
            let words = self.errors_of(&Source { is_function: source.is_function, ..plain })?;
            let words = words.unwrap_or_default();
            if !words.lines().filter_map(first_error).any(is_of_syntax) {
                return Ok(None);
            } else if first_error(&words) == Some(error) && is_of_own_code(&words) {
                fault = Some(format!(", whatever is submitted:\n{words}"));
            }
        }
        Ok(fault)
    }

    /// The setter's solutions in this language that are meant to compile, where they are at hand.
    fn solutions_like(&self, source: &Source) -> impl Iterator<Item = Source> {
        let solutions = self.problem.setter.solutions.iter().filter(|_| !source.is_function);
        let compiling = solutions.filter(|solution| !solution.expectation.requires(Verdict::CE));
        let read = compiling.filter_map(|solution| self.problem.solution(&solution.source).ok());
        read.filter(|solution| solution.language.name == source.language.name)
    }

    fn errors_of(&self, source: &Source) -> Result<Option<String>> {
        let admitted = self.problem.admit(source)?.map_err(Error::Problem)?;
        Ok(self.engine.builder.build(&admitted)?.err())
    }
}

/// The compiler's first complaint, less the place, which moves with the length of an answer.
fn first_error(words: &str) -> Option<&str> {
    words.lines().find_map(|line| {
        let start = ["SyntaxError", "error", "Error"].iter().find_map(|word| {
            let is_whole = |(at, _): &(usize, &str)| *at == 0 || line[..*at].ends_with(' ');
            line.match_indices(word).find(is_whole)
        })?;
        Some(&line[start.0..])
    })
}

fn is_of_syntax(error: &str) -> bool {
    SYNTAX_ERRORS.iter().any(|words| error.to_lowercase().contains(words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_function_is_no_fault_of_syntax() {
        for (words, is_graders) in [
            ("g.c: In function 'main':\ng.c:3:1: error: expected ';' before '}' token", true),
            ("g.cpp:1:10: fatal error: p.h: No such file or directory", true),
            ("grader.java:2: error: ';' expected", true),
            ("  File \"d.py\", line 2\nSyntaxError: invalid syntax", true),
            (
                "g.cpp:3:5: error: 'f' was not declared in this scope\ng.cpp:4:1: error: expected",
                false,
            ),
            ("undefined reference to `f'\ncollect2: error: ld returned 1 exit status", false),
            ("error[E0425]: cannot find function `f` in module `p`", false),
            ("my_error_expected.c:1:1: error: unknown type name", false),
        ] {
            assert_eq!(first_error(words).is_some_and(is_of_syntax), is_graders, "{words}");
        }
    }
}
