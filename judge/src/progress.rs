//! Shows on standard error how far long work has come: a bar on a terminal, else a line now and then.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner shows no bar.
const BAR_AFTER: Duration = Duration::from_millis(200);
const LINE_EVERY: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    /// When to show the bar, or the next line.
    due: Mutex<Option<Instant>>,
    is_plain: bool,
}

impl Progress {
    /// Shows nothing if `doing` is empty.
    pub fn start(doing: &str, total: usize) -> Self {
        let stderr = std::io::stderr();
        let is_plain = !stderr.is_terminal()
            || anstream::AutoStream::choice(&stderr) == anstream::ColorChoice::Never;
        let style =
            ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len}").expect("well formed");
        let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_prefix(doing.to_owned());
        let delay = if is_plain { LINE_EVERY } else { BAR_AFTER };
        Self { bar, due: Mutex::new((!doing.is_empty()).then(|| Instant::now() + delay)), is_plain }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        let mut due = self.due.lock().unwrap();
        if due.take_if(|due| Instant::now() >= *due).is_none() {
            return;
        }
        if self.is_plain {
            *due = Some(Instant::now() + LINE_EVERY);
            let (doing, done, total) =
                (self.bar.prefix(), self.bar.position(), self.bar.length().unwrap_or(0));
            _ = writeln!(std::io::stderr(), "{doing} {done}/{total}");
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
