//! Takes submissions from the queue, holds their leases, and stores their results.

mod attempt;

use std::sync::Arc;
use std::time::{Duration, Instant};

use judge::{Cancel, Engine};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::flags::Timing;
use crate::store::{self, Lease};
use crate::{App, CLOSING_TIME};
use attempt::{Ending, Finished};

const MAX_TRIES: i64 = 3;
/// After the database or the judge has failed.
const PAUSE: Duration = Duration::from_secs(1);

pub struct Worker {
    app: Arc<App>,
    engine: Engine,
    name: String,
    timing: Timing,
    slot_count: u32,
    slots: Arc<Semaphore>,
    /// Cancelled when the grace after SIGTERM is over.
    out_of_time: CancellationToken,
}

impl Worker {
    pub async fn register(
        app: Arc<App>,
        engine: Engine,
        slot_count: u32,
        timing: Timing,
    ) -> store::Result<Arc<Self>> {
        let worker = Arc::new(Self {
            app,
            engine,
            name: uuid::Uuid::new_v4().to_string(),
            timing,
            slot_count,
            slots: Arc::new(Semaphore::new(slot_count as usize)),
            out_of_time: CancellationToken::new(),
        });
        let languages = worker.show_alive().await?.join(", ");
        log!("judging {slot_count} at once, sandbox: {}; {languages}", worker.engine.tier());
        Ok(worker)
    }

    /// Works until `stopping`, and then finishes or hands back what it holds.
    pub async fn work_until(self: Arc<Self>, stopping: &CancellationToken) {
        let heartbeat = tokio::spawn(self.clone().keep_showing_alive());
        self.take_until(stopping).await;
        heartbeat.abort();
        let all_slots = || self.slots.acquire_many(self.slot_count);
        if timeout(self.timing.grace, all_slots()).await.is_err() {
            self.out_of_time.cancel();
            // What cannot be handed back, as the database is down, is freed by its lease's end.
            _ = timeout(CLOSING_TIME, all_slots()).await;
        }
        _ = timeout(CLOSING_TIME, self.app.store.remove_worker(&self.name)).await;
    }

    async fn take_until(self: &Arc<Self>, stopping: &CancellationToken) {
        let store = &self.app.store;
        while let Some(mut slots) = stopping.run_until_cancelled(self.free_slots(1)).await {
            // Not cancelled midway, which could leave a submission taken by no one.
            let lease = match store.take(self.timing.lease).await {
                Ok(Some(lease)) => lease,
                Ok(None) => {
                    stopping.run_until_cancelled(store.wakeups.queued()).await;
                    continue;
                }
                Err(cause) => {
                    log!("cannot look for work: {cause}");
                    stopping.run_until_cancelled(sleep(PAUSE)).await;
                    continue;
                }
            };
            // A last try runs alone, so that a submission that brings workers down does not use up
            // the tries of those beside it.
            if lease.tries == MAX_TRIES {
                let others = self.holding(&lease, self.free_slots(self.slot_count - 1));
                match stopping.run_until_cancelled(others).await {
                    Some(others) => slots.merge(others),
                    None => return self.hand_back(&lease).await,
                }
            }
            let (worker, stopping) = (self.clone(), stopping.clone());
            tokio::spawn(async move {
                let lease = Arc::new(lease);
                worker.holding(&lease, worker.settle(&lease, &stopping)).await;
                drop(slots);
            });
        }
    }

    async fn free_slots(&self, count: u32) -> OwnedSemaphorePermit {
        self.slots.clone().acquire_many_owned(count).await.expect("never closed")
    }

    /// Renews the lease while `work` goes on.
    async fn holding<T>(&self, lease: &Lease, work: impl Future<Output = T>) -> T {
        let renewing = async {
            loop {
                sleep(self.timing.lease / 4).await;
                if let Err(cause) = self.app.store.renew(lease, self.timing.lease).await {
                    log!("cannot renew the lease of {}: {cause}", lease.token);
                }
            }
        };
        tokio::select! {
            done = work => done,
            never = renewing => never,
        }
    }

    async fn settle(self: &Arc<Self>, lease: &Arc<Lease>, stopping: &CancellationToken) {
        let started = Instant::now();
        if lease.tries > 1 {
            self.app.metrics.retries.inc();
        }
        let ending = match lease.tries {
            ..=MAX_TRIES => self.attempt(lease).await,
            _ => Ending::Failed("its worker stopped answering".into()),
        };
        let finished = match ending {
            Ending::Finished(finished) => finished,
            // Ctrl-C reaches the sandbox's processes too, and that is no failure of the submission.
            Ending::Failed(_) if stopping.is_cancelled() => return self.hand_back(lease).await,
            Ending::Failed(cause) if lease.tries < MAX_TRIES => {
                log!("submission {} failed on try {}: {cause:?}", lease.token, lease.tries);
                // If this fails, the lease runs out.
                _ = self.app.store.retry_after(lease, PAUSE).await;
                return;
            }
            Ending::Failed(cause) => attempt::given_up(
                lease,
                &format!("it could not be judged in {MAX_TRIES} tries; in the last, {cause}"),
            ),
        };
        self.store_result(lease, &finished, started.elapsed()).await;
    }

    async fn attempt(self: &Arc<Self>, lease: &Arc<Lease>) -> Ending {
        let cancel = Cancel::default();
        let (worker, lease, its_cancel) = (self.clone(), lease.clone(), cancel.clone());
        let judging = spawn_blocking(move || {
            attempt::judge(&worker.engine, &worker.app.problems, &lease, &its_cancel)
        });
        match self.out_of_time.run_until_cancelled(judging).await {
            Some(ending) => ending.unwrap_or_else(|panic| Ending::Failed(panic.to_string())),
            None => {
                cancel.cancel();
                Ending::Failed("its worker was stopped".into())
            }
        }
    }

    /// Goes on trying for a lease's length, to outlast a restart of the database. After that the
    /// submission is judged again.
    async fn store_result(&self, lease: &Lease, finished: &Finished, took: Duration) {
        let (Lease { token, tries, waited, .. }, started) = (lease, Instant::now());
        loop {
            match self.app.store.finish(lease, &finished.result).await {
                Ok(true) => break,
                Ok(false) => return log!("submission {token} already has its result"),
                Err(cause) => log!("cannot store the result of {token}: {cause}"),
            }
            if started.elapsed() > self.timing.lease {
                return;
            }
            sleep(PAUSE).await;
        }
        self.app.metrics.count_result(&finished.verdict, *waited, took);
        log!(
            "submission {token} verdict={} {} try={tries} waited_ms={} took_ms={}",
            finished.verdict,
            finished.subject,
            waited.as_millis(),
            took.as_millis()
        );
    }

    async fn hand_back(&self, lease: &Lease) {
        match self.app.store.hand_back(lease).await {
            Ok(()) => log!("submission {} handed back", lease.token),
            Err(cause) => log!("cannot hand back {}: {cause}", lease.token),
        }
    }

    /// Looks for the toolchains each time, so that one is listed soon after it is installed.
    async fn show_alive(self: &Arc<Self>) -> store::Result<Vec<String>> {
        let worker = self.clone();
        let found = spawn_blocking(move || worker.engine.languages(&worker.app.problems));
        let languages = found.await.unwrap_or_default();
        let length = self.heartbeat() * 3;
        self.app.store.register_worker(&self.name, self.slot_count, &languages, length).await?;
        Ok(languages.into_iter().map(|language| language.name).collect())
    }

    async fn keep_showing_alive(self: Arc<Self>) {
        loop {
            sleep(self.heartbeat()).await;
            // `take_until` reports a database that is down.
            _ = self.show_alive().await;
        }
    }

    fn heartbeat(&self) -> Duration {
        (self.timing.lease / 2).max(Duration::from_secs(10))
    }
}
