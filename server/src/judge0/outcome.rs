//! A result in Judge0's terms.

use judge::{Judgement, Text, Verdict};
use serde::{Deserialize, Serialize};

use super::submission::Base64;

/// Judge0's IDs, from 1, with its names for them.
pub const STATUSES: [&str; 14] = [
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error",
];

const SIGABRT: i32 = 6;
const SIGFPE: i32 = 8;
const SIGSEGV: i32 = 11;
const SIGXFSZ: i32 = 25;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub status_id: usize,
    stdout: Option<Base64>,
    stderr: Option<Base64>,
    compile_output: Option<Base64>,
    message: Option<Base64>,
    exit_code: Option<i32>,
    exit_signal: Option<i32>,
    /// Seconds, which Judge0 writes as strings.
    time: Option<String>,
    wall_time: Option<String>,
    memory: Option<u64>,
}

impl Outcome {
    pub fn unfinished(is_running: bool) -> Self {
        Self { status_id: if is_running { 2 } else { 1 }, ..Self::default() }
    }

    pub fn of(judged: judge::Result<Judgement>) -> Self {
        let mut judgement = judged.unwrap_or_else(|error| Judgement::not_judged(error.message));
        let Some(case) = judgement.cases.pop() else {
            let words = unless_empty(judgement.message.unwrap_or_default());
            let outcome =
                Self { status_id: status_id(judgement.verdict, None, None), ..Self::default() };
            return match judgement.verdict {
                Verdict::CE => Self { compile_output: words, ..outcome },
                _ => Self { message: words, ..outcome },
            };
        };
        let seconds = |ms: f64| Some(format!("{:.3}", ms / 1000.0));
        let output = case.output.unwrap_or_default();
        Self {
            status_id: status_id(case.verdict, output.exit_code, output.signal),
            stdout: unless_empty(output.stdout),
            stderr: unless_empty(output.stderr),
            compile_output: None,
            // A WA's message quotes the expected output, and sites show `message` to contestants.
            message: unless_empty(case.message).filter(|_| case.verdict != Verdict::WA),
            exit_code: Some(output.exit_code.unwrap_or(0)),
            exit_signal: output.signal,
            time: seconds(case.cpu_ms),
            wall_time: seconds(case.wall_ms),
            memory: Some(case.memory_kib),
        }
    }
}

fn unless_empty(text: impl Into<Text>) -> Option<Base64> {
    let Text(bytes) = text.into();
    (!bytes.is_empty()).then_some(Base64(bytes))
}

fn status_id(verdict: Verdict, exit_code: Option<i32>, signal: Option<i32>) -> usize {
    match (verdict, signal) {
        (Verdict::AC, _) => 3,
        (Verdict::WA | Verdict::PA, _) => 4,
        (Verdict::TLE, _) => 5,
        (Verdict::CE, _) => 6,
        (Verdict::RE, Some(SIGSEGV)) => 7,
        (Verdict::RE, Some(SIGXFSZ)) | (Verdict::OLE, _) => 8,
        (Verdict::RE, Some(SIGFPE)) => 9,
        (Verdict::RE, Some(SIGABRT)) => 10,
        (Verdict::RE, None) if exit_code != Some(0) => 11,
        (Verdict::RE | Verdict::MLE, _) => 12,
        (Verdict::JE, _) => 13,
    }
}
