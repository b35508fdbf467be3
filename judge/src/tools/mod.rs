//! What each command does, as functions from problems and sources to a value that `report` can
//! show. They know no flags, and print nothing.

pub mod check;
pub mod doctor;
pub mod exec;
pub mod export;
pub mod grade;
pub mod init;
pub mod merge;
pub mod mutate;
mod reader;
pub mod regen;
mod round;
pub mod run;
pub mod stress;

pub use reader::Reader;
pub use round::Round;
