//! Shows on standard error how far long work has come: a bar on a terminal, else a line now and then.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::engine::Event;
use crate::printable::printable;

/// Work that ends sooner shows no bar.
const BAR_AFTER: Duration = Duration::from_millis(200);
const LINE_EVERY: Duration = Duration::from_secs(10);

/// The stage that is going on. There is one terminal, so there is one of these.
static SHOWN: Mutex<Option<Progress>> = Mutex::new(None);

struct Progress {
    bar: ProgressBar,
    /// When to show the bar, or the next line.
    due: Option<Instant>,
    is_plain: bool,
}

pub fn show(event: Event) {
    let mut shown = SHOWN.lock().unwrap();
    match (event, &mut *shown) {
        (Event::Began { stage, total }, _) => *shown = Some(Progress::start(stage, total)),
        (Event::Ended, _) => *shown = None,
        (Event::Advanced(steps), Some(progress)) => progress.advance(steps),
        (_, None | Some(Progress { due: Some(_), .. })) => {}
        (Event::Compiled { submission }, Some(progress)) => {
            progress.bar.set_message(printable(submission))
        }
        (Event::Judged { submission, case }, Some(progress)) => {
            progress.bar.set_message(printable(format!("{submission}  {}", case.name)))
        }
    }
}

/// Clears the bar while `write` runs.
pub fn out_of_the_way<T>(write: impl FnOnce() -> T) -> T {
    match &*SHOWN.lock().unwrap() {
        Some(progress) => progress.bar.suspend(write),
        None => write(),
    }
}

impl Progress {
    fn start(stage: &str, total: usize) -> Self {
        let stderr = std::io::stderr();
        let is_plain = !stderr.is_terminal()
            || anstream::AutoStream::choice(&stderr) == anstream::ColorChoice::Never;
        let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {wide_msg}")
            .expect("well formed");
        let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_prefix(stage.to_owned());
        let delay = if is_plain { LINE_EVERY } else { BAR_AFTER };
        Self { bar, due: Some(Instant::now() + delay), is_plain }
    }

    fn advance(&mut self, steps: usize) {
        self.bar.inc(steps as u64);
        if self.due.take_if(|due| Instant::now() >= *due).is_none() {
            return;
        }
        if self.is_plain {
            self.due = Some(Instant::now() + LINE_EVERY);
            let (stage, total) = (self.bar.prefix(), self.bar.length().unwrap_or(0));
            _ = writeln!(std::io::stderr(), "{stage} {}/{total}", self.bar.position().min(total));
        } else {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.bar.tick();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
