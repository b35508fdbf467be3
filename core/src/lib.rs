//! The part of `judge` that every case passes through: the sandbox, the checkers and the engine. It
//! knows no package format, report or command.
//!
//! It is a crate of its own so that only this much has to be optimised. Any release may change it;
//! programs use the crate `judge`.
#![deny(unsafe_code)]

#[cfg(not(target_os = "linux"))]
compile_error!("judge runs only on Linux; on Windows use WSL 2, and on macOS a virtual machine");

pub mod archive;
pub mod build;
pub mod cache;
pub mod cases;
pub mod checker;
pub mod engine;
pub mod error;
pub mod execute;
pub mod file;
pub mod language;
pub mod lists;
pub mod model;
pub mod parallel;
pub mod printable;
pub mod problem;
pub mod sandbox;
pub mod spelling;
pub mod units;
