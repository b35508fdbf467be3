//! What became of one solution, and of each of its cases. The JSON is a contract: add fields,
//! change none.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{End, Evidence, Expectation, Grades, GroupResult, Outcome, Verdict};
use crate::error::Exit;
use crate::printable::printable;
use crate::units::{ms, rounded};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolutionResult {
    pub problem: String,
    /// The path as given.
    pub solution: String,
    pub verdict: Verdict,
    pub score: f64,
    /// The score in the problem's own terms, if its `ScoreTree` accepts the solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The grade of each group of the `ScoreTree`.
    #[serde(default, skip_serializing_if = "Grades::is_empty")]
    pub grades: Grades,
    pub source_bytes: u64,
    pub language: Option<String>,
    /// With the language's allowance.
    pub time_limit_ms: f64,
    /// The part of `time_limit_ms` that is the language's fixed allowance.
    #[serde(default)]
    pub extra_time_ms: f64,
    pub memory_limit_kib: u64,
    /// Why no case was run: the compiler's words (CE), or a missing toolchain (JE).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The usual cause of such a CE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The JE in `message` is the judge's own failure, such as a compiler that was killed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub judge_failed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Expectation>,
    /// How it departs from `expected`.
    #[serde(default, rename = "surprise", skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// In natural order.
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub cached: bool,
    pub message: String,
    /// The usual cause of such a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// From 0 to 100.
    pub score: f64,
    /// The checker's own figure, where that is no share of the case's points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The path of a failing case's input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Details>>,
    /// Under `--stderr`: the start and the end of standard error, printable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// It is AC only for want of an expected output, or of a test in this language, and earns nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    /// Its verdict counts against the solution: a declared failure does not.
    #[serde(skip)]
    pub is_unwanted: bool,
    /// Something outside, such as the kernel when memory is short, may have ended it.
    #[serde(skip)]
    pub was_killed: bool,
    /// A TLE that a busy machine may have caused.
    #[serde(skip)]
    pub is_close_call: bool,
    /// Present if the case has `kept_output`.
    #[serde(skip)]
    pub output: Option<Box<RunOutput>>,
}

/// What a program wrote, byte for byte, and how it ended.
#[derive(Clone, Debug)]
pub struct RunOutput {
    pub stdout: Vec<u8>,
    /// The output was longer than the case's `kept_output`.
    pub is_truncated: bool,
    /// What a function returned, as JSON.
    pub returned: Option<Vec<u8>>,
    pub stderr: Vec<u8>,
    /// Those of the case's `fetched_files` that it left.
    pub files: Vec<(String, Vec<u8>)>,
    pub end: End,
}

/// Short, printable excerpts of a failing run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    /// The last lines of standard error.
    pub stderr: String,
    pub input_start: String,
    pub expected_start: Option<String>,
    pub output_start: Option<String>,
    /// What a submission that is called has printed, which is no part of its answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
}

impl From<Outcome> for CaseResult {
    fn from(Outcome { ruling, message, .. }: Outcome) -> Self {
        Self::unmeasured("", Verdict::of(ruling), &message)
    }
}

/// A solution's verdict is that of its first failing case.
pub fn verdict_of(cases: &[CaseResult]) -> Verdict {
    let mut verdicts = cases.iter().map(|case| case.verdict);
    verdicts.find(|verdict| *verdict != Verdict::AC).unwrap_or(Verdict::AC)
}

impl CaseResult {
    /// With no time, no memory and no excerpts.
    pub fn unmeasured(name: &str, verdict: Verdict, message: &str) -> Self {
        let score = if verdict == Verdict::AC { 100.0 } else { 0.0 };
        Self { name: name.into(), verdict, message: message.into(), score, ..Self::default() }
    }

    pub fn took(&self, at_least: Duration) -> bool {
        self.cpu_ms >= rounded(ms(at_least), 3)
    }

    /// Whether the verdict may say more of the machine, at that moment, than of the program.
    pub fn is_doubtful(&self) -> bool {
        self.verdict == Verdict::JE || self.was_killed || self.is_close_call
    }

    /// The message, followed by the end of the program's standard error.
    pub fn with_stderr(&self) -> String {
        let stderr = self.details.as_ref().map_or("", |details| &details.stderr);
        format!("{}\n{stderr}", self.message).trim_end().to_owned()
    }
}

impl SolutionResult {
    pub fn exit(&self) -> Exit {
        let exit = Exit::of(self.judge_failed || self.has(Verdict::JE), !self.passed());
        // A JE that is not the judge's fault comes of a compiler that is missing or broken.
        if self.verdict == Verdict::JE { exit.max(Exit::BadInput) } else { exit }
    }

    /// Whether any case has this verdict.
    pub fn has(&self, verdict: Verdict) -> bool {
        self.cases.iter().any(|case| case.verdict == verdict)
    }

    /// Frees the excerpts of all but the first `kept` cases that count against it.
    pub fn forget_excerpts(&mut self, kept: usize) {
        let mut unwanted = 0;
        for case in &mut self.cases {
            unwanted += usize::from(case.is_unwanted);
            if !case.unchecked && (!case.is_unwanted || unwanted > kept) {
                case.details = None;
                case.evidence.take_if(|evidence| !matches!(**evidence, Evidence::Caution(_)));
            }
        }
    }

    /// As declared, or accepted where nothing is declared.
    pub fn passed(&self) -> bool {
        if self.expected.is_some() { self.mismatch.is_none() } else { self.verdict == Verdict::AC }
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::AC)
    }

    pub fn accepted_cases(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::AC && !case.unchecked).count()
    }

    pub fn unchecked_cases(&self) -> usize {
        self.cases.iter().filter(|case| case.unchecked).count()
    }

    /// Why it did not pass, in one printable line; empty if it did.
    pub fn reason(&self) -> String {
        if self.passed() {
            return String::new();
        }
        let first_line = |text: &str| text.lines().next().unwrap_or("").to_owned();
        let case = self.cases.iter().find(|case| case.is_unwanted);
        printable(match (&self.message, case) {
            // A compiler often opens with where it is, not with what is wrong.
            (Some(words), _) => {
                let signs = ["error:", "error[", "Error:", "undefined"];
                let is_telling = |line: &&str| signs.iter().any(|sign| line.contains(sign));
                let line = words.lines().find(is_telling).unwrap_or(words);
                // The name stands beside the reason already.
                let rest = line.strip_prefix(&self.solution);
                let rest = rest.and_then(|rest| rest.strip_prefix([':', ' ']));
                first_line(rest.unwrap_or(line).trim_start())
            }
            (None, Some(case)) => format!("case {}: {}", case.name, first_line(&case.message)),
            (None, None) => self.mismatch.clone().unwrap_or_default(),
        })
    }

    pub fn worst_cpu_ms(&self) -> f64 {
        self.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max)
    }

    pub fn worst_memory_kib(&self) -> u64 {
        self.cases.iter().map(|case| case.memory_kib).max().unwrap_or(0)
    }
}
