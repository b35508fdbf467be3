//! An interactor whose log a checker reads, as in every interactive Polygon package. Kattis has one
//! validator, so that is a script which runs the two in turn.

use super::package::Package;
use super::programs::OutputValidator;
use crate::error::Result;
use crate::language::Source;
use crate::model::JuryProgram;

/// The adapter of an interactor leaves its log in the feedback folder.
const RUN: &str = r#"#!/bin/sh
# The interactor talks with the submission. If it accepts, the checker rules on its log.
here=$(dirname "$0")
@INTERACTOR@ "$1" "$2" "$3" 1 whole none @ARGUMENTS@
code=$?
[ "$code" = 42 ] || exit "$code"
: >> "$3/log.txt"
exec @CHECKER@ "$@" < "$3/log.txt" > /dev/null
"#;

impl Package<'_> {
    pub(super) fn add_checked_log(
        &mut self,
        interactor: &JuryProgram,
        checker: &JuryProgram,
    ) -> Result<OutputValidator> {
        let (talker, talks) = self.adapted(interactor, "interactor")?;
        if talks.gives_shares {
            return Err(self.refusal("an interactor that gives scores, and then a checker"));
        }
        let (reader, validator) = self.adapted(checker, "checker")?;
        let mut build = String::from("#!/bin/sh\nset -e\n");
        let run = RUN
            .replace("@INTERACTOR@", &self.add_part("interactor", &talker, &mut build)?)
            .replace("@CHECKER@", &self.add_part("checker", &reader, &mut build)?)
            .replace("@ARGUMENTS@", &shell_words::join(&interactor.args));
        self.add_script(format!("{}/build", self.validator_folder()), build);
        self.add_script(format!("{}/run", self.validator_folder()), run);
        Ok(validator)
    }

    /// Puts a program in a folder of its own, and returns the words that start it.
    fn add_part(&mut self, role: &str, source: &Source, build: &mut String) -> Result<String> {
        self.add_source(&format!("{}/{role}", self.validator_folder()), source);
        let (compiler, libraries) = match &*source.language.name {
            "python" | "pypy" => {
                return Ok(format!("python3 \"$here/{role}/{}\"", self.python_start()));
            }
            "c" => ("gcc -std=gnu17", " -lm"),
            "cpp" => ("g++ -std=gnu++2a", ""),
            other => return Err(self.refusal(format_args!("the {role} of a log in {other}"))),
        };
        let units = source.units.iter().map(|name| format!("{role}/{}", name.display()));
        let units = shell_words::join(units);
        *build += &format!("{compiler} -O2 -I {role} -o {role}/program {units}{libraries}\n");
        Ok(format!("\"$here/{role}/program\""))
    }
}
