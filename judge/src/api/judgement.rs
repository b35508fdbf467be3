//! What a caller gets back. Its JSON has the fields of a result in the report, but for its paths.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::{Error, Result, Text};
use crate::model::{Case, CaseResult, Reveal, RunOutput, SecretCase, SolutionResult, Verdict};

/// What became of a request.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Judgement {
    /// That of the first failing case, or CE.
    pub verdict: Verdict,
    /// From 0 to 100. A case that was not judged earns nothing.
    pub score: f64,
    /// Why no case was run, such as the compiler's words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The usual cause of such a CE.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The request's.
    pub language: Option<String>,
    /// Of its sources, without headers.
    pub source_bytes: u64,
    /// With the language's allowance.
    pub time_limit_ms: f64,
    /// Likewise.
    pub memory_limit_kib: u64,
    /// A stored problem's subtasks, as in the JSON report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Value>,
    /// Those that were judged, in order.
    pub cases: Vec<CaseJudgement>,
}

/// What became of one case.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CaseJudgement {
    /// The case's.
    pub name: String,
    /// AC, or how it failed.
    pub verdict: Verdict,
    /// From 0 to 100.
    pub score: f64,
    /// Why it failed, or what the checker said.
    pub message: String,
    /// The usual cause of such a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// CPU time.
    pub cpu_ms: f64,
    /// Time on the clock.
    pub wall_ms: f64,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// Whether a stored result stood in for a run.
    pub cached: bool,
    /// Excerpts of a failing run, as in the JSON report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    /// What the checker shows of a failure, as in the JSON report.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Value>,
    /// For a case with no expected output, or under `keep_output`.
    #[serde(flatten)]
    pub output: Option<Output>,
    /// Only its verdict and score are told. Its name is `#` and its place, and its figures are 0.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(skip)]
    secret: Option<SecretCase>,
}

/// What a program wrote, and how it ended.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Output {
    /// Standard output, or the problem's output file.
    pub stdout: Text,
    /// What a function returned, as JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub returned: Option<Text>,
    /// Whether one of those is only its start.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stdout_truncated: bool,
    /// The first 12 KiB and the last 4 KiB of standard error.
    pub stderr: Text,
    /// If it exited.
    pub exit_code: Option<i32>,
    /// If a signal ended it.
    pub signal: Option<i32>,
    /// Those of a plain run's `fetch_files` that it left as regular files, reached through no link.
    #[serde(skip)]
    pub files: BTreeMap<String, Text>,
}

/// The JSON that answers a request: its `id`, beside a judgement's fields or an `error`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Reply {
    #[schemars(with = "Value")]
    id: Box<RawValue>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
enum Outcome {
    Judged(Judgement),
    Failed { error: Error },
}

impl Reply {
    /// `id` is the request's, or what [`Request::id_in`](super::Request::id_in) gave.
    pub fn new(id: impl Serialize, outcome: Result<Judgement>) -> Self {
        Self {
            id: to_raw_value(&id).unwrap_or_default(),
            outcome: outcome.map_or_else(|error| Outcome::Failed { error }, Outcome::Judged),
        }
    }
}

impl Judgement {
    /// A JE, for a caller that has given up on a request.
    pub fn not_judged(why: impl Into<String>) -> Self {
        let (verdict, message) = (Verdict::JE, Some(why.into()));
        Self::of(SolutionResult { verdict, message, ..SolutionResult::default() }, &[])
    }

    /// Makes it fit to show to a contestant: a stored case that is not among its problem's
    /// `samples` keeps only its verdict and score, and is named by its place, such as `#3`.
    pub fn hide_secret_cases(&mut self) {
        for case in &mut self.cases {
            if let Some(SecretCase { number, verdict, score }) = case.secret {
                let told = CaseResult {
                    score,
                    ..CaseResult::unmeasured(&format!("#{number}"), verdict, "")
                };
                *case = CaseJudgement { hidden: true, ..CaseJudgement::of(told, None) };
            }
        }
    }

    pub(super) fn of(mut result: SolutionResult, cases: &[Case]) -> Self {
        result.cases.retain(|case| !case.unchecked);
        let secrets = Reveal::Samples.secrets(cases, &result.cases);
        let cases = std::iter::zip(result.cases, secrets);
        Self {
            verdict: result.verdict,
            score: result.score,
            message: result.message,
            hint: result.hint,
            language: result.language,
            source_bytes: result.source_bytes,
            time_limit_ms: result.time_limit_ms,
            memory_limit_kib: result.memory_limit_kib,
            groups: result.groups.iter().map(|group| json!(group)).collect(),
            cases: cases.map(|(case, secret)| CaseJudgement::of(case, secret)).collect(),
        }
    }
}

impl CaseJudgement {
    fn of(case: CaseResult, secret: Option<SecretCase>) -> Self {
        Self {
            name: case.name,
            verdict: case.verdict,
            score: case.score,
            message: case.message,
            hint: case.hint,
            cpu_ms: case.cpu_ms,
            wall_ms: case.wall_ms,
            memory_kib: case.memory_kib,
            cached: case.cached,
            details: case.details.map(|details| json!(details)),
            evidence: case.evidence.map(|evidence| json!(evidence)),
            output: case.output.map(|output| Output::of(*output)),
            hidden: false,
            secret,
        }
    }
}

impl Output {
    fn of(RunOutput { stdout, is_truncated, returned, stderr, files, end }: RunOutput) -> Self {
        let (exit_code, signal) = (end.exit_code(), end.signal());
        let (stdout, stderr) = (stdout.into(), without_split_characters(stderr).into());
        Self {
            stdout,
            returned: returned.map(Text::from),
            stdout_truncated: is_truncated,
            stderr,
            exit_code,
            signal,
            files: files.into_iter().map(|(name, content)| (name, content.into())).collect(),
        }
    }
}

/// The sandbox drops the middle of a long standard error by bytes. Text must stay valid UTF-8.
fn without_split_characters(stderr: Vec<u8>) -> Vec<u8> {
    const GAP: &str = "\n…\n";
    let mended = |gap: usize| {
        let (head, tail) = (&stderr[..gap], &stderr[gap + GAP.len()..]);
        let whole = match str::from_utf8(head) {
            Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
            _ => head.len(),
        };
        let rest = tail.iter().take(3).take_while(|byte| (0x80..0xc0).contains(*byte)).count();
        String::from_utf8([&head[..whole], GAP.as_bytes(), &tail[rest..]].concat()).ok()
    };
    let text = memchr::memmem::find_iter(&stderr, GAP).find_map(mended);
    text.map_or(stderr, String::into_bytes)
}
