//! A result in SandboxFusion's terms.

use std::collections::BTreeMap;

use judge::{CaseJudgement, Judgement, Text, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use super::call::{Call, Capped};
use crate::protocols::base64_bytes::Base64;
use crate::protocols::{Report, Reporter, kept_output};

/// What is stored in place of an answer if a trial runs out of time. No answer is as short.
pub const TRIAL_TOO_SHORT: &str = "null";

#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "SandboxFusionAnswer")]
pub struct Answer {
    status: Status,
    message: String,
    compile_result: Option<Step>,
    run_result: Option<Step>,
    executor_pod_name: Option<String>,
    files: BTreeMap<String, Base64>,
}

#[derive(Default, Serialize, JsonSchema)]
#[schemars(inline)]
enum Status {
    Success,
    Failed,
    /// It is not known how the program would have done.
    #[default]
    SandboxError,
}

/// The compile or the run.
#[derive(Default, Serialize, JsonSchema)]
#[schemars(rename = "SandboxFusionStep")]
struct Step {
    status: StepStatus,
    /// In seconds on the clock.
    execution_time: Option<f64>,
    /// For a signal, minus its number.
    return_code: Option<i32>,
    stdout: Text,
    stderr: Text,
}

#[derive(Default, Serialize, JsonSchema)]
#[schemars(inline)]
enum StepStatus {
    #[default]
    Finished,
    TimeLimitExceeded,
}

/// What the answer needs of its call.
#[derive(Default)]
pub struct Answering {
    shows_compile: bool,
    is_pytest: bool,
    is_trial: bool,
    capped: Capped,
}

impl Reporter for Answering {
    fn amend(&self, judgement: &mut Judgement) {
        kept_output::trim(judgement);
    }

    fn report(&self, outcome: judge::Result<Judgement>) -> Report {
        if self.is_trial && outcome.as_ref().is_ok_and(|judged| judged.verdict == Verdict::TLE) {
            return Report::of(());
        }
        Report::of(match outcome {
            Ok(mut judgement) => match (judgement.cases.pop(), judgement.message) {
                (Some(case), _) => self.of_run(case),
                (None, Some(words)) if judgement.verdict == Verdict::CE => self.of_compile(words),
                (None, why) => Answer::error(why.unwrap_or_default()),
            },
            Err(error) => Answer::error(error.message),
        })
    }
}

impl Answering {
    pub fn to(call: &Call) -> Self {
        let is_pytest = call.language == "pytest";
        Self {
            shows_compile: call.shows_compile(),
            is_pytest,
            is_trial: call.is_trial,
            capped: call.capped,
        }
    }

    fn of_compile(&self, words: String) -> Answer {
        let step = Some(Step { return_code: Some(1), stderr: words.into(), ..Step::default() });
        let failed = Answer { status: Status::Failed, ..Answer::default() };
        match self.shows_compile {
            true => Answer { compile_result: step, ..failed },
            false => Answer { run_result: step, ..failed },
        }
    }

    fn of_run(&self, case: CaseJudgement) -> Answer {
        let output = case.output.unwrap_or_default();
        let at_cap =
            |flag| Answer::error(format!("the program {}, by this server's {flag}", case.message));
        let return_code = match case.verdict {
            Verdict::JE => return Answer::error(case.message),
            Verdict::TLE if self.capped.time => return at_cap("--max-time-limit"),
            Verdict::MLE if self.capped.memory => return at_cap("--max-memory-mib"),
            Verdict::RE
                if self.is_pytest && output.stderr.0.ends_with(b": No module named pytest\n") =>
            {
                return Answer::error("pytest is not installed for this server's Python".into());
            }
            Verdict::TLE => None,
            Verdict::AC => Some(0),
            // A program may exit with 0 though it has broken a limit.
            _ => (output.exit_code.filter(|code| *code != 0))
                .or(Some(-output.signal.unwrap_or(libc::SIGKILL))),
        };
        let message = match case.verdict {
            Verdict::MLE | Verdict::OLE => case.message,
            _ if output.stdout_truncated => "`stdout` is only the start of the output".into(),
            _ => String::new(),
        };
        let compiled = Step { return_code: Some(0), ..Step::default() };
        Answer {
            status: if return_code == Some(0) { Status::Success } else { Status::Failed },
            message,
            compile_result: self.shows_compile.then_some(compiled),
            run_result: Some(Step {
                status: return_code.map_or(StepStatus::TimeLimitExceeded, |_| StepStatus::Finished),
                execution_time: Some(case.wall_ms / 1000.0),
                return_code,
                stdout: output.stdout,
                stderr: output.stderr,
            }),
            executor_pod_name: None,
            files: output.files.into_iter().map(|(name, file)| (name, Base64(file.0))).collect(),
        }
    }
}

impl Answer {
    fn error(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}
