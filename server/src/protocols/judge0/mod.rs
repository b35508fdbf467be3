//! Judge0's routes, so that its clients work unchanged. A submission of theirs is a plain run, with
//! a case for each of its `number_of_runs`. docs/judge0.md lists what differs.

mod callback;
mod failure;
mod fields;
mod information;
mod languages;
mod outcome;
mod submission;
mod view;

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde_json::{Value, json};
use uuid::Uuid;

pub use callback::{AllowedHost, send_callbacks};

use super::{Job, Protocol};
use crate::http::{Failure, Route, Shared};
use crate::store::NewSubmission;
use crate::{App, to_json};
use failure::Judge0Failure;
use fields::{Fault, Fields};
use outcome::Expecting;
use submission::Submission;
use view::View;

pub(super) const PROTOCOL: Protocol = Protocol { name: "judge0", routes, read };

const MAX_BATCH: usize = 100;

type Answer = Result<Response, Judge0Failure>;

fn routes() -> Vec<Route> {
    let submissions = [
        Route::post("/submissions", "Judge0: store a submission", create).takes::<Submission>(),
        Route::get("/submissions/{token}", "Judge0: a submission", show),
        Route::post("/submissions/batch", "Judge0: store several", create_batch).takes::<Batch>(),
        Route::get("/submissions/batch", "Judge0: several submissions", show_batch),
    ];
    let routes = submissions.map(Route::query::<Options>).into_iter().chain(information::routes());
    routes.map(|route| route.gives::<Value>().fails_with::<Value>()).collect()
}

fn read(stored: &str) -> Job {
    match serde_json::from_str::<Submission>(stored) {
        Ok(submission) => Job {
            request: submission.request().map_err(|fault| fault.to_string()),
            reporter: Arc::new(Expecting(submission.expected_output)),
        },
        Err(cause) => Job { request: Err(cause.to_string()), reporter: Arc::new(Expecting(None)) },
    }
}

#[derive(JsonSchema)]
struct Options {
    /// Whether sources, inputs and outputs are in Base64.
    base64_encoded: bool,
    /// For `POST /submissions`: answer only when it is done.
    wait: bool,
    /// The fields to show, with commas between, or `*` for all.
    fields: String,
    /// For `GET /submissions/batch`: the tokens, with commas between.
    tokens: String,
}

#[derive(JsonSchema)]
#[allow(dead_code, reason = "it only describes a body")]
struct Batch {
    submissions: Vec<Submission>,
}

impl Options {
    fn among(fields: &Fields) -> Self {
        let text = |field| fields.0.get(field).and_then(Value::as_str).unwrap_or("").to_owned();
        Self {
            base64_encoded: fields.is_true("base64_encoded"),
            wait: fields.is_true("wait"),
            fields: text("fields"),
            tokens: text("tokens"),
        }
    }

    fn in_query(query: Option<String>) -> Result<Self, Failure> {
        Ok(Self::among(&Fields::of(b"", query.as_deref())?))
    }

    fn view(&self) -> Result<View, Failure> {
        View::new(&self.fields, self.base64_encoded).map_err(Failure::bad_request)
    }
}

async fn create(State(app): Shared, RawQuery(query): RawQuery, request: Request) -> Answer {
    let body = app.read_body(request).await?;
    let fields = Fields::of(&body.bytes, query.as_deref())?;
    let options = Options::among(&fields);
    let view = options.view()?;
    let new = match admit(&app, fields, &options) {
        Ok(new) => [new],
        Err(fault) => return answer(StatusCode::UNPROCESSABLE_ENTITY, Json(fault.to_json())),
    };
    app.enqueue(PROTOCOL.name, &new).await?;
    let token = new[0].token;
    drop((body, new));
    let mut brief = json!({ "token": token.to_string() });
    if options.wait
        && let Some(progress) = app.wait_until_over(PROTOCOL.name, token).await
    {
        match view.one(&app, progress).await {
            Ok(shown) => return answer(StatusCode::CREATED, shown),
            Err(failure) => brief["error"] = failure.error.message.into(),
        }
    }
    answer(StatusCode::CREATED, Json(brief))
}

/// As in Judge0, a batch is never waited for.
async fn create_batch(State(app): Shared, RawQuery(query): RawQuery, request: Request) -> Answer {
    let body = app.read_body(request).await?;
    let mut fields = Fields::of(&body.bytes, query.as_deref())?;
    let options = Options::among(&fields);
    let batch = match fields.0.remove("submissions") {
        Some(Value::Array(batch)) => batch,
        _ => Vec::new(),
    };
    require_batch_size(batch.len())?;
    let (mut admitted, mut answers) = (Vec::new(), Vec::new());
    for submission in batch {
        let new = match submission {
            Value::Object(fields) => admit(&app, Fields(fields), &options),
            _ => Err(Fault::new("submission", "must be an object")),
        };
        answers.push(match new {
            Ok(new) => {
                let answer = json!({ "token": new.token.to_string() });
                admitted.push(new);
                answer
            }
            Err(fault) => fault.to_json(),
        });
    }
    if admitted.is_empty() {
        return answer(StatusCode::UNPROCESSABLE_ENTITY, Json(answers));
    }
    app.enqueue(PROTOCOL.name, &admitted).await?;
    answer(StatusCode::CREATED, Json(answers))
}

async fn show(State(app): Shared, Path(token): Path<String>, RawQuery(query): RawQuery) -> Answer {
    let view = Options::in_query(query)?.view()?;
    answer(StatusCode::OK, view.one(&app, app.look_up(PROTOCOL.name, &token).await?).await?)
}

async fn show_batch(State(app): Shared, RawQuery(query): RawQuery, headers: HeaderMap) -> Answer {
    let options = Options::in_query(query)?;
    let tokens = headers.get("tokens").and_then(|tokens| tokens.to_str().ok());
    let view = options.view()?;
    let tokens: Vec<&str> =
        tokens.unwrap_or(&options.tokens).split_terminator(',').map(str::trim).collect();
    require_batch_size(tokens.len())?;
    let tokens: Vec<Option<Uuid>> = tokens.iter().map(|token| token.parse().ok()).collect();
    let wanted: Vec<Uuid> = tokens.iter().flatten().copied().collect();
    let found = app.store.progress_of_all(PROTOCOL.name, &wanted).await?;
    let listed: Vec<_> = tokens.iter().map(|token| found.get(token.as_ref()?).copied()).collect();
    answer(StatusCode::OK, view.several(&app, &listed).await?)
}

fn answer(status: StatusCode, body: impl IntoResponse) -> Answer {
    Ok((status, body).into_response())
}

fn admit(app: &App, fields: Fields, options: &Options) -> Result<NewSubmission, Fault> {
    let submission = Submission::read(fields, options.base64_encoded, &app.caps)?;
    if let Some(url) = &submission.callback_url {
        callback::allowed_url(url, &app.callback_hosts)
            .map_err(|why| Fault::new("callback_url", why))?;
    }
    let stored = to_json(&submission);
    let size = app.admit(&submission.request()?, stored.len());
    let size = size.map_err(|why| Fault::new("submission", why))?;
    Ok(NewSubmission::new(stored, size, submission.callback_url))
}

fn require_batch_size(count: usize) -> Result<(), Failure> {
    match count {
        1..=MAX_BATCH => Ok(()),
        _ => Err(Failure::bad_request(format!(
            "a batch has 1 to {MAX_BATCH} submissions, not {count}"
        ))),
    }
}
