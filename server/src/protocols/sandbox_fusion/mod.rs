//! SandboxFusion's `/run_code`, which training pipelines call. A call is a plain run with one case,
//! and is answered when that is done. docs/sandbox-fusion.md lists what differs.

mod answer;
mod call;
mod long_runs;

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use uuid::Uuid;

use super::{Job, Protocol};
use crate::http::{Failure, JsonBytes, Route, Shared};
use crate::memory::Share;
use crate::store::{NewSubmission, Progress};
use crate::{App, to_json};
use answer::{Answer, Answering};
use call::Call;
use long_runs::LongRun;

pub(super) const PROTOCOL: Protocol = Protocol { name: "sandbox_fusion", routes, read };

const LOOK_FOR_ROOM_EVERY: Duration = Duration::from_millis(100);

fn routes() -> Vec<Route> {
    vec![
        Route::post("/run_code", "SandboxFusion: run a program, and wait for it", run_code)
            .succeeds_with(StatusCode::OK)
            .takes::<Call>()
            .gives::<Answer>(),
        Route::get("/v1/ping", "SandboxFusion: \"pong\"", async || Json("pong")).gives::<String>(),
    ]
}

fn read(stored: &str) -> Job {
    let call = serde_json::from_str::<Call>(stored).map_err(|cause| cause.to_string());
    let reporter = Arc::new(call.as_ref().map(Answering::to).unwrap_or_default());
    Job { request: call.and_then(|call| call.request()), reporter }
}

/// Deletes a submission once its client has the answer or has gone, as nobody else has its token.
/// A worker that holds it then stops.
struct Awaited {
    app: Arc<App>,
    token: Uuid,
}

impl Drop for Awaited {
    fn drop(&mut self) {
        let (app, token) = (self.app.clone(), self.token);
        // If this fails, `--keep` deletes it.
        tokio::spawn(async move { app.store.delete(token).await });
    }
}

async fn run_code(State(app): Shared, request: Request) -> Result<JsonBytes, Failure> {
    let body = app.read_body(request).await?;
    let mut call: Call = serde_json::from_slice(&body.bytes)
        .map_err(|cause| Failure::invalid(format!("cannot read the request: {cause}")))?;
    call.fit_to(&app.caps).map_err(Failure::invalid)?;
    let new = admit(&app, call)?;
    let (mut awaited, mut progress) = run(&app, new, body.into_share()).await?;
    if progress.result_bytes == answer::TRIAL_TOO_SHORT.len() {
        let _turn = LongRun::wait_for_turn(&app).await?;
        let share = app.memory.share(progress.request_bytes).await?;
        (awaited, progress) = run(&app, whole_run(&app, progress).await?, share).await?;
    }
    let json = async {
        let contents = app.store.contents(&[progress], false).await?.remove(&awaited.token);
        let result = contents.and_then(|contents| contents.result);
        Ok(result.ok_or_else(|| app.unknown_token())?.into_bytes())
    };
    app.answer(progress.result_bytes, json).await
}

fn admit(app: &App, call: Call) -> Result<NewSubmission, Failure> {
    let stored = to_json(&call);
    let size = call.request().and_then(|request| app.admit(&request, stored.len()));
    Ok(NewSubmission::new(stored, size.map_err(Failure::invalid)?, None))
}

/// The call of a trial is read back, so that it takes no memory while it waits.
async fn whole_run(app: &App, trial: Progress) -> Result<NewSubmission, Failure> {
    let _turn = app.memory.turn_to_copy(trial.request_bytes).await;
    let contents = app.store.contents(&[trial], true).await?.remove(&trial.token);
    let stored = contents.and_then(|contents| contents.request);
    let mut call: Call = serde_json::from_str(&stored.ok_or_else(|| app.unknown_token())?)?;
    call.is_trial = false;
    admit(app, call)
}

/// Clients take a refusal for a failed program, so a full queue is waited out. `share` is the
/// memory that `new` takes meanwhile.
async fn run(
    app: &Arc<App>,
    new: NewSubmission,
    share: Share,
) -> Result<(Awaited, Progress), Failure> {
    let (awaited, bytes, new) =
        (Awaited { app: app.clone(), token: new.token }, new.bytes(), [new]);
    loop {
        let turn = app.memory.turn_to_copy(bytes).await;
        if app.store.add(PROTOCOL.name, &new, app.caps.max_queue).await? {
            break;
        }
        drop(turn);
        pause(app).await?;
    }
    drop((new, share));
    let progress = app.wait_until_over(PROTOCOL.name, awaited.token).await.ok_or_else(stopping)?;
    Ok((awaited, progress))
}

async fn pause(app: &App) -> Result<(), Failure> {
    let pause = tokio::time::sleep(LOOK_FOR_ROOM_EVERY);
    app.stopped.run_until_cancelled(pause).await.ok_or_else(stopping)
}

/// verl tries again only on 504.
fn stopping() -> Failure {
    Failure::unavailable("this server is stopping; try again")
        .with_status(StatusCode::GATEWAY_TIMEOUT)
}
