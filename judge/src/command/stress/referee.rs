//! Makes a case of a new input: validates it, and has the reference answer it.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use tempfile::TempPath;

use crate::build::Program;
use crate::error::{Context, Result};
use crate::execute::{Bench, Trial};
use crate::lab::Lab;
use crate::model::{Outcome, Verdict};
use crate::pipeline::Validators;
use crate::problem::{Case, Checker};
use crate::report::CaseResult;

pub struct Referee<'a> {
    pub bench: &'a Bench<'a>,
    validators: Validators<'a>,
    pub reference: Arc<Program>,
}

/// A case whose files last as long as this does.
pub struct NewCase {
    pub case: Case,
    _input: TempPath,
    answer: Option<TempPath>,
}

/// Why an input cannot be a case.
pub enum Unfit {
    Invalid(String),
    /// How the reference fails on it.
    Reference(Verdict, String),
}

impl<'a> Referee<'a> {
    pub fn new(bench: &'a Bench<'a>) -> Result<Self> {
        let (lab, problem) = (bench.lab, bench.problem);
        let reference = bench.build_reference()?;
        Ok(Self { bench, validators: Validators::build(lab, problem)?, reference })
    }

    pub fn admit(&self, name: &str, input: impl Read) -> Result<Result<NewCase, Unfit>> {
        let problem = self.bench.problem;
        let input = self.bench.lab.sandbox.scratch().keep(input)?;
        let mut case = Case::new(name.to_owned(), input.to_path_buf(), None);
        // A package keeps its tolerance and its bounds with the cases; the last are the most general.
        case.options = problem.cases.last().and_then(|last| last.options.clone());
        let open = case.open()?;
        if let Err(why) = self.validators.validate(&case, &open.input)? {
            return Ok(Err(Unfit::Invalid(why)));
        }
        if !problem.needs_answers() {
            let result = self.bench.judge(Trial::of(&self.reference), &open)?;
            return Ok(match result.verdict {
                Verdict::AC => Ok(NewCase { case, _input: input, answer: None }),
                _ => Err(result.into()),
            });
        }
        let answer = match self.bench.answer(&self.reference, &open)? {
            Ok(answer) => answer,
            Err(result) => return Ok(Err(result.into())),
        };
        (case.answer, case.has_answer) = (answer.to_path_buf(), true);
        if let Some(Checker::External(_)) = problem.checker {
            let output = File::open(&answer).trying_to("read the reference's output")?;
            let Outcome { ruling, message, .. } = self.bench.check(&case.open()?, &output)?;
            if Verdict::of(ruling) != Verdict::AC {
                return Ok(Err(Unfit::Reference(Verdict::of(ruling), message)));
            }
        }
        Ok(Ok(NewCase { case, _input: input, answer: Some(answer) }))
    }
}

impl NewCase {
    pub fn answer(&self) -> Option<&Path> {
        self.answer.as_deref()
    }
}

impl From<CaseResult> for Unfit {
    fn from(result: CaseResult) -> Self {
        Self::Reference(result.verdict, with_stderr(&result))
    }
}

/// A failure's message, and what the program said.
pub fn with_stderr(result: &CaseResult) -> String {
    let stderr = result.details.as_ref().map_or("", |details| &details.stderr);
    format!("{}\n{stderr}", result.message).trim_end().to_owned()
}

/// Whether a program in overtime used all of it, which a busy machine alone does not bring about.
pub fn is_far_too_slow(bench: &Bench, program: &Program, result: &CaseResult) -> bool {
    result.cpu_ms / 1000.0 >= bench.limits(program).cpu.as_secs_f64() * 2.0
}

pub enum Search<T> {
    Found(usize, T),
    Nothing,
    /// After this many items that gave nothing.
    OutOfTime(usize),
}

/// Tries items in parallel, and gives what trying them one by one would: the first find or error.
/// The first item is tried however late it is.
pub fn first_find<T: Sync, R: Send + Sync>(
    lab: &Lab,
    items: &[T],
    deadline: Instant,
    attempt: impl Fn(&T) -> Result<Option<R>> + Sync,
) -> Result<Search<R>> {
    let first = AtomicUsize::new(usize::MAX);
    let numbered: Vec<(usize, &T)> = items.iter().enumerate().collect();
    let attempts = lab.each("", &numbered, |&(index, item)| {
        if index > first.load(Ordering::Relaxed) || (index > 0 && Instant::now() >= deadline) {
            return Ok(None);
        }
        let attempted = attempt(item);
        if !matches!(attempted, Ok(None)) {
            first.fetch_min(index, Ordering::Relaxed);
        }
        Ok(Some(attempted))
    })?;
    for (index, attempted) in attempts.into_iter().enumerate() {
        match attempted.transpose()? {
            None => return Ok(Search::OutOfTime(index)),
            Some(Some(find)) => return Ok(Search::Found(index, find)),
            Some(None) => {}
        }
    }
    Ok(Search::Nothing)
}
