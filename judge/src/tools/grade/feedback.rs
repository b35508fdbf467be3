//! What one person may see of their results. A page is made from this alone, so what is left out
//! here cannot reach it.

use std::path::PathBuf;

use super::{Gradebook, Row};
use crate::model::{CaseResult, GroupResult, ProblemSummary, Reveal, SecretCase, Verdict};

pub struct Feedback {
    pub person: String,
    /// Of the class's work, in which their files are.
    pub folder: PathBuf,
    pub total: Option<f64>,
    /// On their own files.
    pub notes: Vec<String>,
    pub problems: Vec<ProblemFeedback>,
}

#[derive(Default)]
pub struct ProblemFeedback {
    /// With no groups, which name their cases.
    pub summary: ProblemSummary,
    /// Its part of the total, from 0 to 1.
    pub share: f64,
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

impl ProblemFeedback {
    pub fn is_passed(&self) -> bool {
        self.score.is_some_and(|score| score >= 100.0)
    }
}

impl Gradebook<'_> {
    pub fn feedback(&self, row: &Row, reveal: Reveal) -> std::io::Result<Feedback> {
        let (mut problems, weights) =
            (Vec::new(), self.problems.iter().map(|own| own.weight).sum::<f64>());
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
                score: row.scores[place],
                share: self.problems[place].weight / weights.max(f64::MIN_POSITIVE),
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
                        // They have neither the teacher's files nor the judge.
                        None => own.shown.push(CaseResult {
                            input: None,
                            hint: case
                                .hint
                                .map(|own| own.split("; `judge ").next().unwrap_or("").into()),
                            ..case
                        }),
                    }
                }
            }
            problems.push(own);
        }
        let (person, notes) = (row.person.name.clone(), self.grading.notes(row.person));
        let folder = self.grading.path.clone();
        Ok(Feedback { person, folder, total: row.total, notes, problems })
    }
}
