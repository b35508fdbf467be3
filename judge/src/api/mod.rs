//! The library's public face: a request in, a judgement out. `judge batch` and the server use
//! nothing else, and no type of another module shows through it but `Verdict` and `Tier`.
#![warn(missing_docs)]

mod description;
mod engine;
mod error;
mod inline;
mod judgement;
mod plain_run;
mod problems;
mod request;
mod request_id;
mod stored;
mod text;

pub use description::{Description, Limits, Problem, Sample};
pub(crate) use engine::note_init;
pub use engine::{Cancel, Engine, Event, Language, Settings};
pub use error::{Error, ErrorKind, Result};
pub use judgement::{CaseJudgement, Judgement, Output, Reply};
pub use plain_run::{PlainRun, Start};
pub use problems::{Demand, Problems};
pub use request::{Case, Request};
pub use text::Text;
