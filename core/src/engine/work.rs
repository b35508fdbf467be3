//! One caller's use of the engine: it hears of progress through events, and can be cancelled.

use std::sync::Arc;

use super::Engine;
use super::slots::Caller;
use crate::error::{Error, Result, catching_panics};
use crate::model::CaseResult;
use crate::parallel::each_place;
use crate::sandbox::Cancellation;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A stage of `total` steps, such as "judging", has begun.
    Began {
        stage: &'a str,
        total: usize,
    },
    /// So many more of its steps are done.
    Advanced(usize),
    Ended,
    /// A submission, known by its label, is ready to run.
    Compiled {
        submission: &'a str,
    },
    /// A TLE may yet be overturned by a second event for the same case.
    Judged {
        submission: &'a str,
        case: &'a CaseResult,
    },
}

pub struct Work {
    pub engine: Arc<Engine>,
    listener: Box<dyn Fn(Event) + Send + Sync>,
    cancellation: Cancellation,
    caller: Caller,
}

/// Ends when it is dropped.
pub struct Stage<'a>(Option<&'a Work>);

impl Work {
    /// `listener` is called from any thread. `cancellation` stops the running jobs, and the work
    /// ends with `Error::Cancelled`.
    pub fn new(
        engine: &Arc<Engine>,
        listener: impl Fn(Event) + Send + Sync + 'static,
        cancellation: Cancellation,
    ) -> Self {
        let caller = engine.slots.join(engine.settings.is_shared);
        Self { engine: engine.clone(), listener: Box::new(listener), cancellation, caller }
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    /// The listener does not hear of a stage whose name is empty.
    pub fn stage(&self, stage: &str, total: usize) -> Stage<'_> {
        let told = Some(self).filter(|_| !stage.is_empty());
        Stage(told.inspect(|work| work.tell(Event::Began { stage, total })))
    }

    /// Does one job, such as a compile or a case, when a slot is free.
    pub fn job<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        self.job_holding(1, job)
    }

    /// Runs a close call again: with nothing else running, unless that would hold other callers up.
    pub fn second_run<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<T> {
        let settings = self.engine.settings;
        self.job_holding(if settings.is_shared { 1 } else { settings.jobs }, job)
    }

    fn job_holding<T>(&self, slots: usize, job: impl FnOnce() -> Result<T>) -> Result<T> {
        let held = self.engine.slots.take(self.caller, slots, &self.cancellation);
        let _held = held.ok_or(Error::Cancelled)?;
        let done = self.cancellation.covering(|| catching_panics(job));
        // A job that was stopped midway may have taken that for a failure.
        if self.cancellation.is_cancelled() { Err(Error::Cancelled) } else { done }
    }

    /// Does `job` on each item in parallel, starting them in order. The first error stops it.
    pub fn each<'a, T: Sync, R: Send + Sync>(
        &self,
        stage: &str,
        items: &'a [T],
        job: impl Fn(&'a T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let stage = self.stage(stage, items.len());
        each_place(items.len(), self.most_threads(), &|place| {
            let done = self.job(|| job(&items[place]));
            stage.advance(1);
            done
        })
    }

    /// Like `each`, but does `job` once more on every item whose first result `is_close_call`. The
    /// job is told whether it is a second run.
    pub fn each_with_second_runs<T: Sync, R: Send + Sync>(
        &self,
        stage: &str,
        items: &[T],
        job: impl Fn(&T, bool) -> Result<R> + Sync,
        is_close_call: impl Fn(&R) -> bool,
    ) -> Result<Vec<R>> {
        let mut results = self.each(stage, items, |item| job(item, false))?;
        let unsure =
            Vec::from_iter(results.iter_mut().zip(items).filter(|(own, _)| is_close_call(own)));
        let stage = self.stage("confirming time limits", unsure.len());
        for (result, item) in unsure {
            *result = self.second_run(|| job(item, true))?;
            stage.advance(1);
        }
        Ok(results)
    }

    /// How many slots one caller may take.
    pub(super) fn most_threads(&self) -> usize {
        self.engine.settings.jobs - usize::from(self.engine.settings.is_shared)
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.engine.slots.leave(self.caller);
    }
}

impl Stage<'_> {
    pub fn advance(&self, steps: usize) {
        self.0.inspect(|work| work.tell(Event::Advanced(steps)));
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.0.inspect(|work| work.tell(Event::Ended));
    }
}
