//! Runs each mutant on the cases until one kills it, the likeliest killers first.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;

use super::faults::Fault;
use crate::build::Program;
use crate::command::stress::referee::{is_far_too_slow, with_stderr};
use crate::error::Result;
use crate::execute::{Bench, Trial};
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

struct Cull<'a> {
    bench: &'a Bench<'a>,
    /// For each case that has killed, the lines of its victims.
    kills: Mutex<IndexMap<usize, Vec<usize>>>,
}

pub fn fates(bench: &Bench, reference: &Source, faults: &[Fault]) -> Result<Vec<Fate>> {
    let (lab, cull) = (bench.lab, Cull { bench, kills: Mutex::default() });
    let build = |fault: &Fault| bench.build(&reference.with_text(fault.apply(reference.text())));
    let fate = |fault, is_alone| match build(fault)? {
        Ok(program) => cull.fate(program, fault.line, is_alone),
        Err(_) => Ok(Some(Fate::Uncompilable)),
    };
    let fates = lab.each("trying mutants", faults, |fault| fate(fault, false))?;
    let progress = crate::progress::Progress::start(
        "confirming time limits",
        fates.iter().filter(|fate| fate.is_none()).count(),
    );
    let settle = |(sure, fault): (Option<Fate>, _)| match sure {
        Some(sure) => Ok(sure),
        None => {
            let alone = fate(fault, true)?.expect("alone, every verdict stands");
            progress.advance();
            Ok(alone)
        }
    };
    fates.into_iter().zip(faults).map(settle).collect()
}

impl Cull<'_> {
    /// `None` after a TLE that a busy machine may have caused.
    fn fate(&self, program: Arc<Program>, line: usize, is_alone: bool) -> Result<Option<Fate>> {
        let trial = Trial { program: &program, overtime: !is_alone };
        let mut trouble = None;
        for index in self.order(line) {
            let result = self.bench.judge(trial, &self.bench.problem.cases[index].open()?)?;
            match result.verdict {
                Verdict::AC => {}
                Verdict::JE => {
                    trouble.get_or_insert_with(|| {
                        format!("case {}: {}", result.name, with_stderr(&result))
                    });
                }
                Verdict::TLE if !is_alone && !is_far_too_slow(self.bench, &program, &result) => {
                    return Ok(None);
                }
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
        let rest = (0..self.bench.problem.cases.len()).filter(move |case| !tried.contains(case));
        killers.into_iter().chain(rest)
    }
}
