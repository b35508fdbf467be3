//! What an accepted case shows to be amiss with the problem itself. It changes no verdict.

use serde::{Deserialize, Serialize};

use super::{CaseResult, Evidence, SolutionResult};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    /// A number was off by this share of the tolerance, which is more than rounding explains.
    ToleranceUsed(f64),
    /// The interactor wrote a log, and no checker reads it.
    UnreadLog,
}

fn caution(case: &CaseResult) -> Option<Caution> {
    if let Evidence::Caution(caution) = case.evidence.as_deref()? { Some(*caution) } else { None }
}

/// The warnings for one problem's results.
pub(super) fn warnings(
    id: &str,
    results: &[SolutionResult],
    reference: Option<&SolutionResult>,
) -> Vec<String> {
    let mut cases = results.iter().flat_map(|result| &result.cases);
    let log = cases.any(|case| caution(case) == Some(Caution::UnreadLog)).then(|| {
        format!("{id}: the interactor writes a log, which no checker reads; if the verdict depends on it, add the `checker`")
    });
    // Other solutions may use all the tolerance that they are given.
    let used =
        reference.iter().flat_map(|result| &result.cases).filter_map(|case| match caution(case) {
            Some(Caution::ToleranceUsed(share)) => Some((share, &case.name)),
            _ => None,
        });
    let tolerance = used.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(share, case)| {
        let percent = (share * 100.0).round();
        format!("{id}: on case {case} the stored answer is {percent}% of the tolerance away from the reference's, so a right program may fail; store it with more digits")
    });
    log.into_iter().chain(tolerance).collect()
}
