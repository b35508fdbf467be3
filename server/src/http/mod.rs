//! The HTTP side: one table of routes, from which both the router and /openapi.json are made.

mod access;
mod failure;
mod operations;
mod route;
mod v1;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Router, body::Bytes};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

pub use access::Access;
pub use failure::{Failure, Judge0Failure};
pub use route::Route;

use crate::caps::MIB;
use crate::store::{Api, NewSubmission, Progress, Status};
use crate::{App, judge0};

pub type Shared = State<Arc<App>>;

/// The page may load its own files and call its own server, and do nothing else.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

fn all_routes() -> Vec<Route> {
    [v1::routes(), judge0::routes(), operations::monitoring(), operations::documents()]
        .into_iter()
        .flatten()
        .collect()
}

pub fn router(app: Arc<App>, access: Access, takes_requests: bool) -> Router {
    let routes = if takes_requests { all_routes() } else { operations::monitoring() };
    let access = Arc::new(access);
    let mut router = Router::new();
    for route in routes {
        let state = (access.clone(), route.is_public);
        let guarded = route.handler.layer(middleware::from_fn_with_state(state, access::guard));
        // Judge0's docs write `/submissions/`, and its clients follow them.
        if route.path != "/" {
            router = router.route(&format!("{}/", route.path), guarded.clone());
        }
        router = router.route(route.path, guarded);
    }
    router
        .fallback(async || Failure::not_found("there is no such route; /openapi.json lists them"))
        .layer(DefaultBodyLimit::max((app.caps.max_request_mib * MIB) as usize))
        .layer(middleware::from_fn_with_state(app.clone(), finish_response))
        .with_state(app)
}

pub async fn serve(listener: TcpListener, router: Router, stopping: CancellationToken) {
    if let Ok(address) = listener.local_addr() {
        log!("listening on http://{address}");
    }
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    // It ends only by the signal, and never with an error.
    _ = axum::serve(listener, router).with_graceful_shutdown(stopping.cancelled_owned()).await;
}

async fn finish_response(State(app): Shared, request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    app.metrics.count_response(response.status().as_u16());
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl App {
    /// A request's body, whatever type it claims, as `curl -d` calls JSON a form.
    pub async fn read_body(&self, request: Request) -> Result<Bytes, Failure> {
        Bytes::from_request(request, &()).await.map_err(|refusal| {
            let cause = refusal.body_text();
            match refusal.into_response().status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => {
                    let cap = self.caps.max_request_mib;
                    Failure::usage(
                        status,
                        format!("the request is over this server's cap of {cap} MiB"),
                    )
                }
                status => Failure::usage(status, cause),
            }
        })
    }

    /// Whether a request is within the caps, and names a language and a problem that there are.
    pub fn admit(&self, request: &judge::Request) -> Result<(), String> {
        self.caps.check(request)?;
        self.problems.validate(request).map_err(|error| error.message)
    }

    pub async fn enqueue(&self, api: Api, new: &[NewSubmission]) -> Result<(), Failure> {
        let cap = self.caps.max_queue;
        match self.store.add(api, new, cap).await? {
            true => Ok(()),
            false => Err(Failure::unavailable(format!(
                "the queue is full: this server's cap is {cap} unfinished submissions"
            ))),
        }
    }

    pub async fn look_up(
        &self,
        api: Api,
        token: &str,
        with_request: bool,
    ) -> Result<(Uuid, Progress), Failure> {
        if let Ok(token) = token.parse()
            && let Some(progress) =
                self.store.progress_of_all(api, &[token], with_request).await?.remove(&token)
        {
            return Ok((token, progress));
        }
        let keep = humantime::format_duration(self.caps.keep);
        Err(Failure::not_found(format!("no submission has this token; results stay for {keep}")))
    }

    /// Waits through a restart of the database too. `None` if this server stops first: the client
    /// must still get its token then.
    pub async fn wait_until_done(&self, api: Api, token: Uuid) -> Option<Progress> {
        let (mut listener, wanted) = (self.store.wakeups.listen_for_done(), token.to_string());
        loop {
            let is_last_look = self.stopped.is_cancelled();
            match self.store.progress(api, token).await {
                Ok(Some(progress)) if progress.status == Status::Done => return Some(progress),
                Ok(None) => return None,
                _ if is_last_look => return None,
                _ => {
                    _ = self.stopped.run_until_cancelled(listener.wait(|done| done == wanted)).await
                }
            }
        }
    }
}
