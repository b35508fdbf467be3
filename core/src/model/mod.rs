//! The judge's nouns, as plain data, and its rules, as pure functions. Nothing here opens a file,
//! starts a process or knows any one format or checker.

mod alike_groups;
mod case;
mod caution;
mod evidence;
mod expectation;
mod group;
mod margins;
mod outcome;
mod report;
mod results;
mod score;
mod score_tree;
mod secrecy;
mod setter;
mod shard;
mod task;
#[cfg(test)]
mod tests;
mod timeout;
mod usage;
mod verdict;

pub use case::*;
pub use caution::Caution;
pub use evidence::*;
pub use expectation::*;
pub use group::*;
pub use margins::*;
pub use outcome::*;
pub use report::*;
pub use results::*;
pub use score_tree::*;
pub use secrecy::*;
pub use setter::*;
pub use shard::*;
pub use task::*;
pub use timeout::*;
pub use usage::*;
pub use verdict::*;
