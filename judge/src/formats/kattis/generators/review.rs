//! What can be read only once the cases of generators.yaml are made: the settings that a generator
//! wrote for its case, and whether each `match` is found.

use std::collections::HashMap;
use std::path::PathBuf;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::super::settings::Flags;
use crate::error::{Context, Result};
use crate::problem::Problem;

#[derive(Default)]
pub struct Review {
    pub constants: HashMap<String, String>,
    /// For each generated case with no settings of its own yet: those that it inherits.
    pub inherited: HashMap<String, Flags>,
    /// Each file, and a regular expression that is to be found in it.
    pub patterns: Vec<(PathBuf, String)>,
}

impl Review {
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        for case in &mut problem.cases {
            let file = case.input.with_extension("yaml");
            let Some(flags) = self.inherited.get(&case.name).filter(|_| file.exists()) else {
                continue;
            };
            let mut flags = flags.clone();
            flags.change(&file, &self.constants)?;
            let changed = flags.applied_to(case.clone());
            (case.input_runs, case.answer_runs) = (changed.input_runs, changed.answer_runs);
            let options = case.options_mut();
            options.args = changed.options.args.clone();
            options.checking.args = changed.options.checking.args.clone();
        }
        for (file, pattern) in self.patterns.iter().filter(|(file, _)| file.exists()) {
            let syntax = syntax::Config::new().multi_line(true).dot_matches_new_line(true);
            let regex = Regex::builder().syntax(syntax.unicode(false).utf8(false)).build(pattern);
            let finding = match regex {
                Ok(regex) if regex.is_match(&std::fs::read(file).reading(file)?) => continue,
                Ok(_) => "has no match for",
                Err(_) => "is not searched, as the judge cannot read the regular expression",
            };
            problem.warnings.push(format!("{} {finding} `{pattern}`", problem.shown(file)));
        }
        Ok(())
    }
}
