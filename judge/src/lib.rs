//! Grades contest programs in a sandbox, with no root, daemon or container.
//!
//! An [`Engine`] takes a [`Request`], with its own cases or for one of the stored [`Problems`], and
//! gives a [`Judgement`]. Threads may share one engine, and then share its cores.
//!
//! ```standalone_crate
//! use judge::{Cancel, Case, Engine, ErrorKind, Event, Problems, Request, Settings, Verdict};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     judge::init();
//! #   let folder = tempfile::tempdir()?;
//! #   let folder = folder.path();
//! #   std::fs::create_dir_all(folder.join("testdata/sum"))?;
//! #   std::fs::write(folder.join("problems.toml"), "[problems.sum]")?;
//! #   for (name, text) in [("1.in", "20 22"), ("1.out", "42"), ("2.in", "1 1"), ("2.out", "2")] {
//! #       std::fs::write(folder.join("testdata/sum").join(name), text)?;
//! #   }
//! #   // SAFETY: there is no other thread yet.
//! #   unsafe { std::env::set_var("JUDGE_CACHE_DIR", folder.join("cache")) };
//!     let engine = Engine::new(Settings::default())?;
//!     let problems = Problems::load(folder)?;
//!     let source = r#"#include <stdio.h>
//!         int main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }"#;
//!
//!     // Run it on an input of your own.
//!     let mut request = Request::new("c", source);
//!     request.cases.push(Case::new("2 3"));
//!     let judgement = engine.judge(&problems, &request)?;
//!     assert_eq!(judgement.cases[0].output.as_ref().unwrap().stdout, "5".into());
//!
//!     // Judge it on a stored problem, and follow its events.
//!     let mut request = Request::new("c", source);
//!     request.problem = Some("sum".into());
//!     let (sender, events) = std::sync::mpsc::channel();
//!     let follow = move |event| _ = sender.send(event);
//!     let judgement = engine.judge_with(&problems, &request, &Cancel::default(), follow)?;
//!     assert_eq!((judgement.verdict, judgement.score), (Verdict::AC, 100.0));
//!     assert_eq!(events.try_iter().filter(|event| matches!(event, Event::Judged { .. })).count(), 2);
//!
//!     // Cancel it, from any thread; here as soon as it is compiled.
//!     let cancel = Cancel::default();
//!     let copy = cancel.clone();
//!     let cancelled = engine.judge_with(&problems, &request, &cancel, move |_| copy.cancel());
//!     assert_eq!(cancelled.unwrap_err().kind, ErrorKind::Cancelled);
//!     Ok(())
//! }
//! ```
#![forbid(unsafe_code)]

mod api;
mod atomic_file;
mod cli;
mod formats;
mod interruption;
mod report;
mod tools;

use std::process::ExitCode;

use judge_core::*;

pub use api::{
    Cancel, Case, CaseJudgement, Demand, Description, Engine, Error, ErrorKind, Event, Judgement,
    Language, Limits, Output, PlainRun, Problem, Problems, Reply, Request, Result, Sample,
    Settings, Start, Text,
};
pub use model::{Tier, Verdict};

/// Call this first thing in `main`, before any thread starts. The sandbox starts the same program
/// again for its own processes, and in those this never returns.
pub fn init() {
    if let Some(code) = sandbox::serve_if_summoned() {
        std::process::exit(i32::from(code != ExitCode::SUCCESS));
    }
    api::note_init();
}

/// Runs the `judge` command on this process's arguments. Call it first thing in `main`, as it
/// calls [`init`].
pub fn main() -> ExitCode {
    init();
    cli::main()
}
