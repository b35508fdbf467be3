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
mod part;
pub mod regen;
mod round;
pub mod run;
mod source_reader;
pub mod stress;

pub use part::Part;
pub use round::Round;
pub use source_reader::SourceReader;
