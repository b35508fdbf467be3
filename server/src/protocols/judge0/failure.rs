//! A refusal as Judge0 words it: `{"error": "…"}`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::http::Failure;

pub struct Judge0Failure(Failure);

impl<T: Into<Failure>> From<T> for Judge0Failure {
    fn from(cause: T) -> Self {
        Self(cause.into())
    }
}

impl IntoResponse for Judge0Failure {
    fn into_response(self) -> Response {
        self.0.respond_with(Json(json!({ "error": self.0.error.message })))
    }
}
