//! Finds a tolerance on answers that are all integers, where it lets a wrong one pass.

use crate::error::Result;
use crate::problem::Problem;

pub fn warning(problem: &Problem) -> Result<Option<String>> {
    let (Some(checker), mut example) = (problem.checker(), None) else { return Ok(None) };
    for case in &problem.cases {
        match checker.passes_wrong_integers(&case.open()?)? {
            // A real number anywhere shows what the tolerance is for.
            None => return Ok(None),
            Some(passes) => example = example.or(passes.then_some(&case.name)),
        }
    }
    Ok(example.map(|case| {
        format!(
            "{}: the expected outputs hold only integers, and on case {case} the tolerance lets a wrong one pass; compare them with no tolerance, as `tokens` does",
            problem.id
        )
    }))
}
