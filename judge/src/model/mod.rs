//! The judge's nouns, as plain data, and its rules, as pure functions. Nothing here opens a file,
//! starts a process or knows any one format or checker.

mod evidence;
mod outcome;
mod usage;
mod verdict;

pub use evidence::*;
pub use outcome::*;
pub use usage::*;
pub use verdict::*;
