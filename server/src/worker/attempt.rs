//! One try at one submission: from its stored request to the result to store. It blocks.

use judge::{Cancel, Engine, ErrorKind, Event, Judgement, Problems, Reply, Request, Verdict};
use serde::Serialize;
use serde_json::value::RawValue;

use super::kept_output;
use crate::judge0::{Outcome, Submission};
use crate::store::Api;

/// What the result and the log need of a request. The rest may be large, and is not kept.
#[derive(Clone)]
pub struct Heading {
    api: Api,
    id: Box<RawValue>,
    /// For the log: the language and the problem.
    subject: String,
    pub request_bytes: usize,
    /// How many cases it brings; none for a stored problem.
    pub own_cases: usize,
}

pub enum Ending {
    Finished(Box<Finished>),
    /// Through no fault of the submission, so another try may do better.
    Failed(String),
    /// This worker can judge nothing for now, and why.
    Unfit(String),
    Cancelled,
}

pub struct Finished {
    pub result: StoredResult,
    /// Roughly, as JSON.
    pub bytes: usize,
    /// Or `error`, for a request that cannot be judged.
    pub verdict: String,
    pub subject: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum StoredResult {
    V1(Reply),
    Judge0(Outcome),
}

/// A worker of a later version may be able to read a request that this one cannot.
pub fn read(api: Api, stored: String) -> (Heading, Result<Request, String>) {
    let mut request = match api {
        Api::V1 => Request::from_json(stored.as_bytes()).map_err(|error| error.message),
        Api::Judge0 => serde_json::from_str::<Submission>(&stored)
            .map_err(|cause| cause.to_string())
            .and_then(|submission| submission.request().map_err(|fault| fault.to_string())),
    };
    let (id, request_bytes) = (Request::id_in(stored.as_bytes()), stored.len());
    let mut heading = Heading { api, id, subject: String::new(), request_bytes, own_cases: 0 };
    if let Ok(request) = &mut request {
        (request.id, heading.own_cases) =
            (Default::default(), request.cases.len() + usize::from(request.tests.is_some()));
        heading.subject = format!("language={:?}", request.language);
        heading.subject.extend(request.problem.iter().map(|id| format!(" problem={id:?}")));
    }
    (heading, request.map_err(|cause| format!("its request could not be read: {cause}")))
}

pub fn judge(
    (engine, problems): (&Engine, &Problems),
    (heading, request): (&Heading, Request),
    cancel: &Cancel,
    listener: impl Fn(Event) + Send + Sync + 'static,
) -> Ending {
    let outcome = engine.judge_with(problems, &request, cancel, listener);
    let is_clean = |judged: &Judgement| judged.cases.iter().all(|case| case.verdict != Verdict::JE);
    if outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Cancelled) {
        return Ending::Cancelled;
    }
    if !outcome.as_ref().is_ok_and(is_clean)
        && let Err(lack) = engine.require_room(heading.request_bytes as u64)
    {
        return Ending::Unfit(lack.message);
    }
    match outcome {
        Err(error) if error.kind == ErrorKind::Judge => Ending::Failed(error.message),
        outcome => Ending::Finished(heading.finished(outcome)),
    }
}

impl Heading {
    pub fn finished(&self, mut outcome: judge::Result<Judgement>) -> Box<Finished> {
        let verdict = outcome.as_ref().map_or("error".into(), |judged| judged.verdict.to_string());
        let (mut subject, mut bytes) = (self.subject.clone(), self.request_bytes);
        match &mut outcome {
            Ok(judgement) => {
                judgement.hide_secret_cases();
                let output_bytes = kept_output::json_bytes(judgement);
                bytes += output_bytes;
                // Judge0's results are in Base64, which no output makes longer than another.
                if self.api == Api::V1 && output_bytes > kept_output::MOST_BYTES {
                    kept_output::trim(judgement);
                }
            }
            // It may quote the setter's files.
            Err(error) if error.kind == ErrorKind::Problem => {
                subject += &format!(" cause={:?}", error.message);
                error.message = "the problem is faulty; the worker's log has the cause".into();
            }
            Err(_) => {}
        }
        let result = match self.api {
            Api::V1 => StoredResult::V1(Reply::new(&self.id, outcome)),
            Api::Judge0 => StoredResult::Judge0(Outcome::of(outcome)),
        };
        Box::new(Finished { result, bytes, verdict, subject })
    }

    /// The JE of a submission that the server has given up on.
    pub fn given_up(&self, why: String) -> Box<Finished> {
        self.finished(Ok(Judgement::not_judged(why)))
    }
}
