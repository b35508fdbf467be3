//! A route with its description, and the OpenAPI document that a list of them makes.

use std::sync::Arc;

use axum::handler::Handler;
use axum::http::StatusCode;
use axum::routing::{self, MethodRouter};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::App;

type Describe = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    pub(super) path: &'static str,
    pub(super) handler: MethodRouter<Arc<App>>,
    /// It needs no token.
    pub(super) is_public: bool,
    method: &'static str,
    summary: &'static str,
    success: StatusCode,
    query: Option<Describe>,
    body: Option<Describe>,
    answer: Option<Describe>,
    failure: Describe,
}

impl Route {
    pub fn get<T: 'static>(
        path: &'static str,
        summary: &'static str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        Self::new("get", path, summary, routing::get(handler))
    }

    /// It answers with 201.
    pub fn post<T: 'static>(
        path: &'static str,
        summary: &'static str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        Self::new("post", path, summary, routing::post(handler)).succeeds_with(StatusCode::CREATED)
    }

    pub fn delete<T: 'static>(
        path: &'static str,
        summary: &'static str,
        handler: impl Handler<T, Arc<App>>,
    ) -> Self {
        Self::new("delete", path, summary, routing::delete(handler))
    }

    fn new(
        method: &'static str,
        path: &'static str,
        summary: &'static str,
        handler: MethodRouter<Arc<App>>,
    ) -> Self {
        let failure = SchemaGenerator::subschema_for::<judge::Reply>;
        let (query, body, answer) = (None, None, None);
        let (is_public, success) = (false, StatusCode::OK);
        Self { path, handler, is_public, method, summary, success, query, body, answer, failure }
    }

    /// Only describes what the handler does.
    pub fn succeeds_with(self, success: StatusCode) -> Self {
        Self { success, ..self }
    }

    pub fn public(self) -> Self {
        Self { is_public: true, ..self }
    }

    pub fn query<T: JsonSchema>(self) -> Self {
        Self { query: Some(T::json_schema), ..self }
    }

    pub fn takes<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn gives<T: JsonSchema>(self) -> Self {
        Self { answer: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn fails_with<T: JsonSchema>(self) -> Self {
        Self { failure: SchemaGenerator::subschema_for::<T>, ..self }
    }

    fn operation(&self, schemas: &mut SchemaGenerator) -> Value {
        let mut content =
            |describe: Describe| json!({ "application/json": { "schema": describe(schemas) } });
        let success = self.success.as_str();
        let mut operation = json!({
            "summary": self.summary,
            "responses": {
                success: { "description": "Success" },
                "default": { "description": "Refused, with the cause", "content": content(self.failure) },
            },
        });
        if let Some(answer) = self.answer {
            operation["responses"][success]["content"] = content(answer);
        }
        if let Some(body) = self.body {
            operation["requestBody"] = json!({ "required": true, "content": content(body) });
        }
        if self.is_public {
            operation["security"] = json!([]);
        }
        operation["parameters"] = self.parameters(schemas).into();
        operation
    }

    fn parameters(&self, schemas: &mut SchemaGenerator) -> Vec<Value> {
        let in_path = self.path.split('/').filter_map(|part| {
            let name = part.strip_prefix('{')?.strip_suffix('}')?;
            Some(json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }))
        });
        let query = self.query.map(|describe| describe(schemas).to_value()).unwrap_or_default();
        let in_query = (query["properties"].as_object().into_iter().flatten())
            .map(|(name, schema)| json!({ "name": name, "in": "query", "schema": schema }));
        in_path.chain(in_query).collect()
    }
}

pub fn openapi(routes: &[Route]) -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let (mut schemas, mut paths) = (settings.into_generator(), json!({}));
    for route in routes {
        paths[route.path][route.method] = route.operation(&mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": env!("CARGO_PKG_NAME"),
            "description": env!("CARGO_PKG_DESCRIPTION"),
            "version": env!("CARGO_PKG_VERSION"),
        },
        "paths": paths,
        "security": [{ "bearer": [] }, { "header": [] }, {}],
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {
                "bearer": { "type": "http", "scheme": "bearer" },
                "header": { "type": "apiKey", "in": "header", "name": "X-Auth-Token" },
            },
        },
    })
}
