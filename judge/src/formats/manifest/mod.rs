//! problems.toml: `file` parses it, and `resolve` turns one of its tables into a draft.

mod checker_table;
mod file;
mod grading;
mod resolve;
pub mod schema;
mod series;
mod task;
mod testlib;

pub use file::{Manifest, languages_of};
