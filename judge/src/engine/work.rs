//! One caller's use of the engine: it hears of progress through events, and can be cancelled.

use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Engine;
use super::slots::Caller;
use crate::error::{Error, Result, catching_panics};
use crate::model::CaseResult;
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
    pub engine: Engine,
    listener: Box<dyn Fn(Event) + Send + Sync>,
    cancellation: Cancellation,
    caller: Caller,
}

/// Ends when it is dropped.
pub struct Stage<'a>(Option<&'a Work>);

impl Deref for Work {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}

impl Work {
    /// `listener` is called from any thread. `cancellation` stops the running jobs, and the work
    /// ends with `Error::Cancelled`.
    pub fn new(
        engine: &Engine,
        listener: impl Fn(Event) + Send + Sync + 'static,
        cancellation: Cancellation,
    ) -> Self {
        let caller = engine.slots.join(engine.settings.is_shared);
        Self { engine: engine.clone(), listener: Box::new(listener), cancellation, caller }
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    /// A stage with no name is not told of.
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
        self.job_holding(if self.settings.is_shared { 1 } else { self.settings.jobs }, job)
    }

    fn job_holding<T>(&self, slots: usize, job: impl FnOnce() -> Result<T>) -> Result<T> {
        let is_cancelled = || self.cancellation.is_cancelled();
        let _held = self.slots.take(self.caller, slots, is_cancelled).ok_or(Error::Cancelled)?;
        let done = self.cancellation.covering(|| catching_panics(job));
        // A job that was stopped midway may have taken that for a failure.
        if is_cancelled() { Err(Error::Cancelled) } else { done }
    }

    /// Does `job` on each item in parallel, starting them in order. The first error stops it.
    pub fn each<'a, T: Sync, R: Send + Sync>(
        &self,
        stage: &str,
        items: &'a [T],
        job: impl Fn(&'a T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let stage = self.stage(stage, items.len());
        let results: Vec<OnceLock<Result<R>>> = items.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        self.on_threads(items.len(), || {
            let mut index = next.fetch_add(1, Ordering::Relaxed);
            while let Some(item) = items.get(index) {
                if results[index].get_or_init(|| self.job(|| job(item))).is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                stage.advance(1);
                index = next.fetch_add(1, Ordering::Relaxed);
            }
        });
        results.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// Runs `worker` on a thread for each slot that one caller may take, this thread among them, but
    /// on no more than `most`.
    pub(super) fn on_threads(&self, most: usize, worker: impl Fn() + Sync) {
        let slots = self.settings.jobs - usize::from(self.settings.is_shared);
        std::thread::scope(|scope| {
            for _ in 1..slots.min(most) {
                // Where no more threads can be had, the others do the work.
                _ = std::thread::Builder::new().spawn_scoped(scope, &worker);
            }
            worker();
        });
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.slots.leave(self.caller);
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
