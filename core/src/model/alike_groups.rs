//! Finds neighbouring groups that no declared solution tells apart. Nothing then shows that the
//! cases of the later one are any harder.

use super::{ProblemSummary, SolutionResult};
use crate::printable::printable;

/// One warning for each row of such neighbours. A group with no points, such as the samples, is passed over.
pub(super) fn warnings(problem: &ProblemSummary, results: &[SolutionResult]) -> Vec<String> {
    let judged = || results.iter().filter(|result| !result.cases.is_empty());
    if judged().next().is_none() {
        return Vec::new();
    }
    let shares = |place: usize| {
        judged().map(move |result| result.groups.get(place).map(|own| own.points / own.max_points))
    };
    let is_same = |(one, next): (Option<f64>, Option<f64>)| {
        one.zip(next).is_some_and(|(one, next)| (one - next).abs() < 1e-6)
    };
    let scored: Vec<usize> =
        (0..problem.groups.len()).filter(|&place| problem.groups[place].points > 0.0).collect();
    let runs = scored.chunk_by(|&one, &next| shares(one).zip(shares(next)).all(is_same));
    let warning = |run: &[usize]| {
        let names: Vec<&str> = run.iter().map(|&place| &*problem.groups[place].name).collect();
        printable(format!(
            "{}: no declared solution tells group {} apart from {}; declare one that passes only the easier group",
            problem.id,
            names[0],
            names[1..].join(" or ")
        ))
    };
    runs.filter(|run| run.len() > 1).map(warning).collect()
}
