//! The HTTP side: one table of routes, from which both the router and /openapi.json are made.

mod access;
mod body;
mod connection;
mod cors;
mod failure;
mod operations;
mod route;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use uuid::Uuid;

pub use access::{Access, AllowedOrigin};
pub use body::JsonBytes;
pub use connection::serve;
pub use failure::Failure;
pub use route::Route;

use crate::App;
use crate::size::Size;
use crate::store::{NewSubmission, Progress};
use operations::ProtocolRoutes;

pub type Shared = State<Arc<App>>;

/// The page may load its own files and call its own server, and do nothing else.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Without `protocols` it serves only a worker's monitoring.
pub fn router(app: Arc<App>, access: Access, protocols: Option<ProtocolRoutes>) -> Router {
    let routes = protocols.map_or_else(operations::monitoring, operations::all_routes);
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
        .layer(middleware::from_fn_with_state(access, cors::allow))
        .layer(middleware::from_fn_with_state(app.clone(), finish_response))
        .with_state(app)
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
    /// A request must be within the caps, and name a language and a problem that there are.
    pub fn admit(&self, request: &judge::Request, body_bytes: usize) -> Result<Size, String> {
        self.caps.check(request)?;
        let demand = self.problems.demand(request).map_err(|error| error.message)?;
        if request.debug {
            self.caps.check_relaxed(&demand.limits)?;
        }
        Ok(Size::of(request, &demand, body_bytes))
    }

    pub async fn enqueue(&self, protocol: &str, new: &[NewSubmission]) -> Result<(), Failure> {
        let cap = self.caps.max_queue;
        match self.store.add(protocol, new, cap).await? {
            true => Ok(()),
            false => Err(Failure::unavailable(format!(
                "the queue is full: this server's cap is {cap} unfinished submissions"
            ))),
        }
    }

    pub async fn look_up(&self, protocol: &str, token: &str) -> Result<Progress, Failure> {
        match token.parse() {
            Ok(token) => {
                self.store.progress(protocol, token).await?.ok_or_else(|| self.unknown_token())
            }
            Err(_) => Err(self.unknown_token()),
        }
    }

    pub fn unknown_token(&self) -> Failure {
        let keep = humantime::format_duration(self.caps.keep);
        Failure::not_found(format!("no submission has this token; results stay for {keep}"))
    }

    /// Waits until it is done or cancelled, through a restart of the database too. `None` if this
    /// server stops first: the client must still get its token then.
    pub async fn wait_until_over(&self, protocol: &str, token: Uuid) -> Option<Progress> {
        let (mut listener, wanted) = (self.store.wakeups.listen_for_done(), token.to_string());
        loop {
            let is_last_look = self.stopped.is_cancelled();
            match self.store.progress(protocol, token).await {
                Ok(Some(progress)) if progress.status.is_final() => return Some(progress),
                Ok(None) => return None,
                _ if is_last_look => return None,
                _ => {
                    _ = self.stopped.run_until_cancelled(listener.wait(|done| done == wanted)).await
                }
            }
        }
    }
}
