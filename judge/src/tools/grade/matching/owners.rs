//! Finds whose each file is, and the path that it had among that person's own files.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::names::{ProblemNames, folded, is_number, split_ending, trimmed};
use super::platforms::{Platform, PlatformName, blackboard_parts};
use super::uses::uses;
use super::{File, Kind};
use crate::file::word_spans;
use crate::language::{Candidate, starts};

const MOST_OF_ONE_PERSON: usize = 40;

/// Words in a path that name no person.
const COMMON_WORDS: [&str; 14] = [
    "main", "src", "solution", "sol", "program", "code", "java", "test", "tests", "old", "v",
    "util", "utils", "helper",
];

/// A folder that is named only with these and numbers is a class's.
const CLASS_WORDS: [&str; 8] =
    ["class", "submissions", "week", "hw", "homework", "lab", "assignment", "late"];

#[derive(Clone, Default)]
pub struct Owned {
    pub person: String,
    /// As the person had it, below a folder for the problem if the path gave one before the person.
    pub path: Vec<String>,
    pub platform: Option<Platform>,
    /// The platform wrote the file.
    pub is_record: bool,
    pub upload: Option<u64>,
    pub is_late: bool,
    /// The person is only the file's whole stem, as with `ana.c`.
    pub is_whole_stem: bool,
    /// The platform's number for the person, and the download in which that number holds.
    pub id: Option<(String, Vec<String>)>,
}

impl Owned {
    pub fn new(person: &str, path: Vec<String>) -> Self {
        Self { person: person.to_owned(), path, ..Self::default() }
    }
}

/// For each file its owner, or why it has none.
pub fn find(
    files: &[File],
    names: &ProblemNames,
    read: &dyn Fn(usize) -> String,
) -> Vec<Result<Owned, String>> {
    let helpers = helpers(files, read);
    let mut paths: Vec<&[String]> = files.iter().map(|file| &file.parts[..]).collect();
    while let Some(wrapper) = wrapper(files, &paths, &helpers, names) {
        for path in paths.iter_mut().filter(|path| path.len() > 1 && path[0] == *wrapper) {
            *path = &path[1..];
        }
    }
    let layout = Layout::new(files, &paths, names);
    let mut owners: Vec<_> =
        files.iter().zip(&paths).map(|(file, path)| layout.owner(file, path)).collect();
    tell_namesakes_apart(&mut owners);
    join_attempts(&mut owners, names);
    give_loose_files_to_known_people(&paths, &mut owners);
    owners
}

/// A folder around all the sources that is no person's and no problem's, as a zip often has.
fn wrapper<'a>(
    files: &[File],
    paths: &[&'a [String]],
    helpers: &HashSet<usize>,
    names: &ProblemNames,
) -> Option<&'a String> {
    let sources = files.iter().zip(paths).filter(|(file, _)| file.is_work());
    let sources: Vec<&[String]> = sources.map(|(_, path)| *path).collect();
    let top = &sources.first()?[0];
    let is_platforms = |path| PlatformName::of(path, true, &[]).is_some();
    if sources.iter().any(|path| path.len() < 2 || path[0] != *top)
        || names.exactly(top).is_some()
        || is_platforms(sources[0])
    {
        return None;
    }
    // One person's files are named for problems, and a class's for people.
    let personal_word = |at: usize| {
        let (name, folders) = paths[at][1..].split_last()?;
        // An output is named for its case.
        let stem = files[at].is_source().then(|| split_ending(name).0);
        let mut parts = folders.iter().map(String::as_str).chain(stem);
        parts.find_map(|part| {
            let mentions = names.mentions(part);
            let own = word_spans(names.without_attempt(part).0)
                .into_iter()
                .filter(|word| !mentions.iter().any(|mention| mention.bytes.contains(&word.start)));
            let own = own.map(|word| folded(&part[word]));
            let own: String = own.filter(|word| !COMMON_WORDS.contains(&&**word)).collect();
            (!own.is_empty()).then_some(own)
        })
    };
    let starts = (0..files.len()).filter(|at| files[*at].is_work() && !helpers.contains(at));
    let people: HashSet<String> = starts.filter_map(personal_word).collect();
    let shows_a_person = |(file, path): (&File, &&[String])| match path.len() {
        2 if file.kind == Kind::Repository => sources.iter().any(|path| path.len() == 2),
        // Another folder beside it is another person's.
        length => path[0] != *top && (length > 1 || file.kind == Kind::EmptyFolder),
    };
    let is_download = sources.iter().any(|path| is_platforms(&path[1..]));
    let top_words = word_spans(top).into_iter().map(|word| folded(&top[word]));
    let mut top_words = top_words.filter(|word| !is_number(word)).peekable();
    let is_called_so =
        top_words.peek().is_some() && top_words.all(|word| CLASS_WORDS.contains(&&*word));
    let is_class =
        people.len() > usize::from(!is_called_so) && !files.iter().zip(paths).any(shows_a_person);
    (is_download || is_class).then_some(top)
}

/// The sources that start no program, where there are few enough to be one person's.
fn helpers(files: &[File], read: &dyn Fn(usize) -> String) -> HashSet<usize> {
    let sources: Vec<usize> = (0..files.len()).filter(|&at| files[at].is_source()).collect();
    if sources.len() > MOST_OF_ONE_PERSON {
        return HashSet::new();
    }
    let texts: Vec<String> = sources.iter().map(|&at| read(at)).collect();
    let candidate = |place: usize| {
        let file = &files[sources[place]];
        let Kind::Source(language) = &file.kind else { unreachable!("it is a source") };
        Candidate::new(Path::new(&file.shown), texts[place].as_bytes(), language)
    };
    let all: Vec<Candidate> = (0..sources.len()).map(candidate).collect();
    let is_helper = |&place: &usize| match all[place].language.compiles_all_units() {
        true => {
            !starts(&all[place..=place]).can_start
                && texts.iter().any(|other| uses(other, &texts[place]))
        }
        false => all.iter().any(|other| other.names(&all[place])),
    };
    (0..sources.len()).filter(is_helper).map(|place| sources[place]).collect()
}

struct Layout<'a> {
    names: &'a ProblemNames,
    /// What GitHub Classroom puts before each person's name.
    assignment: &'a str,
    /// The problems that the paths in each top folder mention.
    problems_in: HashMap<&'a str, HashSet<usize>>,
    /// Top folders with a problem's name that are a person's: Max's, with `sum.c` and `max.c` in it.
    namesakes: HashSet<&'a str>,
    /// Of Blackboard's names, each title with a user's name.
    titles: Vec<&'a str>,
}

impl<'a> Layout<'a> {
    fn new(files: &[File], paths: &[&'a [String]], names: &'a ProblemNames) -> Self {
        let mut problems_in: HashMap<&str, HashSet<usize>> = HashMap::new();
        let (mut repositories, mut with_unnamed) = (Vec::new(), HashSet::new());
        for (file, path) in files.iter().zip(paths).filter(|(_, path)| path.len() > 1) {
            if file.kind == Kind::Repository && path.len() == 2 {
                repositories.push(&*path[0]);
            } else if file.is_work() {
                let mentions =
                    path[1..].iter().flat_map(|part| names.mentions(split_ending(part).0));
                let problems: Vec<usize> = mentions.map(|one| one.problem).collect();
                with_unnamed.extend(problems.is_empty().then_some(&*path[0]));
                problems_in.entry(&path[0]).or_default().extend(problems);
            }
        }
        if repositories.len() < 2 {
            repositories = problems_in.keys().copied().collect();
        }
        let has_people = problems_in.keys().any(|top| names.exactly(top).is_none());
        let is_namesake = |top: &&str| {
            let holds_others = |own| problems_in[top].iter().any(|other| *other != own);
            has_people
                && !with_unnamed.contains(top)
                && names.exactly(top).is_some_and(holds_others)
        };
        let namesakes = problems_in.keys().copied().filter(is_namesake).collect();
        let titles = paths.iter().copied().flatten().filter_map(|part| blackboard_parts(part));
        let titles = Vec::from_iter(titles.map(|(start, ..)| start).collect::<HashSet<_>>());
        Self { names, assignment: shared_prefix(&repositories), problems_in, namesakes, titles }
    }

    fn owner(&self, file: &File, path: &[String]) -> Result<Owned, String> {
        if let Some(owned) = self.on_platform(path) {
            return Ok(owned);
        }
        if path.len() > 1 && self.namesakes.contains(&*path[0]) {
            return Ok(Owned::new(&path[0], path[1..].to_vec()));
        }
        let is_in_problem = path.len() > 1 && self.names.exactly(&path[0]).is_some();
        let (above, rest) = path.split_at(is_in_problem.into());
        let is_folder = rest.len() > 1 || file.kind == Kind::EmptyFolder;
        let (name, ending) = if is_folder { (&*rest[0], "") } else { split_ending(&rest[0]) };
        if self.names.exactly(name).is_some() || COMMON_WORDS[..5].contains(&&*folded(name)) {
            return Err("no person's name is in its path, or the name is a problem's too".into());
        }
        let owned = |person: &str, own: Option<String>| {
            let path = above.iter().cloned().chain(own).chain(rest[1..].iter().cloned());
            Owned::new(person, path.collect())
        };
        match self.person_and_problem(name, is_folder) {
            Some((person, problem)) => Ok(owned(person, Some(format!("{problem}{ending}")))),
            None if is_folder => {
                let person = name.strip_prefix(self.assignment).filter(|rest| !rest.is_empty());
                Ok(owned(person.unwrap_or(name), None))
            }
            // The person's name is no part of the file's own, where it could be taken for a problem.
            None if file.is_source() => {
                Ok(Owned { is_whole_stem: true, ..owned(name, Some(format!("main{ending}"))) })
            }
            None => Err(file.why_no_program().to_owned()),
        }
    }

    fn on_platform(&self, path: &[String]) -> Option<Owned> {
        let (place, name) = (0..path.len()).find_map(|place| {
            let is_due = path[..place].iter().all(|folder| self.names.exactly(folder).is_some());
            Some((place, PlatformName::of(&path[place..], is_due, &self.titles)?))
        })?;
        let dated = usize::from(name.platform == Platform::Vpl);
        let (above, below) = (&path[..place], &path[place + 1 + dated..]);
        let own = match name.platform {
            Platform::Canvas => self.names.without_canvas_suffix(name.rest),
            _ => name.rest.to_owned(),
        };
        let title = self.names.exactly(name.title).map(|_| name.title.to_owned());
        let own = title.into_iter().chain(Some(own).filter(|own| !own.is_empty()));
        // Moodle numbers a person anew in each assignment.
        let download = if name.platform == Platform::Moodle { above.to_vec() } else { Vec::new() };
        Some(Owned {
            person: name.person.to_owned(),
            path: above.iter().cloned().chain(own).chain(below.iter().cloned()).collect(),
            platform: Some(name.platform),
            is_record: name.is_record,
            upload: name.upload,
            is_late: name.is_late,
            is_whole_stem: false,
            id: Some((name.id.to_owned(), download)),
        })
    }

    /// Splits `ana_sum-1` into `ana` and `sum-1`, and `sum_ana` into `ana` and `sum`.
    fn person_and_problem<'n>(&self, name: &'n str, is_folder: bool) -> Option<(&'n str, &'n str)> {
        let is_joint =
            |text: &str| text.starts_with(['_', '-']) || (!is_folder && text.starts_with('.'));
        let mentions = self.names.mentions(name);
        let after_person = mentions.iter().rev().find_map(|mention| {
            let (person, problem) = name.split_at(mention.bytes.start);
            let joint = &person[trimmed(person).len()..];
            let is_apart = is_joint(joint.trim_start()) || (!is_folder && joint == " ");
            is_apart.then_some((mention.problem, trimmed(person), problem))
        });
        let before_person = || {
            let mention = mentions.first().filter(|mention| mention.bytes.start == 0)?;
            let (problem, person) = name.split_at(mention.bytes.end);
            is_joint(person.trim_start()).then_some((mention.problem, trimmed(person), problem))
        };
        let (problem, person, own) = after_person.or_else(before_person)?;
        // With a problem `max`, the folder `max_pop` is a person's if it holds other problems.
        let inside = self.problems_in.get(name).filter(|_| is_folder);
        let holds_others = inside.is_some_and(|all| all.iter().any(|other| *other != problem));
        (!holds_others && !person.is_empty()).then_some((person, own))
    }
}

/// `week-1-` of `week-1-ana` and `week-1-bo`, but nothing of `student-1` and `student-2`.
fn shared_prefix<'a>(folders: &[&'a str]) -> &'a str {
    let [first, _, ..] = folders else { return "" };
    let mut prefixes = first.rmatch_indices('-').map(|(dash, _)| &first[..=dash]);
    let shared = prefixes.find(|prefix| folders.iter().all(|name| name.starts_with(prefix)));
    let leaves_names = |prefix: &&str| !folders.iter().all(|name| is_number(&name[prefix.len()..]));
    shared.filter(leaves_names).unwrap_or("")
}

/// Two people of one name each get their number after it.
fn tell_namesakes_apart(owners: &mut [Result<Owned, String>]) {
    let mut first_ids = HashMap::new();
    let mut shared = HashSet::new();
    for owned in owners.iter().flatten() {
        let Some((id, download)) = &owned.id else { continue };
        let name = owned.person.to_lowercase();
        if *first_ids.entry((name.clone(), download)).or_insert(id) != id {
            shared.insert(name);
        }
    }
    for owned in owners.iter_mut().flatten() {
        if let Some((id, _)) = &owned.id
            && shared.contains(&owned.person.to_lowercase())
        {
            owned.person += &format!(" ({id})");
        }
    }
}

/// Where there is an Ana, `ana (2).c` and `ana_v2.c` are her attempts, and no other person's.
fn join_attempts(owners: &mut [Result<Owned, String>], names: &ProblemNames) {
    let people: HashSet<String> =
        owners.iter().flatten().map(|owned| owned.person.to_lowercase()).collect();
    for owned in owners.iter_mut().flatten().filter(|owned| owned.id.is_none()) {
        let (person, attempt) = names.without_attempt(&owned.person);
        if attempt > 0 && people.contains(&person.to_lowercase()) {
            (owned.person, owned.is_whole_stem) = (person.to_owned(), false);
            owned.path.insert(0, format!("attempt {attempt}"));
        }
    }
}

/// `ana.pdf` and `ana_util.h` are Ana's if she has other files. So is `ana_util.c` beside
/// `ana_sum.c`, but `ana_maria.c` beside `ana.c` is not.
fn give_loose_files_to_known_people(paths: &[&[String]], owners: &mut [Result<Owned, String>]) {
    // For each person, whether a path sets their name apart from the file's.
    let mut people: HashMap<String, bool> = HashMap::new();
    for (owned, path) in owners.iter().zip(paths) {
        let Ok(owned) = owned else { continue };
        let is_apart = !owned.is_whole_stem && path.len() == owned.path.len();
        *people.entry(owned.person.to_lowercase()).or_default() |= is_apart;
    }
    for (path, owner) in paths.iter().zip(owners) {
        let is_loose = owner.as_ref().map_or(true, |owned| owned.is_whole_stem);
        let Some((name, above)) = path.split_last().filter(|_| is_loose) else { continue };
        let is_known = |&place: &usize| {
            let is_apart = people.get(&name[..place].to_lowercase());
            is_apart.is_some_and(|&is_apart| is_apart || owner.is_err())
        };
        let mut joints = name.rmatch_indices(['_', '-', '.', ' ']).map(|(place, _)| place);
        if let Some(place) = joints.find(is_known) {
            let is_ending = place == split_ending(name).0.len();
            if is_ending && owner.is_ok() {
                continue;
            }
            let own = if is_ending { name } else { trimmed(&name[place..]) };
            let path = [above, &[own.to_owned()]].concat();
            *owner = Ok(Owned::new(&name[..place], path));
        }
    }
}
