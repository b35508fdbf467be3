//! Matches the files of a class to people and problems. It sees only paths and the text of sources,
//! and leaves out, with the reason, whatever it would have to guess at.

mod code;
mod names;
mod owners;
mod platforms;
mod programs;
#[cfg(test)]
mod tests;
mod uses;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

pub use names::folded;
pub use platforms::Platform;

use crate::language::Language;
use crate::lists::grouped;
use names::ProblemNames;
use owners::Owned;

pub const NO_SOURCE: &str = "not a source in a known language";
/// A person with more sources than this has handed in a library, and comparing them all is slow.
const MOST_SOURCES: usize = 300;

pub struct File {
    /// Its path in the folder or zip of the class.
    pub shown: String,
    /// The same in parts, where a zip is a folder and has no ending.
    pub parts: Vec<String>,
    pub kind: Kind,
    pub bytes: u64,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Source(Arc<Language>),
    Header,
    /// What could be handed in for an output-only problem. To any other it is data.
    Output,
    /// What a program may read or include.
    Data,
    /// A `.git` folder.
    Repository,
    EmptyFolder,
    /// It is known to be no part of a program. With the reason.
    Aside(&'static str),
    /// It cannot be read, and may be a program. With the reason.
    Unusable(String),
}

/// A problem that files may be for.
#[derive(Default)]
pub struct Target {
    pub id: String,
    /// What a path may call it, the usual name first.
    pub names: Vec<String>,
    pub takes_outputs: bool,
    /// The names of its graders. A person's copy of one is no part of their program.
    pub given_files: Vec<String>,
}

/// The first `graded_count` of the problems are being graded.
pub struct Assignment {
    problems: Vec<Target>,
    names: ProblemNames,
    graded_count: usize,
    /// All files are this person's.
    pub only_person: Option<String>,
}

pub struct Class {
    /// In natural order.
    pub people: Vec<Person>,
    /// On files that are nobody's.
    pub notes: Vec<Note>,
    pub warnings: Vec<String>,
}

pub struct Person {
    pub name: String,
    /// What the download calls them, where a roster has another name.
    pub alias: Option<String>,
    /// Their numbers in the downloads.
    pub ids: Vec<(Platform, String)>,
    /// For each problem that is graded.
    pub adjustments: Vec<Option<Adjustment>>,
    /// A file that is left out may be their work for a problem.
    pub has_doubts: bool,
    /// For each problem that is graded.
    pub programs: Vec<Option<Program>>,
    pub notes: Vec<Note>,
}

/// A score that the teacher set.
#[derive(Clone, Serialize)]
pub struct Adjustment {
    pub score: f64,
    pub reason: String,
}

pub struct Program {
    /// Each file's place among all files, and its path in the program. The first starts it.
    pub files: Vec<(usize, PathBuf)>,
    pub is_late: bool,
}

/// Files that are not graded, and why.
#[derive(Serialize)]
pub struct Note {
    pub files: Vec<String>,
    pub reason: String,
}

/// `read` gives the text of a source or header by its place in `files`.
pub fn match_files(
    files: &[File],
    assignment: &Assignment,
    read: &dyn Fn(usize) -> String,
) -> Class {
    let mut by_person: IndexMap<String, Vec<_>> = IndexMap::new();
    let mut unowned = Vec::new();
    let owners = match &assignment.only_person {
        Some(name) => files.iter().map(|file| Ok(Owned::new(name, file.parts.clone()))).collect(),
        None => owners::find(files, &assignment.names, read),
    };
    for (index, (file, owner)) in files.iter().zip(owners).enumerate() {
        match owner {
            Ok(owned) => {
                // Canvas's anonymous names may differ only in case.
                let is_exact = owned.person.starts_with("anon_");
                let key = if is_exact { owned.person.clone() } else { owned.person.to_lowercase() };
                let own = by_person.entry(key).or_default();
                own.push((index, file, owned));
            }
            Err(_) if file.kind == Kind::Repository => {}
            Err(why) => unowned.push((file.shown.clone(), why)),
        }
    }
    let person = |own: Vec<(usize, &File, Owned)>| {
        let name = own[0].2.person.clone();
        let ids = own.iter().filter_map(|(_, _, by)| Some((by.platform?, by.id.clone()?.0)));
        let mut ids: Vec<_> = ids.collect();
        ids.dedup();
        if own.iter().filter(|(_, file, _)| file.is_code()).count() <= MOST_SOURCES {
            return Person { ids, ..programs::sort(name, &own, assignment, read) };
        }
        let why = format!("a person may have {MOST_SOURCES} sources and headers; remove the rest");
        let notes = Note::grouped(own.iter().map(|(_, file, _)| (file.shown.clone(), why.clone())));
        Person { ids, notes, has_doubts: true, ..Person::new(name, assignment) }
    };
    let people: Vec<Person> = by_person.into_values().map(person).collect();
    let mut class = Class { warnings: look_alikes(&people), people, notes: Note::grouped(unowned) };
    class.sort();
    class
}

/// A platform that the judge does not know may give each attempt a name of its own.
fn look_alikes(people: &[Person]) -> Vec<String> {
    let names = people.iter().filter(|person| person.ids.is_empty()).map(|person| &*person.name);
    let by_letters = grouped(names.map(|name| (folded(name).replace(char::is_numeric, ""), name)));
    let alike = by_letters.iter().filter(|(letters, names)| !letters.is_empty() && names.len() > 1);
    let warning = |(_, names): (_, &Vec<&str>)| {
        format!(
            "{} names, such as {} and {}, differ only by a date or a number, and each is taken for a \
             person; if they are one person's attempts, keep only the latest",
            names.len(),
            names[0],
            names[1]
        )
    };
    alike.map(warning).collect()
}

impl Class {
    /// By letters without accents, so that Ștefan comes among the S.
    pub fn sort(&mut self) {
        self.people.sort_by(|one, other| {
            let [one_plain, other_plain] = [one, other].map(|person| folded(&person.name));
            alphanumeric_sort::compare_str(one_plain, other_plain).then(one.name.cmp(&other.name))
        });
    }
}

impl Person {
    /// Who has handed in nothing.
    pub fn new(name: String, assignment: &Assignment) -> Self {
        Self {
            name,
            alias: None,
            ids: Vec::new(),
            adjustments: vec![None; assignment.graded_count],
            has_doubts: false,
            programs: assignment.graded().map(|_| None).collect(),
            notes: Vec::new(),
        }
    }
}

impl Assignment {
    pub fn new(problems: Vec<Target>, graded_count: usize) -> Self {
        let names = ProblemNames::new(problems.iter().map(|problem| problem.names.clone()));
        Self { problems, names, graded_count, only_person: None }
    }

    /// The problem of this ID or title, which may be one that is not graded.
    pub fn problem_named(&self, name: &str) -> Option<usize> {
        self.problems.iter().position(|problem| problem.id == name).or(self.names.exactly(name))
    }

    pub fn graded(&self) -> impl Iterator<Item = &Target> {
        self.problems.iter().take(self.graded_count)
    }
}

impl File {
    fn is_source(&self) -> bool {
        matches!(self.kind, Kind::Source(_))
    }

    pub fn is_code(&self) -> bool {
        self.is_source() || self.kind == Kind::Header
    }

    /// Whether it could be what someone hands in for a problem.
    fn is_work(&self) -> bool {
        self.is_source() || self.kind == Kind::Output
    }

    fn why_no_program(&self) -> &str {
        match &self.kind {
            Kind::Unusable(why) => why,
            Kind::Aside(why) => why,
            Kind::Data => NO_SOURCE,
            Kind::EmptyFolder => "it is empty",
            _ => "no graded program uses it",
        }
    }
}

impl Note {
    /// One note for each reason.
    fn grouped(left_out: impl IntoIterator<Item = (String, String)>) -> Vec<Self> {
        let by_reason = grouped(left_out.into_iter().map(|(file, reason)| (reason, file)));
        by_reason.into_iter().map(|(reason, files)| Self { files, reason }).collect()
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.files.join(", "), self.reason)
    }
}
