//! Runs commands under limits, contained. It knows commands, files and limits, and nothing of
//! problems or verdicts.
//!
//! The judge borrows a `Workspace` from the `Sandbox`. Behind each workspace is a warden: a small, long-lived
//! process that starts and watches one command at a time, and answers its calls about files.
#![allow(unsafe_code)]

mod affinity;
mod cancellation;
mod command;
mod filter;
mod folder;
mod inherited;
mod landlock;
mod launch;
mod lodging;
mod memory_file;
mod namespaces;
mod pool;
mod process_stats;
mod scratch;
mod script;
mod seccomp;
mod shared_memory;
mod spawner;
mod standard_error;
mod subprocess;
mod supervisor;
mod warden;
mod warm;
mod watch;
mod wire;
mod workspace;

use std::process::ExitCode;

pub use affinity::Seat;
pub use cancellation::Cancellation;
pub use command::{Access, Activity, Command, FIRST_OPENED, Lodger, Policy};
pub use inherited::InheritedLimit;
pub use memory_file::{memory_file, no_input, random_bytes, sealed_copy};
pub use pool::Sandbox;
pub use scratch::Scratch;
pub use subprocess::{is_readable_within, output_within};
pub use workspace::Workspace;

/// Does the work of a warden or a janitor, if this process was started as one.
pub fn serve_if_summoned() -> Option<ExitCode> {
    let name = std::env::args_os().next()?;
    match name.to_str()? {
        warden::NAME => Some(warden::serve()),
        scratch::JANITOR => Some(scratch::sweep_when_done()),
        _ => None,
    }
}
