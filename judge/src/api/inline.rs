//! Makes a problem of the cases that a request brings.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;
use tempfile::TempPath;

use super::Request;
use crate::checker;
use crate::error::{Context, Result, refuse};
use crate::formats::schema::{CheckerName, CheckerTable};
use crate::language::Languages;
use crate::model::{Case, CaseKind, CheckerSpec};
use crate::problem::Problem;
use crate::sandbox::Scratch;
use crate::spelling::Terse;

/// Its cases have no files until `write_cases`.
pub fn problem(request: &Request, languages: Languages) -> Result<Problem> {
    let (mut cases, mut names) = (Vec::new(), HashSet::new());
    for (place, case) in (1_usize..).zip(&request.cases) {
        let name = case.name.clone().unwrap_or_else(|| place.to_string());
        if !names.insert(name.clone()) {
            refuse!("two cases are named {name:?}");
        }
        let answer = case.expected.as_ref().map(|_| PathBuf::new());
        // The caller has given the case, so it is no secret.
        let mut case = Case { is_sample: true, ..Case::new(name, PathBuf::new(), answer) };
        if !case.has_answer {
            case.options_mut().kind = CaseKind::Unchecked;
        }
        cases.push(case);
    }
    let mut problem = Problem { cases, ..Problem::new("request", std::env::temp_dir(), languages) };
    if let Some(written) = &request.checker {
        problem.task.set_checker(built_in_checker(written).at("checker")?);
    }
    Ok(problem)
}

fn built_in_checker(written: &Value) -> Result<CheckerSpec, String> {
    let written = Terse::<CheckerName, CheckerTable>::deserialize(written);
    let table = CheckerTable::from(written.map_err(|cause| cause.to_string())?);
    let kind = table.kind.0;
    // A sampling checker may name a program too, and compares with draws that `regen` stored.
    if !kind.is_built_in() || checker::of(&CheckerSpec::of(kind.name)).sampling().is_some() {
        return Err(format!("`{}` works only in a stored problem", kind.name));
    }
    table.spec().map_err(|(_, why)| why)
}

/// The files are removed when what this gives is dropped.
pub fn write_cases(
    request: &Request,
    problem: &mut Problem,
    scratch: &Scratch,
) -> Result<Vec<TempPath>> {
    let mut files = Vec::new();
    for (given, case) in request.cases.iter().zip(&mut problem.cases) {
        for (text, path) in
            [(Some(&given.input), &mut case.input), (given.expected.as_ref(), &mut case.answer)]
        {
            if let Some(text) = text {
                let file = scratch.keep(&text.0[..])?;
                *path = file.to_path_buf();
                files.push(file);
            }
        }
    }
    Ok(files)
}
