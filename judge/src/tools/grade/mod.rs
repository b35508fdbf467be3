//! `judge grade`: finds each person's program for each problem, and judges them all.
//!
//! `class_files` finds the files, `matching` says whose and what each is, `gradebook` keeps the results,
//! and `feedback` is the part of them that a person may see.

mod class_files;
mod feedback;
mod gradebook;
mod matching;
mod source;

use std::path::Path;
use std::sync::Arc;

pub use feedback::Feedback;
pub use gradebook::{Gradebook, Mark, Row};
pub use matching::{Note, Person, Program};

use super::Round;
use crate::engine::{Plan, PreparedProblem, Submission, Work};
use crate::error::{Result, refuse};
use crate::file::read_limited;
use crate::formats::Draft;
use crate::language::MAX_SOURCE_BYTES;
use crate::model::Purpose;
use crate::problem::Problem;
use class_files::ClassFiles;
use matching::{Assignment, Class, Kind, Target};

/// A class whose files are matched to people and problems.
pub struct Grading {
    pub drafts: Vec<Draft>,
    pub class: Class,
    listing: ClassFiles,
}

impl Grading {
    /// `other_ids` are problems that are not graded now, so that their files pass for no other's.
    pub fn new(
        submissions: &Path,
        drafts: Vec<Draft>,
        other_ids: Vec<String>,
        is_left_out: &dyn Fn(&Path) -> bool,
    ) -> Result<Self> {
        let problems: Vec<&Problem> = drafts.iter().map(|draft| &draft.problem).collect();
        let listing = class_files::list(submissions, &problems, is_left_out)?;
        if listing.files.is_empty() {
            refuse!("{} holds no files", submissions.display());
        }
        let mut targets: Vec<Target> = problems.iter().copied().map(target).collect();
        for id in other_ids {
            if !targets.iter().any(|target| target.names[0] == id) {
                targets.push(Target { names: vec![id.clone()], id, ..Target::default() });
            }
        }
        let read = |index: usize| {
            let path =
                listing.paths[index].as_ref().filter(|_| listing.files[index].kind != Kind::Output);
            let bytes = path.and_then(|path| read_limited(path, MAX_SOURCE_BYTES, "source").ok());
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
        };
        let assignment = Assignment::new(targets, problems.len());
        let class = matching::match_files(&listing.files, &assignment, &read);
        Ok(Self { drafts, class, listing })
    }

    pub fn judge(&self, work: &Work) -> Result<Gradebook<'_>> {
        let prepared = self.drafts.iter().map(|draft| work.prepare(draft.clone()));
        let prepared = prepared.collect::<Result<Vec<_>>>()?;
        let mut report =
            Round::new(work, Purpose::Run, &prepared, Vec::new(), Plan::default())?.report;
        report.class = true;
        let mut book =
            Gradebook::new(self, report, prepared.iter().map(|own| own.problem.clone()).collect())?;
        for (column, problem) in prepared.iter().enumerate() {
            let people = self.class.people.iter().enumerate();
            let own =
                people.filter_map(|(row, person)| Some((row, person.programs[column].as_ref()?)));
            let (rows, submissions): (Vec<_>, _) =
                own.map(|(row, program)| (row, self.submission(problem, program))).unzip();
            work.judge_or_recall(problem, submissions, |place, result| {
                book.record(rows[place], column, &result)
            })?;
        }
        Ok(book)
    }

    fn submission(&self, problem: &Arc<PreparedProblem>, program: &Program) -> Submission {
        let label = self.paths(program).next().unwrap_or_default().to_owned();
        let files = source::Files::new(program, &self.listing);
        Submission::read_later(problem, label, move |prepared| files.read(prepared))
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.drafts.iter().map(|draft| &draft.problem)
    }

    /// The paths of a program's files in the class's folder or zip. The first starts it.
    pub fn paths<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a str> {
        program.files.iter().map(|(index, _)| &*self.listing.files[*index].shown)
    }

    /// What is late, and which files are not graded.
    pub fn notes(&self, person: &Person) -> Vec<String> {
        let programs = self.problems().zip(&person.programs);
        let late = programs.filter(|(_, program)| program.as_ref().is_some_and(|one| one.is_late));
        let late = late.map(|(problem, _)| format!("{} was handed in late", problem.id));
        late.chain(person.notes.iter().map(ToString::to_string)).collect()
    }

    pub fn program_count(&self) -> usize {
        self.class.people.iter().flat_map(|person| person.programs.iter().flatten()).count()
    }

    /// How many files are in no program.
    pub fn left_out_count(&self) -> usize {
        let own = self.class.people.iter().flat_map(|person| &person.notes);
        own.chain(&self.class.notes).map(|note| note.files.len()).sum()
    }
}

fn target(problem: &Problem) -> Target {
    let graders = problem.submission_rules.graders.values().flatten();
    let given = graders.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
    Target {
        id: problem.id.clone(),
        names: names_of(problem),
        takes_outputs: problem.takes_outputs(),
        given_files: given.collect(),
    }
}

/// The ID, or the name in it if it is a path: `sum` of `week1/sum.zip` or of `sum/tests`. Then the
/// title.
fn names_of(problem: &Problem) -> Vec<String> {
    let path = Path::new(&problem.id);
    let is_generic = |name: &&str| ["tests", "cases", "data", "testdata"].contains(name);
    let mut parts = path.iter().rev().filter_map(|part| part.to_str());
    let own = parts.clone().find(|part| !is_generic(part)).or(parts.next()).unwrap_or(&problem.id);
    let own = [".zip", ".kpp"].iter().find_map(|ending| own.strip_suffix(ending)).unwrap_or(own);
    vec![own.to_owned(), problem.title.clone()]
}
