//! Runs each mutant on the cases until one kills it, the likeliest killers first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use super::faults::Fault;
use crate::build::Program;
use crate::engine::{PreparedProblem, Work};
use crate::error::Result;
use crate::language::Source;
use crate::model::Verdict;

pub enum Fate {
    Uncompilable,
    /// By the case at this place in the problem's list.
    Killed(usize, Verdict),
    Survived(Arc<Program>),
    /// No case killed it, and the checker failed on one, for this reason.
    Unjudged(String),
}

struct MutantTester<'a> {
    prepared: &'a PreparedProblem,
    /// For each case that has killed, the lines of its victims.
    kills: Mutex<IndexMap<usize, Vec<usize>>>,
}

pub fn fates(
    work: &Work,
    prepared: &PreparedProblem,
    reference: &Source,
    faults: &[Fault],
) -> Result<Vec<Fate>> {
    let tester = MutantTester { prepared, kills: Mutex::default() };
    let build = |fault: &Fault| prepared.build(&reference.with_text(fault.apply(reference.text())));
    let fate = |fault: &Fault, is_second_run| match build(fault)? {
        Ok(program) => tester.fate(program, fault.line, is_second_run),
        Err(_) => Ok(Some(Fate::Uncompilable)),
    };
    let fates = work.each_with_second_runs("trying mutants", faults, fate, Option::is_none)?;
    Ok(fates.into_iter().map(|fate| fate.expect("in a second run, every verdict stands")).collect())
}

impl MutantTester<'_> {
    /// `None` after a TLE that a busy machine may have caused.
    fn fate(
        &self,
        program: Arc<Program>,
        line: usize,
        is_second_run: bool,
    ) -> Result<Option<Fate>> {
        let mut trouble = None;
        for index in self.order(line) {
            let case = self.prepared.problem.cases[index].open()?;
            let result = self.prepared.executor.trial(&program, &case).judge()?;
            match result.verdict {
                Verdict::AC => {}
                Verdict::JE => {
                    trouble.get_or_insert_with(|| {
                        format!("case {}: {}", result.name, result.with_stderr())
                    });
                }
                _ if result.is_close_call && !is_second_run => return Ok(None),
                verdict => {
                    self.kills.lock().unwrap().entry(index).or_default().push(line);
                    return Ok(Some(Fate::Killed(index, verdict)));
                }
            }
        }
        Ok(Some(trouble.map_or(Fate::Survived(program), Fate::Unjudged)))
    }

    /// Cases that killed on this line, then those that killed most, then the rest in their order.
    fn order(&self, line: usize) -> impl Iterator<Item = usize> {
        let kills = self.kills.lock().unwrap();
        let mut killers: Vec<usize> = kills.keys().copied().collect();
        killers
            .sort_by_cached_key(|case| Reverse((kills[case].contains(&line), kills[case].len())));
        let tried: HashSet<usize> = killers.iter().copied().collect();
        let rest = (0..self.prepared.problem.cases.len()).filter(move |case| !tried.contains(case));
        killers.into_iter().chain(rest)
    }
}
