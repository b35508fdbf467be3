//! Matches the files of a class to people and problems. It sees only paths and the text of sources,
//! and leaves out, with the reason, whatever it would have to guess at.

mod names;
mod outline;
mod owners;
mod programs;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use serde::Serialize;

use names::ProblemNames;

/// A person with more sources than this has handed in a library, and comparing them all is slow.
const MOST_SOURCES: usize = 300;

pub struct File {
    /// Its path in the folder or zip of the class.
    pub shown: String,
    /// The same in parts, where a zip is a folder and has no ending.
    pub parts: Vec<String>,
    pub kind: Kind,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Source {
        language: String,
        joining: Joining,
    },
    Header,
    /// What could be handed in for an output-only problem.
    Output,
    /// A `.git` folder.
    Repository,
    EmptyFolder,
    /// With the reason.
    Unusable(String),
}

/// How the sources of a program find each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Joining {
    /// The first names the others, as in Python.
    Imports,
    /// All are compiled together, and one has `main`, as in C.
    Linker,
    /// The same, but several may have a `main`, as in Java.
    Classes,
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
}

pub struct Class {
    /// In natural order.
    pub people: Vec<Person>,
    /// On files that are nobody's.
    pub notes: Vec<Note>,
}

pub struct Person {
    pub name: String,
    /// For each problem that is graded.
    pub programs: Vec<Option<Program>>,
    pub notes: Vec<Note>,
}

pub struct Program {
    /// Each file's place among all files, and its path in the program. The first starts it.
    pub files: Vec<(usize, String)>,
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
    let owners = owners::find(files, &assignment.names, read);
    for (index, (file, owner)) in files.iter().zip(owners).enumerate() {
        match owner {
            Ok(owned) => {
                let own = by_person.entry(owned.person.to_lowercase()).or_default();
                own.push((index, file, owned));
            }
            Err(_) if file.kind == Kind::Repository => {}
            Err(why) => unowned.push((file.shown.clone(), why)),
        }
    }
    let person = |own: Vec<(usize, &File, owners::Owned)>| {
        let name = own[0].2.person.clone();
        let code = own.iter().filter(|(_, file, _)| file.is_source() || file.kind == Kind::Header);
        if code.count() <= MOST_SOURCES {
            return programs::sort(name, &own, assignment, read);
        }
        let why = format!("a person may have {MOST_SOURCES} sources and headers; remove the rest");
        let notes = Note::grouped(own.iter().map(|(_, file, _)| (file.shown.clone(), why.clone())));
        Person { name, programs: assignment.graded().map(|_| None).collect(), notes }
    };
    let mut people: Vec<Person> = by_person.into_values().map(person).collect();
    // By letters without accents, so that Ștefan comes among the S.
    people.sort_by(|one, other| {
        let [one_plain, other_plain] = [one, other].map(|person| names::folded(&person.name));
        alphanumeric_sort::compare_str(one_plain, other_plain).then(one.name.cmp(&other.name))
    });
    Class { people, notes: Note::grouped(unowned) }
}

impl Assignment {
    pub fn new(problems: Vec<Target>, graded_count: usize) -> Self {
        let names = ProblemNames::new(problems.iter().map(|problem| problem.names.clone()));
        Self { problems, names, graded_count }
    }

    fn graded(&self) -> impl Iterator<Item = &Target> {
        self.problems.iter().take(self.graded_count)
    }
}

impl File {
    fn is_source(&self) -> bool {
        matches!(self.kind, Kind::Source { .. })
    }

    /// Whether it could be what someone hands in for a problem.
    fn is_work(&self) -> bool {
        self.is_source() || self.kind == Kind::Output
    }

    fn is_linked(&self) -> bool {
        matches!(self.kind, Kind::Source { joining: Joining::Linker | Joining::Classes, .. })
    }

    fn is_class(&self) -> bool {
        matches!(self.kind, Kind::Source { joining: Joining::Classes, .. })
    }

    fn why_no_program(&self) -> &str {
        match &self.kind {
            Kind::Unusable(why) => why,
            Kind::EmptyFolder => "it is empty",
            _ => "no graded program uses it",
        }
    }
}

impl Note {
    /// One note for each reason.
    fn grouped(left_out: impl IntoIterator<Item = (String, String)>) -> Vec<Self> {
        let mut by_reason: IndexMap<String, Vec<String>> = IndexMap::new();
        for (file, reason) in left_out {
            by_reason.entry(reason).or_default().push(file);
        }
        by_reason.into_iter().map(|(reason, files)| Self { files, reason }).collect()
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.files.join(", "), self.reason)
    }
}
