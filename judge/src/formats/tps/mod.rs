//! Loads a task of the IOI's Task Preparation System from its problem.json: either as TPS exports
//! it for CMS, or as its setters keep it.

mod common;
mod data;
mod exported;
mod working;

pub use common::SETTINGS;

use super::reader::{PackageReader, require_known};
use crate::error::{Result, refuse};
use crate::problem::Draft;

/// Of either form. Many are only for the statement or the contest's site.
const KEYS: &str = "name code title description type task_type time_limit memory_limit has_grader
    has_checker has_manager grader_name num_processes user_io type_params task_type_params
    task_type_parameters protocol_version cpp_enabled java_enabled pascal_enabled python_enabled
    score_precision score_mode feedback_level tps_web_url web_url author authors";

pub fn read(mut reader: PackageReader) -> Result<Draft> {
    reader.define_eval();
    let keys: serde_json::Map<String, serde_json::Value> = common::json(&reader, SETTINGS)?;
    let file = reader.path(SETTINGS)?;
    let read = match (keys.contains_key("task_type"), keys.contains_key("type")) {
        (true, _) => exported::read,
        (_, true) => working::read,
        _ => refuse!(
            "{} has no `task_type` or `type`, so it is not of TPS; to judge the folder's cases alone, move the file away",
            file.display()
        ),
    };
    require_known(keys.keys().map(String::as_str), KEYS, file.display())?;
    read(&mut reader)?;
    reader.finish()
}
