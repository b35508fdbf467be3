//! One try at one submission: from its stored request to the result to store. It blocks.

use std::sync::Arc;

use judge::{Cancel, Engine, ErrorKind, Event, Judgement, Problems, Request, Verdict};

use crate::protocols::{self, Job, Report, Reporter, kept_output};

/// What the result and the log need of a request. The rest may be large, and is not kept.
#[derive(Clone)]
pub struct Heading {
    reporter: Arc<dyn Reporter>,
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
    pub result: Report,
    /// Roughly, as JSON.
    pub bytes: usize,
    /// Or `error`, for a request that cannot be judged.
    pub verdict: String,
    pub subject: String,
}

pub fn read(protocol: &str, stored: String) -> (Heading, Result<Request, String>) {
    let (Job { request, reporter }, request_bytes) =
        (protocols::read(protocol, &stored), stored.len());
    let mut heading = Heading { reporter, subject: String::new(), request_bytes, own_cases: 0 };
    if let Ok(request) = &request {
        heading.own_cases = request.cases.len() + usize::from(request.tests.is_some());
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
        let (mut subject, mut bytes) = (self.subject.clone(), self.request_bytes);
        match &mut outcome {
            Ok(judgement) => {
                judgement.hide_secret_cases();
                self.reporter.amend(judgement);
                let outputs = judgement.cases.iter().flat_map(|case| &case.output);
                let files = outputs.flat_map(|output| output.files.values());
                bytes += kept_output::json_bytes(judgement)
                    + files.map(|file| file.0.len()).sum::<usize>();
            }
            // It may quote the setter's files.
            Err(error) if error.kind == ErrorKind::Problem => {
                subject += &format!(" cause={:?}", error.message);
                error.message = "the problem is faulty; the worker's log has the cause".into();
            }
            Err(_) => {}
        }
        let verdict = outcome.as_ref().map_or("error".into(), |judged| judged.verdict.to_string());
        Box::new(Finished { result: self.reporter.report(outcome), bytes, verdict, subject })
    }

    /// The JE of a submission that the server has given up on.
    pub fn given_up(&self, why: String) -> Box<Finished> {
        self.finished(Ok(Judgement::not_judged(why)))
    }
}
