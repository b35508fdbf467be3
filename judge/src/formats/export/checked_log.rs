//! An interactor whose log a checker reads, as in every interactive Polygon package. Kattis has one
//! validator, so that is a script which runs the two in turn.

use super::package::Package;
use super::programs::OutputValidator;
use crate::error::Result;
use crate::model::JuryProgram;

/// The adapter of an interactor leaves its log in the feedback folder.
const RUN: &str = r#"# The interactor talks with the submission. If it accepts, the checker rules on its log.
@INTERACTOR@ "$1" "$2" "$3" 1 never none @ARGUMENTS@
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
            return self.lack("an interactor that gives scores, and then a checker");
        }
        let (reader, validator) = self.adapted(checker, "checker")?;
        self.add_scripted([("interactor", &talker), ("checker", &reader)], |[talks, reads]| {
            let args = shell_words::join(&interactor.args);
            RUN.replace("@INTERACTOR@", &talks)
                .replace("@CHECKER@", &reads)
                .replace("@ARGUMENTS@", &args)
        })?;
        Ok(validator)
    }
}
