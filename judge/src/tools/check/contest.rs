//! Checks all of a contest in one report. One package's trouble stops no other.

use super::{Part, Round, require_checkable, round_of_listed};
use crate::engine::{Plan, Work};
use crate::error::{Error, Result};
use crate::formats::Contest;
use crate::model::Purpose;
use crate::printable::printable_lines;

pub fn contest_round(work: &Work, mut contest: Contest, part: &Part, plan: Plan) -> Result<Round> {
    for (_, problem) in &mut contest {
        if let Ok(Err(why)) = problem.as_mut().map(|problem| work.list_cases(problem)) {
            *problem = Err(why);
        }
    }
    let readable: Vec<_> = contest.iter().flat_map(|(_, problem)| problem).cloned().collect();
    if !readable.is_empty() {
        part.require_matches(&readable)?;
    }
    let (mut rounds, mut troubles, mut is_partial) = (Vec::new(), Vec::new(), false);
    for (id, problem) in contest {
        let alone = problem.and_then(|problem| {
            let Some(narrowed) = part.of(&problem)? else { return Ok(None) };
            require_checkable(std::slice::from_ref(&narrowed), &Part::default())?;
            round_of_listed(work, vec![problem], part, Plan { shard: None, ..plan }).map(Some)
        });
        match alone {
            Ok(Some(round)) => rounds.push(round),
            Ok(None) => is_partial = true,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(why) => {
                troubles.push((printable_lines(format!("{id} is not checked: {why}")), id));
            }
        }
    }
    let (messages, ids): (Vec<String>, Vec<String>) = troubles.into_iter().unzip();
    if rounds.is_empty() {
        return Err(Error::Problem(messages.join("\n")));
    }
    let submissions = rounds.iter_mut().flat_map(|round| round.submissions.drain(..)).collect();
    let mut whole = Round::new(work, Purpose::Check, &[], submissions, plan)?;
    for Round { report, .. } in rounds {
        whole.report.problems.extend(report.problems);
        whole.report.warnings.extend(report.warnings);
        is_partial |= report.partial;
    }
    whole.report.warnings.extend(messages);
    (whole.report.unchecked, whole.report.partial) = (ids, is_partial);
    Ok(whole)
}
