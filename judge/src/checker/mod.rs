//! Checkers: bytes in, `Outcome` out.

mod chance;
pub mod distribution;
pub mod external;
pub mod spots;
pub mod text;
