//! One compiled solution on its way through the cases: stored results, fail-fast and second chances.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::{Entry, Plan};
use crate::build::Program;
use crate::cache::{Key, Ledger, Stamp};
use crate::error::{Context, Result};
use crate::execute::{Bench, OpenCase, Trial};
use crate::model::Verdict;
use crate::report::CaseResult;
use crate::units::{KIB, MIB};

/// Failures past this many keep only their message, so that a report's size stays in bounds.
const DETAILED_FAILURES: usize = 200;

pub struct Contender<'a> {
    bench: &'a Bench<'a>,
    trial: Trial<'a>,
    fail_fast: bool,
    /// The cases to judge, as places in the problem's list. A job is a place in this one.
    cases: Vec<usize>,
    results: Mutex<Vec<Option<CaseResult>>>,
    first_failure: AtomicUsize,
    failures: AtomicUsize,
    /// The job whose TLE was seen again with nothing else running.
    confirmed: AtomicUsize,
    ledger: Option<Ledger<'a>>,
}

impl<'a> Contender<'a> {
    pub fn new(
        entry: &Entry<'a>,
        program: &'a Program,
        cases: Vec<usize>,
        plan: Plan,
    ) -> Result<Self> {
        let bench = entry.bench;
        bench.lab.require_hidden(&bench.problem.cases_folder, Some(program))?;
        let overtime =
            entry.expectation.as_ref().is_some_and(|expected| expected.requires(Verdict::TLE));
        let trial = Trial { program, overtime };
        let ledger =
            (!bench.problem.is_random()).then(|| Ledger::open(&bench.lab.cache, &bench.key(trial)));
        Ok(Self {
            bench,
            trial,
            fail_fast: plan.fail_fast,
            results: Mutex::new(vec![None; cases.len()]),
            cases,
            first_failure: AtomicUsize::new(usize::MAX),
            failures: AtomicUsize::new(0),
            confirmed: AtomicUsize::new(usize::MAX),
            ledger: ledger.flatten(),
        })
    }

    /// The jobs still to do.
    pub fn pending(&self) -> Vec<usize> {
        let results = self.results.lock().unwrap();
        let failed = |result: &Option<CaseResult>| {
            result.as_ref().is_some_and(|result| result.verdict != Verdict::AC)
        };
        self.first_failure
            .store(results.iter().position(failed).unwrap_or(usize::MAX), Ordering::Relaxed);
        (0..results.len()).filter(|&job| results[job].is_none() && !self.is_skipped(job)).collect()
    }

    fn is_skipped(&self, job: usize) -> bool {
        self.fail_fast && job > self.first_failure.load(Ordering::Relaxed)
    }

    pub fn judge(&self, job: usize) -> Result<()> {
        if !self.is_skipped(job) {
            self.settle(job, false)?;
        }
        Ok(())
    }

    /// A busy machine must not fail a right program. If the first TLE happens again with nothing
    /// else running, the others stand; if not, the next gets the same chance.
    pub fn confirm_first_timeout(&self) -> Result<()> {
        let timed_out = |result: &Option<CaseResult>| {
            result.as_ref().is_some_and(|result| result.verdict == Verdict::TLE)
        };
        for job in 0..self.cases.len() {
            let result = self.results.lock().unwrap()[job]
                .clone()
                .filter(|result| result.verdict == Verdict::TLE);
            let Some(result) = result else { continue };
            if !result.cached && self.confirmed.load(Ordering::Relaxed) != job {
                self.settle(job, true)?;
            }
            if timed_out(&self.results.lock().unwrap()[job]) {
                self.confirmed.store(job, Ordering::Relaxed);
                break;
            }
        }
        Ok(())
    }

    fn settle(&self, job: usize, is_alone: bool) -> Result<()> {
        let case = self.bench.problem.cases[self.cases[job]].open()?;
        let wants_details = is_alone || self.failures.load(Ordering::Relaxed) < DETAILED_FAILURES;
        let judge = || {
            let mut result = self.bench.judge(self.trial, &case)?;
            if !wants_details && result.verdict != Verdict::AC {
                (result.details, result.evidence) = (None, None);
            }
            Ok(result)
        };
        let mut result = match &self.ledger {
            None => judge()?,
            Some(ledger) => {
                let stamps_before = stamps(&case)?;
                let key = self.key(&case, stamps_before)?;
                let stored = (self.bench.lab.settings.reuse && !is_alone)
                    .then(|| ledger.get::<CaseResult>(key))
                    .flatten();
                let is_whole = |stored: &CaseResult| {
                    stored.verdict == Verdict::AC || stored.details.is_some() || !wants_details
                };
                match stored.filter(is_whole) {
                    Some(stored) => {
                        CaseResult { name: case.case.name.clone(), cached: true, ..stored }
                    }
                    None => {
                        let result = judge()?;
                        // Files edited during the run no longer match the key.
                        let lasts =
                            self.would_repeat(&result, is_alone) && stamps(&case)? == stamps_before;
                        ledger.set(key, lasts.then_some(&result));
                        result
                    }
                }
            }
        };
        if result.verdict != Verdict::AC {
            result.input = Some(self.bench.problem.shown(&case.case.input));
            self.failures.fetch_add(1, Ordering::Relaxed);
            self.first_failure.fetch_min(job, Ordering::Relaxed);
        }
        self.results.lock().unwrap()[job] = Some(result);
        Ok(())
    }

    fn key(&self, case: &OpenCase, (input, answer): (Stamp, Option<Stamp>)) -> Result<Key> {
        let digests = &self.bench.lab.digests;
        let input = digests.of(&case.input, input).reading(&case.case.input)?;
        let answer = case.answer.as_ref().zip(answer).map(|(file, stamp)| digests.of(file, stamp));
        let answer = answer.transpose().reading(&case.case.answer)?;
        // With the name, twins among the cases are each run once, and so each reported as run.
        Ok(Key::of(&(&case.case.name, input, answer, case.case.options.as_deref())))
    }

    /// Whether another run can be trusted to give the same verdict.
    fn would_repeat(&self, result: &CaseResult, is_alone: bool) -> bool {
        let limits = self.bench.limits(self.trial.program);
        let share_of_memory = (result.memory_kib * KIB) as f64 / limits.memory as f64;
        let is_near_a_limit = result.cpu_ms / 1000.0 > limits.cpu.as_secs_f64() / 2.0
            || (0.9..1.1).contains(&share_of_memory);
        match result.verdict {
            Verdict::JE => false,
            Verdict::TLE => is_alone,
            // Something outside, such as the kernel when memory is short, may have sent it.
            Verdict::RE if result.message.contains("SIGKILL") => false,
            _ => !is_near_a_limit,
        }
    }

    pub fn finish(self) -> Result<Vec<CaseResult>> {
        let mut results: Vec<CaseResult> =
            std::mem::take(&mut *self.results.lock().unwrap()).into_iter().flatten().collect();
        if self.fail_fast
            && let Some(first) = results.iter().position(|result| result.verdict != Verdict::AC)
        {
            results.truncate(first + 1);
        }
        // A runtime that cannot start must not pass for a contestant's crash.
        if !results.is_empty()
            && results.iter().all(|result| result.verdict == Verdict::RE)
            && self.is_interpreted()
        {
            self.bench.lab.builder.empty_usage(&self.trial.program.language)?;
        }
        let over_a_limit =
            |result: &&mut CaseResult| matches!(result.verdict, Verdict::TLE | Verdict::MLE);
        if results.iter_mut().any(|result| over_a_limit(&result))
            && let Some(advice) = self.hopeless_limits()?
        {
            results.iter_mut().filter(over_a_limit).for_each(|result| result.message += &advice);
        }
        Ok(results)
    }

    fn is_interpreted(&self) -> bool {
        !self.trial.program.language.commands.run[0].contains('{')
    }

    /// Says so if even an empty program in this language breaks the limits.
    fn hopeless_limits(&self) -> Result<Option<String>> {
        let (lab, language) = (self.bench.lab, &self.trial.program.language);
        let limits = self.bench.limits(self.trial.program);
        if limits.cpu >= Duration::from_secs(1) && limits.memory >= 128 * MIB {
            return Ok(None);
        }
        let Some(usage) = lab.builder.empty_usage(language)? else { return Ok(None) };
        let needs = [
            (
                usage.cpu > limits.cpu,
                format!("{} of CPU time", crate::units::show_time(usage.cpu)),
                "`extra_time`",
            ),
            (usage.memory > limits.memory, format!("{} KiB", usage.memory / KIB), "`extra_memory`"),
        ];
        let (needs, keys): (Vec<_>, Vec<_>) =
            needs.into_iter().filter(|need| need.0).map(|(_, need, key)| (need, key)).unzip();
        let (name, needs, keys) = (&language.name, needs.join(" and "), keys.join(" and "));
        let advice = format!(
            "; even an empty {name} program takes {needs}: set {keys} under [languages.{name}] in problems.toml"
        );
        Ok((!keys.is_empty()).then_some(advice))
    }
}

fn stamps(case: &OpenCase) -> Result<(Stamp, Option<Stamp>)> {
    let stamp = |file: &std::fs::File| file.metadata().map(|metadata| Stamp::of(&metadata));
    let answer = case.answer.as_ref().map(stamp).transpose().reading(&case.case.answer)?;
    Ok((stamp(&case.input).reading(&case.case.input)?, answer))
}
