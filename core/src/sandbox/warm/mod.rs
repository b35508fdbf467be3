//! Decides, in the warden, when a command starts warm: as a copy of an interpreter that has started
//! but read nothing of the program.
//!
//! Only short runs gain from it. A warm run that comes anywhere near a limit is given up, and the
//! judge runs it again cold, so every verdict that rests on a measurement is a cold one.

#[cfg(target_arch = "x86_64")]
mod startup;
#[cfg_attr(not(target_arch = "x86_64"), path = "unsupported.rs")]
mod template;
#[cfg(target_arch = "x86_64")]
mod tracee;
#[cfg(target_arch = "x86_64")]
mod twister;

use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::fs::FileType;

use super::Command;
use super::launch::{Child, Launcher};
use super::wire::{Ending, Job, Setup};
use crate::model::{Limits, Overtime, Tier, Usage};
use template::Template;

/// Past this, start-up is a small part of a run. It also bounds the work lost by giving one up.
const LONGEST_WARM_RUN: Duration = Duration::from_millis(400);

/// Submissions with different limits, or the listing and the running of tests, may come by turns.
const MOST_SERIES: usize = 3;

/// All that a start-up may depend on.
#[derive(PartialEq)]
struct Conditions {
    command: Command,
    limits: Limits,
    /// Of standard input and output, by which runtimes set up their buffers.
    streams: [(FileType, i64); 2],
}

/// Runs of one command under the same conditions.
struct Series {
    conditions: Conditions,
    template: Option<Template>,
    patience: Patience,
    quickest_cold_run: Duration,
}

#[derive(Default)]
pub struct WarmStarts {
    /// The latest last.
    series: Vec<Series>,
    /// Whether the present job belongs to that one.
    is_in_series: bool,
}

impl WarmStarts {
    /// Starts the job warm, if that is safe and likely to pay. `note` must follow, in either case.
    pub fn launch(
        &mut self,
        job: &Job,
        streams: &[OwnedFd; 2],
        launcher: &mut Launcher,
    ) -> Option<Child> {
        let conditions = Conditions::of(job, streams, &launcher.setup);
        self.is_in_series = conditions.is_some();
        let conditions = conditions?;
        let known = self.series.iter().position(|series| series.conditions == conditions);
        let series = known.map(|place| self.series.remove(place)).unwrap_or(Series {
            conditions,
            template: None,
            patience: Patience::AT_FIRST,
            quickest_cold_run: Duration::MAX,
        });
        self.series.drain(..self.series.len().saturating_sub(MOST_SERIES - 1));
        self.series.push(series);
        let series = self.series.last_mut()?;
        if !job.can_run_again || !series.patience.is_over() {
            return None;
        }
        let started = series.template.take();
        let child = started
            .map_or_else(|| Template::start(job, streams, launcher), Ok)
            .and_then(|template| series.template.insert(template).copy(job, streams, launcher));
        if child.is_err() {
            series.template = None;
            series.patience.grow();
        }
        child.ok()
    }

    /// Learns from a run that has ended. A warm one is charged the start-up that it skipped.
    pub fn note(&mut self, ending: &mut Ending, was_warm: bool) {
        let Some(series) = self.series.last_mut().filter(|_| self.is_in_series) else { return };
        let (usage, limits) = (&mut ending.usage, warm_limits(series.conditions.limits));
        if let Some(template) = series.template.as_ref().filter(|_| was_warm) {
            let (traced, memory) = template.startup();
            // Tracing slows a start-up, which cannot really take longer than a whole cold run.
            let skipped = traced.min(series.quickest_cold_run);
            usage.cpu += skipped;
            usage.wall += skipped;
            usage.memory = usage.memory.max(memory);
            ending.must_run_cold = !is_within(usage, limits);
        } else {
            series.quickest_cold_run = series.quickest_cold_run.min(usage.cpu);
        }
        series.patience.count(is_within(usage, limits));
        if ending.must_run_cold {
            series.patience.grow();
        }
    }
}

/// Where a warm run is given up.
pub fn warm_limits(limits: Limits) -> Limits {
    let cpu = (limits.cpu / 2).min(LONGEST_WARM_RUN);
    let (overtime, wall) = (Overtime::default(), limits.wall / 2);
    Limits { cpu, overtime, wall, memory: limits.memory / 4 * 3, ..limits }
}

fn is_within(usage: &Usage, limits: Limits) -> bool {
    !usage.idle && usage.cpu <= limits.cpu && usage.memory <= limits.memory
}

impl Conditions {
    /// `None` where the job can only start cold.
    fn of(job: &Job, [stdin, stdout]: &[OwnedFd; 2], setup: &Setup) -> Option<Self> {
        job.command.warm_until.as_ref()?;
        // With no sandbox, a run that is given up may have changed anything.
        if setup.tier == Tier::None || !job.command.opened.is_empty() {
            return None;
        }
        // A runtime notes at its start whether a stream can seek, and where it stands.
        let described = |stream: &OwnedFd| {
            let status = rustix::fs::fstat(stream).ok()?;
            let kind = FileType::from_raw_mode(status.st_mode);
            let is_plain = kind.is_fifo() || kind.is_file() && rustix::fs::tell(stream) == Ok(0);
            is_plain.then_some((kind, status.st_blksize as _))
        };
        let streams = [described(stdin)?, described(stdout)?];
        Some(Self { command: job.command.clone(), limits: job.limits, streams })
    }
}

/// How many short runs in a row must come before a warm one. It grows with each warm start that was
/// wasted, so a program whose cases are short and long by turns loses little.
struct Patience {
    short_runs: u32,
    needed: u32,
}

impl Patience {
    const AT_FIRST: Self = Self { short_runs: 0, needed: 1 };
    /// After so many, the programs that wasted warm starts are gone.
    const LONGEST: u32 = 200;

    fn is_over(&self) -> bool {
        self.short_runs >= self.needed
    }

    fn count(&mut self, is_short: bool) {
        self.short_runs = if is_short { self.short_runs.saturating_add(1) } else { 0 };
        if self.short_runs >= Self::LONGEST {
            self.needed = Self::AT_FIRST.needed;
        }
    }

    fn grow(&mut self) {
        *self = Self { short_runs: 0, needed: self.needed.saturating_mul(8) };
    }
}

#[cfg(test)]
mod tests {
    use super::Patience;

    #[test]
    fn few_warm_starts_are_wasted_however_short_and_long_runs_alternate() {
        for period in 2..200 {
            let (mut patience, mut wasted) = (Patience::AT_FIRST, 0);
            assert!(!patience.is_over());
            for run in 1..2000 {
                let is_short = run % period != 0;
                if patience.is_over() && !is_short {
                    wasted += 1;
                    patience.grow();
                }
                patience.count(is_short);
            }
            assert!((1..=3).contains(&wasted), "{period}: {wasted}");
        }
    }
}
