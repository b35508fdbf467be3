//! The default output validator of Kattis packages: tokens, compared as a case's arguments say.

use std::fs::File;

use super::text::{Comparison, TokenRules};
use super::{Checker, CheckerKind, OpenCase, Runner};
use crate::error::{Error, Result, suggest};
use crate::model::Outcome;

pub const KIND: CheckerKind = CheckerKind {
    name: "kattis-default",
    about: "Tokens in any letter case, with the `args` of Kattis's default output validator.",
    keys: &["args"],
    make: |spec| Box::new(KattisDefault(spec.args.clone())),
};

const KNOWN: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

struct KattisDefault(Vec<String>);

impl KattisDefault {
    fn on(&self, case: &OpenCase) -> Result<Comparison> {
        comparison(&[&self.0, case.checker_args()].concat(), true).map_err(Error::Problem)
    }
}

impl Checker for KattisDefault {
    fn check(&self, case: &OpenCase, output: &File, runner: &dyn Runner) -> Result<Outcome> {
        self.on(case)?.check(case, output, runner)
    }

    fn passes_wrong_integers(&self, case: &OpenCase) -> Result<Option<bool>> {
        self.on(case)?.passes_wrong_integers(case)
    }
}

/// How the default output validator compares, given these arguments. `may_override` lets a later
/// tolerance replace an earlier one.
pub fn comparison(args: &[String], may_override: bool) -> Result<Comparison, String> {
    let mut rules = TokenRules { ignore_case: true, ..TokenRules::default() };
    let mut args = args.iter();
    while let Some(flag) = args.next() {
        let (absolute, relative) = (&mut rules.absolute_tolerance, &mut rules.relative_tolerance);
        let tolerances = match flag.as_str() {
            "case_sensitive" => {
                rules.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                rules.same_spacing = true;
                continue;
            }
            "float_tolerance" => vec![absolute, relative],
            "float_absolute_tolerance" => vec![absolute],
            "float_relative_tolerance" => vec![relative],
            _ => {
                let advice = suggest(flag, KNOWN);
                return Err(format!("the default output validator has no flag `{flag}`; {advice}"));
            }
        };
        let number = args.next().and_then(|number| number.parse::<f64>().ok());
        let number = number
            .filter(|number| number.is_finite() && *number >= 0.0)
            .ok_or_else(|| format!("`{flag}` needs a number after it, such as `1e-6`"))?;
        for tolerance in tolerances {
            if tolerance.replace(number).is_some() && !may_override {
                return Err(format!("`{flag}` sets a tolerance a second time; remove one"));
            }
        }
    }
    Ok(Comparison::Tokens(rules))
}
