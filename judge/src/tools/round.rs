//! Submissions to judge, and the report that their results fill.

use std::sync::Arc;

use crate::engine::{Plan, PreparedProblem, Submission, Work};
use crate::error::{Error, Result};
use crate::language::Source;
use crate::model::{Problem, Purpose, Report};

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
        let problems: Vec<&Problem> = problems.iter().map(|prepared| &*prepared.problem).collect();
        let mut report = Report::new(purpose, work.sandbox.tier(), &problems, plan.shard);
        report.plan = work.plan_summary(&submissions, plan)?;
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

/// A source that was asked for by name is refused at once if its toolchain is missing.
pub(super) fn require_toolchain(work: &Work, label: &str, source: &Source) -> Result<()> {
    let found = work.builder.toolchain(&source.language);
    found.map(drop).map_err(|why| Error::Toolchain(format!("cannot compile {label}: {why}")))
}
