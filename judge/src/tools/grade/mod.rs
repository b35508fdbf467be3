//! `judge grade`: finds each person's program for each problem, and judges them all.
//!
//! `class_files` finds the files, `matching` says whose and what each is, `roster` and `adjust` add
//! what the teacher knows, `gradebook` keeps the results, and `feedback` is the part of them that a person may see.

mod adjust;
mod class_files;
mod download;
mod feedback;
mod gradebook;
mod matching;
mod roster;
mod sheet;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use download::{Download, NameEncoding};
pub use feedback::{Feedback, ProblemFeedback};
pub use gradebook::{Gradebook, Mark, Row, Tally};
pub use matching::{Note, Person, Platform, Program};
pub use roster::{Entry, Roster};

use super::Round;
use crate::engine::{Plan, PreparedProblem, Submission, Work};
use crate::error::{Result, refuse};
use crate::model::Purpose;
use crate::problem::{Draft, Problem};
use crate::units::rounded;
use class_files::ClassFiles;
use matching::{Assignment, Class, Target};

/// A class whose files are matched to people and problems.
pub struct Grading {
    pub drafts: Vec<Draft>,
    pub class: Class,
    pub roster: Option<Roster>,
    /// Those that `judge run` needs to judge a program in the same way.
    pub flags: Vec<String>,
    /// Of the class's folder or zip.
    path: PathBuf,
    late_penalty: f64,
    assignment: Assignment,
    listing: ClassFiles,
}

impl Grading {
    /// `other_ids` are problems that are not graded now, so that their files pass for no other's.
    pub fn new(download: &Download, drafts: Vec<Draft>, other_ids: Vec<String>) -> Result<Self> {
        let problems: Vec<&Problem> = drafts.iter().map(|draft| &draft.problem).collect();
        let mut targets: Vec<Target> = problems.iter().copied().map(target).collect();
        for id in other_ids {
            if !targets.iter().any(|target| target.names[0] == id) {
                targets.push(Target { names: vec![id.clone()], id, ..Target::default() });
            }
        }
        let mut assignment = Assignment::new(targets, problems.len());
        assignment.only_person = download.person.clone();
        let (listing, class) = download.sorted(&problems, &assignment)?;
        let (path, flags) = (download.path.to_owned(), Vec::new());
        Ok(Self {
            drafts,
            class,
            roster: None,
            flags,
            path,
            late_penalty: 0.0,
            assignment,
            listing,
        })
    }

    pub fn enrol(&mut self, roster: &Path) -> Result<()> {
        let roster = self.roster.insert(Roster::read(roster, &self.assignment)?);
        roster.enrol(&mut self.class, &self.assignment);
        Ok(())
    }

    pub fn adjust(&mut self, adjustments: &Path) -> Result<()> {
        adjust::adjust(adjustments, &mut self.class.people, &self.assignment)
    }

    pub fn penalise_lateness(&mut self, percent: f64) -> Result<()> {
        let ids = self.class.people.iter().flat_map(|person| &person.ids);
        let is_marked = { ids }.any(|(platform, _)| *platform == Platform::Canvas);
        let hidden = match &self.roster {
            Some(roster) if roster.platform == Platform::Moodle => roster.hides_lateness,
            _ if is_marked => None,
            _ => Some(
                "nothing says who was late; that takes Canvas's download, or Moodle's worksheet as --roster",
            ),
        };
        if let Some(why) = hidden {
            refuse!("--late-penalty: {why}");
        }
        self.late_penalty = percent;
        Ok(())
    }

    pub fn judge(&self, work: &Work) -> Result<Gradebook<'_>> {
        let prepared = self.drafts.iter().map(|draft| work.prepare(draft.clone()));
        let prepared = prepared.collect::<Result<Vec<_>>>()?;
        let mut report =
            Round::new(work, Purpose::Run, &prepared, Vec::new(), Plan::default())?.report;
        report.class = true;
        report.problems.iter_mut().for_each(|problem| problem.flags = self.flags.clone());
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

    /// A program's sources and headers: where each is on disk, and its path in the program.
    pub fn code<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = (&'a Path, &'a Path)> {
        let code = program.files.iter().filter(|(index, _)| self.listing.files[*index].is_code());
        code.filter_map(|(index, name)| Some((self.listing.paths[*index].as_deref()?, &**name)))
    }

    /// The path of a program that is one file, and in no zip.
    pub fn lone_file(&self, program: &Program) -> Option<String> {
        let [(index, _)] = program.files[..] else { return None };
        let path = self.listing.paths[index].as_ref().filter(|own| own.starts_with(&self.path));
        path.map(|own| own.display().to_string())
    }

    /// Of the problems, without the folders that an ID may have.
    pub fn short_names(&self) -> impl Iterator<Item = &str> {
        self.assignment.graded().map(|target| &*target.names[0])
    }

    /// What is late or set by hand, and which files are not graded.
    pub fn notes(&self, person: &Person) -> Vec<String> {
        let note = |(place, problem): (usize, &Problem)| {
            let is_late = person.programs[place].as_ref().is_some_and(|own| own.is_late);
            let (id, penalty) = (&problem.id, self.late_penalty);
            Some(match &person.adjustments[place] {
                Some(own) => {
                    let joint = if own.reason.is_empty() { "" } else { ": " };
                    format!(
                        "the teacher set {id} to {}{joint}{}",
                        rounded(own.score, 2),
                        own.reason
                    )
                }
                None if !is_late => return None,
                None if penalty > 0.0 => format!("{id} was handed in late, and loses {penalty}%"),
                None => format!("{id} was handed in late"),
            })
        };
        let own = self.problems().enumerate().filter_map(note);
        own.chain(person.notes.iter().map(ToString::to_string)).collect()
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
