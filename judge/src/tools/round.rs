//! Submissions to judge, and the report that their results fill.

use std::sync::Arc;

use crate::cache::Key;
use crate::engine::{Plan, PreparedProblem, Reach, Submission, Work, submission_keys};
use crate::error::{Error, Result, refuse};
use crate::language::Source;
use crate::model::{PlanSummary, Purpose, Report};

pub struct Round {
    /// With no results yet.
    pub report: Report,
    pub submissions: Vec<Submission>,
    plan: Plan,
}

impl Round {
    /// `submissions` come problem by problem.
    pub fn new(
        work: &Work,
        purpose: Purpose,
        problems: &[Arc<PreparedProblem>],
        submissions: Vec<Submission>,
        plan: Plan,
    ) -> Result<Self> {
        let mut report = Report::new(purpose, work.engine.sandbox.tier(), plan.shard);
        report.problems.extend(problems.iter().map(|prepared| prepared.summary.clone()));
        report.warnings.extend(problems.iter().flat_map(|own| own.problem.warnings.clone()));
        if plan.shard.is_some() {
            report.plan = Some(plan_summary(&submissions, plan)?);
        }
        Ok(Self { report, submissions, plan })
    }

    /// Calls `has_grown` after each result is added.
    pub fn judge(
        self,
        work: &Work,
        mut has_grown: impl FnMut(&mut Report) + Send,
    ) -> Result<Report> {
        let Self { mut report, submissions, plan } = self;
        work.judge(submissions, plan, |result| {
            report.add(result);
            has_grown(&mut report);
            Ok(())
        })?;
        report.finish();
        Ok(report)
    }
}

/// With it, `merge` can tell a shard of another run.
fn plan_summary(submissions: &[Submission], plan: Plan) -> Result<PlanSummary> {
    for problem in submissions.iter().map(|submission| &submission.prepared.problem) {
        if problem.score_tree.as_ref().is_some_and(|tree| tree.scorer.is_some()) {
            refuse!(
                "{} has a custom grader, which needs every case's result, and `judge merge` runs no program; judge it without --shard",
                problem.id
            );
        }
    }
    let digest = Key::of(&submission_keys(submissions, Reach::AnyMachine)?).to_string();
    Ok(PlanSummary { digest, fail_fast: plan.fail_fast })
}

/// A source that was asked for by name is refused at once if its toolchain is missing.
pub(super) fn require_toolchain(work: &Work, label: &str, source: &Source) -> Result<()> {
    let found = work.engine.builder.toolchain(&source.language);
    found.map(drop).map_err(|why| Error::Toolchain(format!("cannot compile {label}: {why}")))
}
