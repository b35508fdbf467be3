//! The routes that judge nothing: health, metrics, the API's description and the page.

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use super::{Failure, Route, Shared, route};

/// Gives the routes of the protocols.
pub type ProtocolRoutes = fn() -> Vec<Route>;

pub fn all_routes(protocols: ProtocolRoutes) -> Vec<Route> {
    [protocols(), monitoring(), documents(protocols)].into_iter().flatten().collect()
}

pub fn monitoring() -> Vec<Route> {
    vec![
        Route::get("/healthz", "200 if this process can do its work, else 503 and why", health)
            .public(),
        Route::get("/metrics", "Figures for Prometheus", metrics),
    ]
}

fn documents(protocols: ProtocolRoutes) -> Vec<Route> {
    let file = |path, summary, kind: &'static str, text: &'static str| {
        Route::get(path, summary, async move || ([(CONTENT_TYPE, kind)], text)).public()
    };
    let (html, script, style) = (
        include_str!("../../page/index.html"),
        include_str!("../../page/page.js"),
        include_str!("../../page/page.css"),
    );
    vec![
        Route::get("/openapi.json", "This document", async move || {
            Json(route::openapi(&all_routes(protocols)))
        })
        .public(),
        file("/", "A page on which to try a program", "text/html; charset=utf-8", html),
        file("/page.js", "The page's script", "text/javascript; charset=utf-8", script),
        file("/page.css", "The page's style", "text/css; charset=utf-8", style),
    ]
}

async fn health(State(app): Shared) -> Result<&'static str, Failure> {
    app.store.ping().await?;
    let trouble = app.store.trouble().or_else(|| app.worker_trouble.lock().unwrap().clone());
    trouble.map_or(Ok("ok\n"), |why| Err(Failure::unavailable(why)))
}

async fn metrics(State(app): Shared) -> Result<impl IntoResponse, Failure> {
    let text = app.metrics.text(&app.store.backlog().await?, app.store.worker_slots().await?);
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
