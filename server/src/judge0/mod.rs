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
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

pub use callback::{AllowedHost, send_callbacks};
pub use outcome::Outcome;
pub use submission::Submission;

use crate::http::{Failure, Judge0Failure, Route, Shared};
use crate::store::{Api, NewSubmission};
use crate::{App, to_json};
use submission::Fault;
use view::View;

const MAX_BATCH: usize = 100;

type Answer = Result<Response, Judge0Failure>;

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
        View::new(&self.fields, self.base64_encoded).map_err(Failure::bad_request)
    }
}

async fn create(State(app): Shared, options: OptionsQuery, request: Request) -> Answer {
    let body = app.read_body(request).await?;
    let fields = parse(&body.bytes)?;
    let Query(options) = options?;
    let view = options.view()?;
    let new = match admit(&app, fields, &options) {
        Ok(new) => [new],
        Err(fault) => return answer(StatusCode::UNPROCESSABLE_ENTITY, Json(fault.to_json())),
    };
    app.enqueue(Api::Judge0, &new).await?;
    let token = new[0].token;
    drop((body, new));
    let mut brief = json!({ "token": token.to_string() });
    if options.wait
        && let Some(progress) = app.wait_until_over(Api::Judge0, token).await
    {
        match view.one(&app, progress).await {
            Ok(shown) => return answer(StatusCode::CREATED, shown),
            Err(failure) => brief["error"] = failure.error.message.into(),
        }
    }
    answer(StatusCode::CREATED, Json(brief))
}

async fn create_batch(State(app): Shared, options: OptionsQuery, request: Request) -> Answer {
    let body = app.read_body(request).await?;
    let batch: Batch = parse(&body.bytes)?;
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
        return answer(StatusCode::UNPROCESSABLE_ENTITY, Json(answers));
    }
    app.enqueue(Api::Judge0, &admitted).await?;
    answer(StatusCode::CREATED, Json(answers))
}

async fn show(State(app): Shared, Path(token): Path<String>, options: OptionsQuery) -> Answer {
    let view = options?.view()?;
    answer(StatusCode::OK, view.one(&app, app.look_up(Api::Judge0, &token).await?).await?)
}

async fn show_batch(State(app): Shared, options: OptionsQuery) -> Answer {
    let Query(options) = options?;
    let view = options.view()?;
    let tokens: Vec<&str> = options.tokens.split_terminator(',').map(str::trim).collect();
    require_batch_size(tokens.len())?;
    let tokens: Vec<Option<Uuid>> = tokens.iter().map(|token| token.parse().ok()).collect();
    let wanted: Vec<Uuid> = tokens.iter().flatten().copied().collect();
    let found = app.store.progress_of_all(Api::Judge0, &wanted).await?;
    let listed: Vec<_> = tokens.iter().map(|token| found.get(token.as_ref()?).copied()).collect();
    answer(StatusCode::OK, view.several(&app, &listed).await?)
}

fn answer(status: StatusCode, body: impl IntoResponse) -> Answer {
    Ok((status, body).into_response())
}

fn admit(app: &App, fields: Value, options: &Options) -> Result<NewSubmission, Fault> {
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

fn parse<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(body)
        .map_err(|cause| Failure::invalid(format!("cannot read the body as JSON: {cause}")))
}

fn require_batch_size(count: usize) -> Result<(), Failure> {
    match count {
        1..=MAX_BATCH => Ok(()),
        _ => Err(Failure::bad_request(format!(
            "a batch has 1 to {MAX_BATCH} submissions, not {count}"
        ))),
    }
}
