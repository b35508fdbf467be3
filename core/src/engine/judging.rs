//! Takes submissions through their cases. `dispatch` says whose turn it is, and `Schedule` which of a
//! submission's cases to run.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::dispatch::{Compiled, Runner, dispatch};
use super::keys::CaseKey;
use super::schedule::{Job, Known, Schedule};
use super::stakes::Stakes;
use super::stored::{Stored, StoredResults};
use super::work::Stage;
use super::{Event, Plan, Submission, Work};
use crate::build::{Built, Program};
use crate::cache::Key;
use crate::checker::OpenCase;
use crate::error::{Blame, Error, Result, catching_panics};
use crate::model::{CaseKind, CaseResult, SolutionResult, Task, Verdict};

/// Failures past this many keep only their message, so that a report's size stays in bounds.
const DETAILED_FAILURES: usize = 200;

impl Work {
    /// Gives each submission's result to `send`, in order, as soon as it and those before it are done.
    pub fn judge(
        &self,
        submissions: Vec<Submission>,
        plan: Plan,
        mut send: impl FnMut(SolutionResult) -> Result<()> + Send,
    ) -> Result<()> {
        for pair in submissions.windows(2).filter(|pair| pair[0].is_beside(&pair[1])) {
            pair[0].prepared.executor.expect_several_programs();
        }
        let counts: Vec<usize> =
            submissions.iter().map(|one| one.prepared.problem.cases.len()).collect();
        let first_jobs =
            counts.iter().scan(0, |jobs, count| Some(std::mem::replace(jobs, *jobs + count)));
        let (total, mut counts) = (counts.iter().sum::<usize>(), counts.iter());
        let threads = self.most_threads().min(total.max(submissions.len()));
        let judge = Judge { work: self, plan, stage: self.stage("judging", total) };
        dispatch(&judge, submissions.into_iter().zip(first_jobs).collect(), threads, |result| {
            judge.stage.advance(counts.next().map_or(0, |count| count - result.cases.len()));
            send(result)
        })
    }

    /// For a few submissions, whose results are wanted together.
    pub fn results(&self, submissions: Vec<Submission>, plan: Plan) -> Result<Vec<SolutionResult>> {
        let mut results = Vec::new();
        self.judge(submissions, plan, |result| {
            results.push(result);
            Ok(())
        })?;
        Ok(results)
    }
}

/// Runs real programs, each in one of the engine's slots.
struct Judge<'a> {
    work: &'a Work,
    plan: Plan,
    stage: Stage<'a>,
}

/// One compiled submission.
struct Judging {
    submission: Submission,
    program: Arc<Program>,
    /// Where `program` is not checked: its build in full, once a case has called for it.
    checked: OnceLock<Result<Built>>,
    source_bytes: u64,
    /// The cases to judge, as indexes into the problem's. A job's `place` is an index into this list.
    cases: Vec<usize>,
    results: Mutex<Vec<Option<Stored>>>,
    failures: AtomicUsize,
    stored: Option<StoredResults>,
    /// For each set of cases that are links to the same files, the place of one that has a result. A
    /// package may link a case into every group that holds it, and one run then serves them all.
    linked_cases: Mutex<HashMap<Key, usize>>,
    /// Why a case could not be run, which ends this submission and no other.
    trouble: OnceLock<Error>,
}

impl Runner for Judge<'_> {
    /// With the number of its first case among all the cases of the run, which shards go by.
    type Submission = (Submission, usize);
    type Program = Judging;
    type Result = SolutionResult;

    fn compile(&self, (submission, first_job): (Submission, usize)) -> Result<Compiled<Self>> {
        let started = self.work.job(|| Judging::start(submission, first_job, self.plan))?;
        if let Ok((judging, _)) = &started {
            self.work.tell(Event::Compiled { submission: &judging.submission.label });
        }
        Ok(started)
    }

    fn run(&self, judging: &Judging, job: Job) -> Result<Known> {
        let judge = || {
            let (judged, submission) = (judging.judge(job)?, &judging.submission.label);
            self.work.tell(Event::Judged { submission, case: &judged.result });
            Ok(judged)
        };
        let judged =
            if job.is_second_run { self.work.second_run(judge) } else { self.work.job(judge) };
        self.stage.advance(usize::from(!job.is_second_run));
        let judged = match judged {
            Err(trouble @ (Error::Judge(_) | Error::Toolchain(_) | Error::Submission(_))) => {
                _ = judging.trouble.set(trouble);
                return Ok(Known { verdict: Verdict::JE, is_unsure: false, shows_margin: false });
            }
            judged => judged?,
        };
        let (executor, result) = (&judging.submission.prepared.executor, &judged.result);
        let known = Known {
            verdict: result.verdict,
            is_unsure: result.is_close_call && !judged.is_second_run,
            shows_margin: executor.shows_margin(&judging.program, result),
        };
        judging.results.lock().unwrap()[job.place] = Some(judged);
        Ok(known)
    }

    fn finish(&self, judging: &Judging, wanted: usize) -> Result<SolutionResult> {
        let Judging { submission, program, source_bytes, stored, trouble, .. } = judging;
        let results = std::mem::take(&mut *judging.results.lock().unwrap());
        let results =
            Vec::from_iter(results.into_iter().take(wanted).flatten().map(|own| own.result));
        if results.iter().any(|result| result.verdict == Verdict::TLE) {
            stored.iter().for_each(StoredResults::keep_held_back);
        }
        self.work.job(|| {
            let explained = || submission.prepared.with_faults_of_language(program, results);
            let cases = trouble.get().cloned().map_or_else(explained, Err);
            submission.result(Some((&program.source, *source_bytes)), cases, self.plan)
        })
    }
}

impl Judging {
    /// Reads and compiles a submission. The inner error is the result of one that cannot be run.
    fn start(
        submission: Submission,
        first_job: usize,
        plan: Plan,
    ) -> Result<Result<(Self, Schedule), SolutionResult>> {
        let (prepared, problem) = (&submission.prepared, &submission.prepared.problem);
        let source = catching_panics(&*submission.read).blaming(Error::Submission);
        let written = source.as_ref().ok().map(|own| (own, problem.size_of(own)));
        let in_shard = |case: &usize| plan.shard.is_none_or(|shard| shard.holds(first_job + case));
        let cases: Vec<usize> = (0..problem.cases.len()).filter(in_shard).collect();
        let built = source.as_ref().map_err(Error::clone).and_then(|source| {
            catching_panics(|| prepared.build_as(source, !cases.is_empty()))?
                .map_err(Error::Submission)
        });
        let program = match built {
            Ok(program) => program,
            Err(why) => return submission.result(written, Err(why), plan).map(Err),
        };
        let names: Vec<&str> = cases.iter().map(|&case| &*problem.cases[case].name).collect();
        let margins = open_margins(&submission, &names);
        let stored = StoredResults::open(prepared, &program, !margins.is_empty());
        let stakes = Stakes::of(&prepared.summary, &names, submission.expectation.as_ref());
        let stopping = stopping_groups(&submission, &names, plan);
        let schedule = Schedule::new(stakes, margins, plan.fail_fast).stopping_in(stopping);
        let judging = Self {
            results: Mutex::new(vec![None; cases.len()]),
            failures: AtomicUsize::new(0),
            source_bytes: written.map_or(0, |(_, bytes)| bytes),
            stored,
            linked_cases: Mutex::default(),
            trouble: OnceLock::new(),
            checked: OnceLock::new(),
            program,
            submission,
            cases,
        };
        Ok(Ok((judging, schedule)))
    }

    fn judge(&self, job: Job) -> Result<Stored> {
        self.trouble.get().cloned().map_or(Ok(()), Err)?;
        let problem = &self.submission.prepared.problem;
        let case = &problem.cases[self.cases[job.place]];
        let mut judged = self.run_or_recall(&case.open()?, job)?;
        if judged.result.verdict != Verdict::AC {
            judged.result.input = Some(problem.shown(&case.input)).filter(|path| !path.is_empty());
            self.failures.fetch_add(1, Ordering::Relaxed);
        }
        Ok(judged)
    }

    fn run_or_recall(&self, case: &OpenCase, job: Job) -> Result<Stored> {
        let wants_details =
            job.is_second_run || self.failures.load(Ordering::Relaxed) < DETAILED_FAILURES;
        let stored = self.stored.as_ref().filter(|_| case.case.options.kept_output.is_none());
        let Some(stored) = stored else { return self.run(case, job, wants_details) };
        let key = CaseKey::of(&self.submission.prepared.engine.digests, case)?;
        let serves = |earlier: &Stored| earlier.serves(job, wants_details);
        let judged = match stored.get(&key).filter(serves) {
            Some(recalled) => recalled,
            None => {
                let linked = self.linked_result(&key, &case.case.name).filter(serves);
                let new = linked.map_or_else(|| self.run(case, job, wants_details), Ok)?;
                stored.set(&key, case, &new).map(|()| new)?
            }
        };
        // The result of a second run is the better one to share.
        let mut linked_cases = self.linked_cases.lock().unwrap();
        let place = linked_cases.entry(key.linked()).or_insert(job.place);
        if judged.is_second_run
            || !self.results.lock().unwrap()[*place].as_ref().is_some_and(|own| own.is_second_run)
        {
            *place = job.place;
        }
        Ok(judged)
    }

    /// The result of a case that is a link to the same files, as that of the case `name`.
    fn linked_result(&self, key: &CaseKey, name: &str) -> Option<Stored> {
        let (engine, problem) =
            (&self.submission.prepared.engine, &self.submission.prepared.problem);
        // An output-only submission has a file for each name.
        let may_share = engine.settings.reuse && !matches!(problem.task, Task::OutputOnly(_));
        let place = *self.linked_cases.lock().unwrap().get(&key.linked()).filter(|_| may_share)?;
        self.results.lock().unwrap()[place].as_ref()?.for_linked_case(name)
    }

    fn run(&self, case: &OpenCase, job: Job, wants_details: bool) -> Result<Stored> {
        let Job { run_until, is_second_run, .. } = job;
        let executor = &self.submission.prepared.executor;
        let judge = |program: &Program| executor.trial(program, case).until(run_until).judge();
        let mut result = self.run_checked(case, judge)?;
        if !wants_details && result.verdict != Verdict::AC {
            (result.details, result.evidence) = (None, None);
        }
        Ok(Stored { result, is_second_run, run_until })
    }

    /// A program that was not checked is checked after all, unless the case shows that it ran.
    fn run_checked(
        &self,
        case: &OpenCase,
        judge: impl Fn(&Program) -> Result<CaseResult>,
    ) -> Result<CaseResult> {
        let first = self.checked.get().is_none().then(|| judge(&self.program));
        let has_run = |result: &CaseResult| {
            matches!(result.verdict, Verdict::AC | Verdict::PA | Verdict::WA)
                && case.case.options.exit_code == 0
                && !(result.unchecked && case.case.options.kind == CaseKind::Test)
        };
        let first = match first {
            Some(first) if self.program.is_checked || first.as_ref().is_ok_and(has_run) => {
                return first;
            }
            first => first,
        };
        let build = || self.submission.prepared.engine.builder.build(&self.program.source);
        let checked = self.checked.get_or_init(build).clone()?.map_err(Error::Submission)?;
        match checked.file_count == self.program.file_count {
            true => first.unwrap_or_else(|| judge(&self.program)),
            false => judge(&checked),
        }
    }
}

/// For each set of cases on which the submission is declared too slow, which of `names` are in it.
fn open_margins(submission: &Submission, names: &[&str]) -> Vec<Vec<bool>> {
    let groups = &submission.prepared.problem.groups;
    let declared = submission.expectation.iter().flat_map(|expected| expected.timed(groups));
    let slow = declared.filter(|(verdicts, _)| verdicts.required.contains(&Verdict::TLE));
    let sets = slow.map(|(_, scope)| names.iter().map(|name| scope.holds(name)).collect());
    sets.filter(|set: &Vec<bool>| set.contains(&true)).collect()
}

/// The groups that stop at their first rejected case, as indexes into `names`. A declaration is held
/// only to the cases that count, so a whole check need not run those after a rejection.
fn stopping_groups(submission: &Submission, names: &[&str], plan: Plan) -> Vec<Vec<usize>> {
    let may_skip = submission.expectation.is_some() && plan.shard.is_none() && !plan.fail_fast;
    let Some(tree) = submission.prepared.problem.score_tree.as_ref().filter(|_| may_skip) else {
        return Vec::new();
    };
    let places: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let of = |group: Vec<&str>| group.iter().filter_map(|name| places.get(name).copied()).collect();
    tree.stopping_groups().into_iter().map(of).collect()
}
