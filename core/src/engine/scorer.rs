//! Runs the setter's scorer, the program that grades a group from its parts. It reads a line such as
//! `AC 12.5` for each part, and prints one such line.

use super::PreparedProblem;
use crate::build::Program;
use crate::error::{Error, Result};
use crate::execute::jury;
use crate::file::start_of;
use crate::model::{CaseResult, Grade, Grades, Limits, Verdict};
use crate::printable::{printable, shortened};

const CODES: [(&str, Verdict); 6] = [
    ("AC", Verdict::AC),
    ("WA", Verdict::WA),
    ("TLE", Verdict::TLE),
    ("RTE", Verdict::RE),
    ("MLE", Verdict::MLE),
    ("OLE", Verdict::OLE),
];

impl PreparedProblem {
    /// The grade of each group, if the scorer grades any. With these, scoring runs no program.
    pub(super) fn grades_by_scorer(&self, cases: &[CaseResult]) -> Result<Grades> {
        let Some((tree, program)) = self.problem.score_tree.as_ref().zip(self.scorer.as_ref())
        else {
            return Ok(Grades::new());
        };
        let mut trouble = None;
        let graded = tree.grade(cases, &mut |group, args, parts| {
            // The protocol has no word for JE, and that case reports itself.
            if trouble.is_some() || parts.iter().any(|part| part.verdict == Verdict::JE) {
                return None;
            }
            self.ask(program, group, args, parts).map_err(|error| trouble = Some(error)).ok()
        });
        trouble.map_or(Ok(graded.grades), Err)
    }

    fn ask(
        &self,
        program: &Program,
        group: &str,
        args: &[String],
        parts: &[Grade],
    ) -> Result<Grade> {
        let (lines, files) = (String::from_iter(parts.iter().map(line)), Default::default());
        let ran =
            jury::run(&self.engine.sandbox, program, args, &lines, Limits::JURY_TIME, &files)?;
        let printed = start_of(&ran.printed, 1024);
        let why = match (ran.failure, parse(&String::from_utf8_lossy(&printed))) {
            (None, Some(grade)) => return Ok(grade),
            (Some(why), _) => why,
            (None, None) => {
                let printed = shortened(&printable(printed.trim_ascii()), 100);
                format!("printed `{printed}`, not a verdict and a score such as `AC 10`")
            }
        };
        let (path, said) = (self.problem.shown(&program.path), ran.said);
        Err(Error::Judge(format!("the grader {path}, on group {group}, {why}{said}")))
    }
}

/// A scorer may print all of `CODES`, but is given only the first four.
fn line(part: &Grade) -> String {
    let known = CODES[..4].iter().find(|(_, verdict)| *verdict == part.verdict);
    format!("{} {}\n", known.map_or("RTE", |(code, _)| code), part.points)
}

fn parse(printed: &str) -> Option<Grade> {
    let [code, points] = printed.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let (_, verdict) = *CODES.iter().find(|(own, _)| *own == code)?;
    Some(Grade { verdict, points: points.parse().ok().filter(|own: &f64| own.abs() <= 1e18)? })
}
