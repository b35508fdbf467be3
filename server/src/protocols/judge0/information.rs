//! Judge0's routes that describe an installation.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde_json::{Value, json};

use super::failure::Judge0Failure;
use super::languages::{LANGUAGES, Language, MULTI_FILE};
use super::outcome::STATUSES;
use super::submission::{
    MAX_EXTRA_TIME, MAX_MAX_FILE_SIZE, MAX_RUNS, MAX_THREADS, MAX_UNPACKED, Submission,
};
use super::{MAX_BATCH, callback, view};
use crate::App;
use crate::caps::KIB;
use crate::http::{Failure, Route, Shared};

/// The version of Judge0 whose API this is. Its SDK picks a table of language IDs by it.
const VERSION: &str = "1.13.1";

type Answer = Result<Json<Value>, Judge0Failure>;

pub fn routes() -> Vec<Route> {
    let statuses = async || Json((1..=STATUSES.len()).map(status).collect::<Value>());
    vec![
        Route::get("/languages", "Judge0: the languages that work here", languages),
        Route::get("/languages/all", "Judge0: the same, none of them archived", all_languages),
        Route::get("/languages/{id}", "Judge0: one language", language),
        Route::get("/statuses", "Judge0: the names of the statuses", statuses),
        Route::get("/config_info", "Judge0: the defaults and the caps", config),
        Route::get("/about", "Judge0: the version of its API", about),
        Route::get("/version", "Judge0: that version, as plain text", async || VERSION),
        Route::get("/workers", "Judge0: the queue, and how busy the workers are", workers),
        Route::get("/system_info", "Judge0: this machine's processors and memory", system),
        Route::post("/authenticate", "Judge0: succeeds if the token is right", async || ())
            .succeeds_with(StatusCode::OK),
    ]
}

pub fn status(id: usize) -> Value {
    json!({ "id": id, "description": STATUSES.get(id.wrapping_sub(1)) })
}

/// Each ID whose language a worker has, with its `id` and `name`.
async fn installed(app: &App) -> Result<Vec<(&'static Language, Value)>, Failure> {
    let (found, mut described) = (app.store.languages().await?, Vec::new());
    for language in &LANGUAGES {
        let Some(own) = found.iter().find(|own| own.name == language.name) else { continue };
        let name = match language.ids {
            [MULTI_FILE] => language.title.into(),
            _ => format!("{} ({})", language.title, own.version),
        };
        described.extend(language.ids.iter().map(|id| (language, json!({"id": id, "name": name}))));
    }
    Ok(described)
}

async fn languages(State(app): Shared) -> Answer {
    Ok(Json(installed(&app).await?.into_iter().map(|(_, shown)| shown).collect()))
}

async fn all_languages(State(app): Shared) -> Answer {
    let mut all = installed(&app).await?;
    all.iter_mut().for_each(|(_, shown)| shown["is_archived"] = false.into());
    Ok(Json(all.into_iter().map(|(_, shown)| shown).collect()))
}

async fn language(State(app): Shared, Path(id): Path<String>) -> Answer {
    let is_it = |(_, shown): &(_, Value)| id.parse().is_ok_and(|id: u64| shown["id"] == id);
    let found = installed(&app).await?.into_iter().find(is_it);
    let (language, mut shown) =
        found.ok_or_else(|| Failure::not_found("no language here has this ID"))?;
    shown["is_archived"] = false.into();
    shown["source_file"] = Some(language.source_file).filter(|name| !name.is_empty()).into();
    // Each worker has its own commands.
    (shown["compile_cmd"], shown["run_cmd"]) = (Value::Null, Value::Null);
    Ok(Json(shown))
}

async fn workers(State(app): Shared) -> Answer {
    let (backlog, slots) = (app.store.backlog().await?, app.store.worker_slots().await?);
    let working = backlog.running.min(slots);
    Ok(Json(json!([{
        "queue": VERSION,
        "size": backlog.queued,
        "available": slots,
        "idle": slots - working,
        "working": working,
        "paused": 0,
    }])))
}

/// Some of what Judge0 takes from `lscpu` and `free -h`.
async fn system() -> Json<Value> {
    let value = |file: &str, key: &str| {
        let text = std::fs::read_to_string(file).ok()?;
        let line = text.lines().find(|line| line.starts_with(key))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    };
    let size = |key| {
        let kib: f64 = value("/proc/meminfo", key)?.trim_end_matches(" kB").parse().ok()?;
        Some(format!("{:.1}Gi", kib / f64::from(1 << 20)))
    };
    Json(json!({
        "Architecture": std::env::consts::ARCH,
        "CPU(s)": std::thread::available_parallelism().ok().map(|count| count.to_string()),
        "Model name": value("/proc/cpuinfo", "model name"),
        "Mem": size("MemTotal"),
        "Swap": size("SwapTotal"),
    }))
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
        "enable_compiler_options": true,
        "allowed_languages_for_compile_options": [],
        "enable_command_line_arguments": true,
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
        "max_cpu_extra_time": MAX_EXTRA_TIME,
        "max_wall_time_limit": caps.max_idle_limit().as_secs_f64(),
        "max_memory_limit": most_memory,
        "max_stack_limit": most_memory,
        "max_max_processes_and_or_threads": MAX_THREADS,
        "max_max_file_size": MAX_MAX_FILE_SIZE,
        "max_number_of_runs": MAX_RUNS,
        "max_extract_size": MAX_UNPACKED / KIB,
    });
    for (field, default) in view::request_fields(&Submission::with_defaults(caps)) {
        if (default.is_number() || default.is_boolean()) && field != "language_id" {
            config[field] = default;
        }
    }
    Json(config)
}
