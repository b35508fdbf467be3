//! The figures of `/metrics`. The gauges are of the whole queue; the rest count this process's work.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::store::Backlog;

type CounterByLabel = Family<[(&'static str, String); 1], Counter>;

pub struct Metrics {
    registry: Registry,
    queued: Gauge,
    running: Gauge,
    oldest: Gauge<f64, AtomicU64>,
    slots: Gauge,
    responses: CounterByLabel,
    results: CounterByLabel,
    pub retries: Counter,
    waiting: Histogram,
    judging: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("judge");
        let to = &mut registry;
        let seconds = || Histogram::new(exponential_buckets(0.005, 2.0, 16));
        Self {
            queued: add(to, "queued", "Submissions that wait for a worker", Gauge::default()),
            running: add(to, "running", "Submissions that a worker holds", Gauge::default()),
            oldest: add(to, "oldest_seconds", "Age of the oldest unfinished one", Gauge::default()),
            slots: add(to, "worker_slots", "How many programs can run at once", Gauge::default()),
            responses: add(to, "responses", "HTTP responses, by status", Family::default()),
            results: add(to, "results", "Results stored, by verdict", Family::default()),
            retries: add(to, "retries", "Submissions taken after a failed try", Counter::default()),
            waiting: add(to, "wait_seconds", "From acknowledging to taking", seconds()),
            judging: add(to, "judging_seconds", "From taking to the result", seconds()),
            registry,
        }
    }
}

impl Metrics {
    pub fn count_response(&self, status: u16) {
        self.responses.get_or_create(&[("status", status.to_string())]).inc();
    }

    pub fn count_result(&self, verdict: &str, waited: Duration, took: Duration) {
        self.results.get_or_create(&[("verdict", verdict.to_owned())]).inc();
        self.waiting.observe(waited.as_secs_f64());
        self.judging.observe(took.as_secs_f64());
    }

    pub fn text(&self, backlog: &Backlog, slots: i64) -> String {
        self.queued.set(backlog.queued);
        self.running.set(backlog.running);
        self.oldest.set(backlog.oldest.as_secs_f64());
        self.slots.set(slots);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a String");
        text
    }
}
