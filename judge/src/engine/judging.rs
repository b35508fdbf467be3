//! One compiled submission on its way through the cases. `Schedule` says which to run.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::schedule::{Job, Known, Schedule};
use super::stakes::Stakes;
use super::stored::{Stored, StoredResults};
use super::submission::NotRun;
use super::twins::Twins;
use super::{Event, Plan, Submission, Work};
use crate::build::Program;
use crate::checker::OpenCase;
use crate::error::{Error, Result, catching_panics};
use crate::execute::Trial;
use crate::model::{CaseResult, SolutionResult, Task, Verdict};
use crate::units::{KIB, MIB, show_time};

/// Failures past this many keep only their message, so that a report's size stays in bounds.
const DETAILED_FAILURES: usize = 200;

pub struct Judging {
    pub submission: Submission,
    program: Arc<Program>,
    source_bytes: u64,
    /// The cases to judge, as places in the problem's list. A job has a place in this one.
    cases: Vec<usize>,
    results: Mutex<Vec<Option<CaseResult>>>,
    failures: AtomicUsize,
    stored: Option<StoredResults>,
    /// `None` where each case must be run for itself.
    twins: Option<Mutex<Twins>>,
    /// Why a case could not be run, which ends this submission and no other.
    trouble: OnceLock<Error>,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each submission, and briefly")]
pub enum Start {
    Compiled(Arc<Judging>, Schedule),
    NotRun(Box<SolutionResult>),
}

impl Judging {
    /// Reads and compiles a submission. `first_job` is its first case's number in the whole run.
    pub fn start(submission: Submission, first_job: usize, plan: Plan) -> Result<Start> {
        let source =
            catching_panics(&submission.read).map_err(|error| error.blaming(Error::Submission));
        let written = source.as_ref().ok().map(|source| (&*source.language, source.bytes));
        let built = source
            .as_ref()
            .map_err(Error::clone)
            .and_then(|source| catching_panics(|| submission.problem.build(source)));
        let program = match built
            .map(|built| built.map_err(NotRun::Rejected))
            .or_else(|error| NotRun::of(error).map(Err))?
        {
            Ok(program) => program,
            Err(why) => {
                let hint = match (&source, &why) {
                    (Ok(source), NotRun::Rejected(words)) => source.hint_at_compile_error(words),
                    _ => None,
                };
                let result = SolutionResult { hint, ..submission.result(written, Err(why), plan) };
                return Ok(Start::NotRun(Box::new(result)));
            }
        };
        let prepared = &submission.problem;
        let in_shard = |case: &usize| plan.shard.is_none_or(|shard| shard.holds(first_job + case));
        let cases: Vec<usize> = (0..prepared.problem.cases.len()).filter(in_shard).collect();
        let names: Vec<&str> =
            cases.iter().map(|&case| &*prepared.problem.cases[case].name).collect();
        let margins = open_margins(&submission, &names);
        let stored = StoredResults::open(prepared, &program, !margins.is_empty());
        // A stored result has no standard error to show.
        let stored = stored.filter(|_| !prepared.problem.shows_stderr);
        // An output-only submission has a file for each name.
        let has_twins = !matches!(prepared.problem.task, Task::OutputOnly(_));
        let twins = (has_twins && prepared.engine.settings.reuse).then(Mutex::default);
        let stakes = Stakes::of(&prepared.problem, &names, submission.expectation.as_ref());
        let schedule = Schedule::new(stakes, margins, plan.fail_fast).stopping_in(stopping_runs(
            &submission,
            &names,
            plan,
        ));
        let judging = Self {
            results: Mutex::new(vec![None; cases.len()]),
            failures: AtomicUsize::new(0),
            source_bytes: written.map_or(0, |(_, bytes)| bytes),
            stored,
            twins,
            trouble: OnceLock::new(),
            program,
            submission,
            cases,
        };
        Ok(Start::Compiled(Arc::new(judging), schedule))
    }

    pub fn judge(&self, work: &Work, job: Job) -> Result<Known> {
        let prepared = &self.submission.problem;
        let case = &prepared.problem.cases[self.cases[job.place]];
        let judge = || {
            self.trouble.get().cloned().map_or(Ok(()), Err)?;
            let mut judged = self.run_or_recall(&case.open()?, job)?;
            if judged.result.verdict != Verdict::AC {
                judged.result.input = Some(prepared.problem.shown(&case.input));
                self.failures.fetch_add(1, Ordering::Relaxed);
            }
            work.tell(Event::Judged { submission: &self.submission.label, case: &judged.result });
            Ok(judged)
        };
        let judged = if job.is_second_run { work.second_run(judge) } else { work.job(judge) };
        let Stored { result, is_second_run, .. } = match judged {
            Err(trouble @ (Error::Judge(_) | Error::Toolchain(_))) => {
                _ = self.trouble.set(trouble);
                return Ok(Known { verdict: Verdict::JE, is_unsure: false, shows_margin: false });
            }
            judged => judged?,
        };
        let known = Known {
            verdict: result.verdict,
            is_unsure: result.is_close_call && !is_second_run,
            shows_margin: prepared.shows_margin(&self.program, &result),
        };
        self.results.lock().unwrap()[job.place] = Some(result);
        Ok(known)
    }

    fn run_or_recall(&self, case: &OpenCase, job: Job) -> Result<Stored> {
        let wants_details =
            job.is_second_run || self.failures.load(Ordering::Relaxed) < DETAILED_FAILURES;
        let stored = self.stored.as_ref().filter(|_| case.case.kept_output().is_none());
        let Some(stored) = stored else { return self.run(case, job, wants_details) };
        let key = stored.key(case)?;
        let serves = |Stored { result, run_until, .. }: &Stored| {
            (result.verdict == Verdict::AC || result.details.is_some() || !wants_details)
                && (result.verdict != Verdict::TLE || *run_until >= job.run_until)
        };
        let twins = self.twins.as_ref().map(|twins| (twins, key.of_twins(case)));
        let of_twin = || {
            let (twins, key) = twins?;
            let results = self.results.lock().unwrap();
            let recalled = twins.lock().unwrap().recall(key, &case.case.name, &results);
            recalled.filter(|twin| serves(twin) && (twin.is_second_run || !job.is_second_run))
        };
        let recalled = (!job.is_second_run).then(|| stored.get(&key)).flatten().filter(serves);
        let judged = match recalled {
            Some(recalled) => recalled,
            None => {
                let new = of_twin().map_or_else(|| self.run(case, job, wants_details), Ok)?;
                stored.set(&key, case, &new).map(|()| new)?
            }
        };
        if let Some((twins, key)) = twins {
            twins.lock().unwrap().note(key, job.place, &judged);
        }
        Ok(judged)
    }

    fn run(&self, case: &OpenCase, job: Job, wants_details: bool) -> Result<Stored> {
        let prepared = &self.submission.problem;
        let Job { run_until, is_second_run, .. } = job;
        let mut result = prepared.judge(Trial { program: &self.program, run_until }, case)?;
        if !wants_details && result.verdict != Verdict::AC {
            (result.details, result.evidence) = (None, None);
        }
        Ok(Stored { result, is_second_run, run_until })
    }

    /// The result over the first `wanted` cases.
    pub fn finish(&self, wanted: usize, plan: Plan) -> Result<SolutionResult> {
        let results = std::mem::take(&mut *self.results.lock().unwrap());
        let results: Vec<CaseResult> = results.into_iter().take(wanted).flatten().collect();
        if results.iter().any(|result| result.verdict == Verdict::TLE) {
            self.stored.iter().for_each(StoredResults::keep_held_back);
        }
        let cases = self.trouble.get().cloned().map_or_else(|| self.explained(results), Err);
        let cases = cases.map(Ok).or_else(|error| NotRun::of(error).map(Err))?;
        Ok(self.submission.result(Some((&self.program.language, self.source_bytes)), cases, plan))
    }

    /// Tells the language's own failures from the contestant's.
    fn explained(&self, mut results: Vec<CaseResult>) -> Result<Vec<CaseResult>> {
        // A runtime that cannot start must not pass for a contestant's crash.
        if !results.is_empty()
            && results.iter().all(|result| result.verdict == Verdict::RE)
            && self.is_interpreted()
        {
            self.submission.problem.engine.builder.empty_usage(&self.program.language)?;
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
        !self.program.language.commands.run[0].contains('{')
    }

    /// Says so if even an empty program in this language breaks the limits.
    fn hopeless_limits(&self) -> Result<Option<String>> {
        let (builder, language) = (&self.submission.problem.engine.builder, &self.program.language);
        let limits = self.submission.problem.limits(&self.program);
        if limits.cpu >= Duration::from_secs(1) && limits.memory >= 128 * MIB {
            return Ok(None);
        }
        let Some(usage) = builder.empty_usage(language)? else { return Ok(None) };
        let needs = [
            (
                usage.cpu > limits.cpu,
                format!("{} of CPU time", show_time(usage.cpu)),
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

/// For each set of cases on which the submission is declared too slow, which of `names` are in it.
fn open_margins(submission: &Submission, names: &[&str]) -> Vec<Vec<bool>> {
    let groups = &submission.problem.problem.groups;
    let declared = submission.expectation.iter().flat_map(|expected| expected.timed(groups));
    let slow = declared.filter(|(verdicts, _)| verdicts.required.contains(&Verdict::TLE));
    let sets = slow.map(|(_, scope)| names.iter().map(|name| scope.holds(name)).collect());
    sets.filter(|set: &Vec<bool>| set.contains(&true)).collect()
}

/// A declaration is held only to the cases that count, so a whole check need not run the others.
fn stopping_runs(submission: &Submission, names: &[&str], plan: Plan) -> Vec<Vec<usize>> {
    let may_skip = submission.expectation.is_some() && plan.shard.is_none() && !plan.fail_fast;
    let Some(tree) = submission.problem.problem.score_tree.as_ref().filter(|_| may_skip) else {
        return Vec::new();
    };
    let places: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let of = |run: Vec<&str>| run.iter().filter_map(|name| places.get(name).copied()).collect();
    tree.stopping_runs().into_iter().map(of).collect()
}
