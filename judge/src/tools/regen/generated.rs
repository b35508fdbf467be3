//! The list of the cases that were ever generated. With it, `check` can tell an input whose line
//! was removed from one that was written by hand.

use std::io::Write;

use crate::atomic_file;
use crate::error::{Context, Result};
use crate::problem::Problem;

/// In the folder of the cases.
pub const GENERATED: &str = ".generated";
const HEADING: &str = "# The cases that `judge regen` made.\n";

pub fn generated_names(problem: &Problem) -> Vec<String> {
    let list = std::fs::read_to_string(problem.cases_folder.join(GENERATED)).unwrap_or_default();
    list.lines().filter(|line| !line.starts_with("# ")).map(str::to_owned).collect()
}

/// A name stays for as long as its input does.
pub(super) fn update(problem: &Problem) -> Result<()> {
    let old: std::collections::HashSet<String> = generated_names(problem).into_iter().collect();
    let cases =
        problem.cases.iter().filter(|case| case.recipe.is_some() || old.contains(&case.name));
    let names: Vec<&String> = cases.map(|case| &case.name).collect();
    if names.len() == old.len() && names.iter().all(|name| old.contains(*name)) {
        return Ok(());
    }
    let path = problem.cases_folder.join(GENERATED);
    let text = names.iter().fold(HEADING.to_owned(), |text, name| text + name + "\n");
    std::path::absolute(&path)
        .and_then(|path| atomic_file::replace(&path, |mut file| file.write_all(text.as_bytes())))
        .writing(&path)
}
