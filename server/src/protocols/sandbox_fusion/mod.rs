//! SandboxFusion's `/run_code`, which training pipelines call. A call is a plain run with one case,
//! and is answered when that is done. docs/sandbox-fusion.md lists what differs.

mod answer;
mod call;

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use uuid::Uuid;

use super::{Job, Protocol};
use crate::http::{Failure, JsonBytes, Route, Shared};
use crate::store::NewSubmission;
use crate::{App, to_json};
use answer::{Answer, Answering};
use call::Call;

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
    let size = call.request().and_then(|request| app.admit(&request, body.bytes.len()));
    let (stored, share) = (to_json(&call), body.into_share());
    let (bytes, new) =
        (stored.len(), [NewSubmission::new(stored, size.map_err(Failure::invalid)?, None)]);
    let awaited = Awaited { app: app.clone(), token: new[0].token };
    drop(call);
    // Its clients take a refusal for a failed program, so a full queue is waited out.
    loop {
        let turn = app.memory.turn_to_copy(bytes).await;
        if app.store.add(PROTOCOL.name, &new, app.caps.max_queue).await? {
            break;
        }
        drop(turn);
        let pause = tokio::time::sleep(LOOK_FOR_ROOM_EVERY);
        app.stopped.run_until_cancelled(pause).await.ok_or_else(stopping)?;
    }
    drop((new, share));
    let progress = app.wait_until_over(PROTOCOL.name, awaited.token).await.ok_or_else(stopping)?;
    let json = async {
        let contents = app.store.contents(&[progress], false).await?;
        let result = contents.into_values().next().and_then(|contents| contents.result);
        Ok(result.ok_or_else(|| app.unknown_token())?.into_bytes())
    };
    app.answer(progress.result_bytes, json).await
}

/// verl tries again only on 504.
fn stopping() -> Failure {
    Failure::unavailable("this server is stopping; try again")
        .with_status(StatusCode::GATEWAY_TIMEOUT)
}
