//! Checkers: bytes in, `Outcome` out.

mod chance;
pub mod distribution;
pub mod external;
mod outcome;
pub mod spots;
pub mod text;

pub use outcome::{Evidence, Outcome, Ruling};
