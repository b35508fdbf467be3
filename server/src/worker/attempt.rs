//! One try at one submission: from its stored request to the result to store.

use judge::{Cancel, Engine, ErrorKind, Judgement, Problems, Reply, Request};

use crate::judge0::{Outcome, Submission};
use crate::store::{Api, Lease};
use crate::to_json;

pub enum Ending {
    Finished(Finished),
    /// Through no fault of the submission, so another try may do better.
    Failed(String),
}

pub struct Finished {
    pub result: String,
    /// Or `error`, for a request that cannot be judged.
    pub verdict: String,
    /// For the log: the language and the problem.
    pub subject: String,
}

pub fn judge(engine: &Engine, problems: &Problems, lease: &Lease, cancel: &Cancel) -> Ending {
    let request = match request_of(lease) {
        Ok(request) => request,
        // A worker of a later version may be able to.
        Err(cause) => return Ending::Failed(format!("its request could not be read: {cause}")),
    };
    match engine.judge_with(problems, &request, cancel, |_| {}) {
        Err(error) if matches!(error.kind, ErrorKind::Judge | ErrorKind::Cancelled) => {
            Ending::Failed(error.message)
        }
        outcome => Ending::Finished(finished(lease.api, &request, outcome)),
    }
}

/// The JE of a submission that has had its tries.
pub fn given_up(lease: &Lease, why: &str) -> Finished {
    let request = request_of(lease).unwrap_or_else(|_| Request::new("", ""));
    finished(lease.api, &request, Ok(Judgement::not_judged(why)))
}

fn request_of(lease: &Lease) -> Result<Request, String> {
    match lease.api {
        Api::V1 => Request::from_json(lease.request.as_bytes()).map_err(|error| error.message),
        Api::Judge0 => serde_json::from_str::<Submission>(&lease.request)
            .map_err(|cause| cause.to_string())?
            .request()
            .map_err(|fault| fault.to_string()),
    }
}

fn finished(api: Api, request: &Request, mut outcome: judge::Result<Judgement>) -> Finished {
    let verdict = outcome.as_ref().map_or("error".into(), |judged| judged.verdict.to_string());
    let mut subject = format!("language={:?}", request.language);
    if let Some(problem) = &request.problem {
        subject += &format!(" problem={problem:?}");
    }
    match &mut outcome {
        Ok(judgement) => judgement.hide_secret_cases(),
        // It may quote the setter's files.
        Err(error) if error.kind == ErrorKind::Problem => {
            subject += &format!(" cause={:?}", error.message);
            error.message = "the problem is faulty; the worker's log has the cause".into();
        }
        Err(_) => {}
    }
    let result = match api {
        Api::V1 => to_json(&Reply::new(request.id.clone(), outcome)),
        Api::Judge0 => to_json(&Outcome::of(outcome)),
    };
    Finished { result, verdict, subject }
}
