//! `judge check --watch`: tells when the problems have been edited, and judges again only the
//! solutions whose results the edit can change.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::cache::Key;
use crate::engine::Work;
use crate::error::Result;
use crate::formats::LoadedProblem;
use crate::language::{Author, Source};
use crate::model::{CaseResult, Report, SolutionResult, Verdict};
use crate::tools::Round;

/// The results of the last round, by all that they depend on.
#[derive(Default)]
pub struct LastResults(HashMap<Key, SolutionResult>);

impl LastResults {
    /// The report of the whole round. A result that is carried over has its cases marked as cached.
    pub fn judge(&mut self, work: &Work, mut round: Round) -> Result<Report> {
        let keys = work.fingerprints(&round.submissions)?;
        let mut is_known = keys.iter().map(|key| self.0.contains_key(key));
        round.submissions.retain(|_| is_known.next() == Some(false));
        let mut report = round.report.clone();
        let mut fresh = round.judge(work, |_| {})?.results.into_iter();
        let mut kept = HashMap::new();
        for key in keys {
            let result = self.0.get(&key).cloned().or_else(|| fresh.next());
            let result = result.expect("each submission has a result");
            let mut carried = result.clone();
            carried.cases.iter_mut().for_each(|case| case.cached = true);
            // What kept it from being judged, or slowed it, may be over by the next round.
            if result.verdict != Verdict::JE && !result.cases.iter().any(CaseResult::is_doubtful) {
                kept.insert(key, carried);
            }
            report.add(result);
        }
        self.0 = kept;
        report.finish();
        Ok(report)
    }
}

/// Changes when anything that a check reads does.
pub fn state(work: &Work, problems: &[LoadedProblem]) -> Key {
    Key::of(&problems.iter().map(|problem| state_of(work, problem)).collect::<Vec<_>>())
}

fn state_of(work: &Work, problem: &LoadedProblem) -> Key {
    let read = |path: &Path| Source::read(path, &problem.languages, None, Author::Setter).ok();
    let solutions = problem.setter.solutions.iter().map(|solution| {
        let source = read(&solution.source)?;
        Some(problem.admit(&source).ok()?.map_or(source.key(), |admitted| admitted.key()))
    });
    let jury = (problem.setter.validators.iter().map(|validator| &validator.source))
        .chain(problem.task.checker().and_then(|checker| checker.source.as_ref()))
        .chain(problem.task.partner().map(|(partner, _)| &partner.source));
    let sources: Vec<Option<Key>> =
        solutions.chain(jury.map(|path| Some(read(path)?.key()))).collect();
    // Unpacked files are new at each load, so the zip that holds them stands for them.
    let original = |path: &PathBuf| {
        let shown = PathBuf::from(problem.shown(path));
        shown.ancestors().find(|path| path.is_file()).map(Path::to_owned)
    };
    let paths = problem.cases.iter().flat_map(|case| [&case.input, &case.answer]);
    let files: BTreeSet<PathBuf> = paths.filter_map(original).collect();
    let digest = |path: &PathBuf| work.digest(&File::open(path).ok()?, path).ok();
    let data: Vec<Option<Key>> = files.iter().map(digest).collect();
    let settings = problem.copies.shown(&format!("{:?}", (&problem.problem, &problem.languages)));
    Key::of(&(settings, sources, data))
}
