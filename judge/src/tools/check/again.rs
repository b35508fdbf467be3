//! `judge check --watch`: tells when the problems have been edited, and judges again only the
//! solutions whose results the edit can change.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::cache::Key;
use crate::engine::{Reach, Work, submission_keys};
use crate::error::Result;
use crate::language::{Author, Source};
use crate::model::{Report, SolutionResult};
use crate::problem::{Draft, Problem};
use crate::tools::Round;

/// The results of the last round, by all that they depend on.
#[derive(Default)]
pub struct LastResults(HashMap<Key, SolutionResult>);

impl LastResults {
    /// The report of the whole round. A result that is carried over has its cases marked as cached.
    pub fn judge(&mut self, work: &Work, mut round: Round) -> Result<Report> {
        let (all, mut report) = (round.submissions.clone(), round.report.clone());
        let keys = submission_keys(&all, Reach::ThisMachine)?;
        let mut is_known = keys.iter().map(|key| self.0.contains_key(key));
        round.submissions.retain(|_| is_known.next() == Some(false));
        let (mut fresh, mut kept) =
            (round.judge(work, |_| {})?.results.into_iter(), HashMap::new());
        for (key, submission) in keys.into_iter().zip(all) {
            let earlier = self.0.get(&key).map(|result| submission.recalled(result.clone()));
            let result = earlier.or_else(|| fresh.next()).expect("each submission has a result");
            kept.extend(result.will_repeat().then(|| (key, result.clone())));
            report.add(result);
        }
        self.0 = kept;
        report.finish();
        Ok(report)
    }
}

/// Changes when anything that a check reads does.
pub fn state(work: &Work, drafts: &[Draft]) -> Key {
    let state = |draft: &Draft| (state_of(work, &draft.problem), draft.pending.time_limit_step);
    Key::of(&Vec::from_iter(drafts.iter().map(state)))
}

fn state_of(work: &Work, problem: &Problem) -> Key {
    let read = |path: &Path| Source::read(path, &problem.languages, None, Author::Setter).ok();
    let solutions = problem.setter.solutions.iter().map(|solution| {
        let source = read(&solution.source)?;
        Some(problem.admit(&source).ok()?.map_or(source.key(), |admitted| admitted.key()))
    });
    let jury =
        problem.setter.validators.iter().map(|own| &own.source).chain(problem.jury_sources());
    let sources: Vec<Option<Key>> =
        solutions.chain(jury.map(|path| Some(read(path)?.key()))).collect();
    // Unpacked files are new at each load, so the zip that holds them stands for them.
    let original = |path: &PathBuf| {
        let shown = PathBuf::from(problem.shown(path));
        shown.ancestors().find(|path| path.is_file()).map(Path::to_owned)
    };
    let paths = problem.cases.iter().flat_map(|case| [&case.input, &case.answer]);
    let files: BTreeSet<PathBuf> = paths.filter_map(original).collect();
    let digest = |path: &PathBuf| work.engine.digests.at(path).ok();
    let data: Vec<Option<Key>> = files.iter().map(digest).collect();
    let settings = problem.copies.shown(&format!("{problem:?}"));
    Key::of(&(settings, sources, data))
}
