//! The kinds of task beyond batch and interactive, and what a problem adds to its programs.

mod communication;
mod controllers;
mod graders;
mod output_only;
mod passes;
mod setters_files;

use serde_json::Value;

/// Holds each result or case to its verdict, and to a part of its message.
#[track_caller]
fn assert_each(list: &Value, rows: &[(&str, &str, &str)]) {
    assert_eq!(list.as_array().map(Vec::len), Some(rows.len()), "{list}");
    for (item, (what, verdict, words)) in list.as_array().unwrap().iter().zip(rows) {
        let message = item["message"].as_str().or(item["cases"][0]["message"].as_str());
        let has_words = message.unwrap_or("").contains(words);
        assert!(item["verdict"] == *verdict && has_words, "{what}: {item}");
    }
}
