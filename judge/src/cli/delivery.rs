//! Shows a report while it grows, then writes its JSON and its files.

use std::io::{self, Write};

use super::output::{append_summary, fenced, print_json, show};
use super::{Common, Format, progress};
use crate::engine::Work;
use crate::error::{Exit, Result};
use crate::model::Report;
use crate::report::failures::SHOWN_FAILURES;
use crate::report::github;
use crate::report::terminal::LiveReport;
use crate::tools::Round;

struct Delivery<'a> {
    common: &'a Common,
    /// Absent under `--format json`.
    listing: Option<LiveReport>,
    listed: Result<()>,
}

pub fn judge_and_deliver(common: &Common, work: &Work, round: Round) -> Result<Exit> {
    let rows = round.submissions.iter().map(|one| (&*one.prepared.problem.id, &*one.label));
    let mut delivery = Delivery::new(common, LiveReport::of(rows));
    let keeps_all = common.format == Format::Json || common.reports.show_every_failure();
    let report = round.judge(work, |report| {
        let kept = if report.class && !github::is_here() { 0 } else { SHOWN_FAILURES };
        if let Some(newest) = report.results.last_mut().filter(|_| !keeps_all) {
            newest.forget_excerpts(kept);
        }
        delivery.list(report, false);
    })?;
    delivery.finish(&report)
}

pub fn deliver(common: &Common, report: &Report) -> Result<Exit> {
    let rows = report.results.iter().map(|result| (&*result.problem, &*result.solution));
    Delivery::new(common, LiveReport::of(rows)).finish(report)
}

impl<'a> Delivery<'a> {
    fn new(common: &'a Common, listing: LiveReport) -> Self {
        let listing = (common.format == Format::Text).then_some(listing);
        Self { common, listing, listed: Ok(()) }
    }

    fn list(&mut self, report: &Report, is_finished: bool) {
        let Some(listing) = &mut self.listing else { return };
        let mut text = Vec::new();
        _ = listing.catch_up(&mut text, report, is_finished);
        if text.is_empty() {
            return;
        }
        let write = |out: &mut dyn Write| {
            fenced(out, |out| out.write_all(&text))?;
            if is_finished && github::is_here() { github::annotate(out, report) } else { Ok(()) }
        };
        let written = progress::out_of_the_way(|| show(self.common, write));
        self.listed = self.listed.clone().and(written);
    }

    fn finish(mut self, report: &Report) -> Result<Exit> {
        self.list(report, true);
        if self.listing.is_none() {
            if github::is_here() {
                _ = github::annotate(&mut io::stderr(), report);
            }
            self.listed = print_json(report);
        }
        let written = self.common.reports.write(report);
        append_summary(|| github::summary(report));
        self.listed.and(written).map(|()| report.exit())
    }
}
