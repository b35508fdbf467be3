//! A platform's list of a class: who is on it, and the cells where their marks go.

mod canvas;
mod moodle;

use std::collections::HashMap;
use std::path::Path;

use super::matching::{Assignment, Class, Person, Platform, folded};
use super::sheet::Sheet;
use crate::error::{Result, refuse};
use crate::lists::grouped;

pub struct Roster {
    pub sheet: Sheet,
    pub platform: Platform,
    pub entries: Vec<Entry>,
    /// Where the marks go, or why that is not known.
    pub columns: Result<Vec<Column>, String>,
    /// Why it cannot be told who was late, where only the roster would say.
    pub hides_lateness: Option<&'static str>,
}

/// One person's row.
pub struct Entry {
    pub row: usize,
    pub id: String,
    pub name: String,
    /// What else a download may call them: a login, an address or a number.
    aliases: Vec<String>,
    is_late: bool,
    /// The name of their row in the gradebook, once they are matched.
    pub person: String,
}

pub struct Column {
    pub place: usize,
    /// Absent where it takes the total.
    pub problem: Option<usize>,
    /// The mark for a score of 100.
    pub most: f64,
    pub has_decimal_comma: bool,
}

impl Roster {
    pub fn read(path: &Path, assignment: &Assignment) -> Result<Self> {
        let sheet = Sheet::read(path, "roster")?;
        if canvas::is_export(&sheet) {
            Ok(canvas::read(sheet, assignment))
        } else if moodle::is_worksheet(&sheet) {
            Ok(moodle::read(sheet))
        } else {
            refuse!(
                "{} is neither Moodle's grading worksheet, whose rows start like `Participant 123`, \
                 nor Canvas's gradebook export, whose headings start `Student,ID`",
                path.display()
            )
        }
    }

    /// Gives each entry a person, under the roster's name. Whoever fits no row, or not one alone,
    /// keeps a row of their own in the gradebook, and is named.
    pub fn enrol(&mut self, class: &mut Class, assignment: &Assignment) {
        let fitting = self.fitting(&class.people);
        let claims = grouped(fitting.iter().flatten().map(|&entry| (entry, ())));
        let names = self.unique_names();
        let mut owners = vec![None; self.entries.len()];
        for (place, person) in class.people.iter_mut().enumerate() {
            let why = match fitting[place][..] {
                [only] if claims[&only].len() == 1 => {
                    owners[only] = Some(place);
                    continue;
                }
                [] => "matches no row of the roster".into(),
                [only] => format!("is not the only one to match {} on the roster", names[only]),
                [one, other, ..] => format!("could be {} or {}", names[one], names[other]),
            };
            class.warnings.push(format!("{} {why}, and gets no mark there", person.name));
            if names.iter().any(|name| name.to_lowercase() == person.name.to_lowercase()) {
                person.name += " (not matched)";
            }
        }
        for ((entry, owner), name) in self.entries.iter_mut().zip(owners).zip(names) {
            entry.person = name.clone();
            let Some(person) = owner.map(|place| &mut class.people[place]) else {
                class.people.push(Person::new(name, assignment));
                continue;
            };
            person.alias = Some(std::mem::replace(&mut person.name, name));
            person.programs.iter_mut().flatten().for_each(|own| own.is_late |= entry.is_late);
        }
        class.sort();
    }

    /// For each person, the entries that may be theirs.
    fn fitting(&self, people: &[Person]) -> Vec<Vec<usize>> {
        let (mut by_id, mut by_name) = (HashMap::new(), HashMap::new());
        for (place, entry) in self.entries.iter().enumerate() {
            by_id.entry(&*entry.id).or_insert_with(Vec::new).push(place);
            for key in entry.aliases.iter().map(|own| folded(own)).chain(spellings(&entry.name)) {
                by_name.entry(key).or_insert_with(Vec::new).push(place);
            }
        }
        let ids = |person: &'_ Person| -> Vec<String> {
            let own = person.ids.iter().filter(|(platform, _)| *platform == self.platform);
            own.map(|(_, id)| id.clone()).collect()
        };
        // Moodle numbers a person anew in each assignment, so another's worksheet has other numbers.
        let has_same_ids = self.platform == Platform::Canvas
            || people.iter().flat_map(ids).any(|id| by_id.contains_key(&*id));
        let fitting = |person: &Person| {
            let lists: Vec<_> = match ids(person) {
                ids if has_same_ids && !ids.is_empty() => {
                    ids.iter().map(|id| by_id.get(&**id)).collect()
                }
                _ => {
                    let keys = spellings(&person.name).into_iter().filter(|key| !key.is_empty());
                    keys.map(|key| by_name.get(&key)).collect()
                }
            };
            let mut entries: Vec<usize> = lists.into_iter().flatten().flatten().copied().collect();
            entries.sort();
            entries.dedup();
            entries
        };
        people.iter().map(fitting).collect()
    }

    /// Two people of one name each get their number after it.
    fn unique_names(&self) -> Vec<String> {
        let namesakes = grouped(self.entries.iter().map(|own| (own.name.to_lowercase(), own)));
        let name = |entry: &Entry| match namesakes[&entry.name.to_lowercase()].len() {
            1 => entry.name.clone(),
            _ => format!("{} ({})", entry.name, entry.id),
        };
        self.entries.iter().map(name).collect()
    }
}

impl Column {
    /// `most` is the cell that has the mark for a score of 100.
    fn new(place: usize, problem: Option<usize>, most: &str) -> Option<Self> {
        let has_decimal_comma = most.contains(',');
        let most = super::sheet::number(most).filter(|most| *most > 0.0)?;
        Some(Self { place, problem, most, has_decimal_comma })
    }
}

/// A name's letters as they stand, and with its words in the order of the alphabet.
fn spellings(name: &str) -> [String; 2] {
    let mut words: Vec<String> = name.split([' ', ',', '_', '-', '.']).map(folded).collect();
    words.sort();
    [folded(name), words.concat()]
}
