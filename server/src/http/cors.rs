//! Lets the pages of the sites that `--allow-origin` names call the server from a browser.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::access::Access;

/// Answers a preflight, which carries no token. Marks any other answer, a refusal too, as readable.
pub async fn allow(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN);
    let is_allowed = |origin: &&HeaderValue| origin.to_str().is_ok_and(|own| access.allows(own));
    let Some(origin) = origin.filter(is_allowed).cloned() else { return next.run(request).await };
    let mut response = match *request.method() {
        Method::OPTIONS => preflight(&request),
        _ => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("Location"));
    headers.insert(header::VARY, HeaderValue::from_static("Origin"));
    response
}

fn preflight(request: &Request) -> Response {
    // Clients send headers that are meant for a hosted service, such as `X-RapidAPI-Key`.
    let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    let allowed = [
        ("access-control-allow-methods", "GET, POST, DELETE"),
        ("access-control-allow-private-network", "true"),
        ("access-control-max-age", "600"),
    ];
    let headers = asked.map(|asked| [(header::ACCESS_CONTROL_ALLOW_HEADERS, asked)]);
    (StatusCode::NO_CONTENT, allowed, headers, ()).into_response()
}
