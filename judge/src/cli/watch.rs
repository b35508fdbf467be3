//! `--watch` of `run` and `check`: judges again when the sources change. It polls their content,
//! which is right however an editor saves, and on any file system.

use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

use super::Common;
use super::output::print_error;
use crate::cache::Key;
use crate::error::{Exit, Result, refuse};
use crate::report::style::FAINT;

const POLL_EVERY: Duration = Duration::from_millis(150);
/// Where a poll is slow, as of thousands of cases, the pause is this many times as long as it.
const PAUSE_PER_POLL: u32 = 5;
/// A source that is gone for this many polls is not just being saved.
const POLLS_BEFORE_COMPLAINT: u32 = 10;

/// Returns only if the first round cannot be judged; a later error is shown, and the watch goes on.
pub fn watch<Sources>(
    common: &Common,
    first: Sources,
    read: impl Fn() -> Result<Sources>,
    content: impl Fn(&Sources) -> Key,
    mut judge: impl FnMut(Sources) -> Result<Exit>,
) -> Result<Exit> {
    if common.shard.is_some() {
        refuse!("--watch cannot go with --shard: a shard is judged once, to be merged");
    }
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
    let (mut pause, mut complaint) = (POLL_EVERY, None);
    loop {
        std::thread::sleep(pause);
        let started = Instant::now();
        let polled = read().map(|sources| (content(&sources), sources));
        pause = POLL_EVERY.max(started.elapsed() * PAUSE_PER_POLL);
        match polled {
            Ok((now, sources)) => {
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
                let words = Some(error.to_string());
                if failures >= POLLS_BEFORE_COMPLAINT && complaint != words {
                    print_error(&error);
                    complaint = words;
                }
            }
        }
    }
}
