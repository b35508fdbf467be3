//! The most that a client may ask for.

use std::time::Duration;

use clap::{Args, value_parser};
use judge::{Limits, Request};

use crate::flags::period;

pub const KIB: u64 = 1024;
pub const MIB: u64 = 1024 * KIB;
pub const MAX_OUTPUT_LIMIT: u64 = 64 * MIB;

#[derive(Clone, Copy, Args)]
pub struct Caps {
    /// The largest request; a larger one gets 413
    #[arg(long, value_name = "MIB", default_value = "16", value_parser = value_parser!(u64).range(1..=512))]
    pub max_request_mib: u64,

    /// The most cases in a request; more get 422. A worker holds unit tests to it
    #[arg(long, global = true, value_name = "N", default_value = "1000")]
    pub max_cases: usize,

    /// The highest time_limit in a request; a higher one gets 422
    #[arg(long, value_name = "TIME", default_value = "15s", value_parser = period)]
    pub max_time_limit: Duration,

    /// The highest memory_limit in a request; a higher one gets 422
    #[arg(long, value_name = "MIB", default_value = "1024", value_parser = value_parser!(u64).range(1..=1 << 20))]
    pub max_memory_mib: u64,

    /// The most submissions that may be unfinished; the next gets 503
    #[arg(long, value_name = "N", default_value = "10000")]
    pub max_queue: u32,

    /// How long a finished submission stays; then its token gets 404
    #[arg(long, value_name = "TIME", default_value = "7days", value_parser = period)]
    pub keep: Duration,
}

impl Caps {
    pub fn max_memory_limit(&self) -> u64 {
        self.max_memory_mib * MIB
    }

    pub fn max_request_bytes(&self) -> usize {
        (self.max_request_mib * MIB) as usize
    }

    /// Enough for the most cases, and for any files and `id` beside them.
    pub fn max_json_values(&self) -> usize {
        self.max_cases.saturating_mul(8).saturating_add(20_000)
    }

    /// What the highest time limit has by default.
    pub fn max_idle_limit(&self) -> Duration {
        self.max_time_limit * 3 + Duration::from_secs(1)
    }

    /// Names the cap that a request is over. A stored problem's own limits are not capped.
    pub fn check(&self, request: &Request) -> Result<(), String> {
        let count = request.cases.len();
        if count > self.max_cases {
            return Err(format!("it has {count} cases, and this server takes {}", self.max_cases));
        }
        // A limit that is left out is the judge's default, which a low cap may be under too.
        let is_inline = request.problem.is_none();
        let time = request.time_limit.or(is_inline.then_some(Request::DEFAULT_TIME_LIMIT));
        let memory = request.memory_limit.or(is_inline.then_some(Request::DEFAULT_MEMORY_LIMIT));
        at_most("time_limit", time, self.max_time_limit, seconds)?;
        at_most("idle_limit", request.idle_limit, self.max_idle_limit(), seconds)?;
        at_most("memory_limit", memory, self.max_memory_limit(), mib)?;
        at_most("output_limit", request.output_limit, MAX_OUTPUT_LIMIT, mib)
    }

    /// For a request with `debug`: the limits that its program would get are capped too.
    pub fn check_relaxed(&self, limits: &Limits) -> Result<(), String> {
        let time = |ms: f64| Some(Duration::from_millis(ms as u64));
        let memory = Some(limits.memory_limit_kib * KIB);
        at_most(
            "with `debug`, time_limit",
            time(limits.time_limit_ms),
            self.max_time_limit,
            seconds,
        )?;
        at_most(
            "with `debug`, idle_limit",
            time(limits.idle_limit_ms),
            self.max_idle_limit(),
            seconds,
        )?;
        at_most("with `debug`, memory_limit", memory, self.max_memory_limit(), mib)
    }
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_secs_f64())
}

fn mib(size: u64) -> String {
    format!("{} MiB", size as f64 / MIB as f64)
}

fn at_most<T: PartialOrd>(
    name: &str,
    asked: Option<T>,
    cap: T,
    show: impl Fn(T) -> String,
) -> Result<(), String> {
    match asked {
        Some(asked) if asked > cap => {
            Err(format!("{name} is {}, and this server's cap is {}", show(asked), show(cap)))
        }
        _ => Ok(()),
    }
}
