//! Shows a submission with the fields that a client asks for.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Map, Value, json};

use super::information::{language_of, status, title_of};
use super::outcome::Outcome;
use super::submission::{Base64, MAX_THREADS, Submission};
use crate::store::{Progress, Status};

const DEFAULT_FIELDS: &str = "token,time,memory,stdout,stderr,compile_output,message,status";
const ENCODED_FIELDS: [&str; 7] =
    ["source_code", "stdin", "expected_output", "stdout", "stderr", "compile_output", "message"];

pub struct View {
    fields: Vec<String>,
    is_base64: bool,
}

/// A field is not UTF-8, and Base64 was not asked for.
pub struct NotText;

impl NotText {
    pub const MESSAGE: &str = "a field is not UTF-8; ask again with base64_encoded=true";
}

impl View {
    pub fn new(fields: &str, is_base64: bool) -> Result<Self, String> {
        let mut known = result_fields("", &Outcome::unfinished(false), None);
        known.extend(request_fields(&Submission::default()));
        let fields = if fields.trim().is_empty() { DEFAULT_FIELDS } else { fields };
        let mut fields: Vec<String> =
            fields.split_terminator(',').map(|field| field.trim().into()).collect();
        if fields.iter().any(|field| field == "*") {
            fields = known.keys().cloned().collect();
        }
        let unknown: Vec<&str> =
            fields.iter().map(String::as_str).filter(|field| !known.contains_key(*field)).collect();
        match unknown.is_empty() {
            true => Ok(Self { fields, is_base64 }),
            false => Err(format!("invalid fields: [{}]", unknown.join(", "))),
        }
    }

    /// Most polling needs only the result, and the request may be large.
    pub fn needs_request(&self) -> bool {
        let of_request = request_fields(&Submission::default());
        self.fields.iter().any(|field| of_request.contains_key(field))
    }

    pub fn of(
        &self,
        token: impl ToString,
        progress: &Progress,
        submission: Option<Submission>,
    ) -> serde_json::Result<Result<Value, NotText>> {
        let outcome = match &progress.result {
            Some(result) => serde_json::from_str(result)?,
            None => Outcome::unfinished(progress.status == Status::Running),
        };
        let mut all = result_fields(&token.to_string(), &outcome, Some(progress));
        all.extend(submission.as_ref().map(request_fields).unwrap_or_default());
        Ok(self.chosen(all))
    }

    fn chosen(&self, mut all: Map<String, Value>) -> Result<Value, NotText> {
        all.retain(|field, _| self.fields.contains(field));
        for field in ENCODED_FIELDS.into_iter().filter(|_| !self.is_base64) {
            if let Some(Value::String(text)) = all.get_mut(field) {
                let Base64(bytes) = std::mem::take(text).try_into().expect("encoded just now");
                *text = String::from_utf8(bytes).map_err(|_| NotText)?;
            }
        }
        Ok(all.into())
    }
}

fn result_fields(
    token: &str,
    outcome: &Outcome,
    progress: Option<&Progress>,
) -> Map<String, Value> {
    let date = |ms: i64| {
        humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(ms as u64)).to_string()
    };
    joined([
        json!(outcome),
        json!({
            "token": token,
            "status": status(outcome.status_id),
            "created_at": progress.map(|progress| date(progress.created_at)),
            "finished_at": progress.and_then(|progress| progress.finished_at.map(date)),
        }),
    ])
}

/// With what holds for every submission, as `/config_info` has it too.
pub fn request_fields(submission: &Submission) -> Map<String, Value> {
    let id = submission.language_id;
    joined([
        json!(submission),
        json!({
            "language": { "id": id, "name": language_of(id).map(title_of) },
            "stack_limit": submission.memory_limit,
            "max_processes_and_or_threads": MAX_THREADS,
            "cpu_extra_time": 0.0,
            "number_of_runs": 1,
            "compiler_options": null,
            "command_line_arguments": null,
            "enable_network": false,
            "redirect_stderr_to_stdout": false,
            "enable_per_process_and_thread_time_limit": false,
            "enable_per_process_and_thread_memory_limit": false,
        }),
    ])
}

fn joined(objects: [Value; 2]) -> Map<String, Value> {
    let fields =
        objects.map(|mut object| std::mem::take(object.as_object_mut().expect("an object")));
    fields.into_iter().flatten().collect()
}
