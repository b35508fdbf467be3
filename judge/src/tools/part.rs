//! `--solution` and `--case`: the part of the problems that is to be judged.

use std::borrow::Cow;
use std::path::Path;

use crate::error::{Error, Result, refuse};
use crate::formats::Selection;
use crate::model::{LeftOut, Solution};
use crate::problem::{Draft, Problem};

/// Globs. Where there are none, all is chosen.
#[derive(Clone, Default)]
pub struct Part {
    pub solutions: Vec<String>,
    pub cases: Vec<String>,
}

impl Part {
    /// Refuses a glob that matches nothing in any of the problems, and two that share no problem.
    pub fn require_matches(&self, drafts: &[Draft]) -> Result<()> {
        let problems = || drafts.iter().map(|draft| &draft.problem);
        let solutions = || problems().flat_map(|problem| &problem.setter.solutions);
        for glob in &self.solutions {
            let chosen = solutions_matching(std::slice::from_ref(glob))?;
            if !solutions().any(|solution| holds(&chosen, solution)) {
                let example = solutions().next_back().map_or("", |solution| &solution.label);
                refuse!(
                    "no declared solution matches `{glob}`; give a path like `{example}`, its end, or a folder in it"
                );
            }
        }
        let cases = || problems().flat_map(|problem| &problem.cases);
        for glob in &self.cases {
            let chosen = Selection::new(std::slice::from_ref(glob)).map_err(Error::Usage)?;
            if !cases().any(|case| chosen.holds(case)) {
                let owner = if let [only] = drafts { &only.problem.id } else { "these problems" };
                let example = cases().next().map_or("", |case| &case.name);
                refuse!("no case of {owner} matches `{glob}`; cases have names like `{example}`");
            }
        }
        for draft in drafts {
            if self.of(draft)?.is_some() {
                return Ok(());
            }
        }
        refuse!("--solution and --case match in different problems; leave out one of them")
    }

    /// This part of a draft, if it has a share in it.
    pub fn of<'a>(&self, draft: &'a Draft) -> Result<Option<Cow<'a, Draft>>> {
        let mut draft = Cow::Borrowed(draft);
        let is_all = self.solutions.is_empty() && self.cases.is_empty();
        Ok((is_all || self.narrow(&mut draft.to_mut().problem)?.is_some()).then_some(draft))
    }

    /// Keeps only this part of a problem. `None` if it has no share in it.
    pub fn narrow(&self, problem: &mut Problem) -> Result<Option<LeftOut>> {
        let (cases, solutions) = (problem.cases.len(), problem.setter.solutions.len());
        if !self.solutions.is_empty() {
            let chosen = solutions_matching(&self.solutions)?;
            problem.setter.solutions.retain(|solution| holds(&chosen, solution));
        }
        if !self.cases.is_empty() {
            Selection::new(&self.cases).map_err(Error::Usage)?.narrow(problem);
        }
        let is_out = (!self.solutions.is_empty() && problem.setter.solutions.is_empty())
            || (!self.cases.is_empty() && problem.cases.is_empty());
        Ok((!is_out).then(|| LeftOut {
            cases: cases - problem.cases.len(),
            solutions: solutions - problem.setter.solutions.len(),
        }))
    }
}

/// A glob may match from any folder on, so that `wrong` and `slow.cpp` both work.
fn solutions_matching(globs: &[String]) -> Result<Selection> {
    Selection::new(globs).map_err(Error::Usage)?;
    let anywhere = |glob: &String| format!("**/{}", glob.trim_start_matches("./"));
    Selection::new(&globs.iter().map(anywhere).collect::<Vec<_>>()).map_err(Error::Usage)
}

/// By the path as declared, or by the whole path, with which a shell may complete it.
fn holds(chosen: &Selection, solution: &Solution) -> bool {
    chosen.matches(Path::new(&solution.label)) || chosen.matches(&solution.source)
}
