//! A request that is refused, and how each API words that.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use judge::{Error, ErrorKind, Reply};
use serde_json::{Value, json};

pub struct Failure {
    status: StatusCode,
    error: Error,
    /// That of the request, where it could be read.
    id: Value,
}

/// The same as `{"error": "…"}`.
pub struct Judge0Failure(pub Failure);

impl Failure {
    pub fn usage(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, error: Error::new(ErrorKind::Usage, message), id: Value::Null }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::usage(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::usage(StatusCode::NOT_FOUND, message)
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        let error = Error::new(ErrorKind::Judge, message);
        Self { status: StatusCode::SERVICE_UNAVAILABLE, error, id: Value::Null }
    }

    pub fn with_id(self, id: Value) -> Self {
        Self { id, ..self }
    }
}

impl From<sqlx::Error> for Failure {
    fn from(cause: sqlx::Error) -> Self {
        log!("cannot answer a request: {cause}");
        Self::unavailable("the database does not answer; try again")
    }
}

impl From<serde_json::Error> for Failure {
    fn from(cause: serde_json::Error) -> Self {
        let error = Error::new(ErrorKind::Judge, format!("cannot read what is stored: {cause}"));
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, error, id: Value::Null }
    }
}

impl From<QueryRejection> for Failure {
    fn from(refusal: QueryRejection) -> Self {
        Self::invalid(refusal.body_text())
    }
}

impl<T: Into<Failure>> From<T> for Judge0Failure {
    fn from(cause: T) -> Self {
        Self(cause.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        respond(self.status, Json(Reply::new(self.id, Err(self.error))))
    }
}

impl IntoResponse for Judge0Failure {
    fn into_response(self) -> Response {
        respond(self.0.status, Json(json!({ "error": self.0.error.message })))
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
