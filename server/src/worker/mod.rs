//! Takes submissions from the queue while it has places for them and is fit to judge.

mod attempt;
mod held;
mod places;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use judge::Engine;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::flags::Timing;
use crate::store::{self, Wanted};
use crate::{App, CLOSING_TIME};
use held::Held;
use places::Places;

/// After the database or the judge has failed.
const PAUSE: Duration = Duration::from_secs(1);
/// How long a worker whose slots are all in use leaves a new submission to the other workers.
const HEAD_START: Duration = Duration::from_millis(100);

pub struct Worker {
    app: Arc<App>,
    engine: Engine,
    name: String,
    timing: Timing,
    slot_count: u32,
    places: watch::Sender<Places>,
    /// The size of the request for which there was no room, while the worker is unfit.
    room_needed: AtomicUsize,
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
            places: watch::Sender::default(),
            room_needed: AtomicUsize::new(0),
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
        let mut places = self.places.subscribe();
        let is_empty = |places: &Places| places.taken() == 0;
        if timeout(self.timing.grace, places.wait_for(is_empty)).await.is_err() {
            self.out_of_time.cancel();
            // What cannot be handed back, as the database is down, is freed by its lease's end.
            _ = timeout(CLOSING_TIME, places.wait_for(is_empty)).await;
        }
        _ = timeout(CLOSING_TIME, self.app.store.remove_worker(&self.name)).await;
    }

    async fn take_until(self: &Arc<Self>, stopping: &CancellationToken) {
        let (store, mut places) = (&self.app.store, self.places.subscribe());
        while let Some(wanted) = stopping.run_until_cancelled(self.wanted(&mut places)).await {
            // Not cancelled midway, which could leave a submission taken by no one.
            match store.take(&wanted, self.timing.lease).await {
                Ok(Some((lease, request))) => {
                    tokio::spawn(Held::new(self, lease, stopping).settle(request));
                }
                Ok(None) => tokio::select! {
                    () = store.wakeups.queued() => {}
                    _ = places.changed() => {}
                    () = stopping.cancelled() => {}
                },
                Err(cause) => {
                    log!("cannot look for work: {cause}");
                    stopping.run_until_cancelled(sleep(PAUSE)).await;
                }
            }
        }
    }

    /// Waits until it could take something.
    async fn wanted(self: &Arc<Self>, places: &mut watch::Receiver<Places>) -> Wanted {
        loop {
            _ = timeout(HEAD_START, places.wait_for(|now| now.taken() < self.slot_count)).await;
            self.wait_until_fit().await;
            if let Some(wanted) = places.borrow_and_update().wanted(self.slot_count) {
                return wanted;
            }
        }
    }

    fn become_unfit(&self, why: String, request_bytes: usize) {
        self.room_needed.store(request_bytes, Ordering::Relaxed);
        let why = format!("this worker takes no submissions for now: {why}");
        if self.app.worker_trouble.lock().unwrap().replace(why.clone()).is_none() {
            log!("{why}");
        }
    }

    async fn wait_until_fit(self: &Arc<Self>) {
        while self.app.worker_trouble.lock().unwrap().is_some() {
            sleep(PAUSE).await;
            let (engine, bytes) = (self.engine.clone(), self.room_needed.load(Ordering::Relaxed));
            if let Ok(Ok(())) = spawn_blocking(move || engine.require_room(bytes as u64)).await {
                *self.app.worker_trouble.lock().unwrap() = None;
                log!("this worker takes submissions again");
            }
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
