//! Grades contest programs in a sandbox, with no root, daemon or container.
//!
//! The interface is the `judge` command and its JSON. docs/architecture.md maps the modules.
#![deny(unsafe_code)]

#[cfg(not(target_os = "linux"))]
compile_error!("judge runs only on Linux; on Windows use WSL 2, and on macOS a virtual machine");

mod atomic_file;
mod build;
mod cache;
mod checker;
mod cli;
mod engine;
mod error;
mod execute;
mod file;
mod formats;
mod interruption;
mod language;
mod model;
mod printable;
mod report;
mod sandbox;
mod spelling;
mod tools;
mod units;

use std::process::ExitCode;

/// Runs the `judge` command on this process's arguments. Call it first thing in `main`: the
/// sandbox starts the same program again for its own processes.
pub fn main() -> ExitCode {
    sandbox::serve_if_summoned().unwrap_or_else(cli::main)
}
