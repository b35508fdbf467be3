//! What one person may see of their results. A page is made from this alone, so what is left out
//! here cannot reach it.

use super::{Gradebook, Row};
use crate::model::{CaseResult, GroupResult, ProblemSummary, Reveal, SecretCase, Verdict};

pub struct Feedback {
    pub person: String,
    pub total: Option<f64>,
    /// On their own files.
    pub notes: Vec<String>,
    pub problems: Vec<ProblemFeedback>,
}

#[derive(Default)]
pub struct ProblemFeedback {
    /// With no groups, which name their cases.
    pub summary: ProblemSummary,
    pub files: Vec<String>,
    /// Absent where nothing was handed in.
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
    pub compiler: Option<String>,
    /// At the cause of a compile error.
    pub hint: Option<String>,
    pub groups: Vec<GroupResult>,
    pub shown: Vec<CaseResult>,
    pub secret: Vec<SecretCase>,
}

impl Gradebook<'_> {
    pub fn feedback(&self, row: &Row, reveal: Reveal) -> std::io::Result<Feedback> {
        let mut problems = Vec::new();
        for (place, (mark, program)) in row.marks.iter().zip(&row.person.programs).enumerate() {
            let files = program.iter().flat_map(|program| self.grading.paths(program));
            let mut own = ProblemFeedback {
                summary: ProblemSummary {
                    groups: Vec::new(),
                    score_tree: None,
                    ..self.report.problems[place].clone()
                },
                files: files.map(str::to_owned).collect(),
                verdict: mark.as_ref().map(|mark| mark.verdict),
                score: mark.as_ref().and_then(|mark| mark.score),
                ..ProblemFeedback::default()
            };
            // What a failing judge or checker says is for the teacher.
            if let Some(mark) = mark.as_ref().filter(|mark| mark.score.is_some()) {
                let mut result = self.result(mark)?;
                result.cases.retain(|case| !case.unchecked);
                (own.compiler, own.hint, own.groups) = (result.message, result.hint, result.groups);
                let secrets = reveal.secrets(&self.problems[place].cases, &result.cases);
                for (secret, case) in secrets.into_iter().zip(result.cases) {
                    match secret {
                        Some(secret) => own.secret.push(secret),
                        None => own.shown.push(case),
                    }
                }
            }
            problems.push(own);
        }
        let (person, notes) = (row.person.name.clone(), self.grading.notes(row.person));
        Ok(Feedback { person, total: row.total, notes, problems })
    }
}
