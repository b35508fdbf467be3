//! Judge0's routes, so that its clients work unchanged. A submission of theirs is a request with
//! one case. docs/judge0.md lists what differs.

mod callback;
mod information;
mod outcome;
mod submission;
mod view;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request, State};
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

pub use callback::{AllowedHost, send_callbacks};
pub use outcome::Outcome;
pub use submission::Submission;

use crate::http::{Failure, Judge0Failure, Route, Shared};
use crate::store::{Api, NewSubmission, Progress};
use crate::{App, to_json};
use submission::Fault;
use view::{NotText, View};

const MAX_BATCH: usize = 100;

type Answer = Result<(StatusCode, Json<Value>), Judge0Failure>;

pub fn routes() -> Vec<Route> {
    let submissions = [
        Route::post("/submissions", "Judge0: store a submission", create).takes::<Submission>(),
        Route::get("/submissions/{token}", "Judge0: a submission", show),
        Route::post("/submissions/batch", "Judge0: store several", create_batch).takes::<Batch>(),
        Route::get("/submissions/batch", "Judge0: several submissions", show_batch),
    ];
    let routes = submissions.map(Route::query::<Options>).into_iter().chain(information::routes());
    routes.map(|route| route.gives::<Value>().fails_with::<Value>()).collect()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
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

type OptionsQuery = Result<Query<Options>, QueryRejection>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Batch {
    #[schemars(with = "Vec<Submission>")]
    submissions: Vec<Value>,
}

impl Options {
    fn view(&self) -> Result<View, Failure> {
        View::new(&self.fields, self.base64_encoded).map_err(bad_request)
    }
}

async fn create(State(app): Shared, options: OptionsQuery, request: Request) -> Answer {
    let fields = parse(&app.read_body(request).await?)?;
    let Query(options) = options?;
    let view = options.view()?;
    let new = match admit(&app, fields, &options) {
        Ok(new) => [new],
        Err(fault) => return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(fault.to_json()))),
    };
    app.enqueue(Api::Judge0, &new).await?;
    let [NewSubmission { token, request, .. }] = new;
    let mut answer = json!({ "token": token.to_string() });
    if options.wait
        && let Some(progress) = app.wait_until_done(Api::Judge0, token).await
    {
        let submission =
            view.needs_request().then(|| serde_json::from_str(&request)).transpose()?;
        match view.of(token, &progress, submission)? {
            Ok(shown) => answer = shown,
            Err(NotText) => answer["error"] = NotText::MESSAGE.into(),
        }
    }
    Ok((StatusCode::CREATED, Json(answer)))
}

async fn create_batch(State(app): Shared, options: OptionsQuery, request: Request) -> Answer {
    let batch: Batch = parse(&app.read_body(request).await?)?;
    let Query(options) = options?;
    if options.wait {
        Err(Failure::invalid("a batch cannot be waited for; ask for its tokens instead"))?;
    }
    require_batch_size(batch.submissions.len())?;
    let (mut admitted, mut answers) = (Vec::new(), Vec::new());
    for fields in batch.submissions {
        answers.push(match admit(&app, fields, &options) {
            Ok(new) => {
                let answer = json!({ "token": new.token.to_string() });
                admitted.push(new);
                answer
            }
            Err(fault) => fault.to_json(),
        });
    }
    if admitted.is_empty() {
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(answers.into())));
    }
    app.enqueue(Api::Judge0, &admitted).await?;
    Ok((StatusCode::CREATED, Json(answers.into())))
}

async fn show(State(app): Shared, Path(token): Path<String>, options: OptionsQuery) -> Answer {
    let view = options?.view()?;
    let (token, progress) = app.look_up(Api::Judge0, &token, view.needs_request()).await?;
    Ok((StatusCode::OK, Json(shown(&view, token, &progress)?)))
}

async fn show_batch(State(app): Shared, options: OptionsQuery) -> Answer {
    let Query(options) = options?;
    let view = options.view()?;
    let tokens: Vec<&str> = options.tokens.split_terminator(',').map(str::trim).collect();
    require_batch_size(tokens.len())?;
    let tokens: Vec<Option<Uuid>> = tokens.iter().map(|token| token.parse().ok()).collect();
    let wanted: Vec<Uuid> = tokens.iter().flatten().copied().collect();
    let found = app.store.progress_of_all(Api::Judge0, &wanted, view.needs_request()).await?;
    let mut submissions = Vec::new();
    for token in tokens {
        submissions.push(match token.and_then(|token| found.get_key_value(&token)) {
            Some((token, progress)) => shown(&view, *token, progress)?,
            None => Value::Null,
        });
    }
    Ok((StatusCode::OK, Json(json!({ "submissions": submissions }))))
}

fn shown(view: &View, token: Uuid, progress: &Progress) -> Result<Value, Failure> {
    let submission = progress.request.as_deref().map(serde_json::from_str).transpose()?;
    view.of(token, progress, submission)?.map_err(|NotText| bad_request(NotText::MESSAGE))
}

fn admit(app: &App, fields: Value, options: &Options) -> Result<NewSubmission, Fault> {
    let submission = Submission::read(fields, options.base64_encoded, &app.caps)?;
    if let Some(url) = &submission.callback_url {
        callback::allowed_url(url, &app.callback_hosts)
            .map_err(|why| Fault::new("callback_url", why))?;
    }
    app.admit(&submission.request()?).map_err(|why| Fault::new("submission", why))?;
    Ok(NewSubmission::new(to_json(&submission), submission.callback_url))
}

fn parse<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body)
        .map_err(|cause| Failure::invalid(format!("cannot read the body as JSON: {cause}")))
}

fn require_batch_size(count: usize) -> Result<(), Failure> {
    match count {
        1..=MAX_BATCH => Ok(()),
        _ => Err(bad_request(format!("a batch has 1 to {MAX_BATCH} submissions, not {count}"))),
    }
}

fn bad_request(message: impl Into<String>) -> Failure {
    Failure::usage(StatusCode::BAD_REQUEST, message)
}
