//! A request that is refused, in the words of `judge batch`.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use judge::{Error, ErrorKind, Reply};
use serde_json::value::RawValue;
use tokio::task::JoinError;

use crate::memory::{Busy, FREE_BYTES};
use crate::store;

pub struct Failure {
    status: StatusCode,
    pub error: Error,
    /// That of the request, where it could be read.
    id: Box<RawValue>,
}

impl Failure {
    pub fn usage(status: StatusCode, message: impl Into<String>) -> Self {
        Self::new(status, ErrorKind::Usage, message.into())
    }

    /// A refusal has no share of the server's memory, and may quote the request, so it is kept short.
    fn new(status: StatusCode, kind: ErrorKind, message: String) -> Self {
        Self { status, error: Error::new(kind, format!("{message:.2000}")), id: Box::default() }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::usage(StatusCode::BAD_REQUEST, message)
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::usage(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::usage(StatusCode::NOT_FOUND, message)
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, ErrorKind::Judge, message.into())
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// For a protocol that words a refusal in its own way.
    pub fn respond_with(&self, body: impl IntoResponse) -> Response {
        respond(self.status, body)
    }

    pub fn with_id(self, id: Box<RawValue>) -> Self {
        if id.get().len() > FREE_BYTES { self } else { Self { id, ..self } }
    }
}

impl From<sqlx::Error> for Failure {
    fn from(cause: sqlx::Error) -> Self {
        log!("cannot answer a request: {cause}");
        Self::unavailable(store::explained(&cause))
    }
}

impl From<Busy> for Failure {
    fn from(_: Busy) -> Self {
        Self::unavailable(
            "other clients' requests and results fill this server's memory; try again",
        )
    }
}

impl From<serde_json::Error> for Failure {
    fn from(cause: serde_json::Error) -> Self {
        let why = format!("cannot read what is stored: {cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, ErrorKind::Judge, why)
    }
}

impl From<QueryRejection> for Failure {
    fn from(refusal: QueryRejection) -> Self {
        Self::invalid(refusal.body_text())
    }
}

impl From<JoinError> for Failure {
    fn from(panic: JoinError) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, ErrorKind::Judge, panic.to_string())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        respond(self.status, Json(Reply::new(self.id, Err(self.error))))
    }
}

fn respond(status: StatusCode, body: impl IntoResponse) -> Response {
    let advice = match status {
        StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
        StatusCode::SERVICE_UNAVAILABLE => Some([(header::RETRY_AFTER, "1")]),
        _ => None,
    };
    (status, advice, body).into_response()
}
