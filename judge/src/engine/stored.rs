//! The results of one program that are kept between runs, and which of them may be trusted again.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::{Engine, PreparedProblem};
use crate::build::Program;
use crate::cache::{Key, ResultCache, Stamp};
use crate::checker::OpenCase;
use crate::error::{Context, Result};
use crate::model::{CaseOptions, CaseResult, Limits, Verdict};
use crate::units::KIB;

pub struct StoredResults {
    cache: ResultCache,
    engine: Engine,
    limits: Limits,
    /// Whether the solution is declared too slow.
    is_slow: bool,
    /// Its results that are near the time limit or past it. They stand once one TLE is confirmed.
    held_back: Mutex<Vec<(Key, Stored)>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Stored {
    pub result: CaseResult,
    /// It was run with nothing else running.
    pub is_confirmed: bool,
    pub had_overtime: bool,
}

/// A case's key, and the state of its files when that was worked out.
pub struct CaseKey {
    pub key: Key,
    stamps: (Stamp, Option<Stamp>),
    /// Of those that it puts in the working folder.
    files: Key,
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
        Ok(CaseKey { key, stamps, files })
    }

    /// The same for cases that are links to the same files, and are judged alike.
    pub fn of_twins(&self, case: &OpenCase) -> Key {
        let options = case.case.options.as_deref().map(CaseOptions::without_validation);
        Key::of(&(self.stamps, options.unwrap_or_default(), self.files))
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
        Some(stored)
    }

    /// Stores a result if another run can be trusted to give the same verdict.
    pub fn set(&self, key: &CaseKey, case: &OpenCase, stored: &Stored) -> Result<()> {
        let result = &stored.result;
        let share_of_memory = (result.memory_kib * KIB) as f64 / self.limits.memory as f64;
        let is_timeout = result.verdict == Verdict::TLE;
        // Files edited during the run no longer match the key.
        let is_sound = stamps(case)? == key.stamps
            && Key::of(&self.engine.digests_of_files(case.case)?) == key.files
            && result.verdict != Verdict::JE
            && !result.was_killed
            && (is_timeout || !(0.9..1.1).contains(&share_of_memory));
        let rests_on_time = match is_timeout {
            true => !stored.is_confirmed,
            false => result.cpu_ms / 1000.0 > self.limits.cpu.as_secs_f64() / 2.0,
        };
        self.cache.set(key.key, (is_sound && !rests_on_time).then_some(stored));
        if self.is_slow && stored.is_confirmed {
            self.held_back.lock().unwrap().retain(|(earlier, _)| *earlier != key.key);
        }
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
    let stamp = |file: &std::fs::File| file.metadata().map(|metadata| Stamp::of(&metadata));
    let answer = case.answer.as_ref().map(stamp).transpose().reading(&case.case.answer)?;
    Ok((stamp(&case.input).reading(&case.case.input)?, answer))
}
