//! The report as JUnit XML: a suite for each solution, and a test for each of its cases.

use std::io::{self, Write};

use askama::Template;

use super::failures::write_case;
use super::style::plain;
use super::words::again;
use crate::model::{CaseResult, ProblemSummary, Report, SolutionResult, Verdict};
use crate::printable::{printable, printable_lines};

pub const FILE: super::ReportFile = super::ReportFile {
    flag: "junit",
    help: "Also write JUnit XML, with a test for each solution and case",
    shows_every_failure: true,
    write,
    starts_one: |text| {
        text.lines().nth(1).is_some_and(|root| root.starts_with("<testsuites name=\"judge\" "))
    },
};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suites<'a> {
    counts: String,
    /// Each with its name.
    suites: Vec<(String, &'a SolutionResult, Vec<Test>)>,
}

struct Test {
    name: String,
    seconds: Option<f64>,
    verdict: Verdict,
    message: String,
    /// The details, if it counts against the solution.
    failure: Option<String>,
}

fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut suites: Vec<(_, _, Vec<Test>)> = Vec::new();
    for (problem, result) in report.rows() {
        let tests = result.cases.iter().map(|case| of_case(problem, result, case));
        let tests = tests.chain(of_whole(result).map(Ok)).collect::<io::Result<_>>()?;
        suites.push((printable(format!("{}: {}", problem.id, result.solution)), result, tests));
    }
    let counts = counts(suites.iter().flat_map(|(.., tests)| tests));
    Suites { counts, suites }.write_into(out)
}

fn of_case(
    problem: &ProblemSummary,
    result: &SolutionResult,
    case: &CaseResult,
) -> io::Result<Test> {
    let details = |out: &mut dyn Write| {
        write_case(out, "", case)?;
        write!(out, "     again: {}", printable(again(problem, result, case)))
    };
    Ok(Test {
        name: printable(&case.name),
        seconds: Some(case.cpu_ms / 1000.0),
        verdict: case.verdict,
        message: printable(case.message.lines().next().unwrap_or("")),
        failure: case.is_unwanted.then(|| plain(details)).transpose()?,
    })
}

/// What no case can show: that it does not compile, or that a declared failure did not happen.
fn of_whole(result: &SolutionResult) -> Option<Test> {
    let is_told = result.cases.iter().any(|case| case.is_unwanted);
    let (name, details) = match (&result.message, &result.mismatch) {
        (Some(words), _) => ("(compilation)".into(), words),
        (None, Some(mismatch)) if !is_told => ("(declared result)".into(), mismatch),
        _ => return None,
    };
    let failure = (!result.passed()).then(|| printable_lines(details));
    Some(Test { name, seconds: None, verdict: result.verdict, message: result.reason(), failure })
}

fn kind(verdict: &Verdict) -> &str {
    if *verdict == Verdict::JE { "error" } else { "failure" }
}

/// The attributes that count these tests.
fn counts<'a>(tests: impl IntoIterator<Item = &'a Test> + Clone) -> String {
    let failed = tests.clone().into_iter().filter(|test| test.failure.is_some());
    let (errors, failures): (Vec<_>, Vec<_>) = failed.partition(|test| test.verdict == Verdict::JE);
    let (tests, errors, failures) = (tests.into_iter().count(), errors.len(), failures.len());
    format!(r#"tests="{tests}" skipped="0" failures="{failures}" errors="{errors}""#)
}

fn seconds(tests: &[Test]) -> f64 {
    tests.iter().flat_map(|test| test.seconds).fold(0.0, |sum, own| sum + own)
}
