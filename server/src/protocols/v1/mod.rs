//! The server's own API. Its request and result are those of `judge batch`.

mod statement;

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use judge::{Description, Judgement, Language, Problem, Reply};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::task::spawn_blocking;

use super::{Job, Protocol, Report, Reporter, kept_output};
use crate::App;
use crate::http::{Failure, JsonBytes, Route, Shared};
use crate::memory::MEDIUM_BYTES;
use crate::store::{NewSubmission, Progress, Status};

pub(super) const PROTOCOL: Protocol = Protocol { name: "v1", routes, read };

fn routes() -> Vec<Route> {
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
        Route::get("/v1/problems/{id}", "A stored problem's statement and samples", problem)
            .gives::<ShownProblem>(),
    ]
}

fn read(stored: &str) -> Job {
    let mut request = judge::Request::from_json(stored.as_bytes()).map_err(|error| error.message);
    // It may be large, and the reporter has it.
    request.iter_mut().for_each(|request| request.id = Default::default());
    Job { request, reporter: Arc::new(RequestId(judge::Request::id_in(stored.as_bytes()))) }
}

struct RequestId(Box<RawValue>);

impl Reporter for RequestId {
    fn amend(&self, judgement: &mut Judgement) {
        kept_output::trim(judgement);
    }

    fn report(&self, outcome: judge::Result<Judgement>) -> Report {
        Report::of(Reply::new(&self.0, outcome))
    }
}

#[derive(Serialize, JsonSchema)]
struct ShownProblem {
    #[serde(flatten)]
    description: Description,
    /// The statement, rendered. Any HTML of its own is escaped.
    statement_html: Option<String>,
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
        app.enqueue(PROTOCOL.name, &new).await.map(|()| new[0].token)
    };
    let token = stored.await.map_err(|failure| failure.with_id(id))?;
    drop(body);
    let progress = if wait { app.wait_until_over(PROTOCOL.name, token).await } else { None };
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
    let mut progress = app.look_up(PROTOCOL.name, &token).await?;
    if options?.wait && !progress.status.is_final() {
        progress = app.wait_until_over(PROTOCOL.name, progress.token).await.unwrap_or(progress);
    }
    shown(&app, &progress).await
}

async fn cancel(State(app): Shared, Path(token): Path<String>) -> Result<JsonBytes, Failure> {
    app.store.cancel(app.look_up(PROTOCOL.name, &token).await?.token).await?;
    shown(&app, &app.look_up(PROTOCOL.name, &token).await?).await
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

async fn problems(State(app): Shared) -> Result<Json<Vec<Problem>>, Failure> {
    let list = move || {
        let ids = app.problem_ids.iter();
        // One whose files are being changed must not hide the others.
        ids.filter_map(|id| app.problems.summary(id).inspect_err(log_fault).ok()).collect()
    };
    Ok(Json(spawn_blocking(list).await?))
}

async fn problem(State(app): Shared, Path(id): Path<String>) -> Result<JsonBytes, Failure> {
    let own = app.clone();
    let describe = move || match own.problems.describe(&id) {
        Ok(description) => {
            let statement_html = description.statement.as_deref().map(statement::to_html);
            Ok(serde_json::to_vec(&ShownProblem { description, statement_html })?)
        }
        Err(error) if !own.problem_ids.contains(&id) => Err(Failure::not_found(error.message)),
        Err(error) => {
            log_fault(&error);
            Err(Failure::unavailable("the problem is faulty; the server's log has the cause"))
        }
    };
    app.answer(MEDIUM_BYTES, async { spawn_blocking(describe).await? }).await
}

/// Its words may quote the setter's files, so no client gets them.
fn log_fault(error: &judge::Error) {
    log!("cannot read a problem: {:?}", error.message);
}
