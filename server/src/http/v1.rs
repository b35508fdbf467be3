//! The server's own API. Its request and result are those of `judge batch`.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use judge::{Language, Problem, Reply};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use uuid::Uuid;

use super::{Failure, Route, Shared};
use crate::store::{Api, NewSubmission, Progress, Status};

pub fn routes() -> Vec<Route> {
    vec![
        Route::post("/v1/submissions", "Store a request, to be judged", create)
            .query::<Options>()
            .takes::<judge::Request>()
            .gives::<Submission>(),
        Route::get("/v1/submissions/{token}", "A submission's status and result", show)
            .query::<Options>()
            .gives::<Submission>(),
        Route::get("/v1/languages", "The languages that the live workers have", languages)
            .gives::<Vec<Language>>(),
        Route::get("/v1/problems", "The stored problems", problems).gives::<Vec<Problem>>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Options {
    /// Answer only when the submission is done.
    #[serde(default)]
    wait: bool,
}

#[derive(Serialize, JsonSchema)]
struct Submission {
    token: String,
    status: Status,
    /// Once it is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Reply>")]
    result: Option<Box<RawValue>>,
}

impl Submission {
    fn new(token: Uuid, progress: Option<Progress>) -> Result<Json<Self>, Failure> {
        let (status, result) =
            progress.map_or((Status::Queued, None), |progress| (progress.status, progress.result));
        let result = result.map(RawValue::from_string).transpose()?;
        Ok(Json(Self { token: token.to_string(), status, result }))
    }
}

async fn create(
    State(app): Shared,
    options: Result<Query<Options>, QueryRejection>,
    request: Request,
) -> Result<impl IntoResponse, Failure> {
    let body = app.read_body(request).await?;
    let wait = options?.wait;
    let admitted = judge::Request::from_json(&body)
        .map_err(|error| error.message)
        .and_then(|request| app.admit(&request).map(|()| request.id));
    let id = admitted.map_err(|why| Failure::invalid(why).with_id(judge::Request::id_in(&body)))?;
    let new = [NewSubmission::new(String::from_utf8_lossy(&body).into(), None)];
    app.enqueue(Api::V1, &new).await.map_err(|failure| failure.with_id(id))?;
    // A client may wait for long, and its request may be large.
    let token = new[0].token;
    drop((body, new));
    let progress = if wait { app.wait_until_done(Api::V1, token).await } else { None };
    let place = [(header::LOCATION, format!("/v1/submissions/{token}"))];
    Ok((StatusCode::CREATED, place, Submission::new(token, progress)?))
}

async fn show(
    State(app): Shared,
    Path(token): Path<String>,
    options: Result<Query<Options>, QueryRejection>,
) -> Result<Json<Submission>, Failure> {
    let (token, mut progress) = app.look_up(Api::V1, &token, false).await?;
    if options?.wait && progress.status != Status::Done {
        progress = app.wait_until_done(Api::V1, token).await.unwrap_or(progress);
    }
    Submission::new(token, Some(progress))
}

async fn languages(State(app): Shared) -> Result<Json<Vec<Language>>, Failure> {
    Ok(Json(app.store.languages().await?))
}

async fn problems(State(app): Shared) -> Json<Vec<Problem>> {
    Json(app.problems.list().expect("all were loaded at the start"))
}
