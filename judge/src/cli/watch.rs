//! `judge run --watch`: judges again when the sources change. It polls their content, which is
//! right however an editor saves, and on any file system.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use super::output::print_error;
use crate::cache::Key;
use crate::error::Result;
use crate::report::terminal::FAINT;

const POLL_EVERY: Duration = Duration::from_millis(150);
/// A source that is gone for this many polls is not just being saved.
const POLLS_BEFORE_COMPLAINT: u32 = 10;

/// Returns only if the first round cannot be judged; a later error is shown, and the watch goes on.
pub fn watch<Sources>(
    first: Sources,
    read: impl Fn() -> Result<Sources>,
    content: impl Fn(&Sources) -> Key,
    judge: impl Fn(Sources) -> Result<u8>,
) -> Result<u8> {
    let mut judged = content(&first);
    judge(first)?;
    loop {
        _ = writeln!(anstream::stderr(), "{FAINT}watching for changes; Ctrl-C ends it{FAINT:#}");
        let sources = next_change(judged, &read, &content);
        judged = content(&sources);
        if std::io::stderr().is_terminal() {
            _ = writeln!(anstream::stderr(), "\n{FAINT}{}{FAINT:#}", "─".repeat(40));
        }
        _ = judge(sources).inspect_err(print_error);
    }
}

/// Waits for new content that two polls in a row agree on, which a half-saved file seldom is.
fn next_change<Sources>(
    judged: Key,
    read: impl Fn() -> Result<Sources>,
    content: impl Fn(&Sources) -> Key,
) -> Sources {
    let (mut last, mut failures) = (None, 0_u32);
    loop {
        std::thread::sleep(POLL_EVERY);
        match read() {
            Ok(sources) => {
                let now = content(&sources);
                let was_missed = failures >= POLLS_BEFORE_COMPLAINT;
                if last.replace(now) == Some(now) {
                    if now != judged || was_missed {
                        return sources;
                    }
                    failures = 0;
                }
            }
            Err(error) => {
                (last, failures) = (None, failures.saturating_add(1));
                if failures == POLLS_BEFORE_COMPLAINT {
                    print_error(&error);
                }
            }
        }
    }
}
