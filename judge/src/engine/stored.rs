//! The results of one program that are kept between runs, and which of them may be trusted again.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::{Engine, PreparedProblem};
use crate::build::Program;
use crate::cache::{Key, ResultCache, Stamp};
use crate::checker::OpenCase;
use crate::error::{Context, Result};
use crate::execute::RunUntil;
use crate::model::{CaseOptions, CaseResult, Limits, Verdict};
use crate::units::KIB;

pub struct StoredResults {
    cache: ResultCache,
    engine: Engine,
    limits: Limits,
    /// Whether the solution is declared too slow.
    is_slow: bool,
    /// Its results that are within the time limit, but near it. They are stored if it gets a TLE.
    held_back: Mutex<Vec<(Key, Stored)>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    pub result: CaseResult,
    #[serde(skip)]
    pub is_second_run: bool,
    pub run_until: RunUntil,
}

/// A case's key, and the state of its files when that was worked out.
pub struct CaseKey {
    pub key: Key,
    stamps: (Stamp, Option<Stamp>),
    /// Of its input and its answer.
    content: (Key, Option<Key>),
    /// Of those that it puts in the working folder.
    files: Key,
}

impl Stored {
    /// A TLE that was stopped at the limit, as nothing rested on it. It stands in only for another
    /// run of that kind.
    fn was_cut_short(&self) -> bool {
        self.result.verdict == Verdict::TLE && self.run_until == RunUntil::Limit
    }
}

impl CaseKey {
    pub fn of(engine: &Engine, case: &OpenCase) -> Result<Self> {
        let (digests, stamps) = (&engine.digests, stamps(case)?);
        let input = digests.of(&case.input, stamps.0).reading(&case.case.input)?;
        let answer =
            case.answer.as_ref().zip(stamps.1).map(|(file, stamp)| digests.of(file, stamp));
        let answer = answer.transpose().reading(&case.case.answer)?;
        // With the name, identical cases are each run once, and so each reported as run.
        let files = Key::of(&engine.digests_of_files(case.case)?);
        let key = Key::of(&(&case.case.name, input, answer, case.case.options.as_deref(), files));
        Ok(CaseKey { key, stamps, content: (input, answer), files })
    }

    /// The same for cases that are links to the same files, and are judged alike.
    pub fn of_twins(&self, case: &OpenCase) -> Key {
        let options = case.case.options.as_deref().map(CaseOptions::without_validation);
        let inodes = (self.stamps.0.inode, self.stamps.1.map(|answer| answer.inode));
        Key::of(&(inodes, self.content, options.unwrap_or_default(), self.files))
    }

    /// Files that were edited during the run no longer match the key.
    fn still_fits(&self, engine: &Engine, case: &OpenCase) -> Result<bool> {
        let answer = self.stamps.1.zip(case.answer.as_ref());
        Ok(self.stamps.0.describes(&case.input)
            && answer.is_none_or(|(stamp, file)| stamp.describes(file))
            && Key::of(&engine.digests_of_files(case.case)?) == self.files)
    }
}

/// What a result depends on besides the program and the case. `None` where a result is no guide to
/// the next.
pub fn conditions(prepared: &PreparedProblem, limits: Limits) -> Option<Key> {
    let jury = prepared.jury_keys();
    (!prepared.is_random()).then(|| Key::of(&(limits, &prepared.problem.task, jury)))
}

impl StoredResults {
    /// `None` where a result is no guide to the next.
    pub fn open(prepared: &Arc<PreparedProblem>, program: &Program, is_slow: bool) -> Option<Self> {
        let (problem, limits) = (&prepared.problem, prepared.limits(program));
        // The path is in what a program says as it fails.
        let solution =
            (program.key, program.path.as_os_str(), is_slow.then_some(problem.margin_rule));
        let engine = prepared.engine.clone();
        let cache = ResultCache::open(&engine.cache, &(solution, conditions(prepared, limits)?))?;
        Some(Self { cache, engine, limits, is_slow, held_back: Mutex::default() })
    }

    pub fn key(&self, case: &OpenCase) -> Result<CaseKey> {
        CaseKey::of(&self.engine, case)
    }

    pub fn get(&self, key: &CaseKey) -> Option<Stored> {
        let mut stored: Stored = self.engine.settings.reuse.then(|| self.cache.get(key.key))??;
        stored.result.cached = true;
        stored.result.is_close_call = stored.was_cut_short();
        Some(stored)
    }

    /// Stores a result if another run can be trusted to give the same verdict.
    pub fn set(&self, key: &CaseKey, case: &OpenCase, stored: &Stored) -> Result<()> {
        let result = &stored.result;
        let share_of_memory = (result.memory_kib * KIB) as f64 / self.limits.memory as f64;
        let is_timeout = result.verdict == Verdict::TLE;
        let is_sound = key.still_fits(&self.engine, case)?
            && (!result.is_doubtful() || stored.was_cut_short())
            && (is_timeout || !(0.9..1.1).contains(&share_of_memory));
        let rests_on_time =
            !is_timeout && result.cpu_ms / 1000.0 > self.limits.cpu.as_secs_f64() / 2.0;
        self.cache.set(key.key, (is_sound && !rests_on_time).then_some(stored));
        if self.is_slow && is_sound && rests_on_time {
            self.held_back.lock().unwrap().push((key.key, stored.clone()));
        }
        Ok(())
    }

    /// The solution has proved too slow, as declared, so its other times change nothing.
    pub fn keep_held_back(&self) {
        for (key, stored) in self.held_back.lock().unwrap().drain(..) {
            self.cache.set(key, Some(&stored));
        }
    }
}

fn stamps(case: &OpenCase) -> Result<(Stamp, Option<Stamp>)> {
    let answer = case.answer.as_ref().map(Stamp::of).transpose().reading(&case.case.answer)?;
    Ok((Stamp::of(&case.input).reading(&case.case.input)?, answer))
}
