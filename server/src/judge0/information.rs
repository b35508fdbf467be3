//! Judge0's routes that describe an installation, and its IDs for languages.

use axum::Json;
use axum::extract::{Path, State};
use serde_json::{Value, json};

use super::outcome::STATUSES;
use super::submission::{MAX_MAX_FILE_SIZE, MAX_THREADS, MAX_UNPACKED, Submission};
use super::{MAX_BATCH, callback, view};
use crate::App;
use crate::caps::KIB;
use crate::http::{Failure, Judge0Failure, Route, Shared};

/// The version of Judge0 whose API this is. Its SDK picks a table of language IDs by it.
const VERSION: &str = "1.13.1";

const LANGUAGES: [(u64, &str); 12] = [
    (50, "c"),
    (51, "csharp"),
    (52, "cpp"),
    (54, "cpp"),
    (60, "go"),
    (62, "java"),
    (63, "javascript"),
    (67, "pascal"),
    (71, "python"),
    (72, "ruby"),
    (73, "rust"),
    (78, "kotlin"),
];

pub fn routes() -> Vec<Route> {
    let statuses = async || Json((1..=STATUSES.len()).map(status).collect::<Value>());
    vec![
        Route::get("/languages", "Judge0: the languages that work here", languages),
        Route::get("/languages/{id}", "Judge0: one language", language),
        Route::get("/statuses", "Judge0: the names of the statuses", statuses),
        Route::get("/config_info", "Judge0: the defaults and the caps", config),
        Route::get("/about", "Judge0: the version of its API", about),
    ]
}

/// The judge's name for a language.
pub fn language_of(id: u64) -> Option<&'static str> {
    LANGUAGES.iter().find(|(own, _)| *own == id).map(|(_, name)| *name)
}

/// Judge0's name for it. Some clients find a language by the start of that.
pub fn title_of(name: &str) -> String {
    match name {
        "cpp" => "C++".into(),
        "csharp" => "C#".into(),
        "javascript" => "JavaScript".into(),
        _ => name[..1].to_uppercase() + &name[1..],
    }
}

pub fn status(id: usize) -> Value {
    json!({ "id": id, "description": STATUSES.get(id.wrapping_sub(1)) })
}

async fn installed(app: &App) -> Result<Vec<Value>, Failure> {
    let found = app.store.languages().await?;
    let described = LANGUAGES.iter().filter_map(|(id, name)| {
        let version = &found.iter().find(|language| language.name == *name)?.version;
        Some(json!({ "id": id, "name": format!("{} ({version})", title_of(name)) }))
    });
    Ok(described.collect())
}

async fn languages(State(app): Shared) -> Result<Json<Vec<Value>>, Judge0Failure> {
    Ok(Json(installed(&app).await?))
}

async fn language(
    State(app): Shared,
    Path(id): Path<String>,
) -> Result<Json<Value>, Judge0Failure> {
    let is_it = |language: &Value| id.parse().is_ok_and(|id: u64| language["id"] == id);
    let found = installed(&app).await?.into_iter().find(is_it);
    let mut language = found.ok_or_else(|| Failure::not_found("no language here has this ID"))?;
    language["is_archived"] = false.into();
    Ok(Json(language))
}

async fn about() -> Json<Value> {
    let server = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"));
    Json(json!({ "version": VERSION, "server": server }))
}

async fn config(State(app): Shared) -> Json<Value> {
    let (caps, most_memory) = (&app.caps, app.caps.max_memory_limit() / KIB);
    let mut config = json!({
        "maintenance_mode": false,
        "use_docs_as_homepage": false,
        "enable_wait_result": true,
        "enable_batched_submissions": true,
        "enable_additional_files": true,
        "enable_submission_delete": false,
        "enable_compiler_options": false,
        "allowed_languages_for_compile_options": [],
        "enable_command_line_arguments": false,
        "allow_enable_network": false,
        "allow_enable_per_process_and_thread_time_limit": true,
        "allow_enable_per_process_and_thread_memory_limit": true,
        "enable_callbacks": !app.callback_hosts.is_empty(),
        "callbacks_max_tries": callback::MAX_TRIES,
        "callbacks_timeout": callback::TIMEOUT.as_secs(),
        "submission_cache_duration": 0,
        "max_queue_size": caps.max_queue,
        "max_submission_batch_size": MAX_BATCH,
        "max_cpu_time_limit": caps.max_time_limit.as_secs_f64(),
        "max_cpu_extra_time": 0,
        "max_wall_time_limit": caps.max_idle_limit().as_secs_f64(),
        "max_memory_limit": most_memory,
        "max_stack_limit": most_memory,
        "max_max_processes_and_or_threads": MAX_THREADS,
        "max_max_file_size": MAX_MAX_FILE_SIZE,
        "max_number_of_runs": 1,
        "max_extract_size": MAX_UNPACKED / KIB,
    });
    for (field, default) in view::request_fields(&Submission::with_defaults(caps)) {
        if (default.is_number() || default.is_boolean()) && field != "language_id" {
            config[field] = default;
        }
    }
    Json(config)
}
