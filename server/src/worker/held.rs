//! One submission in a worker's hands: renews its lease, judges it within its time, and stores its
//! result or gives it back.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use judge::{Cancel, Error, ErrorKind, Event, Request};
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::attempt::{self, Ending, Finished, Heading};
use super::{PAUSE, Worker};
use crate::store::{self, Lease, Status, Store};

const MAX_TRIES: i64 = 3;

/// It has one of the worker's places until it is dropped.
pub struct Held {
    worker: Arc<Worker>,
    lease: Lease,
    stopping: CancellationToken,
    taken_at: Instant,
}

impl Held {
    pub fn new(worker: &Arc<Worker>, lease: Lease, stopping: &CancellationToken) -> Self {
        worker.places.send_modify(|places| places.take(&lease));
        if lease.tries > 1 {
            worker.app.metrics.retries.inc();
        }
        Self { worker: worker.clone(), lease, stopping: stopping.clone(), taken_at: Instant::now() }
    }

    fn store(&self) -> &Store {
        &self.worker.app.store
    }

    pub async fn settle(self, request: String) {
        let (Lease { token, .. }, length) = (&self.lease, self.worker.timing.lease);
        let renewing = async {
            loop {
                sleep(length / 4).await;
                if let Err(cause) = self.store().renew(&self.lease, length).await {
                    log!("cannot renew the lease of {token}: {cause}");
                }
            }
        };
        tokio::select! {
            () = self.judge_and_store(request) => {}
            never = renewing => never,
        }
    }

    async fn judge_and_store(&self, request: String) {
        let Lease { token, tries, .. } = self.lease;
        let (heading, request) = {
            let _turn = self.worker.app.memory.turn_to_copy(request.len()).await;
            attempt::read(&self.lease.protocol, request)
        };
        let ending = match request {
            _ if tries > MAX_TRIES => Ending::Failed("its worker stopped answering".into()),
            Ok(request) => self.attempt(&heading, request).await,
            Err(cause) => Ending::Failed(cause),
        };
        let finished = match ending {
            Ending::Finished(finished) => finished,
            Ending::Cancelled => return log!("submission {token} cancelled"),
            Ending::Unfit(why) => {
                self.worker.become_unfit(why, heading.request_bytes);
                return self.hand_back().await;
            }
            // Ctrl-C reaches the sandbox's processes too, and that is no failure of the submission.
            Ending::Failed(_) if self.stopping.is_cancelled() => return self.hand_back().await,
            Ending::Failed(cause) if tries < MAX_TRIES => {
                log!("submission {token} failed on try {tries}: {cause:?}");
                // If this fails, the lease runs out.
                _ = self.store().retry_after(&self.lease, PAUSE).await;
                return;
            }
            Ending::Failed(cause) => heading.given_up(format!(
                "it could not be judged in {MAX_TRIES} tries; in the last, {cause}"
            )),
        };
        self.store_result(&heading, &finished).await;
    }

    async fn attempt(&self, heading: &Heading, mut request: Request) -> Ending {
        request.max_tests = Some(self.worker.app.caps.max_cases);
        let (cancel, runs) = (Cancel::default(), Arc::new(AtomicUsize::new(0)));
        let mut judging = spawn_blocking({
            let (worker, heading) = (self.worker.clone(), heading.clone());
            let (cancel, runs) = (cancel.clone(), runs.clone());
            let count = move |event| {
                _ = runs.fetch_add(usize::from(event != Event::Compiled), Ordering::Relaxed)
            };
            move || {
                attempt::judge(
                    (&worker.engine, &worker.app.problems),
                    (&heading, request),
                    &cancel,
                    count,
                )
            }
        });
        let most_time = self.worker.timing.max_total_time;
        let cut_short = tokio::select! {
            ending = &mut judging => {
                return ending.unwrap_or_else(|panic| Ending::Failed(panic.to_string()));
            }
            () = self.worker.out_of_time.cancelled() => Ending::Failed("its worker was stopped".into()),
            () = self.cancelled_by_client() => Ending::Cancelled,
            () = sleep(most_time), if heading.own_cases > 0 => {
                let why = format!(
                    "it was stopped at this server's cap of {} for one submission, after {} runs of its {} cases; send fewer cases or lower limits, or set `fail_fast`",
                    humantime::format_duration(most_time),
                    runs.load(Ordering::Relaxed),
                    heading.own_cases
                );
                Ending::Finished(heading.finished(Err(Error::new(ErrorKind::Usage, why))))
            }
        };
        cancel.cancel();
        // Its place is not free until its memory is.
        self.worker.out_of_time.run_until_cancelled(judging).await;
        cut_short
    }

    async fn cancelled_by_client(&self) {
        let (mut listener, token) = (self.store().wakeups.listen_for_done(), self.lease.token);
        loop {
            listener.wait(|done| done.parse() == Ok(token)).await;
            // With a short `--keep`, it may be gone already.
            if let Ok(found) = self.store().progress(&self.lease.protocol, token).await
                && found.is_none_or(|progress| progress.status == Status::Cancelled)
            {
                return;
            }
        }
    }

    /// Goes on trying, to outlast a restart of the database or a full disk. If the database has
    /// refused this result for a lease's length, but takes a short one, that says why.
    async fn store_result(&self, heading: &Heading, finished: &Finished) {
        let first_try = Instant::now();
        while let Err(cause) = self.try_to_store(finished).await {
            log!("cannot store the result of {}: {cause}", self.lease.token);
            if cause.as_database_error().is_some() && first_try.elapsed() > self.worker.timing.lease
            {
                let why = format!("its result could not be stored: {}", store::explained(&cause));
                if self.try_to_store(&heading.given_up(why)).await.is_ok() {
                    return;
                }
            }
            sleep(PAUSE).await;
        }
    }

    async fn try_to_store(&self, finished: &Finished) -> store::Result<()> {
        let (&Lease { token, tries, waited, .. }, app) = (&self.lease, &self.worker.app);
        let (Finished { result, bytes, verdict, subject }, took) =
            (finished, self.taken_at.elapsed());
        let _turn = app.memory.turn_to_copy(*bytes).await;
        if !app.store.finish(token, &result.to_json()).await? {
            log!("submission {token} already has its result");
            return Ok(());
        }
        app.metrics.count_result(verdict, waited, took);
        let (waited, took) = (waited.as_millis(), took.as_millis());
        log!(
            "submission {token} verdict={verdict} {subject} try={tries} waited_ms={waited} took_ms={took}"
        );
        Ok(())
    }

    async fn hand_back(&self) {
        match self.store().hand_back(&self.lease).await {
            Ok(()) => log!("submission {} handed back", self.lease.token),
            Err(cause) => log!("cannot hand back {}: {cause}", self.lease.token),
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.worker.places.send_modify(|places| places.free(&self.lease));
    }
}
