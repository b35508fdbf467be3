//! One person's feedback as text, as JSON, for GitHub and for Gradescope. Each is made from a
//! `Feedback` alone.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{figure, meaning};
use crate::model::Verdict;
use crate::printable::printable;
use crate::report::failures::{SHOWN_FAILURES, earned, write_case};
use crate::report::github;
use crate::report::style::{BAD, FAINT, GOOD, NOTED, STRONG, plain, write_hint, write_indented};
use crate::tools::grade::{Feedback, ProblemFeedback};
use crate::units::rounded;

const INDENT: &str = "  ";

pub fn write(out: &mut dyn Write, feedback: &Feedback) -> io::Result<()> {
    for problem in &feedback.problems {
        let style = if problem.is_passed() { GOOD } else { BAD };
        writeln!(out, "{style}{}{style:#}", heading(problem))?;
        write_problem(out, problem)?;
    }
    for note in &feedback.notes {
        writeln!(out, "{NOTED}note:{NOTED:#} {}", printable(note))?;
    }
    writeln!(out, "\n{STRONG}{}{STRONG:#}", printable(headline(feedback)))
}

fn headline(feedback: &Feedback) -> String {
    match feedback.total {
        Some(_) => format!("{}: {} of 100", feedback.person, figure(feedback.total)),
        None => format!("{}: could not be graded, through no fault of yours", feedback.person),
    }
}

fn heading(problem: &ProblemFeedback) -> String {
    let outcome = match (problem.verdict, problem.score) {
        (None, None) => "no program was found".into(),
        (Some(_), None) => "could not be graded".into(),
        (None, score) => format!("{} of 100", figure(score)),
        (Some(verdict), score) => format!("{}, {} of 100", meaning(&verdict), figure(score)),
    };
    printable(format!("{}: {outcome}", problem.summary.id))
}

fn write_problem(out: &mut dyn Write, problem: &ProblemFeedback) -> io::Result<()> {
    write_indented(out, INDENT, &problem.files.join(", "))?;
    write_indented(out, INDENT, problem.compiler.as_deref().unwrap_or(""))?;
    write_hint(out, INDENT, problem.hint.as_deref())?;
    problem.groups.iter().try_for_each(|group| writeln!(out, "{INDENT}{}", earned(group)))?;
    let failed = || problem.shown.iter().filter(|case| case.verdict != Verdict::AC);
    failed().take(SHOWN_FAILURES).try_for_each(|case| write_case(out, INDENT, case))?;
    for case in failed().skip(SHOWN_FAILURES) {
        writeln!(out, "{INDENT}{BAD}{:3}{BAD:#}  {}", case.verdict, printable(&case.name))?;
    }
    let secret = problem.secret.iter().map(|case| format!("{} {}", case.number, case.verdict));
    match secret.collect::<Vec<_>>().join(", ") {
        verdicts if verdicts.is_empty() => Ok(()),
        verdicts => writeln!(out, "{INDENT}{FAINT}secret cases:{FAINT:#} {verdicts}"),
    }
}

pub fn json(feedback: &Feedback) -> Value {
    let problem = |own: &ProblemFeedback| {
        let secret =
            own.secret.iter().map(|case| json!({ "number": case.number, "verdict": case.verdict }));
        json!({
            "problem": own.summary.id,
            "files": own.files,
            "verdict": own.verdict,
            "score": own.score,
            "message": own.compiler,
            "groups": own.groups,
            "cases": own.shown,
            "secret_cases": secret.collect::<Vec<_>>(),
        })
    };
    let problems: Vec<Value> = feedback.problems.iter().map(problem).collect();
    json!({ "person": feedback.person, "total": feedback.total, "problems": problems, "notes": feedback.notes })
}

pub fn annotate(out: &mut dyn Write, feedback: &Feedback) -> io::Result<()> {
    for problem in feedback.problems.iter().filter(|problem| !problem.is_passed()) {
        let file = problem.files.first().map(|name| feedback.folder.join(name));
        let file = file.as_deref().unwrap_or(&feedback.folder).to_string_lossy();
        let details = plain(|out| write_problem(out, problem))?;
        github::annotate_file(out, &file, &heading(problem), &details)?;
    }
    Ok(())
}

pub fn summary(feedback: &Feedback) -> String {
    let mut text = format!("### judge: {}\n\n", github::code(&headline(feedback)));
    for problem in &feedback.problems {
        let sign = if problem.is_passed() { "✅" } else { "❌" };
        text += &format!("- {sign} {}\n", github::code(&heading(problem)));
    }
    text
}

/// Gradescope's `results.json`. With no score in it, Gradescope reports a failed run and gives no 0.
pub fn write_gradescope(out: &mut dyn Write, feedback: &Feedback) -> io::Result<()> {
    let mut tests = Vec::new();
    for problem in feedback.problems.iter().filter(|_| feedback.total.is_some()) {
        tests.push(json!({
            "name": heading(problem),
            "score": rounded(problem.score.unwrap_or(0.0) * problem.share, 2),
            "max_score": rounded(100.0 * problem.share, 2),
            "status": if problem.is_passed() { "passed" } else { "failed" },
            "output": plain(|out| write_problem(out, problem))?,
        }));
    }
    let lines = [headline(feedback)].into_iter().chain(feedback.notes.iter().cloned());
    let mut results = json!({
        "extra_data": { "grader": "judge" },
        "output": lines.map(printable).collect::<Vec<_>>().join("\n"),
        "output_format": "text",
        "test_name_format": "text",
        "test_output_format": "text",
    });
    if let Some(total) = feedback.total {
        (results["score"], results["tests"]) = (json!(rounded(total, 2)), json!(tests));
    }
    writeln!(out, "{results}")
}

pub fn is_gradescope(file: &std::fs::File) -> bool {
    crate::report::file::start_as_text(file).starts_with(r#"{"extra_data":{"grader":"judge"}"#)
}
