//! Learns what a case is worth where a package leaves that to its checker: whatever the checker
//! gives the package's own answer.

use std::fs::File;

use super::{CaseKey, PreparedProblem, Work};
use crate::cache::Key;
use crate::error::{Context, Result};
use crate::model::{Case, Outcome, Ruling, ScoreFile};
use crate::problem::Problem;

impl Work {
    pub(super) fn find_full_marks(&self, problem: &mut Problem) -> Result<()> {
        let is_wanted =
            |case: &Case| case.has_answer && case.options.checking.fallback_points.is_some();
        let cases: Vec<&Case> = problem.cases.iter().filter(|case| is_wanted(case)).collect();
        if cases.is_empty() {
            return Ok(());
        }
        let prepared = self.job(|| PreparedProblem::new(&self.engine, problem.clone()))?;
        let found = self.each("", &cases, |case| self.points_of_answer(&prepared, case))?;
        let are_unlike = found.iter().any(|points| *points != found[0]);
        if are_unlike && problem.groups.iter().all(|group| group.points == 0.0) {
            let warning = format!(
                "{}: its checker gives unlike points to the answers of its tests, but each test counts the same in the score",
                problem.id
            );
            problem.warnings.push(warning);
        }
        for (case, points) in problem.cases.iter_mut().filter(|case| is_wanted(case)).zip(found) {
            set_full_marks(case, points);
        }
        Ok(())
    }

    fn points_of_answer(&self, prepared: &PreparedProblem, case: &Case) -> Result<Option<f64>> {
        let files = CaseKey::of(&self.engine.digests, &case.open()?)?.content;
        let key =
            Key::of(&("points of an answer", prepared.jury_keys(), &prepared.problem.task, files));
        if let Some(points) = self.engine.cache.load(key).filter(|_| self.engine.settings.reuse) {
            return Ok(points);
        }
        let outcome = prepared.check_answer(case)?;
        // A checker that failed may have done so for want of time.
        if outcome.ruling != Ruling::Failed {
            self.engine.cache.store(key, &outcome.points);
        }
        Ok(outcome.points)
    }
}

impl PreparedProblem {
    /// For a new case that took its options from another, whose answer may earn more or less.
    pub fn renew_full_marks(&self, case: &mut Case) -> Result<()> {
        if case.options.checking.fallback_points.is_some() {
            set_full_marks(case, self.check_answer(case)?.points);
        }
        Ok(())
    }

    /// Checks a case's own answer, with no bound on its points.
    fn check_answer(&self, case: &Case) -> Result<Outcome> {
        let mut case = case.clone();
        let checking = &mut case.options_mut().checking;
        (checking.score_file, checking.max_points) = (ScoreFile::Free, None);
        self.executor.check(&case.open()?, &File::open(&case.answer).reading(&case.answer)?)
    }
}

fn set_full_marks(case: &mut Case, points_of_answer: Option<f64>) {
    let checking = &mut case.options_mut().checking;
    (checking.score_file, checking.max_points) = match points_of_answer {
        // An output may be better than the answer, and then earns all.
        Some(_) => (ScoreFile::Free, points_of_answer),
        None => (ScoreFile::Lenient, checking.fallback_points),
    };
}
