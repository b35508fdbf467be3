//! What one person may see of their results. A page is made from this alone, so what is left out
//! here cannot reach it.

use super::{Gradebook, Row};
use crate::model::{CaseResult, GroupResult, Problem, ProblemSummary, SolutionResult, Verdict};

/// The cases of which a person sees more than the verdict.
#[derive(Clone, Copy, PartialEq)]
pub enum Reveal {
    None,
    Samples,
    All,
}

pub struct Feedback {
    pub person: String,
    pub total: Option<f64>,
    /// On their own files.
    pub notes: Vec<String>,
    pub problems: Vec<ProblemFeedback>,
}

pub struct ProblemFeedback {
    pub title: String,
    /// "41 cases, 100 ms, 6 MiB".
    pub terms: String,
    pub files: Vec<String>,
    /// Absent where nothing was handed in.
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub compiler: Option<String>,
    /// At the cause of a compile error.
    pub hint: Option<String>,
    pub groups: Vec<GroupResult>,
    pub shown: Vec<CaseResult>,
    /// Each other case's number, from 1, and its verdict. A case's name may give its input away, and
    /// a program can spell it out in its time, memory, exit code or the hint that it provokes.
    pub secret: Vec<(usize, Verdict)>,
}

impl Gradebook<'_> {
    pub fn feedback(&self, row: &Row, reveal: Reveal) -> std::io::Result<Feedback> {
        let mut problems = Vec::new();
        for (place, (mark, program)) in row.marks.iter().zip(&row.person.programs).enumerate() {
            let summary: &ProblemSummary = &self.report.problems[place];
            let mut own = ProblemFeedback {
                title: summary.title.clone(),
                terms: summary.terms(),
                files: program
                    .iter()
                    .flat_map(|program| self.grading.paths(program))
                    .map(str::to_owned)
                    .collect(),
                verdict: mark.as_ref().map(|mark| mark.verdict),
                score: mark.as_ref().and_then(|mark| mark.score),
                compiler: None,
                hint: None,
                groups: Vec::new(),
                shown: Vec::new(),
                secret: Vec::new(),
            };
            // What a failing judge or checker says is for the teacher.
            if let Some(mark) = mark.as_ref().filter(|mark| mark.score.is_some()) {
                own.add(self.result(mark)?, &self.grading.problems[place], reveal);
            }
            problems.push(own);
        }
        let (person, notes) = (row.person.name.clone(), self.grading.notes(row.person));
        Ok(Feedback { person, total: row.total, notes, problems })
    }
}

impl ProblemFeedback {
    fn add(&mut self, result: SolutionResult, problem: &Problem, reveal: Reveal) {
        (self.compiler, self.hint, self.groups) = (result.message, result.hint, result.groups);
        for (number, (judged, case)) in (1..).zip(result.cases.into_iter().zip(&problem.cases)) {
            let is_sample = case.is_sample && case.name == judged.name;
            match reveal == Reveal::All || (reveal == Reveal::Samples && is_sample) {
                true => self.shown.push(judged),
                false => self.secret.push((number, judged.verdict)),
            }
        }
    }
}
