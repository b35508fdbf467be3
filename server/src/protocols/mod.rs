//! The APIs that the server speaks. To add one, write a folder here and list it in `ALL`.
//!
//! A protocol's routes store a submission under its name, in a form of its own. A worker asks the
//! protocol of that name for the request to judge, and then for the result to store.

mod base64_bytes;
pub mod judge0;
pub mod kept_output;
mod sandbox_fusion;
mod v1;

use std::sync::Arc;

use judge::{Judgement, Request};
use serde::Serialize;

use crate::http::Route;

const ALL: [Protocol; 3] = [v1::PROTOCOL, judge0::PROTOCOL, sandbox_fusion::PROTOCOL];

struct Protocol {
    /// The database holds it, so it never changes.
    name: &'static str,
    routes: fn() -> Vec<Route>,
    read: fn(&str) -> Job,
}

/// A stored submission, as a worker needs it.
pub struct Job {
    /// Or why it cannot be read. A worker of a later version may be able to.
    pub request: Result<Request, String>,
    pub reporter: Arc<dyn Reporter>,
}

/// Puts one submission's result in its protocol's terms.
pub trait Reporter: Send + Sync {
    /// Changes a judgement before it is logged and reported.
    fn amend(&self, judgement: &mut Judgement);

    fn report(&self, outcome: judge::Result<Judgement>) -> Report;
}

/// Writes a result as JSON. That may be large, so it is done only when the result can be stored.
pub struct Report(Box<dyn Fn() -> String + Send + Sync>);

impl Report {
    fn of(result: impl Serialize + Send + Sync + 'static) -> Self {
        Self(Box::new(move || crate::to_json(&result)))
    }

    pub fn to_json(&self) -> String {
        self.0()
    }
}

pub fn routes() -> Vec<Route> {
    ALL.iter().flat_map(|protocol| (protocol.routes)()).collect()
}

pub fn read(protocol: &str, stored: &str) -> Job {
    match ALL.iter().find(|known| known.name == protocol) {
        Some(protocol) => (protocol.read)(stored),
        None => {
            let why = format!("this worker does not know the protocol {protocol}");
            Job { request: Err(why), ..(v1::PROTOCOL.read)("") }
        }
    }
}
