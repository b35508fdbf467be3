//! Which results may stand in for a run, and the store of one program's results on single cases.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::keys::CaseKey;
use super::schedule::Job;
use super::{Engine, PreparedProblem};
use crate::build::Program;
use crate::cache::{Key, ResultCache};
use crate::checker::OpenCase;
use crate::error::Result;
use crate::execute::RunUntil;
use crate::model::{CaseResult, SolutionResult, Verdict};
use crate::units::{KIB, ms};

/// Where a case's result may be used again. Each level allows those before it too.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Trust {
    /// A JE.
    Nowhere,
    /// The machine may have caused it. It serves only for links to the same files, in this run.
    LinkedCases,
    /// It was near the memory limit. It serves as part of a submission's whole result.
    WholeResult,
    /// It took over half the time limit. It is stored once its solution has proved too slow, as declared.
    SlowSolution,
    Anywhere,
}

impl Trust {
    /// The pair is the share that the run took of the limit on CPU time, and of that on memory.
    fn of(result: &CaseResult, (of_time, of_memory): (f64, f64)) -> Self {
        match result.verdict {
            Verdict::JE => Self::Nowhere,
            _ if result.is_doubtful() => Self::LinkedCases,
            Verdict::TLE => Self::Anywhere,
            _ if (0.9..1.1).contains(&of_memory) => Self::WholeResult,
            _ if of_time > 0.5 => Self::SlowSolution,
            _ => Self::Anywhere,
        }
    }
}

impl SolutionResult {
    /// Whether it may stand in for judging the same submission again. A CE or a JE may not: a compile
    /// error has its own entry in the cache, or is not to be trusted.
    pub fn will_repeat(&self) -> bool {
        let is_trusted = |case| Trust::of(case, (0.0, 0.0)) >= Trust::WholeResult;
        self.message.is_none() && self.cases.iter().all(is_trusted)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    pub result: CaseResult,
    #[serde(skip)]
    pub is_second_run: bool,
    pub run_until: RunUntil,
}

impl Stored {
    /// Whether it tells all that the job is to find out.
    pub fn serves(&self, job: Job, wants_details: bool) -> bool {
        let Self { result, is_second_run, run_until } = self;
        (result.verdict == Verdict::AC || result.details.is_some() || !wants_details)
            && (result.verdict != Verdict::TLE || *run_until >= job.run_until)
            && (*is_second_run || !job.is_second_run)
    }

    pub fn for_linked_case(&self, name: &str) -> Option<Self> {
        let result = CaseResult { name: name.into(), cached: true, ..self.result.clone() };
        (Trust::of(&result, (0.0, 0.0)) >= Trust::LinkedCases).then_some(Self { result, ..*self })
    }

    /// A TLE that was stopped at the limit, as nothing rested on it. It is stored though it is a close
    /// call, as it `serves` only for another run of that kind.
    fn was_cut_short(&self) -> bool {
        self.result.verdict == Verdict::TLE && self.run_until == RunUntil::Limit
    }
}

pub struct StoredResults {
    cache: ResultCache,
    engine: Arc<Engine>,
    time_limit_ms: f64,
    memory_limit_kib: f64,
    /// For a solution that is declared too slow: its results of `Trust::SlowSolution` so far.
    held_back: Option<Mutex<Vec<(Key, Stored)>>>,
}

impl StoredResults {
    /// `None` for a random problem, and under `--stderr`, which a stored result could not show.
    pub fn open(prepared: &PreparedProblem, program: &Program, is_slow: bool) -> Option<Self> {
        let (engine, limits) = (prepared.engine.clone(), prepared.executor.limits(program));
        // One run under `--no-cache` leaves its results for the next, but a service has no next.
        let is_never_read = engine.settings.is_shared && !engine.settings.reuse;
        if is_never_read || prepared.executor.is_random() || prepared.problem.shows_stderr {
            return None;
        }
        Some(Self {
            cache: engine.results(&(prepared.key_of_runs(program), is_slow)),
            engine,
            time_limit_ms: ms(limits.cpu),
            memory_limit_kib: limits.memory as f64 / KIB as f64,
            held_back: is_slow.then(Mutex::default),
        })
    }

    pub fn get(&self, key: &CaseKey) -> Option<Stored> {
        let mut stored: Stored = self.cache.get(key.named)?;
        (stored.result.cached, stored.result.is_close_call) = (true, stored.was_cut_short());
        Some(stored)
    }

    /// Stores a result that can be trusted, and else forgets the case's earlier one.
    pub fn set(&self, key: &CaseKey, case: &OpenCase, stored: &Stored) -> Result<()> {
        let CaseResult { cpu_ms, memory_kib, .. } = stored.result;
        let shares = (cpu_ms / self.time_limit_ms, memory_kib as f64 / self.memory_limit_kib);
        let trust = match key.still_fits(&self.engine.digests, case)? {
            false => Trust::Nowhere,
            true if stored.was_cut_short() => Trust::Anywhere,
            true => Trust::of(&stored.result, shares),
        };
        self.cache.set(key.named, (trust == Trust::Anywhere).then_some(stored));
        if let Some(held_back) = self.held_back.as_ref().filter(|_| trust == Trust::SlowSolution) {
            held_back.lock().unwrap().push((key.named, stored.clone()));
        }
        Ok(())
    }

    /// The solution has proved too slow, as declared, so its other times change nothing.
    pub fn keep_held_back(&self) {
        let held_back =
            self.held_back.iter().flat_map(|held| std::mem::take(&mut *held.lock().unwrap()));
        held_back.for_each(|(key, stored)| self.cache.set(key, Some(&stored)));
    }
}
