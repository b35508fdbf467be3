//! What `judge mutate` found: the fate of each mutant, and the new cases.

use serde::Serialize;

use super::faults::Fault;
use super::new_cases::HuntedCase;
use crate::model::Verdict;
use crate::printable::printable_lines;

/// Bytes of a line to show on each side of a fault.
const CONTEXT: usize = 100;

#[derive(Serialize)]
pub struct Summary {
    pub problem: String,
    pub reference: String,
    pub mutants: Vec<Mutant>,
    pub not_compiled: usize,
    /// Absent without `--hunt`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunted: Option<Vec<HuntedCase>>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Mutant {
    pub line: usize,
    /// In bytes, from 1.
    pub column: usize,
    original: String,
    replacement: String,
    pub killed_by: Option<String>,
    pub verdict: Verdict,
    /// The new case that kills this survivor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunted_by: Option<String>,
    /// Why the verdict is JE.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The line before and after.
    #[serde(skip)]
    pub diff: [String; 2],
}

impl Mutant {
    /// As a survivor.
    pub fn of(fault: &Fault, text: &[u8]) -> Self {
        let start = fault.span.start;
        let line_start = memchr::memrchr(b'\n', &text[..start]).map_or(0, |end| end + 1);
        let shown = |text: &[u8]| {
            let near = &text
                [line_start.max(start.saturating_sub(CONTEXT))..text.len().min(start + CONTEXT)];
            printable_lines(near.split(|&byte| byte == b'\n').next().unwrap_or(near).trim_ascii())
        };
        Self {
            line: fault.line,
            column: start - line_start + 1,
            original: String::from_utf8_lossy(&text[fault.span.clone()]).into_owned(),
            replacement: fault.replacement.clone(),
            killed_by: None,
            verdict: Verdict::AC,
            hunted_by: None,
            message: None,
            diff: [shown(text), shown(&fault.apply(text))],
        }
    }
}
