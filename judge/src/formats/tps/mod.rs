//! Loads a task of the IOI's Task Preparation System from its problem.json: either as TPS exports
//! it for CMS, or as its setters keep it.

mod common;
mod data;
mod exported;
mod working;

pub use common::SETTINGS;

use super::Draft;
use super::reader::PackageReader;
use crate::error::{Result, refuse};

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    reader.define_eval();
    let keys: serde_json::Map<String, serde_json::Value> = common::json(&reader, SETTINGS)?;
    match (keys.contains_key("task_type"), keys.contains_key("type")) {
        (true, _) => exported::read(&mut reader)?,
        (_, true) => working::read(&mut reader)?,
        _ => refuse!(
            "{} has no `task_type` or `type`, so it is not of TPS; to judge the folder's cases alone, move the file away",
            reader.path(SETTINGS)?.display()
        ),
    }
    reader.finish()
}
