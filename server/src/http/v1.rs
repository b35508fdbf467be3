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

use super::{Failure, JsonBytes, Route, Shared};
use crate::App;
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
        Route::delete("/v1/submissions/{token}", "Cancel a submission, unless it is done", cancel)
            .gives::<Submission>(),
        Route::get("/v1/languages", "The languages that the live workers have", languages)
            .gives::<Vec<Language>>(),
        Route::get("/v1/problems", "The stored problems", problems).gives::<Vec<Problem>>(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Options {
    /// Answer only when the submission is done or cancelled.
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

async fn create(
    State(app): Shared,
    options: Result<Query<Options>, QueryRejection>,
    request: Request,
) -> Result<impl IntoResponse, Failure> {
    let mut body = app.read_body(request).await?;
    let (wait, id) = (options?.wait, judge::Request::id_in(&body.bytes));
    let stored = async {
        let size = judge::Request::from_json(&body.bytes)
            .map_err(|error| error.message)
            .and_then(|request| app.admit(&request, body.bytes.len()))
            .map_err(Failure::invalid)?;
        let text = String::from_utf8(std::mem::take(&mut body.bytes)).expect("it was read as JSON");
        let new = [NewSubmission::new(text, size, None)];
        app.enqueue(Api::V1, &new).await.map(|()| new[0].token)
    };
    let token = stored.await.map_err(|failure| failure.with_id(id))?;
    drop(body);
    let progress = if wait { app.wait_until_over(Api::V1, token).await } else { None };
    // It is stored, so whatever else goes wrong, the client must get its token.
    let answer = match progress {
        Some(progress) => shown(&app, &progress).await.ok().map(IntoResponse::into_response),
        None => None,
    };
    let queued = Submission { token: token.to_string(), status: Status::Queued, result: None };
    let place = [(header::LOCATION, format!("/v1/submissions/{token}"))];
    Ok((StatusCode::CREATED, place, answer.unwrap_or_else(|| Json(queued).into_response())))
}

async fn show(
    State(app): Shared,
    Path(token): Path<String>,
    options: Result<Query<Options>, QueryRejection>,
) -> Result<JsonBytes, Failure> {
    let mut progress = app.look_up(Api::V1, &token).await?;
    if options?.wait && !progress.status.is_final() {
        progress = app.wait_until_over(Api::V1, progress.token).await.unwrap_or(progress);
    }
    shown(&app, &progress).await
}

async fn cancel(State(app): Shared, Path(token): Path<String>) -> Result<JsonBytes, Failure> {
    app.store.cancel(app.look_up(Api::V1, &token).await?.token).await?;
    shown(&app, &app.look_up(Api::V1, &token).await?).await
}

async fn shown(app: &App, progress: &Progress) -> Result<JsonBytes, Failure> {
    let json = async {
        let contents = app.store.contents(std::slice::from_ref(progress), false).await?;
        let result = contents.into_values().next().ok_or_else(|| app.unknown_token())?.result;
        let result = result.map(RawValue::from_string).transpose()?;
        let (token, status) = (progress.token.to_string(), progress.status);
        Ok(serde_json::to_vec(&Submission { token, status, result })?)
    };
    app.answer(progress.result_bytes, json).await
}

async fn languages(State(app): Shared) -> Result<Json<Vec<Language>>, Failure> {
    Ok(Json(app.store.languages().await?))
}

async fn problems(State(app): Shared) -> Json<Vec<Problem>> {
    Json(app.listed_problems.clone())
}
