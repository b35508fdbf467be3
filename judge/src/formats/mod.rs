//! Reads every way of describing a problem into the same `Draft`, and starts no process.
//!
//! `find` says what a name on the command line stands for. `package` lists the package formats, each
//! of which is a folder here and is read with the tools of `reader`.

mod bare;
mod cms;
mod contest;
pub mod export;
mod find;
mod foreign;
mod kattis;
mod library_checker;
mod manifest;
mod package;
mod polygon;
mod reader;
mod selection;
mod tps;
pub mod unit_tests;
mod yaml;

pub use contest::{Contest, contest, packages_below};
pub use find::{
    blank, languages, listed_ids, problems, target, target_with, targets, whole_target,
};
pub use manifest::{Manifest, schema};
pub use package::{is_package, load as load_package};
pub use reader::Reading;
pub use selection::Selection;
pub use yaml::is_same_yaml;
