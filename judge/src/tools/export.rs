//! `judge export`: makes what a problem leaves to be made, and writes it as a Kattis package.

use std::path::Path;

use serde::Serialize;

use crate::atomic_file;
use crate::engine::{Plan, Submission, Validators, Work};
use crate::error::{Context, Result, refuse};
use crate::formats::export::{self, Package, Version};
use crate::model::Subject;
use crate::problem::Draft;

#[derive(Serialize)]
pub struct Export {
    pub problem: String,
    pub path: String,
    pub case_count: usize,
    pub file_count: usize,
    pub warnings: Vec<String>,
}

/// Refuses, before anything is started, what cannot be exported.
pub fn require_exportable(draft: &Draft, version: Version, zip: &Path) -> Result<()> {
    let ending = zip.extension().unwrap_or_default().to_ascii_lowercase();
    if ending != "zip" && ending != "kpp" {
        refuse!("{} is to be a zip; give it the ending .zip", zip.display());
    }
    let real = |path: &Path| path.canonicalize().ok();
    if real(zip).is_some_and(|zip| real(Path::new(&draft.problem.id)) == Some(zip)) {
        refuse!("{} is the problem itself; name another file to write", zip.display());
    }
    draft.require_complete()?;
    export::require_expressible(&draft.problem, version)
}

/// `zip` is the path as the user wrote it, and `place` is where that leads.
pub fn export(
    work: &Work,
    draft: Draft,
    version: Version,
    (zip, place): (&Path, &Path),
) -> Result<Export> {
    let prepared = work.prepare(draft)?;
    let problem = &prepared.problem;
    Validators::build(work, problem)?.require_valid(Subject::Input, &problem.cases)?;
    let mut submissions = Vec::new();
    for solution in &problem.setter.solutions {
        if version == Version::Legacy && !export::is_accepted(&solution.expectation) {
            let source = problem.solution(&solution.source)?;
            submissions.push(Submission::of(&prepared, solution.label.clone(), source));
        }
    }
    let package = Package::plan(problem, version, &work.results(submissions, Plan::default())?)?;
    atomic_file::replace(place, |file| package.write(file))
        .at(format_args!("cannot write {}", zip.display()))?;
    Ok(Export {
        problem: problem.id.clone(),
        path: zip.to_string_lossy().into_owned(),
        case_count: problem.cases.len(),
        file_count: package.file_count(),
        warnings: [&problem.warnings[..], &package.warnings].concat(),
    })
}
