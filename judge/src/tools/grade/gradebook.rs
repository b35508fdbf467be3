//! The marks of a class. Whole results wait in a temporary file until a report reads them back, so
//! memory does not grow with their number.

use std::fs::File;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use super::Grading;
use super::matching::Person;
use crate::error::{Context, Exit, Result};
use crate::model::{Report, SolutionResult, Verdict};
use crate::printable::shortened;
use crate::problem::Problem;
use crate::units::rounded;

pub struct Gradebook<'a> {
    pub grading: &'a Grading,
    /// As they were judged: a draft may not have had its cases yet.
    pub problems: Vec<Arc<Problem>>,
    /// With no results.
    pub report: Report,
    /// By person, then by problem.
    marks: Vec<Vec<Option<Mark>>>,
    /// By problem, then by case: how many of the programs that ran fail it.
    failures: Vec<Vec<usize>>,
    store: File,
    stored_bytes: u64,
    /// `Passed` once all is graded, whatever the marks.
    pub exit: Exit,
}

/// How many programs for a problem came to each end.
pub struct Tally {
    pub ran: usize,
    pub not_compiled: usize,
    pub not_judged: usize,
}

#[derive(Clone)]
pub struct Mark {
    pub verdict: Verdict,
    /// Absent if the judge, a checker or a toolchain failed, which is no fault of the person's.
    pub score: Option<f64>,
    /// Why it is absent.
    trouble: Option<String>,
    /// Where its result is in the store, and its length.
    stored: (u64, usize),
}

/// One person's line of the gradebook.
pub struct Row<'a> {
    pub person: &'a Person,
    /// For each problem; absent where nothing was handed in.
    pub marks: &'a [Option<Mark>],
    /// For each problem, after any adjustment or penalty.
    pub scores: Vec<Option<f64>>,
    /// The mean by weight, with 0 for what was not handed in. Absent if a score is.
    pub total: Option<f64>,
}

impl<'a> Gradebook<'a> {
    pub(super) fn new(
        grading: &'a Grading,
        report: Report,
        problems: Vec<Arc<Problem>>,
    ) -> Result<Self> {
        Ok(Self {
            grading,
            report,
            marks: vec![vec![None; problems.len()]; grading.class.people.len()],
            failures: problems.iter().map(|own| vec![0; own.cases.len()]).collect(),
            store: tempfile::tempfile().trying_to("make a temporary file (see TMPDIR)")?,
            stored_bytes: 0,
            exit: Exit::Passed,
            problems,
        })
    }

    pub(super) fn record(
        &mut self,
        person: usize,
        problem: usize,
        result: &SolutionResult,
    ) -> Result<()> {
        let bytes = serde_json::to_vec(result).trying_to("store a result")?;
        self.store.write_all(&bytes).trying_to("store a result (see TMPDIR)")?;
        let unjudged = result.cases.iter().find(|case| case.verdict == Verdict::JE);
        let trouble = match unjudged {
            Some(case) => Some(format!("case {}: {}", case.name, case.message)),
            None => result.message.clone().filter(|_| result.verdict == Verdict::JE),
        };
        if trouble.is_none() {
            for (count, case) in self.failures[problem].iter_mut().zip(&result.cases) {
                *count += usize::from(case.verdict != Verdict::AC);
            }
        } else if self.grading.class.people[person].adjustments[problem].is_none() {
            self.exit = self.exit.max(result.exit());
        }
        self.marks[person][problem] = Some(Mark {
            verdict: if trouble.is_some() { Verdict::JE } else { result.verdict },
            score: trouble.is_none().then_some(result.score),
            trouble: trouble
                .map(|words| shortened(&words.lines().collect::<Vec<_>>().join(" "), 400)),
            stored: (self.stored_bytes, bytes.len()),
        });
        self.stored_bytes += bytes.len() as u64;
        Ok(())
    }

    pub fn result(&self, mark: &Mark) -> std::io::Result<SolutionResult> {
        let mut bytes = vec![0; mark.stored.1];
        self.store.read_exact_at(&mut bytes, mark.stored.0)?;
        Ok(serde_json::from_slice(&bytes)?)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let weights = || self.problems.iter().map(|problem| problem.weight);
        let row = move |(person, marks): (&'a Person, _)| {
            let marks: &[Option<Mark>] = marks;
            let score = |place: usize| {
                let is_late = person.programs[place].as_ref().is_some_and(|own| own.is_late);
                let judged = marks[place].as_ref().and_then(|mark| mark.score);
                let kept = 1.0 - self.grading.late_penalty / 100.0;
                let set = person.adjustments[place].as_ref().map(|own| own.score);
                set.or(judged.map(|own| if is_late { rounded(own * kept, 6) } else { own }))
            };
            let scores: Vec<Option<f64>> = (0..marks.len()).map(score).collect();
            let counted =
                scores.iter().zip(marks).map(|(own, mark)| own.or(mark.is_none().then_some(0.0)));
            let weighed = counted.zip(weights()).map(|(score, weight)| Some(score? * weight));
            let total = weighed.sum::<Option<f64>>().map(|sum| sum / weights().sum::<f64>());
            Row {
                person,
                marks,
                scores,
                total: total.filter(|total| total.is_finite()).map(|total| rounded(total, 6)),
            }
        };
        self.grading.class.people.iter().zip(self.marks.iter().map(Vec::as_slice)).map(row)
    }

    /// Why any of a row's programs could not be judged.
    pub fn troubles(&self, row: &Row) -> Vec<String> {
        let troubles = self.report.problems.iter().zip(row.marks).filter_map(|(problem, mark)| {
            Some(format!(
                "{} could not be judged: {}",
                problem.id,
                mark.as_ref()?.trouble.as_ref()?
            ))
        });
        troubles.collect()
    }

    /// All that a teacher should know of a row: what is not judged, late, or left out.
    pub fn notes(&self, row: &Row) -> Vec<String> {
        [self.troubles(row), self.grading.notes(row.person)].concat()
    }

    pub fn tally(&self, problem: usize) -> Tally {
        let marks = || self.marks.iter().filter_map(|row| row[problem].as_ref());
        let [not_compiled, not_judged] = [Verdict::CE, Verdict::JE]
            .map(|own| marks().filter(|mark| mark.verdict == own).count());
        Tally { ran: marks().count() - not_compiled - not_judged, not_compiled, not_judged }
    }

    /// A problem's cases that someone fails, by their places, each with its count. The worst is first.
    pub fn most_failed(&self, problem: usize) -> Vec<(usize, usize)> {
        let counts = self.failures[problem].iter().copied().enumerate();
        let mut cases: Vec<_> = counts.filter(|(_, count)| *count > 0).collect();
        cases.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        cases
    }
}

impl Row<'_> {
    /// The score for a problem, or the total, unless it would count as 0 what was not judged.
    pub fn to_upload(&self, problem: Option<usize>) -> Option<f64> {
        let given = self.scores.iter().flatten().count();
        let is_whole = given == self.scores.len() || given > 0 && !self.person.has_doubts;
        problem.map_or(self.total.filter(|_| is_whole), |place| self.scores[place])
    }

    pub fn has_work(&self) -> bool {
        !self.person.notes.is_empty()
            || self.marks.iter().any(Option::is_some)
            || self.scores.iter().any(Option::is_some)
    }
}
