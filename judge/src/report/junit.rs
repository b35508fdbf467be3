//! The report as JUnit XML: a suite for each solution, and a test for each of its cases.

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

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

fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let mut suites = quick_junit::Report::new("judge");
    for (problem, result) in report.rows() {
        let name = printable(format!("{}: {}", problem.id, result.solution));
        let mut tests = result
            .cases
            .iter()
            .map(|case| of_case(problem, result, case))
            .collect::<io::Result<Vec<_>>>()?;
        tests.extend(of_whole(result));
        tests.iter_mut().for_each(|test| _ = test.set_classname(&name));
        let mut suite = TestSuite::new(name);
        suite.set_time(tests.iter().filter_map(|test| test.time).sum());
        suite.add_property(("verdict", result.verdict.to_string().as_str()));
        suite.add_property(("score", result.score.to_string().as_str()));
        suite.add_test_cases(tests);
        suites.add_test_suite(suite);
    }
    out.write_all(suites.to_string().map_err(io::Error::other)?.as_bytes())
}

fn of_case(
    problem: &ProblemSummary,
    result: &SolutionResult,
    case: &CaseResult,
) -> io::Result<TestCase> {
    let mut test = TestCase::new(printable(&case.name), TestCaseStatus::success());
    test.set_time(Duration::from_secs_f64(case.cpu_ms / 1000.0));
    let message = printable(case.message.lines().next().unwrap_or(""));
    if case.is_unwanted {
        let details = plain(|out| write_case(out, "", case))?;
        let again = printable(again(problem, result, case));
        test.status = failure(case.verdict, &message, &format!("{details}     again: {again}"));
    } else if case.verdict != Verdict::AC {
        test.set_system_out(format!("{}, as declared: {message}", case.verdict));
    }
    Ok(test)
}

/// What no case can show: that it does not compile, or that a declared failure did not happen.
fn of_whole(result: &SolutionResult) -> Option<TestCase> {
    let is_told = result.cases.iter().any(|case| case.is_unwanted);
    let (name, details) = match (&result.message, &result.mismatch) {
        (Some(words), _) => ("(compilation)", words),
        (None, Some(mismatch)) if !is_told => ("(declared result)", mismatch),
        _ => return None,
    };
    let status = match result.passed() {
        true => TestCaseStatus::success(),
        false => failure(result.verdict, &result.reason(), &printable_lines(details)),
    };
    Some(TestCase::new(name, status))
}

fn failure(verdict: Verdict, message: &str, details: &str) -> TestCaseStatus {
    let kind = if verdict == Verdict::JE { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(verdict.to_string()).set_message(format!("{verdict}: {message}"));
    status.set_description(details);
    status
}
