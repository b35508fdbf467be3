//! The JSON of `judge grade`: that of `run`, with `person` in each result and a list of the people.
//! It is written one result at a time.

use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::model::{REPORT_VERSION, SolutionResult};
use crate::tools::grade::{Gradebook, Grading, Person};

/// Under `--dry-run`.
pub struct Matches<'a>(pub &'a Grading);

pub struct Marks<'a>(pub &'a Gradebook<'a>);

#[derive(Serialize)]
struct Owned<'a> {
    person: &'a str,
    #[serde(flatten)]
    result: SolutionResult,
}

/// A list whose items are made as they are written.
struct Lazy<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = std::io::Result<T>>, T: Serialize> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for item in self.0() {
            list.serialize_element(&item.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

impl Serialize for Matches<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let grading = self.0;
        let people = || grading.class.people.iter().map(|person| Ok(described(grading, person)));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("version", &REPORT_VERSION)?;
        map.serialize_entry("people", &Lazy(people))?;
        map.serialize_entry("notes", &grading.class.notes)?;
        map.end()
    }
}

impl Serialize for Marks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let book = self.0;
        let results_of = |problem: usize| {
            book.rows().filter_map(move |row| {
                let result = book.result(row.marks[problem].as_ref()?);
                Some(result.map(|result| Owned { person: &row.person.name, result }))
            })
        };
        let people = || {
            book.rows().map(|row| {
                let mut person = described(book.grading, row.person);
                person["total"] = json!(row.total);
                Ok(person)
            })
        };
        let mut map = serializer.serialize_map(None)?;
        let report = json!(book.report);
        for (key, value) in
            report.as_object().into_iter().flatten().filter(|(key, _)| *key != "results")
        {
            map.serialize_entry(key, value)?;
        }
        let results = || (0..book.report.problems.len()).flat_map(results_of);
        map.serialize_entry("results", &Lazy(results))?;
        map.serialize_entry("people", &Lazy(people))?;
        map.serialize_entry("notes", &book.grading.class.notes)?;
        map.end()
    }
}

fn described(grading: &Grading, person: &Person) -> Value {
    let programs = grading.problems().zip(&person.programs).filter_map(|(problem, program)| {
        let program = program.as_ref()?;
        let files: Vec<&str> = grading.paths(program).collect();
        Some((problem.id.clone(), json!({ "files": files, "late": program.is_late })))
    });
    json!({ "person": person.name, "programs": programs.collect::<Map<_, _>>(), "notes": person.notes })
}
