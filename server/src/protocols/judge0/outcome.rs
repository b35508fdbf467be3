//! A result in Judge0's terms.

use judge::{CaseJudgement, Judgement, Text, Verdict};
use serde::{Deserialize, Serialize};

use crate::protocols::base64_bytes::Base64;
use crate::protocols::{Report, Reporter};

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

/// What a result needs of its submission.
pub struct Expecting(pub Option<Base64>);

impl Reporter for Expecting {
    /// Judge0's comparison differs a little from the `lines` checker's, and has the last word.
    fn amend(&self, judgement: &mut Judgement) {
        let Some(Base64(expected)) = &self.0 else { return };
        for case in &mut judgement.cases {
            if let (Verdict::AC | Verdict::WA, Some(output)) = (case.verdict, &case.output)
                && !output.stdout_truncated
            {
                let is_right = trimmed_lines(&output.stdout.0).eq(trimmed_lines(expected));
                case.verdict = if is_right { Verdict::AC } else { Verdict::WA };
            }
        }
        if let Some(last) = counted_runs(&judgement.cases).last() {
            judgement.verdict = last.verdict;
        }
    }

    fn report(&self, outcome: judge::Result<Judgement>) -> Report {
        Report::of(Outcome::of(outcome))
    }
}

/// Without the white space and NULs at the ends of lines and of the text, as Ruby's `rstrip` has it.
fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn trimmed(text: &[u8]) -> &[u8] {
        let last = text.iter().rposition(|byte| !b"\0\t\n\x0b\x0c\r ".contains(byte));
        &text[..last.map_or(0, |last| last + 1)]
    }
    trimmed(text).split(|byte| *byte == b'\n').map(trimmed)
}

/// Judge0 stops at the first run that is not accepted.
fn counted_runs(runs: &[CaseJudgement]) -> &[CaseJudgement] {
    runs.iter().position(|run| run.verdict != Verdict::AC).map_or(runs, |failed| &runs[..=failed])
}

impl Outcome {
    pub fn unfinished(is_running: bool) -> Self {
        Self { status_id: if is_running { 2 } else { 1 }, ..Self::default() }
    }

    fn of(judged: judge::Result<Judgement>) -> Self {
        let mut judgement = judged.unwrap_or_else(|error| Judgement::not_judged(error.message));
        judgement.cases.truncate(counted_runs(&judgement.cases).len());
        let runs = judgement.cases.len().max(1);
        let cpu_ms = judgement.cases.iter().map(|run| run.cpu_ms).sum::<f64>() / runs as f64;
        let memory = judgement.cases.iter().map(|run| run.memory_kib).sum::<u64>() / runs as u64;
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
        let mut output = case.output.unwrap_or_default();
        // Half a character would make a client that asks for text get 400, for its whole batch.
        if let Err(cut) = str::from_utf8(&output.stdout.0)
            && cut.error_len().is_none()
            && (output.stdout_truncated || matches!(case.verdict, Verdict::OLE | Verdict::TLE))
        {
            output.stdout.0.truncate(cut.valid_up_to());
        }
        // The message of a comparison quotes the expected output, and sites show it to contestants.
        let is_compared = matches!(case.verdict, Verdict::AC | Verdict::WA);
        let message = match is_compared {
            true if output.stdout_truncated => "`stdout` is only the start of the output".into(),
            true => String::new(),
            false => case.message,
        };
        Self {
            status_id: status_id(case.verdict, output.exit_code, output.signal),
            stdout: unless_empty(output.stdout),
            stderr: unless_empty(output.stderr),
            compile_output: None,
            message: unless_empty(message),
            exit_code: Some(output.exit_code.unwrap_or(0)),
            exit_signal: output.signal,
            time: seconds(cpu_ms),
            wall_time: seconds(case.wall_ms),
            memory: Some(memory),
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
