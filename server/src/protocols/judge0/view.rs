//! Shows a submission with the fields that a client asks for.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Map, Value, json};

use super::information::status;
use super::languages::Language;
use super::outcome::Outcome;
use super::submission::{MAX_THREADS, Submission};
use crate::App;
use crate::http::{Failure, JsonBytes};
use crate::memory::MEDIUM_BYTES;
use crate::protocols::base64_bytes::Base64;
use crate::store::{Contents, Progress, Status};

const DEFAULT_FIELDS: &str = "token,time,memory,stdout,stderr,compile_output,message,status";
const ENCODED_FIELDS: [&str; 7] =
    ["source_code", "stdin", "expected_output", "stdout", "stderr", "compile_output", "message"];
/// Judge0 has these too. They may be asked for by name, and are null.
const UNKEPT_FIELDS: [&str; 5] =
    ["started_at", "queued_at", "updated_at", "queue_host", "execution_host"];

pub struct View {
    fields: Vec<String>,
    is_base64: bool,
    /// Most polling needs only the result, and the request may be large.
    needs_request: bool,
}

impl View {
    pub fn new(fields: &str, is_base64: bool) -> Result<Self, String> {
        let mut known = result_fields(&Outcome::unfinished(false), None);
        let of_request = request_fields(&Submission::default());
        known.extend(of_request.clone());
        let fields = if fields.trim().is_empty() { DEFAULT_FIELDS } else { fields };
        let mut fields: Vec<String> =
            fields.split_terminator(',').map(|field| field.trim().into()).collect();
        if fields.iter().any(|field| field == "*") {
            fields = known.keys().cloned().collect();
        }
        known.extend(unkept_fields());
        let unknown: Vec<&str> =
            fields.iter().map(String::as_str).filter(|field| !known.contains_key(*field)).collect();
        let needs_request = fields.iter().any(|field| of_request.contains_key(field));
        match unknown.is_empty() {
            true => Ok(Self { fields, is_base64, needs_request }),
            false => Err(format!("invalid fields: [{}]", unknown.join(", "))),
        }
    }

    pub async fn one(&self, app: &App, progress: Progress) -> Result<JsonBytes, Failure> {
        let json = async {
            let contents = app.store.contents(&[progress], self.needs_request).await?;
            let contents = contents.get(&progress.token).ok_or_else(|| app.unknown_token())?;
            Ok(serde_json::to_vec(&self.of(&progress, contents)?)?)
        };
        app.answer(self.most_bytes(&progress), json).await
    }

    /// A batch, with null for each that is unknown.
    pub async fn several(
        &self,
        app: &App,
        listed: &[Option<Progress>],
    ) -> Result<JsonBytes, Failure> {
        let most_bytes = listed.iter().flatten().map(|one| self.most_bytes(one)).sum();
        let json = async {
            let mut json = br#"{"submissions":["#.to_vec();
            // Long ones are read one at a time.
            for part in listed.chunks(if most_bytes > MEDIUM_BYTES { 1 } else { usize::MAX }) {
                let known: Vec<Progress> = part.iter().flatten().copied().collect();
                let contents = app.store.contents(&known, self.needs_request).await?;
                for progress in part {
                    let shown =
                        progress.and_then(|one| Some(self.of(&one, contents.get(&one.token)?)));
                    serde_json::to_writer(&mut json, &shown.transpose()?)?;
                    json.push(b',');
                }
                if json.len() > app.memory.most_bytes {
                    let why = "the answer is too long; ask for fewer tokens or fields at once";
                    return Err(Failure::bad_request(why));
                }
            }
            json.pop();
            json.extend(b"]}");
            Ok(json)
        };
        app.answer(most_bytes, json).await
    }

    /// Three bytes are stored as four in Base64, and as text each may take an escape of six.
    fn most_bytes(&self, progress: &Progress) -> usize {
        let stored =
            progress.result_bytes + if self.needs_request { progress.request_bytes } else { 0 };
        1024 + if self.is_base64 { stored } else { stored * 9 / 2 }
    }

    fn of(&self, progress: &Progress, contents: &Contents) -> Result<Value, Failure> {
        let outcome = match &contents.result {
            Some(result) => serde_json::from_str(result)?,
            None => Outcome::unfinished(progress.status == Status::Running),
        };
        let mut all = result_fields(&outcome, Some(progress));
        drop(outcome);
        if let Some(request) = &contents.request {
            all.extend(request_fields(&serde_json::from_str(request)?));
        }
        all.extend(unkept_fields());
        all.retain(|field, _| self.fields.contains(field));
        for field in ENCODED_FIELDS.into_iter().filter(|_| !self.is_base64) {
            if let Some(Value::String(text)) = all.get_mut(field) {
                let Base64(bytes) = std::mem::take(text).into();
                *text = String::from_utf8(bytes).map_err(|_| {
                    Failure::bad_request("a field is not UTF-8; ask again with base64_encoded=true")
                })?;
            }
        }
        Ok(all.into())
    }
}

fn unkept_fields() -> [(String, Value); UNKEPT_FIELDS.len()] {
    UNKEPT_FIELDS.map(|field| (field.into(), Value::Null))
}

fn result_fields(outcome: &Outcome, progress: Option<&Progress>) -> Map<String, Value> {
    let date = |ms: i64| {
        humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(ms as u64)).to_string()
    };
    joined([
        json!(outcome),
        json!({
            "token": progress.map(|progress| progress.token.to_string()),
            "status": status(outcome.status_id),
            "created_at": progress.map(|progress| date(progress.created_at)),
            "finished_at": progress.and_then(|progress| progress.finished_at.map(date)),
        }),
    ])
}

/// With the defaults of those that it left out, as `/config_info` has it too.
pub fn request_fields(submission: &Submission) -> Map<String, Value> {
    let id = submission.language_id;
    joined([
        json!(submission),
        json!({
            "language": { "id": id, "name": Language::with_id(id).map(|language| language.title) },
            "stack_limit": submission.stack_limit.unwrap_or(submission.memory_limit),
            "max_processes_and_or_threads": submission.max_processes_and_or_threads.unwrap_or(MAX_THREADS),
            "number_of_runs": submission.number_of_runs.unwrap_or(1),
            "enable_network": false,
        }),
    ])
}

fn joined(objects: [Value; 2]) -> Map<String, Value> {
    let fields =
        objects.map(|mut object| std::mem::take(object.as_object_mut().expect("an object")));
    fields.into_iter().flatten().collect()
}
