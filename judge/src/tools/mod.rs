//! What each command does, as functions from problems and sources to a value that `report` can
//! show. They know no flags, and print nothing.

pub mod check;
pub mod doctor;
pub mod grade;
pub mod init;
pub mod merge;
pub mod mutate;
pub mod regen;
mod round;
pub mod run;
pub mod stress;

pub use round::Round;
